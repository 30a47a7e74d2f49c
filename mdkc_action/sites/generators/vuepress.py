"""VuePress 1 and 2."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import EXTENSIONS, read_script, read_script_or_data
from mdkc_action.readers.values import Value
from mdkc_action.sites.anchors import UnknownAnchors, VitePressAnchors
from mdkc_action.sites.context import Context
from mdkc_action.sites.dates import read_date
from mdkc_action.sites.exclusions import Exclusion, chosen_by
from mdkc_action.sites.generators.vitepress import announced_address, sidebar_titles
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity, read_sidebars
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import EVERYTHING, wildcards
from mdkc_action.sites.routes import as_file, as_prefix, public_url, site_address


@dataclass(frozen=True)
class VuePress(Generator):
    name: str = "vuepress"
    permalink_pattern: str | None = ""
    has_includes: bool = text_option(True)
    has_own_slugs: bool = text_option(False)
    traits = Traits(
        ("docs", ""), ".vuepress/public", links_name_files=True, links_start_at_base=True, renames_files=True
    )

    @classmethod
    def root(cls, path: str, files: Files) -> str | None:
        folder, name = posixpath.split(path)
        if name.startswith("vuepress."):
            # The folder of the pages is given on the command line.
            return join(folder, "docs") if files.has_markdown(join(folder, "docs")) else folder
        return posixpath.dirname(folder) if posixpath.basename(folder) == ".vuepress" else None

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root) if path.endswith(EXTENSIONS) else read_mapping(path, files)
        exclusions = chosen_by("pagePatterns", config["pagePatterns"] | config["patterns"], root)
        exclusions += [_encrypted(options, root) for options in config.find("encrypt")]
        locales = {key.strip("/"): locale["lang"].text() for key, locale in config["locales"].entries().items()}
        main = PageSet(root, language=language_tag(locales.pop("", None), config["lang"].text()), exclusions=exclusions)
        translations = [
            replace(main, folder=join(root, key), prefix=as_prefix(key), language=language_tag(code, key))
            for key, code in locales.items()
        ]
        # The host is an option of the theme, or of the sitemap and feed plugins.
        hosts = {public_url(value) for value in config.find("hostname")} - {None}
        base = as_prefix(config["base"].text("/"))
        url = site_address(hosts.pop() if len(hosts) == 1 else None, base) or announced_address(config, base)
        entries = {join(root, stem): NavigationEntry(title=title) for stem, title in sidebar_titles(config).items()}
        slugify = config["markdown"]["slugify"] | config["markdown"]["anchor"]["slugify"]
        generator = cls(
            permalink_pattern=(config["permalinkPattern"] | config["permalink"]).text(""),
            has_includes=bool(config.calls("markdownIncludePlugin")) or any(one.raw for one in config.find("include")),
            has_own_slugs=slugify.is_set,
        )
        return Site(generator, root, root, [main, *translations], url, base, read_identity(config), entries)

    def syntax(self) -> Syntax:
        code = Extension.ARROW_INCLUDES | Extension.AT_CODE_INCLUDES | Extension.HIGHLIGHTER_COMMENTS
        anchors = UnknownAnchors if self.has_own_slugs else VitePressAnchors
        return Syntax(code | Extension.COMMENT_INCLUDES if self.has_includes else code, anchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        if permalink := page.front["permalink"].text():
            return permalink.lstrip("/")
        inferred = prefix + as_file(page.stem, ".html", "index", "README", "readme", "Readme")
        pattern = page.front["permalinkPattern"].text() or self.permalink_pattern
        if pattern == "":
            return inferred
        date = read_date(page.front["date"].text())
        fields = {"slug": page.name, "raw": inferred, "regular": inferred}
        if date:
            fields |= {"year": f"{date:%Y}", "month": f"{date:%m}", "day": f"{date:%d}"}
        if pattern is None or not set(re.findall(r":(\w+)", pattern)) <= fields.keys():
            return None
        return prefix + re.sub(r":(\w+)", lambda field: fields[field[1]], pattern).lstrip("/")

    def filler(self, context: Context) -> Filler:
        from mdkc_action.sites.generators.vitepress.templates import VueFiller

        return VueFiller(context)

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return read_sidebars(read_script_or_data(site.configuration or "", files, site.root).find("sidebar"))


def _encrypted(options: Value, root: str) -> Exclusion:
    """Follow the themes that put a password on the whole site, or on each page under some routes."""
    routes = [*options["config"].entries(), *options["rules"].entries()]
    patterns = wildcards(route.lstrip("/").removesuffix(".html") + "*" for route in routes)
    is_global = options["global"].may_be(True)
    return Exclusion(root, EVERYTHING if is_global else patterns, "its site encrypts it", is_stated=True)
