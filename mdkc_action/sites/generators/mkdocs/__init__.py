"""MkDocs and Zensical, with the plugins that add, hide or move pages."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors, to_ascii
from mdkc_action.markdown.syntax import Extension, MakeAnchors, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join, within
from mdkc_action.readers.menus import Item
from mdkc_action.readers.values import Call, Value, as_template_values, merged
from mdkc_action.sites.context import Context
from mdkc_action.sites.dates import read_date, read_deciding_date
from mdkc_action.sites.generators.mkdocs import hiding, templates
from mdkc_action.sites.generators.mkdocs.configuration import by_name, read_configuration, read_one_file
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import Entry, Exclusion, Hidden, Page, PageSet, Period, Site
from mdkc_action.sites.patterns import EVERYTHING
from mdkc_action.sites.routes import as_file, as_folder, as_prefix, public_url, site_address
from mdkc_action.sites.rules import PUBLISHING_VARIANTS, Generator

_DATE_LETTERS = {"yyyy": "%Y", "MM": "%m", "dd": "%d"}


class MkDocsAnchors(Anchors):
    names_tags = False
    avoids_own_ids = True
    # Plugins resolve such a reference or fill in such a template, and the id is made of the result.
    unknowable = ("`][", "][]", "{{")

    def __init__(self, own_ids: list[str], style: str = "ascii", separator: str = "-") -> None:
        super().__init__(own_ids)
        self._style, self._separator = style, separator

    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        """A heading with no text of its own is filled in by a hook, which also gives it its id."""
        anchor = super().make(text, source, level, is_tag)
        return anchor if text.strip() else None

    def slug(self, text: str, source: str) -> str:
        if self._style.startswith("pymdownx"):
            return _pymdownx_slug(text if self._style.endswith("cased") else text.lower(), self._separator)
        words = re.sub(r"[^-\w\s]+", "", to_ascii(text) if self._style == "ascii" else text).strip().lower()
        return re.sub(rf"[{re.escape(self._separator)}\s]+", lambda _: self._separator, words)

    def number(self, slug: str) -> str:
        counts, anchor = self._counts, slug
        if not slug or slug in counts:
            numbered = re.fullmatch(r"(.*)_([0-9]{1,9})", slug)
            stem, number = (numbered[1], int(numbered[2])) if numbered else (slug, 0)
            number = max(number, counts.get(slug, 0)) + 1
            while (anchor := f"{stem}_{number}") in counts:
                number += 1
            counts[slug] = number
        counts[anchor] = 0
        return anchor


class MkDocs(Generator):
    name = "mkdocs"
    configuration_names = ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")
    usual_folders = ("docs",)
    navigation_names_files = True
    yes_is_true = True
    markdown = Syntax(Extension.SNIPPET_INCLUDES, MkDocsAnchors)
    front_keys = ("date", "categories", "level", "use_secret", "obfuscate")

    def read(self, path: str, root: str, files: Files) -> Site | None:
        own, config = read_one_file(path, files), read_configuration(path, files)
        folder = config["docs_dir"].path(root, "docs") or (root if config["docs_dir"].text() else join(root, "docs"))
        plugins = by_name(config["plugins"])
        language = language_tag((config["theme"]["language"] | config["theme"]["locale"]).text())
        main = PageSet(folder, language=language, exclusions=hiding.exclusions(config, plugins, root, folder, files))
        stem, extension = posixpath.splitext(path)
        if public := files.first(stem + variant + extension for variant in PUBLISHING_VARIANTS):
            other = read_configuration(public, files)
            main.exclusions.extend(hiding.exclusions(other, by_name(other["plugins"]), root, folder, files))
        has_snippets, snippet_folders = templates.snippets(config, root)
        host, base = public_url(config["site_url"]), _mike_alias(config, plugins, files)
        notes = []
        if not own["site_url"].is_set and _inherits_from_a_site(own, root, files):
            host, base, main = None, None, replace(main, language=None)
            notes.append("its `site_url` is that of the site it inherits from, so its own address is unknown")
        return Site(
            self.name,
            root,
            folder,
            _languages(main, plugins["i18n"]) if "i18n" in plugins else [main],
            site_address(host, base),
            base,
            dict(_navigation(config["nav"], folder)),
            {
                "directory_urls": config["use_directory_urls"].flag(True),
                "blog": _blog(plugins["blog"]) if "blog" in plugins else None,
                "is_encrypted": "encryptcontent" in plugins,
                "defaults": _meta_files(plugins["meta"], folder, files) if "meta" in plugins else {},
            },
            notes,
            _anchor_style(by_name(config["markdown_extensions"])),
            0 if has_snippets else Extension.SNIPPET_INCLUDES.value,
            snippet_folders,
        )

    def anchors(self, style: str) -> MakeAnchors:
        name, _, separator = style.partition(" ")
        return partial(MkDocsAnchors, style=name, separator=separator)

    def entry(self, page: Page) -> Entry | None:
        """The navigation names a translated page by its original, and in the original's language."""
        is_original = page.page_set.prefix == page.site.page_sets[0].prefix
        original = page.site.entries.get(join(page.site.docs_dir, page.stem)) if is_original else None
        return super().entry(page) or original

    def defaults(self, page: Page) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for folder, more in page.site.options.get("defaults", {}).items():
            if within(page.path, folder) is not None:
                values = merged(values, more)
        return values

    def hides(self, page: Page) -> Hidden | None:
        keys = ("level", "use_secret", "obfuscate") if page.site.options.get("is_encrypted") else ()
        return next(
            (Hidden(f"its front matter sets `{key}`, so it is encrypted") for key in keys if page.front[key].is_set),
            None,
        )

    def period(self, page: Page) -> Period:
        blog, date = page.site.options.get("blog"), page.front["date"]["created"] | page.front["date"]
        is_embargoed = blog and blog["has_embargo"] and within(page.stem, blog["posts"]) and date.is_set
        return Period(read_deciding_date(date.text())) if is_embargoed else Period()

    def route(self, page: Page, prefix: str) -> str | None:
        stem: str | None = page.stem
        blog = page.site.options.get("blog")
        if blog and within(page.stem, blog["posts"]):
            stem = _post_stem(page, blog)
        directory_urls = page.site.options.get("directory_urls", True)
        if stem is None or directory_urls is None:
            return None
        if directory_urls:
            return prefix + as_folder(stem, "index", "README")
        return prefix + as_file(stem, ".html", "index", "README")

    def read_templates(self, path: str, site: Site, files: Files) -> dict[str, Any]:
        return templates.read_templates(read_configuration(path, files), site, files)

    def filler(self, context: Context) -> Filler:
        if "{" not in context.page.text and "[[" not in context.page.text and "<<" not in context.page.text:
            return Filler(context.variable)
        from mdkc_action.sites.templates.mkdocs import MkDocsFiller

        return MkDocsFiller(context)

    def name_and_menus(self, path: str, site: Site, files: Files) -> Value:
        return read_configuration(path, files)

    def menu(self, site: Site, page_set: PageSet, config: Value, files: Files) -> list[Item]:
        return list(_titled(config["nav"], ()))


