"""Make one ranking out of two whose scores are on different scales."""

from collections.abc import Collection, Mapping
from math import sqrt

Scores = dict[int, float]

_DENSE_SHARE = 0.6
_RERANKER_SHARE = 0.5
_RANK_OFFSET = 60  # the customary k of reciprocal rank fusion
POOL = 100  # candidates taken from each side


def fuse_scores(lexical: Scores, dense: Scores, depth: int) -> Scores:
    """Both come best first. Scores are normalised among the candidates, where a corpus's size cannot skew them."""
    pool = {*list(lexical)[:depth], *list(dense)[:depth]}
    return _mix(lexical, dense, pool, _DENSE_SHARE)


def fuse_ranks(lexical: Scores, dense: Scores, depth: int) -> Scores:
    fused: Scores = {}
    for ranking in (lexical, dense):
        for rank, row in enumerate(list(ranking)[:depth], 1):
            fused[row] = fused.get(row, 0) + 1 / (_RANK_OFFSET + rank)
    return fused


def fuse_reranked(first: Scores, reranked: Scores) -> Scores:
    """The reranker rearranges the head of the ranking, which stays above the rest."""
    mixed = _mix(first, reranked, reranked, _RERANKER_SHARE)
    lift = min(first[row] for row in mixed) - min(mixed.values())
    return first | {row: score + lift for row, score in mixed.items()}


def _mix(first: Scores, second: Scores, rows: Collection[int], second_share: float) -> Scores:
    one, other = _standardise(first, rows), _standardise(second, rows)
    return {row: (1 - second_share) * one[row] + second_share * other[row] for row in rows}


def _standardise(scores: Mapping[int, float], rows: Collection[int]) -> Scores:
    values = sorted(scores.get(row, 0.0) for row in rows)  # sorted, so that rounding does not depend on row numbers
    mean = sum(values) / (len(values) or 1)
    spread = sqrt(sum((value - mean) ** 2 for value in values) / (len(values) or 1))
    return {row: (scores.get(row, 0.0) - mean) / spread if spread > 1e-12 else 0.0 for row in rows}
