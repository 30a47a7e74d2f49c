"""How much of a site an index from source holds, and what it lacks."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from mdkc_action.cache.stamps import Stamp
from mdkc_action.pipeline.plan import Plan
from mdkc_action.pipeline.report import Coverage
from mdkc_action.readers.files import within
from mdkc_action.repo.selection import matcher, select_documents
from mdkc_action.sites.gaps import FORMATS, GENERATED, OPENAPI, UnreadGenerator, generated_pages, unread_generators
from mdkc_action.sites.likely_pages import likely_pages
from mdkc_action.sites.patterns import chooses
from mdkc_action.sites.site_map import SiteMap


class Gap(NamedTuple):
    path: str
    cause: str
    is_missing: bool = True
    """False where the index has a part of the page."""


class IndexedPage(NamedTuple):
    """It has the fields of a stamp that matter here."""

    records: int
    gap: str | None
    address: str | None


def measure_coverage(plan: Plan, pages: Mapping[str, IndexedPage | Stamp]) -> tuple[Coverage, list[Gap]]:
    """`pages` has each document that is not left out."""
    sites = plan.sites
    unread = unread_generators(sites.files, sites.sites)
    if unread and not any(site.generator.name or site.docs_dir for site in sites.sites):
        likely = likely_pages(sites.files)
        pages = {path: page for path, page in pages.items() if chooses(likely, path)}
    gaps = [Gap(path, page.gap, not page.records) for path, page in pages.items() if page.gap]
    gaps += [*_in_other_formats(plan, unread), *_without_source(plan)]
    coverage = Coverage(
        whole=sum(1 for page in pages.values() if page.records and not page.gap),
        partial=dict(Counter(gap.cause for gap in gaps if not gap.is_missing).most_common()),
        missing=dict(Counter(gap.cause for gap in gaps if gap.is_missing).most_common()),
        uncounted=sorted({cause for site in sites.sites for cause in generated_pages(site, sites.files)}),
        unread_generators=list(map(str, unread)),
        has_site=any(site.generator.traits.is_known for site in sites.sites),
        guessed_address=_guessed_address(sites, pages),
    )
    return coverage, gaps


def _guessed_address(sites: SiteMap, pages: Mapping[str, IndexedPage | Stamp]) -> str | None:
    """Give an address from the middle of the site, since that of a home page is right under any guess."""
    guessed = [site for site in sites.sites if not site.generator.name and not site.url_template]
    paths = [path for path, page in pages.items() if guessed and page.address and sites.site_of(path) in guessed]
    paths.sort(key=lambda path: (path.count("/"), path))
    return pages[paths[len(paths) // 2]].address if paths else None


def _in_other_formats(plan: Plan, unread: list[UnreadGenerator]) -> Iterator[Gap]:
    """Each file is judged as if it were Markdown. Outside a site, it counts under a generator that is not read."""
    sites, extensions = plan.sites, tuple(FORMATS)
    files = {posixpath.splitext(path)[0] + ".md": path for path in plan.source.paths() if path.endswith(extensions)}
    folders = [posixpath.dirname(generator.path) for generator in unread]
    is_excluded = matcher(plan.workspace.settings.exclude, "exclude")
    for as_markdown in sorted(select_documents(files, plan.workspace.settings)):
        path, site = files[as_markdown], sites.site_of(as_markdown)
        extension = posixpath.splitext(path)[1]
        if site and (site.docs_dir or site.generator.name):
            is_page = extension in site.generator.traits.other_formats and not sites.hidden_by_path(path)
        else:
            is_page = any(within(path, folder) is not None for folder in folders) and not re.search(
                r"/[_.]", f"/{path}"
            )
        if is_page and not is_excluded(path) and plan.source.blob(as_markdown) is None:
            yield Gap(path, FORMATS[extension])


def _without_source(plan: Plan) -> Iterator[Gap]:
    """Find the pages that the navigation lists and that there is no file for."""
    sites = [site for site in plan.sites.sites if site.generator.traits.navigation_names_files]
    present = {path.rpartition(".")[0] for path in chain(plan.source.paths(), plan.status.untracked)} if sites else ()
    for stem in (stem for site in sites for stem in site.entries):
        if ":" not in stem and stem not in present and not plan.sites.files.has_folder(stem):
            yield Gap(stem, OPENAPI if re.search(r"\b(?:GET|PUT|POST|PATCH|DELETE) /", stem) else GENERATED)
