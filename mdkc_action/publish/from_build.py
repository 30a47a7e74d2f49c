"""The pages of an index that comes from a built site, in the order of that site's own menus."""

import posixpath
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from mdkc_action.built.head import read_head
from mdkc_action.built.navigation import in_menu_order, site_name
from mdkc_action.errors import MdkcError
from mdkc_action.pipeline.behind import look_at
from mdkc_action.pipeline.built_site.addresses import base_of
from mdkc_action.pipeline.built_site.matching import Matches, match_sources
from mdkc_action.pipeline.built_site.pages import BuiltPages
from mdkc_action.pipeline.built_site.sources import describe_sources, is_page_source
from mdkc_action.pipeline.plan import open_source
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.publish.editions import editions_of
from mdkc_action.publish.page import ListedPage
from mdkc_action.publish.site import (
    SiteContent,
    SitePage,
    collect_pages,
    describe_pages,
    pages_of_site,
    refuse_stale,
    refuse_unreadable,
)
from mdkc_action.sites.menus import Identity
from mdkc_action.workspace import Workspace


def read_built_site(workspace: Workspace, name: str | None, build: Path | None) -> SiteContent:
    """The index is held against the folder that `built` names, or else against the build that is published into."""
    store = workspace.store()
    pages = pages_of_site(describe_pages(store), name) if name else describe_pages(store)
    folder = workspace.built or (build.resolve() if build else None)
    origin = _checked_against(workspace, folder) if folder else None
    matches = origin.matches if origin else _match_without_folder(workspace, pages)

    def is_unlisted(path: str) -> bool:
        source = matches.by_page.get(path)
        return bool(source and (source.is_forced or source.hidden))

    other_build = build if build and build.resolve() != folder else None
    content = collect_pages(store, pages, _base(pages), is_unlisted, other_build)
    content = content._replace(language=_main_language(content.pages))
    if not origin:
        advice = "Publish into the build's folder, or name it with --built."
        return content._replace(warnings=(f"With no build at hand, pages are listed by path. {advice}",))
    content = content._replace(pages=_in_order(content, origin))
    return content._replace(identity=_identity(content, origin))


def _checked_against(workspace: Workspace, folder: Path) -> BuiltPages:
    plan = look_at(replace(workspace, built=folder), all_cores=True)
    refuse_stale(plan)
    assert isinstance(plan.origin, BuiltPages)
    return plan.origin


def _match_without_folder(workspace: Workspace, pages: list[ListedPage]) -> Matches:
    """The sources may have hidden a page since the last build."""
    source, settings = open_source(workspace), workspace.settings
    sites = find_sites(source, settings)
    refuse_unreadable(sites)
    sources = describe_sources(sorted(filter(is_page_source, source.paths())), source, settings, sites)
    return match_sources([page.path for page in pages], sources)


def _base(pages: list[ListedPage]) -> str:
    bases = Counter(base for page in pages if page.url and (base := base_of(page.url, page.path)))
    if not bases:
        raise MdkcError("The built site does not say where it is served. Set site_url, and run mdkc-index again.")
    return bases.most_common(1)[0][0]


def _main_language(pages: list[SitePage]) -> str | None:
    """Give that of the pages nearest to the site's own address, where translations are in folders of their own."""
    latest = [own for own in pages if own.page.latest and own.page.language]
    depth = min((own.route.count("/") for own in latest), default=0)
    nearest = {own.page.language for own in latest if own.route.count("/") == depth}
    sizes = Counter(own.page.language for own in latest if own.page.language in nearest)
    return sizes.most_common(1)[0][0] if sizes else None


def _in_order(content: SiteContent, origin: BuiltPages) -> list[SitePage]:
    """Each language and version has its own menus, and its own home page in the folder that holds it."""
    ordered = []
    for edition in (edition for edition in editions_of(content) if edition.pages):
        folder = posixpath.join(posixpath.commonpath([posixpath.dirname(own.page.path) for own in edition.pages]), "")
        pages = {own.page.path.removeprefix(folder): own for own in edition.pages}
        groups = in_menu_order(pages, content.base + quote(folder), _reader(origin, folder))
        ordered += [pages[path]._replace(groups=own) for path, own in groups.items()]
    return ordered


def _reader(origin: BuiltPages, folder: str = "") -> Callable[[str], bytes | None]:
    return lambda path: origin.files.read(folder + path) if folder + path in origin.files.paths() else None


def _identity(content: SiteContent, origin: BuiltPages) -> Identity:
    """A configuration names the site best. Without one, the pages' titles and the home page's description do."""
    named, read = origin.site.identity if origin.site else Identity(), _reader(origin)
    pages = [own.page.path for own in editions_of(content)[0].pages]
    home = read_head(read("index.html") or b"" if "index.html" in pages else b"")
    return Identity(named.title or site_name(pages, read), named.description or home.description)
