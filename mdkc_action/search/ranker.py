"""One query against one catalog, step by step: correct, match, add meaning, rerank, arrange and collapse."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from mdkc_action.extras import require
from mdkc_action.messages import Progress
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.copies import Copies
from mdkc_action.search.fusion import POOL, Scores, fuse_informed, fuse_ranks, fuse_reranked, fuse_scores
from mdkc_action.search.hit import Hit, expand
from mdkc_action.search.lexical import lexical_rankings
from mdkc_action.search.local_model import Reranker, load_reranker
from mdkc_action.search.matching import Matcher
from mdkc_action.search.method import Method
from mdkc_action.search.need import Rankings, settle
from mdkc_action.search.precedence import arrange
from mdkc_action.search.relevance import ENOUGH_COSINE, has_enough_words
from mdkc_action.search.scope import SearchScope
from mdkc_action.search.spelling import corrected, find_corrections
from mdkc_action.search.vectors import Embeddings
from mdkc_action.search.words import parse_query
from mdkc_action.workspace import Workspace

if TYPE_CHECKING:
    from mdkc_action.search.vectors_in_memory import VectorsInMemory

_LEXICAL_DEPTH = 500  # matches that may lend to their neighbours' scores, or to a dense candidate's


class _Candidates(NamedTuple):
    rankings: Rankings
    headings: Scores
    """How well each one's heading matches in meaning."""
    best_cosine: float = 0.0


class Ranker:
    """It keeps its models loaded."""

    def __init__(self, workspace: Workspace, method: Method, progress: Progress, holds_vectors: bool) -> None:
        self._workspace, self._method, self._progress = workspace, method, progress
        self._embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
        self._holds_vectors = holds_vectors

    def close(self) -> None:
        self._embeddings.close()

    def load_vectors(self, catalog: Catalog) -> None:
        """Give a catalog the vectors of every language and version. Chunks that have none yet are embedded."""
        require("semantic", "Hybrid search", "numpy")
        from mdkc_action.search.dense import CatalogVectors

        CatalogVectors(catalog, self._embeddings, self._progress).fill(_vectors_in_memory(catalog), None)

    def rank(self, catalog: Catalog, typed: str, k: int, scope: SearchScope) -> list[Hit]:
        if not typed:
            return []
        matcher, copies = Matcher(catalog, scope), Copies(catalog)
        corrections = find_corrections(matcher, typed)
        query = corrected(typed, corrections)
        found = _Candidates(lexical_rankings(matcher, parse_query(query), max(k, _LEXICAL_DEPTH)), {})
        if self._method.mode == "hybrid":  # a model may know a word that the docs lack, so it reads what was typed
            found = self._add_meaning(catalog, typed, scope, max(k, POOL), found.rankings)
        ranking = arrange(matcher, query, settle(catalog, query, found.rankings))
        if self._method.rerank:
            depth = self._workspace.settings.rerank_depth
            head = list(islice(_without_copies(ranking, copies), depth))
            ranking = arrange(matcher, query, self._rerank(catalog, query, ranking, head, found))
        rows = list(islice(_without_copies(ranking, copies), k))
        is_near = found.best_cosine >= ENOUGH_COSINE
        relevant = is_near or has_enough_words(matcher, parse_query(typed), corrections, list(ranking))
        hits = [
            Hit(record, ranking[row], copies=copies.of(row), corrections=corrections, relevant=relevant)
            for row in rows
            if (record := catalog.record(row))
        ]
        return expand(hits, catalog, self._method.expand) if self._method.expand else hits

    def _add_meaning(
        self, catalog: Catalog, query: str, scope: SearchScope, depth: int, lexical: Rankings
    ) -> _Candidates:
        require("semantic", "Hybrid search", "numpy")
        from mdkc_action.search.dense import Dense

        def best(scores: Scores) -> list[int]:
            return list(catalog.best_first(scores))[:depth]

        if self._holds_vectors:
            _vectors_in_memory(catalog)
        dense = Dense(catalog, self._embeddings, query, self._progress)
        also = {*best(lexical.plain), *best(lexical.informed)}
        texts, headings, best_cosine = dense.scores(scope.documents, depth, also)
        needs = catalog.needs(texts)
        requests = dense.request_scores(needs)
        if self._method.fusion == "ranks":
            plain = fuse_ranks([best(lexical.plain), best(texts)])
            informed = dict.fromkeys(plain, 0.0) | fuse_ranks([best(lexical.informed), best(texts), best(requests)])
        else:
            plain = fuse_scores(lexical.plain, texts, headings)
            informed = fuse_informed(lexical.informed, texts, headings, requests, needs)
        return _Candidates(Rankings(plain, informed, needs), headings, best_cosine)

    def _rerank(self, catalog: Catalog, query: str, ranking: Scores, head: list[int], found: _Candidates) -> Scores:
        """The head is rearranged, and stays above the rest."""
        texts = {row: record["embed_text"] for row in head if (record := catalog.record(row))}
        if not texts:
            return ranking
        scores, first = dict(zip(texts, self._reranker(query, list(texts.values())), strict=True)), found.rankings
        needs = {row: first.needs[row] for row in texts if row in first.needs}
        informed = fuse_reranked({row: ranking[row] for row in texts}, scores, found.headings, needs)
        plain = fuse_reranked({row: first.plain.get(row, 0.0) for row in texts}, scores, found.headings)
        order = [
            *settle(catalog, query, Rankings(plain, informed, needs)),
            *(one for one in ranking if one not in texts),
        ]
        return dict(zip(order, ranking.values(), strict=True))

    @cached_property
    def _reranker(self) -> Reranker:
        settings = self._workspace.settings
        if settings.rerank_base_url:
            from mdkc_action.search.remote_model import RemoteReranker

            return RemoteReranker(settings).rerank
        return load_reranker(settings.rerank_model, self._workspace.root)


def _vectors_in_memory(catalog: Catalog) -> "VectorsInMemory":
    """Give the vectors that a catalog has in memory. It starts with none, and does so again when it has changed."""
    from mdkc_action.search.vectors_in_memory import VectorsInMemory

    if catalog.vectors is None or catalog.vectors.revision != catalog.revision():
        catalog.vectors = VectorsInMemory(catalog.revision(), catalog.documents().values())
    return catalog.vectors


def _without_copies(ranking: Scores, copies: Copies) -> Iterator[int]:
    """A section is shown from the one edition in which it ranks highest."""
    hidden: set[int] = set()
    for row in ranking:
        if row not in hidden:
            hidden.update(copy for rows in copies.rows_of(row) for copy in rows)
            yield row
