"""Where documents are read from: every file that may be read, by path and by blob id.

In a repository a file's content is what git stores, or would store. Its working copy may be what a filter has
decrypted, so that is used only where it hashes to the stored blob.
"""

import hashlib
import os
import re
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from mdkc_action.errors import DocumentError, NotTextError, UnavailableError
from mdkc_action.parallel import count_cores
from mdkc_action.repo.git import Repository, Status
from mdkc_action.repo.process import GitError

MAX_BYTES = 20_000_000
_NO_BLOB = "unreadable"  # stands for the id of a file that cannot be hashed

# How a file starts when git-crypt, transcrypt, OpenSSL, age, GnuPG, Ansible Vault, Strongbox or SOPS has encrypted it.
_CIPHERTEXT = re.compile(
    rb"\0GITCRYPT\0|U2FsdGVk[A-Za-z0-9+/]{16}|Salted__|age-encryption\.org/v1\n|\$ANSIBLE_VAULT;"
    rb'|-----BEGIN (?:AGE ENCRYPTED FILE|PGP MESSAGE)|# STRONGBOX ENCRYPTED RESOURCE|\{\s*"data": *"ENC\['
)
_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n|/annex/objects/\S+\n?\Z")


class Source(Protocol):
    def paths(self) -> Collection[str]: ...

    def blob(self, path: str) -> str | None:
        """None for a file that may not be read: missing, untracked, or outside the repository."""

    def read(self, path: str) -> bytes:
        """The bytes of a file that has a blob."""

    def has_changed(self, path: str) -> bool:
        """Whether the file has been edited or deleted since this source was opened."""


def read_text(source: Source, path: str) -> str | None:
    if source.blob(path) is None:
        return None
    data = source.read(path)
    if _CIPHERTEXT.match(data):
        raise NotTextError("it is stored encrypted")
    if _POINTER.match(data):
        raise NotTextError("git stores only a pointer to it, as LFS does")
    try:
        return _decode(data)
    except DocumentError:
        if isinstance(source, GitSource) and source.repository.has_filter(path):
            raise NotTextError("its git filter does not store it as text") from None
        raise


