"""Compare a store with the index. Only ids and hashes are kept, never records."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from mdkc_action.index.record import Record
from mdkc_action.sinks.sink import Row, record_hash


@dataclass
class Plan:
    """The three kinds of change that `diff` has."""

    upserts: dict[str, str] = field(default_factory=dict)
    """Chunk id to `content_hash`, as in `updates`."""
    updates: dict[str, str] = field(default_factory=dict)
    deletes: list[str] = field(default_factory=list)
    documents: set[str] = field(default_factory=set)
    """Those with a row to write."""
    unchanged: int = 0
    held: int = 0
    """Rows in the namespace beforehand."""
    donors: dict[str, str] = field(default_factory=dict)
    """For each wanted `content_hash` that the store has a vector for, a chunk id that holds it."""


def make_plan(rows: Iterable[Row], records: Iterable[Record]) -> Plan:
    held = {row.chunk_id: row for row in rows}
    holders = {row.content_hash: row.chunk_id for row in held.values()}
    plan = Plan(held=len(held))
    for record in records:
        chunk_id, content_hash = record["chunk_id"], record["content_hash"]
        row = held.pop(chunk_id, None)
        if row is None or row.content_hash != content_hash:
            plan.upserts[chunk_id] = content_hash
            if content_hash in holders:
                plan.donors[content_hash] = holders[content_hash]
        elif row.record_hash != record_hash(record):
            plan.updates[chunk_id] = content_hash
        else:
            plan.unchanged += 1
            continue
        plan.documents.add(record["path"])
    plan.deletes = sorted(held)
    return plan
