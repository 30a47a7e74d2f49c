"""What counts as a word, in a document and in a query. SQLite then folds case and accents."""

import re
import unicodedata
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from mdkc_action.scripts import UNSPACED_WORDS

# Marks are letters in Devanagari and its kin. U+FE0F is a mark too, but only ever follows an emoji.
TOKENIZER = "unicode61 remove_diacritics 2 categories 'L* N* M*' separators '\ufe0f' tokenchars '\ue000'"
BREAK = "\x1f"  # parts words for the tokenizer, and can be taken out again
WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff\ue000]+")
"""Python's \\w lacks the marks of Indian scripts."""

UNSPACED = re.compile(f"([{UNSPACED_WORDS}]+)")
_SOFT_HYPHEN = "\xad"
_HYPHENATED = re.compile(r"\b\w++(?:\xad\w++)+")
_ENTITY = re.compile(r"&#?\w{2,32};")
# The vowel points of Hebrew and Arabic, which most writers leave out, and the Arabic letter that only stretches a word.
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b)[a-z])")  # "APIs" has none
_CAMEL_CASE = re.compile(r"\b[A-Za-z][a-z0-9]*+[A-Z][A-Za-z0-9]*+")
# --frozen, -k, $ref, @param and .env; then C++ and C#.
_LEADING_SYMBOL = re.compile(r"[-$@.](?<![^\s\x1f`'\"(\[{|,/*=].)(?:(?<=-)-?[A-Za-z][\w-]*+|(?<!-)[A-Za-z_]\w*+)", re.A)
_TRAILING_SYMBOL = re.compile(r"\b[A-Za-z]++(?:\+\+|#)(?!\w)", re.A)
# Each symbol is spelt with a character that no text uses, so that the tokenizer keeps the name in one piece.
_SYMBOL_MARK = "\ue000"
_SYMBOLS = str.maketrans({symbol: f"{_SYMBOL_MARK}{number}" for number, symbol in enumerate("-$@.+#_")})
# Unicode takes these for letters of their own, so SQLite does not fold them as it does accents.
_STROKED = str.maketrans("ØøŁłĐđÐðĦħŦŧı", "OoLlDdDdHhTti") | str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE"}
)
_MAX_TERMS = 128  # a pasted page costs no more than a paragraph
_MAX_PHRASE = 12  # words

_STOP_WORDS = """
    a an the this that these those some any such each other
    i me my we us our you your he him his she her it its they them their there
    am is are was were be been being do does did doing has have had having
    can could will would shall should may might must
    what which who whom whose when where why how
    and or but if then than so as also
    of to in on at by for with from into about over under between through during up out
    s t d ll ve re
"""
_STOP = frozenset(_STOP_WORDS.split())


class Query(NamedTuple):
    words: list[str]
    symbols: list[str]
    """A term for each name whose symbols matter, such as `C++`."""
    pairs: list[str]
    """Words that stand together in the query, or in one of its names. They add a little where they do in a chunk."""

    @property
    def terms(self) -> list[str]:
        return self.words + self.symbols


def readable(text: str) -> str:
    """The text without what hides a word from a search: entities, soft hyphens and vowel marks."""
    return _decoded(text, "NFC").replace(_SOFT_HYPHEN, "")


def as_read(text: str) -> str:
    """As `readable`, with ligatures and wide letters as a reader would type them."""
    return _decoded(text, "NFKC").replace(_SOFT_HYPHEN, "")


def indexable(text: str) -> str:
    """Scripts without spaces go in by the character. `getStaticPaths` goes in whole, and again in parts."""
    text, hyphenated = _decoded(text, "NFKC"), []
    if not text.isascii():
        hyphenated = _HYPHENATED.findall(text) if _SOFT_HYPHEN in text else []
        text = break_unspaced(text.replace(_SOFT_HYPHEN, ""))
    names = _CAMEL_CASE.findall(text.replace("_", " "))
    parts = [parts for name in names if (parts := break_humps(name)) != name]
    return " ".join([text, *parts, *map(_hyphenated_parts, hyphenated), *_symbol_terms(text)])


