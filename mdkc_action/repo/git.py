"""Small, named, NUL-safe git calls. `GIT_*` variables pass through: in a hook they name the commit's own index."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mdkc_action.errors import MdkcError

if TYPE_CHECKING:
    from git import Git

REGULAR_MODES = ("100644", "100755")  # not symbolic links, not submodules


class GitError(MdkcError):
    def __init__(self, command: str, status: int, stderr: str) -> None:
        super().__init__(command, status, stderr)
        self.command, self.status, self.stderr = command, status, stderr

    def __str__(self) -> str:
        return f"git {self.command} failed: {' '.join(self.stderr.split())}"


class Status(NamedTuple):
    edited: list[str]
    """Regular files whose working copy is not what is staged."""
    gone: list[str]
    """Tracked files that are deleted, or no longer regular files, in the working tree."""
    unmerged: list[str]
    untracked: list[str]
    versions: dict[str, set[str]]
    """For each file that differs anywhere, its blobs in HEAD and the staging area."""


class Repository(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path

    def run(self, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None) -> bytes:
        return _start(self.root, arguments, stdin, env)()

    def ask(self, *arguments: str) -> str | None:
        """One line of output, or None where git answers "no" by failing."""
        try:
            return os.fsdecode(self.run(*arguments)).rstrip("\n")
        except GitError:
            return None

    def staged_files(self) -> dict[str, str]:
        """Path to blob id, for each regular file."""
        entries = _split(self.run("ls-files", "--stage", "-z"))
        tab = entries[0].index("\t") if entries else 0  # mode, blob and stage have one width in a repository
        return {entry[tab + 1 :]: entry[7 : tab - 2] for entry in entries if entry.startswith(REGULAR_MODES)}

    def files_at(self, revision: str, under: str = ".") -> dict[str, str]:
        listing = self.run("--literal-pathspecs", "ls-tree", "-r", "-z", "--end-of-options", revision, under)
        entries = (entry.partition("\t") for entry in _split(listing))
        return {path: details.split()[2] for details, _, path in entries if details.startswith(REGULAR_MODES)}

    def outside_sparse_checkout(self, under: str) -> dict[str, str]:
        """Path to blob id, for tracked files that a sparse checkout leaves out."""
        if not (self.git_dir / "info" / "sparse-checkout").exists():
            return {}
        listing = self.run("--literal-pathspecs", "ls-files", "-t", "--stage", "-z", "--", under)
        entries = (entry.partition("\t") for entry in _split(listing) if entry.startswith("S "))
        return {path: details.split()[2] for details, _, path in entries}

    def start_status(self) -> Callable[[], Status]:
        """Git walks the tree on another core until the result is asked for."""
        options = ("--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
        finish = _start(self.root, ("--no-optional-locks", "status", *options), None, None)
        return lambda: _parse_status(finish())

    def hash_files(self, paths: list[str], store: bool = False) -> dict[str, str]:
        """The blob ids that `git add` would give, line-end conversion included."""
        if not paths:
            return {}
        # --stdin-paths has no -z, but it reads C-style quoting.
        escaped = (os.fsencode(p).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n") for p in paths)
        names = b"".join(b'"%s"\n' % path for path in escaped)
        output = self.run("hash-object", *["-w"] * store, "--stdin-paths", stdin=names)
        return dict(zip(paths, output.decode().split(), strict=True))

    def stage(self, blobs: Mapping[str, str], removed: Iterable[str], index_file: Path | None = None) -> None:
        """Unlike `git add`, this also works outside a sparse checkout's cone and on ignored paths."""
        if lines := [f"100644 {blob}\t{path}\0" for path, blob in blobs.items()]:
            self._update_index("--index-info", lines, index_file)
        if lines := [f"{path}\0" for path in removed]:
            self._update_index("--force-remove --stdin", lines, index_file)

    def refresh(self, paths: Iterable[str], index_file: Path | None = None) -> None:
        """Record the size and time of staged files, without which some git commands take them for edited."""
        if lines := [f"{path}\0" for path in paths]:
            self._update_index("--stdin", lines, index_file)

    def blob_size(self, blob: str) -> int | None:
        try:
            return _git(self.root, os.getpid()).get_object_header(blob)[2]
        except ValueError:
            return None

    def read_blob(self, blob: str) -> bytes | None:
        try:
            return _git(self.root, os.getpid()).get_object_data(blob)[3]
        except ValueError:
            return None

    def copy_blob(self, blob: str, file: Path) -> None:
        """Write a blob as it is stored, without holding it in memory."""
        file.parent.mkdir(parents=True, exist_ok=True)
        source = _git(self.root, os.getpid()).stream_object_data(blob)[3]
        with file.open("wb") as stream:
            while piece := source.read(1 << 20):
                stream.write(piece)

    def _update_index(self, options: str, lines: list[str], index_file: Path | None) -> None:
        env = {"GIT_INDEX_FILE": str(index_file)} if index_file else None
        self.run("update-index", "-z", *options.split(), stdin=os.fsencode("".join(lines)), env=env)


def find_repository(directory: Path) -> Repository | None:
    """None for a plain folder. A repository that git refuses is an error: as a folder, untracked files would leak."""
    top = next((folder for folder in (directory, *directory.parents) if (folder / ".git").exists()), None)
    redirected = any(name in os.environ for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"))
    if not top and not redirected:
        return None
    # In an ordinary clone there is nothing to ask, which spares a search the fifth of its time that GitPython takes.
    config = top / ".git" / "config" if top and not redirected else None
    if top and config and config.is_file() and b"worktree" not in config.read_bytes():
        return Repository(top, git_dir := config.parent.resolve(), git_dir)
    output = _start(directory, ("rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"), None, None)()
    return Repository(*((directory / line).resolve() for line in os.fsdecode(output).rsplit("\n", 3)[:3]))


@cache
def _git(root: Path, process: int) -> "Git":
    """One a process, since it keeps `git cat-file` running on a pipe."""
    try:
        from git import Git
    except ImportError:  # GitPython looks for git as it is imported
        raise MdkcError("This is a git repository, but git was not found. Install git, or add it to PATH.") from None
    return Git(root)


def _start(
    root: Path, arguments: tuple[str, ...], stdin: bytes | None, env: Mapping[str, str] | None
) -> Callable[[], bytes]:
    from subprocess import PIPE

    git = _git(root, os.getpid())
    handle = git.execute(["git", *arguments], istream=PIPE, as_process=True, env=env)

    def finish() -> bytes:
        assert handle.proc
        stdout, stderr = handle.proc.communicate(stdin)
        if handle.proc.returncode:
            command = next(argument for argument in arguments if not argument.startswith("-"))
            raise GitError(command, handle.proc.returncode, stderr.decode(errors="replace"))
        return bytes(stdout)

    return finish


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _parse_status(output: bytes) -> Status:
    status = Status([], [], [], [], {})
    for entry in _split(output):
        if entry[0] == "?":
            status.untracked.append(entry[2:])
            continue
        if entry[0] == "1":
            _, states, _, _, _, mode, *blobs, path = entry.split(" ", 8)
        elif entry[0] == "u":
            _, states, _, _, _, _, mode, *blobs, path = entry.split(" ", 10)
            status.unmerged.append(path)
        else:
            continue
        status.versions[path] = {blob for blob in blobs if blob.strip("0")}
        if states[1] != ".":
            (status.edited if mode in REGULAR_MODES else status.gone).append(path)
    return status
