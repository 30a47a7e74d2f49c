"""Markdown that is hidden by a list of attributes, such as `{: .hidden}` or `{ style="display: none" }`."""

import re
from collections.abc import Iterator

from mdkc_action.markdown import inline
from mdkc_action.markdown.block import CONTAINER, HEADING, OPENER, VERBATIM, Block
from mdkc_action.markdown.edits import Edit, line_before
from mdkc_action.markdown.invisibility import hides
from mdkc_action.markdown.state import State
from mdkc_action.markdown.tags import read_arguments

_ATTRIBUTE = r"""(?:[#.][-\w:]++|[-\w]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s{}]++)|hidden\b)"""
_LIST = (
    rf"(?m)(?<![{{$])\{{(?::| ?(?=[#.]|[-\w]++=)| (?=hidden \}})) *+(?P<list>(?:{_ATTRIBUTE} *+)++)\}}"
    r"|^ *+:class:(?P<classes>.++)"
)
_LONGEST_SPAN = 500  # a longer one hides its whole block
_SPAN_BEFORE = re.compile(r"(?:!?\[[^][]*+\](?:\([^()]*+\)|\[[^][]*+\])?|([*_`]{1,3}+).+?\1)\Z")


def find_hidden_blocks(state: State) -> Iterator[Edit]:
    for leaf in _leaves(state.blocks, state):
        start, end = leaf.start, leaf.end
        if leaf.kind & VERBATIM:  # only the line of its opening fence can have a list
            end = state.line_end(start) if leaf.fence else start
        for found in inline.find(_LIST, state.src, start, end):
            if hides(_attributes(found)):
                yield from _hidden_by(found, leaf, state)


def _leaves(blocks: list[Block], state: State) -> Iterator[Block]:
    for block in blocks:
        if re.search(r"\{|:class:", state.src[block.start : block.end]):
            yield from _leaves(inner, state) if (inner := state.unfold(block)) else [block]


def _attributes(found: re.Match[str]) -> dict[str, str]:
    arguments = read_arguments(found["list"] or "")
    bare = [value for key, value in arguments.items() if key.isdigit()]
    classes = [found["classes"] or "", arguments.get("class", ""), *(word.lstrip(".") for word in bare)]
    return arguments | {"class": " ".join(classes)}


def _hidden_by(found: re.Match[str], leaf: Block, state: State) -> Iterator[Edit]:
    """A list is for the container that it opens, the span before it, or else the block above or below it."""
    src, before = state.src, line_before(state.src, found.start())
    trail = state.blocks_at(found.start())
    if found["classes"] or leaf.kind == OPENER:
        containers = [block for block in trail if block.kind == CONTAINER]
        yield from (Edit(block.start, block.end, "") for block in containers[-1:])
    elif span := _SPAN_BEFORE.search(before[-_LONGEST_SPAN:]):
        yield Edit(found.start() - len(span[0]), found.end(), "")
    elif leaf.kind == HEADING and leaf.level == 1:
        return  # the title is hidden because the theme shows it elsewhere
    elif before.strip(" \t>") or leaf.start < found.start() - len(before):
        # Straight under a list, a quote or a table, the line is for the whole of that.
        block = leaf if before else trail[0] if trail[0].kind != CONTAINER else leaf
        yield Edit(block.start, block.end, "")
    else:
        has_block_above = not src.endswith("\n\n", 0, leaf.start) and state.blocks_at(leaf.start - 1)
        near = state.blocks_at(leaf.start - 1 if has_block_above else leaf.end)
        outer = next((block for block in near if block not in trail), leaf)
        yield Edit(min(leaf.start, outer.start), max(leaf.end, outer.end), "")
