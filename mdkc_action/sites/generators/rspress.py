"""Rspress, with a folder for each version and, inside that, for each language."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_data
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import read_script, read_script_or_data
from mdkc_action.readers.values import Value
from mdkc_action.sites.anchors import MarkdownAnchors
from mdkc_action.sites.exclusions import Exclusion, excluded_by, in_doubt
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity, read_sidebars
from mdkc_action.sites.model import Generator, NavigationEntry, PageFile, PageSet, Site, Traits
from mdkc_action.sites.patterns import globs
from mdkc_action.sites.routes import as_file, as_prefix, public_url, site_address


@dataclass(frozen=True)
class Rspress(Generator):
    name: str = "rspress"
    ending: str = ".html"
    traits = Traits(("docs",), "docs/public", links_name_files=True, links_start_at_base=True, renames_files=True)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_script(path, files, root)
        folder = config["root"].path(root, "docs")
        folder = join(root, "docs") if folder is None else folder
        partials = config["route"]["excludeConvention"]
        exclusions = [
            Exclusion(folder, [("^public/", True)], "Rspress copies the `public` folder as it is"),
            Exclusion(
                folder, globs(partials.texts() if partials.is_set else ["**/_[^_]*"]), "it is named as a partial"
            ),
            *excluded_by("route.exclude", config["route"]["exclude"], folder),
            *([in_doubt("what `root` holds", folder)] if config["root"].is_in_doubt else []),
        ]
        main_language, main_version = config["lang"].text(""), config["multiVersion"]["default"].text("")
        locales = config["locales"] | config["themeConfig"]["locales"]
        languages = [code for locale in locales.items() if (code := locale["lang"].text())] if main_language else []
        page_sets = [
            PageSet(
                join(folder, version, language),
                as_prefix("" if version == main_version else version, "" if language == main_language else language),
                language_tag(language, main_language),
                version or main_version or None,
                latest=version in ("", main_version),
                exclusions=exclusions + _unlisted(config["multiVersion"]["versions"], version, join(folder, version)),
            )
            for version in dict.fromkeys([main_version or "", *config["multiVersion"]["versions"].texts(), ""])
            for language in dict.fromkeys([main_language or "", *languages, ""] if languages else [""])
        ]
        base = as_prefix(config["base"].text("/"))
        # Before `siteOrigin`, only the sitemap and feed plugins were told the address.
        hosts = [host for value in [config["siteOrigin"], *config.find("siteUrl")] if (host := public_url(value))]
        url = site_address(next(iter(hosts), None), base)
        generator = cls(ending="" if config["route"]["cleanUrls"].flag() else ".html")
        return Site(generator, root, folder, page_sets, url, base, read_identity(config), dict(_labels(folder, files)))

    def syntax(self) -> Syntax:
        return Syntax(Extension.FENCE_INCLUDES | Extension.HIGHLIGHTER_COMMENTS, MarkdownAnchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        return prefix + as_file(page.stem, self.ending, "index")

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return read_sidebars(read_script_or_data(site.configuration or "", files, site.root).find("sidebar"))


def _unlisted(versions: Value, version: str, folder: str) -> list[Exclusion]:
    is_in_doubt = version in versions.texts() and not versions.certainly_holds(version)
    return [in_doubt("whether `versions` has its version", folder)] if is_in_doubt else []


def _labels(folder: str, files: Files) -> Iterator[tuple[str, NavigationEntry]]:
    for path in files.named(folder, "_meta.json"):
        for item in read_data(path, files).items():
            name, label = item["name"].text(), item["label"].text()
            if name and label:
                yield join(posixpath.dirname(path), name.removesuffix(".mdx").removesuffix(".md")), {"title": label}
