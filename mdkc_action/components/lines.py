"""Writes the lines of a rewritten page, moving what stood inside an element to the element's own margin."""

import re
from dataclasses import dataclass

from mdkc_action.markdown.edits import SourceLines, margin_of
from mdkc_action.markdown.inline import LIST_MARKER

_ONLY_MARKS = re.compile(rf"[ \t>]*+(?P<bullet>(?:{LIST_MARKER} ++)++)?")
_INDENTS_BELOW = re.compile(rf"^[ \t]*+(?:{LIST_MARKER}|!!!|\?\?\?\+?|===|:) ", re.M)
_QUOTE_MARKS = re.compile(r"(?:[ \t]*+>)*+")


@dataclass
class _Frame:
    """An element whose content is being written."""

    margin: str
    """What each of its lines starts with."""
    indent: int | None
    """How many columns its source lines lose first. If None, they are copied as they are."""
    has_list: bool = False
    """Whether it has had a list or the like, so that the indentation of a tag may mean something."""


class LineWriter:
    def __init__(self, src: str) -> None:
        self._src = src
        self.lines: list[str] = []
        self.source_lines: SourceLines = []
        self._frames = [_Frame("", None, True)]
        self._pieces: list[str] = []
        self._margin = self._bullet = ""
        self._wants_blank = self._has_lost_tag = False
        self._offset = self.source_line = self._first_line = 0

    def move_to(self, offset: int) -> int:
        """Note how far the source has been read, and give the number of that line."""
        if offset > self._offset:
            self.source_line += self._src.count("\n", self._offset, offset)
            self._offset = offset
        return self.source_line

    def copy(self, start: int, text: str, is_code: bool = False) -> None:
        """Write text that stands at an offset of the source. The lines of code all move by the same amount."""
        self.move_to(start)
        frame = self._frames[-1]
        first, *rest = text.split("\n")
        indent = frame.indent
        if is_code and indent:
            indent = min(indent, _width(first))
        elif not is_code and not frame.has_list:
            frame.has_list = bool(_INDENTS_BELOW.search(text))
        if start and self._src[start - 1] != "\n":
            self.write(first)
        elif first:
            self._add(_moved(first, indent, frame.margin))
        if not rest:
            return
        line = self.source_line
        self._end_source_line()
        self._margin = frame.margin
        for index, piece in enumerate(rest[:-1]):
            if self.lines and not (self._wants_blank or self._bullet):  # nothing is pending, so lines stay as they are
                self._copy_lines(rest[index:-1], indent, frame.margin)
                break
            self.source_line += 1
            self._add(_moved(piece, indent, frame.margin))
            self._end_source_line()
        self.source_line += 1
        if rest[-1]:
            self._add(_moved(rest[-1], indent, frame.margin))
        self.source_line = line

    def write(self, text: str) -> None:
        """Add to the current line."""
        if not self._pieces:
            text = text.lstrip(" \t")
            text = text and self._margin + text
        elif self._has_lost_tag and self._pieces[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            self._add(text)

    def drop_tag(self) -> None:
        """Note that the current line had a tag, so that it leaves no blank line if it had nothing else."""
        self._has_lost_tag = True

    def write_block(self, lines: list[str]) -> None:
        """Write lines that are a block of their own."""
        if any(lines):
            self.end_block()
            self.write_lines(lines)
            self.end_block()

    def write_lines(self, lines: list[str], until: int = 0) -> None:
        self._first_line = self.source_line
        self.move_to(until)
        for line in lines:
            self._emit((self._margin + line).rstrip(" \t"))

    def end_line(self) -> None:
        """Go on in a new line of the same block."""
        self.drop_tag()
        if self._pieces:
            frame, line = self._frames[-1], "".join(self._pieces)
            self._margin = margin_of(line) if frame.has_list or ">" in margin_of(line) else frame.margin
        self._end_source_line()
        self._has_lost_tag = True

    def end_block(self) -> None:
        self.end_line()
        self._wants_blank = True

    def open(self, content_indent: int | None, marker: str = "") -> None:
        """Start an element's content, after `end_line` or `end_block`. `marker` is a list item's or a quote's."""
        margin = self._margin
        is_quoted = self._frames[-1].margin.count(">") < margin.count(">") or (
            ">" in margin and self._frames[-1].indent is None
        )
        if marker and marker != "> ":
            self._bullet = self._with_bullet(margin + marker)
            marker = " " * len(marker)
        if content_indent is None:
            content_indent = (self._frames[-1].indent or 0) + len(margin) - len(self._frames[-1].margin)
        self._margin = margin + marker
        self._frames.append(_Frame(self._margin, None if is_quoted else content_indent))

    def close(self, marker: str = "") -> None:
        self.end_line()
        margin = self._frames.pop().margin
        self._margin = margin[: len(margin) - len(marker)]
        if marker:
            self._bullet, self._wants_blank = "", False

    def _copy_lines(self, lines: list[str], indent: int | None, margin: str) -> None:
        numbers = range(self.source_line + 1, self.source_line + 1 + len(lines))
        self.lines += [_moved(line, indent, margin) for line in lines] if indent or margin else lines
        self.source_lines += zip(numbers, numbers, strict=True)
        self.source_line += len(lines)

    def _add(self, text: str) -> None:
        if not self._pieces:
            self._first_line = self.source_line
        self._pieces.append(text)

    def _end_source_line(self) -> None:
        line = "".join(self._pieces)
        marks = _ONLY_MARKS.fullmatch(line)
        if not marks or (marks["bullet"] and not self._has_lost_tag):
            self._emit(line.rstrip(" \t"))
        elif marks["bullet"]:
            self._bullet = self._with_bullet(line)
        elif self._has_lost_tag:
            self._wants_blank = self._wants_blank or not (self.lines and self.lines[-1].strip(" \t>"))
        elif not self._bullet:
            self._emit_blank(line.rstrip(" \t") or self._frames[-1].margin.rstrip())
        self._pieces, self._has_lost_tag = [], False

    def _emit_blank(self, line: str) -> None:
        """Copy a blank line. Beside a tag, a run of them becomes one, which ends a quote if any of them does."""
        if self._wants_blank and self.lines and not self.lines[-1].strip(" \t>"):
            self.lines[-1] = min(self.lines[-1], line, key=len)
        elif self.lines:
            self.lines.append(line)
            self.source_lines.append((self.source_line, self.source_line))

    def _emit(self, line: str) -> None:
        if self._wants_blank and self.lines and self.lines[-1].strip(" \t>"):
            self.lines.append(min(_quote_marks(self.lines[-1]), _quote_marks(line), key=len))
            self.source_lines.append((self._first_line, self._first_line))
        self.lines.append(self._with_bullet(line))
        self.source_lines.append((self._first_line, max(self._first_line, self.source_line)))
        self._wants_blank, self._bullet = False, ""

    def _with_bullet(self, line: str) -> str:
        """A list marker whose own line held nothing but a tag goes before the item's first text."""
        if not self._bullet:
            return line
        start = line[: len(self._bullet)]
        return self._bullet + line[len(start) - len(start.lstrip(" \t>")) :]


def _quote_marks(line: str) -> str:
    marks = _QUOTE_MARKS.match(line)
    return marks[0] if marks else ""


def _width(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _moved(line: str, indent: int | None, margin: str) -> str:
    if indent is None or not (indent or margin):
        return line
    if not line:
        return margin.rstrip()
    start = line[:indent]
    blank = len(start) - len(start.lstrip(" \t"))
    while "\t" in start[:blank] and len(start[: blank - 1].expandtabs(4)) >= indent:
        blank -= 1
    return margin + line[blank:]
