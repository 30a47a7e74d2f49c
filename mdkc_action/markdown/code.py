"""Where a parsed page has code, at any depth."""

from collections.abc import Iterator
from typing import NamedTuple

from mdkc_action.markdown.block import BLOCKQUOTE, CODE, CONTAINER, OPENER, PARAGRAPH, Block
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.state import State

# The content of a list, quote or container is parsed on demand, and without one of these it holds no code.
_SIGNS_OF_CODE = ("```", "     ", "~~~", ":::", "{{", "{%", "<pre", "<PRE", "<textarea", "<TEXTAREA", "\t")
_PRE = r"(?is)<(pre|textarea)\b[^<>]*+>(.*?)</\1>"
_DESCRIPTION = r"\n( {0,40}+: ++)"


class Code(NamedTuple):
    """A stretch of the page that is not prose."""

    start: int
    end: int
    body: tuple[int, int] | None = None
    """The code, without its fences. None if the stretch is only a fence, around a directive that holds prose."""
    quotes: int = 0
    """How many block quotes it is in."""
    is_element: bool = False
    """Whether it is written as `<pre>` or `<textarea>`."""


def find_code(blocks: list[Block], state: State, quotes: int = 0) -> Iterator[Code]:
    src = state.src
    for index, block in enumerate(blocks):
        if block.kind == CODE and block.fence:
            yield Code(block.start, block.end, state.between_fences(block), quotes)
        elif block.kind == CODE:
            yield from _find_unfenced(block, blocks[index - 1] if index else None, state, quotes)
        elif block.kind == PARAGRAPH and src.startswith("[^", block.start):
            yield from _find_in_margin(state.line_end(block.start), block.end, 4, state)
        elif (block.children or block.body) and _may_have_code(block, src):
            if block.fence:
                yield Code(block.start, src.index(block.fence, block.start) + len(block.fence))
            yield from find_code(state.unfold(block), state, quotes + 1 if block.kind == BLOCKQUOTE else quotes)
            if block.fence:
                yield Code(state.between_fences(block)[1], block.end)


def _may_have_code(block: Block, src: str) -> bool:
    if block.fence or (block.kind == CONTAINER and block.children):
        return True
    text = src[block.start : block.end]
    return any(sign in text for sign in _SIGNS_OF_CODE)


def _find_unfenced(block: Block, above: Block | None, state: State, quotes: int) -> Iterator[Code]:
    """Indented lines straight under a container's opener are not code, but its options or its text."""
    if block.is_tag and (element := compiled(_PRE).search(state.src, block.start, block.end)):
        yield Code(block.start, element.end(), element.span(2), quotes, is_element=True)
    elif above and above.kind == PARAGRAPH and (mark := _description_mark(state.src[above.start : above.end])):
        yield from _find_in_margin(block.start, block.end, len(mark), state)
    elif not (above and above.kind == OPENER and above.end == block.start):
        yield Code(block.start, block.end, (block.start, block.end), quotes)


def _description_mark(paragraph: str) -> str:
    found = compiled(_DESCRIPTION).search("\n" + paragraph)
    return found[1] if found else ""


def _find_in_margin(start: int, end: int, margin: int, state: State) -> Iterator[Code]:
    """Indented lines that go on from a footnote or a `: description` are Markdown, though chunking never opens them."""
    container = Block(CONTAINER, start, end)
    container.body, container.margin = (start, end), margin
    return find_code([container], state)
