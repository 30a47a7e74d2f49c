"""Make one ranking out of several whose scores are on different scales.

`python -m benchmarks.hybrid weights` chooses the shares of words, texts and headings over four sets of questions.
Those for help requests and `need` were chosen on Slicer's questions.
"""

from collections.abc import Collection, Iterable
from math import fsum, log2, sqrt

Scores = dict[int, float]

POOL = 100  # candidates taken from each side
_RANK_OFFSET = 60  # the customary k of reciprocal rank fusion
_PER_POINT_OF_NEED = 0.2
_WORDS_SHARE = 0.4  # for a query of the usual length
_USUAL_WORDS = 5
_PER_DOUBLING = 0.1
_MOST_WORDS_SHARE = 0.9


def share_of_words(query_words: int) -> float:
    """A long query says enough for its words to find the answer, while its vector blurs what it asks."""
    return min(_WORDS_SHARE + _PER_DOUBLING * log2(max(query_words, 1) / _USUAL_WORDS), _MOST_WORDS_SHARE)


def fuse_scores(lexical: Scores, texts: Scores, headings: Scores, words_share: float) -> Scores:
    """Scores are normalised among the candidates, the rows of `texts`, where a corpus's size cannot skew them."""
    words, meaning = {row: lexical.get(row, 0.0) for row in texts}, 1 - words_share
    return _mix(texts, [(words_share, words), (0.7 * meaning, texts), (0.3 * meaning, headings)])


def fuse_informed(lexical: Scores, texts: Scores, headings: Scores, requests: Scores, words_share: float) -> Scores:
    """As `fuse_scores`, with most of the weight of a chunk's text on the help requests that a model wrote for it."""
    words, meaning = {row: lexical.get(row, 0.0) for row in texts}, 1 - words_share
    shares = [(0.15 * meaning, texts), (0.15 * meaning, headings), (0.7 * meaning, requests)]
    return _mix(texts, [(words_share, words), *shares])


def with_need(scores: Scores, needs: Scores) -> Scores:
    """`scores` are standard scores, or a mix of them."""
    return {row: score + _PER_POINT_OF_NEED * needs.get(row, 0) for row, score in scores.items()}


def fuse_ranks(rankings: Iterable[list[int]]) -> Scores:
    fused: Scores = {}
    for ranking in rankings:
        for rank, row in enumerate(ranking, 1):
            fused[row] = fused.get(row, 0) + 1 / (_RANK_OFFSET + rank)
    return fused


def fuse_reranked(first: Scores, reranked: Scores, headings: Scores, needs: Scores | None = None) -> Scores:
    """The reranker rearranges the head of the ranking, which stays above the rest. It too underrates headings."""
    head = {row: first[row] for row in reranked}
    mixed = _mix(head, [(0.55, reranked), (0.3, head), (0.15, {row: headings[row] for row in head if row in headings})])
    mixed = with_need(mixed, needs or {})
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
