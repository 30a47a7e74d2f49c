"""How records are filed in the search store, and taken out again."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from mdkc_action.search.card import COLUMNS, Card, make_card
from mdkc_action.search.stems import Stemming, base_language, stemming_for

# A chunk's row is its document's number, then its position: neighbours differ by one, and a document is a range.
POSITION_BITS = 24
LAYOUT = 8  # raise it when the schema or a card changes: a row is deleted by naming its words again
SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS documents (
    number INTEGER PRIMARY KEY, path TEXT UNIQUE, file_version INTEGER,
    site TEXT, language TEXT, version TEXT, latest INTEGER, subject TEXT, is_language_marked INTEGER,
    is_changelog INTEGER, is_reference INTEGER, name TEXT, boost REAL
);
CREATE INDEX IF NOT EXISTS editions ON documents (site, language, version, latest, is_language_marked);
CREATE INDEX IF NOT EXISTS subjects ON documents (subject);
CREATE INDEX IF NOT EXISTS namesakes ON documents (name);
CREATE TABLE IF NOT EXISTS chunks (
    row INTEGER PRIMARY KEY, chunk_id TEXT, content_hash TEXT, heading TEXT, anchor TEXT, need INTEGER, is_bare INTEGER
);
CREATE INDEX IF NOT EXISTS needs ON chunks (need) WHERE need IS NOT NULL;
CREATE TABLE IF NOT EXISTS records (row INTEGER PRIMARY KEY, record BLOB);
CREATE TABLE IF NOT EXISTS names (
    folded TEXT, row INTEGER, name TEXT, fit INTEGER, PRIMARY KEY (folded, row, name)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS spellings (
    language TEXT, word TEXT, pages INTEGER, PRIMARY KEY (language, word)
) WITHOUT ROWID;
"""

_LONGEST_SPELLING = 40
_SPELLINGS_PER_WRITE = 200_000


Documents = Sequence[int] | None
"""Documents by their numbers; None for all."""


class ChunkEntry(NamedTuple):
    row: int
    content_hash: str
    heading: str


def within(column: str, documents: Documents) -> str:
    """A SQL condition on rows. It holds numbers only, never a user's text."""
    if documents is None:
        return "1"
    low, high = min(documents, default=0) << POSITION_BITS, (max(documents, default=0) + 1) << POSITION_BITS
    return f"{column} >= {low} AND {column} < {high} AND {column} >> {POSITION_BITS} IN ({listed(documents)})"


def listed(numbers: Iterable[int]) -> str:
    return ",".join(f"{number:d}" for number in set(numbers))


def document_of(row: int) -> int:
    return row >> POSITION_BITS


class Filing:
    """One transaction's changes. Call `finish` before it is committed."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._spellings: dict[str, Counter[str]] = {}
        self._tables: set[str] = set()

    def add(self, path: str, file_version: int, card: Card) -> None:
        edition, *facts = card.page
        insert = "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        number = self._connection.execute(insert, (path, file_version, *edition, *facts)).lastrowid or 0
        first, write = number << POSITION_BITS, self._connection.executemany
        write(
            "INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(row, *one) for row, one in enumerate(card.chunks, first)],
        )
        write("INSERT INTO records VALUES (?, ?)", enumerate(card.records, first))
        write("INSERT INTO names VALUES (?, ?, ?, ?)", _names(card, first))
        self._file_words(card, first, is_removal=False)

    def remove(self, path: str) -> None:
        run = self._connection.execute
        for (number,) in run("SELECT number FROM documents WHERE path = ?", (path,)).fetchall():
            first = number << POSITION_BITS
            own, bounds = "row >= ? AND row < ?", (first, (number + 1) << POSITION_BITS)
            found = run(f"SELECT record FROM records WHERE {own} ORDER BY row", bounds)
            card = make_card(path, [orjson.loads(record) for (record,) in found])
            self._file_words(card, first, is_removal=True)
            names = ((folded, row) for folded, row, _, _ in _names(card, first))
            self._connection.executemany("DELETE FROM names WHERE folded = ? AND row = ?", names)
            run(f"DELETE FROM records WHERE {own}", bounds)
            run(f"DELETE FROM chunks WHERE {own}", bounds)
            run("DELETE FROM documents WHERE number = ?", (number,))

    def finish(self, optimise: bool) -> None:
        """One merged tree is quicker to search, and is worth making after a big load."""
        self._write_spellings()
        for table in self._tables if optimise else ():
            self._connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def _file_words(self, card: Card, first_row: int, is_removal: bool) -> None:
        language = card.page.edition.language
        stemming = stemming_for(base_language(language))
        self._make_table(stemming)
        command = "delete" if is_removal else None
        self._connection.executemany(
            f"INSERT INTO {stemming.table} ({stemming.table}, rowid, {', '.join(COLUMNS)}) "
            f"VALUES (?, ?{', ?' * len(COLUMNS)})",
            ((command, row, *columns) for row, columns in enumerate(card.words, first_row)),
        )
        counts = self._spellings.setdefault(language or "", Counter())
        (counts.subtract if is_removal else counts.update)(card.spellings)
        if len(counts) > _SPELLINGS_PER_WRITE:
            self._write_spellings()

    def _make_table(self, stemming: Stemming) -> None:
        if stemming.table not in self._tables:
            self._tables.add(stemming.table)
            self._connection.execute(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS {stemming.table} "
                f"USING fts5({', '.join(COLUMNS)}, content = '', tokenize = \"{stemming.tokenizer}\")"
            )

    def _write_spellings(self) -> None:
        changes = [
            (language, word, pages)
            for language, counts in self._spellings.items()
            for word, pages in sorted(counts.items())
            if pages and len(word) <= _LONGEST_SPELLING and not re.search("[0-9\ue000]", word)
        ]
        write = self._connection.executemany
        write(
            "INSERT INTO spellings VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET pages = pages + excluded.pages", changes
        )
        fewer = ((language, word) for language, word, pages in changes if pages < 0)
        write("DELETE FROM spellings WHERE language = ? AND word = ? AND pages <= 0", fewer)
        self._spellings.clear()


def _names(card: Card, first_row: int) -> list[tuple[str, int, str, int]]:
    rows = enumerate(card.names, first_row)
    return [(name.casefold(), row, name, fit) for row, names in rows for name, fit in names.items()]
