"""Fumadocs, where collections name the folders of pages and loaders give them their addresses."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.files import Files, ancestors, join
from mdkc_action.readers.javascript import read_script_names, script_names
from mdkc_action.readers.values import Call, Value
from mdkc_action.sites.anchors import MarkdownAnchors
from mdkc_action.sites.exclusions import doubts, in_doubt
from mdkc_action.sites.generators.nextjs import next_host, read_next_configuration
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import Generator, PageFile, PageSet, Site, Traits
from mdkc_action.sites.patterns import globs
from mdkc_action.sites.routes import as_folder, as_prefix, site_address, with_slash


@dataclass(frozen=True)
class Fumadocs(Generator):
    name: str = "fumadocs"
    trailing_slash: bool = False
    traits = Traits(("content/docs",), "public", links_start_at_base=True, renames_files=True)

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        if not files.mentions(path, "fumadocs"):
            return None
        if posixpath.basename(path).startswith("source.config."):
            return posixpath.dirname(path)
        return next((folder for folder in ancestors(path) if files.has(join(folder, "package.json"))), None)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        paths = dict.fromkeys([path, *_loader_files(root, files)])
        scripts = [read_script_names(path, files, root).entries() for path in paths]
        names = {name: value for script in reversed(scripts) for name, value in script.items()}
        values = [value.raw for script in scripts for value in script.values()]
        loaders = [value for value in values if isinstance(value, Call) and value.name == "loader"]
        page_sets: list[PageSet] = []
        for name, collection in _collections(names):
            loader = next((loader for loader in loaders if _loads(loader, name, collection)), None)
            # A collection that no loader is known to serve may be data for other pages.
            if loader or not loaders or collection.raw.name == "defineDocs":
                page_sets += _page_sets(collection, Value(loader), root)
        if not page_sets:
            return None
        config = read_next_configuration(root, files)
        base = as_prefix(config["basePath"].text(""))
        url = site_address(next_host(root, files), base)
        generator = cls(trailing_slash=bool(config["trailingSlash"].flag()))
        unknown = [page_set.folder for page_set in page_sets if page_set.prefix is None and not page_set.suffix]
        notes = [f"no loader with a plain `baseUrl` and known languages was found for {folder}/" for folder in unknown]
        return Site(generator, root, page_sets[0].folder, page_sets, url, base, notes=notes)

    def syntax(self) -> Syntax:
        return Syntax(Extension.TAG_INCLUDES | Extension.HIGHLIGHTER_COMMENTS, MarkdownAnchors, has_bracket_ids=True)

    def route(self, page: PageFile, prefix: str) -> str | None:
        """A folder whose name is in parentheses only groups pages."""
        route = re.sub(r"(?<![^/])\([^/]+\)/", "", as_folder(page.stem, "index"))
        return with_slash(prefix + route, self.trailing_slash)


def _loader_files(root: str, files: Files) -> list[str]:
    """Find the scripts that make loaders, which by convention are called `source`."""
    named = files.named(root, *script_names("source", "index"))
    sources = [path for path in named if re.search(r"(?:^|/)source(?:/index)?\.\w+\Z", path)]
    return [path for path in sorted(sources, key=len) if files.mentions(path, "fumadocs-core/source")]


def _collections(names: dict[str, Value]) -> Iterator[tuple[str, Value]]:
    """Yield each collection of pages with the name that it is exported by, the docs first."""
    calls = {name: value.raw for name, value in names.items() if isinstance(value.raw, Call)}
    for define in ("defineDocs", "defineCollections"):
        for name, call in calls.items():
            # `const {docs, meta} = defineDocs()` exports a part of what is defined.
            whole = call.arguments[0] if call.name == "docs" and call.arguments else call
            if isinstance(whole, Call) and whole.name == define and Value(whole)["type"].text() != "meta":
                yield name, Value(whole)


def _loads(loader: Call, name: str, collection: Value) -> bool:
    """Say whether a loader is given a collection, itself or by the name under which the build exports it."""
    calls = [value.raw for value in Value(loader).walk() if isinstance(value.raw, Call)]
    return any(call is collection.raw or call.name.partition(".")[0] == name for call in calls)


def _page_sets(collection: Value, loader: Value, root: str) -> Iterator[PageSet]:
    listed = collection["dir"] if collection.raw.options() else Value()
    is_plain = loader.is_set and not loader["url"].is_set and not loader["slugs"].is_set
    prefix = as_prefix(loader["baseUrl"].text()) if is_plain else None
    i18n = loader["i18n"]
    default, hidden = i18n["defaultLanguage"].text(), i18n["hideLocale"].text("never")
    listed_files = collection["docs"]["files"] | collection["files"]
    chosen = listed_files.texts()
    # A list of nothing but exceptions starts from every file.
    only = globs(["**", *chosen] if all(item.startswith("!") for item in chosen) else chosen) if chosen else None

    def in_language(page_set: PageSet, code: str | None) -> PageSet:
        is_shown = i18n.is_set and hidden != "always" and not (hidden == "default-locale" and code == default)
        return replace(page_set, prefix=as_prefix(code, prefix) if is_shown else prefix, language=language_tag(code))

    for item in listed.items() or [Value("content/docs")]:
        if (folder := item.path(root)) is None:
            continue
        main = PageSet(folder, only=only, exclusions=doubts("files", listed_files, folder))
        if not item.is_certain:
            main.exclusions.append(in_doubt("whether `dir` has its folder", folder))
        # Without the list of languages, no translation can be told from a page of the default language.
        if any(item.is_unknown for item in i18n["languages"].items()):
            yield replace(main, prefix=None)
            continue
        yield in_language(main, default)
        for code in i18n["languages"].texts():
            is_folder = i18n["parser"].text() == "dir"
            yield in_language(
                replace(main, folder=join(folder, code)) if is_folder else replace(main, suffix=f".{code}"), code
            )
