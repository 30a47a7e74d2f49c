"""What goes before the scores: what a query names or quotes comes first, and some pages count for less."""

import re
from collections.abc import Mapping, Set

from mdkc_action.repo.selection import matcher as path_matcher
from mdkc_action.search.filing import POSITION_BITS, listed, within
from mdkc_action.search.fusion import Scores
from mdkc_action.search.matching import Matcher
from mdkc_action.search.names import DECLARED, MEMBER, NAME_IN_CODE, TITLE, declared_name, tidy_name
from mdkc_action.search.pages import VERSION_NUMBER, Edition
from mdkc_action.search.words import parse_query

_CHANGELOG_SHARE = 0.4
_OTHER_EDITION_SHARE = 0.9
_SIGNATURE_SHARE = 0.3
_FEWEST_WORDS_OF_QUESTION = 3
# A site's own search multiplies by a boost. Ours also matches on a single word, so that would flood the results.
_BOOST_POWER = 0.25
_ABOUT_CHANGES = re.compile(r"change[- ]?log|release[- ]notes|what['’]?s new|what (?:is|was) new|what changed", re.I)


def arrange(matcher: Matcher, query: str, weights: Mapping[str, float], quoting: Set[int], ranking: Scores) -> Scores:
    """Give the ranking in its final order. Each place keeps the score that it had.

    `weights` are those of the setting `path_weights`, and `quoting` are the chunks that hold the query's phrases.
    """
    named = _named_sections(matcher, query)
    floor = min(0.0, *ranking.values()) if ranking else 0.0
    scores = ranking | {row: floor for row in sorted(named.keys() | quoting) if row not in ranking}
    shares = _shares(matcher, query, scores, weights)
    holders = quoting or _holders_of_name(matcher, query, scores)

    def precedence(row: int) -> tuple[float, bool, float]:
        share = shares.get(row, 1.0)
        is_lowered = share <= _CHANGELOG_SHARE
        fit = float("inf") if is_lowered else named.get(row, float("inf"))
        return fit, row not in holders or (is_lowered and not quoting), -share * (scores[row] - floor)

    return dict(zip(sorted(scores, key=precedence), scores.values(), strict=True))


def _named_sections(matcher: Matcher, query: str) -> dict[int, int]:
    """The chunks that start a section of this name, each with how loosely it fits."""
    name = tidy_name(query)
    # A call that is pasted with its arguments names its function.
    if not _sections_called(matcher, name) and re.match(r"\S+(?:\(.*\)|=\S+)$", name):
        name = declared_name(name) or ""
    is_code = bool(NAME_IN_CODE.fullmatch(name))
    fits: dict[int, int] = {}
    for row, written, fit, in_reference in _sections_called(matcher, name):
        if fit != MEMBER or is_code or written == name:
            is_definition = in_reference and (is_code or fit == DECLARED)
            is_in_other_case = written != name and (is_code or fit != TITLE)
            looseness = 8 * (fit == MEMBER) + 4 * is_in_other_case + 2 * (fit != TITLE) + (not is_definition)
            fits[row] = min(looseness, fits.get(row, looseness))
    return fits


def _sections_called(matcher: Matcher, name: str) -> list[tuple[int, str, int, bool]]:
    return matcher.catalog.database.select(
        f"SELECT row, names.name, fit, is_reference FROM names JOIN documents ON number = row >> {POSITION_BITS} "
        f"WHERE folded = ? AND {within('row', matcher.scope.documents)}",
        [name.casefold()],
    )


def _holders_of_name(matcher: Matcher, query: str, rows: Scores) -> set[int]:
    """For a query that is one name in code, the chunks that hold it whole."""
    name = tidy_name(query)
    if not NAME_IN_CODE.fullmatch(name):
        return set()
    parsed = parse_query(name)
    whole = parsed.symbols[-1:] or [" ".join(re.findall(r"[^\W_]+", name))]
    return matcher.holders(whole[0], rows)


def _shares(matcher: Matcher, query: str, rows: Scores, weights: Mapping[str, float]) -> dict[int, float]:
    """How much of its score each chunk keeps."""
    wants_changes = VERSION_NUMBER.search(query) or _ABOUT_CHANGES.search(query)
    words = [tidy_name(word.partition("(")[0]) for word in query.split()]
    is_question = len(words) >= _FEWEST_WORDS_OF_QUESTION and not any(map(NAME_IN_CODE.fullmatch, words))
    weighed = [(path_matcher([pattern], "path_weights"), weight) for pattern, weight in reversed([*weights.items()])]
    found = matcher.catalog.database.select(
        "SELECT row, is_bare, path, is_changelog, boost, site, language, version, latest "
        f"FROM chunks JOIN documents ON number = row >> {POSITION_BITS} WHERE row IN ({listed(rows)})"
    )
    return {
        row: (_CHANGELOG_SHARE if is_changelog and not wants_changes else 1.0)
        * (_SIGNATURE_SHARE if is_bare and is_question else 1.0)
        * (1.0 if Edition(*edition) in matcher.scope.preferred else _OTHER_EDITION_SHARE)
        * boost**_BOOST_POWER
        * next((weight for matches, weight in weighed if matches(path)), 1.0)
        for row, is_bare, path, is_changelog, boost, *edition in found
    }
