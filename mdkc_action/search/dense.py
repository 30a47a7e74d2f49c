"""Score chunks by their meaning. Every vector is compared, so no neighbour is missed."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from operator import itemgetter

import numpy
from numpy.typing import NDArray

from mdkc_action.index.record import content_hash_of
from mdkc_action.messages import Progress
from mdkc_action.search.card import help_requests
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.filing import ChunkEntry, Documents
from mdkc_action.search.fusion import Scores
from mdkc_action.search.vectors import Embeddings, Vector
from mdkc_action.search.vectors_in_memory import VectorsInMemory

_Matrix = NDArray[numpy.float64]
_FEWEST_TO_CENTRE = 8  # candidates; the mean of fewer is mostly each one's own vector


class CatalogVectors:
    """The vectors of one catalog. Chunks and headings that have none yet get one."""

    def __init__(self, catalog: Catalog, embeddings: Embeddings, progress: Progress) -> None:
        self._catalog, self._embeddings, self._progress = catalog, embeddings, progress

    def fill(self, in_memory: VectorsInMemory, scope: Documents) -> None:
        if missing := in_memory.missing(scope):
            in_memory.add(missing, self.pages(missing))

    def pages(self, scope: Documents) -> Iterator[dict[ChunkEntry, Vector]]:
        done, total = 0, self._catalog.size(scope)
        for page in self._catalog.entries(scope):
            vectors = self._embeddings.cached([entry.content_hash for entry in page])
            missing = [entry for entry in page if entry.content_hash not in vectors]
            done += len(page)
            for start in range(0, len(missing), self._embeddings.batch):
                self._progress("Embedding", done - len(missing) + start, total)
                batch = {
                    one.row: record
                    for one in missing[start : start + self._embeddings.batch]
                    if (record := self._catalog.record(one.row))
                }
                vectors |= self._embeddings.of_records(list(batch.values()))
                self.of_texts({row: help_requests(record) for row, record in batch.items()})
            self.of_headings(missing)  # now, so that later searches embed nothing but their queries
            yield {entry: vectors[entry.content_hash] for entry in page if entry.content_hash in vectors}
        self._progress("Embedding", total, total)

    def of_headings(self, entries: list[ChunkEntry]) -> dict[int, Vector]:
        return self.of_texts({entry.row: entry.heading for entry in entries})

    def of_texts(self, texts: dict[int, str]) -> dict[int, Vector]:
        hashes = {row: content_hash_of(text) for row, text in texts.items() if text.strip()}
        vectors = self._embeddings.of_texts({name: texts[row] for row, name in hashes.items()})
        return {row: vectors[name] for row, name in hashes.items()}


class Dense:
    """Scores chunks by their meaning, for one query."""

    def __init__(self, catalog: Catalog, embeddings: Embeddings, query: str, progress: Progress) -> None:
        self._catalog, self._vectors, self._in_memory = (
            catalog,
            CatalogVectors(catalog, embeddings, progress),
            catalog.vectors,
        )
        self._packed_query = embeddings.of_query(query)
        self._query = numpy.frombuffer(self._packed_query, numpy.float32).astype(float)

    def scores(self, scope: Documents, depth: int, also: Collection[int]) -> tuple[Scores, Scores, float]:
        """How well the texts and the headings match, for the nearest `depth` chunks and `also`; and the best cosine."""
        nearest: list[tuple[float, tuple[ChunkEntry, Vector]]] = []
        candidates: dict[ChunkEntry, Vector] = {}
        for vectors in self._pages(scope, depth, also):
            cosines = self._against_query(self._matrix(vectors.values()))
            nearest = heapq.nlargest(depth, [*nearest, *zip(cosines, vectors.items(), strict=True)], key=itemgetter(0))
            candidates |= {entry: vector for entry, vector in vectors.items() if entry.row in also}
        candidates.update(item for _, item in nearest)
        pool = sorted(candidates, key=lambda entry: entry.content_hash)
        return self._score_texts(pool, candidates), self._score_headings(pool), nearest[0][0] if nearest else 0.0

    def request_scores(self, rows: Iterable[int]) -> Scores:
        """How well the help requests of these chunks match."""
        requests = {row: help_requests(one) for row in rows if (one := self._catalog.record(row))}
        vectors = self._vectors.of_texts(requests)
        return dict(zip(vectors, self._against_query(self._matrix(vectors.values())), strict=True))

    def _pages(self, scope: Documents, depth: int, also: Collection[int]) -> Iterable[dict[ChunkEntry, Vector]]:
        """Vectors that are not in memory are read a page at a time."""
        if self._in_memory is None:
            return self._vectors.pages(scope)
        self._vectors.fill(self._in_memory, scope)
        return [self._in_memory.near(self._packed_query, scope, depth, also)]

    def _score_texts(self, pool: list[ChunkEntry], vectors: dict[ChunkEntry, Vector]) -> Scores:
        matrix = self._matrix(vectors[entry] for entry in pool)
        if len(pool) >= _FEWEST_TO_CENTRE:  # what all candidates share, such as a product's name, tells none apart
            matrix -= matrix.mean(axis=0)
            matrix /= numpy.linalg.norm(matrix, axis=1, keepdims=True) + 1e-6
        return dict(zip((entry.row for entry in pool), self._against_query(matrix), strict=True))

    def _score_headings(self, entries: list[ChunkEntry]) -> Scores:
        """A heading says what its section is about, and is drowned out in the vector of a long text."""
        vectors = self._vectors.of_headings(entries)
        return dict(zip(vectors, self._against_query(self._matrix(vectors.values())), strict=True))

    def _matrix(self, vectors: Iterable[Vector]) -> _Matrix:
        return numpy.frombuffer(b"".join(vectors), numpy.float32).reshape(-1, len(self._query)).astype(float)

    def _against_query(self, matrix: _Matrix) -> list[float]:
        # Not `@`: BLAS rounds a row by its place in the matrix, and equal texts would no longer tie.
        return list(numpy.einsum("ij,j->i", matrix, self._query).tolist())
