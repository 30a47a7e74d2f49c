"""Near-copies in sibling folders: one section for each dialect, SDK or version, where no site says that it is so."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from mdkc_action.search.exact import MatchingLines
from mdkc_action.search.filing import POSITION_BITS, document_of, listed
from mdkc_action.search.matching import Matcher
from mdkc_action.search.pages import VERSION_FOLDER, sibling_folders
from mdkc_action.search.words import parse_query, plain_words
from mdkc_action.sites.versions import version_numbers

_ALIKE = 0.7  # the share of their words that two copies have in common, in the same order
_CURRENT = ("latest", "stable", "current")


class _Sibling(NamedTuple):
    row: int
    folder: str
    """The folder of its path that the other copies do not have."""


class Siblings:
    """Finds the near-copies for one search."""

    def __init__(self, matcher: Matcher, query: str, lines: MatchingLines) -> None:
        self._lines = lines
        self._matcher, self._database, self._query = matcher, matcher.catalog.database, query
        self._pages, self._copies = cache(self._find_pages), cache(self._find_copies)

    def rows_of(self, row: int) -> list[int]:
        return [sibling.row for sibling in self._copies(row) if sibling.row != row]

    def best_of(self, row: int, found: Collection[int]) -> int:
        """Choose which copy of a result to show: that whose folder the query names, or else the newest release."""
        copies = [sibling for sibling in self._copies(row) if sibling.row in found]
        if named := [sibling for sibling in copies if self._is_named(sibling.folder)]:
            return named[0].row
        versions = [sibling for sibling in copies if VERSION_FOLDER.fullmatch(sibling.folder)]
        rows = {sibling.row for sibling in versions}
        if row not in rows:
            return row
        for term in parse_query(self._query).terms:  # only some versions may have what was asked for
            holders = self._matcher.holders(term, rows)
            rows = holders if row in holders else rows
        return max((one for one in versions if one.row in rows), key=lambda one: _release_order(one.folder)).row

    def _is_named(self, folder: str) -> bool:
        if VERSION_FOLDER.fullmatch(folder):
            number = re.search(r"\d+(?:\.\d+)+", folder) or re.search(r"v\d+", folder)
            return bool(number and re.search(rf"(?<![\d.]){re.escape(number[0])}(?!\d)", self._query))
        return plain_words(folder) in plain_words(self._query)

    def _find_pages(self, number: int) -> dict[int, tuple[str, str]]:
        """Give each page of the same name in a sibling folder, with this page's folder and its own."""
        found = self._database.select(
            "SELECT twin.number, own.path, twin.path FROM documents own JOIN documents twin USING (name) "
            "WHERE own.number = ? AND twin.site IS own.site AND twin.language IS own.language "
            "AND twin.version IS own.version",
            (number,),
        )
        return {twin: folders for twin, own_path, path in found if (folders := sibling_folders(own_path, path))}

    def _find_copies(self, row: int) -> list[_Sibling]:
        """Give this chunk, once for each folder in which a copy differs from it, and then its copies."""
        if not (pages := self._pages(document_of(row))):
            return []
        from rapidfuzz.distance import Indel

        namesakes = self._database.select(
            f"SELECT row FROM documents JOIN chunks ON row >= number << {POSITION_BITS} "
            f"AND row < (number + 1) << {POSITION_BITS} WHERE number IN ({listed(pages)}) "
            "AND heading = (SELECT heading FROM chunks WHERE row = ?) ORDER BY path, row",
            (row,),
        )
        own = self._words(row)
        candidates = (other for (other,) in namesakes if self._lines.get(other) == self._lines.get(row))
        rows = [other for other in candidates if Indel.normalized_similarity(own, self._words(other)) >= _ALIKE]
        own_folders = sorted({pages[document_of(other)][0] for other in rows})
        copies = [_Sibling(other, pages[document_of(other)][1]) for other in rows]
        return [_Sibling(row, folder) for folder in own_folders] + copies

    def _words(self, row: int) -> list[str]:
        record = self._matcher.catalog.record(row)
        return plain_words(record["text"]).split() if record else []


def _release_order(folder: str) -> tuple[bool, list[int]]:
    """Folders such as `next` and `main` hold what is not released yet."""
    return folder.lower() in _CURRENT, version_numbers(folder)
