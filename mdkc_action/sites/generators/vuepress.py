"""VuePress 1 and 2."""

import posixpath
import re
from dataclasses import replace

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import EXTENSIONS, read_script, script_names
from mdkc_action.readers.values import Value
from mdkc_action.sites.context import Context
from mdkc_action.sites.dates import read_date
from mdkc_action.sites.generators.vitepress import VitePressAnchors, home_page, sidebar_titles
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import Entry, Exclusion, Page, PageSet, Site
from mdkc_action.sites.patterns import EVERYTHING, chosen_by, wildcards
from mdkc_action.sites.routes import as_file, as_prefix, public_url, site_address
from mdkc_action.sites.rules import Generator


class VuePress(Generator):
    name = "vuepress"
    configuration_names = (*script_names("vuepress.config"), *script_names("config"), "config.yml", "config.toml")
    usual_folders = ("docs", "")
    markdown = Syntax(
        Extension.COMMENT_INCLUDES | Extension.ARROW_INCLUDES | Extension.AT_CODE_INCLUDES, anchors=VitePressAnchors
    )
    links_name_files = True
    links_start_at_base = True
    renames_files = True
    static_folders = (".vuepress/public",)
    front_keys = ("date", "permalinkPattern")

    def root(self, path: str, files: Files) -> str | None:
        folder, name = posixpath.split(path)
        if name.startswith("vuepress."):
            # The folder of the pages is given on the command line.
            return join(folder, "docs") if files.has_markdown(join(folder, "docs")) else folder
        return posixpath.dirname(folder) if posixpath.basename(folder) == ".vuepress" else None

    def read(self, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root) if path.endswith(EXTENSIONS) else read_mapping(path, files)
        exclusions = chosen_by("pagePatterns", config["pagePatterns"] | config["patterns"], root)
        exclusions += [one for options in config.find("encrypt") for one in _encrypted(options, root)]
        locales = {key.strip("/"): locale["lang"].text() for key, locale in config["locales"].entries().items()}
        main = PageSet(root, language=language_tag(locales.pop("", None), config["lang"].text()), exclusions=exclusions)
        translations = [
            replace(main, folder=join(root, key), prefix=as_prefix(key), language=language_tag(code, key))
            for key, code in locales.items()
        ]
        # The host is an option of the theme, or of the sitemap and feed plugins.
        hosts = {public_url(value) for value in config.find("hostname")} - {None}
        base = as_prefix(config["base"].text("/"))
        url = site_address(hosts.pop() if len(hosts) == 1 else None, base) or home_page(config, base)
        entries = {join(root, stem): Entry(title=title) for stem, title in sidebar_titles(config)}
        slugify = config["markdown"]["slugify"] | config["markdown"]["anchor"]["slugify"]
        options = {"pattern": (config["permalinkPattern"] | config["permalink"]).text("")}
        style = None if slugify.is_set else ""
        has_includes = config.calls("markdownIncludePlugin") or any(one.raw for one in config.find("include"))
        disabled = 0 if has_includes else Extension.COMMENT_INCLUDES.value
        page_sets = [main, *translations]
        return Site(self.name, root, root, page_sets, url, base, entries, options, [], style, disabled)

    def route(self, page: Page, prefix: str) -> str | None:
        if permalink := page.front["permalink"].text():
            return permalink.lstrip("/")
        inferred = prefix + as_file(page.stem, ".html", "index", "README", "readme", "Readme")
        pattern = page.front["permalinkPattern"].text() or page.site.options.get("pattern", "")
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
        from mdkc_action.sites.templates.substitutions import VueFiller

        return VueFiller(context)


def _encrypted(options: Value, root: str) -> list[Exclusion]:
    """Follow the themes that put a password on the whole site, or on each page under some routes."""
    routes = [*options["config"].entries(), *options["rules"].entries()]
    patterns = wildcards(route.lstrip("/").removesuffix(".html") + "*" for route in routes)
    return [
        Exclusion(
            root, EVERYTHING if options["global"].may_be(True) else patterns, "its site encrypts it", is_stated=True
        )
    ]
