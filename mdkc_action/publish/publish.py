"""Publishing, step by step: read the site, choose what may be written, make the files, and write them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from mdkc_action.errors import MdkcError
from mdkc_action.extras import require
from mdkc_action.index.layout import Store
from mdkc_action.index.reader import read_document
from mdkc_action.index.record import Record
from mdkc_action.messages import count
from mdkc_action.publish.build import is_build
from mdkc_action.publish.editions import (
    PublishedEdition,
    add_edition,
    copy_name,
    editions_of,
    in_reading_order,
    page_copy,
)
from mdkc_action.publish.folder import Content, Folder, is_file_name
from mdkc_action.publish.from_source import read_source_site
from mdkc_action.publish.index_file import compressed, published_records
from mdkc_action.publish.listing import Header, Link, Listings
from mdkc_action.publish.page import one_line
from mdkc_action.publish.site import SiteContent, SitePage
from mdkc_action.remote.addresses import INDEX_FILE
from mdkc_action.workspace import Workspace


@dataclass(frozen=True)
class Published:
    url: str
    """The address of the main listing."""
    pages: int
    written: int
    removed: int
    left_out: list[str]
    """The paths of pages that have no address on the site, that it does not list, or that its build lacks."""
    warnings: list[str]
    problems: list[str]
    """Files that could not be written."""

    def summary(self) -> str:
        files = f"{count(self.written, 'file')} written, {self.removed:,} removed"
        return f"{count(self.pages, 'page')} for {self.url}: {files}"


def publish(
    workspace: Workspace, directory: Path, site: str | None = None, title: str = "", description: str = ""
) -> Published:
    folder = Folder(directory)
    content = _read_site(workspace, site, directory if is_build(directory) else None)
    notes = [
        f"Left out {count(len(paths), 'page')} {why}, such as {paths[0]}." for why, paths in content.left_out.items()
    ]
    if not content.pages:
        folder.remove_files()
        fix = "Check the folder and site_url, or run mdkc-index doctor."
        raise MdkcError(" ".join(["No page can be published.", *notes, fix]))
    copies, problems = _choose_copies(content.pages, folder)
    problems += [
        f"{name}: {why}" for name in ("llms.txt", "llms-full.txt", INDEX_FILE) if (why := folder.refusal(name))
    ]
    header, files = _header(content, title, description), {}
    if not folder.refusal(INDEX_FILE):
        files[INDEX_FILE] = compressed(_indexed_pages(content.pages, workspace.store()))
        header = header._replace(remark=f"An index for searching them is at {content.base}{INDEX_FILE}")
    text_files, url = _make_files(content, header, copies, folder)
    written, removed = folder.replace_files(files | text_files)
    left_out = sorted(path for paths in content.left_out.values() for path in paths)
    return Published(url, len(content.pages), written, removed, left_out, [*content.warnings, *notes], problems)


def _read_site(workspace: Workspace, name: str | None, build: Path | None) -> SiteContent:
    if not workspace.has_built_index():
        return read_source_site(workspace, name, build)
    require("built", "Publishing a built site", "selectolax", "html_to_markdown")
    from mdkc_action.publish.from_build import read_built_site

    return read_built_site(workspace, name, build)


def _indexed_pages(pages: list[SitePage], store: Store) -> Iterator[list[Record]]:
    """A page whose copy is kept out by someone else's file is still in the index, with its paid replies."""
    by_name = {copy_name(own): own for own in reversed(pages)}  # of two pages at one address, the first has the copy
    for name in sorted(filter(is_file_name, by_name)):
        own = by_name[name]
        yield published_records(read_document(store, own.page.path), name, own.body.lines)


def _choose_copies(pages: list[SitePage], folder: Folder) -> tuple[dict[str, str], list[str]]:
    """Give the name of each copy that can be written, by its page's path, and why the others cannot."""
    copies: dict[str, str] = {}
    owners: dict[str, str] = {}  # some file systems do not tell names apart by case
    folders = {name[:end] for name in map(copy_name, pages) for end, mark in enumerate(name) if mark == "/"}
    problems = []
    for own in pages:
        name, path = copy_name(own), own.page.path
        if (owner := owners.setdefault(name.casefold(), path)) != path:
            problems.append(f"{name}: is the copy of {owner}, and {path} has the same address")
        elif why := "other pages need a folder of that name" if name in folders else folder.refusal(name):
            problems.append(f"{name}: {why}")
        else:
            copies[path] = name
    return copies, problems


def _header(content: SiteContent, title: str, description: str) -> Header:
    home = next((own.page for own in content.pages if not own.route), None)
    title = title.strip() or content.identity.title or (home.title if home else urlsplit(content.base).netloc)
    description = description.strip() or content.identity.description or (home.description if home else "")
    return Header(one_line(title), one_line(description or f"The documentation of {title}."))


def _make_files(
    content: SiteContent, header: Header, copies: dict[str, str], folder: Folder
) -> tuple[dict[str, Content], str]:
    """Give each file's content by its name, and the address of the main listing."""
    listings = Listings(content.base, folder)
    addresses = {own.page.path: content.base + own.route for own in content.pages}
    addresses |= {path: listings.address(name) for path, name in copies.items()}
    editions = list(map(in_reading_order, editions_of(content)))
    names = [listings.reserve(edition.folder, edition.label) for edition in editions]
    links = [_link(edition, listings.address(own.listing)) for edition, own in zip(editions, names, strict=True)]
    files: dict[str, Content] = {}
    for edition, own_names, link in zip(editions, names, links, strict=True):
        add_edition(edition, own_names, header, addresses, [] if edition.label else links[1:], listings)
        copied = [own for own in edition.pages if own.page.path in copies]
        files |= {copies[own.page.path]: page_copy(own, content.base, link.url) for own in copied}
    return _without_html(files, folder) | files | listings.files, links[0].url


def _without_html(copies: dict[str, Content], folder: Folder) -> dict[str, Content]:
    """Some assistants add `.md` to `page.html`, and others put it in the place of `.html`. Serve both where we can."""
    taken = {name.casefold() for name in copies}
    names = {name.removesuffix(".html.md") + ".md": text for name, text in copies.items() if name.endswith(".html.md")}
    return {name: text for name, text in names.items() if name.casefold() not in taken and not folder.refusal(name)}


def _link(edition: PublishedEdition, url: str) -> Link:
    return Link(("Other languages and versions",), edition.label, url, count(len(edition.pages), "page"))
