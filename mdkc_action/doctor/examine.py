"""Gathers the findings for a whole repository, or the reason for one file."""

import posixpath
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import orjson

from mdkc_action.doctor.built import check_built
from mdkc_action.doctor.built_index import examine_build, why_page_is_out
from mdkc_action.doctor.findings import Finding, Findings, SiteFindings, editions_of
from mdkc_action.doctor.links import broken_links
from mdkc_action.doctor.pages import Examined, examine_file
from mdkc_action.doctor.unread import untracked_pages
from mdkc_action.extras import is_installed
from mdkc_action.markdown.source import is_markdown
from mdkc_action.markdown.withheld import Withheld
from mdkc_action.parallel import map_on_cores
from mdkc_action.pipeline.behind import look_at
from mdkc_action.pipeline.coverage import Gap, IndexedPage, measure_coverage
from mdkc_action.pipeline.plan import Plan
from mdkc_action.repo.links import linked_files
from mdkc_action.repo.selection import select_documents, why_not_selected
from mdkc_action.sites.gaps import GENERATED
from mdkc_action.sites.model import Site
from mdkc_action.sites.placement import Placement
from mdkc_action.workspace import Workspace


def examine(workspace: Workspace, built: Path | None = None) -> Findings:
    if workspace.built or workspace.has_built_index():
        return examine_build(workspace, built)
    plan = look_at(workspace, all_cores=True)
    examine_one = partial(examine_file, plan.source, workspace.settings, plan.sites, built is not None)
    files = {file.path: file for file in map_on_cores(examine_one, plan.documents, allowed=True)}
    pages = [file for file in files.values() if file.is_page]
    unselected = sorted(path for path in plan.source.paths() if is_markdown(path) and path not in files)
    owners = {page.path: plan.sites.site_of(page.path) for page in pages}
    sites = [_describe(site, [page.place for page in pages if owners[page.path] is site]) for site in plan.sites.sites]
    coverage, gaps = measure_coverage(plan, _as_indexed(files.values()))
    untracked = list(untracked_pages(plan))
    explained = {posixpath.splitext(finding.path)[0] for finding in untracked}
    found = Findings(
        sites=sorted(sites, key=lambda site: -site.pages),
        pages=len(pages),
        problems=[Finding(fault.path, fault.cause) for fault in plan.sites.faults]
        + [
            Finding(file.path, file.problem)
            for file in files.values()
            if file.problem and not plan.sites.is_unreadable(file.path)
        ],
        left_out=[Finding(file.path, file.place.hidden) for file in files.values() if file.place.hidden]
        + [Finding(path, _why_no_document(path, plan)) for path in unselected],
        withheld=[
            Finding(file.path, _settled_by(one), one.construct) for file in files.values() for one in file.withheld
        ],
        without_address=[Finding(page.path, _why_no_address(page, plan)) for page in pages if not page.place.url],
        not_read=[_explain(gap) for gap in gaps if gap.is_missing and gap.path not in explained] + untracked,
        partial=[_explain(gap) for gap in gaps if not gap.is_missing],
        coverage=coverage,
        template_syntax=[Finding(page.path, "it is not run", text) for page in pages for text in page.templates],
        broken_links=list(broken_links(files, plan.source.paths(), plan.sites)),
        built=check_built(built, plan.sites.sites, pages) if built else None,
    )
    if built and found.built and is_installed("selectolax", "html_to_markdown"):
        from mdkc_action.doctor.built_coverage import measure_against_build

        left_out = [finding.path for finding in found.left_out]
        found.built_coverage = measure_against_build(built, found.built, pages, left_out, plan)
    return found


def _as_indexed(files: Iterable[Examined]) -> dict[str, IndexedPage]:
    return {file.path: IndexedPage(file.is_page, file.gap, file.place.url) for file in files if not file.place.hidden}


def _explain(gap: Gap) -> Finding:
    if gap.cause == GENERATED:
        return Finding(gap.path, "the navigation lists it and git has no such file, so it may be generated")
    return Finding(gap.path, f"{gap.cause}, which only the built site gives; set `built`")


def _why_no_document(path: str, plan: Plan) -> str:
    settings, file = plan.workspace.settings, linked_files(plan.source).get(path)
    if file and select_documents([path], settings):
        return "it is a symbolic link to a file that is indexed, or left out, where it really is"
    return why_not_selected(path, settings)


def why_left_out(workspace: Workspace, path: str) -> str | None:
    """Say why a file has no records, or give None if it is no tracked Markdown or built page, or should have some."""
    if workspace.has_build():
        return why_page_is_out(look_at(workspace, all_cores=True, allow_mass_delete=True).origin, path)
    if workspace.built or workspace.has_built_index():
        return None
    plan = look_at(workspace, all_cores=True)
    if not is_markdown(path) or path not in plan.source.paths():
        return None
    if path not in plan.documents and not plan.sites.is_unreadable(path):
        return _why_no_document(path, plan)
    file = examine_file(plan.source, workspace.settings, plan.sites, False, path)
    if file.gap and not file.is_page:
        return f"its text comes from {file.gap}, which only the built site gives; set `built`"
    return file.problem or file.place.hidden


def _settled_by(withheld: Withheld) -> str:
    """Give the lines for the settings file. TOML reads a dotted key as nested tables, as `variables` takes them."""
    if not withheld.variables:
        return "no setting can settle it; to index what readers see, set `built`"
    keys = (".".join(map(_toml_key, name.split("."))) for name in withheld.variables)
    return "to settle it, give the value that the build has: " + " and ".join(
        f"`variables.{key} = false`" for key in keys
    )


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else orjson.dumps(name).decode()


def _describe(site: Site, own: list[Placement]) -> SiteFindings:
    return SiteFindings(
        site.name,
        site.generator.name or None,
        site.configuration,
        site.url,
        site.docs_dir,
        len(own),
        *editions_of(own),
        site.notes,
    )


def _why_no_address(page: Examined, plan: Plan) -> str:
    site = plan.sites.site_of(page.path)
    if site is None:
        return "it is outside every site" if plan.sites.sites else "no site was found; set site_url to have links"
    if not site.url:
        return "its site's address is not known; set site_url, in a [[sites]] table for any but the main site"
    return "its route is known only to its site's build, or the site does not serve it; url_template can give one"
