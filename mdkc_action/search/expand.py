"""Add to each result the chunks that go with it."""

from mdkc_action.index.record import Record
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.hit import Hit
from mdkc_action.search.options import Expansion


def expand(hits: list[Hit], catalog: Catalog, how: Expansion) -> list[Hit]:
    """Each addition follows its result. No chunk comes twice, and a result keeps its own place."""
    seen = {hit.record["chunk_id"] for hit in hits}
    expanded = []
    for hit in hits:
        expanded.append(hit)
        for other in catalog.document(hit.record["path"]):
            if other["chunk_id"] not in seen and _goes_with(hit.record, other, how):
                seen.add(other["chunk_id"])
                expanded.append(Hit(other, hit.score, via=hit.record["chunk_id"]))
    return expanded


def _goes_with(record: Record, other: Record, how: Expansion) -> bool:
    if how == "adjacent":
        return other["chunk_id"] in (record["previous_chunk_id"], record["next_chunk_id"])
    return other["key"] in record["related_keys"]
