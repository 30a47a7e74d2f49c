"""Writes a cleaned tree as Markdown. The converter does the prose, and finished pieces such as code go around it."""

import re
from secrets import token_hex
from typing import NamedTuple

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.tree import new_element
from mdkc_action.markdown.source import normalise

_OPTIONS = ConversionOptions(
    bullets="-",
    escape_asterisks=True,
    escape_underscores=True,
    expand_abbreviations=False,
    include_blockquote_citations=False,
    br_in_tables=True,
    compact_tables=True,
    sub_symbol="<sub>",
    sup_symbol="<sup>",
    highlight_style="none",
    strip_newlines=True,
    newline_style="backslash",
    extract_metadata=False,
    infer_dimensions=False,
    hidden_content="all",
    preprocessing=PreprocessingOptions(enabled=False),
)

# A stand-in is a word that no page can hold, and that the converter leaves alone.
_STAND_IN = f"q{token_hex(6)}q"
_ANY_STAND_IN = re.compile(rf"{_STAND_IN}(\d+)q")
_INDENTATION = re.compile(r"\n[ \t]++")
_MARGIN = re.compile(r"(?:[ >]|- |\d+\. )*+")
# Every branch starts with a literal character, which lets the search skip ahead.
_NEEDLESS_ESCAPE = re.compile(
    r"`(?P<ticks>`*+).*?(?<!`)`(?P=ticks)(?!`)"
    r"|\\(?P<needless>(?<=[^\W_]\\)_(?:\\_)*+(?=[^\W_])|(?<=\S \\)[*<](?= )|\[[\w ,.:=-]*+\\\](?![(\[:]))"
    r"|\\."
)
# The converter knows only CommonMark, where these lines are prose.
_LOOKS_LIKE_A_MARK = re.compile(r"(?m)^([ >]*+(?:- |\d+\. )?)(?=:::|\$\$|~~~)")
_BETWEEN_LISTS = re.compile(r"(?m)^[ >]*+<!-- -->\n(?:[ >]*+\n)?")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


class _Piece(NamedTuple):
    lines: str
    inline: str
    """What to write where there is no room for lines of its own, as in a table."""


class Writer:
    """Holds one page's finished pieces, while words stand in for them in the tree."""

    def __init__(self) -> None:
        self._pieces: list[_Piece] = []

    def inline(self, markdown: str) -> str:
        """Give the text to put in the tree, so that this Markdown comes out as it is."""
        return self._stand_in(_Piece(markdown, markdown))

    def block(self, beside: Node, lines: str, inline: str = "") -> Node:
        """Give the element to put in the tree, so that these lines come out as they are."""
        if _STAND_IN in lines:  # a formula in a signature
            lines, inline = self._restore_inline(lines), self._restore_inline(inline)
        return new_element(beside, "p", self._stand_in(_Piece(lines, inline)))

    def write(self, html: str) -> str:
        html = _INDENTATION.sub("\n", html)  # the converter would keep it inside inline code
        markdown = (convert(html, _OPTIONS).content or "").replace("\xa0", " ").replace("\u200b", "").strip()
        if "<!-- -->" in markdown:
            markdown = _BETWEEN_LISTS.sub("", markdown)
        if ":::" in markdown or "$$" in markdown or "~~~" in markdown:
            markdown = _LOOKS_LIKE_A_MARK.sub(r"\1\\", markdown)
        lines = [_NEEDLESS_ESCAPE.sub(_unescape, line) if "\\" in line else line for line in markdown.split("\n")]
        lines = [self._restore(line) if _STAND_IN in line else line for line in lines]
        return normalise(_CONTROL_CHARACTERS.sub("", "\n".join(lines))) if markdown else ""

    def _stand_in(self, piece: _Piece) -> str:
        self._pieces.append(piece)
        return f"{_STAND_IN}{len(self._pieces) - 1}q"

    def _restore(self, line: str) -> str:
        margin = _MARGIN.match(line)
        if margin and (alone := _ANY_STAND_IN.fullmatch(line, margin.end())):
            later_margin = re.sub("[^>]", " ", margin[0]) if margin[0] else ""
            return margin[0] + self._pieces[int(alone[1])].lines.replace("\n", "\n" + later_margin)
        return self._restore_inline(line, is_row=line.endswith("|"))

    def _restore_inline(self, text: str, is_row: bool = False) -> str:
        bar = "\\|" if is_row else "|"
        return _ANY_STAND_IN.sub(lambda found: self._pieces[int(found[1])].inline.replace("|", bar), text)


def _unescape(found: re.Match[str]) -> str:
    """An author writes `max_size`, `a * b` and `[0]` without backslashes, since they cannot be read as markup."""
    return found[0].replace("\\", "") if found["needless"] else found[0]
