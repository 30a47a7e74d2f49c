"""The pages of a built site, as the origin of a run's documents.

A page whose bytes and surroundings are as the local cache last saw them is not converted. One whose Markdown has not
changed is not chunked.
"""

import posixpath
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from typing import NamedTuple

import orjson

from mdkc_action import __version__
from mdkc_action.built.head import HeadFacts
from mdkc_action.built.page import HtmlPage, read_page
from mdkc_action.built.selectors import Selectors
from mdkc_action.cache.stamps import Stamp
from mdkc_action.chunking.chunk import Page
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.index.record import CHUNKER
from mdkc_action.pipeline.built_site.hiding import Hiding
from mdkc_action.pipeline.built_site.matching import Matches
from mdkc_action.pipeline.built_site.places import Places
from mdkc_action.pipeline.document import ParsedDocument, check_name, chunk_sizes, placed_stamp
from mdkc_action.pipeline.origin import Comparison, ParsedDocuments, Spread
from mdkc_action.pipeline.records import Provenance
from mdkc_action.readers.files import within
from mdkc_action.repo.source import FolderSource, Source, blob_id
from mdkc_action.sites.model import Site
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.site_map import SiteMap

DEVELOPMENT = (
    "a development server wrote it, and such a build shows drafts. Delete the folder, and build for production"
)
_FEW = 50  # changed pages, whose chunks are worth keeping in memory so that they are converted only once
_NO_HTML = HtmlPage("", None, HeadFacts())


def has_marked_body(html: bytes) -> bool:
    return b"data-pagefind-body" in html and bool(re.search(rb"<\w[^<>]{0,2000}?\sdata-pagefind-body", html))


class _Converted(NamedTuple):
    html: HtmlPage
    place: Placement
    metadata: dict[str, object]
    provenance: Provenance


class _Verdict(NamedTuple):
    """What came of converting a page again."""

    confirmed: Stamp | None = None
    parsed: ParsedDocument | None = None
    is_emptied: bool = False
    """Whether the page itself now has nothing to index."""


