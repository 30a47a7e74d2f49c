"""One site of an index that comes from source files, in the order that its configuration gives."""

from collections import Counter
from functools import partial
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.index.reader import list_documents
from mdkc_action.markdown.source import normalise
from mdkc_action.pipeline.behind import look_at
from mdkc_action.pipeline.plan import Plan
from mdkc_action.pipeline.sites import site_files
from mdkc_action.publish.page import ListedPage
from mdkc_action.publish.site import SiteContent, SitePage, collect_pages, describe_pages, pages_of_site, refuse_stale
from mdkc_action.readers.files import ConfigurationError
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.repo.source import read_text
from mdkc_action.sites.model import Site
from mdkc_action.sites.order import Listed, in_navigation_order
from mdkc_action.workspace import Workspace


def read_source_site(workspace: Workspace, name: str | None, build: Path | None) -> SiteContent:
    list_documents(workspace.store())  # having no index is another error than having a stale one
    plan = look_at(workspace, all_cores=True)
    refuse_stale(plan)
    every_page = describe_pages(plan.store)
    pages = pages_of_site(every_page, name) if name else _largest_site(every_page)
    site, base = _site_and_address(plan.sites.sites, pages[0].site)
    content = collect_pages(plan.store, pages, base, partial(_is_unlisted, plan), build)
    return _in_order(content._replace(identity=site.identity, language=_main_language(site, content.pages)), site, plan)


def _is_unlisted(plan: Plan, path: str) -> bool:
    """`mdkc: true` puts a page that its site hides into the index. It does not ask for the page to be advertised."""
    text = normalise(read_text(plan.source, path) or "")
    return plan.sites.is_forced(path, text, read_front_matter(text))


def _largest_site(pages: list[ListedPage]) -> list[ListedPage]:
    """A site that only `site_url` describes has no name."""
    sizes = Counter(page.site for page in pages if page.site or page.url)
    if not sizes:
        raise MdkcError("No site was found, so no page has an address. Set site_url in mdkc.toml.")
    name = sizes.most_common(1)[0][0]
    return [page for page in pages if page.site == name]


def _site_and_address(sites: list[Site], name: str | None) -> tuple[Site, str]:
    # Settings can divide a site into parts of one name, and the whole has the shortest address.
    addresses = [(site, url) for site in sites if site.name == name and (url := site.url or site.template_url)]
    if not addresses:
        raise MdkcError(f"The address of the site{f' {name}' if name else ''} is not known. Set site_url in mdkc.toml.")
    site, url = min(addresses, key=lambda pair: len(pair[1]))
    return site, url.rstrip("/") + "/"


def _in_order(content: SiteContent, site: Site, plan: Plan) -> SiteContent:
    files, pages = site_files(plan.source), {own.page.path: own for own in content.pages}
    listed = []
    for path, own in pages.items():
        front = read_front_matter(normalise(read_text(plan.source, path) or ""))
        listed.append(Listed(path, own.page.title, own.route, front.values))
    try:
        groups = in_navigation_order(site, listed, files)
    except ConfigurationError as error:
        return content._replace(warnings=(f"{error}. Until then, pages are listed by path.",))
    return content._replace(pages=[pages[path]._replace(groups=own) for path, own in groups.items()])


def _main_language(site: Site, pages: list[SitePage]) -> str | None:
    sizes = Counter(own.page.language for own in pages if own.page.latest)
    declared = site.page_sets[0].language
    return declared if declared in sizes or not sizes else sizes.most_common(1)[0][0]
