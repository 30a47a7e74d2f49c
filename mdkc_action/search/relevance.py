"""How much of a query the results and the pages hold.

No score of ours tells a question that the docs answer from one that they only touch on. So a search is doubted only
for what is known: that its subject is on no page.
"""

from collections.abc import Collection
from math import log

from mdkc_action.search.matching import Matcher
from mdkc_action.search.pasted import stretches_of_error
from mdkc_action.search.spelling import Spelling, is_written_as_name
from mdkc_action.search.words import parse_query

_ENOUGH_COSINE = 0.4  # unrelated texts are well under this with the default model


def coverage(matcher: Matcher, query: str, rows: Collection[int]) -> dict[int, float]:
    """Give the share of the query's words that each of these chunks holds. Rarer words count for more."""
    chunks = matcher.catalog.size(matcher.scope.documents)
    weights = {word: log(1 + chunks / (1 + matcher.count(word))) for word in parse_query(query).words}
    shares = dict.fromkeys(rows, 0.0)
    for word, weight in weights.items():
        for row in matcher.holders(word, rows):
            shares[row] += weight / sum(weights.values())
    return shares


def lacks_subject(matcher: Matcher, query: str, spelling: Spelling, rows: Collection[int], cosine: float) -> bool:
    """Whether a name in the query is on no page, or half of its words are and nothing is near in meaning.

    A pasted error has names of its own, so they do not count if one of the results quotes its message.
    """
    has_absent_name = any(is_written_as_name(word, query) for word in spelling.absent)
    is_mostly_absent = 2 * len(spelling.absent) >= len(parse_query(query).words) and cosine < _ENOUGH_COSINE
    if not (has_absent_name or is_mostly_absent):
        return False
    return not any(matcher.holders(stretch, rows) for stretch in stretches_of_error(query))
