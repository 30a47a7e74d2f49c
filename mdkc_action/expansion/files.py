"""Opens the files that a page draws on, within limits that its includes and its templates share."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.edits import line_before, margin_of
from mdkc_action.markdown.source import is_markdown, normalise
from mdkc_action.readers.front_matter import read_front_matter

MAX_DEPTH = 10
MAX_DIRECTIVES = 1000
MAX_CHARS = 5_000_000


class LimitError(DocumentError):
    """A page's templates are past a limit. Its conditions cannot all be decided then, so the page is refused."""


class IncludedFiles:
    def __init__(self, path: str, read: Callable[[str], str | None], reads_dot_files: bool = True) -> None:
        self._read, self._reads_dot_files = read, reads_dot_files
        self.trail = [path]
        """The page, and then each file that is being included into the one before it."""
        self.asked: dict[str, str | DocumentError | None] = {}
        self.whole: set[str] = set()
        """The Markdown files whose whole text is now in the page."""
        self.warnings: list[str] = []
        self._directives = self._chars = self._searched = 0

    def include(
        self,
        name: str,
        candidates: list[str],
        fill: Callable[[str, str], str] | None = None,
        select: Callable[[list[str]], list[str]] = list,
    ) -> str | None:
        """Give the text that an include stands for, less its last line break, or warn and give None.

        `select` chooses lines. `fill` is given their path and their text, and follows the templates and includes in
        them. Without it they are code.
        """
        self._directives += 1
        if self._directives > MAX_DIRECTIVES:
            self.warnings.append(f"more than {MAX_DIRECTIVES:,} includes; the rest were left out. Divide the page")
            return None
        try:
            path, text = self.open(name, candidates)
            part = "\n".join([*select(text.removesuffix("\n").split("\n")), ""])
            if not fill:
                return part.removesuffix("\n")
            with self.inside(path, is_whole=part == text):
                filled = fill(path, part)
            if is_markdown(path) and text[read_front_matter(text).end :].strip() in part:
                self.whole.add(path)
        except LimitError:
            raise
        except DocumentError as error:
            self.warn(name, error)
            return None
        return filled.removesuffix("\n")

    def at_margin(self, included: str, text: str, offset: int) -> str | None:
        """Keep included lines in the list item or the quote that holds an offset. Give None if there is no room."""
        margin = margin_of(line_before(text, offset))
        has_room = self.count_chars(len(included) + len(margin) * included.count("\n"))
        return included.replace("\n", "\n" + margin) if has_room else None

    def count_chars(self, chars: int) -> bool:
        """Say whether this much more text may be added to the page."""
        self._chars += chars
        if self._chars > MAX_CHARS:
            self.warnings.append(
                f"includes come to over {MAX_CHARS:,} characters; the rest were left out. Include less"
            )
        return self._chars <= MAX_CHARS

    def warn(self, name: str, error: DocumentError) -> None:
        self.warnings.append(f"include {name[:200]} was left out: {error}")

    def open(self, name: str, candidates: list[str]) -> tuple[str, str]:
        """Give the path and the text of the first candidate that is tracked, or raise DocumentError."""
        if "://" in name:
            raise DocumentError("addresses are never fetched. Commit a copy and include that")
        paths = [path for path in map(posixpath.normpath, candidates) if not _is_outside(path)]
        if not paths:
            raise DocumentError("it is outside the repository. Commit a copy and include that")
        if not self._reads_dot_files and not (paths := [path for path in paths if not self._is_dot_file(path)]):
            raise DocumentError("no known site publishes it, and a dot-file may hold secrets. Rename or copy it")
        for path in paths:
            if path not in self.asked:
                try:
                    text = self._read(path)
                    self.asked[path] = None if text is None else normalise(text)
                except DocumentError as error:
                    self.asked[path] = error
            found = self.asked[path]
            if isinstance(found, DocumentError):
                raise DocumentError(str(found))
            if found is not None:
                self._searched += len(found)
                if self._searched > 10 * MAX_CHARS:
                    raise DocumentError("the page draws on too much text. Divide it, or include smaller files")
                return path, found
        raise DocumentError("no such tracked file. Correct the path, or add the file to git")

    def _is_dot_file(self, path: str) -> bool:
        """A dot-folder that the page itself is in does not count."""
        return "/." in "/" + path.removeprefix(posixpath.commonpath([path, self.trail[0]]) + "/")

    @contextmanager
    def inside(self, path: str, is_whole: bool = True) -> Iterator[None]:
        """Follow the includes of an included file. A page may show a part of itself, but not the part that does so."""
        if path in self.trail[0 if is_whole else 1 :]:
            raise DocumentError("it includes itself. Break the cycle")
        if len(self.trail) > MAX_DEPTH:
            raise DocumentError(f"includes are nested more than {MAX_DEPTH} deep. Flatten them")
        self.trail.append(path)
        try:
            yield
        finally:
            self.trail.pop()


def _is_outside(path: str) -> bool:
    return path.startswith(("/", "../")) or path in (".", "..")
