"""VitePress, with its locales and rewrites."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import read_script, script_names
from mdkc_action.readers.values import Value
from mdkc_action.sites.context import Context
from mdkc_action.sites.expressions import search
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import Entry, Exclusion, Page, PageSet, Site
from mdkc_action.sites.patterns import excluded_by, in_doubt, regexes
from mdkc_action.sites.routes import as_file, as_prefix, public_url, site_address
from mdkc_action.sites.rules import Generator

# A parameter in a rewrite, as path-to-regexp writes it: `:name`, `:name*`, `:name(.*)` or `(.*)`.
_PARAMETER = re.compile(r"(/?)(?::(\w+)(?:\(([^()]*)\))?|\(([^()]*)\))([*+?]?)")


class VitePressAnchors(Anchors):
    names_tags = False
    avoids_own_ids = True

    def slug(self, text: str, source: str) -> str:
        from html import unescape  # its table of entities is slow to load

        for entity in re.findall(r"&#?\w+;", source):
            text = text.replace(unescape(entity), entity, 1)  # VitePress reads `&amp;` as the word "amp"
        text = re.sub(r"[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", text))
        slug = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", text).strip("-").lower()
        return f"_{slug}" if "0" <= slug[:1] <= "9" else slug


class VitePress(Generator):
    name = "vitepress"
    configuration_names = (*script_names("config"), *script_names("index"))
    usual_folders = ("docs", "")
    markdown = Syntax(Extension.COMMENT_INCLUDES | Extension.ARROW_INCLUDES, VitePressAnchors)
    links_name_files = True
    links_start_at_base = True
    renames_files = True
    static_folders = ("public",)

    def root(self, path: str, files: Files) -> str | None:
        found = re.fullmatch(r"(?:(.*)/)?\.vitepress/config(?:/index)?\.\w+", path)
        return (found[1] or "") if found else None

    def read(self, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root)
        folder = config["srcDir"].path(root, ".")
        exclusions = [
            Exclusion(folder or root, [("^public/", True)], "VitePress copies the `public` folder as it is"),
            Exclusion(folder or root, [(r"\[\w+\]", True)], "it is the template of a dynamic route"),
            *excluded_by("srcExclude", config["srcExclude"], root if folder is None else folder),
            *([in_doubt("what `srcDir` holds", root)] if config["srcDir"].is_in_doubt else []),
        ]
        for plugin in config.calls("vitepress-plugin-llms"):
            ignored = excluded_by("ignoreFiles", Value(plugin)["ignoreFiles"], root if folder is None else folder)
            exclusions += [replace(exclusion, is_served=True) for exclusion in ignored]
        locales = {key.strip("/"): locale["lang"].text() for key, locale in config["locales"].entries().items()}
        language = language_tag(locales.pop("root", None), locales.pop("", None), config["lang"].text())
        is_known = folder is not None and not config["rewrites"].is_unknown
        folder = root if folder is None else folder
        base = as_prefix(config["base"].text("/"))
        options = {
            "ending": "" if config["cleanUrls"].flag() else ".html",
            "rewrites": [_rewrite(source, target) for source, target in config["rewrites"].entries().items()],
            "locales": {key: language_tag(code, key) for key, code in locales.items()},
            "titles": dict(sidebar_titles(config)),
        }
        page_set = PageSet(folder, "" if is_known else None, language, exclusions=exclusions)
        notes = [] if is_known else ["only running the configuration would tell its `srcDir` or `rewrites`"]
        url = site_address(public_url(config["sitemap"]["hostname"]), base) or home_page(config, base)
        style = None if config["markdown"]["anchor"]["slugify"].is_set else ""
        return Site(self.name, root, folder, [page_set], url, base, {}, options, notes, style)

    def entry(self, page: Page) -> Entry | None:
        """A page's locale and its place in the sidebar go by its path after rewrites."""
        stem, entry = _rewritten(page) or page.stem, Entry()
        for folder, language in page.site.options.get("locales", {}).items():
            if stem.startswith(folder + "/"):
                entry["language"] = language
        if title := page.site.options.get("titles", {}).get(stem):
            entry["title"] = title
        return entry or None

    def route(self, page: Page, prefix: str) -> str | None:
        stem = _rewritten(page)
        return None if stem is None else prefix + as_file(stem, page.site.options.get("ending", ".html"), "index")

    def filler(self, context: Context) -> Filler:
        from mdkc_action.sites.templates.substitutions import VueFiller

        return VueFiller(context)


def home_page(config: Value, base: str | None) -> str | None:
    """Give the address that the `head` option announces for every page, if it is that of the site's base path."""
    tags = [tag for head in config.find("head") for tag in head.walk()]
    announced = [tag["content"] for tag in tags if (tag["property"] | tag["name"]).text() == "og:url"]
    urls = {url for url in map(public_url, announced) if url and url.split("/", 3)[-1] == base}
    return urls.pop() if len(urls) == 1 else None


def sidebar_titles(config: Value) -> Iterator[tuple[str, str]]:
    """Yield the stem and the text of each `{text, link}` in the sidebars, whose groups may set a common start."""
    seen: set[int] = set()
    pending = [(sidebar, "") for sidebar in config.find("sidebar")]
    while pending:
        value, start = pending.pop()
        for item in value.items():
            if id(item.raw) in seen:
                continue
            seen.add(id(item.raw))
            text, link = item["text"].text(), item["link"].text()
            if text and link:
                route = link if link.startswith("/") and not item["base"].is_set and not start else start + link
                stem = re.sub(r"\.(?:md|html)\Z", "", route + "index" if route.endswith("/") else route)
                yield join(stem.lstrip("/")), re.sub(r"<[^<>]*>", "", text)
            inner = (item["base"] | item["prefix"]).text() or start
            pending += [(child, inner) for child in item.entries().values() if isinstance(child.raw, list | dict)]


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


def _rewritten(page: Page) -> str | None:
    """Give a page's stem after the first rewrite that matches it."""
    for expression, target in page.site.options.get("rewrites", ()):
        try:
            found = search(expression, page.stem + ".md")
        except TimeoutError:
            return None
        if found:
            return None if target is None else posixpath.splitext(_fill(target, found))[0].lstrip("/")
    return page.stem


def _fill(target: str, found: re.Match[str]) -> str:
    named = set(found.re.groupindex.values())
    unnamed = iter([text for number, text in enumerate(found.groups(), 1) if number not in named])

    def value(parameter: re.Match[str]) -> str:
        text = found.groupdict().get(parameter[2]) if parameter[2] else next(unnamed, None)
        return parameter[1] + text if text else ""

    return _PARAMETER.sub(value, target)
