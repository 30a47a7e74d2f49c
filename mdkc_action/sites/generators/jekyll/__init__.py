"""Jekyll: its pages, posts and collections, and what GitHub Pages adds to it."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypedDict

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.environment import publishing_variant
from mdkc_action.readers.files import ConfigurationError, Files, join, within
from mdkc_action.readers.template_values import UNREADABLE
from mdkc_action.readers.values import Value, as_template_values, merged
from mdkc_action.sites.anchors import MarkdownAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.dates import in_zone, read_date, read_deciding_date
from mdkc_action.sites.exclusions import Exclusion, Hidden, embargo, excluded_by
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import read_identity
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import EVERYTHING, Patterns, chooses, wildcards
from mdkc_action.sites.plugin_code import assigned_keys
from mdkc_action.sites.routes import as_prefix, as_title, public_url, site_address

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


class _Collection(TypedDict):
    """The options of a page set. The pages and the posts count as collections too."""

    name: str
    parent: str
    """The folder that the collections are in."""
    permalink: str


class _Scope(TypedDict):
    """Front matter that the configuration gives some pages."""

    paths: Patterns
    collection: str | None
    values: dict[str, Any]


class KramdownAnchors(MarkdownAnchors):
    smart_dashes = True
    unknowable = ("{{", "{%")

    def number(self, slug: str) -> str:
        """Unlike GitHub, kramdown does not check that a numbered id is free."""
        count = self._counts[slug] = self._counts.get(slug, -1) + 1
        return f"{slug}-{count}" if count else slug


@dataclass(frozen=True)
class Jekyll(Generator):
    name: str = "jekyll"
    publishes_future: bool = False
    zone: str | None = None
    scopes: Sequence[_Scope] = ()
    is_front_matter_optional: bool = False
    with_index: Mapping[str, bool] = field(default_factory=dict)
    """The folders that have an index page, where a README could otherwise stand in for one."""
    includes_folder: str = "_includes"
    set_by_plugins: Sequence[str] = text_option(())
    """The keys of front matter that the site's plugins may set."""
    traits = Traits(
        other_formats=(".adoc", ".asciidoc"), has_version_folders=True, links_start_at_base=True, yes_is_true=True
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        """Hexo, Jupyter Book and docsify sites have a file of the same name."""
        root = posixpath.dirname(path)
        is_another = files.first(join(root, name) for name in ("_toc.yml", ".nojekyll"))
        return None if is_another or files.mentions(join(root, "package.json"), '"hexo"') else root

    @classmethod
    def declined(cls, path: str, files: Files) -> list[Exclusion]:
        """Jupyter Book and Hexo have keys of their own for what they leave out."""
        config, root = read_mapping(path, files), posixpath.dirname(path)
        source = join(root, config["source_dir"].text() or "source")
        return [
            *excluded_by("exclude", config["exclude"], root, _prefixes),
            *excluded_by("exclude_patterns", config["exclude_patterns"], root),
            *(one for key in ("exclude", "ignore") for one in excluded_by(key, config[key], source)),
        ]

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = _read_configuration(path, files)
        source = config["source"].path(root, ".") or ""
        is_optional = _is_front_matter_optional(config, root, files)
        base = as_prefix(config["baseurl"].text(""))
        indexes = files.named(source, "index.md", "index.html", "index.markdown") if is_optional else []
        folders = (join(source, folder) for folder in config["plugins_dir"].texts() or ["_plugins"])
        plugins = [plugin for folder in folders for plugin in files.under(folder) if plugin.endswith(".rb")]
        generator = cls(
            publishes_future=bool(config["future"].flag()),
            zone=config["timezone"].text(),
            scopes=_scopes(config["defaults"]),
            is_front_matter_optional=is_optional,
            with_index=dict.fromkeys(map(posixpath.dirname, indexes), True),
            includes_folder=config["includes_dir"].text() or "_includes",
            set_by_plugins=assigned_keys(plugins, files, "data"),
        )
        page_sets = _page_sets(config, source)
        values = {_collection(page_set)["name"]: UNREADABLE for page_set in page_sets}
        values |= as_template_values(config.raw or {}, yes_is_true=True)
        values |= dict.fromkeys(assigned_keys(plugins, files, "config"), UNREADABLE)
        data = join(source, config["data_dir"].text() or "_data")
        host = public_url(config["url"])
        # GitHub Pages serves a project under its repository's name, and supplies that as `baseurl` itself.
        is_base_supplied = host and host.endswith(".github.io/") and "baseurl" not in config.entries()
        url = None if is_base_supplied else site_address(host, base)
        return Site(generator, root, source, page_sets, url, base, read_identity(config), {}, values, data)

    @classmethod
    def declare(cls, folder: str, files: Files) -> Site:
        return Site(cls(), folder, folder, _page_sets(Value(), folder), data_folder=join(folder, "_data"))

    def syntax(self) -> Syntax:
        return Syntax(anchors=KramdownAnchors)

    def entry(self, page: PageFile) -> NavigationEntry | None:
        language = language_tag(page.front["lang"].text())
        return {"language": language} if language else None

    def defaults(self, page: PageFile) -> dict[str, Any]:
        values: dict[str, Any] = {}
        collection = _collection(page.page_set)
        paths = [within(page.path, folder) or "" for folder in (page.site.docs_dir, collection["parent"])]
        for scope in self.scopes:
            if scope["collection"] in (None, collection["name"]) and any(
                chooses(scope["paths"], path) for path in paths
            ):
                values = merged(values, scope["values"])
        return values

    def hides(self, page: PageFile) -> Iterable[Hidden]:
        collection = _collection(page.page_set)["name"]
        if page.front["redirect_to"].is_set:
            yield Hidden("it only redirects to another address")
        if collection == "posts" and not _DATED.match(page.name):
            yield Hidden("Jekyll leaves out a post whose name has no date")
        if collection != "posts" and not page.text.startswith("---"):
            is_about_repository = page.stem.upper() in _ABOUT_THE_REPOSITORY.split() and not self._is_index(page)
            if collection != "pages" or not self.is_front_matter_optional or is_about_repository:
                yield Hidden("Jekyll makes no page of a file without front matter")
        if collection != "pages" and not self.publishes_future:
            date = page.front["date"]
            yield from embargo(read_deciding_date(date.text(), self.zone) if date.is_set else _date(page, self.zone))

    def route(self, page: PageFile, prefix: str) -> str | None:
        collection = _collection(page.page_set)
        usual = "/:path/" if collection["name"] == "pages" and self._is_index(page) else collection["permalink"]
        template, fields = page.front["permalink"].text() or usual, _fields(page, self.zone)
        # A field's name may be followed by an underscore that is not part of it.
        names = sorted(fields, key=len, reverse=True)
        route = re.sub(f":({'|'.join(names)})", lambda field: fields[field[1]], template)
        if re.search(r":[a-z]", route):
            return None
        return prefix + re.sub(r"(?:^|(?<=/))index\.html\Z", "", re.sub(r"/+", "/", route).lstrip("/"))

    def filler(self, context: Context) -> Filler:
        text = context.text
        if ("{{" not in text and "{%" not in text) or context.front_matter(["render_with_liquid"]) is False:
            return Filler(context.variable)
        from mdkc_action.sites.generators.jekyll.templates import JekyllFiller

        return JekyllFiller(context, self.set_by_plugins)

    def find_file(self, kind: str, name: str, page: PageFile, files: Files) -> str | None:
        source = page.site.docs_dir
        if kind == "post_url":
            posts = [path for path in files.pages_called(posixpath.basename(name)) if re.search(_POSTS, path)]
            return next((path for path in posts if within(path, source)), None)
        if kind == "link":
            return files.first(join(one, name.lstrip("/")) for one in (source, _collection(page.page_set)["parent"]))
        return files.first([join(source, self.includes_folder, name) if kind == "include" else name])

    def find_value(self, kind: str, keys: list[str], page: PageFile, files: Files) -> Any:
        if kind != "data" or not page.site.data_folder:
            return super().find_value(kind, keys, page, files)
        from mdkc_action.sites.generators.jekyll.data import find_data

        try:
            return find_data(page.site.data_folder, keys, files)
        except (ConfigurationError, RecursionError):
            return UNREADABLE

    def _is_index(self, page: PageFile) -> bool:
        """On GitHub Pages a README without front matter stands in for a missing index page."""
        stands_in = self.is_front_matter_optional and posixpath.dirname(page.path) not in self.with_index
        return page.name == "index" or (stands_in and page.name.upper() == "README" and not page.text.startswith("---"))


def _collection(page_set: PageSet) -> _Collection:
    found: _Collection = page_set.options
    return found


def _read_configuration(path: str, files: Files) -> Value:
    """A production build lays a file such as `_config.prod.yml` over the usual one."""
    config, over = read_mapping(path, files), publishing_variant(path, files)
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


def _page_sets(config: Value, source: str) -> list[PageSet]:
    """Give a page set for the posts, one for the pages, and one for each collection."""
    language = language_tag((config["lang"] | config["locale"]).text())
    kept = [(pattern, False) for pattern, _ in _prefixes(config["include"].texts(), "*")]
    excluded = excluded_by("exclude", config["exclude"], source, lambda texts: _prefixes(texts) + kept)
    excluded.append(Exclusion(source, [("^vendor/(?:bundle|cache|gems|ruby)/", True)], "it belongs to a gem"))
    parent = join(source, config["collections_dir"].text() or "")
    style = config["permalink"].text() or "date"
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
        options = _Collection(name=kind, parent=parent, permalink=listed[kind]["permalink"].text() or permalink)
        group = "" if kind in ("pages", "posts") else as_title(kind)
        return PageSet(folder, language=language, only=only, exclusions=exclusions, group=group, options=options)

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


def _scopes(listed: Value) -> list[_Scope]:
    """List the front matter defaults, with those that take precedence last."""
    scopes = [(one["scope"]["path"].text() or "", one["scope"]["type"].text(), one["values"]) for one in listed.items()]
    return [
        _Scope(
            paths=_prefixes([path]) if path.strip("./") else EVERYTHING,
            collection=kind,
            values=as_template_values(values.raw, True),
        )
        for path, kind, values in sorted(scopes, key=lambda scope: (len(scope[0]), scope[1] is not None))
        if isinstance(values.raw, dict)
    ]


def _date(page: PageFile, zone: str | None) -> datetime | None:
    dated = _DATED.match(page.name)
    return read_date(page.front["date"].text(), zone) or read_date(dated and dated[1], zone)


def _fields(page: PageFile, zone: str | None) -> dict[str, str]:
    kind = _collection(page.page_set)["name"]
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
    if date := _date(page, zone):
        date = in_zone(date, zone)
        fields |= {name: date.strftime(layout) for name, layout in _DATE_FIELDS.items()}
        fields |= {"i_month": str(date.month), "i_day": str(date.day)}
    return fields


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()
