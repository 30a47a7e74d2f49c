"""The order of pages that no menu lists, which folders, front matter and small files beside the pages give."""

import math
import posixpath
import re
from collections.abc import Mapping
from typing import Any

from mdkc_action.readers.files import Files, join
from mdkc_action.readers.javascript import read_script_or_data, script_names
from mdkc_action.readers.values import Value
from mdkc_action.sites.model import Site
from mdkc_action.sites.routes import INDEX_NAMES

_LISTS = ("meta.json", "_meta.json", *script_names("_meta"), ".nav.yml", ".pages")
_CATEGORIES = ("_category_.json", "_category_.yml", "_category_.yaml")

Position = tuple[float, str]


class FolderOrder:
    def __init__(self, site: Site, files: Files, front_matter: Mapping[str, Mapping[str, Any]]) -> None:
        """`front_matter` is by each page's path."""
        self._site, self._files = site, files
        self._weights = {_node(path): _weight(Value(dict(front))) for path, front in front_matter.items()}
        self._listed: dict[str, list[str]] = {}
        self._values: dict[tuple[str, tuple[str, ...]], Value] = {}

    def key(self, path: str) -> list[Position]:
        """Give a page's position in its folder, after that of each folder above it. An index page leads its folder."""
        parts = _node(path).split("/") if _node(path) else []
        return [self._position("/".join(parts[:depth]), name) for depth, name in enumerate(parts)]

    def label(self, folder: str) -> str | None:
        """Give the name that a file in the folder, or the list of the folder above it, has for it."""
        listed = self._read(posixpath.dirname(folder), _LISTS)[posixpath.basename(folder)]
        own = self._category(folder)["label"] | self._read(folder, _LISTS)["title"]
        return (own | listed["title"] | listed).text()

    def _position(self, folder: str, name: str) -> Position:
        natural = re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.lower())
        listed = self._names_in(folder)
        if name in listed:
            return listed.index(name), natural
        node = join(folder, name)
        weight = min(_number(self._category(node)["position"]), self._weights.get(node, math.inf))
        return len(listed) + weight, natural

    def _category(self, folder: str) -> Value:
        return self._read(folder, _CATEGORIES)

    def _names_in(self, folder: str) -> list[str]:
        if folder not in self._listed:
            meta = self._read(folder, _LISTS)
            listed = meta["pages"] | meta["nav"] | meta
            if isinstance(listed.raw, list):
                names = [(item["name"] | item).text() or _only_text(item) for item in listed.items()]
            else:
                names = list(listed.entries())
            self._listed[folder] = [re.sub(r"^\.\.\.|\.mdx?\Z", "", name) for name in names]
        return self._listed[folder]

    def _read(self, folder: str, names: tuple[str, ...]) -> Value:
        if (folder, names) not in self._values:
            path = self._files.first(join(folder, name) for name in names)
            self._values[folder, names] = read_script_or_data(path, self._files, self._site.root) if path else Value()
        return self._values[folder, names]


def _node(path: str) -> str:
    """An index page stands for its folder."""
    stem = posixpath.splitext(path)[0]
    return posixpath.dirname(stem) if posixpath.basename(stem).lower().partition(".")[0] in INDEX_NAMES else stem


def _only_text(item: Value) -> str:
    return next((text for inner in item.entries().values() if (text := inner.text())), "")


def _weight(front: Value) -> float:
    return _number(
        front["sidebar_position"] | front["sidebar"]["order"] | front["nav_order"] | front["weight"] | front["order"]
    )


def _number(value: Value) -> float:
    text = value.text() or ""
    return float(text) if re.fullmatch(r"-?\d+(?:\.\d+)?", text) else math.inf
