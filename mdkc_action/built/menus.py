"""The menus of one built page, read by their structure: a list of links, under a caption or under another link."""

import re
from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MENUS = "nav, aside, [role=navigation], div:is(.sidebar, #sidebar, .navbar, .menu)"
_NOT_MENUS = (
    "script, style, svg, form, footer, [class*=breadcrumb i], [aria-label*=breadcrumb i], .pagination, .pagination-nav,"
    " .relations, .related, [rel~=next], [rel~=prev], .sr-only, .visually-hidden"
)
_CONTENTS_IN_PAGE = ".toctree-wrapper"
_LIST_TAGS = ("li", "ul", "ol")
_CAPTION_CLASS = re.compile(r"title|caption|head")
_LONGEST_CAPTION = 80
_DEEPEST = 60

FindPage = Callable[[str], str | None]
"""Gives the page that a link's `href` leads to, if it is one of the site's."""


class MenuEntry(NamedTuple):
    page: str
    label: str
    groups: tuple[str, ...] = ()
    """From the outermost."""


def read_menus(tree: LexborHTMLParser, find_page: FindPage, selector: str = _MENUS) -> list[list[MenuEntry]]:
    """Give each menu that has several pages, in the page's order. The tree is changed."""
    for node in reversed(tree.css(f"body :is({_NOT_MENUS})")):
        if not node.css_first("nav ul, aside ul"):  # a layout may be named for the breadcrumbs that it makes room for
            node.decompose(recursive=False)
    menus = []
    seen: set[int] = set()
    for node in tree.css(selector):
        if node.mem_id not in seen:
            seen.update(inner.mem_id for inner in node.css(selector))
            menus.append(_entries(node, find_page, 0))
    # A menu that leads only to the pages before and after this one is a pager.
    near = {find_page(link.attrs.sget("href")) for link in tree.css("link[rel=prev], link[rel=next]")} | {find_page("")}
    menus = [menu for menu in menus if len(pages := {entry.page for entry in menu}) > 1 and not pages <= near]
    if not menus and (lists := tree.css(_CONTENTS_IN_PAGE)):
        return [[entry for node in lists for entry in _entries(node, find_page, 0)]]
    return menus


def _entries(node: LexborNode, find_page: FindPage, depth: int) -> list[MenuEntry]:
    if node.tag == "a":
        page = find_page(_target(node))
        return [MenuEntry(page, _text(node))] if page else []
    entries: list[MenuEntry] = []
    caption: tuple[str, ...] = ()
    head: LexborNode | None = None  # the child before this one, if that was a single link
    for child in node.iter() if depth < _DEEPEST else ():
        own = _entries(child, find_page, depth + 1)
        if not own:
            if _is_caption(child):
                caption, head = (_text(child),), None
            continue
        groups = caption
        if head and _is_list_under(child, own, head, entries[-1].label):
            groups = (*caption, entries[-1].label)
            entries[-1] = entries[-1]._replace(groups=groups)
        entries += [entry._replace(groups=tuple(dict.fromkeys(groups + entry.groups))) for entry in own]
        head = child if len(own) == 1 and groups == caption and not own[0].groups else None
    return entries


def _target(link: LexborNode) -> str:
    """`#` stands for the page itself in a link that is marked as the current one. In any other it opens a list."""
    attributes = link.attributes
    href = (attributes.get("href") or "").strip() if "href" in attributes else "#"
    is_current = "aria-current" in attributes or "current" in (attributes.get("class") or "").split()
    return "" if href == "#" and is_current else href


def _is_caption(node: LexborNode) -> bool:
    if node.tag in _LIST_TAGS and not _CAPTION_CLASS.search(node.attrs.sget("class")):
        return False
    has_link = any(_target(link) != "#" for link in node.css("a"))
    text = _text(node)
    return not has_link and len(text) <= _LONGEST_CAPTION and any(map(str.isalnum, text))


def _is_list_under(node: LexborNode, entries: list[MenuEntry], head: LexborNode, label: str) -> bool:
    """Tell a link's own list from its neighbour, which is an element of the same kind or has another caption."""
    captions = {entry.groups[:1] for entry in entries}
    has_other_caption = node.tag not in _LIST_TAGS and len(captions) == 1 and not captions & {(), (label,)}
    is_same_kind = node.tag == head.tag and node.attrs.sget("class").split()[:1] == head.attrs.sget("class").split()[:1]
    is_list = len(entries) > 1 or node.css_first("li") is not None
    return bool(label) and is_list and not (head.tag in _LIST_TAGS or is_same_kind or has_other_caption)


def _text(node: LexborNode) -> str:
    return " ".join(node.text().split())
