"""Gives the blocks of a rewritten page."""

from collections.abc import Callable
from functools import partial

from mdkc_action.components.lines import LineWriter
from mdkc_action.markdown.block import HEADING, OPENER, PARAGRAPH, Block, gather, headings_in
from mdkc_action.markdown.edits import line_starts
from mdkc_action.markdown.headings import MAX_ANCHOR, plain_title
from mdkc_action.markdown.parser import start_parse
from mdkc_action.markdown.state import State

_Step = Callable[[State], None]


class BlockWriter(LineWriter):
    """A block that is copied whole is kept, and an element becomes a container. Only lines that changed are read."""

    def __init__(self, original: State) -> None:
        super().__init__(original.src)
        self._original = original
        self._steps: list[tuple[int, _Step]] = []
        """What to do to the blocks on reaching each of some lines."""
        self._boxes: list[tuple[int, int] | None] = []
        self._names = _names_by_line(original)

    def keep(self, blocks: list[Block]) -> None:
        """Copy blocks that follow each other, and that are in no element and hold none."""
        text = self._original.src[blocks[0].start : blocks[-1].end]
        self.copy(blocks[0].start, text)
        self._steps.append((max(len(self.lines) - text.count("\n"), 0), partial(_add_moved, blocks, text)))

    def write_heading(self, level: int, title: str, anchor: str) -> None:
        """A heading element that fills its line has been named already."""
        self._names.setdefault(self.source_line, (plain_title(title), anchor[:MAX_ANCHOR] or None))
        self.write_block([f"{'#' * level} {title}"])

    def open_box(self) -> None:
        self._steps.append((len(self.lines), self._open_box))

    def close_box(self, role: str, has_label: bool, tab: str) -> None:
        self._steps.append((len(self.lines), partial(self._close_box, role, has_label, tab)))

    def finish(self) -> State:
        self.end_line()
        self.source_lines.append((self.source_line, self.source_line))
        text = "\n".join([*self.lines, ""]).replace("\r", " ").replace("\0", "\ufffd")
        state, starts = start_parse(text, self._original.syntax, self._original.is_mdx), line_starts(self.lines)
        for line, step in self._steps:
            state.end = starts[line]
            step(state.read() if state.cursor < state.end else state)
        state.end = len(text)
        self._steps.clear()  # they refer to this writer, which would then wait for the garbage collector
        self._name_headings(state.read())
        return state

    def _open_box(self, state: State) -> None:
        """A box that starts inside a list item or a quote is no block of the page's own."""
        self._boxes.append((len(state.blocks), len(state.opened)) if state.cursor <= state.end else None)

    def _close_box(self, role: str, has_label: bool, tab: str, state: State) -> None:
        box = self._boxes.pop()
        if not box or len(state.opened) < box[1]:
            return
        children = state.blocks[box[0] :]
        if len(children) > 1 and has_label and children[0].kind == PARAGRAPH:
            children[0].kind = OPENER
        if len(children) > 1 or (children and (tab or children[0].kind == HEADING)):
            state.drop_opened(box[1])
            state.blocks[box[0] :] = [gather(children, role, plain_title(tab))]

    def _name_headings(self, state: State) -> None:
        """Anchors are made of a heading as it was written, so each keeps its name. No other line becomes a heading."""
        line = offset = 0
        for heading in headings_in(state.blocks):
            line, offset = line + state.src.count("\n", offset, heading.start), heading.start
            if name := self._names.pop(self.source_lines[line][0], None):
                heading.title, heading.anchor = name
            else:
                heading.kind = PARAGRAPH


def _names_by_line(state: State) -> dict[int, tuple[str, str | None]]:
    """Give the title and the anchor of the heading on each line that has one."""
    names = {}
    line = offset = 0
    for heading in headings_in(state.blocks):
        line, offset = line + state.src.count("\n", offset, heading.start), heading.start
        names[line] = heading.title, heading.anchor
    return names


def _add_moved(blocks: list[Block], text: str, state: State) -> None:
    """They are read again if an earlier block has run on into them, or a line at their edge has joined a tag's."""
    if state.cursor <= state.end and state.src.startswith(text, state.end):
        _move(blocks, state.end - blocks[0].start)
        state.blocks += blocks
        state.cursor = blocks[-1].end


def _move(blocks: list[Block], distance: int) -> None:
    for block in blocks:
        block.start += distance
        block.end += distance
        if block.body:
            block.body = block.body[0] + distance, block.body[1] + distance
        if block.children:
            _move(block.children, distance)
