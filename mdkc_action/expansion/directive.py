"""An include directive, whatever its syntax, and the ways of choosing part of a file."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

_REGION_MARK = re.compile(r"(?:#?(end)?region|ANCHOR(_END)?:|--8<-- \[(?:start|(end)):)[ \t]*+([-\w]*+)")


class NoPartError(Exception):
    """The file is there, but not the part of it that the directive names."""


class Directive(NamedTuple):
    start: int
    end: int
    """Before the line break, if the directive ends its line."""
    name: str
    """The file, as the author wrote it."""
    candidates: list[str]
    """Repository paths to try in turn. They may be unnormalised, or lead outside."""
    select: Callable[[list[str]], list[str]] = list
    """From the file's lines to the lines to include."""
    language: str | None = None
    """Not None if the lines go into a new code fence."""
    in_code: bool = False
    """Whether the generator obeys it inside code too."""
    apart: bool = False
    """Whether it makes blocks of its own, rather than text that runs on."""
    is_block: bool = False
    """Whether it is itself written as a block of code."""
    properties: Mapping[str, Any] = {}
    """What a component passes to the file that it shows, by each property's name."""


class Includer(NamedTuple):
    """The file in which a directive stands."""

    path: str
    docs_dir: str | None

    def beside(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self.path), name)

    def under_roots(self, name: str) -> list[str]:
        """For a name relative to the site's root: the docs folder and those above, or else all the page's folders."""
        known = self.docs_dir is not None
        folders = ((self.docs_dir or "") if known else posixpath.dirname(self.path)).split("/")
        roots = ["/".join(folders[:depth]) for depth in range(len(folders) + 1)]
        return [posixpath.join(root, name.lstrip("/")) for root in (reversed(roots) if known else roots)]


def line_range(lines: list[str], first: str | None, last: str | None) -> list[str]:
    """From 1, inclusive; an empty bound is open."""
    return lines[max(int(first or 1), 1) - 1 : int(last) if last else None]


def line_ranges(lines: list[str], ranges: str) -> list[str]:
    """Choose lines by a list such as `1,4-6,9-`."""
    found = re.findall(r"(?=[-0-9])([0-9]{0,9})(-?)([0-9]{0,9})", ranges)[:50]
    return [line for first, dash, last in found for line in line_range(lines, first, last if dash else first)]


def region(lines: list[str], name: str, marker: str) -> list[str]:
    """The lines between a region's two marks. `marker` is the word that the syntax's marks contain."""
    start = None
    for index, line in enumerate(lines):
        if marker in line and (mark := _REGION_MARK.search(line)):
            ends = any(mark.groups()[:3])
            if start is None and not ends and mark[4] == name:
                start = index + 1
            elif start is not None and ends and mark[4] in (name, ""):
                return lines[start:index]
    if start is None:
        raise NoPartError(name)
    return lines[start:]


def without_marks(lines: list[str], marker: str) -> list[str]:
    return [line for line in lines if not (marker in line and _REGION_MARK.search(line))]
