"""Hugo: its languages and mounts, the pages that it does not render, and its permalinks."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors, SlugTable, to_ascii
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.files import Files, join, within
from mdkc_action.readers.template_values import ABSENT, find
from mdkc_action.readers.values import Value, as_template_values
from mdkc_action.sites.anchors import UnknownAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.exclusions import Hidden, embargo
from mdkc_action.sites.generators.hugo import content, dates, permalinks
from mdkc_action.sites.generators.hugo.configuration import HugoOptions, read_configuration
from mdkc_action.sites.menus import read_identity
from mdkc_action.sites.model import PARTIALS, PageFile, Site, Traits
from mdkc_action.sites.routes import public_url

_IGNORED = {r"(?:^|/)[.#]": "Hugo passes over a name that starts with `.` or `#`"}
_PAGE_ENDINGS = ("", ".md", "/_index.md", "/index.md")
# Zola's file has the same name and some of the same keys.
_SIGN = re.compile(r"""^\W*(?:baseURL|languageCode|contentDir|defaultContentLanguage)\W*[:=]""", re.I | re.M)


class HugoAnchors(Anchors):
    letters = SlugTable("L", "Nd")
    smart_dashes = True
    names_tags = False
    avoids_own_ids = True
    # Older versions of Hugo make a link's target part of the id, and newer ones do not.
    unknowable = ("{{", "](")

    def slug(self, text: str, source: str) -> str:
        return super().slug(text.strip(), source) or "heading"


class _AsciiAnchors(HugoAnchors):
    def slug(self, text: str, source: str) -> str:
        return super().slug(to_ascii(text), source)


class _BlackfridayAnchors(HugoAnchors):
    def slug(self, text: str, source: str) -> str:
        return re.sub(r"[\W_]+", "-", text).strip("-").lower() or "heading"


_ANCHORS = {
    "github": HugoAnchors,
    "github-ascii": _AsciiAnchors,
    "blackfriday": _BlackfridayAnchors,
    "none": UnknownAnchors,
}


@dataclass(frozen=True)
class Hugo(HugoOptions):
    name: str = "hugo"
    traits = Traits(
        ("content",),
        "static",
        not_pages=PARTIALS | _IGNORED,
        other_formats=(".adoc", ".asciidoc", ".org", ".rst"),
        has_version_folders=True,
        ignores_case=True,
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        folder, name = posixpath.split(path)
        if f"/{folder}".endswith("/config/_default"):
            return join(folder, "../..")
        if "/." in f"/{folder}" or posixpath.basename(posixpath.dirname(folder)) == "config":
            return None
        if name.startswith("hugo."):
            return folder
        has_sign = files.has_markdown(join(folder, "content")) or files.mentions(path, "contentDir")
        has_sign = has_sign and files.mentions(path, "baseURL", "Language", "contentDir")
        return folder if has_sign and _SIGN.search(files.read(path) or "") else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_configuration(root, files)
        page_sets = content.page_sets(config, root, files)
        if not page_sets:
            return None
        languages = {code: language["params"].raw for code, language in config["languages"].entries().items()}
        generator = cls(
            tree=content.read_tree(config, page_sets, files),
            publishes_future=bool(config["buildfuture"].flag()),
            publishes_expired=bool(config["buildexpired"].flag()),
            zone=config["timezone"].text(),
            date_sources=dates.read_sources(config),
            role=content.default_role(config),
            themes=config["theme"].texts(),
            is_ugly=bool(config["uglyurls"].flag()),
            ugly_sections=[name for name, is_ugly in config["uglyurls"].entries().items() if is_ugly.flag()],
            disabled_kinds=[name.lower() for name in config["disablekinds"].texts()],
            keeps_case=bool(config["disablepathtolower"].flag()),
            drops_accents=bool(config["removepathaccents"].flag()),
            language_values=as_template_values(languages),
            anchor_style=_anchor_style(config),
        )
        url = public_url(config["baseurl"]) or page_sets[0].url
        written = config["baseurl"].text() or ""
        base = written.strip("/") + "/" if written.strip("/") and written.startswith("/") else ""
        values = as_template_values(config["params"].raw)
        return Site(generator, root, page_sets[0].folder, page_sets, url, base, read_identity(config), values=values)

    @classmethod
    def declare(cls, folder: str, files: Files) -> Site:
        page_sets = content.page_sets(Value({"contentdir": folder or "."}), "", files)
        return Site(cls(tree=content.read_tree(Value(), page_sets, files)), folder, folder, page_sets)

    def syntax(self) -> Syntax:
        return Syntax(Extension.SHORTCODES, _ANCHORS[self.anchor_style])

    def defaults(self, page: PageFile) -> dict[str, Any]:
        return content.cascaded(page, self.tree)

    def hides(self, page: PageFile) -> Iterable[Hidden]:
        build = page.front["build"] | page.front["_build"]
        outputs = [name.lower() for name in page.front["outputs"].texts()]
        if self.disabled_kinds and content.kind(page, self.tree) in self.disabled_kinds:
            yield Hidden("`disableKinds` leaves out pages of its kind")
        if outputs and not any("html" in name or "print" in name for name in outputs):
            yield Hidden("its `outputs` have no HTML")
        if page.front["headless"].flag():
            yield Hidden("it is a headless bundle")
        if build["render"].text() in ("never", "link") or build["render"].flag() is False:
            yield Hidden("its `build` options say not to render it")
        if not content.is_for_role(page.front["sites"], self.role):
            yield Hidden("it is built only for other roles than the default one")
        if content.is_resource(page, self.tree):
            yield Hidden("it is a resource of a leaf bundle, and no page")
        if build["list"].text() == "never" or build["list"].flag() is False:
            yield Hidden("its `build` options say not to list it", is_served=True)
        if not self.publishes_future:
            yield from embargo(dates.date_of(page, "publishdate", self))
        if not self.publishes_expired and (end := dates.date_of(page, "expirydate", self)):
            yield Hidden(f"it expired on {end:%Y-%m-%d}", since=end)

    def route(self, page: PageFile, prefix: str) -> str | None:
        return permalinks.route(page, prefix, self)

    def file_route(self, file: PageFile) -> str | None:
        """A picture in a bundle is served beside the bundle's page, so a link to it is read as a browser reads it."""
        return None

    def filler(self, context: Context) -> Filler:
        if "{{" not in context.text:
            return Filler(context.variable)
        from mdkc_action.sites.generators.hugo.shortcodes import HugoFiller

        return HugoFiller(context)

    def find_file(self, kind: str, name: str, page: PageFile, files: Files) -> str | None:
        """Find a shortcode's template, a file that a shortcode includes, or a page that it refers to."""
        root, here = page.site.root, posixpath.dirname(page.path)
        if kind == "shortcode":
            layouts = [join(root, owner, "layouts") for owner in ("", *(f"themes/{theme}" for theme in self.themes))]
            folders = [join(folder, inner) for folder in layouts for inner in ("_shortcodes", "shortcodes")]
            return files.first(join(folder, name + ending) for folder in folders for ending in (".html", ".md"))
        folders = [page.page_set.folder, page.site.docs_dir]
        if kind == "include":
            return _first(page, name, [here, *folders, root, join(root, "assets")], files)
        if found := _first(
            page, name, folders if name[:1] == "/" else [here, *folders, posixpath.dirname(here)], files
        ):
            return found
        # A bare name refers to the one page that has it, wherever that is.
        named = [path for path in files.pages_called(name.removesuffix(".md")) if within(path, folders[0]) is not None]
        return named[0] if len(named) == 1 else None

    def find_value(self, kind: str, keys: list[str], page: PageFile, files: Files) -> Any:
        found = (
            find(self.language_values, [content.mount_of(page.page_set)["code"], *keys]) if kind == "value" else ABSENT
        )
        return super().find_value(kind, keys, page, files) if found is ABSENT else found


def _first(page: PageFile, name: str, folders: list[str], files: Files) -> str | None:
    """A translation that is told by its file's name comes before the original."""
    paths = [join(folder, name.strip("/") + ending) for folder in folders for ending in _PAGE_ENDINGS]
    suffixes = dict.fromkeys([page.page_set.suffix, ""])
    return files.first(suffix.join(posixpath.splitext(path)) for path in paths for suffix in suffixes)


def _anchor_style(config: Value) -> str:
    parser = config["markup"]["goldmark"]["parser"]
    style = (parser["autoidtype"] | parser["autoheadingidtype"]).text()
    return "none" if parser["autoheadingid"].flag() is False else style if style and style in _ANCHORS else "github"
