"""Reads what a built folder and its sources say about the site as a whole, and refuses a folder that is no build."""

from contextlib import suppress
from pathlib import Path

from mdkc_action.built.head import HeadFacts, read_head
from mdkc_action.built.selectors import Selectors
from mdkc_action.cache.database import Database
from mdkc_action.errors import DocumentError, MdkcError, SettingsError, UnavailableError, page_errors
from mdkc_action.index.layout import is_built_page
from mdkc_action.pipeline.built_site.addresses import find_base
from mdkc_action.pipeline.built_site.hiding import Hiding
from mdkc_action.pipeline.built_site.matching import match_sources
from mdkc_action.pipeline.built_site.pages import DEVELOPMENT, BuiltPages, has_marked_body
from mdkc_action.pipeline.built_site.places import Places
from mdkc_action.pipeline.built_site.selection import refuse_idle_exclusions, unselected_pages
from mdkc_action.pipeline.built_site.sources import describe_sources, is_page_source
from mdkc_action.pipeline.built_site.versions import find_versions
from mdkc_action.pipeline.origin import Spread
from mdkc_action.repo.source import FolderSource, Source, WithUntracked
from mdkc_action.sites.routes import home_page
from mdkc_action.sites.site_map import SiteMap
from mdkc_action.workspace import Workspace

_SAMPLE = 8
_OUTPUT_NAMES = frozenset({"_build", "build", "html", "dirhtml", "_site", "site", "dist"})


def open_built_pages(
    workspace: Workspace,
    folder: Path,
    tracked: Source,
    untracked: list[str],
    sites: SiteMap,
    cache: Database,
    spread: Spread,
    may_be_empty: bool,
) -> BuiltPages:
    settings = workspace.settings
    selectors = Selectors(settings.keep_selector, (", ".join(settings.drop_selectors),) * bool(settings.drop_selectors))
    selectors.check()
    files = FolderSource(folder)
    pages = sorted(filter(is_built_page, files.paths()))
    for name, error in files.unlisted.items() if folder.is_dir() else ():
        raise MdkcError(f"{folder / name}: cannot be read ({error.strerror}). Make it readable, or move it away.")
    if pages or not may_be_empty:
        _refuse_other_folder(folder, files, pages)
    heads = _sample_heads(files, pages)
    for page in (page for page, head in heads.items() if head.is_development):
        raise MdkcError(f"{folder / page}: {DEVELOPMENT}. Nothing was changed.")

    inside = folder.relative_to(workspace.root).as_posix() + "/" if folder.is_relative_to(workspace.root) else ""
    source = _with_untracked(workspace, tracked, untracked, sites, inside)
    paths = sorted(path for path in source.paths() if _is_source(path, inside))
    sources = describe_sources(paths, source, settings, sites, cache, spread)
    matches = match_sources(pages, sources)
    refuse_idle_exclusions(pages, inside, sources, matches, tracked, settings)
    unselected = unselected_pages(pages, matches, settings)
    if settings.include and pages and len(unselected) == len(pages):
        raise SettingsError(
            "include: it chooses no built page. Write the pages' paths under the built folder, or remove it."
        )
    site = next((site for name in matches.sites for site in sites.sites if site.name == name), None)
    base = find_base(files, pages, heads, matches, site, settings)
    places = Places(matches, site, base, find_versions(folder, files, pages))
    hiding = Hiding(source, matches, unselected)
    marks_bodies = not selectors.keep and _marks_bodies(files, pages, list(heads))
    return BuiltPages(files, pages, source, settings, selectors, sites, matches, places, hiding, marks_bodies)


def _refuse_other_folder(folder: Path, files: FolderSource, pages: list[str]) -> None:
    """The folder above a build would give every page a wrong address."""
    if not pages:
        state = (
            "holds no HTML pages but symbolic links, which are not followed" if files.links else "holds no HTML pages"
        )
        cause = state if folder.is_dir() else "no such folder"
        raise MdkcError(f"{folder}: {cause}. Build the site, and name the folder that it writes. Nothing was changed.")
    homes = sorted((page.split("/")[:-1] for page in pages if f"/{page}".endswith("/index.html")), key=len)
    is_alone = len(homes) == 1 or (len(homes) > 1 and len(homes[1]) > len(homes[0]))
    if is_alone and homes[0] and _OUTPUT_NAMES.issuperset(homes[0]):
        raise MdkcError(
            f"{folder}: the site seems to start further in. Name {folder.joinpath(*homes[0])}. Nothing was changed."
        )


def _is_source(path: str, folder: str) -> bool:
    """A build may hold copies of its sources. Where it is the whole repository, its HTML is no source."""
    is_in_build = is_built_page(path) if folder == "./" else bool(folder) and path.startswith(folder)
    return not is_in_build and is_page_source(path)


def _with_untracked(workspace: Workspace, tracked: Source, untracked: list[str], sites: SiteMap, folder: str) -> Source:
    """A build shows the files that git does not track too, so what they hide has to be known."""
    if not workspace.repository:
        return tracked
    folders = sorted({page_set.folder for site in sites.sites for page_set in site.page_sets} - {""})
    ignored = workspace.repository.ignored_files(folders) if folders else []
    # HTML that git does not track is another build's.
    paths = [path for path in untracked + ignored if _is_source(path, folder) and not is_built_page(path)]
    return WithUntracked(tracked, workspace.root, paths)


def _marks_bodies(files: FolderSource, pages: list[str], sample: list[str]) -> bool:
    """Every page is worth searching only where Pagefind has run."""
    has_run = any(path.endswith("pagefind/pagefind-entry.json") for path in files.paths())
    for page in pages if has_run else sample:
        with suppress(DocumentError, UnavailableError):
            if has_marked_body(files.read(page)):
                return True
    return False


def _sample_heads(files: FolderSource, pages: list[str]) -> dict[str, HeadFacts]:
    """Read the heads of the home page and of a few others, spread over the site."""
    home = home_page(pages)
    heads = {}
    for page in [home, *pages[:: len(pages) // _SAMPLE + 1]] if home else []:
        with suppress(DocumentError, UnavailableError), page_errors():
            heads[page] = read_head(files.read(page))
    return heads
