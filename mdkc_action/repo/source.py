"""Where documents are read from: every file that may be read, by path and by blob id."""

import hashlib
import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mdkc_action.errors import DocumentError
from mdkc_action.repo.git import Repository, Status

MAX_BYTES = 20_000_000


class Source(Protocol):
    def paths(self) -> Collection[str]: ...

    def blob(self, path: str) -> str | None:
        """None for a file that may not be read: missing, untracked, or a symbolic link."""

    def read(self, path: str) -> bytes:
        """The bytes of a file that has a blob."""


def read_text(source: Source, path: str) -> str | None:
    if source.blob(path) is None:
        return None
    data = source.read(path)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"not UTF-8 (byte 0x{data[error.start]:02X} on line {line}). Save it as UTF-8") from None
    if "\0" in text:
        raise DocumentError("not UTF-8 text (it has NUL bytes, as UTF-16 does). Save it as UTF-8")
    return text


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def is_blob(data: bytes, blob: str) -> bool:
    """The id's length tells which hash its repository uses."""
    return blob_id(data, "sha1" if len(blob) == 40 else "sha256") == blob


@dataclass(frozen=True)
class GitSource:
    repository: Repository
    files: dict[str, str]
    edited: Collection[str] = ()
    """Files whose blob git has not stored."""
    unmerged: Collection[str] = ()

    def paths(self) -> Collection[str]:
        return self.files

    def blob(self, path: str) -> str | None:
        return self.files.get(path)

    def read(self, path: str) -> bytes:
        blob, file = self.files[path], f"{self.repository.root}/{path}"
        if path in self.edited:
            data = _read_file(file)
            if path in self.unmerged and re.search(rb"^<{7} ", data, re.MULTILINE):
                raise DocumentError("has a merge conflict. Resolve it")
            return data
        with suppress(DocumentError):  # the working copy is quicker to read than git's, and usually the same
            if is_blob(data := _read_file(file), blob):
                return data
        _check_size(self.repository.blob_size(blob) or 0)
        if (stored := self.repository.read_blob(blob)) is None:
            raise DocumentError(f"git has no blob {blob}. Run git fetch")
        return stored


def working_tree(repository: Repository, staged: dict[str, str], status: Status, index: str) -> GitSource:
    edited = [path for path in status.edited if path != index and not path.startswith(f"{index}/")]
    readable = [path for path in edited if _is_worth_hashing(f"{repository.root}/{path}")]
    files = staged | dict.fromkeys(edited, "unreadable") | repository.hash_files(readable)
    for path in status.gone:
        files.pop(path, None)
    return GitSource(repository, files, set(edited), set(status.unmerged))


class FolderSource:
    """A folder outside git. With nothing to say what is private, hidden files are left out."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._blobs: dict[str, str | None] = {}
        for folder, folders, names in os.walk(root):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            prefix = Path(folder).relative_to(root).as_posix() + "/"
            for name in names:
                file = os.path.join(folder, name)
                if not name.startswith(".") and os.path.isfile(file) and not os.path.islink(file):
                    self._blobs[prefix.removeprefix("./") + name] = None

    def paths(self) -> Collection[str]:
        return self._blobs

    def blob(self, path: str) -> str | None:
        if self._blobs.get(path, "") is None:
            try:
                self._blobs[path] = blob_id(self.read(path))
            except DocumentError:
                self._blobs[path] = "unreadable"
        return self._blobs.get(path)

    def read(self, path: str) -> bytes:
        return _read_file(f"{self._root}/{path}")


def _is_worth_hashing(file: str) -> bool:
    return os.access(file, os.R_OK) and os.path.getsize(file) <= MAX_BYTES


def _read_file(file: str) -> bytes:
    try:
        _check_size(os.path.getsize(file))
        with open(file, "rb", buffering=0) as stream:
            return stream.readall()
    except OSError as error:
        raise DocumentError(f"cannot be read ({error.strerror}). Make it readable, or exclude it") from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise DocumentError(f"over the limit of 20 MB ({size:,} bytes). Split it, or exclude it")