def _inherits_from_a_site(config: Value, root: str, files: Files) -> bool:
    folder, name = posixpath.split(config["INHERIT"].path(root) or "")
    return name in MkDocs.configuration_names and folder != root and files.has_markdown(join(folder, "docs"))


def _languages(main: PageSet, plugin: Value) -> list[PageSet]:
    """Follow the static i18n plugin, whose languages were a mapping before its version 1."""
    listed = plugin["languages"]
    if isinstance(listed.raw, dict):
        languages = listed.entries()
    else:
        languages = {code: item for item in listed.items() if (code := item["locale"].text())}
    marked = [code for code, options in languages.items() if options["default"].flag()]
    default = plugin["default_language"].text() or next(iter(marked), None)
    page_sets = []
    for code in dict.fromkeys([default, *languages] if default else languages):
        page_set = replace(main, prefix="" if code == default else f"{code}/", language=language_tag(code))
        if languages.get(code, Value())["build"].may_be(False):
            page_set = replace(page_set, exclusions=[Exclusion("", EVERYTHING, "its language is not built")])
        if plugin["docs_structure"].text() == "folder":
            page_sets.append(replace(page_set, folder=join(main.folder, code)))
        else:
            page_sets.append(replace(page_set, suffix=f".{code}"))
    unknown = Exclusion(main.folder, [(r"\.[a-z]{2}(?:[-_][A-Z]{2})?\.\w+\Z", True)], "its language is not built")
    return [*page_sets, replace(main, language=language_tag(default), exclusions=[*main.exclusions, unknown])]


