"""Sentences, marked terms and size of a chunk's text. Each runs once a chunk, so none of them parses."""

import re
from collections.abc import Iterator
from html import unescape

from mdkc_action.markdown import inline
from mdkc_action.markdown.inline import LIST_MARKER, compiled
from mdkc_action.scripts import WRAPPED_LINE

MAX_SENTENCE = 400
MAX_TERMS = 8
_MAX_LABELS = 4
_STOPS = tuple(".!?…:。！？：।؟")
_AFTER_STOP = ")\"'”’»」』）"

_ABBREVIATIONS = ("e.g", "i.e", "vs", "cf", "Mr", "Mrs", "Ms", "Dr", "Fig", "al", "approx", "т.е", "т. е", "напр", "см")
_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
# A stop needs a space after it, and no lower-case word; the full-width stops need neither.
SENTENCE_END = (
    rf"""[.!?…。！？।؟\\](?:(?<=\\)[.!?]|(?<!\\))(?:(?<=[。！？।])[」』）”’*_]*+"""
    rf"""|(?=[)"'”’»*_]*+(?:\s++(?![a-zа-яё])|\Z)){_NO_ABBREVIATION}(?<!\b[A-ZА-Я]\.)[)"'”’»*_]*+)"""
)

_NOT_PROSE = r"#{1,6}(?:\s|\Z)|[|{]|:::|:[-\w]++:\s|///|!!!|\?\?\?|===|---|\$\$|\[[^]\n]*+\]:|\[!\w++\]\n|```|<<<"
_TAG_LINE = r"<[^<>\n]*+>(?:\n|\Z)"
_MARKS = rf"[ \t>]*+(?:{LIST_MARKER}[ \t]++(?:\[[ xX]\] )?)?+"
_PARAGRAPH = re.compile(
    rf"\n{_MARKS}(?!{_NOT_PROSE}|{_TAG_LINE})"
    rf"(.++(?:\n(?![ \t>]*+(?:{_NOT_PROSE}|{LIST_MARKER} |{_TAG_LINE}|\n)).++)*+)"
    r"(\n[ \t]*+(?:=++|[-|: ]++)(?=\n|\Z))?"
)
_ATTRIBUTES = r"(?:\{ *+(?:[:.#]|[-\w]++=)[^{}\n]*+\})?"  # of the picture or link before them
# Each branch starts with one literal character, which lets the search skip ahead.
_MARKUP = (
    rf"{inline.CODE_SPAN}|{inline.MATH_SPAN}|\\(?P<escaped>[^\w\s]|_)|{inline.ENTITY}|<(?P<address>\w++://[^<>\s]++)>"
    rf"|!\[[^][]*+\](?:\([^()]*+\)|\[[^][]*+\]){_ATTRIBUTES}"
    r"|\[(?:[\^!]\w++\]|(?=(?:[^][]++|\[[^][]*+\])*+\][(\[]))"
    rf"|{inline.LINK_END}{_ATTRIBUTES}|\]\[[^][]*+\]|</?[A-Za-z][^<>]*+(?:>|\Z)|\{{[-\w:]++\}}(?=`)|~~"
    r"|\*\**+(?:(?=\S)|(?<=\S\*))|_(?:(?<!\w_)_*+(?=\S)|(?<=\S_)_*+(?!\w))"
)
_MARKED = (
    rf"{inline.CODE_SPAN}|{inline.MATH_SPAN}|\*(?<![\\*]\*)\*{{0,2}}+(?P<starred>[^\s*][^*]{{0,80}}+)(?<!\s)\*++"
    r"|_(?<![\w\\/]_)_?+(?P<underscored>[^\s_][^_]{0,80}+)(?<!\s)_++(?!\w)"
)
_SHORTCODE = r"\{\{[<%][^{}]*+\}\}"
_BRACKETED = r"\[([^][]++)\]"
_LINE_BREAK = re.compile(r"\n[ \t>]*+")
_LETTERS = re.compile(r"[^\W\d_]{2}")


def estimate_tokens(text: str) -> int:
    """Give about what cl100k_base counts. The width of a character in UTF-8 stands for its script."""
    if text.isascii():
        return (len(text) + 3) // 4
    plain = len(text.encode("ascii", "ignore"))
    other = len(text) - plain
    wide = len(text.encode("utf-8", "replace")) - plain - 2 * other
    return max(1, round(plain / 4 + (other - wide) * 0.45 + wide * 1.1))


def first_sentence(prose_and_code: tuple[str, ...]) -> str:
    """Give the first sentence of prose as plain text, or nothing if there is none.

    A label such as "Type: string" serves only if no whole sentence comes soon after it.
    """
    labels = []
    for sentence in _openings(prose_and_code[::2]):
        if sentence.rstrip(_AFTER_STOP).endswith(_STOPS):
            return sentence
        labels.append(sentence)
        if len(labels) > _MAX_LABELS:
            break
    return labels[0] if labels else ""


def _openings(stretches: tuple[str, ...]) -> Iterator[str]:
    """Yield the first sentence of each paragraph. A chunk's link definitions are at the end of its last stretch."""
    definitions = stretches[-1]
    for stretch in stretches:
        prose = compiled(_SHORTCODE).sub("", stretch) if "{" in stretch else stretch
        for paragraph in _PARAGRAPH.finditer("\n" + prose):
            if paragraph[2]:  # a setext heading, or a table's header
                continue
            text = paragraph[1][: 3 * MAX_SENTENCE]
            if "\n" in text:
                text = _LINE_BREAK.sub(" ", text if text.isascii() else compiled(WRAPPED_LINE).sub("", text))
            sentence = " ".join(without_markup(_up_to_stop(text)).split())
            if "[" in sentence and "]: " in definitions:
                sentence = re.sub(
                    _BRACKETED, lambda link: link[1] if f"{link[0]}: " in definitions else link[0], sentence
                )
            if _LETTERS.search(sentence):
                yield sentence if len(sentence) <= MAX_SENTENCE else sentence[:MAX_SENTENCE].rsplit(" ", 1)[0] + "…"


def _up_to_stop(text: str) -> str:
    """A stop in the text of a link, or in a tag, ends no sentence."""
    end = 0
    while stop := inline.search(SENTENCE_END, text, end):
        before = text[: (end := stop.end())]
        if before.count("[") <= before.count("]") and before.count("<") <= before.count(">"):
            return before
    return text


def without_markup(text: str) -> str:
    """Give inline Markdown as plain text. Marks of emphasis are not paired, so one that stands alone goes too."""
    return compiled(_MARKUP).sub(_shown, text)


def _shown(markup: re.Match[str]) -> str:
    if code := markup["code"]:
        return code[1:-1] if code[0] == code[-1] == " " and code.strip() else code
    written = markup[0]
    if written[0] in "$&":
        return written if written[0] == "$" else unescape(written)
    return markup["escaped"] or markup["address"] or ""


def marked_terms(prose_and_code: tuple[str, ...]) -> list[str]:
    """List what the author set in code or emphasis, in order, without repeats."""
    terms: dict[str, None] = {}
    for found in compiled(_MARKED).finditer("\n".join(prose_and_code[::2])):
        if code := found["code"]:
            term = code.strip("` ")
        else:
            term = (found["starred"] or found["underscored"] or "").strip("*_:： ").replace("`", "")
        if "\n" in term:
            term = _LINE_BREAK.sub(" ", term)
        if 1 < len(term) <= 60 and "](" not in term:
            terms[term] = None
            if len(terms) == MAX_TERMS:
                break
    return list(terms)
