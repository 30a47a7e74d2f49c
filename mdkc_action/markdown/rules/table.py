"""GitHub's tables. A row may lack its outer pipes, or have too many cells or too few."""

import re

from mdkc_action.markdown.block import TABLE, Block
from mdkc_action.markdown.patterns import lazy
from mdkc_action.markdown.state import Rule, State

_CELL = r"[ \t]*+:?-++:?[ \t]*+"
DELIMITER_ROW = rf"\|?{_CELL}(?:\|{_CELL})*+\|?\n"

_PIPED_ROWS = lazy(r"(?:[ \t]*+\|.*+\n)*+([ \t]*+)")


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
        if first == len(src) or src[first] == "\n" or state.parser.interrupts(src, first):
            break
        if not state.loose and len(rows[1].expandtabs(4)) > 3:
            break
        end = state.find_line_end_at(first)
    if start == paragraph.start:
        state.blocks.pop()
    paragraph.end = start
    state.blocks.append(Block(TABLE, start, end))
    return end


def _cells(row: str) -> int:
    return row.strip().removeprefix("|").removesuffix("|").count("|") + 1


ROWS = Rule("table", DELIMITER_ROW, _parse_rows)
