"""One query against one catalog, step by step: correct, match, add meaning, rerank, arrange and fold."""

from functools import cached_property, partial
from itertools import islice
from math import log
from typing import TYPE_CHECKING, NamedTuple

from mdkc_action.extras import require
from mdkc_action.messages import Progress
from mdkc_action.search import notes
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.copies import Copies
from mdkc_action.search.exact import MatchingLines, lines_with_phrase, quoted_phrases
from mdkc_action.search.fusion import (
    POOL,
    Scores,
    fuse_informed,
    fuse_ranks,
    fuse_reranked,
    fuse_scores,
    share_of_words,
    with_need,
)
from mdkc_action.search.hit import Hit, Results
from mdkc_action.search.lexical import lexical_rankings
from mdkc_action.search.local_model import Reranker, load_reranker
from mdkc_action.search.matching import Matcher
from mdkc_action.search.method import Method
from mdkc_action.search.need import Rankings, settle
from mdkc_action.search.precedence import arrange
from mdkc_action.search.relevance import coverage, lacks_subject
from mdkc_action.search.scope import SearchScope
from mdkc_action.search.spelling import check_spelling, corrected
from mdkc_action.search.vectors import Embeddings
from mdkc_action.search.words import parse_query
from mdkc_action.workspace import Workspace

if TYPE_CHECKING:
    from mdkc_action.search.vectors_in_memory import VectorsInMemory

_LEXICAL_DEPTH = 500  # matches that may lend to their neighbours' scores, or to a dense candidate's
_RESULTS_JUDGED = 10


class _Candidates(NamedTuple):
    rankings: Rankings
    headings: Scores
    """How well each one's heading matches in meaning."""
    best_cosine: float = 0.0


class Ranker:
    """Ranks the chunks for each query, and keeps its models loaded in between."""

    def __init__(self, workspace: Workspace, method: Method, progress: Progress, holds_vectors: bool) -> None:
        self._workspace, self._method, self._progress = workspace, method, progress
        self._embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
        self._holds_vectors, self._weights = holds_vectors, workspace.settings.path_weights or {}

    def close(self) -> None:
        self._embeddings.close()

    def load_vectors(self, catalog: Catalog) -> None:
        """Give a catalog the vectors of every language and version. Chunks that have none yet are embedded."""
        require("semantic", "Hybrid search", "numpy")
        from mdkc_action.search.dense import CatalogVectors

        CatalogVectors(catalog, self._embeddings, self._progress).fill(_vectors_in_memory(catalog), None)

    def rank(self, matcher: Matcher, typed: str, k: int) -> Results:
        """Rank by words, and by meaning if the method says so. Chunks that hold the quoted phrases come first."""
        catalog, spelling = matcher.catalog, check_spelling(matcher, typed)
        query = corrected(typed, spelling.corrections)
        phrases = {phrase: lines_with_phrase(matcher, phrase) for phrase in quoted_phrases(typed)}
        lines = _in_all(list(filter(None, phrases.values())))
        copies = Copies(matcher, query, lines)
        arranged = partial(arrange, matcher, query, self._weights, lines.keys())

        found = _Candidates(lexical_rankings(matcher, parse_query(query), max(k, _LEXICAL_DEPTH)), {})
        if self._method.mode == "hybrid":  # a model may know a word that the docs lack, so it reads what was typed
            found = self._add_meaning(catalog, typed, matcher.scope, max(k, POOL), found.rankings)
        ranking = arranged(settle(catalog, query, found.rankings))
        if self._method.rerank:
            head = dict(islice(copies.folded(ranking), self._workspace.settings.rerank_depth))
            ranking = arranged(self._rerank(catalog, query, ranking, list(head), found))
        best = dict(islice(copies.folded(ranking), k))

        first = list(islice(ranking, _RESULTS_JUDGED))
        relevant = bool(best) and not lacks_subject(matcher, typed, spelling, first, found.best_cosine)
        said = list(notes.on_words(spelling, (phrase for phrase, holders in phrases.items() if not holders)))
        if not relevant:
            said.append(notes.on_doubt(bool(best), matcher.scope))
        shares, parts = coverage(matcher, query, best), catalog.parts_of_sections(best)
        hits = [
            Hit(
                record,
                score,
                copies=copies.of(row),
                corrections=spelling.corrections,
                relevant=relevant,
                absent=tuple(spelling.absent),
                coverage=shares[row],
                is_part=row in parts,
                lines=lines.get(row, ()),
            )
            for row, score in best.items()
            if (record := catalog.record(row))
        ]
        return Results(hits, said)

    def rank_exact(self, matcher: Matcher, words: str, lines: MatchingLines, k: int) -> Results:
        """Rank the chunks that match exactly, and no others: by `words`, and then by how many of their lines match."""
        catalog, copies = matcher.catalog, Copies(matcher, words, lines)
        by_words = lexical_rankings(matcher, parse_query(words), _LEXICAL_DEPTH).plain
        scores = {row: by_words.get(row, 0.0) + log(1 + len(own)) for row, own in lines.items()}
        ranking = arrange(matcher, words, self._weights, set(), catalog.best_first(scores))
        folded = copies.folded({row: score for row, score in ranking.items() if row in lines})
        hits = [
            Hit(record, score, copies=copies.of(row), lines=lines[row])
            for row, score in islice(folded, k)
            if (record := catalog.record(row))
        ]
        return Results(hits, list(notes.on_exact_matches(lines, next(folded, None) is None, matcher.scope)))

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
            share = share_of_words(len(parse_query(query).words))
            plain = fuse_scores(lexical.plain, texts, headings, share)
            informed = with_need(fuse_informed(lexical.informed, texts, headings, requests, share), needs)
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


def _in_all(matches: list[MatchingLines]) -> MatchingLines:
    """Give the chunks that hold every phrase, with the lines of each."""
    rows = set.intersection(*map(set, matches)) if matches else set()
    return {row: tuple(dict.fromkeys(line for own in matches for line in own[row])) for row in rows}
