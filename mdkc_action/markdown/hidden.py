"""Finds what readers never see: comments, imports, scripts, styles, anchors, attributes and base64 payloads."""

import re

from mdkc_action.markdown.block import DEFINITION, HEADING, HIDDEN, UNSEEN, VERBATIM, Block
from mdkc_action.markdown.headings import ATTRIBUTES, BRACKET_ID, MAX_TITLE
from mdkc_action.markdown.patterns import DATA_URI
from mdkc_action.markdown.rules.html import EMPTY_ANCHOR
from mdkc_action.markdown.scanning import CODE_IN_BLOCK
from mdkc_action.markdown.state import State

Span = tuple[int, int]

# Each starts with one literal character, which lets the search skip ahead. Only blocks with a sign are read.
_SIGNS = (
    re.compile(r"<(?:!--|script|style|SCRIPT|STYLE|(?:a|span|div) (?:[^<>\n]{0,200} )?(?:name|id)=)"),
    re.compile(r"\{(?:\s{0,20}/\*|%-? *(?:comment|raw|endraw|#)|\{/\*|\{[<%] *comment|[:#])"),
    re.compile(r"\](?:: ?(?:\S++(?: [\"'(].{0,999})?)?\n)"),
    re.compile(r";base64,"),
    re.compile(r"\)=\n"),
)
# These are compiled when a page has one of the signs.
_START = (
    rf"{CODE_IN_BLOCK}|\\.|(?P<html><!(?=--))|(?P<mdx>\{{\s*+/\*)|(?P<liquid>\{{%-? *+comment *+-?%\}})"
    r"|(?P<shortcode>\{\{[<%] *+comment *+[>%]\}\})"
    r"|(?P<script><(?i:script)(?=[\s>]))|(?P<style><(?i:style)(?=[\s>]))"
    rf"|(?P<whole>{EMPTY_ANCHOR}|\{{%-? *+(?:raw|endraw|#[^%]*+) *+-?%\}}|\{{:(?: *+[.#][-\w]++)++ *+\}})"
    rf"|(?P<payload>{DATA_URI})"
)
_ENDS = {
    "html": "-->",
    "mdx": r"\*/\s*+\}",
    "liquid": r"\{%-? *+endcomment *+-?%\}",
    "shortcode": r"\{\{[<%] *+/ *+comment *+[>%]\}\}",
    "script": "(?i)</script>",
    "style": "(?i)</style>",
}
_HEADING_ATTRIBUTES = rf"{ATTRIBUTES}(?=(?: ++#++)?\n(?:[-= >]++\n)?\Z)"
_HEADING_BRACKETS = rf"(?:{ATTRIBUTES}|{BRACKET_ID})(?=\n\Z)"
_HEADING_BRACKETS_SIGN = re.compile(r"\[(?:#[^\s\]]++|!?toc)\]\n")
_BLANK_LINES = re.compile(r"\n*+")


def find_hidden(state: State, start: int) -> tuple[list[Span], list[Block]]:
    """The sorted spans to leave out of the text, and the link definitions, which are among them.

    A block with nothing else in it becomes HIDDEN.
    """
    src = state.src
    signs: tuple[re.Pattern[str], ...] = _SIGNS[:-1] if state.is_mdx else _SIGNS  # the last is MyST's
    if state.syntax.has_bracket_ids:
        signs += (_HEADING_BRACKETS_SIGN,)
    marks = state.marks + [sign.start() for pattern in signs for sign in pattern.finditer(src, start)]
    spans: list[Span] = []
    definitions: list[Block] = []
    read_to = 0
    for mark in sorted(marks):
        if mark < read_to or not (leaf := state.leaf_at(mark)):
            continue
        read_to = leaf.end
        if leaf.kind & UNSEEN:
            spans.append((leaf.start, leaf.end))
            if leaf.kind == DEFINITION:
                definitions.append(leaf)
        elif not leaf.kind & VERBATIM and (inside := _spans_in(leaf, state)):
            spans += inside
            if inside == [(leaf.start, leaf.end)]:
                leaf.kind = HIDDEN
    return spans, definitions


def _spans_in(leaf: Block, state: State) -> list[Span]:
    src, position, end = state.src, leaf.start, leaf.end
    pattern = _HEADING_BRACKETS if state.syntax.has_bracket_ids else _HEADING_ATTRIBUTES
    attributes = leaf.kind == HEADING and re.compile(pattern).search(src, max(position, end - MAX_TITLE), end)
    spans: list[Span] = []
    while found := re.compile(_START).search(src, position, attributes.start() if attributes else end):
        position, kind = found.end(), found.lastgroup
        if kind in ("whole", "payload"):
            _add(spans, found.start(kind), position, src)
        elif kind and (closing := state.search(re.compile(_ENDS[kind]), position)) and closing.end() < end:
            position = closing.end()
            _add(spans, found.start(), position, src)
    if attributes:
        _add(spans, max(position, attributes.start()), attributes.end(), src)
    return spans


def _add(spans: list[Span], start: int, end: int, src: str) -> None:
    """Take along the white space that the span would leave hanging, and its lines if it fills them."""
    before = _back_over(" \t", src, start)
    if spans and before <= spans[-1][1] and src[spans[-1][1] - 1] != "\n":
        start = spans.pop()[0]
        before = _back_over(" \t", src, start)
    line_start = _back_over(" \t>", src, before)
    starts_line = not line_start or src[line_start - 1] == "\n"
    if src[end] == "\n":
        start, end = (line_start, end + 1) if starts_line else (before, end)
    elif starts_line or before < start:
        while src[end] == " ":
            end += 1
    if spans and start <= spans[-1][1]:
        start = spans.pop()[0]
    spans.append((start, end))


def _back_over(characters: str, src: str, offset: int) -> int:
    limit = max(offset - 200, 0)
    while offset > limit and src[offset - 1] in characters:
        offset -= 1
    return offset


def tidy(spans: list[Span], src: str) -> list[Span]:
    """Sorted and apart, and such that whole lines left out leave no run of blank lines behind."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        if src.startswith("\n\n", end - 1) and (start < 2 or src.startswith("\n\n", start - 2)):
            blank = _BLANK_LINES.match(src, end)
            end = blank.end() if blank else end
        merged.append((start, end))
    return merged
