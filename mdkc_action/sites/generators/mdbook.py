"""mdBook, which publishes the chapters that `SUMMARY.md` lists."""

import posixpath

from mdkc_action.markdown.anchors import Anchors, SlugTable
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.data import read_mapping
from mdkc_action.readers.files import Files, join
from mdkc_action.readers.menus import Item, read_summary
from mdkc_action.readers.outline import read_outline
from mdkc_action.readers.values import Value
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import Entry, Exclusion, Page, PageSet, Site
from mdkc_action.sites.patterns import exactly, globs
from mdkc_action.sites.routes import as_prefix, public_url, site_address
from mdkc_action.sites.rules import Generator


class MdBookAnchors(Anchors):
    letters = SlugTable("L", "N", "Mc", is_space=str.isspace)
    smart_dashes = True
    names_tags = False

    def slug(self, text: str, source: str) -> str:
        return super().slug(text.strip(), source)


class MdBook(Generator):
    name = "mdbook"
    configuration_names = ("book.toml",)
    usual_folders = ("src",)
    navigation_names_files = True
    markdown = Syntax(Extension.BRACE_INCLUDES, MdBookAnchors)

    def read(self, path: str, root: str, files: Files) -> Site | None:
        config = read_mapping(path, files)
        folder, html = config["book"]["src"].path(root, "src") or "", config["output"]["html"]
        summary = join(folder, "SUMMARY.md")
        entries = {
            posixpath.splitext(join(folder, link.target))[0]: Entry(title=link.title)
            for link in read_outline(summary, files)
            if link.target
        }
        chapters = html["search"]["chapter"].entries()
        unsearched = [
            name if chapters[name]["enable"].flag() is False else f"!{name}" for name in sorted(chapters, key=len)
        ]
        page_set = PageSet(
            folder,
            language=language_tag(config["book"]["language"].text()),
            exclusions=[
                _summary(folder),
                Exclusion(folder, globs(unsearched), "its book keeps it out of search", is_served=True),
            ],
            # Without the file, the book's build writes it.
            unlisted="`SUMMARY.md` does not list it" if files.has(summary) else None,
        )
        url = public_url(html["site-url"])
        base = "" if url else as_prefix(html["site-url"].text(""))
        host = public_url(Value(f"https://{html['cname'].text('')}"))
        has_links = config["build"]["use-default-preprocessors"].flag(True) or config["preprocessor"]["links"].is_set
        disabled = 0 if has_links else Extension.BRACE_INCLUDES.value
        url = url or site_address(host, base)
        return Site(self.name, root, folder, [page_set], url, base, entries, disabled=disabled)

    def declare(self, folder: str, files: Files) -> Site:
        return Site(self.name, folder, folder, [PageSet(folder, exclusions=[_summary(folder)])])

    def route(self, page: Page, prefix: str) -> str | None:
        return prefix + posixpath.join(page.folder, "index" if page.name.lower() == "readme" else page.name) + ".html"

    def name_and_menus(self, path: str, site: Site, files: Files) -> Value:
        return super().name_and_menus(path, site, files)["book"]

    def menu(self, site: Site, page_set: PageSet, config: Value, files: Files) -> list[Item]:
        return list(read_summary(page_set.folder, files))


def _summary(folder: str) -> Exclusion:
    return Exclusion(folder, exactly(["SUMMARY.md"]), "it is the book's table of contents")
