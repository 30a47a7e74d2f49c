"""Blocks that hold no other blocks: headings, fenced code, mathematics, tables, breaks and link definitions."""

import re
from functools import lru_cache

from mdkc_action.markdown import inline
from mdkc_action.markdown.block import CODE, DEFINITION, HEADING, MATH, RULE, TABLE, Block
from mdkc_action.markdown.state import Rule, State

_ATX = r"(?P<hashes>#{1,6}+)(?:[ \t]++(?P<title>.*+))?\n"
_FENCE = r"(?P<fence>`{3,}+(?=[^`\n]*+\n)|~{3,}+).*+"
_BREAK = r"(?:(?:-[ \t]*+){3,}+|(?:\*[ \t]*+){3,}+|(?:_[ \t]*+){3,}+)\n"
_MATH = r"\$\$(?:[^$\n]++|\$(?!\$)|\n(?!\n*+(?:#++ |```)))*+\$\$(?: \([-\w:]++\))?\n"
_CELL = r"[ \t]*+:?-++:?[ \t]*+"
_DELIMITER_ROW = rf"\|?{_CELL}(?:\|{_CELL})*+\|?\n"
_PIPED_ROWS = re.compile(r"(?:[ \t]*+\|.*+\n)*+([ \t]*+)")


def _parse_atx_heading(found: re.Match[str], state: State) -> int:
    title = found["title"] or ""
    if title.endswith("#") and (bare := title.rstrip("#"))[-1:] in " \t":
        title = bare.rstrip()
    heading = state.add(HEADING, found.end())
    _name(heading, len(found["hashes"]), title, state)
    return heading.end


def _parse_setext_heading(found: re.Match[str], state: State) -> int | None:
    if not state.follows():
        return None
    heading = state.blocks[-1]
    title = state.src[heading.start : heading.end].strip()
    heading.kind, heading.end = HEADING, found.end()
    _name(heading, 1 if found[0][0] == "=" else 2, title, state)
    return heading.end


def _name(heading: Block, level: int, title: str, state: State) -> None:
    heading.level, heading.title = level, title
    if title.endswith("}"):
        state.marks.append(heading.start)


def _parse_fenced_code(found: re.Match[str], state: State) -> int:
    return add_fenced(CODE, found, state).end


def add_fenced(kind: int, opening: re.Match[str], state: State) -> Block:
    """Add the block that runs from an opening line, matched up to its line break, to its closing fence."""
    fence = opening["fence"]
    loose = state.loose or (opening.start() > state.cursor and state.column(opening.start()) > 3)
    closing = _closing_fence(fence, loose).search(state.src, opening.end())
    block = state.add(kind, closing.end() if closing else len(state.src.rstrip("\n")) + 1)
    block.fence = fence
    return block


@lru_cache(maxsize=64)
def _closing_fence(fence: str, loose: bool) -> re.Pattern[str]:
    indent = r"[ \t]*+" if loose else " {0,3}+"
    return re.compile(rf"\n{indent}{fence[0]}{{{len(fence)},}}+\n")


def _parse_math(found: re.Match[str], state: State) -> int:
    return state.add(MATH, found.end()).end


def _parse_thematic_break(found: re.Match[str], state: State) -> int:
    return state.add(RULE, found.end()).end


def _parse_rows(found: re.Match[str], state: State) -> int | None:
    """At a delimiter row: the paragraph above gives up its last line as the header."""
    if not state.follows():
        return None
    src, paragraph = state.src, state.blocks[-1]
    start = src.rfind("\n", 0, state.cursor - 1) + 1
    header = src[start : state.cursor].replace("\\|", "")
    if "|" not in header or _cells(header) != _cells(found[0]):
        return None
    end = found.end()
    while rows := _PIPED_ROWS.match(src, end):
        end, first = rows.span(1)
        if first == len(src) or src[first] == "\n" or state.is_interrupted(first):
            break
        if not state.loose and len(rows[1].expandtabs(4)) > 3:
            break
        end = state.line_end(first)
    if start == paragraph.start:
        state.blocks.pop()
    paragraph.end = start
    state.blocks.append(Block(TABLE, start, end))
    return end


def _cells(row: str) -> int:
    return row.strip().removeprefix("|").removesuffix("|").count("|") + 1


def _parse_definition(found: re.Match[str], state: State) -> int | None:
    if state.follows():
        return None
    state.marks.append(state.cursor)
    definition = state.add(DEFINITION, found.end() + 1)
    definition.title = found["label"]
    return definition.end


ATX_HEADING = Rule(_ATX, _parse_atx_heading, _ATX)
SETEXT_HEADING = Rule(r"(?:=++|-++)\n", _parse_setext_heading)
FENCED_CODE = Rule(_FENCE, _parse_fenced_code, _FENCE)
DISPLAY_MATH = Rule(_MATH, _parse_math)
TABLE_ROWS = Rule(_DELIMITER_ROW, _parse_rows)
THEMATIC_BREAK = Rule(_BREAK, _parse_thematic_break, _BREAK)
LINK_DEFINITION = Rule(inline.DEFINITION, _parse_definition)
