"""What a configuration says about its site. These values hold only what JSON can, so that they can be cached."""

import posixpath
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple, TypedDict

from mdkc_action.readers.files import within
from mdkc_action.readers.values import Value
from mdkc_action.sites.expressions import search

Patterns = list[tuple[str, bool]]
"""Regular expressions, each with whether a path that it finds is chosen. The last one that finds a path decides."""


def chooses(patterns: Patterns, path: str) -> bool:
    """A pattern that takes too long chooses nothing."""
    with suppress(TimeoutError):
        return _last_that_finds(patterns, path)
    return False


def _last_that_finds(patterns: Patterns, path: str) -> bool:
    return next((chosen for pattern, chosen in reversed(patterns) if search(pattern, path)), False)


@dataclass(frozen=True)
class Exclusion:
    """Files that a site leaves out by their paths."""

    folder: str
    """Where the patterns start from."""
    patterns: Patterns
    reason: str
    is_served: bool = False
    """True where the pages have an address all the same, and are only kept out of search or listings."""
    is_doubt: bool = False
    """True where the site may or may not publish them, so that the `include` setting can settle it."""
    is_stated: bool = False
    """True where the site's authors wrote it, and it is no convention of the generator."""

    def hides(self, path: str) -> "Hidden | None":
        inner = within(path, self.folder)
        try:
            is_covered = inner is not None and _last_that_finds(self.patterns, inner)
        except TimeoutError:
            return Hidden("a pattern in its site's configuration takes too long to match. Simplify it", is_doubt=True)
        return Hidden(self.reason, self.is_served, self.is_doubt) if is_covered else None


class Entry(TypedDict, total=False):
    """What a site's navigation says about one page."""

    title: str
    route: str
    language: str | None
    version: str | None
    latest: bool
    hidden: str
    """Why the page is left out."""
    doubt: str
    """Why the page may be."""


@dataclass(frozen=True)
class PageSet:
    """The pages under one folder that share a language, a version and the start of their addresses."""

    folder: str
    prefix: str | None = ""
    """What comes between the site's address and a page's own route, with its last slash. None if it is unknown."""
    language: str | None = None
    version: str | None = None
    latest: bool = True
    suffix: str = ""
    """The end of each file's stem, such as `.fr`, where that is how a site tells its languages apart."""
    only: Patterns | None = None
    """Which files under the folder belong to the set, if not all of them."""
    exclusions: list[Exclusion] = field(default_factory=list)
    unlisted: str | None = None
    """Why a page that is not in the navigation is left out, if it is."""
    url: str | None = None
    """The address that stands in for the site's, for a language that has a host of its own."""
    options: dict[str, Any] = field(default_factory=dict)
    """Whatever else the generator's module needs to know."""


class Version(TypedDict):
    """Which version of the docs some pages belong to."""

    version: str | None
    latest: bool


@dataclass(frozen=True)
class Site:
    """One generator's pages under one configuration."""

    generator: str
    root: str
    """The folder of the site's project."""
    docs_dir: str
    """The folder that the `docs_dir` setting would name."""
    page_sets: list[PageSet]
    """The first one has the pages that the site is mainly about."""
    url: str | None = None
    """The site's address, with its last slash."""
    base: str | None = ""
    """The path of that address, for a host that is learned elsewhere. None if it is unknown."""
    entries: dict[str, Entry] = field(default_factory=dict)
    """The navigation, by each page's path without its extension."""
    options: dict[str, Any] = field(default_factory=dict)
    """Whatever else the generator's module needs to know."""
    notes: list[str] = field(default_factory=list)
    """What could not be learned from the configuration, for `doctor` to say."""
    anchor_style: str | None = ""
    """How heading ids are made: empty for the generator's usual way, and None where that is unknown."""
    disabled: int = 0
    """The generator's extensions of Markdown that this site does not switch on, as the value of an `Extension`."""
    snippet_folders: list[str] | None = None
    """Where `--8<--` looks for a file, if the site says."""
    front_keys: list[str] = field(default_factory=list)
    """The keys of front matter that this site reads, besides those that its generator always does."""
    name: str | None = None
    configuration: str | None = None
    """The file that the site was recognised by, or None if only settings declare it."""
    url_template: str | None = None
    template_url: str | None = None
    """What `{site_url}` stands for in the template, where a setting says."""
    part: str | None = None
    """Where settings describe only one folder of a site, that folder's path in its page set."""
    templates: dict[str, Any] = field(default_factory=dict)
    """How it runs templates. `values` holds what they may ask for, and `data` names its folder of data files."""
    served_from: str = ""
    """The start of the routes that `url` already stands for, where settings give the address of one folder."""
    version_folders: dict[str, Version] = field(default_factory=dict)
    """The folders that each hold one version, where the generator itself knows of no versions."""


def site_from_json(data: dict[str, Any]) -> Site:
    page_sets = [
        PageSet(**page_set | {"exclusions": [Exclusion(**exclusion) for exclusion in page_set["exclusions"]]})
        for page_set in data["page_sets"]
    ]
    return replace(Site(**data), page_sets=page_sets)


class Page(NamedTuple):
    """A file in a page set, as its generator's rules are given it."""

    path: str
    site: Site
    page_set: PageSet
    stem: str
    """The path under the set's folder, less its extension and the set's suffix."""
    front: Value = Value()
    """The front matter, over the defaults that the site gives the page."""
    text: str = ""

    @property
    def name(self) -> str:
        return posixpath.basename(self.stem)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.stem)


class Hidden(NamedTuple):
    """Why a page is left out."""

    reason: str
    is_served: bool = False
    """True where the page has an address all the same."""
    is_doubt: bool = False
    """True where the site may or may not publish the page, so that the `include` setting can settle it."""


class Period(NamedTuple):
    """When a page is published. None leaves that end open."""

    start: datetime | None = None
    end: datetime | None = None
