"""The part of a chunk that best matches a query, and where in it the matches are."""

import re
import sqlite3
from contextlib import closing
from typing import NamedTuple

from mdkc_action.markdown.links import links_as_labels
from mdkc_action.search.stems import Stemming, base_language, stemming_for, unaccented
from mdkc_action.search.words import BREAK, WORD, Query, any_of, break_humps, break_unspaced, readable

_WORDS = 36
_OPEN, _CLOSE = "\x02", "\x03"
_BLANKS = re.compile(r"[\s\x00-\x1f]+")
_HEADINGS = re.compile(r"\A(?:\s*#{1,6} .*\n)+(?=\s*\S)")
_BEST = f"""
SELECT snippet(texts, 0, '{_OPEN}', '{_CLOSE}', '…', {_WORDS}) FROM texts WHERE texts MATCH ? ORDER BY rowid LIMIT 1
"""


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    """Start and end offsets in `text`."""


def snippet(text: str, language: str | None, query: Query) -> Snippet:
    """FTS5 picks it, so that what is highlighted is what matched: other forms of a word too."""
    stemming = stemming_for(base_language(language))
    text = links_as_labels(without_opening_headings(text))
    line = _BLANKS.sub(" ", readable(text)).strip()
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f'CREATE VIRTUAL TABLE texts USING fts5(body, tokenize = "{stemming.tokenizer}")')
        return _snippet(connection, line, any_of(query.words + query.pairs + _other_forms(line, query, stemming)))


def without_opening_headings(text: str) -> str:
    """A result shows its section already."""
    return _HEADINGS.sub("", text)


def _other_forms(text: str, query: Query, stemming: Stemming) -> list[str]:
    """The text's words that share a stem with the query's, where SQLite would not see that."""
    stems = {unaccented(stemming.stem(word)) for word in query.words}
    words = set(WORD.findall(text.replace("_", " ")))
    return [word for word in words if unaccented(stemming.stem(word)) in stems]


def _snippet(connection: sqlite3.Connection, line: str, expression: str) -> Snippet:
    whole = break_unspaced(line)
    connection.executemany("INSERT INTO texts VALUES (?)", [(break_humps(whole),), (whole,)])
    if expression and (found := connection.execute(_BEST, (expression,)).fetchone()):
        return _unmark(found[0].replace(BREAK, "").replace(_CLOSE + _OPEN, ""))
    opening = " ".join(line.split(" ")[:_WORDS])[: _WORDS * 8]
    return Snippet(line if opening == line else f"{opening}…", [])


def _unmark(marked: str) -> Snippet:
    text, highlights = "", []
    for number, piece in enumerate(re.split(f"[{_OPEN}{_CLOSE}]", marked)):
        if number % 2:
            highlights.append((len(text), len(text) + len(piece)))
        text += piece
    return Snippet(text, highlights)
