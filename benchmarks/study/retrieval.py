"""The study's plain retrievers. They lack our search's tuning, so that their scores compare with the paper's."""

from collections import defaultdict
from functools import cache

import numpy
from rank_bm25 import BM25Okapi

from mdkc_action.evaluation.metrics import any_words
from mdkc_action.evaluation.trial import documents_in
from mdkc_action.index.record import content_hash_of
from mdkc_action.search.fusion import fuse_ranks

RETRIEVERS = ("bm25", "dense", "hybrid")
_DEPTH = 300  # chunks; more than the widest budget holds
_SECTIONS = 3  # that the first of two stages keeps


class Vectors:
    """Vectors of length one, from the model and the cache that hybrid search uses."""

    def __init__(self, embeddings):
        self._embeddings = embeddings

    def of_query(self, query):
        return numpy.frombuffer(self._embeddings.of_query(query), numpy.float32)

    def of_texts(self, texts):
        names = list(map(content_hash_of, texts))
        vectors = self._embeddings.of_texts(dict(zip(names, texts, strict=True)))
        return numpy.array([numpy.frombuffer(vectors[name], numpy.float32) for name in names])

    def of_records(self, records):
        return self.of_texts([record["embed_text"] for record in records])


class Pool:
    """The chunks that one question is searched in."""

    def __init__(self, records, vectors):
        self.records, self.vectors, self.matrix = records, vectors, vectors.of_records(records)
        self._bm25 = BM25Okapi([any_words(record["embed_text"].lower()) for record in records])

    def orders(self, query):
        """Give every chunk's row, the best first, for each retriever."""
        bm25 = _best_first(self._bm25.get_scores(any_words(query.lower())))
        dense = _best_first(self.matrix @ self.vectors.of_query(query))
        fused = fuse_ranks([bm25, dense])
        return {"bm25": bm25, "dense": dense, "hybrid": _best_first([fused[row] for row in range(len(fused))])}

    def sections(self, depth=None):
        """Give the rows of each section. With a depth, deeper sections count as part of the one above them."""
        sections = defaultdict(list)
        for row, record in enumerate(self.records):
            sections[record["path"], *record["section_path"][:depth]].append(row)
        return list(sections.values())


def _best_first(scores):
    return numpy.argsort(numpy.negative(scores), kind="stable").tolist()


def in_two_stages(pool, query, order):
    """Keep only the chunks of the second-level sections whose mean vectors are nearest to the query."""
    sections = pool.sections(depth=2)
    means = numpy.array([pool.matrix[rows].mean(axis=0) for rows in sections])
    cosines = means @ pool.vectors.of_query(query) / numpy.linalg.norm(means, axis=1)
    kept = {row for section in _best_first(cosines)[:_SECTIONS] for row in sections[section]}
    return [row for row in order if row in kept]


def expand_by_section(pool, query, order):
    """Follow each chunk with the rest of its section, in the document's order."""
    section_of = {row: rows for rows in pool.sections() for row in rows}
    return list(dict.fromkeys(row for found in order[:_DEPTH] for row in (found, *section_of[found])))


def rank(records, cases, vectors, reorder=None):
    """Give each case's ranking, for each retriever. A scope has an index of its own."""
    documents = defaultdict(list)
    for record in records:
        documents[record["path"]].append(record)

    @cache
    def pool_of(scope):
        paths = documents_in(scope, documents) if scope else documents
        return Pool([record for path in paths for record in documents[path]], vectors)

    rankings = {retriever: [] for retriever in RETRIEVERS}
    for case in cases:
        pool = pool_of(case.scope)
        for retriever, order in pool.orders(case.question).items():
            rows = reorder(pool, case.question, order) if reorder else order
            rankings[retriever].append([pool.records[row] for row in rows[:_DEPTH]])
    return rankings
