"""The words of a query that are on no page. A plain slip is mended, and any other guess is only offered."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from mdkc_action.search.matching import Matcher
from mdkc_action.search.words import UNSPACED, WORD, as_read, parse_query

_SHORTEST_GUESSED = 4  # letters
_SHORTEST_WITH_DROPPED_LETTER = 6
_SHORTEST_WITH_WRONG_LETTER = 7
_LONG_WORD = 9
_LONGEST_SMALL_WORD = 4  # a title leaves such words as "with" and "from" in lower case
_FEWEST_WORDS_OF_TITLE = 3
_MOST_GUESSED = 8  # words in one query
_MOST_TRIED = 10  # candidates for one word


class Spelling(NamedTuple):
    corrections: dict[str, str]
    """For each slip, the word to search for in its place."""
    absent: dict[str, str | None]
    """The other words that are on no page, each with the nearest word that is."""


def check_spelling(matcher: Matcher, query: str) -> Spelling:
    words = [word for word in parse_query(query).words if WORD.fullmatch(word) and not UNSPACED.search(word)]
    unknown = [word for word in words if not word.isdigit() and not matcher.is_anywhere(word)]
    spelling = Spelling({}, {})
    for number, word in enumerate(unknown):
        guesses = _guesses(matcher, word.lower()) if number < _MOST_GUESSED else []
        is_name = is_written_as_name(word, query)
        if slip := next((guess for guess in guesses if _is_slip(word.lower(), guess, is_name)), None):
            spelling.corrections[word] = slip
        else:
            spelling.absent[word] = guesses[0] if guesses and not is_name else None
    return spelling


def corrected(query: str, corrections: Mapping[str, str]) -> str:
    if not corrections:
        return query
    folded = {word.lower(): better for word, better in corrections.items()}
    pieces = (piece for part in as_read(query).split("_") for piece in ("_", part))
    return "".join(WORD.sub(lambda word: folded.get(word[0].lower(), word[0]), piece) for piece in pieces)[1:]


def is_written_as_name(word: str, query: str) -> bool:
    """Whether it has a capital that neither the start of a sentence nor the style of a title explains."""
    if word[1:] != word[1:].lower():
        return not query.isupper() or word == query
    capitals = [other[0].isupper() for other in query.split() if len(other) > _LONGEST_SMALL_WORD]
    is_title = len(capitals) >= _FEWEST_WORDS_OF_TITLE and all(capitals)
    opens_sentence = re.search(rf"(?:^|[.!?:] ){re.escape(word)} ", query, re.MULTILINE)
    return word[0].isupper() and not is_title and not opens_sentence


def _is_slip(typed: str, guess: str, is_name: bool) -> bool:
    """Names such as Deno, Redis and Preact are one letter from a word. The longer a word, the less likely that is."""
    from rapidfuzz.distance import OSA

    if OSA.distance(typed, guess) > 1:
        return guess.startswith(typed) and len(typed) >= _SHORTEST_WITH_WRONG_LETTER and not is_name
    is_doubling = len(typed) != len(guess) and _undoubled(typed) == _undoubled(guess)
    if is_doubling or sorted(typed) == sorted(guess):
        return len(typed) >= (_SHORTEST_WITH_WRONG_LETTER if is_name else _SHORTEST_GUESSED)
    if is_name or typed[0] != guess[0]:
        return len(typed) >= _LONG_WORD
    return len(typed) >= (_SHORTEST_WITH_DROPPED_LETTER if len(typed) < len(guess) else _SHORTEST_WITH_WRONG_LETTER)


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _guesses(matcher: Matcher, word: str) -> list[str]:
    """Give the words that are nearly this one, and then those that start with it. Of each, the most common is first."""
    if len(word) < _SHORTEST_GUESSED or any(map(str.isdigit, word)):
        return []
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    slips = 2 if len(word) >= _LONG_WORD else 1
    pages = _spellings(matcher, "length(word) BETWEEN ? AND ?", len(word) - slips, len(word) + slips)
    near = extract(word, list(pages), scorer=OSA.distance, score_cutoff=slips, limit=None)
    nearest = [one for _, _, one in sorted((distance, -pages[one], one) for one, distance, _ in near)]
    longer = [one for one, _ in _spellings(matcher, "word > ? AND word < ?", word, f"{word}\U0010ffff").most_common()]
    # The spellings are those of every version, so each is checked against the pages in scope.
    return list(filter(matcher.count, nearest[:_MOST_TRIED] + longer[:_MOST_TRIED]))


def _spellings(matcher: Matcher, condition: str, *values: str | int) -> Counter[str]:
    """Words of the languages in scope, each with the number of pages that have it."""
    pages: Counter[str] = Counter()
    for language in sorted({edition.language or "" for edition in matcher.scope.editions}):
        query = f"SELECT word, pages FROM spellings WHERE language = ? AND {condition}"
        pages.update(dict(matcher.catalog.database.select(query, (language, *values))))
    return pages
