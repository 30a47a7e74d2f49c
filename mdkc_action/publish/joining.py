"""Joins one document's records into its Markdown, by undoing what each record says that its cut added."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from mdkc_action.index.record import PLAIN_CUT, Cut, Record


class _PlacedChunk(NamedTuple):
    """One chunk. A merged record has several."""

    place: int
    text: str
    cut: Cut
    record: int
    """The position of the record that has it."""


class JoinedPage(NamedTuple):
    lines: list[str]
    places: list[list[range]]
    """For each record, the lines of each of its chunks."""


def join_records(records: Sequence[Record]) -> str:
    return "\n".join(join_page(records).lines)


def join_page(records: Sequence[Record]) -> JoinedPage:
    texts: list[str] = []
    definitions: list[str] = []
    places: list[list[range]] = [[] for _ in records]
    line = 0
    for piece in sorted(_pieces(records), key=lambda piece: piece.place):
        gap, text = piece.cut["gap"] if texts else "", _as_in_page(piece.text, piece.cut)
        texts += gap, text
        definitions += piece.cut["definitions"]
        first = line + gap.count("\n")
        line = first + text.count("\n")
        places[piece.record].append(range(first, line + 1))
    if definitions:
        texts += "\n\n", "\n".join(dict.fromkeys(definitions))
    return JoinedPage("".join(texts).split("\n"), places)


def _pieces(records: Sequence[Record]) -> Iterator[_PlacedChunk]:
    """Records are in the order of their first chunks, so those that are not merged fill the places that are left."""
    taken = {part.get("place") for record in records for part in record["parts"] or ()}
    free = (place for place in count() if place not in taken)
    for position, record in enumerate(records):
        if not record["parts"] or "place" not in record["parts"][0]:  # an older format does not say where its parts end
            yield _PlacedChunk(next(free), record["text"], record["cut"] or PLAIN_CUT, position)
            continue
        lines, start = record["text"].split("\n"), 0
        for part in record["parts"]:
            end = start + part["line_count"]
            yield _PlacedChunk(part["place"], "\n".join(lines[start:end]), part["cut"] or PLAIN_CUT, position)
            start = end + 1


def _as_in_page(text: str, cut: Cut) -> str:
    if cut["definitions"]:
        text = text.removesuffix("\n".join(["", "", *cut["definitions"]]))
    if cut["margin"]:
        lines = text.split("\n")
        lines[: cut["margin_lines"]] = [line and cut["margin"] + line for line in lines[: cut["margin_lines"]]]
        text = "\n".join(lines)
    return text.removeprefix(cut["head"]).removesuffix(cut["tail"])
