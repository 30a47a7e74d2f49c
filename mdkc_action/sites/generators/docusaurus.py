"""Docusaurus: each docs, blog and pages plugin, in each version and language."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict

from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import read_script, read_script_or_data
from mdkc_action.readers.values import UNKNOWN, Call, Value, alternatives, either, perhaps
from mdkc_action.sites.anchors import UntitledAnchors
from mdkc_action.sites.exclusions import Exclusion, chosen_by, excluded_by, in_doubt
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity, read_sidebars
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import EVERYTHING, exactly, globs
from mdkc_action.sites.plugin_code import may_import_code
from mdkc_action.sites.routes import as_file, as_prefix, as_title, public_url, site_address, with_slash

# Each kind of content plugin, with its default folder and route.
_KINDS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "")}
_PARTIALS = {r"(?:^|/)_": "Docusaurus takes a name that starts with `_` for a partial"}
_NUMBER_PREFIX = re.compile(r"^(?![0-9]+[-_.][0-9])[0-9]+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED = re.compile(r"(.*)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)")
_COPIED = (
    "git has no pages for the site's latest version, so its build may copy them from here; "
    "if it does, name the site's folders in `include`"
)


class _Content(TypedDict):
    """The options of a page set, which is one version of a plugin's content in one language."""

    kind: str
    source: str
    translations: str
    number_prefixes: bool | None
    sidebars: str | None
    labels: dict[str, str]
    """What the sidebars call each document, by its id."""


class _Plugin(NamedTuple):
    kind: str
    options: Value
    is_certain: bool = True
    """False if a condition that is unknown decides whether the site has it."""

    @property
    def id(self) -> str:
        """The plugin's id, which is empty for the default one."""
        name = self.options["id"].text() or "default"
        return "" if name == "default" else name


@dataclass(frozen=True)
class Docusaurus(Generator):
    name: str = "docusaurus"
    trailing_slash: bool | None = None
    imports_code: bool = text_option(True)
    is_always_mdx: bool = text_option(True)
    traits = Traits(("docs", "website/docs"), "static", _PARTIALS, links_start_at_base=True, renames_files=True)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root)
        originals = [page_set for plugin in _plugins(config) for page_set in _versions(plugin, root, files)]
        if not originals:
            return None
        base = as_prefix(config["baseUrl"].text("/"))
        page_sets = list(_languages(originals, config["i18n"], base, root, files))
        url = site_address(public_url(config["url"]), base)
        generator = cls(
            trailing_slash=config["trailingSlash"].flag(),
            imports_code=may_import_code(path, root, files),
            is_always_mdx=config["markdown"]["format"].text() not in ("md", "detect"),
        )
        return Site(generator, root, _content(originals[0])["source"], page_sets, url, base, read_identity(config))

    def syntax(self) -> Syntax:
        includes = Extension.FENCE_INCLUDES if self.imports_code else Extension.NONE
        statements = Extension.MDX_STATEMENTS if self.is_always_mdx else Extension.NONE
        return Syntax(includes | statements | Extension.HIGHLIGHTER_COMMENTS, UntitledAnchors)

    def entry(self, page: PageFile) -> NavigationEntry | None:
        label = page.front["sidebar_label"].text() or _content(page.page_set)["labels"].get(_doc_id(page))
        return {"title": label} if label else None

    def route(self, page: PageFile, prefix: str) -> str | None:
        kind, slug = _content(page.page_set)["kind"], page.front["slug"].text()
        if kind == "docs":
            route = _doc_route(page, slug)
        elif slug:
            route = slug.lstrip("/")
        elif kind == "blog":
            route = _post_route(page.stem.removesuffix("/index"))
        else:
            route = as_file(page.stem, "", "index")
        return None if route is None else with_slash(prefix + route, self.trailing_slash)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return _menu(_content(page_set)["sidebars"], site.root, files)


def _content(page_set: PageSet) -> _Content:
    """A site that only settings declare has plain docs."""
    return page_set.options or _Content(
        kind="docs", source="", translations="", number_prefixes=True, sidebars=None, labels={}
    )


def _menu(sidebars: str | None, root: str, files: Files) -> list[MenuItem]:
    return (
        read_sidebars(read_script_or_data(sidebars, files, root).entries().values())
        if sidebars and files.has(sidebars)
        else []
    )


