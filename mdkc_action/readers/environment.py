"""The environment variables of the build that publishes a site, as far as they are known."""

import posixpath
import re
from contextlib import suppress

from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import ConfigurationError, Files, join

PRODUCTION = {
    "NODE_ENV": "production",
    "CONTEXT": "production",
    "VERCEL_ENV": "production",
    "CI": "true",
    "GITHUB_ACTIONS": "true",
}
_BUILD_FILES = (".gitlab-ci.yml", ".readthedocs.yaml", ".readthedocs.yml", "vercel.json", "package.json", "Makefile")
_PREVIEW = re.compile(
    r"(?i)(?<![a-z])(?:preview|pull_request|pr|head_ref|dev|development|debug|local|staging|branch-deploy)(?![a-z])"
)


def publishing_variant(path: str, files: Files) -> str | None:
    """Find a second configuration, such as `mkdocs.prod.yml`, with which the public site is built."""
    stem, extension = posixpath.splitext(path)
    return files.first(stem + mark + word + extension for word in ("prod", "production", "public") for mark in ".-_")


def known_variables(project: str, files: Files) -> dict[str, str]:
    """Give the variables that mark a production build in CI, and those that a `netlify.toml` sets for one."""
    variables = dict(PRODUCTION)
    if path := files.first([join(project, "netlify.toml"), "netlify.toml"]):
        # The file configures the host and not the site, so a fault in it only leaves its variables unknown.
        with suppress(ConfigurationError):
            host = read_data(path, files)
            listed = host["build"]["environment"].entries() | host["context"]["production"]["environment"].entries()
            variables |= {name: text for name, value in listed.items() if (text := value.text()) is not None}
    return variables


def is_set_by_a_build(name: str, project: str, files: Files) -> bool:
    """Say whether one of the repository's ways to build may set a variable."""
    paths = [join(folder, file) for folder in dict.fromkeys([project, ""]) for file in _BUILD_FILES]
    setting = re.compile(rf"""(?<![\w$]){re.escape(name)}["']?[=:]""")
    candidates = (path for path in [*paths, *files.under(".github/workflows")] if files.mentions(path, name))
    return any(setting.search(files.read(path) or "") for path in candidates)


def names_a_preview(word: str) -> bool:
    """Say whether a variable's name or value marks a build that is not the published one."""
    return bool(_PREVIEW.search(word))
