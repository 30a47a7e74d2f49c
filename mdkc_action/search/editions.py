"""Which language and version of a site a search prefers."""

from collections import Counter
from collections.abc import Collection, Iterable
from math import log

import orjson

from mdkc_action.search.card import spellings_in
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.pages import Edition
from mdkc_action.search.stems import base_language
from mdkc_action.search.words import as_read, break_unspaced
from mdkc_action.sites.versions import version_order

_RARE = 0.002  # the share of pages that a word is taken to be on where it is on none
_TELLING = log(8)  # names and code are in every translation, so only a word this much more common in one tells


class Editions:
    """The editions that one catalog has."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.pages: dict[Edition, int] = {}
        """How many pages each has."""
        self._marked: dict[Edition, int] = {}
        edition = "site, language, version, latest"
        query = f"SELECT {edition}, count(*), sum(is_language_marked) FROM documents GROUP BY {edition}"
        for site, language, version, latest, pages, marked in catalog.database.select(query):
            one = Edition(site, language, version, bool(latest))
            self.pages[one], self._marked[one] = pages, marked

    def main_language(self, among: Iterable[Edition]) -> str | None:
        """The one whose addresses do not name it; or else English, unless it is a small part; or else the largest."""
        pages: Counter[str] = Counter()
        marked: Counter[str] = Counter()
        for edition in among:
            if edition.language:
                pages[edition.language] += self.pages[edition]
                marked[edition.language] += self._marked[edition]

        def claim(language: str) -> tuple[bool, bool, int]:
            is_english = base_language(language) == "en" and 2 * pages[language] >= max(pages.values())
            return 2 * marked[language] < pages[language], is_english, pages[language]

        return max(sorted(pages), key=claim, default=None)

    def query_language(self, query: str, among: Collection[Edition]) -> str | None:
        """The docs themselves tell: it is the language on whose pages the query's words are, or else the main one."""
        languages, main = sorted({edition.language for edition in among if edition.language}), self.main_language(among)
        if len(languages) < 2 or main is None:
            return main
        words = sorted(spellings_in(break_unspaced(as_read(query))))
        shares = {language: self._shares(language, words) for language in languages}

        def evidence(language: str) -> float:
            total = 0.0
            for own, mains in zip(shares[language], shares[main], strict=True):
                ratio = log((own + _RARE) / (mains + _RARE))
                total += ratio if abs(ratio) >= _TELLING or (own and not mains) else 0
            return total

        rivals = [language for language in languages if evidence(language) > 0]
        return max(rivals, key=lambda one: sum(log(share + _RARE) for share in shares[one]), default=main)

    def _shares(self, language: str, words: list[str]) -> list[float]:
        total = sum(pages for edition, pages in self.pages.items() if edition.language == language)
        query = "SELECT word, pages FROM spellings WHERE language = ? AND word IN (SELECT value FROM json_each(?))"
        pages = dict(self._catalog.database.select(query, (language, orjson.dumps(words).decode())))
        return [pages.get(word, 0) / total for word in words]


def latest_of(editions: Collection[Edition]) -> set[Edition]:
    """For each site its latest version, or else its highest, and its pages that have no version."""
    chosen = {edition for edition in editions if edition.latest}
    for site in {edition.site for edition in editions} - {edition.site for edition in chosen if edition.version}:
        own = [edition for edition in editions if edition.site == site and edition.version]
        highest = max((edition.version for edition in own), key=version_order, default=None)
        chosen.update(edition for edition in own if edition.version == highest)
    return chosen or set(editions)
