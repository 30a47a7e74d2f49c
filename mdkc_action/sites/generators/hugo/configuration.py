"""Hugo's configuration, which may be one file or a folder of them."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

from mdkc_action.readers.data import data_names, read_data, read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.values import Value, merged, with_lower_keys
from mdkc_action.sites.model import Generator, text_option
from mdkc_action.sites.patterns import Patterns

# The keys that bear on pages and that may have a file of their own.
_OWN_FILES = (
    "languages",
    "module",
    "permalinks",
    "cascade",
    "markup",
    "params",
    "frontmatter",
    "roles",
    "versions",
    "taxonomies",
)
DATE_SOURCES = {
    "date": ["date", "publishdate", "pubdate", "published", "lastmod", "modified"],
    "publishdate": ["publishdate", "pubdate", "published", "date"],
    "expirydate": ["expirydate", "unpublishdate"],
}


class PageMatcher(TypedDict):
    """Chooses pages. None chooses any."""

    paths: Patterns | None
    kinds: Patterns | None
    languages: Patterns | None


class ContentTree(TypedDict):
    """What a page's own path and text do not tell."""

    taxonomies: list[str]
    bundles: dict[str, bool]
    sections: dict[str, list[str]]
    """The languages in which each folder has an `_index` page."""
    cascades: dict[str, list[tuple[PageMatcher, Any]]]
    """The front matter that is handed down, by a language and a section with a colon between, or by a language."""


@dataclass(frozen=True)
class HugoOptions(Generator):
    tree: ContentTree = field(default_factory=lambda: ContentTree(taxonomies=[], bundles={}, sections={}, cascades={}))
    publishes_future: bool = False
    publishes_expired: bool = False
    zone: str | None = None
    date_sources: Mapping[str, list[str]] = field(default_factory=DATE_SOURCES.copy)
    """For each date, the keys of front matter that are tried in turn, and `:filename`."""
    role: str = "guest"
    themes: Sequence[str] = ()
    is_ugly: bool = False
    ugly_sections: Sequence[str] = ()
    disabled_kinds: Sequence[str] = ()
    keeps_case: bool = False
    drops_accents: bool = False
    language_values: Any = None
    anchor_style: str = text_option("github")


def read_configuration(root: str, files: Files) -> Value:
    """Merge the project's file with its default and production folders. Keys are in lower case."""
    main = files.first(join(root, name) for name in data_names("hugo", "config"))
    values = with_lower_keys(read_mapping(main, files).raw or {}) if main else {}
    for environment in ("_default", "production"):
        for file in files.under(join(root, "config", environment)):
            values = merged(values, _read_part(file, files))
    return Value(values)


def _read_part(path: str, files: Files) -> Any:
    """Read a file such as `hugo.toml`, `module.toml` or `languages.en.toml`, as a part of the whole."""
    name = posixpath.basename(path).lower()
    stem = name.rpartition(".")[0]
    key, _, language = stem.partition(".")
    if name not in data_names(stem) or key not in ("hugo", "config", *_OWN_FILES):
        return {}
    values = with_lower_keys(read_data(path, files).raw or {})
    is_whole = key in ("hugo", "config") or (key == "languages" and language)
    if not is_whole and not (isinstance(values, dict) and list(values) == [key]):
        values = {key: values}
    if not isinstance(values, dict):
        return {}
    return {"languages": {language: values}} if language else values
