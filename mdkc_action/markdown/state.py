"""What the rules share while one text is parsed: the blocks so far, and the containers still open."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.block import (
    BLOCKQUOTE,
    CLOSER,
    HIDDEN,
    ITEM,
    OPENER,
    PARAGRAPH,
    START,
    UNSEEN,
    VERBATIM,
    Block,
    gather,
)
from mdkc_action.markdown.edits import line_starts
from mdkc_action.markdown.inline import compiled, search
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.markdown.tags import Tag, read_tag

MAX_DEPTH = 100

_QUOTE_MARK = re.compile(r"\n *> ?")


class Rule(NamedTuple):
    pattern: str
    """Matched at a line's first character after its indentation."""
    parse: Callable[[re.Match[str], "State"], int | None]
    """Adds blocks and gives the offset after them, or None to leave the line to the next rule."""
    interrupts: str | None = None
    """The lines of this rule that end a list, quote or table with no blank line between."""


Rules = dict[str, tuple[Rule, ...]]


class Reach(Enum):
    """How far into lists, quotes and indented containers a parse goes."""

    EXTENTS = 0
    AS_NEEDED = 1
    EVERYTHING = 2


class State:
    def __init__(self, read: "Callable[[State], None]", rules: Rules, src: str, syntax: Syntax, is_mdx: bool) -> None:
        self._read, self.rules, self.src, self.syntax, self.is_mdx = read, rules, src, syntax, is_mdx
        self.cursor = 0
        """The start of the line that is being read."""
        self.end = len(src)
        """No block or list item starts at this offset, or after it."""
        self.loose = is_mdx
        """Indentation means nothing here: there is no indented code."""
        self.reach = Reach.AS_NEEDED
        self.level = 0
        """How many blocks enclose this text."""
        self.blocks: list[Block] = []
        self.marks: list[int] = []
        """Offsets of blocks that hold something readers never see."""
        self.imports: list[Block] = []
        self.opened: list[tuple[str, int, str, bool]] = []
        """Each open container's name, first block and role, and `loose` as it was outside it."""
        self._open_counts: dict[str, int] = {}
        self._searches: dict[str, tuple[int, re.Match[str] | None]] = {}
        self._last_seen: dict[str, dict[str, int]] = {}
        self._tags: dict[int, Tag | None] = {}

    def read(self) -> "State":
        """Add the blocks from `cursor` to `end`. The text must be as `source.normalise` leaves it."""
        self._read(self)
        return self

    def add(self, kind: int, end: int) -> Block:
        block = Block(kind, self.cursor, end)
        self.blocks.append(block)
        return block

    def hide(self, end: int) -> Block:
        self.marks.append(self.cursor)
        return self.add(HIDDEN, end)

    def follows(self, kinds: int = PARAGRAPH) -> bool:
        """Whether the line above ends a block of one of these kinds."""
        blocks = self.blocks
        return bool(blocks and blocks[-1].end == self.cursor and blocks[-1].kind & kinds)

    def is_interrupted(self, first: int) -> bool:
        """Whether the line whose first character is at `first` starts a block even straight after text."""
        rules = self.rules.get(self.src[first], ())
        return any(rule.interrupts and compiled(rule.interrupts).match(self.src, first) for rule in rules)

    def column(self, offset: int) -> int:
        """The column of an offset in the current line."""
        return len(self.src[self.cursor : offset].expandtabs(4))

    def line_end(self, offset: int) -> int:
        """Give the offset past the next line break."""
        return self.src.find("\n", offset) + 1 or len(self.src)

    def search(self, pattern: str, start: int) -> re.Match[str] | None:
        """Search, and remember the answer, so that many openers with one far closer or none cost one scan."""
        since, found = self._searches.get(pattern, (len(self.src) + 1, None))
        if start < since or (found and found.start() < start):
            found = compiled(pattern).search(self.src, start)
            self._searches[pattern] = start, found
        return found

    def tag_at(self, offset: int) -> Tag | None:
        if offset not in self._tags:
            self._tags[offset] = read_tag(self.src, offset)
        return self._tags[offset]

    def closes_later(self, closers: str, name: str) -> bool:
        """Whether a match of `closers` with this name as its group lies ahead."""
        if closers not in self._last_seen:
            self._last_seen[closers] = {found[1]: found.start() for found in compiled(closers).finditer(self.src)}
        return self._last_seen[closers].get(name, -1) > self.cursor

    def open(self, name: str, role: str, loose: bool = False) -> None:
        """Start a container at the opener just added. If it is never closed, its blocks stay as they are."""
        position = len(self.blocks) - 1 if self.blocks[-1].kind == OPENER else len(self.blocks)
        self.opened.append((name, position, role, self.loose))
        self._open_counts[name] = self._open_counts.get(name, 0) + 1
        self.loose |= loose

    def innermost(self) -> str:
        return self.opened[-1][0] if self.opened else ""

    def is_open(self, name: str) -> bool:
        return bool(self._open_counts.get(name))

    def close(self, name: str) -> None:
        """Gather the blocks since the nearest opener of this name, which must be open, into a container."""
        while self.innermost() != name:
            self.drop_opened(len(self.opened) - 1)
        _, position, role, _ = self.opened[-1]
        self.drop_opened(len(self.opened) - 1)
        children = self.blocks[position:]
        if not children:
            return
        container = gather(children, role)
        container.depth = 1 + max([child.depth for child in children])
        _check_depth(self.level + container.depth)
        self.blocks[position:] = [container]

    def drop_opened(self, kept: int) -> None:
        """Forget the open containers after the first few. Their blocks stay as they are."""
        while len(self.opened) > kept:
            name, _, _, self.loose = self.opened.pop()
            self._open_counts[name] -= 1

    def nested(self, text: str, reach: Reach) -> "State":
        """Parse the content of an item, quote or container."""
        state = State(self._read, self.rules, text, self.syntax, self.is_mdx)
        state.reach, state.level = reach, self.level + 1
        _check_depth(state.level)
        return state.read()

    def content(self, block: Block, start: int, end: int) -> str:
        """Some lines of a block's body, without the marks and indentation that put them there."""
        text = "\n" + self.src[start:end]
        if "\t" in text:
            text = text.expandtabs(4)
        if block.kind == BLOCKQUOTE:
            return _QUOTE_MARK.sub("\n", text)[1:]
        if block.kind == ITEM and start == block.start:
            text = text[min(block.margin + 1, text.index("\n", 1)) :]
            return _margin(block.margin).sub("\n", text)
        return _margin(block.margin).sub("\n", text)[1:]

    def blocks_at(self, offset: int) -> list[Block]:
        """List the blocks that hold an offset, from the outermost. The last has no others in it, if any is there."""
        trail, blocks = [], self.blocks
        while (index := bisect_right(blocks, offset, key=START)) and offset < (block := blocks[index - 1]).end:
            trail.append(block)
            if not block.children and not block.body:
                break
            blocks = self.unfold(block)
        return trail

    def leaf_at(self, offset: int) -> Block | None:
        """Give the innermost block at an offset, which says whether the offset is in code."""
        trail = self.blocks_at(offset)
        return trail[-1] if trail and not trail[-1].children and not trail[-1].body else None

    def search_prose(self, pattern: str, sign: str, start: int) -> re.Match[str] | None:
        """Find a pattern outside code, mathematics and what is hidden. Only blocks that hold the sign are read."""
        while (offset := self.src.find(sign, start)) >= 0:
            leaf = self.leaf_at(offset)
            is_prose = leaf and not leaf.kind & (VERBATIM | UNSEEN)
            if leaf and is_prose and (found := search(pattern, self.src, max(start, leaf.start), leaf.end)):
                return found
            start = leaf.end if leaf else offset + 1
        return None

    def find_in_prose(self, pattern: str, sign: str, start: int) -> Iterator[re.Match[str]]:
        while found := self.search_prose(pattern, sign, start):
            yield found
            start = found.end()

    def between_fences(self, block: Block) -> tuple[int, int]:
        """The offsets of what a fenced block holds. If it is never closed, that runs to the block's end."""
        start = self.line_end(block.start)
        last_line = max(start, self.src.rfind("\n", 0, block.end - 1) + 1)
        is_closed = self.src[last_line : block.end].lstrip(" \t>").startswith(block.fence)
        return start, last_line if is_closed else block.end

    def unfold(self, block: Block) -> list[Block]:
        """A block's children, with offsets into this text: each covers its lines whole, marks included."""
        if block.children is None and block.body:
            start, end = block.body
            text = self.content(block, start, end)
            children = self.nested(text, Reach.EVERYTHING).blocks
            inner, outer = text.split("\n")[:-1], self.src[start:end].split("\n")[:-1]
            _move(children, dict(zip(line_starts(inner), line_starts(outer, start), strict=True)))
            if start > block.start:
                children.insert(0, Block(OPENER, block.start, start))
            if end < block.end:
                children.append(Block(CLOSER, end, block.end))
            block.children = children
        return block.children or []


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise DocumentError(f"nested more than {MAX_DEPTH} levels deep. Flatten its lists, quotes or containers")


@lru_cache(maxsize=64)
def _margin(columns: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{1,{columns}}}" if columns else r"\n")


def _move(blocks: list[Block], offsets: dict[int, int]) -> None:
    for block in blocks:
        block.start, block.end = offsets[block.start], offsets[block.end]
        if block.children:
            _move(block.children, offsets)
        block.body = None
