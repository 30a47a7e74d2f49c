"""Markdown that was made from a built page. Nothing in it is an include, a template, a component or a comment.

Beyond plain blocks it has these marks, which no chunk shows:

- Every heading ends in `{#anchor}`, percent-encoded and perhaps empty. An entry of an API has `{#anchor .entry}`.
- A heading that is only such a mark ends an entry, so that what follows is part of the section around it again.
- A tab, a callout or a closed box stands between a line such as `:::tab` and a line `:::`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from mdkc_action.markdown import inline
from mdkc_action.markdown.block import CALLOUT, COMPONENT, CONTAINER, HEADING, HIDDEN, OPENER, PARAGRAPH, Block
from mdkc_action.markdown.contents import hide_contents
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.headings import MAX_ANCHOR, plain_title
from mdkc_action.markdown.hidden import Span, tidy
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.rules import containers, leaves, nesting
from mdkc_action.markdown.state import Rules
from mdkc_action.markdown.syntax import Syntax

_HEADING_MARK = re.compile(r" ?\{#(?P<anchor>[^\s{}]*+)(?P<entry> \.entry)?\}$")
_LABEL = re.compile(r"\*\*[^*\n]++\*\*\n")
_RULES: Rules = {
    "#": (leaves.ATX_HEADING,),
    "`": (leaves.FENCED_CODE,),
    "-": (leaves.THEMATIC_BREAK, nesting.LIST_RULE),
    **dict.fromkeys("*+0123456789", (nesting.LIST_RULE,)),
    ">": (nesting.QUOTE,),
    "|": (leaves.TABLE_ROWS,),
    ":": (containers.MARKER,),
    "$": (leaves.DISPLAY_MATH,),
}


class FinishedDocument(Document):
    def __init__(self, text: str) -> None:
        super().__init__(parse_blocks(text, Syntax(), rules=_RULES), [], [])
        self.entries: set[str] = set()
        """The titles of the sections that each document one name of an API."""
        marks = list(self._take_marks(self.blocks))
        if self.entries:
            self._join_labels()
        self.hide(tidy(marks + hide_contents(self.blocks, self.text), self.text))

    def _join_labels(self) -> None:
        """Keep a label such as "Parameters" in the same chunk as what it names."""
        for block, following in pairwise(self.blocks):
            is_label = block.kind == PARAGRAPH and _LABEL.fullmatch(self.text, block.start, block.end)
            if is_label and following.kind != HEADING:
                block.kind = OPENER

    def _take_marks(self, blocks: list[Block]) -> Iterator[Span]:
        """Give each block what its marks say, and yield the spans of those marks."""
        for block in blocks:
            if block.kind == HEADING:
                yield from self._name_heading(block)
            elif block.kind == CONTAINER:
                yield from self._name_box(block)
            if block.children and (block.kind == CONTAINER or block.inner & HEADING):
                yield from self._take_marks(block.children)

    def _name_heading(self, heading: Block) -> Iterator[Span]:
        mark = _HEADING_MARK.search(heading.title)
        title = heading.title[: mark.start()] if mark else heading.title
        # A brace would otherwise be taken for the start of a shortcode, which a title leaves out.
        heading.title = plain_title(inline.replace(r"\{", "\\{", title))
        if not mark:
            return
        heading.anchor = unquote(mark["anchor"]) or None if len(mark["anchor"]) <= MAX_ANCHOR else None
        self.anchors.append(heading.anchor)
        if mark["entry"]:
            self.entries.add(heading.title)
        yield (heading.end - 1 - len(mark[0]), heading.end - 1) if title else (heading.start, heading.end)

    def _name_box(self, box: Block) -> Iterator[Span]:
        assert box.children
        opener, label, closer = box.children[0], box.children[1], box.children[-1]
        kind = self.text[opener.start : opener.end].strip(":\n")
        box.role = COMPONENT if kind == "details" else CALLOUT
        if label.kind == PARAGRAPH and len(box.children) > 3 and self.text.startswith("**", label.start):
            label.kind = OPENER
            box.tab = plain_title(self.text[label.start : label.end]) if kind == "tab" else ""
        opener.kind = closer.kind = HIDDEN
        yield from ((opener.start, opener.end), (closer.start, closer.end))
