"""Nextra, whose pages are in a `content` or `app` folder since its version 4, and were in `pages` before."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import Files, ancestors, join
from mdkc_action.readers.javascript import read_script, script_names
from mdkc_action.readers.values import Value
from mdkc_action.sites.anchors import MarkdownAnchors
from mdkc_action.sites.exclusions import Exclusion
from mdkc_action.sites.generators.nextjs import next_host
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MAX_DEPTH
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.plugin_code import may_import_code
from mdkc_action.sites.routes import as_folder, as_prefix, site_address, with_slash

_HIDDEN = "a `_meta` file gives it `display: hidden`"
_IN_DOUBT = "only running a `_meta` file would tell its `display`; name the page in `include`"


class _NextraAnchors(MarkdownAnchors):
    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        """A title gets no id, and so takes none from a later heading with the same words."""
        return None if level == 1 else super().make(text, source, level, is_tag)


@dataclass(frozen=True)
class Nextra(Generator):
    name: str = "nextra"
    trailing_slash: bool = False
    imports_code: bool = text_option(True)
    traits = Traits(
        ("content", "src/content", "pages", "src/pages"), "public", links_start_at_base=True, renames_files=True
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        return posixpath.dirname(path) if files.mentions(path, "'nextra'", '"nextra"') else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root)
        page_sets = []
        for name in ("content", "pages", "app"):
            folder = next(filter(files.has_markdown, (join(root, name), join(root, "src", name))), None)
            if folder is not None:
                page_sets += _page_sets(name, folder, config, files)
        if not page_sets:
            return None
        base = as_prefix(config["basePath"].text(""))
        url = site_address(next_host(root, files), base)
        entries = {stem: entry for page_set in page_sets for stem, entry in _entries(page_set.folder, root, files)}
        for stem, entry in _global_entries(page_sets, root, files):
            entries[stem] = entry | entries.get(stem, {})
        generator = cls(
            trailing_slash=bool(config["trailingSlash"].flag()), imports_code=may_import_code(path, root, files)
        )
        return Site(generator, root, page_sets[0].folder, page_sets, url, base, entries=entries)

    def syntax(self) -> Syntax:
        includes = Extension.FENCE_INCLUDES if self.imports_code else Extension.NONE
        return Syntax(includes | Extension.HIGHLIGHTER_COMMENTS, _NextraAnchors, has_bracket_ids=True)

    def entry(self, page: PageFile) -> NavigationEntry | None:
        """A folder's entry describes its index page, and hides everything in it."""
        entries, stem = page.site.entries, join(page.page_set.folder, page.stem)
        own = entries.get(stem) or (entries.get(posixpath.dirname(stem)) if page.name in ("index", "page") else None)
        entry = (own or NavigationEntry()).copy()
        if any("hidden" in entries.get(folder, ()) for folder in ancestors(stem)):
            entry["hidden"] = _HIDDEN
        elif any("doubt" in entries.get(folder, ()) for folder in ancestors(stem)):
            entry["doubt"] = _IN_DOUBT
        if title := page.front["sidebarTitle"].text():
            entry["title"] = title
        return entry or None

    def route(self, page: PageFile, prefix: str) -> str | None:
        route = as_folder(page.stem, "index")
        if page.page_set.only:  # which only the `app` folder has
            route = re.sub(r"\([^/]*\)/", "", as_folder(page.stem, "page"))
        return with_slash(prefix + route, self.trailing_slash)


def _page_sets(kind: str, folder: str, config: Value, files: Files) -> list[PageSet]:
    default, locales = config["i18n"]["defaultLocale"].text(), config["i18n"]["locales"].texts()
    main = PageSet(folder, language=language_tag(default))
    if kind == "app":
        private = Exclusion(folder, [(r"(?:^|/)[_\[@]", True)], "it is in a private or dynamic folder of the app")
        return [replace(main, only=[(r"(?:^|/)page\.mdx?\Z", True)], exclusions=[private])]
    partials = Exclusion(folder, [(r"(?:^|/)(?:_app|_document)\.|\[", True)], "it is a template of the site")
    prefix = as_prefix(config["contentDirBasePath"].text("")) if kind == "content" else ""
    main = replace(main, prefix=prefix, exclusions=[partials])
    page_sets = [main]
    for code in locales:
        translated = replace(main, prefix=as_prefix(code, prefix), language=language_tag(code))
        if files.has_markdown(join(folder, code)):
            page_sets.append(replace(translated, folder=join(folder, code)))
        else:
            # Version 2 has the language in each file's name, and serves the default one without it.
            page_sets.append(replace(main if code == default else translated, suffix=f".{code}"))
    return page_sets


def _entries(folder: str, root: str, files: Files) -> Iterator[tuple[str, NavigationEntry]]:
    for path in files.named(folder, "_meta.json", *script_names("_meta")):
        meta = read_data(path, files) if path.endswith(".json") else read_script(path, files, root)
        yield from _described(meta, posixpath.dirname(path), 0)


def _global_entries(page_sets: list[PageSet], root: str, files: Files) -> Iterator[tuple[str, NavigationEntry]]:
    """One file in the `app` folder can describe every page, by its route."""
    names = script_names("_meta.global")
    path = files.first(join(root, app, name) for app in ("app", "src/app") for name in names)
    for page_set in page_sets if path else ():
        meta = read_script(path or "", files, root)
        for name in (page_set.prefix or "").split("/")[:-1]:
            meta = meta[name]["items"] | meta
        yield from _described(meta, page_set.folder, 0)


def _described(meta: Value, folder: str, depth: int) -> Iterator[tuple[str, NavigationEntry]]:
    for name, item in meta.entries().items() if depth < MAX_DEPTH else ():
        entry = NavigationEntry()
        if title := item.text() or item["title"].text():
            entry["title"] = title
        if item["display"].text() == "hidden":
            entry["hidden"] = _HIDDEN
        elif item["display"].is_in_doubt:
            entry["doubt"] = _IN_DOUBT
        yield join(folder, name), entry
        if item["type"].text() != "menu":
            yield from _described(item["items"], join(folder, name), depth + 1)
