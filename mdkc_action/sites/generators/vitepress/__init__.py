"""VitePress, with its locales and rewrites."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import read_script, read_script_or_data
from mdkc_action.readers.values import Value
from mdkc_action.sites.anchors import UnknownAnchors, VitePressAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import excluded_by, in_doubt
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity, read_sidebars
from mdkc_action.sites.model import PARTIALS, Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import regexes, search
from mdkc_action.sites.routes import as_file, as_prefix, public_url, site_address

_NOT_PAGES = {
    "^public/": "VitePress copies the `public` folder as it is",
    r"\[\w+\]": "it is the template of a dynamic route",
}
# A parameter in a rewrite, as path-to-regexp writes it: `:name`, `:name*`, `:name(.*)` or `(.*)`.
_PARAMETER = re.compile(r"(/?)(?::(\w+)(?:\(([^()]*)\))?|\(([^()]*)\))([*+?]?)")


@dataclass(frozen=True)
class VitePress(Generator):
    name: str = "vitepress"
    ending: str = ".html"
    rewrites: Sequence[tuple[str, str | None]] = ()
    """A regular expression for the source of each, and its target."""
    locales: Mapping[str, str | None] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)
    """What the sidebars call each page, by its stem after rewrites."""
    has_own_slugs: bool = text_option(False)
    traits = Traits(
        ("docs", ""),
        "public",
        _NOT_PAGES | PARTIALS,
        links_name_files=True,
        links_start_at_base=True,
        renames_files=True,
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        found = re.fullmatch(r"(?:(.*)/)?\.vitepress/config(?:/index)?\.\w+", path)
        return (found[1] or "") if found else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root)
        written = config["srcDir"].path(root, ".")
        folder = root if written is None else written
        exclusions = excluded_by("srcExclude", config["srcExclude"], folder)
        exclusions += [in_doubt("what `srcDir` holds", root)] if config["srcDir"].is_in_doubt else []
        for plugin in config.calls("vitepress-plugin-llms"):
            ignored = excluded_by("ignoreFiles", Value(plugin)["ignoreFiles"], folder)
            exclusions += [replace(exclusion, is_served=True) for exclusion in ignored]
        locales = {key.strip("/"): locale["lang"].text() for key, locale in config["locales"].entries().items()}
        language = language_tag(locales.pop("root", None), locales.pop("", None), config["lang"].text())
        generator = cls(
            ending="" if config["cleanUrls"].flag() else ".html",
            rewrites=[_rewrite(source, target) for source, target in config["rewrites"].entries().items()],
            locales={key: language_tag(code, key) for key, code in locales.items()},
            titles=sidebar_titles(config),
            has_own_slugs=config["markdown"]["anchor"]["slugify"].is_set,
        )
        is_known = written is not None and not config["rewrites"].is_unknown
        page_set = PageSet(folder, "" if is_known else None, language, exclusions=exclusions)
        notes = [] if is_known else ["only running the configuration would tell its `srcDir` or `rewrites`"]
        base = as_prefix(config["base"].text("/"))
        url = site_address(public_url(config["sitemap"]["hostname"]), base) or announced_address(config, base)
        return Site(generator, root, folder, [page_set], url, base, read_identity(config), notes=notes)

    def syntax(self) -> Syntax:
        anchors = UnknownAnchors if self.has_own_slugs else VitePressAnchors
        return Syntax(Extension.COMMENT_INCLUDES | Extension.ARROW_INCLUDES | Extension.HIGHLIGHTER_COMMENTS, anchors)

    def entry(self, page: PageFile) -> NavigationEntry | None:
        """A page's locale and its place in the sidebar go by its path after rewrites."""
        stem, entry = self._rewritten(page) or page.stem, NavigationEntry()
        for folder, language in self.locales.items():
            if stem.startswith(folder + "/"):
                entry["language"] = language
        if title := self.titles.get(stem):
            entry["title"] = title
        return entry or None

    def route(self, page: PageFile, prefix: str) -> str | None:
        stem = self._rewritten(page)
        return None if stem is None else prefix + as_file(stem, self.ending, "index")

    def filler(self, context: Context) -> Filler:
        from mdkc_action.sites.generators.vitepress.templates import VueFiller

        return VueFiller(context)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        config = read_script_or_data(site.configuration or "", files, site.root)
        links = [item.target for item in read_sidebars(config.find("nav"))]
        return read_sidebars([_in_order_of(links, sidebars) for sidebars in config.find("sidebar")])

    def _rewritten(self, page: PageFile) -> str | None:
        """Give a page's stem after the first rewrite that matches it."""
        for expression, target in self.rewrites:
            try:
                found = search(expression, page.stem + ".md")
            except TimeoutError:
                return None
            if found:
                return None if target is None else posixpath.splitext(_fill(target, found))[0].lstrip("/")
        return page.stem


def _in_order_of(links: list[str], sidebars: Value) -> Value:
    """Where each route has a sidebar of its own, a reader meets them in the order of the links at the top."""

    def position(route: str) -> int:
        return next((number for number, link in enumerate(links) if link.startswith(route)), len(links))

    by_route = sidebars.entries()
    return Value({route: by_route[route].raw for route in sorted(by_route, key=position)}) if by_route else sidebars


def announced_address(config: Value, base: str | None) -> str | None:
    """Give the address that the `head` option announces for every page, if it is that of the site's base path."""
    tags = [tag for head in config.find("head") for tag in head.walk()]
    announced = [tag["content"] for tag in tags if (tag["property"] | tag["name"]).text() == "og:url"]
    urls = {url for url in map(public_url, announced) if url and url.split("/", 3)[-1] == base}
    return urls.pop() if len(urls) == 1 else None


def sidebar_titles(config: Value) -> dict[str, str]:
    """Give the text of the first link to each page in the sidebars, by the page's stem."""
    titles: dict[str, str] = {}
    for item in read_sidebars(config.find("sidebar")):
        stem = re.sub(r"\.(?:md|html)\Z", "", item.target + "index" if item.target.endswith("/") else item.target)
        if item.title:
            titles.setdefault(join(stem.lstrip("/")), item.title)
    return titles


def _rewrite(source: str, target: Value) -> tuple[str, str | None]:
    """Turn the pattern that a rewrite starts from into a regular expression with a group for each parameter."""
    if source.startswith("^"):
        return regexes([source.replace("(?<", "(?P<")])[0][0], target.text()
    expression, position = "^", 0
    for found in _PARAMETER.finditer(source):
        slash, name, named_pattern, bare_pattern, repeat = found.groups()
        pattern = named_pattern or bare_pattern or "[^/]+?"
        if repeat in ("*", "+"):
            pattern = named_pattern or bare_pattern or ".+"
        group = f"(?P<{name}>{pattern})" if name else f"({pattern})"
        expression += re.escape(source[position : found.start()])
        expression += f"(?:{slash}{group})?" if repeat in ("*", "?") else slash + group
        position = found.end()
    return regexes([expression + re.escape(source[position:]) + r"\Z"])[0][0], target.text()


def _fill(target: str, found: re.Match[str]) -> str:
    named = set(found.re.groupindex.values())
    unnamed = iter([text for number, text in enumerate(found.groups(), 1) if number not in named])

    def value(parameter: re.Match[str]) -> str:
        text = found.groupdict().get(parameter[2]) if parameter[2] else next(unnamed, None)
        return parameter[1] + text if text else ""

    return _PARAMETER.sub(value, target)
