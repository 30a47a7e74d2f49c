"""Exact search: the lines that hold a phrase, or that match a regular expression."""

import re
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from mdkc_action.errors import MdkcError
from mdkc_action.index.record import Record
from mdkc_action.markdown.links import links_as_labels
from mdkc_action.search.matching import Matcher
from mdkc_action.search.words import BREAK, as_read, break_unspaced, split_words

MatchingLines = dict[int, tuple[str, ...]]
"""For each chunk that matches, by row, the lines in which it does."""

_QUOTED = re.compile(r'(?<!\w)["“]([^"“”]+)["”](?!\w)')
_MOST_PHRASES = 4
_MARKUP = re.compile(r"[`*\\]|^[ >]*>")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_LONGEST_PATTERN = 1000  # characters
_MOST_SECONDS = 10
_LONGEST_LINE = 240  # characters


def whole_phrase(query: str) -> str | None:
    """Give the phrase, if the query is nothing but one phrase in quotes."""
    quoted = _QUOTED.fullmatch(query)
    return quoted[1].strip() or None if quoted else None


def quoted_phrases(query: str) -> list[str]:
    """Give the phrases among a query's other words. One quoted word is most often a name in a pasted error."""
    return [phrase for phrase in _QUOTED.findall(query) if len(_comparable(phrase).split()) > 1][:_MOST_PHRASES]


def lines_with_phrase(matcher: Matcher, phrase: str) -> MatchingLines:
    """Case and line breaks are ignored, and the phrase may be quoted from the Markdown or from the rendered page."""
    wanted = _comparable(phrase)
    starts_word, ends_word = (r"(?<![^\W_])" * wanted[:1].isalnum()), (r"(?![^\W_])" * wanted[-1:].isalnum())
    pattern = re.compile(starts_word + re.escape(wanted) + ends_word)

    def find(lines: list[str]) -> list[str]:
        rendered = (_MARKUP.sub("", links_as_labels(line)) for line in lines)
        return _passages_matching(pattern, lines) or _passages_matching(pattern, rendered)

    words = split_words(as_read(phrase))
    candidates = matcher.records_with_all(words)
    if not words:  # the table of words cannot narrow down a phrase such as "=>"
        candidates = ((row, record) for row, record in candidates if wanted in _comparable(record["text"]))
    return _search(candidates, find) if wanted else {}


def lines_matching(matcher: Matcher, pattern: str) -> MatchingLines:
    """The engine is Rust's, which pydantic ships. It takes linear time, and has the syntax of ripgrep."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    if len(pattern) > _LONGEST_PATTERN:
        raise MdkcError(f"The regular expression is over {_LONGEST_PATTERN:,} characters. Shorten it.")
    try:
        matches = SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except SchemaError as error:
        cause = str(error).strip().splitlines()[-1].rpartition("rror: ")[2].rstrip(".")
        raise MdkcError(f"The regular expression cannot be used: {cause}. Its syntax is that of ripgrep.") from None

    def excerpt(line: str) -> str:
        # The engine says only whether a text matches. The match ends where the shortest such start of the line does.
        end = bisect_left(range(len(line)), True, key=lambda length: matches(line[:length]))
        return _excerpt(line, end)

    return _search(matcher.records_with_all([]), lambda lines: list(map(excerpt, filter(matches, lines))))


def _search(records: Iterable[tuple[int, Record]], find: Callable[[list[str]], list[str]]) -> MatchingLines:
    deadline, found = time.monotonic() + _MOST_SECONDS, {}
    for row, record in records:
        if time.monotonic() > deadline:
            raise MdkcError(f"The search took over {_MOST_SECONDS} seconds. Simplify it, or narrow it to a path.")
        if lines := find(_lines_of(record)):
            found[row] = tuple(lines)
    return found


def _lines_of(record: Record) -> list[str]:
    """A title from the front matter or the navigation is on the page too, though in no chunk's text."""
    titles = [] if record["position_index"] else record["section_path"][:1]
    lines = [*(title for title in titles if title not in record["text"]), *record["text"].split("\n")]
    return [line for line in lines if line.strip()]


def _passages_matching(pattern: re.Pattern[str], lines: Iterable[str]) -> list[str]:
    """Give each line that matches. Where a match runs over several lines, they come as one."""
    written = list(lines)
    compared = list(map(_comparable, written))
    starts = list(accumulate((len(line) + 1 for line in compared), initial=0))
    found: dict[int, str] = {}
    for match in pattern.finditer(" ".join(compared)):
        first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1)
        passage = " ".join(line.strip() for line in written[first:last])
        share_before_end = (match.end() - starts[first]) / (starts[last] - starts[first])
        found.setdefault(first, _excerpt(passage, round(share_before_end * len(passage))))
    return list(found.values())


def _comparable(text: str) -> str:
    return " ".join(break_unspaced(as_read(text)).replace(BREAK, " ").casefold().translate(_STRAIGHT_QUOTES).split())


def _excerpt(line: str, match_end: int) -> str:
    """Cut a long line down to the part around the end of its match."""
    start = max(min(match_end - 2 * _LONGEST_LINE // 3, len(line) - _LONGEST_LINE), 0)
    end = start + _LONGEST_LINE
    return "…" * (start > 0) + line[start:end].strip() + "…" * (end < len(line))
