"""Gives the label of each tab that is written in Markdown's own containers."""

import re

from mdkc_action.markdown.block import CONTAINER, OPENER, PARAGRAPH, Block, kinds_in
from mdkc_action.markdown.headings import MAX_TITLE, plain_text
from mdkc_action.markdown.state import State

_OPENER = (
    r"""[ \t]*+(?:===[!+]{0,2} ++["'](.+)["']|///++ *+tab *+\| *+(.++)"""
    r"|(?::::++|```++|~~~++) ?(?:\{tab(?:-item)?\}|tab|code-group-item) ++(.++))\n"
)
_DIVIDER = re.compile(r"[ \t]*+(?:@tab(?::active)?|==) ++([^\n#]++).*+\n")
_SIGN = re.compile(r"tab|=== |===[!+]|code-group-item")


def label_tabs(blocks: list[Block], state: State) -> None:
    for block in blocks:
        if block.kind != CONTAINER:
            continue
        if opener := re.compile(_OPENER).match(state.src, block.start):
            block.tab = tab_title(opener[opener.lastindex or 0])
        if _SIGN.search(state.src, block.start, block.end) and (children := state.unfold(block)):
            if "tabs" in state.src[block.start : children[0].end]:
                block.children = _divided(children, state.src)
            label_tabs(block.children or [], state)


def tab_title(label: str) -> str:
    return " ".join(plain_text(label[: 4 * MAX_TITLE]).split())[:MAX_TITLE]


def gather(children: list[Block], role: str, tab: str = "") -> Block:
    """Make a container of some blocks."""
    container = Block(CONTAINER, children[0].start, children[-1].end)
    container.children, container.role, container.tab, container.inner = children, role, tab, kinds_in(children)
    return container


def _divided(children: list[Block], src: str) -> list[Block]:
    """Gather what follows each `@tab` or `==` line of a container into a tab."""
    lines = ((index, _DIVIDER.match(src, child.start)) for index, child in enumerate(children[:-1]))
    starts = [(index, line) for index, line in lines if line and children[index].kind == PARAGRAPH]
    if not starts:
        return children
    tabs = []
    for (start, line), end in zip(starts, [*(index for index, _ in starts[1:]), len(children) - 1], strict=True):
        if children[start].end == line.end():
            children[start].kind = OPENER
        tabs.append(gather(children[start:end], children[start].role, tab_title(line[1])))
    return [*children[: starts[0][0]], *tabs, children[-1]]
