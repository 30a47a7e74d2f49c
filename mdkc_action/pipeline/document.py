"""One document's records, from its text and whatever enrichment is already known. No calls, no writes."""

import re
from collections.abc import Callable
from functools import cache, partial
from hashlib import sha256
from typing import NamedTuple

import orjson

from mdkc_action.cache.stamps import Stamp
from mdkc_action.chunking.chunk import Page, Sizes
from mdkc_action.chunking.merge import EnrichedChunk, restructure
from mdkc_action.config.settings import Settings
from mdkc_action.enrich.fields import known_fields
from mdkc_action.enrich.reuse import KnownReplies
from mdkc_action.errors import DocumentError, NotTextError, UnavailableError, page_errors
from mdkc_action.index.record import Include, Record
from mdkc_action.markdown.source import normalise
from mdkc_action.pipeline.records import Provenance, assemble
from mdkc_action.readers.front_matter import FrontMatter, read_front_matter
from mdkc_action.repo.source import Source, read_text
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.site_map import SiteMap

ReadFront = Callable[[], tuple[str, FrontMatter]]
"""Gives a file's text and its front matter."""

_NOTHING_KNOWN = KnownReplies()
_INCLUDED = "another page includes it"


class ParsedDocument(NamedTuple):
    """A document's chunks, and what they were made from."""

    page: Page
    provenance: Provenance
    placed_under: tuple[str, bool]
    """A key for all else that decided its records, and whether another page included it."""


@page_errors()
def parse_source(path: str, source: Source, settings: Settings, sites: SiteMap) -> ParsedDocument:
    """Raises `DocumentError` if its content is at fault, and `UnavailableError` if git, the disk or its site is."""
    if sites.is_unreadable(path):
        raise UnavailableError("its site's configuration cannot be read. Correct that first")
    page = _split(path, source, settings, sites)
    if page.chunks and path in sites.included and not page.placement.stands_alone:
        page = page._replace(chunks=[], warnings=[], placement=page.placement._replace(hidden=_INCLUDED))
    placed = sites.key(settings.fingerprint()), path in sites.included
    return ParsedDocument(page, provenance_of(path, page, source, settings), placed)


def _split(path: str, source: Source, settings: Settings, sites: SiteMap) -> Page:
    from mdkc_action.chunking.split import split_document  # a run with nothing to do never loads the parser

    # Whatever is wrong with a file that is no page is no concern of ours.
    if (reason := sites.hidden_by_path(path)) and not _may_ask_to_be_indexed(path, source):
        return Page([], {}, [], [], Placement(reason))
    check_name(path)
    sizes, read = chunk_sizes(settings), partial(read_text, source)
    try:
        return split_document(path, read(path) or "", sites, sizes, settings.metadata_keys, read)
    except NotTextError as error:
        return Page([], {}, [], [f"skipped, because {error}"], Placement(str(error)))


def chunk_sizes(settings: Settings) -> Sizes:
    return Sizes(settings.min_chars, settings.max_chars, settings.max_block_chars)


def check_name(path: str) -> None:
    if not path.isascii() and any("\udc80" <= character <= "\udcff" for character in path):
        raise DocumentError("its name is not UTF-8. Rename it")


def _may_ask_to_be_indexed(path: str, source: Source) -> bool:
    try:
        return bool(re.search(rb"(?i)mdkc\W{1,9}(?:true|yes|on)", source.read(path)))
    except DocumentError:
        return False


def front_reader(source: Source, path: str) -> ReadFront:
    """The file is read at most once, so its copies in other versions of the docs can share a reader."""

    @cache
    def read() -> tuple[str, FrontMatter]:
        text = normalise(read_text(source, path) or "")
        return text, read_front_matter(text)

    return read


@page_errors()
def place_again(
    path: str, fingerprint: str, has_includes: bool, read: ReadFront, settings: Settings, sites: SiteMap
) -> Placement | None:
    """Place a page without parsing it. Give None unless its records, with this fingerprint, would stay the same."""
    if not (sites.sites or sites.skip_when or path in sites.included):
        is_same = fingerprint == settings.fingerprint()
        return Placement(None) if is_same else None
    place = sites.place(path, *read())
    if place.hidden or (path in sites.included and not place.stands_alone):
        return None
    # Whether a page borrows a title depends on its text alone, so either answer that fits is the right one.
    fitting = (_fingerprint(place, title, has_includes, settings) for title in ("", place.title))
    return place if fingerprint in fitting else None


def placed_stamp(stamp: Stamp, place: Placement, placed_under: tuple[str, bool]) -> Stamp:
    """Note on a stamp what its page was placed under, and what came of that."""
    return stamp._replace(
        sites=placed_under[0],
        changes_at=place.changes_at.timestamp() if place.changes_at else None,
        is_included=placed_under[1],
        is_left_out=place.hidden is not None,
        is_in_doubt=place.is_in_doubt,
        address=place.url,
        lacks_address=bool(stamp.records and place.site and not place.url),
    )


@page_errors()
def build_document(parsed: ParsedDocument, settings: Settings, known: KnownReplies = _NOTHING_KNOWN) -> list[Record]:
    """The pipeline, the merge driver, eval and the Python API all get their records here."""
    page = parsed.page
    chunks = list(map(EnrichedChunk, page.chunks, known_fields(page.chunks, known, settings)))
    if settings.merge_keys:
        chunks = restructure(chunks, settings.max_merged_chars)
        keys = {chunk.enrichment["key"] for chunk in chunks}  # consolidation can merge a key away
        for position, chunk in enumerate(chunks):
            related = [key for key in chunk.enrichment["related_keys"] if key in keys]
            chunks[position] = chunk._replace(enrichment=chunk.enrichment | {"related_keys": related})
    return assemble(chunks, parsed.provenance, page)


def provenance_of(path: str, page: Page, source: Source, settings: Settings) -> Provenance:
    includes: list[Include] = [{"path": included, "blob": source.blob(included)} for included in page.includes]
    for include in includes:
        if include["path"] in page.included_whole:
            include["whole"] = True
    fingerprint = _fingerprint(page.placement, page.borrowed_title, bool(includes), settings)
    return Provenance(path, source.blob(path) or "", includes, fingerprint)


def _fingerprint(place: Placement, borrowed_title: str, has_includes: bool, settings: Settings) -> str:
    """Hash what shaped a page's records besides its text, and nothing that did not, such as an unused title."""
    facts = [place.site, place.language, place.version, not place.latest, place.url, place.style]
    if has_includes:
        facts += [place.syntax.docs_dir, ascii(settings.skip_when) if settings.skip_when else None]
    if not any(facts):
        return settings.fingerprint()
    return sha256(orjson.dumps([settings.fingerprint(), borrowed_title, *facts])).hexdigest()[:12]
