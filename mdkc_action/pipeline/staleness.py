"""Which documents have records that a build would now make differently, and why."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mdkc_action.cache.stamps import Stamp
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.index.record import CHUNKER, Include
from mdkc_action.pipeline.answers import check_answers
from mdkc_action.pipeline.document import ParsedDocument, front_reader, parse_source, place_again, placed_stamp
from mdkc_action.pipeline.origin import ParsedDocuments, Spread
from mdkc_action.repo.source import Source, read_text
from mdkc_action.sites.site_map import SiteMap

_OTHER_PLACE = "indexed with other settings, or its site has changed"


class Staleness(NamedTuple):
    reasons: dict[str, str]
    confirmed: dict[str, Stamp]
    """New stamps for the documents whose records are still right, although something about the sites has changed."""
    sites: SiteMap
    """It now knows which files are included in pages."""


class _Inputs(NamedTuple):
    source: Source
    settings: Settings


def find_stale(
    documents: list[str],
    stamps: dict[str, Stamp],
    source: Source,
    settings: Settings,
    sites: SiteMap,
    parsed: ParsedDocuments,
    spread: Spread,
) -> Staleness:
    """Compare content first, then what the sites say of each page, and last which files the pages include."""
    inputs = _Inputs(source, settings)
    free = [path for path in documents if not sites.is_unreadable(path)] if sites.faults else documents
    reasons = {path: reason for path in free if (reason := _changed_content(path, stamps.get(path), source))}
    # A pinned hook and a newer Action must not fight.
    current = {path: stamps[path] for path in free if path not in reasons and stamps[path].chunker == CHUNKER}

    key = sites.key(settings.fingerprint())
    now = sites.now.timestamp()
    unsure = [path for path, stamp in current.items() if stamp.sites != key or (stamp.changes_at or now + 1) <= now]
    confirmed = _confirm(unsure, current, sites, inputs, spread)
    reasons |= {path: _OTHER_PLACE for path in unsure if path not in confirmed}

    current = _without(current | confirmed, reasons)
    changed, checked = check_answers(current, source, sites, spread)
    reasons |= changed
    confirmed |= checked

    includers = {path for path, stamp in stamps.items() if stamp.includes and path not in reasons}
    known = {path: stamps[path] for path in includers.intersection(documents)}
    sites = replace(sites, included=_included(known, list(reasons), sites, inputs, parsed, spread))
    current = _without(current | confirmed, reasons)
    unsure = [path for path, stamp in current.items() if stamp.is_included != (path in sites.included)]
    confirmed |= (again := _confirm(unsure, current, sites, inputs, spread))
    reasons |= {path: "a page has begun or ceased to include it" for path in unsure if path not in again}
    return Staleness(reasons, _without(confirmed, reasons), sites)


def _without(stamps: dict[str, Stamp], paths: Collection[str]) -> dict[str, Stamp]:
    kept = stamps.copy()
    for path in paths:
        kept.pop(path, None)
    return kept


def _changed_content(path: str, stamp: Stamp | None, source: Source) -> str | None:
    if stamp is None:
        return "not in the index"
    if stamp.source_blob != source.blob(path):
        return "changed since it was indexed"
    for include in stamp.includes:
        if include["blob"] != source.blob(include["path"]):
            return f"includes {include['path']}, which changed"
    return "indexed by an older version" if stamp.chunker < CHUNKER else None


def _confirm(
    paths: list[str], stamps: dict[str, Stamp], sites: SiteMap, inputs: _Inputs, spread: Spread
) -> dict[str, Stamp]:
    """Stamp again the pages that would be placed as they were. That takes their front matter, and no parse."""
    by_blob: dict[str, list[str]] = {}
    for path in paths:
        if stamps[path].records:
            by_blob.setdefault(stamps[path].source_blob, []).append(path)
    found = spread(partial(_confirm_copies, stamps, sites, inputs), list(by_blob.values()))
    return {path: stamp for confirmed in found for path, stamp in confirmed.items()}


def _confirm_copies(stamps: dict[str, Stamp], sites: SiteMap, inputs: _Inputs, copies: list[str]) -> dict[str, Stamp]:
    """These pages have the same text, as most do in a site with many versions."""
    read, key = front_reader(inputs.source, copies[0]), sites.key(inputs.settings.fingerprint())
    confirmed = {}
    for path in copies:
        stamp = stamps[path]
        with suppress(DocumentError, UnavailableError):
            if place := place_again(path, stamp.fingerprint, bool(stamp.includes), read, inputs.settings, sites):
                confirmed[path] = placed_stamp(stamp, place, (key, path in sites.included))
    return confirmed


def _included(
    known: dict[str, Stamp], stale: list[str], sites: SiteMap, inputs: _Inputs, parsed: ParsedDocuments, spread: Spread
) -> frozenset[str]:
    """Find the files that some page includes whole. Two that include each other both stay pages."""
    shown = {path: _whole(stamp.includes) for path, stamp in known.items()}
    for found in spread(partial(_parse_includer, sites, inputs), stale):
        if found:
            parsed.hold(found)
            shown[found.provenance.path] = _whole(found.provenance.includes)
    pairs = ((page, file) for page, files in shown.items() for file in files if page not in shown.get(file, ()))
    return frozenset(file for page, file in pairs if sites.stands_for(page, file))


def _whole(includes: list[Include]) -> Collection[str]:
    return {include["path"] for include in includes if include.get("whole")}


def _parse_includer(sites: SiteMap, inputs: _Inputs, path: str) -> ParsedDocument | None:
    from mdkc_action.expansion.includes import may_include_markdown

    with suppress(DocumentError, UnavailableError):  # building it will report that
        if may_include_markdown(read_text(inputs.source, path) or ""):
            return parse_source(path, inputs.source, inputs.settings, sites)
    return None
