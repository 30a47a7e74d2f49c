"""Gives a rewritten page the structure that its markup had: its containers, its tabs and its headings' names."""

from bisect import bisect_left, bisect_right

from mdkc_action.components.rewriting import Box, Rewritten
from mdkc_action.markdown.block import CONTAINER, HEADING, LIST, OPENER, PARAGRAPH, START, Block
from mdkc_action.markdown.edits import line_starts
from mdkc_action.markdown.outline import headings_in
from mdkc_action.markdown.state import State
from mdkc_action.markdown.tabs import gather, tab_title


def restore_structure(state: State, rewritten: Rewritten, original: State) -> None:
    """Anchors are made of a heading as it was written, so each heading keeps the name that it had in the original."""
    starts, named = line_starts(state.src), _headings_by_line(original)
    for heading in headings_in(state.blocks):
        line = rewritten.sources[bisect_right(starts, heading.start) - 1][0]
        ids = rewritten.headings.get(line)
        if before := named.pop(line, None):
            heading.title, heading.anchor = before.title, before.anchor
        elif ids:
            heading.title, heading.anchor = tab_title(heading.title), ids.pop(0)[:2000] or None
        else:
            heading.kind = PARAGRAPH
    for box in rewritten.boxes:
        for line in (box.first, box.end):
            _part_list(state.blocks, starts[line])
        _enclose(state.blocks, starts[box.first], starts[box.end], box, state)


def _headings_by_line(state: State) -> dict[int, Block]:
    headings = {}
    line = offset = 0
    for heading in headings_in(state.blocks):
        line += state.src.count("\n", offset, heading.start)
        headings[line], offset = heading, heading.start
    return headings


def _part_list(blocks: list[Block], offset: int) -> None:
    """Two lists that only a tag stood between have become one, which is parted again."""
    index = bisect_left(blocks, offset, key=START) - 1
    if index < 0 or blocks[index].kind != LIST:
        return
    first, items = blocks[index], blocks[index].children or []
    count = bisect_left(items, offset, key=START)
    if 0 < count < len(items):
        second = Block(LIST, items[count].start, first.end)
        second.children, second.inner = items[count:], first.inner
        first.children, first.end = items[:count], items[count - 1].end
        blocks.insert(index + 1, second)


def _enclose(blocks: list[Block], start: int, end: int, box: Box, state: State) -> None:
    first, stop = (bisect_left(blocks, offset, key=START) for offset in (start, end))
    if first == stop and first and blocks[first - 1].kind == CONTAINER and blocks[first - 1].end >= end > start:
        _enclose(state.unfold(blocks[first - 1]), start, end, box, state)
    elif first < stop and (box.tab or stop - first > 1 or blocks[first].kind == HEADING):
        if box.has_heading_line and stop - first > 1 and blocks[first].kind == PARAGRAPH:
            blocks[first].kind = OPENER
        blocks[first:stop] = [gather(blocks[first:stop], box.role, tab_title(box.tab))]
