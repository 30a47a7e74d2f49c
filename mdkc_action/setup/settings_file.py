"""The first `mdkc.toml`."""

from mdkc_action.config.loading import SETTINGS_FILE, find_settings_file
from mdkc_action.config.settings import SUGGESTED_MODEL
from mdkc_action.setup.files import SetupFiles

_TEXT = f"""\
# Settings for mdkc-index. Each can also be set as an MDKC_* variable.

# Which Markdown files to index, as gitignore patterns. By default, the pages of the repository's
# docs sites, or with no site, all that git tracks. To see what was found, run mdkc-index doctor.
# include = ["docs/"]
# exclude = ["CHANGELOG.md"]

# Where the site is published, if its own configuration does not say.
# site_url = "https://docs.example.com/"

# With no model, nothing leaves this machine. The key goes in MDKC_API_KEY, never here.
# model = "{SUGGESTED_MODEL}"
# base_url = "http://localhost:11434/v1"
""".encode()


def install(files: SetupFiles) -> None:
    root = files.root
    if found := find_settings_file(lambda name: (root / name).read_bytes() if (root / name).is_file() else None):
        files.lines.append(f"Kept the settings in {found}.")
    else:
        files.create(root / SETTINGS_FILE, _TEXT)


def undo(files: SetupFiles) -> None:
    files.remove(files.root / SETTINGS_FILE, _TEXT)
