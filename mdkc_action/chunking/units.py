"""Blocks to units: the parts of a page that no chunk boundary may fall inside.

Most blocks are one unit. Long lists give their items, some containers their inner blocks, and a block over
`max_block_chars` its rows, lines or sentences.
"""

import re
from collections.abc import Iterator

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.markdown.block import (
    CALLOUT,
    CLOSER,
    CONTAINER,
    HEADING,
    LIST,
    OPENER,
    PARAGRAPH,
    TAB,
    TABLE,
    UNSEEN,
    VERBATIM,
    WRAPPER,
    Block,
)
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.inline import TAG
from mdkc_action.markdown.prose import SENTENCE_END

# Only a block over `max_block_chars` needs these, so they are compiled when there is one.
_SPACE = r"\s++"
_NOT_MARGIN = r"[^\s>]"
# From coarse to fine. The last resort, a cut at any character, needs no pattern.
_SENTENCES = rf"(?:{SENTENCE_END})\s*+"
_LINES = r"\n++"
_PROSE_BREAKS = (_SENTENCES, _LINES, _SPACE)
_LINE_BREAKS = (_LINES, _SENTENCES, _SPACE)


class Cutter:
    def __init__(self, document: Document, sizes: Sizes) -> None:
        self._document, self._text = document, document.text
        self._hard = sizes.max_block_chars
        self._soft = min(sizes.max_chars, self._hard)

    def units(self, blocks: list[Block]) -> list[Block]:
        units: list[Block] = []
        soft, unusual = self._soft, UNSEEN | CONTAINER
        for block in blocks:
            if not block.kind & unusual and block.end - block.start <= soft:
                units.append(block)
            elif not block.kind & UNSEEN:
                units += self._divide(block)
        return units

    def _divide(self, block: Block) -> list[Block]:
        size = block.end - block.start - 1
        if size > self._soft:
            size = len(self._document.visible(block.start, block.end)) - 1
        if block.kind == LIST and size > self._soft:
            return self.units(block.children or [])
        if size <= self._hard and not (block.kind == CONTAINER and self._opens(block, size)):
            return [block]
        if block.children or block.body:
            return self._open(block)
        return self._cut(block)

    def _opens(self, container: Block, size: int) -> bool:
        """Whether a container that could stay whole is better read as part of the page."""
        if container.inner & TAB or (container.role == WRAPPER and size > self._soft):
            return True
        if not container.inner & HEADING:
            return False
        # One heading in a box is the box's title.
        return container.role != CALLOUT or (size > self._soft and _count_sections(container) > 1)

    def _open(self, block: Block) -> list[Block]:
        units = self.units(self._document.state.unfold(block))
        if not units:
            return self._cut(block)
        # Lines that hold only a list marker or a quote mark belong to no inner block.
        if block.kind != CONTAINER and self._document.visible(block.start, units[0].start).strip():
            units.insert(0, Block(OPENER, block.start, units[0].start))
        in_box = block.kind != CONTAINER or bool(block.fence)
        is_tab = bool(block.tab and block.inner & TAB)
        for unit in units:
            if is_tab:
                unit.tabs = (block, *unit.tabs)
            if unit.kind == HEADING and (
                in_box or (unit.level == 1 and block.role == CALLOUT and not is_tab and block.start)
            ):
                unit.kind = PARAGRAPH
            unit.inner |= block.kind & ~CONTAINER
        if block.fence:
            head, tail = self._fences(block)
            _frame(units, head, tail, head.partition(block.fence)[2])
        return units

    def _cut(self, block: Block) -> list[Block]:
        """Pieces of a block that has no inner blocks. Each repeats the table's header or the code's fence."""
        start, end = block.start, block.end
        head, tail, body_start, body_end = "", "", start, end
        if block.kind == TABLE:
            body_start += len(self._line(start))
            body_start += len(self._line(body_start))
            head = self._document.visible(start, body_start)
        elif block.fence:
            body_start, body_end = self._document.state.between_fences(block)
            head, tail = self._fences(block)
        if body_start - start > self._hard // 2 or body_start >= body_end:
            body_start = start
        if len(head) + len(tail) > self._hard // 2:
            head = tail = ""
        by_lines = block.kind & (VERBATIM | TABLE)
        room = self._hard - len(head) - len(tail)
        cuts = list(self._cuts(body_start, body_end, _LINE_BREAKS if by_lines else _PROSE_BREAKS, room))
        kind = PARAGRAPH if block.kind & (HEADING | OPENER | CLOSER) else block.kind
        units = [Block(kind, first, last) for first, last in zip([start, *cuts[:-1]], [*cuts[:-1], end], strict=True)]
        if block.kind == HEADING:
            first = units[0]
            first.kind, first.level, first.title, first.anchor = HEADING, block.level, block.title, block.anchor
        _frame(units, head, tail, head if block.kind == TABLE else "")
        return units

    def _cuts(self, start: int, end: int, breaks: tuple[str, ...], room: int) -> Iterator[int]:
        """The end of each piece. A piece that has no room is cut again at the next finer kind of break."""
        if not breaks:
            step = min(self._soft, room)
            yield from range(start + step, end, step)
            yield end
            return
        tags = [tag.span() for tag in re.compile(TAG).finditer(self._text, start, end) if _is_small(tag[0], room)]
        in_tags = {offset for first, last in tags for offset in range(first + 1, last)}
        found = (one.end() for one in re.compile(breaks[0]).finditer(self._text, start, end))
        for cut in [*(offset for offset in found if offset not in in_tags), end]:
            if cut - start > room and len(self._document.visible(start, cut)) > room:
                yield from self._cuts(start, cut, breaks[1:], room)
            elif cut > start:
                yield cut
            start = cut

    def _line(self, start: int) -> str:
        return self._text[start : self._text.index("\n", start) + 1]

    def _fences(self, block: Block) -> tuple[str, str]:
        """The lines that reopen and close a fenced block, in line with its own but without a list marker."""
        opening = self._line(block.start)
        column = max(opening.find(block.fence[0]), 0)
        margin = re.sub(_NOT_MARGIN, " ", opening[:column])
        reopening = opening[column:] if len(opening) < self._hard // 4 else block.fence + "\n"
        return margin + reopening, "\n" + margin + block.fence


def _is_small(tag: str, room: int) -> bool:
    return len(tag) <= room and "\n" not in tag


def _frame(units: list[Block], head: str, tail: str, head_prose: str) -> None:
    for unit in units[1:] if head else ():
        unit.head, unit.head_prose = head + unit.head, head_prose + unit.head_prose
    for unit in units[:-1] if tail else ():
        unit.tail += tail


def _count_sections(block: Block) -> int:
    """First-level headings do not count, because a `# comment` in a shortcode's raw content looks like one."""
    if block.kind == HEADING:
        return 1 if block.level > 1 else 0
    return sum(map(_count_sections, block.children or ()))