def _decode(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DocumentError(f"not UTF-8 (byte 0x{data[error.start]:02X} on line {line}). Save it as UTF-8") from None
    if "\0" in text:
        raise DocumentError("not UTF-8 text (it has NUL bytes, as UTF-16 does). Save it as UTF-8")
    return text


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    digest = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def is_blob(data: bytes, blob: str) -> bool:
    """The id's length tells which hash its repository uses."""
    return blob_id(data, "sha1" if len(blob) == 40 else "sha256") == blob


@dataclass(frozen=True)
class GitSource:
    """Files whose blobs git has stored: those of the staging area, or of a merge."""

    repository: Repository
    files: dict[str, str]
    unmerged: Collection[str] = ()
    linked: Mapping[str, str] = field(default_factory=dict)
    """The paths among `files` that lead through a symbolic link, each with the file that it leads to."""
    dead_links: Collection[str] = ()
    """The symbolic links that lead to no tracked file."""

    def paths(self) -> Collection[str]:
        return self.files

    def blob(self, path: str) -> str | None:
        return self.files.get(path)

    def read(self, path: str) -> bytes:
        if (path := self.linked.get(path, path)) in self.unmerged:
            raise UnavailableError("has a merge conflict. Resolve it")
        return self._read_stored(path)

    def has_changed(self, path: str) -> bool:
        return False

    def _read_stored(self, path: str) -> bytes:
        blob, root = self.files[path], self.repository.other_checkout or self.repository.root
        with suppress(DocumentError, UnavailableError):  # the working copy is quicker to read, and usually the same
            if is_blob(data := _read_file(f"{root}/{path}"), blob):
                return data
        try:
            with self.repository.open_blob(blob) as content:
                _check_size(content.size)
                return content.read()
        except GitError as error:
            raise UnavailableError(f"git cannot give its content ({error}). Go online, or run git fsck") from None


@dataclass(frozen=True)
class WorkingTree(GitSource):
    """The tracked files as `git add` would store them now."""

    edited: Collection[str] = ()
    """Files whose blob git has not stored."""
    opened: float = field(default_factory=time.time)

    def read(self, path: str) -> bytes:
        if (path := self.linked.get(path, path)) not in self.edited:
            return self._read_stored(path)
        data = _read_file(f"{self.repository.root}/{path}")
        if path in self.unmerged and re.search(rb"^<{7} ", data, re.MULTILINE):
            raise UnavailableError("has a merge conflict. Resolve it")
        for stored in (data, data.replace(b"\r\n", b"\n")):
            if is_blob(stored, self.files[path]):
                return stored
        try:
            return self.repository.read_as_added(path)
        except GitError as error:
            raise UnavailableError(f"git cannot store it ({error}). Make git add work for it") from None

    def has_changed(self, path: str) -> bool:
        path = self.linked.get(path, path)
        try:
            written = os.stat(f"{self.repository.root}/{path}").st_ctime
        except OSError:
            return path in self.files and path not in self.repository.outside_sparse_checkout(path)
        # The margin is for file systems that keep whole seconds.
        return written > self.opened - 2 and self.repository.hash_files([path])[path] != self.files.get(path)


def working_tree(repository: Repository, staged: dict[str, str], status: Status, edited: list[str]) -> WorkingTree:
    """`edited` are those of the edited files that matter."""
    readable = [path for path in edited if _is_worth_hashing(f"{repository.root}/{path}")]
    files = staged | dict.fromkeys(edited, _NO_BLOB) | repository.hash_files(readable)
    for path in status.gone:
        files.pop(path, None)
    return WorkingTree(repository, files, set(status.unmerged), edited=set(edited))


class TextSource(NamedTuple):
    """One document that is in no file."""

    path: str
    data: bytes

    def paths(self) -> Collection[str]:
        return [self.path]

    def blob(self, path: str) -> str | None:
        return blob_id(self.data) if path == self.path else None

    def read(self, path: str) -> bytes:
        return self.data

    def has_changed(self, path: str) -> bool:
        return False


class FolderSource:
    """A folder outside git. With nothing to say what is private, hidden files are left out."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._blobs: dict[str, str | None] = {}
        self.unlisted: dict[str, OSError] = {}
        """The folders that could not be listed, each with a closing slash."""
        self.links: list[str] = []
        """The symbolic links, none of which is followed."""
        folders = [""]
        for folder in folders:
            try:
                with os.scandir(root / folder) as listing:
                    entries = [entry for entry in listing if entry.name[0] != "." and entry.name != "node_modules"]
            except OSError as error:
                self.unlisted[folder] = error
                continue
            folders += [f"{folder}{entry.name}/" for entry in entries if entry.is_dir(follow_symlinks=False)]
            self.links += [folder + entry.name for entry in entries if entry.is_symlink()]
            self._blobs |= {folder + entry.name: None for entry in entries if entry.is_file(follow_symlinks=False)}

    def paths(self) -> Collection[str]:
        return self._blobs

    def blob(self, path: str) -> str | None:
        if self._blobs.get(path, "") is None:
            self._blobs[path] = self._hash(path)
        return self._blobs.get(path)

    def read(self, path: str) -> bytes:
        return _read_file(f"{self._root}/{path}")

    def has_changed(self, path: str) -> bool:
        return self._hash(path) != self.blob(path)

    def hash_at_once(self, paths: list[str]) -> None:
        """Work out many blobs on all cores, so that asking for them takes no time."""
        from concurrent.futures import ThreadPoolExecutor

        threads = min(count_cores(), 8)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda start: list(map(self.blob, paths[start::threads])), range(threads)))

    def _hash(self, path: str) -> str:
        return _hash_file(f"{self._root}/{path}")


class WithUntracked:
    """A repository's files, and some that git does not track. Those are never indexed, and can only hide a page."""

    def __init__(self, tracked: Source, root: Path, untracked: list[str]) -> None:
        self._tracked, self._root = tracked, root
        self._blobs = {path: _hash_file(f"{root}/{path}") for path in untracked if not (root / path).is_symlink()}

    def paths(self) -> Collection[str]:
        return {*self._tracked.paths(), *self._blobs}

    def blob(self, path: str) -> str | None:
        return self._blobs.get(path) or self._tracked.blob(path)

    def read(self, path: str) -> bytes:
        return _read_file(f"{self._root}/{path}") if path in self._blobs else self._tracked.read(path)

    def has_changed(self, path: str) -> bool:
        if path in self._blobs:
            return _hash_file(f"{self._root}/{path}") != self._blobs[path]
        return self._tracked.has_changed(path)


def _hash_file(file: str) -> str:
    try:
        return blob_id(_read_file(file))
    except (DocumentError, UnavailableError):
        return _NO_BLOB


def _is_worth_hashing(file: str) -> bool:
    return os.access(file, os.R_OK) and os.path.getsize(file) <= MAX_BYTES


def _read_file(file: str) -> bytes:
    try:
        _check_size(os.path.getsize(file))
        with open(file, "rb", buffering=0) as stream:
            return stream.readall()
    except OSError as error:
        raise UnavailableError(f"cannot be read ({error.strerror}). Make it readable, or exclude it") from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise DocumentError(f"over the limit of 20 MB ({size:,} bytes). Split it, or exclude it")
