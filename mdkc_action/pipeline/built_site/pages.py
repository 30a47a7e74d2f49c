"""The pages of a built site, as the origin of a run's documents.

A page whose bytes and surroundings are as the local cache last saw them is not converted. One whose Markdown has not
changed is not chunked.
"""

import posixpath
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import orjson

from mdkc_action import __version__
from mdkc_action.built.head import HeadFacts
from mdkc_action.built.page import HtmlPage, Selectors, read_page
from mdkc_action.cache.stamps import Stamp
from mdkc_action.chunking.chunk import Page, Sizes
from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError, UnavailableError, page_errors
from mdkc_action.index.record import CHUNKER
from mdkc_action.pipeline.built_site.addresses import base_of
from mdkc_action.pipeline.built_site.matching import Matches, steps_of
from mdkc_action.pipeline.built_site.sources import SourceFacts
from mdkc_action.pipeline.document import ParsedDocument, check_name, placed_stamp
from mdkc_action.pipeline.origin import Comparison, ParsedDocuments, Spread
from mdkc_action.pipeline.records import Provenance
from mdkc_action.repo.source import FolderSource, Source, blob_id
from mdkc_action.sites.addresses import MAX_ADDRESS
from mdkc_action.sites.languages import language_tag
from mdkc_action.sites.model import PageSet, Site, Version
from mdkc_action.sites.placement import Placement
from mdkc_action.sites.reading.files import ancestors, within
from mdkc_action.sites.site_map import SiteMap

