"""Finds what readers never see: comments, imports, scripts, styles, anchors, attributes, payloads and padding."""

import re
from collections.abc import Iterator

from mdkc_action.markdown import inline
from mdkc_action.markdown.block import DEFINITION, HEADING, HIDDEN, TABLE, UNSEEN, VERBATIM, Block
from mdkc_action.markdown.headings import ATTRIBUTES, BRACKET_ID, MAX_TITLE
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.state import State

Span = tuple[int, int]

# Only blocks with a sign are read. Each starts with one literal character, and a page without that is not searched.
_SIGNS = (
    ("<", r"<(?:!--|script|style|SCRIPT|STYLE|(?:a|span|div) (?:[^<>\n]{0,200} )?(?:name|id)=)"),
    ("{", r"\{(?:\s{0,20}/\*|%-? *(?:comment|raw|endraw|#)|\{/\*|\{[<%] *comment|:| ?[#.][a-z])"),
    ("]", r"\](?:: ?(?:\S++(?: [\"'(].{0,999})?)?|(?<=toc\]))\n"),
    (";", ";base64,"),
    ("=", r"=\n(?<=\)=\n)"),
)
_BRACKET_ID_SIGN = ("#", r"\[#[^\s\]]++\]\n")
_ENCLOSED = (
    inline.HTML_COMMENT,
    inline.MDX_COMMENT,
    inline.LIQUID_COMMENT,
    inline.SHORTCODE_COMMENT,
    inline.Comment("<script", r"<(?i:script)(?=[\s>])", "(?i)</script>"),
    inline.Comment("<style", r"<(?i:style)(?=[\s>])", "(?i)</style>"),
)
_CLASSES_AND_IDS = r"(?: *+[.#][A-Za-z_][-\w.:]*+)++ *+\}"
# The number of the empty group that matches says which of `_ENCLOSED` has been opened.
_START = "|".join(
    [
        *(f"{enclosed.opening}()" for enclosed in _ENCLOSED),
        inline.EMPTY_ANCHOR,
        inline.DATA_URI,
        rf"\{{%-? *+(?:raw|endraw|#[^%]*+) *+-?%\}}|\{{:{_CLASSES_AND_IDS}|\[\](?:\(\))?\{{:?{_CLASSES_AND_IDS}",
        rf"\{{(?<=[])*`:]\{{){_CLASSES_AND_IDS}|\{{ ?#[-\w.:]++ ?\}}(?=\n)",
    ]
)
_HEADING_ATTRIBUTES = rf"{ATTRIBUTES}(?=(?: ++#++)?\n(?:[-= >]++\n)?\Z)"
_HEADING_BRACKETS = rf"(?:{ATTRIBUTES}|{BRACKET_ID})(?=\n\Z)"
_BLANK_LINES = re.compile(r"\n*+")

_DELIMITER_ROW = r"-(?:[ :]*+\||(?<=\|-)|(?<=\|[ :]-)|(?<=\| :-))"
_PADDING = r" (?:(?<=[^\s>]  ) *+(?=\|)|(?<=\|  ) *+)"
_LONG_DASHES = r"(?<=---)-++|(?<=[-:|] ) ++"

_UNSEARCHED = r"-(?<=data-)(?:search-exclude|pagefind-ignore)\b"
_UNSEARCHED_BY_LIST = rf"\{{[^{{}}\n`]{{0,300}}?{_UNSEARCHED}[^{{}}\n`]{{0,300}}+\}}[ #]*+\n(?:[-=]++\n)?\Z"
_UNSEARCHED_BY_TAG = rf"[ \t>]*+<[\w.-]++\s[^<>]{{0,1000}}?{_UNSEARCHED}"


def find_hidden(state: State, start: int) -> tuple[list[Span], list[Block]]:
    """Give the sorted spans to leave out of the text, and the link definitions, which are among them.

    A block with nothing else in it becomes HIDDEN.
    """
    src, marks = state.src, state.marks
    for character, sign in (*_SIGNS, _BRACKET_ID_SIGN) if state.syntax.has_bracket_ids else _SIGNS:
        if character in src:
            marks = marks + [found.start() for found in compiled(sign).finditer(src, start)]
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
    may_have_attributes = leaf.kind == HEADING and leaf.title.endswith(("}", "]", "-->"))
    attributes = may_have_attributes and compiled(pattern).search(src, max(position, end - MAX_TITLE), end)
    spans: list[Span] = []
    while found := inline.search(_START, src, position, attributes.start() if attributes else end):
        position = found.end()
        if not found.lastindex or found.lastindex > len(_ENCLOSED):
            _add(spans, found.start(), position, src)
        elif (closing := state.search(_ENCLOSED[found.lastindex - 1].closing, position)) and closing.end() < end:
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
    before = src[max(offset - 200, 0) : offset]
    return offset - len(before) + len(before.rstrip(characters))


def find_padding(state: State, start: int) -> Iterator[Span]:
    """Find the spaces and dashes that only line up the columns of a table."""
    src = state.src
    while "|" in src and (sign := compiled(_DELIMITER_ROW).search(src, start)):
        table = state.leaf_at(sign.start())
        start = table.end if table else sign.end()
        if table and table.kind == TABLE:
            delimiter = state.line_end(table.start)
            body = state.line_end(delimiter)
            yield from map(re.Match.span, compiled(_LONG_DASHES).finditer(src, delimiter, body))
            for first, last in ((table.start, delimiter), (body, table.end)):
                if src.find("  ", first, last) >= 0:
                    yield from map(re.Match.span, inline.find(_PADDING, src, first, last))


def hide_unsearched(blocks: list[Block], state: State) -> Iterator[Span]:
    """Make HIDDEN each block that is marked against search, and yield its span. A heading takes its section along."""
    src, section_level = state.src, None
    if not blocks or not compiled(_UNSEARCHED).search(src, blocks[0].start, blocks[-1].end):
        return
    for block in blocks:
        if block.kind == HEADING and section_level is not None and block.level <= section_level:
            section_level = None
        if section_level is None and not compiled(_UNSEARCHED).search(src, block.start, block.end):
            continue
        if section_level is None and not _is_unsearched(block, src):
            yield from hide_unsearched(state.unfold(block), state)
            continue
        if section_level is None and block.kind == HEADING:
            section_level = block.level
        block.kind, block.inner, block.children, block.body = HIDDEN, 0, None, None
        yield block.start, block.end


def _is_unsearched(block: Block, src: str) -> bool:
    if block.kind & VERBATIM:
        return False
    has_list = compiled(_UNSEARCHED_BY_LIST).search(src, max(block.start, block.end - 700), block.end)
    return bool(compiled(_UNSEARCHED_BY_TAG).match(src, block.start, block.end) or (has_list and not block.children))


def tidy(spans: list[Span], src: str) -> list[Span]:
    """Sort spans and join them, so that whole lines which are left out leave no run of blank lines behind."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        if src.startswith("\n\n", end - 1) and (start < 2 or src.startswith("\n\n", start - 2)):
            blank = _BLANK_LINES.match(src, end)
            end = blank.end() if blank else end
        merged.append((start, end))
    return merged
