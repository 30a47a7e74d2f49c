"""Each language's words are stemmed by its own rules, and counted in a table of their own."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from mdkc_action.search.words import TOKENIZER, WORD, without_strokes

_ENGLISH = "en"
_ALGORITHMS = {
    "ar": "arabic",
    "ca": "catalan",
    "cs": "czech",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "eo": "esperanto",
    "es": "spanish",
    "et": "estonian",
    "eu": "basque",
    "fa": "persian",
    "fi": "finnish",
    "fr": "french",
    "ga": "irish",
    "hi": "hindi",
    "hu": "hungarian",
    "hy": "armenian",
    "id": "indonesian",
    "it": "italian",
    "lt": "lithuanian",
    "nb": "norwegian",
    "ne": "nepali",
    "nl": "dutch",
    "nn": "norwegian",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "st": "sesotho",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
    "yi": "yiddish",
}
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


class Stemming(NamedTuple):
    language: str
    """Two or three letters, which may stand in SQL."""
    stem_word: Callable[[str], str] | None
    """None where SQLite's own stemmer serves: for English, and for languages that Snowball lacks."""

    @property
    def table(self) -> str:
        return f"words_{self.language}"

    @property
    def tokenizer(self) -> str:
        return TOKENIZER if self.stem_word else f"porter {TOKENIZER}"

    def stem(self, text: str) -> str:
        text = without_strokes(text)
        return " ".join(map(self.stem_word, WORD.findall(text.replace("_", " ")))) if self.stem_word else text


def unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", word.lower())))


def base_language(tag: str | None) -> str:
    """Pages that name no language are taken to be English."""
    base = re.match("[a-z]{2,3}(?![a-z])", (tag or "").lower())
    return base[0] if base else _ENGLISH


@cache
def stemming_for(language: str) -> Stemming:
    if language not in _ALGORITHMS:
        return Stemming(language, None)
    import snowballstemmer

    if (algorithm := _ALGORITHMS[language]) not in snowballstemmer.algorithms():  # an older release has fewer
        return Stemming(language, None)

    @lru_cache(maxsize=1 << 16)
    def stem_word(word: str) -> str:
        # A stemmer may not be shared between threads. People type without accents, so those go first.
        bare = unaccented(word)
        return str(snowballstemmer.stemmer(algorithm).stemWord(bare)) or bare

    return Stemming(language, stem_word)
