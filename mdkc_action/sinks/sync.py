"""Make a store equal to the index. The store itself says what it holds, so a run can be repeated or resumed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import Store
from mdkc_action.index.reader import read_document, read_index
from mdkc_action.pipeline.report import count
from mdkc_action.search.catalog import Progress
from mdkc_action.search.vectors import Embeddings
from mdkc_action.sinks.plan import Plan, make_plan
from mdkc_action.sinks.sink import Sink

Item = TypeVar("Item")

_BATCH = 128  # rows


@dataclass(frozen=True)
class Synced:
    upserted: int
    updated: int
    deleted: int
    unchanged: int
    embedded: int
    """Texts sent to the model."""
    dry_run: bool

    def summary(self) -> str:
        if not (self.upserted or self.updated or self.deleted):
            return f"Up to date: {count(self.unchanged, 'row')}"
        rows = f"{count(self.upserted, 'row')} written, {self.updated:,} updated, {self.deleted:,} deleted"
        line = f"{rows}, {self.unchanged:,} unchanged; {count(self.embedded, 'text')} embedded"
        return f"Would have {line}" if self.dry_run else line


def sync(
    store: Store,
    sink: Sink,
    embeddings: Embeddings,
    dry_run: bool = False,
    allow_mass_delete: bool = False,
    progress: Progress | None = None,
) -> Synced:
    if other := sink.other_model():
        raise MdkcError(
            f"The store's vectors come from {other}, and cannot be compared with those of {embeddings.name}. "
            "Use that model, or name a new collection with --collection."
        )
    plan = make_plan(sink.rows(), read_index(store))
    if len(plan.deletes) * 2 > plan.held and not allow_mass_delete:
        raise MdkcError(
            f"This would delete {len(plan.deletes):,} of the namespace's {count(plan.held, 'row')}, so nothing was "
            "changed. Check --namespace and the index; if they are right, add --allow-mass-delete."
        )
    before = embeddings.embedded
    if dry_run:
        embedded = len(_uncached(set(plan.upserts.values()) - plan.donors.keys(), embeddings))
    else:
        _rescue_vectors(plan, sink, embeddings)
        _write(plan, store, sink, embeddings, progress)
        for chunk_ids in _batches(plan.deletes):
            sink.delete(chunk_ids)
        embedded = embeddings.embedded - before
    return Synced(len(plan.upserts), len(plan.updates), len(plan.deletes), plan.unchanged, embedded, dry_run)


def _rescue_vectors(plan: Plan, sink: Sink, embeddings: Embeddings) -> None:
    """Before any write: a chunk that moved down its section needs the vector of a row about to be overwritten."""
    for hashes in _batches(_uncached(plan.donors, embeddings)):
        embeddings.keep(sink.vectors([plan.donors[content_hash] for content_hash in hashes]))


def _write(plan: Plan, store: Store, sink: Sink, embeddings: Embeddings, progress: Progress | None) -> None:
    records = (record for path in sorted(plan.documents) for record in read_document(store, path))
    planned = (record for record in records if record["chunk_id"] in plan.upserts or record["chunk_id"] in plan.updates)
    done = 0
    for batch in _batches(planned):
        # The index may have moved on since the plan, and new text must never keep an old vector.
        updates = [record for record in batch if plan.updates.get(record["chunk_id"]) == record["content_hash"]]
        upserts = [record for record in batch if plan.updates.get(record["chunk_id"]) != record["content_hash"]]
        if upserts:
            sink.upsert(upserts, embeddings.of_records(upserts))
        if updates:
            sink.update(updates)
        if progress:
            progress("Syncing", done := done + len(batch), len(plan.upserts) + len(plan.updates))


def _uncached(hashes: Iterable[str], embeddings: Embeddings) -> list[str]:
    return [name for batch in _batches(hashes) for name in set(batch) - embeddings.cached(batch).keys()]


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
