"""One document's records, joined into one Markdown text.

A chunk must read alone, so it repeats the header of a cut table, reopens cut code and carries the link definitions
that it uses. Records do not mark these additions. They are told by their shape and by the records' line numbers.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mdkc_action.index.record import Record

_FENCE = re.compile(r"(?P<margin>(?:[ \t>]|[-+*] |\d{1,9}[.)] )*+)(?P<marks>```++|~~~++)(?P<info>.*)")
_DEFINITION = re.compile(r"\[(?!\^)(?:[^\\\[\]]|\\.)++\]:[ \t]*+\S.*")
_TABLE_RULE = re.compile(r"[ \t>|:]*+-[-|: \t]*+")
_MARGIN = " \t>"


class _Piece(NamedTuple):
    """One chunk, less its link definitions."""

    lines: list[str]
    start_line: int
    end_line: int
    record: int
    """The position of the record that has it."""

    @property
    def added_lines(self) -> int:
        return len(self.lines) - (self.end_line - self.start_line + 1)


class JoinedPage(NamedTuple):
    lines: list[str]
    places: list[list[range]]
    """For each record, the lines of each of its chunks."""


def join_records(records: Sequence[Record]) -> str:
    return "\n".join(join_page(records).lines)


def join_page(records: Sequence[Record]) -> JoinedPage:
    definitions: list[str] = []
    pieces: list[_Piece] = []
    for position, record in enumerate(records):
        lines, used = _without_definitions(record["text"].split("\n"))
        definitions += used
        pieces += _pieces(record, position, lines)
    pieces.sort(key=lambda piece: piece.start_line)
    has_includes = any(record["includes"] for record in records)
    page = list(pieces[0].lines) if pieces else []
    places: list[list[range]] = [[] for _ in records]
    for number, piece in enumerate(pieces):
        start = _append(page, pieces[number - 1], piece, has_includes) if number else 0
        places[piece.record].append(range(start, len(page)))
    for record, own in zip(records, places, strict=True):
        if record["parts"] and len(own) == 1:  # it could not be taken apart, so each part is somewhere in the whole
            own *= len(record["parts"])
    if definitions:
        page += ["", *dict.fromkeys(definitions)]
    return JoinedPage(page, places)


def _append(page: list[str], before: _Piece, after: _Piece, has_includes: bool) -> int:
    """Add a piece to a page that ends with the piece before it, and give the line at which it starts."""
    end = len(page)
    if _continues_code(before, after):
        page[-1:] = _rest_of_code(before, after)
        return end - 1
    if _continues_table(before, after):
        page += _indented(after.lines[2:], before.lines[-1], after.lines[0], _table_length(after.lines) - 2)
        return end
    if after.start_line == before.end_line and not has_includes:
        page[-1:] = [f"{page[-1]} {after.lines[0]}", *after.lines[1:]]
        return end - 1
    if after.start_line != before.end_line + 1 or after.lines[0].startswith("#"):
        page.append("")
    page += after.lines
    return len(page) - len(after.lines)


def fenced_blocks(lines: Sequence[str]) -> Iterator[range]:
    """Yield the lines of each fenced block, with its fences."""
    start, marks = 0, ""
    for number, line in enumerate(lines):
        fence = _FENCE.fullmatch(line)
        if not fence:
            continue
        if not marks and not (fence["marks"][0] == "`" and "`" in fence["info"]):
            start, marks = number, fence["marks"]
        elif marks and fence["marks"].startswith(marks) and line.strip(_MARGIN) == fence["marks"]:
            yield range(start, number + 1)
            marks = ""
    if marks:
        yield range(start, len(lines))


def _without_definitions(lines: list[str]) -> tuple[list[str], list[str]]:
    """A chunk's definitions are a paragraph of their own, at its end. A merged record has several such paragraphs."""
    code = {number for block in fenced_blocks(lines) for number in block}
    kept: list[str] = []
    definitions: list[str] = []
    is_in_definitions = False
    for number, line in enumerate(lines):
        follows_gap = number > 0 and not lines[number - 1]
        is_in_definitions = (
            (follows_gap or is_in_definitions) and number not in code and bool(_DEFINITION.fullmatch(line))
        )
        if not is_in_definitions:
            kept.append(line)
            continue
        definitions.append(line)
        if follows_gap:
            kept.pop()
    return kept or [""], definitions


def _pieces(record: Record, position: int, lines: list[str]) -> list[_Piece]:
    """Take a merged record apart, where its parts' line numbers account for its whole text."""
    parts = record["parts"] or []
    pieces, start = [], 0
    for part in parts:
        end = start + part["end_line"] - part["start_line"] + 1
        pieces.append(_Piece(lines[start:end], part["start_line"], part["end_line"], position))
        start = end + 1
    if parts and start == len(lines) + 1:
        return pieces
    return [_Piece(lines, record["start_line"], parts[0]["end_line"] if parts else record["end_line"], position)]


def _continues_code(before: _Piece, after: _Piece) -> bool:
    last, first = [*fenced_blocks(before.lines)][-1:], next(fenced_blocks(after.lines), None)
    if not last or not first or last[0].stop < len(before.lines) or first.start > 0 or len(last[0]) < 2:
        return False
    if _opener(before.lines[last[0].start]) != _opener(after.lines[0]):
        return False
    only_code = [piece for piece, block in ((before, last[0]), (after, first)) if len(block) == len(piece.lines)]
    if after.start_line == before.end_line:  # included code, which is all on the line of its directive
        return bool(only_code)
    # A fence that the source does not have makes a chunk longer than the lines that it comes from.
    gained_fence = [piece for piece in (before, after) if piece.added_lines in (1, 2)]
    return len(gained_fence) == 2 or any(piece in only_code for piece in gained_fence)


def _opener(line: str) -> str:
    return re.sub(r"^[^`~]*", "", line).rstrip()


def _rest_of_code(before: _Piece, after: _Piece) -> list[str]:
    blank_lines = [""] * (after.start_line - before.end_line - 1)
    length = len(next(fenced_blocks(after.lines))) - 1
    return blank_lines + _indented(after.lines[1:], before.lines[-1], after.lines[0], length)


def _continues_table(before: _Piece, after: _Piece) -> bool:
    """Two tables have a blank line between them, and the pieces of one have none."""
    if after.start_line > before.end_line + 1 or len(after.lines) < 3 or not _TABLE_RULE.fullmatch(after.lines[1]):
        return False
    last_block = before.lines[len(before.lines) - _table_length(before.lines[::-1]) :]
    header = (after.lines[0].strip(), after.lines[1].strip())
    return "|" in after.lines[1] and header in pairwise(line.strip() for line in last_block)


def _table_length(lines: list[str]) -> int:
    return next((number for number, line in enumerate(lines) if not line.strip(_MARGIN)), len(lines))


def _indented(lines: list[str], earlier: str, later: str, length: int) -> list[str]:
    """Give the first `length` lines back the margin that a chunk loses when it starts inside a list or a box."""
    lost = earlier[: max(_indent(earlier) - _indent(later), 0)]
    return [lost + line if line else line for line in lines[:length]] + lines[length:]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
