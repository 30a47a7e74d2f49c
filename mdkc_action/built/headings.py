"""Gives every heading its level and its anchor, and makes a label of one that should start no section."""

from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.entries import ENTRY, NESTED, SIGNATURE
from mdkc_action.built.tree import (
    HEADINGS,
    LEVELS,
    ancestors,
    contents,
    elements_before,
    has_text,
    is_inside,
    new_element,
    new_label,
    next_shown,
    opens,
    remove,
    rename,
)
from mdkc_action.built.writer import Writer

_ENCLOSED = f":is(li, td, th, a[href], blockquote, {HEADINGS}) {HEADINGS}"
_LAID_OUT_IN_LIST = (
    f":is(ul > li {HEADINGS}[id]:not(.doc-heading-parameter), ul > li > section > {HEADINGS},"
    f" ul > li > [{SIGNATURE}]:first-child, ul > li [{ENTRY}])"
)
_SAFE_IN_MARK = "/:@!$&'*+,;=()"


class _Heading(NamedTuple):
    node: Node
    level: int
    anchor: str
    is_entry: bool
    holder: Node | None
    """The element that holds the heading's whole section, if it is a nested entry."""


def make_titles(titles: list[Node]) -> None:
    """Make a first-level heading of a title that is written as another element."""
    for title in titles[:1]:
        heading = new_element(title, "h1", title.text(separator=" "))
        heading.attrs["data-title"] = "true"
        title.replace_with(heading, move=True)


def mark_headings(content: Node, writer: Writer) -> None:
    _free_headings(content)
    for enclosed in content.css(_ENCLOSED):
        _make_label(enclosed)
    for empty in [node for node in content.css(HEADINGS) if not has_text(node) and not node.css_first("img[alt]")]:
        remove(empty)
    headings = _with_levels(content.css(HEADINGS))
    around: list[_Heading] = []
    for heading, holds_entry in zip(headings, _which_hold_entries(headings), strict=True):
        while around and around[-1].level >= heading.level:
            around.pop()
        # "Parameters" and "Examples" belong in their entry's chunk.
        if not heading.is_entry and not holds_entry and any(one.is_entry and one.level > 1 for one in around):
            _make_label(heading.node)
            continue
        if heading.holder and around and _is_followed_by_text(heading.holder):
            resumed = f"{'#' * heading.level} {_mark(around[-1].anchor, False)}"
            heading.holder.insert_after(writer.block(heading.holder, resumed), move=True)
        node = (
            heading.node
            if LEVELS[heading.node.tag or ""] == heading.level
            else rename(heading.node, f"h{heading.level}")
        )
        node.insert_child(" " + writer.inline(_mark(heading.anchor, heading.is_entry)))
        around.append(heading)


def _mark(anchor: str, is_entry: bool) -> str:
    return f"{{#{quote(anchor, _SAFE_IN_MARK)}{' .entry' if is_entry else ''}}}"


def _free_headings(content: Node) -> None:
    """Take apart a list that only lays out sections, since a heading in a list starts none."""
    for heading in content.css(_LAID_OUT_IN_LIST):
        for item in [node for node in ancestors(heading) if node.tag == "li"]:
            if item.parent and item.parent.tag == "ul" and is_inside(item, content):
                for sibling in list(rename(item.parent, "div").iter()):
                    rename(sibling, "div")


def _make_label(heading: Node) -> None:
    heading.unwrap_tags(["b", "strong"])
    heading.replace_with(new_label(heading, *contents(heading)), move=True)


def _with_levels(nodes: list[Node]) -> list[_Heading]:
    """A nested entry is one level below the section that it is in, and the headings inside it are below that."""
    headings: list[_Heading] = []
    holder_levels: dict[int, int] = {}
    section_level = 1
    for node in nodes:
        outer = (
            next((holder_levels[one.mem_id] for one in ancestors(node) if one.mem_id in holder_levels), 0)
            if holder_levels
            else 0
        )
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
    for node in ancestors(heading, 3):
        if node.tag in ("main", "article", "body") or not opens(heading, node):
            break
        if node.id and (node.tag == "section" or "sect" in node.attrs.sget("class")):
            return node.id
    above = [node for node in islice(elements_before(heading), 1) if node.tag in ("a", "span") and not has_text(node)]
    targets = [*heading.css(":is([id], a[name])"), *above]
    return next(filter(None, (node.id or node.attrs.sget("name") for node in targets)), "")
