"""Run git. `GIT_*` variables pass through, because in a hook they name the commit's own index."""

import atexit
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO, TYPE_CHECKING

from mdkc_action.errors import MdkcError

if TYPE_CHECKING:
    from git import Git

# With these a partial clone fetches nothing. Older versions of git know only the second.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_OFFLINE_SECONDS = 60
_IN_ENGLISH = {"LANGUAGE": "C", "LC_ALL": "C"}  # we look for words in git's complaints


class GitError(MdkcError):
    def __init__(self, command: str, stderr: str) -> None:
        super().__init__(command, stderr)
        self.command, self.stderr = command, stderr

    def __str__(self) -> str:
        return f"git {self.command} failed: {' '.join(self.stderr.split())}"


def start(
    root: Path, arguments: Sequence[str], stdin: bytes | None = None, env: Mapping[str, str] | None = None
) -> Callable[[], bytes]:
    """Start git, and return the function that waits for its output."""
    process = _spawn(root, arguments, env)

    def finish() -> bytes:
        stdout, stderr = process.communicate(stdin)
        if process.returncode:
            raise GitError(_command_in(arguments), stderr.decode(errors="replace"))
        return stdout

    return finish


def _spawn(root: Path, arguments: Sequence[str], env: Mapping[str, str] | None) -> Popen[bytes]:
    flags = 0
    if sys.platform == "win32":
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112 - or a repository's own git.exe would run
        flags = subprocess.CREATE_NO_WINDOW
    variables = {**os.environ, **_IN_ENGLISH, **(env or {})}
    try:
        return Popen(
            ["git", *arguments], cwd=root, env=variables, stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=flags
        )
    except FileNotFoundError:
        if not root.is_dir():
            raise
        raise MdkcError("This is a git repository, but git was not found. Install git, or add it to PATH.") from None


@contextmanager
def gitpython(root: Path, **env: str) -> Iterator["Git"]:
    """Give git's commands as GitPython's methods. It is too slow to import for anything that a hook does."""
    from git import Git, GitCommandError

    (git := Git(root)).update_environment(**env)
    try:
        yield git
    except GitCommandError as error:
        said = error.stderr.strip().removeprefix("stderr: '").removesuffix("'")
        raise GitError(_command_in(error.command[1:]), said) from None


def _command_in(arguments: Sequence[str]) -> str:
    return next(argument for argument in arguments if not argument.startswith("-"))


class Blob:
    """The content of one blob, to be read once, whole or a line at a time."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self.size = self.unread = size
        self._stream = stream

    def read(self, most: int | None = None) -> bytes:
        wanted = self.unread if most is None else min(most, self.unread)
        data = self._stream.read(wanted)
        return self._count(data, is_whole=len(data) == wanted)

    def lines(self) -> Iterator[bytes]:
        while self.unread:
            line = self._stream.readline(self.unread)
            yield self._count(line, is_whole=bool(line))

    def _count(self, data: bytes, is_whole: bool) -> bytes:
        if not is_whole:
            raise GitError("cat-file", "it stopped in the middle of a file")
        self.unread -= len(data)
        return data


class BlobReader:
    """One `git cat-file` that serves many blobs."""

    def __init__(self) -> None:
        self._process: Popen[bytes] | None = None
        self._serves: tuple[Path, bool] | None = None  # its repository, and whether it may fetch
        self._offline_until = 0.0
        self._turn = threading.Lock()
        atexit.register(self.stop)

    @contextmanager
    def open(self, root: Path, blob: str, may_fetch: bool) -> Iterator[Blob]:
        with self._turn:
            may_fetch = may_fetch and time.monotonic() > self._offline_until
            # A process that has been running for a while may have outlived its folder, so a new one has the last word.
            content = self._request(blob) if self._serves == (root, may_fetch) else None
            if content is None:
                self.stop()
                self._process = _spawn(root, ("cat-file", "--batch"), None if may_fetch else OFFLINE)
                self._serves, content = (root, may_fetch), self._request(blob)
            if content is None:
                complaint = self.stop()
                if complaint and may_fetch:  # an offline clone would wait for the network again at every file
                    self._offline_until = time.monotonic() + _OFFLINE_SECONDS
                raise GitError("cat-file", complaint or f"it has no blob {blob}")
            try:
                yield content
            finally:
                if content.unread:
                    self.stop()

    def stop(self) -> str:
        """End the process, and return what it complained of."""
        process, self._process, self._serves = self._process, None, None
        if process is None:
            return ""
        process.kill()
        return process.communicate()[1].decode(errors="replace")

    def _request(self, blob: str) -> Blob | None:
        assert self._process and self._process.stdin and self._process.stdout
        requests, answers = self._process.stdin, self._process.stdout
        with suppress(BrokenPipeError):
            os.write(requests.fileno(), f"{blob}\n".encode())
        header = answers.readline()
        if header == b"\n":  # the line break that ends the blob before
            header = answers.readline()
        match header.split():
            case [_, b"blob", size]:
                return Blob(answers, int(size))
        return None


@cache
def blob_reader(process_id: int) -> BlobReader:
    """Each process has its own reader, because a forked worker must not share its parent's pipes."""
    return BlobReader()
