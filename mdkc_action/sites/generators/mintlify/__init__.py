"""Mintlify, which searches the pages that its navigation shows."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_data, read_mapping
from mdkc_action.readers.files import ConfigurationError, Files, join
from mdkc_action.readers.values import Value, as_template_values
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Exclusion, Hidden
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity, read_sidebars
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits
from mdkc_action.sites.patterns import gitignore
from mdkc_action.sites.routes import as_folder, public_url

_MAX_REFERENCES = 1000
_MAX_REFERENCE_DEPTH = 5
_ALWAYS_IGNORED = "/snippets/ /build/ /dist/ /coverage/ /tmp/ /temp/ README.md LICENSE.md CHANGELOG.md CONTRIBUTING.md"
_DIVISIONS = ("languages", "versions", "products", "dropdowns", "tabs", "anchors", "menu", "groups", "pages")


class MintlifyAnchors(Anchors):
    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        """Only the four highest levels get an id."""
        return super().make(text, source, level, is_tag) if level <= 4 else None

    def slug(self, text: str, source: str) -> str:
        """Unlike GitHub, Mintlify keeps signs such as `/` and `&`, and makes a dot a dash."""
        words = re.sub(r"[-\s.!*~()]+", "-", text.lower().replace("'", "’")).strip("-")
        return "".join(char for char in words if char not in '?,;:"[]{}\ufe0f' and unicodedata.category(char) != "So")

    def number(self, slug: str) -> str:
        count = self._counts[slug] = self._counts.get(slug, 0) + 1
        return slug if count == 1 or not slug else f"{slug}-{count}"


@dataclass(frozen=True)
class Mintlify(Generator):
    name: str = "mintlify"
    public: Mapping[str, bool] = field(default_factory=dict)
    """The pages in the groups that are marked as public, by their paths without extensions."""
    searches_hidden_pages: bool = False
    traits = Traits(
        own_keys=("hidden",),
        navigation_names_files=True,
        links_name_files=True,
        links_start_at_base=True,
        renames_files=True,
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        return posixpath.dirname(path) if files.mentions(path, "mintlify.com/", '"navigation"') else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = _read_configuration(path, files)
        if not config["navigation"].is_set:
            return None
        shows_all = config["seo"]["indexing"].text() == "all" or config["seo"]["indexHiddenPages"].flag()
        entries: dict[str, NavigationEntry] = {}
        for name, entry in _pages(config["navigation"], NavigationEntry(), _old_versions(config["versions"])):
            if shows_all:
                entry.pop("hidden", None)
            stem = _stem(root, name)
            # A page may be listed more than once. The place where most readers find it describes it.
            entries[stem] = min(entries.get(stem, entry), entry, key=_obscurity)
        ignored = (files.read(join(root, ".mintignore")) or "").splitlines()
        page_set = PageSet(
            root,
            exclusions=[
                Exclusion(root, gitignore(ignored), "`.mintignore` leaves it out", is_stated=True),
                Exclusion(root, gitignore(_ALWAYS_IGNORED.split()), "Mintlify makes no page of a file of this name"),
            ],
            unlisted=None if shows_all else "its site's navigation does not list it",
        )
        url = public_url(config["seo"]["metatags"]["canonical"] | config["metadata"]["canonical"])
        public = [part for part in config["navigation"].walk() if part["public"].flag()]
        stems = [_stem(root, name) for part in public for name, _ in _pages(Value([part.raw]), NavigationEntry(), {})]
        generator = cls(public=dict.fromkeys(stems, True), searches_hidden_pages=bool(shows_all))
        values = as_template_values(config["variables"].raw)
        return Site(generator, root, root, [page_set], url, None, read_identity(config), entries, values)

    def syntax(self) -> Syntax:
        return Syntax(Extension.MDX_STATEMENTS | Extension.HIGHLIGHTER_COMMENTS, MintlifyAnchors)

    def entry(self, page: PageFile) -> NavigationEntry | None:
        entries, stem = page.site.entries, posixpath.splitext(page.path)[0]
        entry = entries.get(stem, entries.get(stem.removesuffix("/index")))
        title = page.front["sidebarTitle"].text()
        return entry | {"title": title} if entry is not None and title else entry

    def hides(self, page: PageFile) -> Iterable[Hidden]:
        if page.front["hidden"].flag() and not self.searches_hidden_pages:
            yield Hidden("its front matter says `hidden: true`", is_served=True)
        if page.front["groups"].texts():
            yield Hidden("its front matter keeps it to `groups` of readers", is_served=True)
        # A site marks some groups as public only if it asks the readers of the others to sign in.
        stem = posixpath.splitext(page.path)[0]
        is_public = not self.public or stem in self.public or stem.removesuffix("/index") in self.public
        if not page.front["public"].flag(is_public):
            yield Hidden("it is not `public`, so its readers must sign in", is_served=True)
        if page.front["url"].text():
            yield Hidden("it is only a link to another address")

    def route(self, page: PageFile, prefix: str) -> str | None:
        return (prefix + as_folder(page.stem, "index")).rstrip("/")

    def filler(self, context: Context) -> Filler:
        from mdkc_action.sites.generators.mintlify.templates import MintlifyFiller

        return MintlifyFiller(context)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return read_sidebars([_read_configuration(site.configuration or "", files)["navigation"]])


class _References:
    """Puts the file that each `$ref` names in its place."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._count = 0

    def resolve(self, data: Any, trail: list[str]) -> Any:
        if isinstance(data, list):
            return [self.resolve(item, trail) for item in data]
        if not isinstance(data, dict):
            return data
        siblings = {key: self.resolve(value, trail) for key, value in data.items() if key != "$ref"}
        path = Value(data)["$ref"].path(posixpath.dirname(trail[-1]))
        if path is None or not path.endswith(".json"):
            return siblings
        self._count += 1
        if len(trail) > _MAX_REFERENCE_DEPTH or self._count > _MAX_REFERENCES:
            raise ConfigurationError(trail[-1], "its `$ref`s go round in a circle, or are too many. Simplify them")
        if not self._files.has(path):
            raise ConfigurationError(trail[-1], f"refers to {path}, which git does not track. Add that file to git")
        referred = self.resolve(read_data(path, self._files).raw, [*trail, path])
        return referred | siblings if isinstance(referred, dict) else referred


