"""MkDocs and Zensical, with the plugins that add, hide or move pages."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.environment import publishing_variant
from mdkc_action.readers.files import Files, join, within
from mdkc_action.readers.values import Value, as_template_values, merged
from mdkc_action.sites.anchors import UnknownAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.dates import read_deciding_date
from mdkc_action.sites.exclusions import Exclusion, Hidden, embargo
from mdkc_action.sites.generators.mkdocs import hiding
from mdkc_action.sites.generators.mkdocs.anchors import Slugify, read_slug_style
from mdkc_action.sites.generators.mkdocs.blog import Blog, post_stem, read_blog
from mdkc_action.sites.generators.mkdocs.configuration import by_name, read_configuration, read_one_file
from mdkc_action.sites.generators.mkdocs.extensions import TemplatePlugins, read_snippets, read_template_plugins
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import EVERYTHING
from mdkc_action.sites.routes import as_file, as_prefix, public_url, site_address


@dataclass(frozen=True)
class MkDocs(Generator):
    name: str = "mkdocs"
    directory_urls: bool | None = True
    blog: Blog | None = None
    is_encrypted: bool = False
    folder_defaults: Mapping[str, Any] = field(default_factory=dict)
    slug_style: str | None = text_option("ascii")
    """The function with which the `toc` extension makes ids. None if it is not known."""
    slug_separator: str = text_option("-")
    has_snippets: bool = text_option(True)
    snippet_folders: Sequence[str] | None = text_option(None)
    template_plugins: TemplatePlugins | None = text_option(None)
    has_hooks: bool = text_option(False)
    """Whether code of the site's own may fill in a `{{ name }}`."""
    traits = Traits(("docs",), other_formats=(".ipynb",), navigation_names_files=True, yes_is_true=True)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        own, config = read_one_file(path, files), read_configuration(path, files)
        folder = config["docs_dir"].path(root, "docs") or (root if config["docs_dir"].text() else join(root, "docs"))
        plugins = by_name(config["plugins"])
        language = language_tag((config["theme"]["language"] | config["theme"]["locale"]).text())
        main = PageSet(folder, language=language, exclusions=hiding.exclusions(config, plugins, root, folder, files))
        if public := publishing_variant(path, files):
            other = read_configuration(public, files)
            main.exclusions.extend(hiding.exclusions(other, by_name(other["plugins"]), root, folder, files))
        has_snippets, snippet_folders = read_snippets(config, root)
        host, base = public_url(config["site_url"]), _mike_alias(config, plugins, files)
        notes = []
        if not own["site_url"].is_set and _inherits_from_a_site(own, root, files):
            host, base, main = None, None, replace(main, language=None)
            notes.append("its `site_url` is that of the site it inherits from, so its own address is unknown")
        template_plugins, values = read_template_plugins(config, root, folder, files)
        toc = by_name(config["markdown_extensions"]).get("toc", Value())
        generator = cls(
            directory_urls=config["use_directory_urls"].flag(True),
            blog=read_blog(plugins["blog"]) if "blog" in plugins else None,
            is_encrypted="encryptcontent" in plugins,
            folder_defaults=_meta_files(plugins["meta"], folder, files) if "meta" in plugins else {},
            slug_style=read_slug_style(toc["slugify"]),
            slug_separator=toc["separator"].text() or "-",
            has_snippets=has_snippets,
            snippet_folders=snippet_folders,
            template_plugins=template_plugins or None,
            has_hooks=config["hooks"].is_set,
        )
        page_sets = _languages(main, plugins["i18n"]) if "i18n" in plugins else [main]
        entries: dict[str, NavigationEntry] = {
            posixpath.splitext(join(folder, item.target))[0]: {"title": item.title} if item.title else {}
            for item in _navigation(config["nav"], ())
        }
        url, identity = site_address(host, base), read_identity(config)
        return Site(generator, root, folder, page_sets, url, base, identity, entries, values, notes=notes)

    def syntax(self) -> Syntax:
        return Syntax(
            Extension.SNIPPET_INCLUDES if self.has_snippets else Extension.NONE,
            Slugify(self.slug_style, self.slug_separator) if self.slug_style else UnknownAnchors,
            snippet_folders=None if self.snippet_folders is None else tuple(self.snippet_folders),
        )

    def entry(self, page: PageFile) -> NavigationEntry | None:
        """The navigation names a translated page by its original, and in the original's language."""
        is_original = page.page_set.prefix == page.site.page_sets[0].prefix
        original = page.site.entries.get(join(page.site.docs_dir, page.stem)) if is_original else None
        return super().entry(page) or original

    def defaults(self, page: PageFile) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for folder, more in self.folder_defaults.items():
            if within(page.path, folder) is not None:
                values = merged(values, more)
        return values

    def hides(self, page: PageFile) -> Iterable[Hidden]:
        for key in ("level", "use_secret", "obfuscate"):
            if self.is_encrypted and page.front[key].is_set:
                yield Hidden(f"its front matter sets `{key}`, so it is encrypted")
        date = page.front["date"]["created"] | page.front["date"]
        if self.blog and self.blog["has_embargo"] and within(page.stem, self.blog["posts"]) and date.is_set:
            yield from embargo(read_deciding_date(date.text()))

    def route(self, page: PageFile, prefix: str) -> str | None:
        stem = post_stem(page, self.blog) if self.blog and within(page.stem, self.blog["posts"]) else page.stem
        if stem is None or self.directory_urls is None:
            return None
        return prefix + as_file(stem, "/" if self.directory_urls else ".html", "index", "README")

    def filler(self, context: Context) -> Filler:
        if self.has_hooks and not self.template_plugins and "{{" in context.text:
            from mdkc_action.sites.substitutions import Substitutions

            return Substitutions(context)
        if not self.template_plugins or not any(mark in context.text for mark in ("{", "[[", "<<")):
            return Filler(context.variable)
        from mdkc_action.sites.generators.mkdocs.templates import MkDocsFiller

        return MkDocsFiller(context, self.template_plugins)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return _navigation(read_configuration(site.configuration or "", files)["nav"], ())


def _inherits_from_a_site(config: Value, root: str, files: Files) -> bool:
    folder, name = posixpath.split(config["INHERIT"].path(root) or "")
    return name.startswith(("mkdocs.y", "zensical.")) and folder != root and files.has_markdown(join(folder, "docs"))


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


def _meta_files(plugin: Value, folder: str, files: Files) -> dict[str, Any]:
    """Give the front matter that Material's meta plugin supplies to each folder, from the outermost."""
    paths = sorted(files.named(folder, plugin["meta_file"].text() or ".meta.yml"), key=len)
    return {posixpath.dirname(path): as_template_values(read_mapping(path, files).raw or {}, True) for path in paths}


def _navigation(nav: Value, groups: tuple[str, ...]) -> Iterator[MenuItem]:
    """An item is a path, or maps a title to a path or to more items."""
    for item in nav.items():
        if target := item.text():
            yield MenuItem(groups, target)
        for title, inner in item.entries().items():
            target = inner.text()
            yield from [MenuItem(groups, target, title)] if target else _navigation(inner, (*groups, title))
