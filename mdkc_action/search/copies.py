"""The same section in a site's other versions, languages and sibling folders."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple

from mdkc_action.search.exact import MatchingLines
from mdkc_action.search.filing import document_of, within
from mdkc_action.search.fusion import Scores
from mdkc_action.search.matching import Matcher
from mdkc_action.search.pages import shared_ending
from mdkc_action.search.siblings import Siblings
from mdkc_action.sites.versions import version_order


class Copy(NamedTuple):
    version: str | None
    language: str | None
    path: str
    url: str | None
    chunk_id: str


class _Section(NamedTuple):
    heading: str
    anchor: str | None
    rows: list[int]


class Copies:
    """Finds the copies for one search."""

    def __init__(self, matcher: Matcher, query: str, lines: MatchingLines) -> None:
        """`lines` are the exact matches. Copies that differ in those are results of their own."""
        self._catalog, self._lines, self._siblings = matcher.catalog, lines, Siblings(matcher, query, lines)
        self._sections, self._twins = cache(self._read_sections), cache(self._find_twins)

    def folded(self, ranking: Scores) -> Iterator[tuple[int, float]]:
        """Give each result with its score. A section comes once, at the place of the copy that ranks highest."""
        hidden: set[int] = set()
        for row, score in ranking.items():
            if row not in hidden:
                best = self._siblings.best_of(row, ranking.keys() - hidden) if self._siblings.rows_of(row) else row
                for alike in (row, *self._siblings.rows_of(row)):
                    copies = chain([alike], *self._in_other_editions(alike))
                    hidden.update(copy for copy in copies if self._lines.get(copy) == self._lines.get(row))
                yield best, score

    def _in_other_editions(self, row: int) -> list[list[int]]:
        """For each other edition that has this chunk's section, the rows of that section, the likeliest copy first."""
        if not (twins := self._twins(document_of(row))):
            return []
        own = self._sections(document_of(row))
        found = []
        for place in (place for place, section in enumerate(own) if row in section.rows):
            for number, is_translation in twins:
                if section := next(_likely_sections(own, place, self._sections(number), is_translation), None):
                    part = min(own[place].rows.index(row), len(section.rows) - 1)
                    found.append([section.rows[part], *section.rows[:part], *section.rows[part + 1 :]])
        return found

    def of(self, row: int) -> tuple[Copy, ...]:
        rows = [section[0] for section in self._in_other_editions(row)] + self._siblings.rows_of(row)
        records = [record for other in rows if (record := self._catalog.record(other))]
        copies = [Copy(one["version"], one["language"], one["path"], one["url"], one["chunk_id"]) for one in records]
        copies.sort(key=lambda copy: copy.language or "")
        return tuple(sorted(copies, key=lambda copy: version_order(copy.version), reverse=True))

    def _find_twins(self, number: int) -> list[tuple[int, bool]]:
        """The page's number in each other edition, and whether that is in another language."""
        found = self._catalog.database.select(
            "SELECT twin.language, twin.version, twin.number, twin.path, own.language, own.path "
            "FROM documents own JOIN documents twin ON twin.subject = own.subject AND twin.site IS own.site "
            "WHERE own.number = ? AND (twin.language IS NOT own.language OR twin.version IS NOT own.version) "
            "ORDER BY twin.path",
            (number,),
        )
        # Pages with no address can have several namesakes in an edition. The one whose path ends most alike is meant.
        namesakes: dict[tuple[str, str], list[tuple[int, int, bool]]] = {}
        for language, version, twin, path, own_language, own_path in found:
            likeness = shared_ending(path.split("/"), own_path.split("/"))
            namesakes.setdefault((language, version), []).append((likeness, twin, language != own_language))
        return [(twin, is_translation) for _, twin, is_translation in map(max, namesakes.values())]

    def _read_sections(self, number: int) -> list[_Section]:
        query = f"SELECT heading, anchor, row FROM chunks WHERE {within('row', [number])} ORDER BY row"
        sections = groupby(self._catalog.database.select(query), lambda chunk: chunk[:2])
        return [_Section(heading, anchor, [chunk[2] for chunk in chunks]) for (heading, anchor), chunks in sections]


def _likely_sections(
    own: list[_Section], place: int, other: list[_Section], is_translation: bool
) -> Iterator[_Section]:
    """A translation's headings differ, so where it has as many sections, they go by their order."""
    section = own[place]
    yield from (one for one in other if one.anchor and (one.heading, one.anchor) == (section.heading, section.anchor))
    if section.anchor and [one.anchor for one in own].count(section.anchor) == 1:  # tabs share their heading's
        yield from (one for one in other if one.anchor == section.anchor)
    if [one.heading for one in own].count(section.heading) == 1:
        yield from (one for one in other if one.heading == section.heading)
    if place == 0 or (is_translation and len(own) == len(other)):
        yield from other[place : place + 1]
