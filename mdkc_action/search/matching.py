"""Find the chunks in scope that hold some words, and score them with BM25."""

from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate

from mdkc_action.index.record import Record
from mdkc_action.search.card import COLUMNS
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.filing import listed, within
from mdkc_action.search.fusion import Scores
from mdkc_action.search.scope import SearchScope
from mdkc_action.search.stems import Stemming, base_language, stemming_for
from mdkc_action.search.words import any_of, break_unspaced

_K1 = 2.0  # FTS5 fixes k1 at 1.2; scaling every weight by 1.2 / k1 ranks as another k1 would
_CANDIDATES_PER_RESULT = 10


class Matcher:
    """Matches words for one search. Each language in scope has its own table, and is asked in its own stems."""

    def __init__(self, catalog: Catalog, scope: SearchScope) -> None:
        self.catalog, self.scope = catalog, scope
        self._stemmings = [stemming_for(base) for base in {base_language(one.language) for one in scope.editions}]
        self._in_scope = within("rowid", scope.documents)
        self._counts: dict[tuple[str, str], int] = {}

    def count(self, phrase: str) -> int:
        return sum(self._count(stemming, phrase) for stemming in self._stemmings)

    def is_anywhere(self, word: str) -> bool:
        """Whether any page in these languages has the word, in scope or not."""
        return any(
            self.catalog.database.select(f"SELECT 1 {self._matching(one, '1')} LIMIT 1", [_expression(one, [word])])
            for one in self._stemmings
        )

    def holders(self, phrase: str, rows: Collection[int]) -> set[int]:
        """Those of the rows that hold the phrase."""
        found: set[int] = set()
        for stemming in self._stemmings:
            query = f"SELECT rowid {self._matching(stemming, f'+rowid IN ({listed(rows)})')}"
            found.update(row for (row,) in self.catalog.database.select(query, [_expression(stemming, [phrase])]))
        return found

    def records_with_all(self, words: list[str]) -> Iterator[tuple[int, Record]]:
        """Give the chunks in scope that hold every one of these words, each with its row."""
        select = self.catalog.database.select
        if words:
            rows = []
            for stemming in self._stemmings:
                expression = " AND ".join(_expression(stemming, [break_unspaced(word)]) for word in set(words))
                rows += select(f"SELECT rowid {self._matching(stemming, self._in_scope)}", [expression])
        else:
            rows = select(f"SELECT row FROM chunks WHERE {within('row', self.scope.documents)}")
        return ((row, record) for (row,) in rows if (record := self.catalog.record(row)))

    def scores(self, phrases: list[str], depth: int, weights: Mapping[str, float]) -> Scores:
        """The best `depth` matches in each language."""
        found: Scores = {}
        for stemming in self._stemmings:
            found |= self._scores(stemming, phrases, depth, weights)
        return found

    def _scores(self, stemming: Stemming, phrases: list[str], depth: int, weights: Mapping[str, float]) -> Scores:
        """Scoring is the slow part, so in a large index a chunk needs one of the query's rarer words to be scored."""
        counts = {phrase: self._count(stemming, phrase) for phrase in phrases}
        found = sorted(filter(counts.get, phrases), key=counts.__getitem__)
        if not found:
            return {}
        totals = accumulate(counts[phrase] for phrase in found)
        rarer = found[: 1 + sum(total < depth * _CANDIDATES_PER_RESULT for total in totals)]
        matching = self._matching(stemming, self._in_scope)
        values: list[str | int] = [_expression(stemming, found)]
        if rarer != found:  # the + keeps SQLite from starting the search again for each row
            matching += f" AND +rowid IN (SELECT rowid {matching})"
            values.append(_expression(stemming, rarer))
        bm25 = f"-bm25({stemming.table}, {', '.join(str(weights[column] * 1.2 / _K1) for column in COLUMNS)})"
        query = f"SELECT rowid, {bm25} {matching} ORDER BY 2 DESC LIMIT ?"
        return dict(self.catalog.database.select(query, [*values, depth]))

    def _count(self, stemming: Stemming, phrase: str) -> int:
        if (stemming.language, phrase) not in self._counts:
            query = f"SELECT count(*) {self._matching(stemming, self._in_scope)}"
            [(count,)] = self.catalog.database.select(query, [_expression(stemming, [phrase])])
            self._counts[stemming.language, phrase] = count
        return self._counts[stemming.language, phrase]

    def _matching(self, stemming: Stemming, condition: str) -> str:
        return f"FROM {stemming.table} WHERE {stemming.table} MATCH ? AND {condition}"


def _expression(stemming: Stemming, phrases: list[str]) -> str:
    return any_of([stemming.stem(phrase) for phrase in phrases])