def _mike_alias(config: Value, plugins: dict[str, Value], files: Files) -> str | None:
    """Give the folder under which mike serves the default version, or nothing for a site that has no versions."""
    version = config["extra"]["version"]
    if "mike" not in plugins and version["provider"].text() != "mike":
        return ""
    named = plugins.get("mike", Value())["canonical_version"].texts() + version["default"].texts()
    for workflow in [] if named else files.under(".github/workflows"):
        if files.mentions(workflow, "mike set-default"):
            named += re.findall(
                r"mike set-default(?: +--(?:push|allow-empty)| +-p)* +(\w[-\w.]*)", files.read(workflow) or ""
            )
    written = (config["site_url"].text() or "").rstrip("/").rpartition("/")[2]
    named += [written] if written in ("stable", "dev") else []
    return as_prefix(plugins.get("mike", Value())["deploy_prefix"].text(""), next(iter(named), "latest"))


def _navigation(nav: Value, folder: str) -> Iterator[tuple[str, Entry]]:
    for item in nav.items():
        if target := item.text():
            yield posixpath.splitext(join(folder, target))[0], {}
        for title, inner in item.entries().items():
            if target := inner.text():
                yield posixpath.splitext(join(folder, target))[0], {"title": title}
            else:
                yield from _navigation(inner, folder)


def _meta_files(plugin: Value, folder: str, files: Files) -> dict[str, Any]:
    """Give the front matter that Material's meta plugin supplies to each folder, from the outermost."""
    paths = sorted(files.named(folder, plugin["meta_file"].text() or ".meta.yml"), key=len)
    return {posixpath.dirname(path): as_template_values(read_mapping(path, files).raw or {}, True) for path in paths}


def _anchor_style(extensions: dict[str, Value]) -> str | None:
    """Name the function with which the `toc` extension makes anchors, and then its separator."""
    toc = extensions.get("toc", Value())
    function = toc["slugify"].raw
    style: str | None = None if toc["slugify"].is_set else "ascii"
    if isinstance(function, Call) and function.name.endswith("slugify_unicode"):
        style = "unicode"
    elif isinstance(function, Call) and function.name in ("pymdownx.slugs.slugify", "pymdownx.slugs.uslugify"):
        case = "lower" if function.name.endswith("uslugify") else toc["slugify"]["kwds"]["case"].text("none")
        style = {"lower": "pymdownx", "none": "pymdownx-cased"}.get(case or "")
    separator = toc["separator"].text() or "-"
    if (style, separator) == ("ascii", "-"):
        return ""
    return style and f"{style} {separator}"


def _blog(plugin: Value) -> dict[str, Any]:
    folder = join(plugin["blog_dir"].text() or "blog")
    return {
        "folder": folder,
        "posts": join((plugin["post_dir"].text() or "{blog}/posts").replace("{blog}", folder or ".")),
        "has_embargo": plugin["draft_if_future_date"].may_be(True),
        "format": plugin["post_url_format"].text() or "{date}/{slug}",
        "date_format": plugin["post_url_date_format"].text() or "yyyy/MM/dd",
    }


def _post_stem(page: Page, blog: dict[str, Any]) -> str | None:
    """Follow Material's blog plugin, which serves a post under its date and its title."""
    date = read_date((page.front["date"]["created"] | page.front["date"]).text())
    heading = re.search(r"^# +(.+)", page.text, re.MULTILINE)
    title = page.front["title"].text() or (heading and heading[1])
    date_parts = re.split(r"([A-Za-z]+)", blog["date_format"])
    if not date or not title or not set(date_parts[1::2]) <= _DATE_LETTERS.keys():
        return None
    fields = {
        "date": "".join(f"{date:{_DATE_LETTERS[part]}}" if part in _DATE_LETTERS else part for part in date_parts),
        "slug": page.front["slug"].text() or _pymdownx_slug(title.lower(), "-"),
        "file": page.name,
        "categories": "".join(_pymdownx_slug(name.lower(), "-") for name in page.front["categories"].texts()[:1]),
    }
    return join(blog["folder"], re.sub(r"\{(\w+)\}", lambda field: fields.get(field[1], ""), blog["format"]).strip("/"))


def _pymdownx_slug(text: str, separator: str) -> str:
    return re.sub(r"[^-\w ]", "", text.strip()).replace(" ", separator)


def _titled(nav: Value, groups: tuple[str, ...]) -> Iterator[Item]:
    """Read MkDocs's form, where an item is a path, or maps a title to a path or to more items."""
    for item in nav.items():
        if target := item.text():
            yield Item(groups, target)
        for title, inner in item.entries().items():
            yield from _titled(inner, groups if inner.text() else (*groups, title))
