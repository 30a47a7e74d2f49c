"""Gives the label of each tab that is written in Markdown's own containers."""

from mdkc_action.markdown.block import CONTAINER, OPENER, PARAGRAPH, Block, gather
from mdkc_action.markdown.headings import plain_title
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.state import State

_OPENER = (
    r"""[ \t]*+(?:===[!+]{0,2} ++["'](.+)["']|///++ *+tab *+\| *+(.++)"""
    r"|(?::::++|```++|~~~++) ?(?:\{tab(?:-item)?\}|tab|code-group-item) ++(.++))\n"
)
_DIVIDER = r"[ \t]*+(?:@tab(?::active)?|==) ++([^\n#]++).*+\n"
_SIGNS = ("tab", "===", "code-group-item")


def label_tabs(blocks: list[Block], state: State) -> None:
    for block in blocks:
        if block.kind != CONTAINER:
            continue
        if opener := compiled(_OPENER).match(state.src, block.start):
            block.tab = plain_title(opener[opener.lastindex or 0])
        text = state.src[block.start : block.end]
        if any(sign in text for sign in _SIGNS) and (children := state.unfold(block)):
            if "tabs" in state.src[block.start : children[0].end]:
                block.children = _divided(children, state.src)
            label_tabs(block.children or [], state)


def _divided(children: list[Block], src: str) -> list[Block]:
    """Gather what follows each `@tab` or `==` line of a container into a tab."""
    lines = ((index, compiled(_DIVIDER).match(src, child.start)) for index, child in enumerate(children[:-1]))
    starts = [(index, line) for index, line in lines if line and children[index].kind == PARAGRAPH]
    if not starts:
        return children
    tabs = []
    for (start, line), end in zip(starts, [*(index for index, _ in starts[1:]), len(children) - 1], strict=True):
        if children[start].end == line.end():
            children[start].kind = OPENER
        tabs.append(gather(children[start:end], children[start].role, plain_title(line[1])))
    return [*children[: starts[0][0]], *tabs, children[-1]]
