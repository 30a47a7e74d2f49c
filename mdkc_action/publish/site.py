"""The pages of one site, from an index that is up to date, in the order of its navigation."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from mdkc_action.errors import Exit, MdkcError
from mdkc_action.index.reader import list_documents, read_document
from mdkc_action.markdown.front_matter_reader import read_front_matter
from mdkc_action.markdown.source import normalise
from mdkc_action.pipeline.behind import behind_in, look_at
from mdkc_action.pipeline.plan import Plan
from mdkc_action.pipeline.sites import site_files
from mdkc_action.publish.build import is_build, shows_page
from mdkc_action.publish.page import Body, Page, describe_page, page_body
from mdkc_action.repo.source import read_text
from mdkc_action.sites.model import Site
from mdkc_action.sites.navigation.configuration import Identity, identity, read_configuration
from mdkc_action.sites.navigation.folders import FRONT_KEYS
from mdkc_action.sites.navigation.order import Listed, in_navigation_order
from mdkc_action.sites.reading.files import ConfigurationError
from mdkc_action.workspace import Workspace


class StaleIndexError(MdkcError):
    """The index may hold a page or a passage that has been withdrawn since."""

    exit_code = Exit.STALE


class SitePage(NamedTuple):
    page: Page
    route: str
    """Its address, after that of the site."""
    body: Body
    groups: tuple[str, ...] = ()


class SiteContent(NamedTuple):
    base: str
    """The site's address, with its last slash."""
    identity: Identity
    language: str | None
    """The main language."""
    pages: list[SitePage]
    left_out: dict[str, list[str]]
    """The paths of the site's other pages, by the reason."""
    warnings: list[str]


def read_site(workspace: Workspace, name: str | None, folder: Path) -> SiteContent:
    """If `folder` is a build, the pages are only those that it shows."""
    documents = sorted(list_documents(workspace.store()))
    plan = look_at(workspace, all_cores=True)
    _refuse_stale(plan)
    every_page = [describe_page(records) for path in documents if (records := read_document(plan.store, path))]
    site, base = _choose_site(plan.sites.sites, every_page, name)
    pages: dict[str, SitePage] = {}
    left_out: dict[str, list[str]] = {}
    has_html = is_build(folder)
    for page in (page for page in every_page if page.site == site.name):
        url = f"{page.url}/" if f"{page.url}/" == base else page.url or ""
        route, records = url.removeprefix(base), read_document(plan.store, page.path)
        if not url.startswith(base) or {"#", "?"} & set(url):
            left_out.setdefault(f"with no address under {base}", []).append(page.path)
        elif _is_unlisted(page.path, plan):
            left_out.setdefault("that the site does not list", []).append(page.path)
        elif has_html and not shows_page(folder, unquote(route), [record["text"] for record in records]):
            left_out.setdefault(f"that the build in {folder} does not show", []).append(page.path)
        else:
            pages[page.path] = SitePage(page, route, page_body(records, page.title))
    names, ordered, warnings = _navigate(site, pages, plan)
    return SiteContent(base, names, _main_language(site, ordered), ordered, left_out, warnings)


def _refuse_stale(plan: Plan) -> None:
    for fault in plan.sites.faults:
        raise MdkcError(f"{fault.path}: {fault.cause}. Nothing is published until that can be read.")
    for path in behind_in(plan):
        raise StaleIndexError(f"{path}: the index is behind this document. Run mdkc-index, and then publish.")


def _is_unlisted(path: str, plan: Plan) -> bool:
    """`mdkc: true` puts a page that its site hides into the index. It does not ask for the page to be advertised."""
    text = normalise(read_text(plan.source, path) or "")
    front = read_front_matter(text, also=plan.sites.reads_key)
    unforced = {key: value for key, value in front.values.items() if key.lower() != "mdkc"}
    return unforced != front.values and bool(plan.sites.place(path, text, front._replace(values=unforced)).hidden)


def _choose_site(sites: list[Site], pages: list[Page], name: str | None) -> tuple[Site, str]:
    sizes = Counter(page.site for page in pages if page.site)
    if not sizes:
        raise MdkcError("No site was found, so no page has an address. Set site_url in mdkc.toml.")
    if name is not None and name not in sizes:
        raise MdkcError(f"--site: no site is called {name}. The sites are {', '.join(sorted(sizes))}.")
    name = name or sizes.most_common(1)[0][0]
    # Settings can divide a site into parts of one name, and the whole has the shortest address.
    addresses = [(site, url) for site in sites if site.name == name and (url := site.url or site.template_url)]
    if not addresses:
        raise MdkcError(f"The address of the site {name} is not known. Set site_url in mdkc.toml.")
    site, url = min(addresses, key=lambda pair: len(pair[1]))
    return site, url.rstrip("/") + "/"


def _navigate(site: Site, pages: dict[str, SitePage], plan: Plan) -> tuple[Identity, list[SitePage], list[str]]:
    files = site_files(plan.source)
    listed = []
    for path, own in pages.items():
        front = read_front_matter(normalise(read_text(plan.source, path) or ""), FRONT_KEYS)
        listed.append(Listed(path, own.page.title, own.route, front.values))
    names = Identity()
    try:
        config = read_configuration(site, files)
        names = identity(config)
        groups = in_navigation_order(site, config, listed, files)
    except ConfigurationError as error:
        return names, list(pages.values()), [f"{error}. Until then, pages are listed by path."]
    return names, [pages[path]._replace(groups=own) for path, own in groups.items()], []


def _main_language(site: Site, pages: list[SitePage]) -> str | None:
    sizes = Counter(own.page.language for own in pages if own.page.latest)
    declared = site.page_sets[0].language
    return declared if declared in sizes or not sizes else sizes.most_common(1)[0][0]
