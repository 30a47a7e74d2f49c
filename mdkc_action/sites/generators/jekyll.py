"""Jekyll: its pages, posts and collections, and what GitHub Pages adds to it."""

import posixpath
import re
from datetime import datetime
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.readers.code import assigned_keys
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join, within
from mdkc_action.readers.template_values import UNREADABLE
from mdkc_action.readers.values import Value, as_template_values, merged
from mdkc_action.sites.anchors import MarkdownAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.dates import in_zone, read_date, read_deciding_date
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import Entry, Exclusion, Hidden, Page, PageSet, Patterns, Period, Site, chooses
from mdkc_action.sites.patterns import EVERYTHING, excluded_by, wildcards
from mdkc_action.sites.routes import as_prefix, public_url, site_address
from mdkc_action.sites.rules import PUBLISHING_VARIANTS, Generator

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_FIELDS = {"year": "%Y", "short_year": "%y", "month": "%m", "day": "%d", "y_day": "%j", "short_month": "%b"}
_DATE_FIELDS |= {"long_month": "%B", "week": "%V", "short_day": "%a", "hour": "%H", "minute": "%M", "second": "%S"}
_DATED = re.compile(r"(\d{4}-\d\d?-\d\d?)-(.*)")
_POSTS = r"(?:^|/)_posts/"
# Without front matter, these files at the top of a site are about the repository, and GitHub Pages leaves them be.
_ABOUT_THE_REPOSITORY = (
    "README LICENSE LICENCE COPYING CODE_OF_CONDUCT CONTRIBUTING ISSUE_TEMPLATE PULL_REQUEST_TEMPLATE"
)


class KramdownAnchors(MarkdownAnchors):
    smart_dashes = True
    unknowable = ("{{", "{%")

    def number(self, slug: str) -> str:
        """Unlike GitHub, kramdown does not check that a numbered id is free."""
        count = self._counts[slug] = self._counts.get(slug, -1) + 1
        return f"{slug}-{count}" if count else slug


