"""The index that is published with a site: its published pages with their enrichment, and nothing of the repository."""

import zlib
from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any, cast

from mdkc_action.index.jsonl import encode
from mdkc_action.index.record import Enrichment, Lines, Record, content_hash_of
from mdkc_action.pipeline.records import link
from mdkc_action.publish.folder import Content
from mdkc_action.publish.page import without_controls

# A field that is added to the record is published as null until it is named here.
_PAGE_FIELDS = (
    "format",
    "section_path",
    "section_title",
    "title_borrowed",
    "anchor",
    "url",
    "language",
    "version",
    "latest",
    "content_types",
    "text",
    "embed_text",
    "token_estimate",
    "cut",
    "built",
    "chunker",
)
_ENRICHMENT_FIELDS = (
    "title",
    "summary",
    "keywords",
    "entities",
    "questions",
    "need",
    "key",
    "related_keys",
    "enriched_by",
    "enrichment_key",
    "context",
    "merge_key",
    "too_short",
)
_PART_FIELDS = ("place", "line_count", "cut")
_EMPTY_FIELDS: dict[str, Any] = {
    "source_blob": "",
    "includes": [],
    "uses": {},
    "withheld": 0,
    "gap": None,
    "fingerprint": "",
}
_SHOWN_METADATA = ("description",)  # llms.txt has it
_GZIP_FORMAT = zlib.MAX_WBITS + 16


def published_records(records: list[Record], path: str, lines: list[list[Lines]]) -> list[Record]:
    """`path` is that of the page's Markdown copy, and `lines` say where each chunk of each record is in it."""
    return link([_published(record, path, own) for record, own in zip(records, lines, strict=True)])


def compressed(pages: Iterable[list[Record]]) -> Content:
    """Unlike the gzip module, this notes no time, so the same pages give the same bytes."""
    compressor = zlib.compressobj(wbits=_GZIP_FORMAT)
    return [*(compressor.compress(encode(records)) for records in pages), compressor.flush()]


def _published(record: Record, path: str, lines: list[Lines]) -> Record:
    fields = _taken(record, _PAGE_FIELDS) | _enrichment(record) | _EMPTY_FIELDS
    parts = [
        _enrichment(part) | _taken(part, _PART_FIELDS) | own for part, own in zip(record["parts"] or (), cycle(lines))
    ]
    follows_from_copy = {
        "path": path,
        "start_line": min(own["start_line"] for own in lines),
        "end_line": max(own["end_line"] for own in lines),
        "content_hash": content_hash_of(fields["embed_text"]),
        "metadata": _taken(record["metadata"], _SHOWN_METADATA),
        "parts": parts or None,
    }
    return cast(Record, dict.fromkeys(Record.__annotations__) | fields | follows_from_copy)


def _enrichment(chunk: Enrichment) -> dict[str, Any]:
    """An error's text can name a private endpoint. That there was one stays, or each build would pay to see it."""
    return _taken(chunk, _ENRICHMENT_FIELDS) | {"enrichment_error": None if chunk["enrichment_error"] is None else ""}


def _taken(fields: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: _cleaned(fields[name]) for name in names if name in fields}


def _cleaned(value: Any) -> Any:
    if isinstance(value, str):
        return without_controls(value)
    if isinstance(value, list):
        return list(map(_cleaned, value))
    return _taken(value, value) if isinstance(value, dict) else value
