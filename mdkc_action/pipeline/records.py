"""Enriched chunks to records: the text to embed, then positions, ids and links."""

from hashlib import sha256
from typing import NamedTuple, cast

import orjson

from mdkc_action.chunking.chunk import Page
from mdkc_action.chunking.merge import EnrichedChunk
from mdkc_action.enrich.quoting import distinctive_words
from mdkc_action.enrich.reuse import paid_fields, said_in, words_of
from mdkc_action.index.record import (
    CHUNKER,
    FORMAT,
    STRUCTURE,
    Enrichment,
    Include,
    Record,
    content_hash_of,
    enrichments,
    is_paid,
)
from mdkc_action.markdown.prose import estimate_tokens

_REPEATED_INCLUDES = 20  # a longer list on every record would grow with the square of the page


class Provenance(NamedTuple):
    """Everything that decides a document's records, apart from its replies."""

    path: str
    source_blob: str
    includes: list[Include]
    fingerprint: str
    is_built: bool = False


def embed_text(section_title: str, text: str, enrichment: Enrichment, surroundings: str = "") -> str:
    """Structural fields are left out: they only repeat the chunk."""
    lines = [section_title, surroundings, enrichment["context"]]
    if enrichment["enriched_by"] != STRUCTURE:
        lines += [enrichment["title"], enrichment["summary"], *enrichment["questions"]]
        lines.append(", ".join(enrichment["keywords"]))
    prefix = "\n".join(filter(None, lines))
    return f"{prefix}\n\n{text}" if prefix else text


def assemble(chunks: list[EnrichedChunk], provenance: Provenance, page: Page) -> list[Record]:
    repeated = provenance.includes if len(provenance.includes) <= _REPEATED_INCLUDES else []
    place, title = page.placement, page.borrowed_title
    records: list[Record] = []
    for chunk, enrichment, parts, surroundings in chunks:
        borrows = bool(title) and "".join(chunk.section_path[:1]).casefold() != title.casefold()
        section_path = [title, *chunk.section_path] if borrows else list(chunk.section_path)
        section_title = " > ".join(section_path)
        embedded = embed_text(section_title, chunk.text, enrichment, surroundings)
        records.append(
            {
                "format": FORMAT,
                "chunk_id": "",
                "content_hash": content_hash_of(embedded),
                "path": provenance.path,
                "start_line": chunk.start_line,
                "end_line": chunk.end_line,
                "section_path": section_path,
                "section_title": section_title,
                "title_borrowed": borrows,
                "anchor": chunk.anchor,
                "url": chunk.url,
                "site": place.site,
                "language": place.language,
                "version": place.version,
                "latest": place.latest,
                "content_types": list(chunk.content_types),
                "text": chunk.text,
                "embed_text": embedded,
                "token_estimate": estimate_tokens(embedded),
                **enrichment,
                "metadata": page.metadata,
                "position_index": 0,
                "previous_chunk_id": None,
                "next_chunk_id": None,
                "cut": chunk.cut,
                "parts": parts,
                "built": provenance.is_built,
                "source_blob": provenance.source_blob,
                "includes": repeated if records else provenance.includes,
                "uses": {} if records else dict(page.uses),
                "withheld": 0 if records else len(page.withheld),
                "gap": None if records else page.gap,
                "chunker": CHUNKER,
                "fingerprint": provenance.fingerprint,
            }
        )
    return link(records)


def link(records: list[Record]) -> list[Record]:
    """Set one document's ids, positions and links, in place."""
    ordinals: dict[tuple[str, ...], int] = {}
    previous: Record | None = None
    for position, record in enumerate(records):
        section = tuple(record["section_path"])
        ordinal = ordinals[section] = ordinals.get(section, -1) + 1
        record["chunk_id"] = sha256(orjson.dumps((record["path"], section, ordinal))).hexdigest()[:32]
        record["position_index"] = position
        record["previous_chunk_id"] = previous["chunk_id"] if previous else None
        record["next_chunk_id"] = None
        if previous:
            previous["next_chunk_id"] = record["chunk_id"]
        previous = record
    return records


def agreed_records(sides: list[list[Record]], base: list[Record], path: str) -> list[Record]:
    """Valid, stale records for a merge that we cannot finish. They hold nothing that a side may yet withdraw."""
    first, *others = sides
    texts = set(map(_text_of, first)).intersection(*(map(_text_of, side) for side in others))
    words = words_of(first).intersection(*map(words_of, others))
    if first[0]["built"]:
        texts |= _edited_by_one_side(sides, base)
        words |= set().union(*map(words_of, sides)) - words_of(base)
    in_base = {record["content_hash"] for record in base}
    metadata = {
        key: value
        for key, value in first[0]["metadata"].items()
        if all(side[0]["metadata"].get(key) == value for side in others)
    }
    stale = {
        "path": path,
        "source_blob": "0" * len(first[0]["source_blob"]),
        "metadata": metadata,
        "includes": [],
        "uses": {},
    }
    kept: dict[tuple[object, ...], Record] = {}
    for side in sides:
        disputed = words_of(side) - words
        for record in side:
            text = _text_of(record)
            if text in texts and disputed.isdisjoint(distinctive_words(_said_about(record))):
                # The one with more replies wins, and then the one that was paid for again since the base.
                rivals = (kept.get(text, record), record)
                kept[text] = max(rivals, key=lambda one: (_answers(one), one["content_hash"] not in in_base))
    records = sorted(kept.values(), key=lambda record: record["start_line"])
    return link([cast("Record", record | stale) for record in records])


def _edited_by_one_side(sides: list[list[Record]], base: list[Record]) -> set[tuple[object, ...]]:
    """Find the texts in the sections that the other side left alone. A built page cannot be merged from source."""

    def by_section(records: list[Record]) -> dict[tuple[str, ...], set[tuple[object, ...]]]:
        found: dict[tuple[str, ...], set[tuple[object, ...]]] = {}
        for record in records:
            found.setdefault(tuple(record["section_path"]), set()).add(_text_of(record))
        return found

    before, after = by_section(base), list(map(by_section, sides))
    texts: set[tuple[object, ...]] = set()
    for section in set().union(*after) if base else ():
        edits = [side.get(section, set()) for side in after if side.get(section) != before.get(section)]
        texts.update(edits[0] if len(edits) == 1 else ())
    return texts


def _text_of(record: Record) -> tuple[object, ...]:
    return (record["text"], record["url"], record["anchor"], *record["section_path"])


def _said_about(record: Record) -> list[str]:
    said = [record["embed_text"]]
    for chunk in enrichments(record):
        said += [*said_in(paid_fields(chunk)), *chunk["related_keys"], chunk["context"] or "", chunk["merge_key"] or ""]
    return said


def _answers(record: Record) -> int:
    return sum((chunk["enriched_by"] != STRUCTURE) + is_paid(chunk) for chunk in enrichments(record))
