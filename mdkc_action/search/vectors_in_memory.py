"""A catalog's vectors in memory, for a program that searches many times."""

from collections.abc import Collection, Iterable

import numpy
from numpy.typing import NDArray

from mdkc_action.search.filing import POSITION_BITS, ChunkEntry, Documents
from mdkc_action.search.vectors import Vector

_ROUNDING = 1e-3  # more than 32-bit arithmetic can move a cosine


class VectorsInMemory:
    """It is right for one revision of its catalog. Once it holds every document, it is safe across threads."""

    def __init__(self, revision: str | None, documents: Iterable[int]) -> None:
        self.revision = revision
        self._missing = set(documents)
        self._entries: list[ChunkEntry] = []
        self._rows: NDArray[numpy.int64] = numpy.empty(0, numpy.int64)
        self._blocks: list[NDArray[numpy.float32]] = []
        self._starts = numpy.zeros(1, numpy.int64)
        """The place among the entries at which each block starts."""

    def missing(self, documents: Documents) -> list[int]:
        return sorted(self._missing if documents is None else self._missing.intersection(documents))

    def add(self, documents: Collection[int], pages: Iterable[dict[ChunkEntry, Vector]]) -> None:
        """Take every vector of these documents. If that fails, none is kept."""
        entries: list[ChunkEntry] = []
        blocks = []
        for page in filter(None, pages):
            entries += page
            blocks.append(numpy.frombuffer(b"".join(page.values()), numpy.float32).reshape(len(page), -1))
        self._entries += entries
        self._blocks += blocks
        self._rows = numpy.array([entry.row for entry in self._entries], numpy.int64)
        self._starts = numpy.cumsum([0, *map(len, self._blocks)])
        self._missing.difference_update(documents)

    def near(self, query: Vector, documents: Documents, depth: int, also: Collection[int]) -> dict[ChunkEntry, Vector]:
        """Give, by row, every chunk that exact arithmetic could put among the nearest `depth`, and the rows `also`."""
        if not self._blocks:
            return {}
        direction = numpy.frombuffer(query, numpy.float32)
        cosines = numpy.concatenate([block @ direction for block in self._blocks])
        places = numpy.arange(len(cosines))
        if documents is not None:
            places = places[numpy.isin(self._rows >> POSITION_BITS, documents)]
        if len(places) > depth:
            is_near = cosines[places] >= numpy.partition(cosines[places], -depth)[-depth] - _ROUNDING
            places = places[is_near | numpy.isin(self._rows[places], list(also))]
        places = places[numpy.argsort(self._rows[places])]
        blocks = numpy.searchsorted(self._starts, places, side="right") - 1
        return {
            self._entries[place]: self._blocks[block][place - self._starts[block]].tobytes()
            for place, block in zip(places.tolist(), blocks.tolist(), strict=True)
        }
