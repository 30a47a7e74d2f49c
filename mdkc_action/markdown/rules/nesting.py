"""Blocks whose lines carry a mark or a margin: lists, quotes and footnotes.

Finding where one ends rarely needs its content parsed, so that waits until someone asks (`State.unfold`).
"""

import re
from functools import lru_cache

from mdkc_action.markdown.block import BLOCKQUOTE, CODE, HEADING, ITEM, LIST, PARAGRAPH, TABLE, Block, kinds_in
from mdkc_action.markdown.inline import LIST_MARKER
from mdkc_action.markdown.state import Reach, Rule, State

_MARKER = rf"(?P<marker>{LIST_MARKER})(?:(?P<gap>[ \t]++).*+)?\n"
_NEXT_ITEM = re.compile(rf"\n*+(?P<indent>[ \t]*+)(?!(?:-[ \t]*+){{3,}}+\n|(?:\*[ \t]*+){{3,}}+\n){_MARKER}")
_INDENT = re.compile(r"[ \t]*+")
_QUOTED = re.compile(r"(?: {0,3}>.*+\n)*+")
_LOOSELY_QUOTED = re.compile(r"(?:[ \t]*+>.*+\n)*+")
# A line that may be a heading, a table's delimiter row, or nested too deep.
_WORTH_A_LOOK = re.compile(r"\n[-*+>0-9.) \t]{0,50}+(?:##|\|[ :]*+-|[-*+>0-9.) \t])")
_FENCE = re.compile(r"^[-*+>0-9.) \t]*+(?:```[^\n]*+(?<!`)|```++|~~~.*+)$", re.M)


def _parse_list(found: re.Match[str], state: State) -> int | None:
    marker = found["marker"]
    if state.follows() and not (found["gap"] and (len(marker) == 1 or int(marker[:-1]) == 1)):
        return None
    src, items, start = state.src, [], state.cursor
    loose = state.loose or state.column(found.start()) > 3
    while True:
        item = _item(found, start, state)
        items.append(item)
        following = _NEXT_ITEM.match(src, item.end)
        if not following or following["marker"][-1] != marker[-1] or following.end() > state.end:
            break
        indent = len(following["indent"].expandtabs(4))
        if indent > 3 and not loose:
            break
        found, start = following, following.start("indent")
    block = state.add(LIST, item.end)
    block.children = items
    look_inside(block, state)
    return block.end


def _item(found: re.Match[str], start: int, state: State) -> Block:
    src, end = state.src, found.end()
    after_marker = found.end("marker")
    margin, text = after_marker - start, (found.end("gap") - start if found["gap"] else 0)
    if text and "\t" in src[start : start + text]:
        margin, text = len(src[start:after_marker].expandtabs(4)), len(src[start : start + text].expandtabs(4))
    item = Block(ITEM, start, end)
    item.margin = text if text and (text - margin <= 4 or state.is_mdx) else margin + 1
    if text or not src.startswith("\n", end):
        _extend(item, indented_lines(item.margin), state)
    else:
        item.body = start, end
    return item


def _parse_quote(found: re.Match[str], state: State) -> int:
    quote = state.add(BLOCKQUOTE, found.end())
    _extend(quote, _LOOSELY_QUOTED if state.loose else _QUOTED, state)
    look_inside(quote, state)
    return quote.end


def _parse_footnote(found: re.Match[str], state: State) -> int:
    """Readers see a footnote, so it is a paragraph: one that goes on through indented lines."""
    rest = indented_lines(state.column(found.start()) + 4).match(state.src, found.end())
    return state.add(PARAGRAPH, rest.end() if rest else found.end()).end


@lru_cache(maxsize=128)
def indented_lines(columns: int) -> re.Pattern[str]:
    """Matches any lines indented this far, with the blank lines between them."""
    stops, rest = divmod(columns, 4)
    tabbed = rf"(?: {{4}}| {{0,3}}\t){{{stops}}}" + (rf"(?: {{{rest}}}| {{0,3}}\t)" if rest else "")
    return re.compile(rf"(?:\n*+(?: {{{columns}}}|{tabbed}).*+\n)*+")


def _extend(block: Block, own_lines: re.Pattern[str], state: State) -> None:
    """Take in the block's own lines, and the lazy ones: unmarked lines that continue its last paragraph."""
    src, end, unread = state.src, block.end, block.start
    while own := own_lines.match(src, end):
        end = own.end()
        if end == len(src) or src[end] == "\n" or not _may_be_lazy(end, state):
            break
        if unread < end and not _ends_in_paragraph(block, unread, end, state):
            break
        unread = end = state.line_end(end)
    block.end = end
    # A parse for extents never unfolds, so there `body` serves to say which lines are still to be read.
    block.body = (unread if state.reach is Reach.EXTENTS else block.start), end


def _may_be_lazy(start: int, state: State) -> bool:
    src, first = state.src, start
    if src[start] in " \t" and (indent := _INDENT.match(src, start)):
        first = indent.end()
        if not state.loose and not state.opened and len(indent[0].expandtabs(4)) > 3:
            return True
    return not (_NEXT_ITEM.match(src, first) or state.is_interrupted(first))


def _ends_in_paragraph(block: Block, start: int, end: int, state: State) -> bool:
    """Lines before `start` are known to end in a paragraph. Each line is read once, however many lazy ones follow."""
    if start == end:
        return True
    text = ("" if start == block.start else "text\n") + state.content(block, start, end)
    inner = state.nested(text, Reach.EXTENTS)
    if not inner.blocks or inner.blocks[-1].end < len(text):
        return False
    last = inner.blocks[-1]
    if last.kind == LIST and last.children:
        last = last.children[-1]
    if last.kind & (ITEM | BLOCKQUOTE) and last.body:
        return _ends_in_paragraph(last, *last.body, inner)
    return last.kind == PARAGRAPH


def look_inside(block: Block, state: State) -> None:
    """Note the code, tables and headings in a block, parsing its content only if a glance cannot tell."""
    if state.reach is Reach.EXTENTS:
        return
    text = "\n" + state.src[block.start : block.end]
    if state.reach is Reach.EVERYTHING or _WORTH_A_LOOK.search(text):
        for part in (block.children or ()) if block.kind == LIST else (block,):
            part.inner |= kinds_in(state.unfold(part)) & (CODE | TABLE | HEADING)
            block.inner |= part.inner
    elif ("```" in text or "~~~" in text) and _FENCE.search(text):
        block.inner = CODE


LIST_RULE = Rule(_MARKER, _parse_list, _MARKER)
QUOTE = Rule(r">.*+\n", _parse_quote, ">")
FOOTNOTE = Rule(r"\[\^[^\]\s]++\]:.*+\n", _parse_footnote, r"\[\^[^\]\s]++\]:")