def _plugins(config: Value) -> list[_Plugin]:
    """List the content plugins, from presets and on their own, with the docs first."""
    plugins = []
    for item in config["presets"].items():
        name, options = _name_and_options(item)
        if "classic" in name or any(options[kind].is_set for kind in _KINDS):
            plugins += [
                _Plugin(kind, options[kind], item.is_certain and False not in alternatives(options[kind].raw))
                for kind in _KINDS
                if options[kind].raw is not False
            ]
    for item in config["plugins"].items():
        name, options = _name_and_options(item)
        # A plugin of the site's own that takes a docs plugin's options wraps one.
        usual = "docs" if options["sidebarPath"].is_set else None
        if kind := next((kind for kind in _KINDS if f"content-{kind}" in name), usual):
            plugins.append(_Plugin(kind, options, item.is_certain))
    plugins = list(_without_repeats(plugins))
    # Where none is to be seen, a package supplies the docs plugin, with options of its own.
    plugins = plugins or [_Plugin("docs", Value(UNKNOWN))]
    return sorted(plugins, key=lambda plugin: (list(_KINDS).index(plugin.kind), plugin.id != ""))


def _without_repeats(plugins: list[_Plugin]) -> Iterator[_Plugin]:
    """A plugin that both branches of a condition list is certain, and has the options of either."""
    alike: dict[tuple[str, str, str | None], list[_Plugin]] = {}
    for plugin in plugins:
        alike.setdefault((plugin.kind, plugin.id, plugin.options["path"].text("")), []).append(plugin)
    for first, *others in alike.values():
        options = Value(either(first.options.raw, *(other.options.raw for other in others)))
        yield _Plugin(first.kind, options, first.is_certain or bool(others))


def _name_and_options(item: Value) -> tuple[str, Value]:
    name, options = [*item.raw, None, None][:2] if isinstance(item.raw, list) else (item.raw, None)
    return (name.package if isinstance(name, Call) else name if isinstance(name, str) else ""), Value(options)


def _versions(plugin: _Plugin, root: str, files: Files) -> list[PageSet]:
    """Give a page set for each version of a plugin's content, with the one that is served by default first."""
    options, (default_folder, default_route) = plugin.options, _KINDS[plugin.kind]
    source = options["path"].path(root, default_folder)
    source = join(root, default_folder) if source is None else source
    own = f"{plugin.id}_" if plugin.id else ""
    is_versioned = plugin.kind == "docs" and not options["disableVersioning"].flag()
    released = read_data(join(root, f"{own}versions.json"), files).texts() if is_versioned else []
    names = ["current", *released] if options["includeCurrentVersion"].flag() is not False else released
    chosen = options["onlyIncludeVersions"]
    if isinstance(chosen.raw, list) and not any(item.is_unknown for item in chosen.items()):
        names = [name for name in names if name in chosen.texts()]
    last = options["lastVersion"].text(next((name for name in names if name != "current"), "current"))
    page_sets = []
    for name in sorted(names, key=lambda name: name != last):
        version = options["versions"][name]
        folder = source if name == "current" else join(root, f"{own}versioned_docs", f"version-{name}")
        is_copied = name == last and "current" not in names and not files.has_markdown(folder)
        folder = source if is_copied else folder
        doubt = [Exclusion(folder, EVERYTHING, _COPIED, is_in_doubt=True)] if is_copied else []
        if question := _why_in_doubt(plugin, name):
            doubt.append(in_doubt(question, folder))
        usual_path = "" if name == last else "next" if name == "current" else name
        path = version["path"].text(usual_path if last or not released else None)
        label = name if name != "current" else version["label"].text() or usual_path or name
        versioned = join(root, f"{own}versioned_sidebars", f"version-{name}-sidebars.json")
        sidebars = options["sidebarPath"].path(root) if name == "current" else versioned
        labels = {item.target: item.title for item in _menu(sidebars, root, files) if item.title}
        page_sets.append(
            PageSet(
                folder,
                as_prefix(options["routeBasePath"].text(default_route), path),
                version=label if released else None,
                latest=name == last or last is None,
                only=globs(options["include"].texts()) or None,
                exclusions=_exclusions(options, version, folder) + doubt,
                group="" if plugin.kind == "docs" else as_title(folder),
                options=_Content(
                    kind=plugin.kind,
                    source=source,
                    translations=_translations_folder(plugin, name),
                    number_prefixes=options["numberPrefixParser"].flag(True),
                    sidebars=sidebars,
                    labels=labels,
                ),
            )
        )
    return page_sets


