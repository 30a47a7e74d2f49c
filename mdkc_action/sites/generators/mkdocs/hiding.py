"""The pages that MkDocs, its plugins or a site's hooks leave out, or serve only behind a password."""

import ast
import re

from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.python import parse_python
from mdkc_action.readers.values import Value
from mdkc_action.sites.exclusions import Exclusion, excluded_by, in_doubt
from mdkc_action.sites.patterns import EVERYTHING, Patterns, exactly, gitignore, globs, regexes, wildcards

_SOUNDS_LIKE_HIDING = re.compile(r"exclu|filter|draft|crypt|password|protect|private|unpublish")
_UNDERSTOOD = ("exclude", "exclude-search", "exclude-unused-files", "encryptcontent")
_DROPS_FILES = (".remove(", "inclusion", "Files(", ".pop(")


def exclusions(config: Value, plugins: dict[str, Value], root: str, folder: str, files: Files) -> list[Exclusion]:
    exclude, search = plugins.get("exclude", Value()), plugins.get("exclude-search", Value())
    # A README gives way to an index page beside it.
    readmes = [
        path for path in files.named(folder, "README.md") if files.has(path.removesuffix("README.md") + "index.md")
    ]
    redirected = plugins.get("redirects", Value())["redirect_maps"].entries()
    unsearched = [f"{start}{name}" for name in search["exclude"].texts() for start in ("", "*/")]
    searched = [(pattern, False) for pattern, _ in wildcards(search["ignore"].texts())]
    unknown = [name for name in plugins if _SOUNDS_LIKE_HIDING.search(name) and name not in _UNDERSTOOD]
    return [
        *excluded_by("exclude_docs", config["exclude_docs"], folder, _lines),
        *excluded_by("draft_docs", config["draft_docs"], folder, _lines),
        *excluded_by("exclude", exclude["glob"], folder, wildcards),
        *excluded_by("exclude", exclude["regex"], folder, lambda texts: regexes(f"^(?:{text})" for text in texts)),
        Exclusion(folder, [("^templates/", True)], "MkDocs leaves out the `templates` folder"),
        Exclusion("", exactly(readmes), "the index page beside it takes its address"),
        Exclusion(folder, exactly(redirected), "its address is redirected"),
        Exclusion(folder, wildcards(unsearched) + searched, "its site keeps it out of search", is_served=True),
        *_behind_a_password(plugins.get("encryptcontent", Value()), root, folder, files),
        *(in_doubt(f"which pages the plugin `{name}` leaves out", folder) for name in unknown),
        *([in_doubt("what `docs_dir` holds", folder)] if config["docs_dir"].is_in_doubt else []),
        *(one for hook in config["hooks"].texts() for one in _named_by_hook(join(root, hook), folder, files)),
    ]


def _lines(texts: list[str]) -> Patterns:
    return gitignore(line.partition(" #")[0].strip() for text in texts for line in text.splitlines())


def _behind_a_password(plugin: Value, root: str, folder: str, files: Files) -> list[Exclusion]:
    inventory, file = plugin["password_inventory"], plugin["password_file"]
    if file.is_set:
        if not files.has(path := file.path(root) or ""):
            return [in_doubt("which pages its `password_file` protects", folder)]
        inventory = read_mapping(path, files)
    if plugin["global_password"].is_set or plugin["use_secret"].is_set or inventory["_global"].is_set:
        return [Exclusion(folder, EVERYTHING, "its site has one password for every page", is_stated=True)]
    return []


def _named_by_hook(path: str, folder: str, files: Files) -> list[Exclusion]:
    """A hook that takes files out of the build may take any whose path it names."""
    if not (files.mentions(path, "on_files") and files.mentions(path, *_DROPS_FILES)):
        return []
    texts = (node.value for node in ast.walk(parse_python(path, files)) if isinstance(node, ast.Constant))
    names = [text for text in texts if isinstance(text, str) and re.fullmatch(r"[-\w./*]*[^\W\d]{2}[-\w./*]*", text)]
    paths = [name for name in names if not re.fullmatch(r"\*?\.\w+|(?:\*\*/)?(?:index|README)\.md", name)]
    return [
        in_doubt(f"whether the hook {path} leaves it out", folder, globs(f"**/{name.lstrip('./')}" for name in paths))
    ]
