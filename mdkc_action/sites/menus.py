"""What a configuration calls its site, and the form of menu that the JavaScript generators share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from mdkc_action.readers.files import ConfigurationError
from mdkc_action.readers.values import Value

MAX_DEPTH = 30

_LABELS = ("text", "label", "group", "tab", "anchor", "dropdown", "product", "item")
_TARGETS = ("link", "id", "slug", "root")
_CHILDREN = (
    *("items", "children", "pages", "groups", "menu"),
    *("anchors", "tabs", "dropdowns", "products", "versions", "languages"),
)


@dataclass(frozen=True)
class Identity:
    title: str = ""
    description: str = ""


class MenuItem(NamedTuple):
    groups: tuple[str, ...]
    """The labels of the groups that it is in, from the outermost."""
    target: str
    """A page's path, id or route, as the menu writes it."""
    title: str = ""
    is_folder: bool = False
    """True where the generator lists a whole folder by itself."""


def read_identity(config: Value) -> Identity:
    """The main language's own values count where the site as a whole has none."""

    def first_text(*keys: str) -> str:
        with suppress(ConfigurationError):  # a name that comes from a broken file is no reason to stop
            locales = [*config["locales"].entries().values(), *config["languages"].entries().values()]
            places = [config, config["params"], *locales[:1]]
            return next((text for place in places for key in keys if (text := place[key].text())), "")
        return ""

    title = first_text("site_name", "title", "name", "project")
    names_no_product = title.lower() in ("docs", "documentation")
    return Identity("" if names_no_product else title, first_text("site_description", "description", "tagline"))


class _Place(NamedTuple):
    """What the items around one say of it."""

    groups: tuple[str, ...] = ()
    prefix: str = ""
    """What a link that does not start with a slash comes after."""
    base: str = ""
    """What every link comes after."""
    depth: int = 0

    def target(self, link: str) -> str:
        if self.base:
            return f"{self.base.rstrip('/')}/{link.lstrip('/')}" if link.startswith("/") else self.base + link
        return link if link.startswith("/") else self.prefix + link


def read_sidebars(menus: Iterable[Value]) -> list[MenuItem]:
    """List in reading order the items of menus in which each has a label, a link and more items."""
    seen: set[int] = set()
    return [item for menu in menus for item in _items(menu, _Place(), seen)]


def _items(menu: Value, place: _Place, seen: set[int]) -> Iterator[MenuItem]:
    for item in menu.items() if place.depth < MAX_DEPTH else ():
        if link := item.text():
            yield MenuItem(place.groups, place.target(link))
        elif id(item.raw) not in seen:
            seen.add(id(item.raw))
            yield from _labelled(item, place._replace(depth=place.depth + 1), seen)


def _labelled(item: Value, place: _Place, seen: set[int]) -> Iterator[MenuItem]:
    keys = item.entries()
    if not keys.keys() & {*_LABELS, *_TARGETS, *_CHILDREN, "type", "autogenerate"}:
        # Its keys are the routes that each have a sidebar, or the labels of groups.
        for key, inner in keys.items():
            around = place._replace(prefix=key) if key[:1] == "/" else place._replace(groups=(*place.groups, key))
            yield from _items(inner, around, seen)
        return
    children = [keys[key] for key in _CHILDREN if key in keys]
    folder = (item["dirName"] | item["autogenerate"]["directory"]).text()
    label = re.sub(r"<[^<>]*>", "", next((text for key in _LABELS if (text := item[key].text())), "")).strip()
    groups = (*place.groups, label) if label and (children or folder) else place.groups
    place = place._replace(groups=groups, base=item["base"].text() or place.base)
    for link in filter(None, (*(item[key].text() for key in _TARGETS), item["link"]["id"].text())):
        yield MenuItem(groups, place.target(link), label)
    if folder:
        yield MenuItem(groups, folder, is_folder=True)
    for child in children:
        yield from _items(child, place._replace(prefix=place.target(item["prefix"].text() or "")), seen)
