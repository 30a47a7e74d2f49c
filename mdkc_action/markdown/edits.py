"""Replaces parts of a text, and remembers which source lines each line of the result came from."""

import re
from itertools import accumulate
from typing import NamedTuple

from mdkc_action.markdown.inline import LIST_MARKER
from mdkc_action.markdown.source import normalise, whole_characters

SourceLines = list[tuple[int, int]]
"""For each line of a changed text, its first and last line in the text that it was made from, counted from 0."""

_LINE_MARKS = re.compile(rf"[ \t>]*+(?:{LIST_MARKER} ++)?")
_BLANK_LINES = re.compile(r"\n\n++")
_MAX_PREFIX = 200


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: list[Edit], start: int = 0, end: int | None = None) -> str:
    """Give a stretch of the text with the edits made. They must be sorted, apart, and inside the stretch."""
    pieces: list[str] = []
    for edit in edits:
        pieces += text[start : edit.start], edit.text
        start = edit.end
    return "".join([*pieces, text[start:end]])


def apart(edits: list[Edit]) -> list[Edit]:
    """Sort edits, and leave out any that starts inside the one before it."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
        elif edit.end > kept[-1].end and not edit.text:  # what is taken out stays out, all of it
            kept.append(edit._replace(start=kept[-1].end))
    return kept


def closed_up(edits: list[Edit], text: str) -> list[Edit]:
    """Widen each edit that only takes text out, so that it leaves no run of blank lines or of spaces."""
    widened = []
    for edit, following in zip(edits, [*(edit.start for edit in edits[1:]), len(text)], strict=False):
        start, end, before = edit.start, edit.end, line_before(text, edit.start)
        if not edit.text and not before.strip(" \t") and text.endswith("\n\n", 0, start - len(before)):
            blank = _BLANK_LINES.match(text, end - (text[end - 1] == "\n"), following)
            start, end = (start - len(before), blank.end()) if blank else (start, end)
        elif not edit.text and before.endswith(" ") and text.startswith(" ", end, following):
            end += 1
        widened.append(Edit(start, end, edit.text))
    return apart(widened)


def edited(text: str, edits: list[Edit], sources: SourceLines | None) -> tuple[str, SourceLines]:
    """Give a page with the edits made, in its normal form, and the lines of the source that its own come from."""
    last = len(text) - 1  # its last line break stays, so that no new text is counted on a line after the last
    edits = [Edit(min(start, last), min(end, last), re.sub(r"\r\n?", "\n", new)) for start, end, new in edits]
    return normalise(whole_characters(apply_edits(text, edits))), traced(source_lines(text, edits), sources)


def source_lines(text: str, edits: list[Edit]) -> SourceLines:
    """Say where each line comes from once the edits are made. New text is on the lines that it replaces."""
    sources = [(0, 0)]
    position = line = 0
    for start, end, replacement in [*edits, Edit(len(text), len(text), "")]:
        first = line + text.count("\n", position, start)
        sources += [(number, number) for number in range(line + 1, first + 1)]
        line = first + text.count("\n", start, end)
        takes_whole_lines = not replacement and start < end and text[start - 1] == text[end - 1] == "\n"
        sources[-1] = line if takes_whole_lines else sources[-1][0], line
        sources += [(first, line)] * replacement.count("\n")
        position = end
    return sources


def traced(later: SourceLines, earlier: SourceLines | None) -> SourceLines:
    """Follow the lines of a text that was changed twice back to the first text."""
    return [(earlier[first][0], earlier[last][1]) for first, last in later] if earlier else later


def line_starts(lines: list[str], offset: int = 0) -> list[int]:
    """Give the offset of each line's start in the text that they make, and one for its end."""
    return list(accumulate([len(line) + 1 for line in lines], initial=offset))


def line_before(text: str, offset: int) -> str:
    """Give the start of a line, up to an offset in it."""
    return text[max(offset - _MAX_PREFIX, 0) : offset].rpartition("\n")[2]


def margin_of(line: str) -> str:
    """Give what later lines need in front of them to stay in this line's quote or list item."""
    marks = _LINE_MARKS.match(line)
    margin = marks[0] if marks else ""
    return re.sub(r"[^\s>]", " ", margin) if margin.strip(" \t>") else margin
