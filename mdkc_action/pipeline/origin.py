"""Where a run's documents come from. The steps of the pipeline are the same for source files and for a built site."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from mdkc_action.cache.stamps import Stamp
from mdkc_action.config.settings import Settings
from mdkc_action.pipeline.document import ParsedDocument
from mdkc_action.sites.site_map import SiteMap

Spread = Callable[[Callable[[Any], Any], list[Any]], Iterator[Any]]
"""Works like `map`, perhaps on several cores."""

_HELD_CHARS = 10_000_000


class Comparison(NamedTuple):
    """How the documents compare with their records."""

    origin: "Origin"
    """It now knows whatever comparing has taught it, such as which files are included in pages."""
    stale: dict[str, str]
    """Documents to build, and why."""
    confirmed: dict[str, Stamp]
    """New stamps for the documents whose records are still right, although something around them has changed."""
    dropped: Collection[str] = ()
    """Documents that cannot be built now, and whose records may hold text that has been withdrawn."""
    emptied: Collection[str] = ()
    """Built pages that had records and now have nothing to index, as after a build that failed."""


class Origin(Protocol):
    @property
    def documents(self) -> list[str]:
        """The files that may be pages, with those that turn out to be none."""

    @property
    def sites(self) -> SiteMap: ...

    @property
    def weight(self) -> int:
        """How much work a usual document is, counted in Markdown files."""

    def is_frozen(self, path: str) -> bool:
        """Whether a document may belong to a site whose configuration cannot be read."""

    def compare(
        self, wanted: list[str], stamps: dict[str, Stamp], parsed: "ParsedDocuments", spread: Spread
    ) -> Comparison:
        """Judge at least the `wanted` documents."""

    def parse(self, path: str) -> ParsedDocument:
        """Raises `DocumentError` if its content is at fault, and `UnavailableError` if git, the disk or its site is."""

    def is_current(self, parsed: ParsedDocument) -> bool:
        """Whether parsing the document again would give the same."""

    def stamp(self, stamp: Stamp, parsed: ParsedDocument) -> Stamp:
        """Note on a stamp what `compare` will need next time."""

    def is_withdrawn(self, parsed: ParsedDocument, settings: Settings) -> bool:
        """Whether these newer settings, or an edit since the run began, may have taken text from the document."""

    def text(self, path: str) -> str:
        """A document's Markdown, before it is chunked."""

    def successors(self, indexed: Collection[str]) -> Mapping[str, str]:
        """For each indexed document that came from the other origin, the document here at the same address."""


class ParsedDocuments:
    """What one run has parsed and will need again. Past a limit on its size, a document is parsed again instead."""

    def __init__(self) -> None:
        self._held: dict[str, ParsedDocument] = {}
        self._room = _HELD_CHARS

    def hold(self, parsed: ParsedDocument) -> None:
        if self._held.get(parsed.provenance.path) is not parsed:
            self._room -= sum(len(chunk.text) for chunk in parsed.page.chunks)
            if self._room > 0:
                self._held[parsed.provenance.path] = parsed

    def get(self, path: str, origin: Origin) -> ParsedDocument:
        held = self._held.get(path)
        return held if held and origin.is_current(held) else origin.parse(path)
