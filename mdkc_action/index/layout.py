"""What the two layouts on disk have in common: each document's records as bytes."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from mdkc_action.markdown.source import is_markdown

SUFFIX = ".jsonl"
OWN_FILES = f"*.[mM][dDaA]*{SUFFIX}"  # for a folder that can hold other JSONL too
# Version 2 opens only the files of Markdown documents. This ending makes it see a built index's format, and stop.
_BUILT_SUFFIX = f".built.md{SUFFIX}"
TEMPORARY = ".mdkc-tmp"  # one name, used under the lock: what a killed run leaves, the next one takes away


def is_built_page(path: str) -> bool:
    return path[-5:].lower().endswith((".html", ".htm"))


def file_of(document: str) -> str:
    """Give the name of a document's file in an index folder."""
    return document + (_BUILT_SUFFIX if is_built_page(document) else SUFFIX)


def document_in(file: str) -> str | None:
    """Give the document whose records a file of this name holds. Any other file is somebody's own."""
    if file.endswith(_BUILT_SUFFIX) and is_built_page(page := file.removesuffix(_BUILT_SUFFIX)):
        return page
    document = file.removesuffix(SUFFIX)
    return document if document != file and is_markdown(document) else None


def is_index_file(path: str, index: str) -> bool:
    """Whether a repository path names records of the index at `index`. Its folder may hold the user's files too."""
    return path == index or (path.startswith(f"{index}/") and document_in(path) is not None)


class Stored(NamedTuple):
    """An index file that git has and the disk has not: outside a sparse checkout, or in another revision."""

    blob: str
    read_blob: Callable[[str], bytes]

    def read(self) -> bytes:
        return self.read_blob(self.blob)


Elsewhere = Mapping[str, Stored]  # by the path that the file would have


class Store(Protocol):
    location: Path

    def versions(self) -> dict[str, int]:
        """Each document, with a number that changes whenever its records do."""

    def file(self, document: str) -> str:
        """The file that holds a document's records."""

    def refusal(self, document: str) -> str | None:
        """Why a document of this name cannot be stored, if it cannot."""

    def read(self, document: str) -> bytes: ...

    def write(self, document: str, data: bytes) -> int:
        """Replace a document's records, and return their new version."""

    def remove(self, document: str) -> None: ...

    def commit(self) -> None:
        """Finish the writes and removals."""

    def create(self) -> None:
        """Make an empty index if there is none."""
