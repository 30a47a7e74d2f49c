"""Gives every heading its level and its anchor, and makes a label of one that should start no section."""

import re
from functools import partial
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import quote

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.entries import ENTRY, NESTED, SIGNATURE
from mdkc_action.built.tree import (
    HEADINGS,
    LEVELS,
    ancestors,
    anywhere_in,
    class_of,
    contents,
    elements_before,
    has_text,
    is_inside,
    new_label,
    next_shown,
    opens,
    remove,
    rename,
    set_text,
)
from mdkc_action.built.writer import Writer

_ENCLOSED = f":is({HEADINGS}{anywhere_in('li', 'td', 'th', 'blockquote', *LEVELS)}, .tsd-index-heading)"
_LAID_OUT_IN_LIST = (
    f":is(ul > li > {HEADINGS}:first-child:not(.doc-heading-parameter), ul > li > section > {HEADINGS},"
    f" ul > li > [{SIGNATURE}]:first-child, ul > li [{ENTRY}], li.blockList > *)"
)
_ENDS_MARK = re.compile(r"[\s{}%|]")


class _Heading(NamedTuple):
    node: Node
    level: int
    anchor: str
    is_entry: bool
    holder: Node | None
    """The element that holds the heading's whole section, if it is a nested entry."""


def make_title(content: Node, titles: list[Node]) -> None:
    """Make a first-level heading of a page's title that is written as another element."""
    for title in titles[:1]:
        is_only_title = len(titles) == 1 and not content.css_first("h1")
        if title.tag == "div" or is_only_title:
            words = title.text(separator=" ")
            set_text(rename(title, "h1"), words)


def mark_headings(content: Node, writer: Writer) -> None:
    _free_headings(content)
    for enclosed in content.css(_ENCLOSED):
        _make_label(enclosed)
    for empty in [node for node in content.css(HEADINGS) if not has_text(node) and not node.css_first("img[alt]")]:
        remove(empty)
    headings = _with_levels(content.css(HEADINGS))
    around: list[_Heading] = []
    for heading, holds_entry in zip(headings, _which_hold_entries(headings), strict=True):
        around = [outer for outer in around if outer.level < heading.level]
        # "Parameters" and "Examples" belong in their entry's chunk.
        if not heading.is_entry and not holds_entry and any(outer.is_entry and outer.level > 1 for outer in around):
            _make_label(heading.node)
            continue
        if heading.holder and around and _is_followed_by_text(heading.holder):
            end_of_entry = f"{'#' * heading.level} {_mark(around[-1].anchor, False)}"
            heading.holder.insert_after(writer.block(heading.holder, end_of_entry), move=True)
        tag = f"h{heading.level}"
        node = heading.node if heading.node.tag == tag else rename(heading.node, tag)
        node.insert_child(" " + writer.inline(_mark(heading.anchor, heading.is_entry)))
        around.append(heading)


def _mark(anchor: str, is_entry: bool) -> str:
    encoded = _ENDS_MARK.sub(lambda found: quote(found[0]), anchor)
    return f"{{#{encoded} .entry}}" if is_entry else f"{{#{encoded}}}"


def _free_headings(content: Node) -> None:
    """Take apart a list that only lays out sections, since a heading in a list starts none."""
    for inner in content.css(_LAID_OUT_IN_LIST):
        for outer in [node for node in ancestors(inner) if node.tag == "ul" and is_inside(node, content)]:
            for item in list(rename(outer, "div").iter()):
                if item.tag == "li":
                    rename(item, "div")


def _make_label(heading: Node) -> None:
    heading.unwrap_tags(["b", "strong"])
    heading.replace_with(new_label(heading, *contents(heading)), move=True)


def _with_levels(nodes: list[Node]) -> list[_Heading]:
    """A nested entry is one level below the section that it is in, and the headings inside it are below that."""
    headings: list[_Heading] = []
    holder_levels: dict[int, int] = {}
    section_level = 1
    for node in nodes:
        holders = (one.mem_id for one in ancestors(node) if one.mem_id in holder_levels)
        outer = holder_levels.get(next(holders, 0), 0) if holder_levels else 0
        is_entry = ENTRY in node.attrs
        holder = node.parent if is_entry and node.parent and NESTED in node.parent.attrs else None
        if holder:
            level = holder_levels[holder.mem_id] = min((outer or section_level) + 1, 6)
        elif outer:
            level = min(outer + 1, 6)
        else:
            level = section_level = LEVELS[node.tag or ""]
        headings.append(_Heading(node, level, _anchor(node), is_entry, holder))
    return headings


def _which_hold_entries(headings: list[_Heading]) -> list[bool]:
    holds = [False] * len(headings)
    around: list[int] = []
    for index, heading in enumerate(headings):
        around = [outer for outer in around if headings[outer].level < heading.level]
        for outer in around if heading.is_entry else ():
            holds[outer] = True
        around.append(index)
    return holds


def _is_followed_by_text(holder: Node) -> bool:
    """Say whether the section around an entry goes on after it."""
    for node in (holder, *ancestors(holder, 1)):
        if following := next_shown(node):
            first = following.css_first(HEADINGS) if following.is_element_node else None
            return not (first and opens(first, following))
    return False


def _anchor(heading: Node) -> str:
    """The id is the heading's own, or a section's that it opens, or an empty element's in it or just above it."""
    if heading.id:
        return heading.id
    opened = list(takewhile(partial(opens, heading), ancestors(heading, 4)))
    for node in opened:
        if node.id and node.id != "main-content" and (node.tag == "section" or "sect" in class_of(node)):
            return node.id
    above = (next(elements_before(node), None) for node in (heading, *opened[:3]))
    empty = [node for node in above if node and node.tag in ("a", "span") and not has_text(node)]
    targets = [*heading.css(":is([id], a[name])"), *empty]
    return next(filter(None, (node.id or node.attrs.sget("name") for node in targets)), "")
