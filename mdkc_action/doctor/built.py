"""Compares the addresses of pages with the HTML files that their generator built."""

from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

from mdkc_action.doctor.findings import Finding, LinkFindings
from mdkc_action.doctor.pages import Examined
from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import is_built_page
from mdkc_action.sites.model import Site
from mdkc_action.sites.routes import built_files


class _Html(HTMLParser):
    """The ids in one built page, and whether it is a page that a reader could find."""

    def __init__(self, file: Path) -> None:
        super().__init__()
        self.ids: set[str | None] = set()
        self.is_listed = True
        self.feed(file.read_text("utf-8", errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self.ids |= {values.get("id"), values.get("name") if tag == "a" else None}
        is_redirect = (values.get("http-equiv") or "").lower() == "refresh"
        if tag == "meta" and (is_redirect or "noindex" in (values.get("content") or "")):
            self.is_listed = False


PageLink = tuple[str, str, str]
"""A document's path, the route of its page, and a whole link to that page."""


def check_built(folder: Path, sites: list[Site], pages: list[Examined]) -> LinkFindings:
    return check_links(folder, {site.name: _routes(site, pages) for site in sites if site.url})


def check_links(folder: Path, by_site: dict[str | None, list[PageLink]]) -> LinkFindings:
    """Check the site that the folder seems to be built from, which is the one with the most pages in it."""
    if not (files := built_pages(folder)):
        raise MdkcError(f"--built: {folder} holds no HTML files. Build the site, and name the folder that it is in.")
    if not by_site:
        raise MdkcError("--built: no site has an address, so there are no links to check. Set site_url.")
    site, its_routes = max(
        by_site.items(), key=lambda item: sum(bool(file_at(route, files)) for _, route, _ in item[1])
    )

    @cache
    def html(name: str) -> _Html:
        return _Html(folder / name)

    found = LinkFindings(site, len(its_routes))
    for path, route, url in its_routes:
        name, fragment = file_at(route, files), url.partition("#")[2]
        if name is None:
            found.missing.append(Finding(path, "no page is at this address", url))
            continue
        found.sources[name] = path
        if fragment and not {fragment, unquote(fragment)} & html(name).ids:
            found.missing.append(Finding(path, "the page has no such anchor", url))
    unlinked = [
        name for name in sorted(files - found.sources.keys()) if "404.html" not in name and html(name).is_listed
    ]
    found.without_record = [Finding(name, "it is generated, left out, or not Markdown") for name in unlinked]
    return found


def _routes(site: Site, pages: list[Examined]) -> list[PageLink]:
    start = site.url or ""
    links = ((page.path, url) for page in pages if page.place.site == site.name for url in page.urls)
    return [
        (path, unquote(url.partition("#")[0].removeprefix(start)), url) for path, url in links if url.startswith(start)
    ]


def built_pages(folder: Path) -> set[str]:
    files = (file.relative_to(folder).as_posix() for file in folder.rglob("*.htm*") if file.is_file())
    return set(filter(is_built_page, files))


def file_at(route: str, files: set[str]) -> str | None:
    """Find the file that a web server would give for a route."""
    return next((name for name in built_files(route) if name in files), None)
