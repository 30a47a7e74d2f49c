"""A site's pages by language and version, and the text files of each such edition."""

import posixpath
from typing import NamedTuple
from urllib.parse import unquote

from mdkc_action.publish.folder import Content
from mdkc_action.publish.listing import Header, Link, Listings, Names
from mdkc_action.publish.page import as_markdown, encoded
from mdkc_action.publish.site import SiteContent, SitePage

_SECTION_DEPTH = 2


class Edition(NamedTuple):
    label: str
    """Empty for the latest version in the main language."""
    pages: list[SitePage]

    @property
    def folder(self) -> str:
        """The deepest folder that holds every page's address."""
        routes = [unquote(page.route).lstrip("/") for page in self.pages]
        if not self.label:
            return ""
        return posixpath.commonpath(routes) if len(set(routes)) > 1 else posixpath.dirname(routes[0])


def editions_of(content: SiteContent) -> list[Edition]:
    """The main edition is first, even if it has no pages."""
    pages: dict[str, list[SitePage]] = {"": []}
    for own in content.pages:
        language = None if own.page.language == content.language else own.page.language
        version = None if own.page.latest else f"version {own.page.version or 'unnamed'}"
        pages.setdefault(", ".join(filter(None, [language, version])), []).append(own)
    return [Edition(label, own) for label, own in pages.items()]


def copy_name(page: SitePage) -> str:
    route = unquote(page.route)
    return f"{route}index.md" if route[-1:] in ("", "/") else f"{route}.md"


def page_copy(page: SitePage, base: str, listing: str) -> Content:
    top = f"# {as_markdown(page.page.title)}\n\n> Source: {base}{page.route}\n> Index of all pages: {listing}\n\n"
    return encoded(top), page.body.text, b"\n"


def _full_text(edition: Edition, base: str) -> Content:
    pieces: list[bytes] = []
    for own in edition.pages:
        top = f"# {as_markdown(own.page.title)}\nSource: {base}{own.route}\n\n"
        pieces += encoded(top), own.body.text, b"\n", b"\n"
    return pieces[:-1]


def add_edition(
    edition: Edition, names: Names, header: Header, addresses: dict[str, str], others: list[Link], listings: Listings
) -> None:
    """Add an edition's listing and full text. `addresses` says where to link to, by each page's path."""
    listings.files[names.full_text] = _full_text(edition, listings.base)
    links = []
    ungrouped = ("Pages",)
    for own in edition.pages:
        if section := tuple(dict.fromkeys(filter(None, own.groups)))[:_SECTION_DEPTH]:
            ungrouped = ("More pages",)
        links.append(Link(section or ungrouped, own.page.title, addresses[own.page.path], own.page.description))
    title = f"{header.title} ({edition.label})" if edition.label else header.title
    remark = f"The whole text of these pages is at {listings.address(names.full_text)}"
    if header.remark and not edition.label:
        remark += f"\n\n{header.remark}"
    listings.add(names.listing, Header(title, header.summary, remark), links, others)