def _why_in_doubt(plugin: _Plugin, version: str) -> str | None:
    options = plugin.options
    if not plugin.is_certain:
        return f"whether the site has this {plugin.kind} plugin"
    if version == "current" and options["path"].is_in_doubt:
        return "what `path` holds"
    option, dropping = ("includeCurrentVersion", False) if version == "current" else ("disableVersioning", True)
    if options[option].may_be(dropping):
        return f"what `{option}` holds"
    for one in map(Value, alternatives(options["onlyIncludeVersions"].raw)):
        if (one.is_in_doubt or isinstance(one.raw, list)) and not one.certainly_holds(version):
            return "whether `onlyIncludeVersions` has its version"
    return "whether its version is marked `noIndex`" if options["versions"][version]["noIndex"].is_in_doubt else None


def _translations_folder(plugin: _Plugin, version: str) -> str:
    folder = f"docusaurus-plugin-content-{plugin.kind}" + (f"-{plugin.id}" if plugin.id else "")
    if plugin.kind != "docs":
        return folder
    return join(folder, version if version == "current" else f"version-{version}")


def _exclusions(options: Value, version: Value, folder: str) -> list[Exclusion]:
    # The only list that Docusaurus exports to be spread here is that of its own defaults.
    listed = [item for item in options["exclude"].items() if not _is_from_docusaurus(item)]
    excluded = [item.raw if item.is_certain else perhaps(item.raw) for item in listed]
    found = excluded_by("exclude", Value(excluded), folder)
    if version["noIndex"].flag():
        found.append(Exclusion(folder, EVERYTHING, "its version is marked `noIndex`", is_served=True))
    return found + chosen_by("include", options["include"], folder)


def _is_from_docusaurus(item: Value) -> bool:
    return str(getattr(item.raw, "package", "")).startswith("@docusaurus/")


def _languages(originals: list[PageSet], i18n: Value, base: str | None, root: str, files: Files) -> Iterator[PageSet]:
    default = i18n["defaultLocale"].text()
    for original in originals:
        yield replace(original, language=language_tag(i18n["localeConfigs"][default or ""]["htmlLang"].text(), default))
    for code in i18n["locales"].texts():
        locale = i18n["localeConfigs"][code]
        translations = join(i18n["path"].path(root, "i18n") or "", locale["path"].text() or code)
        host = public_url(locale["url"])
        start = as_prefix("" if host or code == default else code)
        if locale["baseUrl"].is_set:
            start = _after(as_prefix(locale["baseUrl"].text()), "" if host else base)
        for original in originals:
            folder = join(translations, _content(original)["translations"])
            if not files.has_markdown(folder):
                continue
            orphans = exactly(files.without_original(folder, original.folder))
            exclusions = [replace(exclusion, folder=folder) for exclusion in original.exclusions]
            if not i18n["locales"].certainly_holds(code):
                exclusions.append(in_doubt("whether `locales` has its language", folder))
            yield replace(
                original,
                folder=folder,
                prefix=as_prefix(start, original.prefix),
                language=language_tag(locale["htmlLang"].text(), code),
                exclusions=[*exclusions, Exclusion("", orphans, "it translates a page that the site does not have")],
                url=host,
                options=original.options | {"labels": {}},
            )


def _after(path: str | None, base: str | None) -> str | None:
    """Give what follows the site's base path in a locale's own, or None if the locale is served elsewhere."""
    return path.removeprefix(base) if path is not None and base is not None and path.startswith(base) else None


def _plain_parts(page: PageFile) -> list[str]:
    """Split a document's path, less the numbers that only order the sidebar."""
    parts = page.stem.split("/")
    if page.front["parse_number_prefixes"].flag() is False or _content(page.page_set)["number_prefixes"] is False:
        return parts
    return [_NUMBER_PREFIX.sub("", part) for part in parts]


def _doc_id(page: PageFile) -> str:
    *folders, name = _plain_parts(page)
    return "/".join([*folders, page.front["id"].text() or name])


def _doc_route(page: PageFile, slug: str | None) -> str | None:
    if slug and slug.startswith("/"):
        return slug.lstrip("/")
    if _content(page.page_set)["number_prefixes"] is None and re.search(r"(?:^|/)\d", page.stem):
        return None
    folder = posixpath.dirname(_doc_id(page))
    if slug:
        return with_slash(posixpath.normpath(posixpath.join("/", folder, slug)).lstrip("/"), slug.endswith("/"))
    if page.name.lower() in ("index", "readme", posixpath.basename(page.folder).lower()):
        return f"{folder}/".lstrip("/")
    return _doc_id(page)


def _post_route(stem: str) -> str:
    dated = _DATED.fullmatch(stem)
    return f"{dated[2]}/{dated[3]}/{dated[4]}/{dated[1]}{dated[5]}" if dated else stem
