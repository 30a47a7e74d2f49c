"""Find the words that a reply has taken from its page, so that the reply can go when one of them does.

A model sees more than one chunk: the summary before it and the page's keys carry words along the whole page.
"""

import re
import unicodedata
from collections.abc import Iterable

from mdkc_action.scripts import UNSPACED_WORDS

# These give nothing away, and most replies have some of them.
_COMMON = """
    about above after again all already also always and another any are because been before being below between both
    but can cannot could did does doing done down during each either else even every few for from get gets getting
    had has have having her here him his how however into its itself just let like make makes making many may might
    more most much must need needs new nor not now off often once one only onto other others our out over own same see
    she should since some still such than that the their them then there these they this those through too two under
    until upon use used uses using very via want was way well were what when where whether which while who whose why
    will with within without would yet you your
"""
_COMMON_WORDS = frozenset(_COMMON.split())

_PUNCTUATION = "\0-/:-@\\[-`{-\xbf\u060c\u061f\u0964\u2000-\u2bff\u3000-\u3040\ufe0f"
_ASCII_WORD = "[a-z0-9]{3,}|[0-9]{2}"
_ANY_WORD = f"[^{_PUNCTUATION}{UNSPACED_WORDS}]{{3,}}|[0-9]{{2}}"
_DOTTED_NUMBER = "(?<![0-9])[0-9]++(?:[-.,:][0-9]++)++"  # a date or an IP address, whose parts alone say little


def distinctive_words(texts: Iterable[str]) -> set[str]:
    """Every word of three or more letters and every number of two or more digits, less the commonest English words."""
    text = " ".join(texts).casefold()
    if text.isascii():
        pattern, words = _ASCII_WORD, set()
    else:
        text = unicodedata.normalize("NFKC", text)
        pattern, words = _ANY_WORD, _pairs(text)
    distinct = " ".join(set(text.split()))  # most of a page is repeats
    words.update(re.findall(pattern, distinct), re.findall(_DOTTED_NUMBER, distinct))
    return words - _COMMON_WORDS


def words_shown(texts: Iterable[str]) -> set[str]:
    """The distinctive words of a page. Link targets are left out: no model sees them, and they move with the site."""
    from mdkc_action.markdown.links import without_targets

    return distinctive_words(map(without_targets, texts))


def _pairs(text: str) -> set[str]:
    unwrapped = re.sub(f"(?<=[{UNSPACED_WORDS}])\n[ \t>]*+(?=[{UNSPACED_WORDS}])", "", text)
    return set(re.findall(f"(?=([{UNSPACED_WORDS}]{{2}}))", unwrapped))
