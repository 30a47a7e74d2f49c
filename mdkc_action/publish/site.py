"""The pages of one site that may be published, whether its index comes from the source or from the build."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from mdkc_action.errors import Exit, MdkcError
from mdkc_action.index.layout import Store
from mdkc_action.index.reader import list_documents, read_document
from mdkc_action.pipeline.behind import behind_in
from mdkc_action.pipeline.plan import Plan
from mdkc_action.publish.build import shows_page
from mdkc_action.publish.page import Body, ListedPage, describe_page, page_body
from mdkc_action.sites.menus import Identity
from mdkc_action.sites.site_map import SiteMap


class StaleIndexError(MdkcError):
    """The index may hold a page or a passage that has been withdrawn since."""

    exit_code = Exit.STALE


class SitePage(NamedTuple):
    page: ListedPage
    route: str
    """Its address, after that of the site."""
    body: Body
    groups: tuple[str, ...] = ()


class SiteContent(NamedTuple):
    base: str
    """The site's address, with its last slash."""
    pages: list[SitePage]
    left_out: dict[str, list[str]]
    """The paths of the site's other pages, by the reason."""
    identity: Identity = Identity()
    language: str | None = None
    """The main language."""
    warnings: tuple[str, ...] = ()


def describe_pages(store: Store) -> list[ListedPage]:
    return [describe_page(records) for path in sorted(list_documents(store)) if (records := read_document(store, path))]


def collect_pages(
    store: Store, pages: Iterable[ListedPage], base: str, is_unlisted: Callable[[str], bool], build: Path | None
) -> SiteContent:
    """Read the pages that have an address on the site, that it lists, and that `build` shows, if there is one."""
    content = SiteContent(base, [], {})
    for page in pages:
        url = f"{page.url}/" if f"{page.url}/" == base else page.url or ""
        route, records = url.removeprefix(base), read_document(store, page.path)
        if not url.startswith(base) or {"#", "?"} & set(url):
            content.left_out.setdefault(f"with no address under {base}", []).append(page.path)
        elif is_unlisted(page.path):
            content.left_out.setdefault("that the site does not list", []).append(page.path)
        elif build and not shows_page(build, unquote(route), [record["text"] for record in records]):
            content.left_out.setdefault(f"that the build in {build} does not show", []).append(page.path)
        else:
            content.pages.append(SitePage(page, route, page_body(records, page.title)))
    return content


def refuse_unreadable(sites: SiteMap) -> None:
    for fault in sites.faults:
        raise MdkcError(f"{fault.path}: {fault.cause}. Nothing is published until that can be read.")


def refuse_stale(plan: Plan) -> None:
    refuse_unreadable(plan.sites)
    command = f"mdkc-index --built {plan.workspace.built}" if plan.is_built else "mdkc-index"
    for path in behind_in(plan):
        raise StaleIndexError(f"{path}: the index is behind this document. Run {command}, and then publish.")


def pages_of_site(pages: list[ListedPage], name: str) -> list[ListedPage]:
    if own := [page for page in pages if page.site == name]:
        return own
    names = ", ".join(sorted({page.site for page in pages if page.site}))
    raise MdkcError(f"--site: no site is called {name}. " + (f"The sites are {names}." if names else "Leave it out."))
