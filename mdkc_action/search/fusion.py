"""Make one ranking out of several whose scores are on different scales."""

from collections.abc import Collection, Iterable
from math import fsum, sqrt

Scores = dict[int, float]

POOL = 100  # candidates taken from each side
_LEXICAL_SHARE, _TEXT_SHARE, _HEADING_SHARE = 0.3, 0.5, 0.2
_RERANKER_SHARE = 0.5
_RANK_OFFSET = 60  # the customary k of reciprocal rank fusion


def fuse_scores(lexical: Scores, texts: Scores, headings: Scores) -> Scores:
    """Scores are normalised among the candidates, the rows of `texts`, where a corpus's size cannot skew them."""
    words = {row: lexical.get(row, 0.0) for row in texts}
    return _mix(texts, [(_LEXICAL_SHARE, words), (_TEXT_SHARE, texts), (_HEADING_SHARE, headings)])


def fuse_ranks(rankings: Iterable[list[int]]) -> Scores:
    fused: Scores = {}
    for ranking in rankings:
        for rank, row in enumerate(ranking, 1):
            fused[row] = fused.get(row, 0) + 1 / (_RANK_OFFSET + rank)
    return fused


def fuse_reranked(first: Scores, reranked: Scores) -> Scores:
    """The reranker rearranges the head of the ranking, which stays above the rest."""
    head = {row: first[row] for row in reranked}
    mixed = _mix(head, [(1 - _RERANKER_SHARE, head), (_RERANKER_SHARE, reranked)])
    lift = min(head.values()) - min(mixed.values())
    return first | {row: score + lift for row, score in mixed.items()}


def _mix(rows: Collection[int], shares: list[tuple[float, Scores]]) -> Scores:
    """A row that lacks one kind of score counts as average in it."""
    standard = [(share, _standardise(scores)) for share, scores in shares if scores]
    return {row: sum(share * scores.get(row, 0.0) for share, scores in standard) for row in rows}


def _standardise(scores: Scores) -> Scores:
    mean = fsum(scores.values()) / len(scores)
    spread = sqrt(fsum((score - mean) ** 2 for score in scores.values()) / len(scores))
    return {row: (score - mean) / spread if spread > 1e-9 else 0.0 for row, score in scores.items()}