class Jekyll(Generator):
    name = "jekyll"
    has_version_folders = True
    yes_is_true = True
    configuration_names = ("_config.yml", "_config.yaml", "_config.toml")
    usual_folders = ("",)
    markdown = Syntax(anchors=KramdownAnchors)
    links_start_at_base = True
    front_keys = ("date", "category", "categories", "redirect_to", "lang")

    def root(self, path: str, files: Files) -> str | None:
        """Hexo, Jupyter Book and docsify sites have a file of the same name."""
        root = posixpath.dirname(path)
        is_another = files.first(join(root, name) for name in ("_toc.yml", ".nojekyll"))
        return None if is_another or files.mentions(join(root, "package.json"), '"hexo"') else root

    def declined(self, path: str, files: Files) -> list[Exclusion]:
        """Jupyter Book and Hexo have keys of their own for what they leave out."""
        config, root = read_mapping(path, files), posixpath.dirname(path)
        source = join(root, config["source_dir"].text() or "source")
        return [
            *excluded_by("exclude", config["exclude"], root, _prefixes),
            *excluded_by("exclude_patterns", config["exclude_patterns"], root),
            *(one for key in ("exclude", "ignore") for one in excluded_by(key, config[key], source)),
        ]

    def read(self, path: str, root: str, files: Files) -> Site | None:
        config = _read_configuration(path, files)
        source = config["source"].path(root, ".") or ""
        style = config["permalink"].text() or "date"
        is_optional = _is_front_matter_optional(config, root, files)
        base = as_prefix(config["baseurl"].text(""))
        indexes = files.named(source, "index.md", "index.html", "index.markdown") if is_optional else []
        options = {
            "future": config["future"].flag(),
            "zone": config["timezone"].text(),
            "defaults": _defaults(config["defaults"]),
            "is_front_matter_optional": is_optional,
            "has_index": dict.fromkeys(map(posixpath.dirname, indexes), True),
        }
        host = public_url(config["url"])
        # GitHub Pages serves a project under its repository's name, and supplies that as `baseurl` itself.
        is_base_supplied = host and host.endswith(".github.io/") and "baseurl" not in config.entries()
        url = None if is_base_supplied else site_address(host, base)
        return Site(self.name, root, source, _page_sets(config, source, style), url, base, options=options)

    def declare(self, folder: str, files: Files) -> Site:
        return Site(self.name, folder, folder, _page_sets(Value(), folder, "date"))

    def entry(self, page: Page) -> Entry | None:
        language = language_tag(page.front["lang"].text())
        return {"language": language} if language else None

    def defaults(self, page: Page) -> dict[str, Any]:
        values: dict[str, Any] = {}
        paths = [within(page.path, folder) or "" for folder in (page.site.docs_dir, page.page_set.options["parent"])]
        for scope in page.site.options.get("defaults", ()):
            is_of_type = scope["type"] in (None, page.page_set.options["type"])
            if is_of_type and any(chooses(scope["paths"], path) for path in paths):
                values = merged(values, scope["values"])
        return values

    def hides(self, page: Page) -> Hidden | None:
        kind = page.page_set.options["type"]
        if page.front["redirect_to"].is_set:
            return Hidden("it only redirects to another address")
        if kind == "posts":
            return None if _DATED.match(page.name) else Hidden("Jekyll leaves out a post whose name has no date")
        if page.text.startswith("---"):
            return None
        is_about_repository = page.stem.upper() in _ABOUT_THE_REPOSITORY.split() and not _is_index(page)
        if kind == "pages" and page.site.options.get("is_front_matter_optional") and not is_about_repository:
            return None
        return Hidden("Jekyll makes no page of a file without front matter")

    def period(self, page: Page) -> Period:
        is_dated = page.page_set.options["type"] != "pages" and not page.site.options.get("future")
        if is_dated and page.front["date"].is_set:
            return Period(read_deciding_date(page.front["date"].text(), page.site.options.get("zone")))
        return Period(_date(page) if is_dated else None)

    def route(self, page: Page, prefix: str) -> str | None:
        template = page.front["permalink"].text() or page.page_set.options["permalink"]
        if not page.front["permalink"].text() and page.page_set.options["type"] == "pages" and _is_index(page):
            template = "/:path/"
        fields = _fields(page)
        # A field's name may be followed by an underscore that is not part of it.
        names = sorted(fields, key=len, reverse=True)
        route = re.sub(f":({'|'.join(names)})", lambda field: fields[field[1]], template)
        if re.search(r":[a-z]", route):
            return None
        return prefix + re.sub(r"(?:^|(?<=/))index\.html\Z", "", re.sub(r"/+", "/", route).lstrip("/"))

    def read_templates(self, path: str, site: Site, files: Files) -> dict[str, Any]:
        config = _read_configuration(path, files)
        folders = (join(site.docs_dir, folder) for folder in config["plugins_dir"].texts() or ["_plugins"])
        plugins = [plugin for folder in folders for plugin in files.under(folder) if plugin.endswith(".rb")]
        values = as_template_values(config.raw or {}, yes_is_true=True)
        return {
            "values": values | dict.fromkeys(assigned_keys(plugins, files, "config"), UNREADABLE),
            "set_by_plugins": dict.fromkeys(assigned_keys(plugins, files, "data"), True),
            "data": join(site.docs_dir, config["data_dir"].text() or "_data"),
            "includes": config["includes_dir"].text(),
            "collections": {page_set.options["type"]: True for page_set in site.page_sets},
        }

    def filler(self, context: Context) -> Filler:
        text = context.page.text
        if ("{{" not in text and "{%" not in text) or context.front_matter(["render_with_liquid"]) is False:
            return Filler(context.variable)
        from mdkc_action.sites.templates.jekyll import JekyllFiller

        return JekyllFiller(context)

    def find_file(self, page: Page, question: str, files: Files) -> str | None:
        kind, _, name = question.partition(" ")
        if kind == "post_url":
            posts = [path for path in files.pages_called(posixpath.basename(name)) if re.search(_POSTS, path)]
            return next((path for path in posts if within(path, page.site.docs_dir)), None)
        if kind == "link":
            folders = (page.site.docs_dir, page.page_set.options["parent"])
            return files.first(join(folder, name.lstrip("/")) for folder in folders)
        return super().find_file(page, question, files)


def _read_configuration(path: str, files: Files) -> Value:
    """A production build lays a file such as `_config.prod.yml` over the usual one."""
    stem, extension = posixpath.splitext(path)
    over = files.first(stem + variant + extension for variant in PUBLISHING_VARIANTS)
    config = read_mapping(path, files)
    if over is None:
        return config
    more = read_mapping(over, files)
    excluded = {"exclude": config["exclude"].texts() + more["exclude"].texts()}
    return Value(merged(config.raw or {}, more.raw or {}) | excluded)


def _is_front_matter_optional(config: Value, root: str, files: Files) -> bool:
    """GitHub Pages, which builds a site that has no Gemfile, makes a page of any Markdown file."""
    gemfiles = (path for path in (join(root, "Gemfile"), "Gemfile") if files.mentions(path, "jekyll", "github-pages"))
    gemfile = next(gemfiles, None)
    is_listed = "jekyll-optional-front-matter" in (config["plugins"] | config["gems"]).texts()
    if is_listed or gemfile is None:
        return config["optional_front_matter"]["enabled"].flag() is not False
    lines = (files.read(gemfile) or "").splitlines()
    return any(re.match(r"\s*gem\W+(?:github-pages|jekyll-optional-front-matter)\b", line) for line in lines)


