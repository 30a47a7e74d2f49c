"""Hugo: its languages and mounts, the pages that it does not render, and its permalinks."""

import posixpath
import re
from itertools import chain
from typing import Any

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.anchors import Anchors, SlugTable, to_ascii
from mdkc_action.markdown.syntax import Extension, MakeAnchors, Syntax
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.values import Value, as_template_values
from mdkc_action.sites.context import Context
from mdkc_action.sites.generators.hugo import content, dates, lookup, permalinks
from mdkc_action.sites.generators.hugo.configuration import NAMES, read_configuration
from mdkc_action.sites.model import Hidden, Page, Period, Site
from mdkc_action.sites.routes import public_url
from mdkc_action.sites.rules import Generator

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


class Hugo(Generator):
    name = "hugo"
    configuration_names = NAMES
    usual_folders = ("content",)
    markdown = Syntax(Extension.SHORTCODES, anchors=HugoAnchors)
    has_lower_keys = True
    has_version_folders = True
    static_folders = ("static",)
    front_keys = (*chain(*dates.DEFAULT_SOURCES.values()), "build", "_build", "headless", "cascade", "sites")

    def root(self, path: str, files: Files) -> str | None:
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

    def read(self, path: str, root: str, files: Files) -> Site | None:
        config = read_configuration(root, files)
        page_sets = content.page_sets(config, root, files)
        if not page_sets:
            return None
        sources = dates.read_sources(config)
        options = {
            **content.structure(config, page_sets, files),
            "future": config["buildfuture"].flag(),
            "expired": config["buildexpired"].flag(),
            "zone": config["timezone"].text(),
            "date_sources": sources,
            "role": content.default_role(config),
            "themes": config["theme"].texts(),
            "ugly": config["uglyurls"].flag(),
            "keeps_case": config["disablepathtolower"].flag(),
            "drops_accents": config["removepathaccents"].flag(),
        }
        url = public_url(config["baseurl"]) or page_sets[0].url
        written = config["baseurl"].text() or ""
        base = written.strip("/") + "/" if written.strip("/") and written.startswith("/") else ""
        return Site(
            self.name,
            root,
            page_sets[0].folder,
            page_sets,
            url,
            base,
            options=options,
            anchor_style=_anchor_style(config),
            front_keys=sorted({*chain(*sources.values())} - {*self.front_keys}),
        )

    def declare(self, folder: str, files: Files) -> Site:
        page_sets = content.page_sets(Value({"contentdir": folder or "."}), "", files)
        return Site(self.name, folder, folder, page_sets, options=content.structure(Value(), page_sets, files))

    def anchors(self, style: str) -> MakeAnchors:
        return _BlackfridayAnchors if style == "blackfriday" else _AsciiAnchors

    def defaults(self, page: Page) -> dict[str, Any]:
        return content.cascaded(page)

    def hides(self, page: Page) -> Hidden | None:
        build = page.front["build"] | page.front["_build"]
        if page.front["headless"].flag():
            return Hidden("it is a headless bundle")
        if build["render"].text() in ("never", "link") or build["render"].flag() is False:
            return Hidden("its `build` options say not to render it")
        if not content.is_for_role(page.front["sites"], page.site.options.get("role", "guest")):
            return Hidden("it is built only for other roles than the default one")
        if content.is_resource(page):
            return Hidden("it is a resource of a leaf bundle, and no page")
        if build["list"].text() == "never" or build["list"].flag() is False:
            return Hidden("its `build` options say not to list it", is_served=True)
        return None

    def period(self, page: Page) -> Period:
        options = page.site.options
        start = None if options.get("future") else dates.date_of(page, "publishdate")
        return Period(start, None if options.get("expired") else dates.date_of(page, "expirydate"))

    def route(self, page: Page, prefix: str) -> str | None:
        return permalinks.route(page, prefix)

    def file_route(self, file: Page) -> str | None:
        """A picture in a bundle is served beside the bundle's page, so a link to it is read as a browser reads it."""
        return None

    def read_templates(self, path: str, site: Site, files: Files) -> dict[str, Any]:
        config = read_configuration(site.root, files)
        languages = {code: language["params"].raw for code, language in config["languages"].entries().items()}
        return {"values": as_template_values(config["params"].raw), "languages": as_template_values(languages)}

    def filler(self, context: Context) -> Filler:
        if "{{" not in context.page.text:
            return Filler(context.variable)
        from mdkc_action.sites.templates.hugo import HugoFiller

        return HugoFiller(context)

    def find_file(self, page: Page, question: str, files: Files) -> str | None:
        kind, _, name = question.partition(" ")
        return lookup.find_file(page, kind, name, files)

    def name_and_menus(self, path: str, site: Site, files: Files) -> Value:
        return read_configuration(site.root, files)


def _anchor_style(config: Value) -> str | None:
    parser = config["markup"]["goldmark"]["parser"]
    if parser["autoheadingid"].flag() is False:
        return None
    style = (parser["autoidtype"] | parser["autoheadingidtype"]).text()
    return style if style in ("github-ascii", "blackfriday") else ""
