"""Stamps: what a run needs to know about a document's records, cached so that it need not read them."""

import os
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import orjson

from mdkc_action.cache.database import Database
from mdkc_action.config.settings import Settings
from mdkc_action.index.layout import Store
from mdkc_action.index.record import Include, Record, enrichments, is_paid, wants_calls

NO_RECORDS = 0  # the version of a document that gave none, such as a draft


class Stamp(NamedTuple):
    version: int
    source_blob: str
    includes: list[Include]
    chunker: int
    fingerprint: str
    records: int = 0
    paid: int = 0
    unenriched: int = 0
    without_context: int = 0
    without_merge_key: int = 0
    without_need: int = 0
    """Answers from before `need` and help requests were asked for."""
    site: str | None = None
    withheld: int = 0
    gap: str | None = None
    sites: str = ""
    """What the page was last placed under, from `SiteMap.key`. Records do not tell this or the fields below."""
    changes_at: float | None = None
    """When its embargo ends or it expires, in seconds since the epoch."""
    is_included: bool = False
    is_left_out: bool = False
    is_in_doubt: bool = False
    lacks_address: bool = False
    """True for a page of a site that has no address for it."""
    address: str | None = None
    asked_under: str = ""
    """A hash of all that the answers in `uses` were last found to follow from."""
    uses: str | None = None
    """The records' field of that name, as JSON, because it is seldom read."""

    def pending(self, settings: Settings) -> int:
        """How many chunks still want a call."""
        contexts = self.without_context if settings.contextual else 0
        return max(self.unenriched, contexts, self.without_merge_key if settings.consolidate_keys else 0)


def pack_uses(uses: Mapping[str, str | None]) -> str | None:
    return orjson.dumps(uses).decode() if uses else None


def stamp_records(records: list[Record], version: int) -> Stamp:
    first = records[0]
    chunks = [enrichment for record in records for enrichment in enrichments(record) if wants_calls(enrichment)]
    paid = [chunk for chunk in chunks if is_paid(chunk)]
    return Stamp(
        version,
        first["source_blob"],
        first["includes"],
        first["chunker"],
        first["fingerprint"],
        len(records),
        len(paid),
        len(chunks) - len(paid),
        len(chunks) - sum(chunk["context"] is not None for chunk in paid),
        len(chunks) - sum(chunk["merge_key"] is not None for chunk in paid),
        sum(chunk.get("need") is None and not chunk["enrichment_error"] for chunk in paid),
        first["site"],
        first["withheld"],
        first["gap"],
        address=first["url"] and first["url"].partition("#")[0],
        uses=pack_uses(first["uses"]),
    )


class StampCache:
    def __init__(self, database: Database, store: Store) -> None:
        self._database = database
        self._store = zlib.crc32(os.fsencode(store.location))

    def load(self, versions: Mapping[str, int]) -> dict[str, Stamp]:
        """The stamps that still describe the index."""
        rows = self._database.select("SELECT document, stamp FROM stamps WHERE store = ?", (self._store,))
        stamps = ((document, Stamp._make(orjson.loads(fields))) for document, fields in rows)
        return {document: stamp for document, stamp in stamps if stamp.version == versions.get(document, NO_RECORDS)}

    def save(self, stamps: Mapping[str, Stamp]) -> None:
        rows = ((self._store, document, orjson.dumps(tuple(stamp))) for document, stamp in stamps.items())
        self._database.write("REPLACE INTO stamps VALUES (?, ?, ?)", rows)

    def forget(self, documents: Iterable[str]) -> None:
        self._database.write(
            "DELETE FROM stamps WHERE store = ? AND document = ?", ((self._store, d) for d in documents)
        )