def plain_words(text: str) -> str:
    """A text's words in lower case, each between spaces, so that `in` finds a phrase."""
    words = re.findall(r"[^\W_]+", break_unspaced(as_read(text).casefold()))
    return f" {' '.join(words)} "


def break_unspaced(text: str) -> str:
    return UNSPACED.sub(lambda run: BREAK.join(["", *run[0], ""]), text)


def without_strokes(text: str) -> str:
    return text if text.isascii() else text.translate(_STROKED)


def split_words(text: str) -> list[str]:
    """A run of a script that has no spaces counts as one word."""
    runs = groupby(text, lambda character: unicodedata.category(character)[0] in "LNM" and character != "\ufe0f")
    return [word for is_word, run in runs if is_word for word in UNSPACED.split("".join(run)) if word]


def break_humps(text: str) -> str:
    return _HUMP.sub(BREAK, text)


def parse_query(text: str) -> Query:
    """Any text is a query: nothing in it reaches SQLite as an operator."""
    text = as_read(text)
    groups = [split_words(group) for group in text.split()]
    words = [word for group in groups for word in group]
    # In "where clause" or "for loop" the small word is the point, and so it is in "WHERE" and "IT".
    keep_all = len(words) <= 2 or all(word.lower() in _STOP for word in words)
    terms, pairs = [], []
    kept = [word if keep_all or word.lower() not in _STOP or _is_shouted(word, text) else "" for word in words]
    for word in filter(None, kept):
        if UNSPACED.match(word):
            terms += [f"{first} {second}" for first, second in pairwise(word)] or [word]
        else:
            terms.append(word)
            if (parts := break_humps(word)) != word:
                pairs.append(parts.replace(BREAK, " "))
    pairs += [f"{first} {second}" for first, second in pairwise(kept) if first and second]
    pairs += [" ".join(group[:_MAX_PHRASE]) for group in groups if len(group) > 1]  # has_many, v1.2, built-in
    spaced_pairs = [pair for pair in pairs if not UNSPACED.search(pair)]
    return Query(_distinct(terms), _distinct(_symbol_terms(break_unspaced(text))), _distinct(spaced_pairs))


def any_of(phrases: list[str]) -> str:
    """An FTS5 expression. Phrases hold only letters, digits, marks and spaces, so none can end its quotes."""
    return " OR ".join(f'"{phrase}"' for phrase in phrases)


def _decoded(text: str, form: Literal["NFC", "NFKC"]) -> str:
    if "&" in text and _ENTITY.search(text):
        from html import unescape

        text = _ENTITY.sub(lambda entity: unescape(entity[0]), text)
    return text if text.isascii() else _VOWEL_MARKS.sub("", unicodedata.normalize(form, text))


def _hyphenated_parts(word: str) -> str:
    """Soft hyphens may stand between syllables, so a part of the word may be several pieces long."""
    pieces = word.split(_SOFT_HYPHEN)[:8]
    runs = ((start, end) for start in range(len(pieces)) for end in range(start + 1, len(pieces) + 1))
    return " ".join("".join(pieces[start:end]) for start, end in runs if end - start < len(pieces))


def _symbol_terms(text: str) -> list[str]:
    names = _LEADING_SYMBOL.findall(text)
    if "++" in text or "#" in text.lstrip("#"):
        names += _TRAILING_SYMBOL.findall(text)
    return [name.translate(_SYMBOLS) + _SYMBOL_MARK for name in names]  # the last mark keeps a stemmer off


def _is_shouted(word: str, query: str) -> bool:
    return len(word) > 1 and word.isupper() and not query.isupper()


def _distinct(phrases: list[str]) -> list[str]:
    return list({phrase.lower(): phrase for phrase in phrases}.values())[:_MAX_TERMS]
