"""A repository's tracked files as a generator sees them, with a note of everything that it asked about them."""

import posixpath
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.markdown.source import is_markdown

MAX_BYTES = 5_000_000

Question = tuple[str, ...]
"""The name of a method of `Files`, followed by its arguments."""


class ConfigurationError(Exception):
    """A file that configures a site cannot be read."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path = path
        self.cause = cause


class Files:
    """What was learned from the files holds while `opened` keep their content and `answers` stay the same."""

    def __init__(self, paths: Collection[str], read: Callable[[str], bytes | None]) -> None:
        self._paths = paths
        self._read = read
        self.opened: set[str] = set()
        self.answers: dict[Question, Any] = {}

    def read(self, path: str) -> str | None:
        """Give a file's text, or None if no such file is tracked."""
        try:
            data = self._bytes(path)
        except DocumentError as error:
            raise ConfigurationError(path, str(error)) from None
        if data is None:
            return None
        if len(data) > MAX_BYTES:
            raise ConfigurationError(path, f"over the limit of {MAX_BYTES:,} bytes. Divide it")
        try:
            return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            raise ConfigurationError(path, "not UTF-8. Save it as UTF-8") from None

    def mentions(self, path: str, *words: str) -> bool:
        """Say whether a file has one of the words. A file that is too large for any configuration has none."""
        try:
            data = (self._bytes(path) or b"").lower()
        except DocumentError:
            return False
        return len(data) <= MAX_BYTES and any(word.lower().encode() in data for word in words)

    def has(self, path: str) -> bool:
        found = self.answers["has", path] = path in self._paths
        return found

    def first(self, paths: Iterable[str]) -> str | None:
        """Give the first of the paths that is tracked."""
        return next(filter(self.has, paths), None)

    def has_folder(self, folder: str) -> bool:
        found = self.answers["has_folder", folder] = any(self._under(folder))
        return found

    def has_markdown(self, folder: str) -> bool:
        found = self.answers["has_markdown", folder] = any(map(is_markdown, self._under(folder)))
        return found

    def named(self, folder: str, *names: str) -> list[str]:
        """List the files at any depth under a folder that have one of the names."""
        wanted = set(names)
        paths = self._under(folder) if folder else self._paths  # an ordinary run then need not sort them all
        found = sorted(path for path in paths if path[path.rfind("/") + 1 :] in wanted)
        self.answers["named", folder, *names] = found
        return found

    def under(self, folder: str) -> list[str]:
        """List the files at any depth under a folder."""
        found = self.answers["under", folder] = list(self._under(folder))
        return found

    def without_original(self, folder: str, originals: str) -> list[str]:
        """List the files under a folder that are not at the same place under the folder of their originals."""
        prefix = originals + "/" if originals else ""
        found = [path for path in self._under(folder) if prefix + path[len(folder) + 1 :] not in self._paths]
        self.answers["without_original", folder, originals] = found
        return found

    def in_any_case(self, path: str) -> str | None:
        """Give the path if it is tracked, or else the only one that differs from it in letter case. It is not noted."""
        alike = [path] if path in self._paths else self._by_folded_path.get(path.casefold(), [])
        return alike[0] if len(alike) == 1 else None

    @cached_property
    def _by_folded_path(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._paths:
            found.setdefault(path.casefold(), []).append(path)
        return found

    def pages_called(self, name: str) -> list[str]:
        """List the Markdown files with a name, less its extension. An index page has its folder's. It is not noted."""
        return self._pages_by_name.get(name, [])

    @cached_property
    def _pages_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in filter(is_markdown, self._sorted):
            folder, name = posixpath.split(posixpath.splitext(path)[0])
            found.setdefault(posixpath.basename(folder) if name in ("index", "_index") else name, []).append(path)
        return found

    def markdown_by_folder(self) -> Counter[str]:
        """Count the Markdown files in each folder. The answer is not noted, since nearly any new page changes it."""
        return Counter(path.rpartition("/")[0] for path in self._paths if is_markdown(path))

    def answer(self, question: Sequence[str]) -> Any:
        """Ask again one of the questions in `answers`."""
        methods: dict[str, Callable[..., Any]] = {
            "has": self.has,
            "has_folder": self.has_folder,
            "has_markdown": self.has_markdown,
            "named": self.named,
            "under": self.under,
            "without_original": self.without_original,
        }
        return methods[question[0]](*question[1:])

    def _bytes(self, path: str) -> bytes | None:
        self.opened.add(path)
        try:
            return self._read(path)
        except UnavailableError as error:
            raise ConfigurationError(path, str(error)) from None

    def _under(self, folder: str) -> Iterable[str]:
        if not folder:
            return self._sorted
        prefix = folder + "/"
        rest = islice(self._sorted, bisect_left(self._sorted, prefix), None)
        return takewhile(lambda path: path.startswith(prefix), rest)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._paths)


def join(*parts: str) -> str:
    """Join the parts of a repository path and resolve its dots. The repository's root is the empty string."""
    path = posixpath.normpath("/".join(part for part in parts if part) or ".")
    return "" if path == "." else path


def within(path: str, folder: str) -> str | None:
    """Give a path relative to a folder, or None if it is outside the folder."""
    if not folder:
        return path
    if path == folder:
        return ""
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else None


def ancestors(path: str) -> list[str]:
    """List the folders that a path is in, from the nearest to the root."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]
