"""The forms of menu that several generators share, each read as a flat list in reading order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdkc_action.readers.files import Files, join
from mdkc_action.readers.outline import read_outline
from mdkc_action.readers.values import Value

_LABELS = ("text", "label", "group", "tab", "anchor", "dropdown", "product", "item")
_TARGETS = ("link", "id", "slug", "root")
_CHILDREN = (
    *("items", "children", "pages", "groups", "menu"),
    *("anchors", "tabs", "dropdowns", "products", "versions", "languages"),
)
MAX_DEPTH = 30


class Item(NamedTuple):
    groups: tuple[str, ...]
    """The labels of the groups that it is in, from the outermost."""
    target: str
    """A page's path, id or route, as the menu writes it."""
    is_folder: bool = False
    """True where the generator lists a whole folder by itself."""


def read_summary(folder: str, files: Files) -> Iterator[Item]:
    links = read_outline(join(folder, "SUMMARY.md"), files)
    parents = {link.parents[0] for link in links if link.parents}
    for link in links:
        top = link.parents[0] if link.parents else link
        # The heading above the first link is the title of the contents themselves.
        part = [link.group.title] if link.group and link.group != links[0].group else []
        yield Item((*part, top.title) if top in parents else tuple(part), link.target)


def read_sidebars(menus: list[Value]) -> list[Item]:
    seen: set[int] = set()
    return [item for menu in menus for item in _labelled(menu, (), "", seen, 0)]


def _labelled(menu: Value, groups: tuple[str, ...], start: str, seen: set[int], depth: int) -> Iterator[Item]:
    """Read the form that the JavaScript generators share, where an item has a label, a link and more items."""
    for item in menu.items() if depth < MAX_DEPTH else ():
        if target := item.text():
            yield Item(groups, _after(start, target))
        elif id(item.raw) not in seen:
            seen.add(id(item.raw))
            yield from _labelled_item(item, groups, start, seen, depth + 1)


def _labelled_item(item: Value, groups: tuple[str, ...], start: str, seen: set[int], depth: int) -> Iterator[Item]:
    fields = item.entries()
    if not fields.keys() & {*_LABELS, *_TARGETS, *_CHILDREN, "type", "autogenerate"}:
        # Its keys are the labels of groups, or the routes that each have a sidebar.
        for key, inner in fields.items():
            is_route = key.startswith("/")
            yield from _labelled(inner, groups if is_route else (*groups, key), key if is_route else start, seen, depth)
        return
    children = [fields[key] for key in _CHILDREN if key in fields]
    folder = (item["dirName"] | item["autogenerate"]["directory"]).text()
    label = next((text for key in _LABELS if (text := item[key].text())), None)
    if label and (children or folder):
        groups = (*groups, re.sub(r"<[^<>]*>", "", label).strip())
    inner_start = item["base"].text() or _after(start, item["prefix"].text() or "")
    for target in (*(item[key].text() for key in _TARGETS), item["link"]["id"].text()):
        if target:
            has_base = item["base"].is_set or not target.startswith("/")
            yield Item(groups, _after(item["base"].text() or start, target.lstrip("/") if has_base else target))
    if folder:
        yield Item(groups, folder, is_folder=True)
    for child in children:
        yield from _labelled(child, groups, inner_start, seen, depth)


def _after(start: str, target: str) -> str:
    return target if target.startswith("/") else start + target
