"""The block parser: a loop over lines, and the table of rules.

It is several times as fast as a library's, because it keeps offsets and builds no tree that chunking will not read.
"""

import re

from mdkc_action.markdown.block import CLOSER, CODE, HTML, OPENER, PARAGRAPH, Block
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.rules import containers, html, leaves, mdx, myst, nesting, templates
from mdkc_action.markdown.state import Rules, State
from mdkc_action.markdown.syntax import Syntax

# The rules that a line may match, in order, by its first character.
_RULES: Rules = {
    "#": (leaves.ATX_HEADING,),
    "`": (myst.FENCED_DIRECTIVE, leaves.FENCED_CODE),
    "~": (myst.FENCED_DIRECTIVE, leaves.FENCED_CODE),
    "-": (leaves.SETEXT_HEADING, leaves.THEMATIC_BREAK, nesting.LIST_RULE, leaves.TABLE_ROWS),
    "*": (leaves.THEMATIC_BREAK, nesting.LIST_RULE),
    "_": (leaves.THEMATIC_BREAK,),
    "+": (nesting.LIST_RULE, myst.COMMENT),
    **dict.fromkeys("0123456789", (nesting.LIST_RULE,)),
    ">": (nesting.QUOTE,),
    "=": (leaves.SETEXT_HEADING, containers.INDENTED),
    "|": (leaves.TABLE_ROWS,),
    "[": (nesting.FOOTNOTE, leaves.LINK_DEFINITION),
    "<": (html.ANCHOR, html.RAW, html.HEADING_TAG, html.TAGS),
    ":": (myst.COLON_CODE, containers.MARKER, leaves.TABLE_ROWS),
    "/": (containers.MARKER,),
    "!": (containers.INDENTED,),
    "?": (containers.INDENTED,),
    "{": (mdx.COMMENT, templates.SHORTCODE, templates.LIQUID, myst.ATTRIBUTE_ID),
    "(": (myst.TARGET,),
    "%": (myst.COMMENT,),
    "$": (leaves.DISPLAY_MATH,),
    "i": (mdx.IMPORT,),
    "e": (mdx.EXPORT,),
}

_MARKS = re.escape("".join(first for first in _RULES if not first.isalpha()))
_MORE_TEXT = rf".*+\n(?:[^{_MARKS} \t\n].*+\n)*+"
# Blank lines, indentation, then lines that can only be a paragraph's, if such come next.
_NEXT = re.compile(rf"\n*+([ \t]*+)((?!import |export )[^{_MARKS}]{_MORE_TEXT})?")
_TEXT = re.compile(_MORE_TEXT)
_INDENTED_CODE = re.compile(r"(?:\n*+(?: {4}| {0,3}\t).*+\n)++")


def parse_blocks(text: str, syntax: Syntax, start: int = 0, is_mdx: bool = False, rules: Rules = _RULES) -> State:
    state = start_parse(text, syntax, is_mdx, rules)
    state.cursor = start
    return state.read()


def start_parse(text: str, syntax: Syntax, is_mdx: bool, rules: Rules = _RULES) -> State:
    return State(_read_blocks, rules, text, syntax, is_mdx)


def _read_blocks(state: State) -> None:
    src, blocks, position, size = state.src, state.blocks, state.cursor, state.end
    while line := _NEXT.match(src, position):
        start, first = line.span(1)
        if first >= size:
            break
        state.cursor = start
        end: int | None = line.end()
        if first > start and not state.loose and _is_indented(state, first):
            if not state.follows():
                position = state.add(CODE, _end(_INDENTED_CODE, src, start)).end
                continue
            end = _end(_TEXT, src, first)
        elif end == first:
            for rule in state.rules.get(src[first], ()):
                if (found := compiled(rule.pattern).match(src, first)) and (end := rule.parse(found, state)):
                    break
            else:
                end = None
            if end:
                position = end
                continue
        end = end or _end(_TEXT, src, first)
        if start == position and blocks and blocks[-1].kind == PARAGRAPH:
            blocks[-1].end = end
        else:
            blocks.append(Block(PARAGRAPH, start, end))
        position = end
        if state.opened and src[end - 2] == ">":
            _close_after_text(state, first, end)
    state.cursor = position


def _end(pattern: re.Pattern[str], src: str, start: int) -> int:
    found = pattern.match(src, start)
    assert found
    return found.end()


def _is_indented(state: State, first: int) -> bool:
    """Whether the line is indented as code, rather than to show how tags nest."""
    if state.column(first) < 4:
        return False
    if not state.opened:
        return True
    in_markup = state.innermost()[0] == "<" and state.follows(OPENER | CLOSER | HTML)
    return not (in_markup or state.src.startswith(("<", ":::", "{{<", "{{%"), first))


def _close_after_text(state: State, first: int, end: int) -> None:
    """Close an element whose end tag comes after its last words: `...the end.</Card>`."""
    name, src = state.innermost(), state.src
    if src.endswith(f"</{name[1:]}>\n", first, end) and src.find(name, state.blocks[-1].start, end) < 0:
        state.close(name)
