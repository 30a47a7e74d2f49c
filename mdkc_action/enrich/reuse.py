"""Find what was already paid for. Every reply has a key made from content alone, never from a file's name."""

from collections.abc import Callable, Collection, Iterable
from hashlib import sha256
from typing import Any

import orjson

from mdkc_action.index.record import Enrichment, Record, enrichments, is_paid

Replies = dict[str, Any]
"""By key: a chunk's paid fields, a chunk's context, or a document's map from keys to consolidated keys."""

Lookup = Callable[[Collection[str]], Replies]

PAID_FIELDS = (
    "title",
    "summary",
    "keywords",
    "entities",
    "questions",
    "key",
    "related_keys",
    "enriched_by",
    "enrichment_key",
    "enrichment_error",
)


def context_key(enrichment_key: str) -> str:
    return f"context:{enrichment_key}"


def consolidation_key(keys: Iterable[str]) -> str:
    return "keys:" + sha256(orjson.dumps(sorted(set(keys)))).hexdigest()[:32]


def paid_fields(enrichment: Enrichment) -> dict[str, Any]:
    return {name: enrichment[name] for name in PAID_FIELDS}  # type: ignore[literal-required]


def has_failed(reply: Any) -> bool:
    return isinstance(reply, dict) and "enrichment_key" in reply and reply.get("enrichment_error") is not None


def replies_in(records: Iterable[Record]) -> Replies:
    """Everything in these records that cost a call. They may come from many documents, or both sides of a merge."""
    replies: Replies = {}
    merge_keys: dict[tuple[str, str], dict[str, str]] = {}
    for record in records:
        for chunk in filter(is_paid, enrichments(record)):
            key = chunk["enrichment_key"]
            if key not in replies or has_failed(replies[key]):
                replies[key] = paid_fields(chunk)
            if chunk["context"] is not None:
                replies.setdefault(context_key(key), chunk["context"])
            if chunk["merge_key"] is not None:
                merge_keys.setdefault((record["path"], record["source_blob"]), {})[chunk["key"]] = chunk["merge_key"]
    return replies | {consolidation_key(mapping): mapping for mapping in merge_keys.values()}
