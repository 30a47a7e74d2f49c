"""A site's pages by language and version, and the text files of each such edition."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from mdkc_action.publish.folder import Content
from mdkc_action.publish.listing import Header, Link, Listings, Names
from mdkc_action.publish.page import as_markdown, encoded
from mdkc_action.publish.site import SiteContent, SitePage

_SECTION_DEPTH = 2
_POST_ROUTE = r"(?i)^(?:[-\w]{2,5}/)??(?:blogs?|news|posts|announcements)/|(?:^|/)(?:19|20)\d\d[-/]\d\d[-/]"


class PublishedEdition(NamedTuple):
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


def editions_of(content: SiteContent) -> list[PublishedEdition]:
    """The main edition is first, even if it has no pages."""
    pages: dict[str, list[SitePage]] = {"": []}
    for own in content.pages:
        language = None if own.page.language == content.language else own.page.language
        version = None if own.page.latest else f"version {own.page.version or 'unnamed'}"
        pages.setdefault(", ".join(filter(None, [language, version])), []).append(own)
    return [PublishedEdition(label, own) for label, own in pages.items()]


def in_reading_order(edition: PublishedEdition) -> PublishedEdition:
    """Give each page its section, and put guides before posts and the pages of one section together."""
    pages, ungrouped = [], ("Pages",)
    for own in sorted(edition.pages, key=_is_post):
        if section := tuple(dict.fromkeys(filter(None, own.groups)))[:_SECTION_DEPTH]:
            ungrouped = ("More pages",)
        pages.append(own._replace(groups=section or (("Posts",) if _is_post(own) else ungrouped)))
    sections: dict[str, dict[tuple[str, ...], list[SitePage]]] = {}
    for own in pages:
        # A section's own pages come before its parts.
        sections.setdefault(own.groups[0], {own.groups[:1]: []}).setdefault(own.groups, []).append(own)
    return edition._replace(pages=[own for section in sections.values() for part in section.values() for own in part])


def _is_post(own: SitePage) -> bool:
    return bool(re.search(_POST_ROUTE, own.route) or re.search(_POST_ROUTE, f"{own.groups[0]}/" if own.groups else ""))


def copy_name(page: SitePage) -> str:
    route = unquote(page.route)
    return f"{route}index.md" if route[-1:] in ("", "/") else f"{route}.md"


def page_copy(page: SitePage, base: str, listing: str) -> Content:
    top = f"# {as_markdown(page.page.title)}\n\n> Source: {base}{page.route}\n> Index of all pages: {listing}\n\n"
    return encoded(top), page.body.text, b"\n"


def _full_text(edition: PublishedEdition, base: str) -> Content:
    pieces: list[bytes] = []
    for own in edition.pages:
        top = f"# {as_markdown(own.page.title)}\nSource: {base}{own.route}\n\n"
        pieces += encoded(top), own.body.text, b"\n", b"\n"
    return pieces[:-1]


def add_edition(
    edition: PublishedEdition,
    names: Names,
    header: Header,
    addresses: dict[str, str],
    others: list[Link],
    listings: Listings,
) -> None:
    """Add an edition's listing and full text. `addresses` says where to link to, by each page's path."""
    listings.files[names.full_text] = _full_text(edition, listings.base)
    links = [Link(own.groups, own.page.title, addresses[own.page.path], own.page.description) for own in edition.pages]
    title = f"{header.title} ({edition.label})" if edition.label else header.title
    remark = f"The whole text of these pages is at {listings.address(names.full_text)}"
    if header.remark and not edition.label:
        remark += f"\n\n{header.remark}"
    listings.add(names.listing, Header(title, header.summary, remark), links, others)
