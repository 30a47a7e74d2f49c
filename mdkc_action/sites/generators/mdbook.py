"""mdBook, which publishes the chapters that `SUMMARY.md` lists."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass

from mdkc_action.markdown.anchors import Anchors, SlugTable
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.values import Value
from mdkc_action.sites.exclusions import Exclusion
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.menus import MenuItem, read_identity
from mdkc_action.sites.model import PARTIALS, Generator, NavigationEntry, PageFile, PageSet, Site, Traits, text_option
from mdkc_action.sites.patterns import globs
from mdkc_action.sites.routes import as_prefix, public_url, site_address
from mdkc_action.sites.summary import read_summary, summary_menu

_SUMMARY = {r"^SUMMARY\.md\Z": "it is the book's table of contents"}


class MdBookAnchors(Anchors):
    letters = SlugTable("L", "N", "Mc", is_space=str.isspace)
    smart_dashes = True
    names_tags = False

    def slug(self, text: str, source: str) -> str:
        return super().slug(text.strip(), source)


@dataclass(frozen=True)
class MdBook(Generator):
    name: str = "mdbook"
    has_includes: bool = text_option(True)
    traits = Traits(("src",), not_pages=_SUMMARY | PARTIALS, navigation_names_files=True)

    @classmethod
    def read(cls, path: str, root: str, files: Files) -> Site | None:
        config = read_mapping(path, files)
        folder, html = config["book"]["src"].path(root, "src") or "", config["output"]["html"]
        summary = join(folder, "SUMMARY.md")
        entries = {
            posixpath.splitext(join(folder, link.target))[0]: NavigationEntry(title=link.title)
            for link in read_summary(summary, files)
            if link.target
        }
        chapters = html["search"]["chapter"].entries()
        unsearched = [
            name if chapters[name]["enable"].flag() is False else f"!{name}" for name in sorted(chapters, key=len)
        ]
        page_set = PageSet(
            folder,
            language=language_tag(config["book"]["language"].text()),
            exclusions=[Exclusion(folder, globs(unsearched), "its book keeps it out of search", is_served=True)],
            # Without the file, the book's build writes it.
            unlisted="`SUMMARY.md` does not list it" if files.has(summary) else None,
        )
        url = public_url(html["site-url"])
        base = "" if url else as_prefix(html["site-url"].text(""))
        host = public_url(Value(f"https://{html['cname'].text('')}"))
        has_links = config["build"]["use-default-preprocessors"].flag(True) or config["preprocessor"]["links"].is_set
        url = url or site_address(host, base)
        return Site(
            cls(has_includes=has_links), root, folder, [page_set], url, base, read_identity(config["book"]), entries
        )

    def syntax(self) -> Syntax:
        return Syntax(Extension.BRACE_INCLUDES if self.has_includes else Extension.NONE, MdBookAnchors)

    def route(self, page: PageFile, prefix: str) -> str | None:
        return prefix + posixpath.join(page.folder, "index" if page.name.lower() == "readme" else page.name) + ".html"

    def menu(self, site: Site, page_set: PageSet, files: Files) -> Iterable[MenuItem]:
        return summary_menu(page_set.folder, files)
