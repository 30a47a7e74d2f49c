"""What goes before the scores: the section that a query names comes first, and changelogs and old copies come later."""

import re

from mdkc_action.search.filing import POSITION_BITS, document_of, listed, within
from mdkc_action.search.fusion import Scores
from mdkc_action.search.matching import Matcher
from mdkc_action.search.names import DECLARED, MEMBER, NAME_IN_CODE, declared_name, tidy_name
from mdkc_action.search.pages import VERSION_NUMBER, Edition
from mdkc_action.search.words import parse_query

_CHANGELOG_SHARE = 0.4
_OTHER_EDITION_SHARE = 0.9
_ABOUT_CHANGES = re.compile(r"change[- ]?log|release[- ]notes|what['’]?s new|what (?:is|was) new|what changed", re.I)


def arrange(matcher: Matcher, query: str, ranking: Scores) -> Scores:
    """The ranking in its final order. Each place keeps the score that it had."""
    named = _named_sections(matcher, query)
    floor = min(0.0, *ranking.values()) if ranking else 0.0
    scores = ranking | {row: floor for row in sorted(named) if row not in ranking}
    shares = _shares(matcher, query, scores)
    holders = _holders_of_name(matcher, query, scores)

    def precedence(row: int) -> tuple[float, bool, float]:
        share = shares.get(document_of(row), 1.0)
        is_lowered = share <= _CHANGELOG_SHARE
        fit = float("inf") if is_lowered else named.get(row, float("inf"))
        return fit, is_lowered or row not in holders, -share * (scores[row] - floor)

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
            looseness = 4 * (fit == MEMBER) + 2 * (written != name) + (not is_definition)
            fits[row] = min(looseness, fits.get(row, looseness))
    return fits


def _sections_called(matcher: Matcher, name: str) -> list[tuple[int, str, int, bool]]:
    return matcher.catalog.database.select(
        f"SELECT row, name, fit, is_reference FROM names JOIN documents ON number = row >> {POSITION_BITS} "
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


def _shares(matcher: Matcher, query: str, rows: Scores) -> dict[int, float]:
    """How much of its score each document keeps."""
    wants_changes = VERSION_NUMBER.search(query) or _ABOUT_CHANGES.search(query)
    found = matcher.catalog.database.select(
        "SELECT number, is_changelog, site, language, version, latest FROM documents "
        f"WHERE number IN ({listed(map(document_of, rows))})"
    )
    return {
        number: (_CHANGELOG_SHARE if is_changelog and not wants_changes else 1.0)
        * (1.0 if Edition(*edition) in matcher.scope.preferred else _OTHER_EDITION_SHARE)
        for number, is_changelog, *edition in found
    }