@dataclass(frozen=True)
class BuiltPages:
    files: FolderSource
    documents: list[str]
    source: Source
    settings: Settings
    selectors: Selectors
    sites: SiteMap
    matches: Matches
    places: Places
    hiding: Hiding
    marks_bodies: bool
    """Whether the site marks its content for Pagefind, which then leaves out each page that has no such mark."""
    weight: int = 8

    @property
    def site(self) -> Site | None:
        return self.places.site

    def is_frozen(self, path: str) -> bool:
        return path in self._frozen

    def compare(
        self, wanted: list[str], stamps: dict[str, Stamp], parsed: ParsedDocuments, spread: Spread
    ) -> Comparison:
        stale = {path: "not in the index" for path in wanted if path not in stamps and not self.is_frozen(path)}
        known = [path for path in wanted if path in stamps]
        self.files.hash_at_once(known)
        unsure = [(path, stamps[path]) for path in known if stamps[path].sites != self._inputs(path)]
        judge = partial(self._judge, len(unsure) <= _FEW)
        confirmed, dropped, emptied = {}, [], []
        for (path, stamp), verdict in zip(unsure, spread(judge, unsure), strict=True):
            if verdict.confirmed:
                confirmed[path] = verdict.confirmed
            elif self.is_frozen(path):
                dropped.append(path)
            else:
                stale[path] = "changed since it was indexed"
                emptied += [path] if verdict.is_emptied and stamp.records else []
            if verdict.parsed:
                parsed.hold(verdict.parsed)
        return Comparison(self, stale, confirmed, dropped, emptied)

    @page_errors()
    def parse(self, path: str) -> ParsedDocument:
        if self.is_frozen(path):
            raise UnavailableError("a site's configuration cannot be read, and may hide it. Correct that first")
        return self._split(self._convert(path))

    def is_current(self, parsed: ParsedDocument) -> bool:
        return parsed.placed_under == (self._inputs(parsed.provenance.path), False)

    def stamp(self, stamp: Stamp, parsed: ParsedDocument) -> Stamp:
        return self._placed_stamp(stamp, parsed.provenance.path, parsed.page.placement)

    def is_withdrawn(self, parsed: ParsedDocument, settings: Settings) -> bool:
        path, names = parsed.provenance.path, ("include", "exclude", "skip_when", "keep_selector", "drop_selectors")
        if any(getattr(settings, name) != getattr(self.settings, name) for name in names):
            return True
        sources = filter(None, [self.matches.source_of(path).path, *(site.configuration for site in self.sites.sites)])
        return self.files.has_changed(path) or any(map(self.source.has_changed, sources))

    def text(self, path: str) -> str:
        return self._convert(path).html.markdown

    def successors(self, indexed: Collection[str]) -> Mapping[str, str]:
        matched = sorted(self.matches.by_page.items(), key=lambda item: item[0] in self.matches.exact)
        return {facts.path: page for page, facts in matched if facts.path in indexed}

    @cached_property
    def _frozen(self) -> set[str]:
        """The pages with a source in a site that cannot be read, and if those are the most, the pages with none."""
        folders, by_page = [folder for fault in self.sites.faults for folder in fault.folders], self.matches.by_page
        near = (page for page in by_page if any(within(by_page[page].path, folder) is not None for folder in folders))
        frozen = {page for page in near if self.sites.is_unreadable(by_page[page].path)}
        return frozen.union(set(self.documents) - by_page.keys() if 2 * len(frozen) > len(by_page) else ())

    @cached_property
    def _surroundings(self) -> bytes:
        ours = (
            __version__,
            CHUNKER,
            tuple(self.selectors),
            self.marks_bodies,
            self.sites.key(self.settings.fingerprint()),
        )
        return sha256(orjson.dumps((ours, self.places.inputs(), self.hiding.inputs()))).digest()

    def _inputs(self, path: str) -> str:
        """Hash all that a page's records follow from."""
        facts = self.matches.source_of(path)
        blobs = self.files.blob(path), self.source.blob(facts.path)
        states = path in self.matches.exact, self.hiding.reasons.get(path), self.is_frozen(path)
        return sha256(self._surroundings + orjson.dumps((blobs, tuple(facts), states))).hexdigest()[:16]

    def _judge(self, keeps_chunks: bool, item: tuple[str, Stamp]) -> _Verdict:
        path, stamp = item
        with suppress(DocumentError, UnavailableError), page_errors():
            if self.is_frozen(path):  # its address cannot be known now, so it is read with the one that it had
                is_same = self._convert(path, stamp.address).provenance.source_blob == stamp.source_blob
                return _Verdict(stamp._replace(sites=self._inputs(path)) if is_same else None)
            page = self._convert(path)
            is_alike = stamp.chunker == CHUNKER and stamp.fingerprint == page.provenance.fingerprint
            # A pinned hook and a newer Action must not fight.
            if stamp.source_blob == page.provenance.source_blob and (is_alike or stamp.chunker > CHUNKER):
                return _Verdict(self._placed_stamp(stamp, path, page.place))
            return _Verdict(None, self._split(page) if keeps_chunks else None, page.html.left_out is not None)
        return _Verdict(is_emptied=True)

    def _placed_stamp(self, stamp: Stamp, path: str, place: Placement) -> Stamp:
        placed = placed_stamp(stamp, place, (self._inputs(path), False))
        return placed._replace(lacks_address=bool(stamp.records and not place.url))

    def _convert(self, path: str, url: str | None = None) -> _Converted:
        check_name(path)
        facts, url = self.matches.source_of(path), url or self.places.address(path)
        html, hidden = self._read(path, url)
        place = Placement(hidden, is_in_doubt=facts.is_in_doubt) if hidden else self.places.place(path, url, html.head)
        metadata = (facts.metadata or {}) if path in self.matches.exact else {}
        # A page that opens with a title of its own borrows none, and `<title>` often names the site's release.
        title = "" if html.markdown.startswith("# ") else html.title
        shaping = title, metadata, place.url, place.site, place.language, place.version, place.latest
        fingerprint = sha256(orjson.dumps((self.settings.fingerprint(), shaping))).hexdigest()[:12]
        provenance = Provenance(path, blob_id(html.markdown.encode()), [], fingerprint, is_built=True)
        return _Converted(html, place, metadata, provenance)

    def _read(self, path: str, url: str | None) -> tuple[HtmlPage, str | None]:
        """Give a page less what its source hides, and the reason if it stays out."""
        if hidden := self.hiding.reasons.get(path):
            return _NO_HTML, hidden
        data = self.files.read(path)
        if self.marks_bodies and not has_marked_body(data):
            return _NO_HTML, "other pages are marked with `data-pagefind-body`, and it is not"
        # A relative link starts from the page's folder, even where its address has no last slash.
        is_folder = url and posixpath.basename(path) == "index.html" and not url.endswith(("/", ".html"))
        html = read_page(path, data, f"{url}/" if is_folder else url, self.selectors)
        if html.head.is_development:
            raise DocumentError(DEVELOPMENT)
        if html.left_out:
            return html, html.left_out.value
        markdown, hidden = self.hiding.apply(path, html.markdown, data)
        return html._replace(markdown=markdown), hidden

    def _split(self, converted: _Converted) -> ParsedDocument:
        from mdkc_action.built.chunks import split_page

        html, place, metadata, provenance = converted
        page = Page([], {}, [], [], place) if place.hidden else split_page(html, place, chunk_sizes(self.settings))
        return ParsedDocument(page._replace(metadata=metadata), provenance, (self._inputs(provenance.path), False))
