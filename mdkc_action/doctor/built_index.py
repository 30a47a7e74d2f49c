"""What `doctor` says of an index that comes from a built site. It needs the build only to say why a page is out."""

from functools import partial
from pathlib import Path

from mdkc_action.built.left_out import LeftOut
from mdkc_action.doctor.built import check_links
from mdkc_action.doctor.findings import BuildFindings, Finding, Findings, editions_of
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.index.reader import read_index
from mdkc_action.parallel import map_on_cores
from mdkc_action.pipeline.behind import look_at
from mdkc_action.pipeline.origin import Origin
from mdkc_action.pipeline.report import Coverage
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.routes import home_page
from mdkc_action.workspace import Workspace

_NO_ADDRESS = "no site, canonical link or sitemap gives the build's address; set site_url"
_JAVASCRIPT = "it is empty until JavaScript runs; have the build render it, or index the source"


def examine_build(workspace: Workspace, against: Path | None) -> Findings:
    found = Findings()
    if workspace.has_build():
        places = _examine_pages(workspace, found)
    else:
        places = {
            one["path"]: Placement(None, None, one["site"], one["language"], one["version"], one["latest"], one["url"])
            for one in read_index(workspace.store())
        }
    found.pages = len(places)
    found.coverage = Coverage(len(places), missing={"JavaScript": len(found.not_read)} if found.not_read else {})
    found.without_address = [Finding(path, _NO_ADDRESS) for path, place in places.items() if not place.url]
    top = home_page(places)
    home = places[top].url if top else None
    folder = workspace.settings.built if workspace.has_build() else None
    found.build = BuildFindings(folder, home and home.partition("#")[0], *editions_of(list(places.values())))
    if against:
        records = read_index(workspace.store())
        links = dict.fromkeys((one["path"], one["path"], one["url"] or f"#{one['anchor'] or ''}") for one in records)
        found.built = check_links(against, {None: list(links)})
    return found


def why_page_is_out(origin: Origin, path: str) -> str | None:
    place = _place(origin, path) if path in origin.documents else Placement(None)
    return place if isinstance(place, str) else place.hidden


def _examine_pages(workspace: Workspace, found: Findings) -> dict[str, Placement]:
    """Note each page that stays out, and give the places of the others."""
    plan, places = look_at(workspace, all_cores=True, allow_mass_delete=True), {}
    found.problems += [Finding(fault.path, fault.cause) for fault in plan.sites.faults]
    paths = [path for path in plan.origin.documents if not plan.origin.is_frozen(path)]
    examined = map_on_cores(partial(_place, plan.origin), paths, allowed=True, weight=plan.origin.weight)
    for path, place in zip(paths, examined, strict=True):
        if isinstance(place, str):
            found.problems.append(Finding(path, place))
        elif place.hidden == LeftOut.NEEDS_JAVASCRIPT:
            found.not_read.append(Finding(path, _JAVASCRIPT))
        elif place.hidden:
            found.left_out.append(Finding(path, place.hidden))
        else:
            places[path] = place
    return places


def _place(origin: Origin, path: str) -> Placement | str:
    """Give a page's place, or why it cannot be read."""
    try:
        page = origin.parse(path).page
    except (DocumentError, UnavailableError) as error:
        return str(error)
    return page.placement if page.chunks else Placement(page.placement.hidden or "it has no text")
