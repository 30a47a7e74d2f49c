"""An include directive, whatever its syntax, and where it may look for its file."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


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
    works_in_code: bool = False
    makes_blocks: bool = False
    """Whether its text is set apart, and does not run on."""
    is_fence: bool = False
    """Whether it is itself written as a block of code."""
    is_in_code: bool = False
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

    def module_paths(self, name: str) -> list[str]:
        name = re.sub(r"\\(.)", r"\1", name)  # a formatter that reads the import as Markdown writes `./\_part.md`
        alias, _, rest = name.partition("/")
        if alias in (".", ".."):
            return [self.beside(name)]
        if alias in ("~", "@"):  # the usual aliases for `src`
            return self.under_roots(f"src/{rest}")
        return self.under_roots(rest if alias == "@site" else name)