def _read_configuration(path: str, files: Files) -> Value:
    return Value(_References(files).resolve(read_mapping(path, files).raw, [path]))


def _stem(root: str, name: str) -> str:
    return join(root, name.strip("/").removesuffix(".mdx").removesuffix(".md"))


def _old_versions(versions: Value) -> dict[str, NavigationEntry]:
    """Read the versions of a `mint.json`, which its groups name. One that has a locale is a translation."""
    named = {name: item for item in versions.items() if (name := item.text() or item["name"].text())}
    default = _default(named)
    return {
        name: NavigationEntry(language=language)
        if (language := language_tag(item["locale"].text()))
        else NavigationEntry(version=name, latest=name == default)
        for name, item in named.items()
    }


def _default(versions: dict[str, Value]) -> str | None:
    marked = [name for name, item in versions.items() if item["default"].flag()]
    return next(iter(marked or versions), None)


def _pages(
    division: Value, around: NavigationEntry, versions: dict[str, NavigationEntry]
) -> Iterator[tuple[str, NavigationEntry]]:
    """Yield each page in a division of the navigation, with what the divisions around it say."""
    items = division.items()
    named = {name: item for item in items if (name := item["version"].text())}
    for item in items:
        entry = around.copy()
        if name := item.text():
            yield name, entry
            continue
        if version := item["version"].text():
            entry |= versions.get(version) or NavigationEntry(version=version, latest=version == _default(named))
        if language := language_tag(item["language"].text()):
            entry["language"] = language
        if item["searchable"].flag():
            entry.pop("hidden", None)
        elif item["hidden"].flag() or item["searchable"].flag() is False:
            entry["hidden"] = "it is in a hidden part of its site's navigation"
        for key in ("root", *_DIVISIONS):
            yield from _pages(item[key], entry, versions)


def _obscurity(entry: NavigationEntry) -> tuple[bool, bool]:
    return "hidden" in entry, not entry.get("latest", True)