DEVELOPMENT = (
    "a development server wrote it, and such a build shows drafts. Delete the folder, and build for production"
)
_NOT_FOUND = "its source keeps a passage from assistants, and that cannot be found in the page"
_FEW = 50  # changed pages, whose chunks are worth keeping in memory so that they are converted only once
_NO_SOURCE = SourceFacts("", "", passages=[])
_NO_HTML = HtmlPage("", None, HeadFacts())
_NO_SET = PageSet("")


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
    folder: Path
    files: FolderSource
    documents: list[str]
    source: Source
    settings: Settings
    selectors: Selectors
    sites: SiteMap
    site: Site | None
    """The largest recognised site that is in the build."""
    base: str | None
    """The folder's address, with its last slash."""
    matches: Matches
    versions: dict[str, Version]
    unselected: dict[str, str]
    weight: int = 8

    def source_of(self, path: str) -> SourceFacts:
        return self.matches.by_page.get(path, _NO_SOURCE)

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
        sources = filter(None, [self.source_of(path).path, *(site.configuration for site in self.sites.sites)])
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
        frozen = {page for page in near if self.sites.is_held(by_page[page].path)}
        return frozen.union(set(self.documents) - by_page.keys() if 2 * len(frozen) > len(by_page) else ())

    @cached_property
    def _hidden_sources(self) -> dict[str, list[str]]:
        """The source files of the pages that are built and hidden, by the last step of their address."""
        found: dict[str, list[str]] = {}
        for page, facts in sorted(self.matches.by_page.items()):
            if (facts.hidden or page in self.unselected) and (steps := steps_of(page)) and steps != ("404",):
                found.setdefault(steps[-1], []).append(facts.path)
        return found

    @cached_property
    def _surroundings(self) -> bytes:
        sites = [self.sites.key(self.settings.fingerprint()), self.site and self.site.name]
        offsets = list(map(tuple, self.matches.sites.values()))
        hidden = [(name, list(map(self.source.blob, paths))) for name, paths in self._hidden_sources.items()]
        facts = [__version__, CHUNKER, tuple(self.selectors), self.base, self.versions, sites, offsets, hidden]
        return sha256(orjson.dumps(facts)).digest()

    def _inputs(self, path: str) -> str:
        """Hash all that a page's records follow from."""
        facts = self.source_of(path)
        own = (
            self.files.blob(path),
            self.source.blob(facts.path),
            tuple(facts),
            path in self.matches.exact,
            self.unselected.get(path),
        )
        return sha256(self._surroundings + orjson.dumps((own, self.is_frozen(path)))).hexdigest()[:16]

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
        facts, html = self.source_of(path), _NO_HTML
        check_name(path)
        url = url or self._address(path)
        hidden = self.unselected.get(path) or (facts.hidden and f"its source is left out: {facts.hidden}")
        if not hidden:
            # A relative link starts from the page's folder, even where its address has no last slash.
            is_folder = url and posixpath.basename(path) == "index.html" and not url.endswith(("/", ".html"))
            html = read_page(path, self.files.read(path), f"{url}/" if is_folder else url, self.selectors)
            if html.head.is_development:
                raise DocumentError(DEVELOPMENT)
            hidden = html.left_out.value if html.left_out else None
        if not hidden and (facts.passages != [] or self._hidden_sources):
            markdown = self._without_hidden_text(html.markdown, facts)
            html, hidden = html._replace(markdown=markdown or ""), _NOT_FOUND if markdown is None else None
        if not hidden and not html.markdown.strip():
            hidden = "its source hides all of its text"
        if hidden:
            place = Placement(hidden, is_in_doubt=facts.is_in_doubt and path not in self.unselected)
        else:
            place = self._place(path, url, html.head)
        metadata = facts.metadata or {} if path in self.matches.exact else {}
        edition = place.site, place.language, place.version, place.latest
        shaping = self.settings.fingerprint(), html.title, metadata, place.url, edition
        fingerprint = sha256(orjson.dumps(shaping)).hexdigest()[:12]
        return _Converted(
            html, place, metadata, Provenance(path, blob_id(html.markdown.encode()), [], fingerprint, True)
        )

    def _without_hidden_text(self, markdown: str, facts: SourceFacts) -> str | None:
        from mdkc_action.pipeline.built_site.passages import linked_names, without_excerpts, without_passages

        if linked := linked_names(markdown) & self._hidden_sources.keys():
            hidden = {name: "\n".join(map(self._source_text, self._hidden_sources[name])) for name in linked}
            markdown = without_excerpts(markdown, self._source_text(facts.path), hidden)
        if facts.passages is None:
            return None
        return without_passages(markdown, facts.passages) if facts.passages else markdown

    def _source_text(self, path: str) -> str:
        with suppress(DocumentError):
            return self.source.read(path).decode(errors="replace") if self.source.blob(path) else ""
        return ""

    def _split(self, converted: _Converted) -> ParsedDocument:
        from mdkc_action.built.chunks import split_page

        (html, place, metadata, provenance), settings = converted, self.settings
        sizes = Sizes(settings.min_chars, settings.max_chars, settings.max_block_chars)
        page = Page([], {}, [], [], place) if place.hidden else split_page(html, place, sizes)
        return ParsedDocument(page._replace(metadata=metadata), provenance, (self._inputs(provenance.path), False))

    def _address(self, path: str) -> str | None:
        """A page keeps the form of address that its site gives it, such as one without `.html`."""
        facts = self.source_of(path)
        if facts.url and path in self.matches.exact and (facts.has_own_host or base_of(facts.url, path) == self.base):
            return facts.url
        route = path.removesuffix("index.html") if posixpath.basename(path) == "index.html" else path
        url = self.base and self.base + quote(route, "/:@!$&'*+,;=")
        return url if url and len(url) <= MAX_ADDRESS else None

    def _place(self, path: str, url: str | None, head: HeadFacts) -> Placement:
        facts, is_exact = self.source_of(path), path in self.matches.exact
        own_language = language_tag(head.language)
        # The settings may describe files that are in no known site.
        if is_exact or (facts.path and not facts.site):
            language, version = facts.language or own_language, Version(version=facts.version, latest=facts.latest)
        else:
            page_set = self._page_set(path)
            language = own_language or page_set.language
            version = Version(version=page_set.version, latest=page_set.latest)
        if not version["version"]:
            in_folder = next((self.versions[folder] for folder in ancestors(path) if folder in self.versions), None)
            version = in_folder or Version(version=head.version, latest=version["latest"])
        site = facts.site if is_exact else self.site.name if self.site else None
        name = next(reversed(steps_of(path)), "index")
        return Placement(None, None, site, language, version["version"], version["latest"], url, name)

    def _page_set(self, path: str) -> PageSet:
        """Find the part of the site among whose addresses a page with no source lies."""
        if not self.site:
            return _NO_SET
        folder, start = self.matches.sites[self.site.name or ""]
        route = "/".join([*start, *steps_of(path)[len(folder) :], ""])
        around = [one for one in self.site.page_sets if one.prefix is not None and route.startswith(one.prefix.lower())]
        return max(around, key=lambda one: len(one.prefix or ""), default=_NO_SET)
