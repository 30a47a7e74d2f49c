"""Restructuring: merge a document's same-key chunks, and give short keyless ones their context."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from mdkc_action.chunking.chunk import Chunk
from mdkc_action.index.record import STRUCTURE, Enrichment, Part
from mdkc_action.markdown.links import without_targets

_ORPHAN_CHARS = 200
_GAP = "\n\n"
_OPEN_BINS = 64  # first fit looks back over this many bins a key, which keeps a huge page linear


class EnrichedChunk(NamedTuple):
    """What becomes one record: a chunk, or several merged."""

    chunk: Chunk
    enrichment: Enrichment
    parts: list[Part] | None = None
    surroundings: str = ""
    """For a short chunk with no key: what its neighbours are about."""


def restructure(chunks: list[EnrichedChunk], max_chars: int) -> list[EnrichedChunk]:
    """First-fit bin packing within each key. A merged chunk stands where its first part stood."""
    bins: list[list[int]] = []
    sizes: list[int] = []
    bins_of: dict[object, list[int]] = {}
    for position, enriched in enumerate(chunks):
        # Links grow with the page's address, on which no boundary may depend.
        size, key = len(without_targets(enriched.chunk.text)), _merge_key(enriched)
        candidates = bins_of.setdefault(key, []) if key else []
        for number in candidates[-_OPEN_BINS:]:
            if sizes[number] + len(_GAP) + size <= max_chars:
                bins[number].append(position)
                sizes[number] += len(_GAP) + size
                break
        else:
            candidates.append(len(bins))
            bins.append([position])
            sizes.append(size)
    return [
        _merge(chunks, places) if len(places) > 1 else _alone(chunks, places[0], size)
        for places, size in zip(bins, sizes, strict=True)
    ]


def _merge_key(enriched: EnrichedChunk) -> object:
    key = enriched.enrichment["merge_key"] or enriched.enrichment["key"]
    # A structural key is only a heading, and two sections called "Example" are not one subject.
    return (key, enriched.chunk.section_path) if key and enriched.enrichment["enriched_by"] == STRUCTURE else key


def _alone(chunks: list[EnrichedChunk], position: int, size: int) -> EnrichedChunk:
    """Tell a short chunk with no key what its neighbours are about."""
    if size >= _ORPHAN_CHARS or _merge_key(chunks[position]):
        return chunks[position]
    neighbours = chunks[max(position - 1, 0) : position] + chunks[position + 1 : position + 2]
    return chunks[position]._replace(surroundings=" ".join(_distinct(n.enrichment["summary"] for n in neighbours)))


def _merge(page: list[EnrichedChunk], places: list[int]) -> EnrichedChunk:
    chunks = [page[place].chunk for place in places]
    chunk = chunks[0]._replace(
        text=_GAP.join(chunk.text for chunk in chunks),
        end_line=max(chunk.end_line for chunk in chunks),
        content_types=tuple(sorted({kind for chunk in chunks for kind in chunk.content_types})),
        prose_and_code=reduce(_join_parts, (chunk.prose_and_code for chunk in chunks)),
        cut=None,
    )
    enrichment = combined([page[place].enrichment for place in places])
    return EnrichedChunk(chunk, enrichment, [_part(page[place], place) for place in places])


def _part(enriched: EnrichedChunk, place: int) -> Part:
    chunk = enriched.chunk
    return {
        "start_line": chunk.start_line,
        "end_line": chunk.end_line,
        **enriched.enrichment,
        "place": place,
        "line_count": chunk.text.count("\n") + 1,
        "cut": chunk.cut,
    }


def combined(each: list[Enrichment]) -> Enrichment:
    """The first one's title and key, with what all of them say."""
    enrichment = each[0].copy()
    enrichment["too_short"] = all(one.get("too_short") for one in each)
    enrichment["summary"] = " ".join(_distinct(one["summary"] for one in each))[:1000]
    enrichment["keywords"] = _distinct(word for one in each for word in one["keywords"])
    enrichment["questions"] = _distinct(question for one in each for question in one["questions"])
    enrichment["need"] = max((need for one in each if (need := one.get("need")) is not None), default=None)
    enrichment["entities"] = list({e["name"].casefold(): e for one in each for e in one["entities"]}.values())
    related = _distinct(key for one in each for key in one["related_keys"])
    enrichment["related_keys"] = [key for key in related if key != enrichment["key"]]
    return enrichment


def _join_parts(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return *first[:-1], first[-1] + _GAP + second[0], *second[1:]


def _distinct(texts: Iterable[str]) -> list[str]:
    seen: dict[str, str] = {}
    for text in filter(None, texts):
        seen.setdefault(text.casefold(), text)
    return list(seen.values())
