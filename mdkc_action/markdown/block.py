"""A block: a run of whole lines of one kind, held as offsets into the document's text."""

from collections.abc import Iterator
from functools import cache
from operator import attrgetter

# Kinds are bits, so that the kinds in a container or a chunk are one integer.
BLOCKQUOTE = 1 << 0
CODE = 1 << 1
CONTAINER = 1 << 2
HEADING = 1 << 3
HTML = 1 << 4
LIST = 1 << 5
MATH = 1 << 6
PARAGRAPH = 1 << 7
TABLE = 1 << 8
ITEM = 1 << 9
RULE = 1 << 10
OPENER = 1 << 11
CLOSER = 1 << 12
HIDDEN = 1 << 13
DEFINITION = 1 << 14
TAB = 1 << 15  # only in `inner`: the container is a tab that is a section of its own, or holds one

UNSEEN = HIDDEN | DEFINITION
VERBATIM = CODE | MATH

_CONTENT_TYPES = {
    "blockquote": BLOCKQUOTE,
    "code": CODE,
    "container": CONTAINER,
    "heading": HEADING,
    "html": HTML,
    "list": LIST | ITEM,
    "math": MATH,
    "paragraph": PARAGRAPH,
    "table": TABLE,
}

# What a container is to its reader, which decides when it opens into its inner blocks.
CALLOUT = "callout"  # a box set apart from the page: an admonition, a tab, an HTML table
COMPONENT = "component"  # part of the page's flow: <details>, <Steps>
WRAPPER = "wrapper"  # layout only: <div>


class Block:
    """`start` is the start of a line and `end` is just past a line break.

    Most blocks need three fields, so the rest are class-level defaults that cost nothing to create.
    """

    inner = 0
    """The kinds found inside."""
    children: "list[Block] | None" = None
    body: tuple[int, int] | None = None
    """Content that is parsed only on demand, by `State.unfold`."""
    margin = 0
    """Columns to take off each line of `body`."""
    depth = 0
    """How many containers deep its children go."""
    role = CALLOUT
    tab = ""
    """A container's label, if it is a tab."""
    tabs: "tuple[Block, ...]" = ()
    """For a unit of a chunk: the tabs that it is in, from the outermost."""
    fence = ""
    """The line that closes fenced code or a fenced container."""
    is_tag = False
    """Whether a heading, an anchor or code is written as an HTML element."""
    level = 0
    title = ""
    """A heading's inline Markdown, until `headings.name_headings` makes it plain; a definition's label."""
    anchor: str | None = None
    head = ""
    """For a piece of a cut block: what a chunk that starts here must repeat."""
    head_prose = ""
    """What `head` says, which is nothing if it only reopens code."""
    tail = ""
    """For a piece of a cut block: the fence that a chunk that ends here must close."""

    def __init__(self, kind: int, start: int, end: int) -> None:
        self.kind = kind
        self.start = start
        self.end = end


START = attrgetter("start")
"""The key by which blocks are in order."""


def kinds_in(blocks: list[Block]) -> int:
    kinds = 0
    for block in blocks:
        kinds |= block.kind | block.inner
    return kinds


@cache
def content_types(kinds: int) -> tuple[str, ...]:
    return tuple(name for name, bits in _CONTENT_TYPES.items() if kinds & bits) or ("html",)


def headings_in(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == HEADING:
            yield block
        elif block.inner & HEADING:
            yield from headings_in(block.children or [])


def gather(children: list[Block], role: str, tab: str = "") -> Block:
    """Make a container of some blocks."""
    container = Block(CONTAINER, children[0].start, children[-1].end)
    container.children, container.role, container.tab, container.inner = children, role, tab, kinds_in(children)
    return container
