"""Rank chunks by their words, with BM25."""

from mdkc_action.search.catalog import Catalog, Scope, within
from mdkc_action.search.words import Query, any_of

_WEIGHTS = {"title": 1, "headings": 3, "generated": 1, "body": 1}
_K1 = 2.0  # FTS5 fixes k1 at 1.2; scaling every weight by 1.2 / k1 ranks as another k1 would
_BM25 = f"-bm25(words, {', '.join(str(weight * 1.2 / _K1) for weight in _WEIGHTS.values())})"
_PAIR_SHARE = 0.2
_NEIGHBOUR_SHARE = 0.1  # a passage about the subject beats a passing mention of it


def lexical_scores(catalog: Catalog, query: Query, scope: Scope, depth: int) -> dict[int, float]:
    """About `depth` of the best matches, by row."""
    own = _matches(catalog, query.terms, scope, depth)
    for row, score in _matches(catalog, query.pairs, scope, depth).items():
        own[row] = own.get(row, 0) + _PAIR_SHARE * score
    return {row: score + _NEIGHBOUR_SHARE * (own.get(row - 1, 0) + own.get(row + 1, 0)) for row, score in own.items()}


def _matches(catalog: Catalog, phrases: list[str], scope: Scope, depth: int) -> dict[int, float]:
    if not phrases:
        return {}
    query = f"SELECT rowid, {_BM25} FROM words WHERE words MATCH ? AND {within('rowid', scope)} ORDER BY 2 DESC LIMIT ?"
    return dict(catalog.database.select(query, (any_of(phrases), depth)))
