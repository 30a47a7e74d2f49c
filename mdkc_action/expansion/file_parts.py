"""The ways in which an include chooses part of a file. Each takes the file's lines last, and gives some of them."""

import re
from textwrap import dedent

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.block import HEADING
from mdkc_action.markdown.edits import Edit, apply_edits
from mdkc_action.markdown.headings import name_headings
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.syntax import Syntax

_REGION_MARK = re.compile(r"(?:#?(end)?region|ANCHOR(_END)?:|--8<-- \[(?:start|(end)):)[ \t]*+([-\w]*+)")


class NoPartError(DocumentError):
    def __init__(self, name: str) -> None:
        super().__init__(f"it has no part {name[:80]!r}. Correct the name in one of the files")


def numbered(ranges: str, lines: list[str]) -> list[str]:
    """Choose lines by a list such as `1,4-6,9-`, counted from 1. An empty list chooses all."""
    found = re.findall(r"(?=[-0-9])([0-9]{0,9})(-?)([0-9]{0,9})", ranges or "-")[:50]
    bounds = [(int(first or 1), int((last if dash else first) or len(lines))) for first, dash, last in found]
    return [line for first, last in bounds for line in lines[max(first - 1, 0) : last]]


def region(name: str, marker: str, lines: list[str]) -> list[str]:
    """Choose the lines between a region's two marks. `marker` is the word that the syntax's marks contain."""
    start = None
    for index, line in enumerate(lines):
        if marker in line and (mark := _REGION_MARK.search(line)):
            ends = any(mark.groups()[:3])
            if start is None and not ends and mark[4] == name:
                start = index + 1
            elif start is not None and ends and mark[4] in (name, ""):
                return lines[start:index]
    if start is None:
        raise NoPartError(name)
    return lines[start:]


def without_marks(marker: str, lines: list[str]) -> list[str]:
    return [line for line in lines if not (marker in line and _REGION_MARK.search(line))]


def dedented(lines: list[str]) -> list[str]:
    return dedent("\n".join(lines)).split("\n")


def numbered_or_named(part: str, lines: list[str]) -> list[str]:
    """Choose lines by their numbers, by a region's name, or between comments that hold `<name>` and `</name>`."""
    if not part:
        return lines
    if re.fullmatch(r"[-L0-9, ]+", part):
        return dedented(numbered(part.replace("L", ""), lines))
    try:
        return dedented(region(part, "region", lines))
    except NoPartError:
        mark = re.compile(rf"</?(?:snippet)?{re.escape(part)}>", re.I)
        marks = [index for index, line in enumerate(lines) if mark.search(line)]
        if len(marks) < 2:
            raise
        return dedented(lines[marks[0] + 1 : marks[1]])


def region_or_section(name: str, syntax: Syntax, lines: list[str]) -> list[str]:
    """Choose a region, or else what stands under the heading with this anchor."""
    try:
        return region(name, "region", lines)
    except NoPartError:
        state = parse_blocks("\n".join([*lines, ""]), syntax)
        name_headings(state.blocks, state.src, syntax._replace(anchors=syntax.include_anchors or syntax.anchors), ())
        headings = [block for block in state.blocks if block.kind == HEADING]
        for index, heading in enumerate(headings):
            if heading.anchor == name:
                end = next((later.start for later in headings[index + 1 :] if later.level <= heading.level), None)
                return state.src[heading.end : end].strip("\n").split("\n")
        raise


def between_texts(start: str, end: str, lines: list[str]) -> list[str]:
    """Choose what lies after one text and before another. Either may be empty."""
    text = "\n".join(lines)
    for mark, side in ((start, 2), (end, 0)):
        if mark and mark not in text:
            raise NoPartError(mark)
        text = text.partition(mark)[side] if mark else text
    return text.split("\n")


def by_myst_options(options: dict[str, str], syntax: Syntax, lines: list[str]) -> list[str]:
    numbers = {key: int(value) for key, value in options.items() if re.fullmatch(r"-?[0-9]{1,9}", value)}
    lines = lines[numbers.get("start-line") : numbers.get("end-line")]
    for key, shift in (("start-after", 1), ("start-at", 0), ("end-before", 0), ("end-at", 1)):
        if key in options:
            index = next((index for index, line in enumerate(lines) if options[key] in line), None)
            if index is None:
                raise NoPartError(options[key])
            lines = lines[index + shift :] if key.startswith("start") else lines[: index + shift]
    lines = numbered(options.get("lines", ""), lines)
    if (lowered := numbers.get("heading-offset", 0)) <= 0:
        return lines
    state = parse_blocks("\n".join([*lines, ""]), syntax)
    headings = [block for block in state.blocks if block.kind == HEADING]
    edits = [Edit(one.start, one.end, f"{'#' * min(one.level + lowered, 6)} {one.title}\n") for one in headings]
    return apply_edits(state.src, edits).split("\n")[:-1]
