"""Puts a site's pages in the order of its navigation, each in its groups."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from mdkc_action.readers.files import Files, ancestors, join, within
from mdkc_action.sites.folder_order import FolderOrder
from mdkc_action.sites.menus import MenuItem
from mdkc_action.sites.model import PageSet, Site
from mdkc_action.sites.routes import INDEX_NAMES, as_title

_NUMBER_PREFIX = re.compile(r"(?:^|(?<=/))\d+[-_. ]+(?=\D)")


class Listed(NamedTuple):
    """What ordering needs to know of a page."""

    path: str
    title: str
    route: str
    """Its address, after that of the site."""
    front: Mapping[str, Any]


def in_navigation_order(site: Site, pages: list[Listed], files: Files) -> dict[str, tuple[str, ...]]:
    """Give the groups of each page, by path and in order. Pages that the menu lacks come after those that it has."""
    by_set: dict[int, list[Listed]] = {}
    for page in pages:
        by_set.setdefault(_set_number(site, page.path), []).append(page)
    folders = FolderOrder(site, files, {page.path: page.front for page in pages})
    ordered: dict[str, tuple[str, ...]] = {}
    for number, own in sorted(by_set.items()):
        page_set = site.page_sets[number]
        own.sort(key=lambda page: (folders.key(page.path), page.path))
        titles = {posixpath.dirname(page.path): page.title for page in own if _is_index(page.path)}
        menu = list(site.generator.menu(site, page_set, files))
        for page, groups, top in _arrange(page_set, menu, own):
            inner = within(posixpath.dirname(page.path), top) or ""
            above = [join(top, folder) for folder in reversed(ancestors(f"{inner}/")) if inner and folder]
            labels = [
                folders.label(folder) or titles.get(folder) or as_title(_NUMBER_PREFIX.sub("", folder))
                for folder in above
            ]
            ordered.setdefault(page.path, tuple(filter(None, (page_set.group, *groups, *labels))))
    return ordered


def _arrange(
    page_set: PageSet, menu: list[MenuItem], pages: list[Listed]
) -> Iterator[tuple[Listed, tuple[str, ...], str]]:
    """Yield each page, perhaps more than once, with its groups and the folder under which folders are groups too."""
    names: dict[str, Listed] = {}
    for kind in zip(*(_names(page, page_set) for page in pages), strict=True):
        names = dict(zip(kind, pages, strict=True)) | names
    common = posixpath.commonpath([posixpath.dirname(page.path) for page in pages])
    has_groups = any(label for item in menu for label in item.groups)
    for item in menu:
        if item.is_folder:
            folder = join(page_set.folder, item.target)
            yield from ((page, item.groups, folder) for page in pages if within(page.path, folder) is not None)
        elif "://" not in item.target and (page := names.get(_plain(item.target))):
            yield page, item.groups, page.path if has_groups else common
    yield from ((page, (), common) for page in pages)


def _names(page: Listed, page_set: PageSet) -> tuple[str, ...]:
    """List what a menu may call a page, with the surest first."""
    stem = posixpath.splitext(within(page.path, page_set.folder) or page.path)[0].removesuffix(page_set.suffix)
    unnumbered = _NUMBER_PREFIX.sub("", stem)
    with_id = join(posixpath.dirname(unnumbered), str(page.front.get("id") or posixpath.basename(unnumbered)))
    route = unquote(page.route)
    return tuple(map(_plain, (with_id, stem, route, route.removeprefix(page_set.prefix or ""), page.path)))


def _plain(target: str) -> str:
    stem = re.sub(r"\.(?:mdx?|markdown|html)\Z", "", target.partition("#")[0].lower())
    return re.sub(r"(?:^|/)(?:index|readme)\Z", "", join(stem.strip("/")))


def _set_number(site: Site, path: str) -> int:
    stem = posixpath.splitext(path)[0]
    fitting = [
        (len(page_set.folder), len(page_set.suffix), -number)
        for number, page_set in enumerate(site.page_sets)
        if within(path, page_set.folder) is not None and stem.endswith(page_set.suffix)
    ]
    return -max(fitting)[2] if fitting else 0


def _is_index(path: str) -> bool:
    return posixpath.basename(path).lower().partition(".")[0] in INDEX_NAMES