def _page_sets(config: Value, source: str, style: str) -> list[PageSet]:
    """Give a page set for the posts, one for the pages, and one for each collection."""
    language = language_tag((config["lang"] | config["locale"]).text())
    kept = [(pattern, False) for pattern, _ in _prefixes(config["include"].texts(), "*")]
    excluded = excluded_by("exclude", config["exclude"], source, lambda texts: _prefixes(texts) + kept)
    excluded.append(Exclusion(source, [("^vendor/(?:bundle|cache|gems|ruby)/", True)], "it belongs to a gem"))
    parent = join(source, config["collections_dir"].text() or "")
    ending = next((ending for ending in ("/", ":output_ext") if _STYLES.get(style, style).endswith(ending)), "")
    listed = config["collections"]
    collections = listed.entries() if isinstance(listed.raw, dict) else dict.fromkeys(listed.texts(), Value())

    def page_set(kind: str, folder: str, permalink: str, only: Patterns | None = None) -> PageSet:
        special = r"(?:^|/)(?!_posts/)[_#~]" if kind == "posts" else r"(?:^|/)[_#~]"
        exclusions = [
            *excluded,
            Exclusion(folder, [(special, True), *kept], "Jekyll leaves out names that start with `_`"),
        ]
        if kind not in ("pages", "posts") and not collections[kind]["output"].flag():
            exclusions.append(Exclusion(folder, EVERYTHING, "its collection has no `output: true`"))
        options = {
            "type": kind,
            "parent": parent,
            "permalink": collections.get(kind, Value())["permalink"].text() or permalink,
        }
        return PageSet(folder, language=language, only=only, exclusions=exclusions, options=options)

    return [
        page_set("pages", source, f"/:path/:basename{ending}", [("", True), (_POSTS, False)]),
        page_set("posts", parent, _STYLES.get(style, style), [(_POSTS, True)]),
        *(
            page_set(kind, join(parent, f"_{kind}"), f"/:collection/:path{ending}")
            for kind in collections
            if kind != "posts"
        ),
    ]


def _prefixes(patterns: list[str], start: str = "") -> Patterns:
    """Jekyll leaves out a path that matches a pattern or merely starts with it."""
    plain = [pattern.removeprefix("./").lstrip("/") for pattern in patterns]
    starts = ["", f"{start}/"] if start else [""]
    return wildcards(
        f"{before}{pattern}{after}"
        for pattern in filter(None, plain)
        for before in starts
        for after in (["", "/*"] if "*" in pattern else ["*"])
    )


def _defaults(listed: Value) -> list[dict[str, Any]]:
    """List the front matter defaults, with those that take precedence last."""
    scopes = [
        (item["scope"]["path"].text() or "", item["scope"]["type"].text(), item["values"]) for item in listed.items()
    ]
    return [
        {
            "paths": _prefixes([path]) if path.strip("./") else EVERYTHING,
            "type": kind,
            "values": as_template_values(values.raw, True),
        }
        for path, kind, values in sorted(scopes, key=lambda scope: (len(scope[0]), scope[1] is not None))
        if isinstance(values.raw, dict)
    ]


def _is_index(page: Page) -> bool:
    """On GitHub Pages a README without front matter stands in for a missing index page."""
    options = page.site.options
    stands_in = options.get("is_front_matter_optional") and posixpath.dirname(page.path) not in options["has_index"]
    return page.name == "index" or bool(stands_in and page.name.upper() == "README" and not page.text.startswith("---"))


def _date(page: Page) -> datetime | None:
    dated, zone = _DATED.match(page.name), page.site.options.get("zone")
    return read_date(page.front["date"].text(), zone) or read_date(dated and dated[1], zone)


def _fields(page: Page) -> dict[str, str]:
    kind = page.page_set.options["type"]
    if kind == "pages":
        return {"path": page.folder, "basename": page.name, "output_ext": ".html"}
    dated = _DATED.match(page.name)
    slug = page.front["slug"].text() or (dated[2] if dated else page.name)
    above = re.split(_POSTS, page.stem)[0].split("/") if kind == "posts" else []
    listed = page.front["categories"]
    written = (listed.text() or "").split() or listed.texts()
    categories = list(dict.fromkeys(name.lower() for name in [*above, *page.front["category"].texts(), *written]))
    fields = {
        "collection": kind,
        "path": re.split(_POSTS, page.stem)[-1],
        "name": _slug(page.name),
        "title": re.sub(r"(?:[^\w.~!$&'()+,;=@])+", "-", slug).strip("-"),
        "slug": _slug(slug),
        "categories": "/".join(categories),
        "slugified_categories": "/".join(map(_slug, categories)),
        "output_ext": ".html",
    }
    if date := _date(page):
        date = in_zone(date, page.site.options.get("zone"))
        fields |= {name: date.strftime(layout) for name, layout in _DATE_FIELDS.items()}
        fields |= {"i_month": str(date.month), "i_day": str(date.day)}
    return fields


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()
