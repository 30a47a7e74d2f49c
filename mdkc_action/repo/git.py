"""Small, named, NUL-safe git calls."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from mdkc_action.repo.process import OFFLINE, Blob, GitError, blob_reader, start

REGULAR_MODES = ("100644", "100755")  # not symbolic links, not submodules
_LINK_MODE = "120000"


class Status(NamedTuple):
    edited: list[str]
    """Regular files whose working copy is not what is staged."""
    gone: list[str]
    """Tracked files that are deleted, or no longer regular files, in the working tree."""
    unmerged: dict[str, str | None]
    """Each file with an unresolved conflict, and its blob in the merge base."""
    untracked: list[str]
    versions: dict[str, set[str]]
    """For each file that differs anywhere, its blobs in HEAD and the staging area."""


class Staged(NamedTuple):
    """Blob ids, by path."""

    files: dict[str, str]
    links: dict[str, str]


class FileVersion(NamedTuple):
    """A file as some commit had it."""

    path: str
    blob: str
    is_last: bool
    """Whether the next commit deleted the file."""


class Repository(NamedTuple):
    root: Path
    git_dir: Path
    common_dir: Path
    other_checkout: Path | None = None
    """Where to look for working copies, for a worktree that has no files checked out."""

    def run(self, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None) -> bytes:
        return start(self.root, arguments, stdin, env)()

    def ask(self, *arguments: str) -> str | None:
        """One line of output, or None where git answers "no" by failing."""
        try:
            return os.fsdecode(self.run(*arguments)).rstrip("\n")
        except GitError:
            return None

    def staged_files(self, *only: str) -> dict[str, str]:
        """The blob id of each regular file, by path."""
        return _parse_staged(self.run("--literal-pathspecs", "ls-files", "--stage", "-z", "--", *only)).files

    def start_listing(self) -> Callable[[], Staged]:
        """List what is staged. Git works on another core until that is asked for."""
        finish = start(self.root, ("ls-files", "--stage", "-z"))
        return lambda: _parse_staged(finish())

    def unedited_files(self, under: str) -> dict[str, str]:
        """The blob id of each file whose working copy git knows to be what is staged."""
        edited = _split(self.run("--literal-pathspecs", "diff-files", "--name-only", "-z", "--", under))
        unsure = {*edited, *self.unwatched_files(under)}
        return {path: blob for path, blob in self.staged_files(under).items() if path not in unsure}

    def has_lost_staging_area(self) -> bool:
        """Without that file, git reports no error and calls every file untracked."""
        file = self.root / os.environ.get("GIT_INDEX_FILE", self.git_dir / "index")
        return not file.exists() and bool(self.ask("ls-tree", "HEAD"))

    def files_at(self, revision: str, under: str = ".") -> dict[str, str]:
        listing = self.run("--literal-pathspecs", "ls-tree", "-r", "-z", "--end-of-options", revision, under)
        entries = (entry.partition("\t") for entry in _split(listing))
        return {path: details.split()[2] for details, _, path in entries if details.startswith(REGULAR_MODES)}

    def versions_in_history(self, pattern: str, commits: int) -> list[FileVersion]:
        """What the latest commits replaced or deleted, the newest first, as far as this clone has it."""
        try:
            latest = self.run("rev-list", f"--max-count={commits}", "HEAD", "--", env=OFFLINE)
            options = ("--stdin", "-r", "-m", "-z", "--no-renames", "--no-commit-id", "--diff-filter=MD")
            fields = _split(self.run("diff-tree", *options, "--", pattern, stdin=latest, env=OFFLINE))
        except GitError:  # there is no commit yet, or a partial clone lacks the trees
            return []
        changes = zip(fields[::2], fields[1::2], strict=True)
        return [FileVersion(path, details.split()[2], details.endswith("D")) for details, path in changes]

    def outside_sparse_checkout(self, under: str) -> dict[str, str]:
        """The blob id of each tracked file that a sparse checkout leaves out, by path."""
        if not (self.git_dir / "info" / "sparse-checkout").exists():
            return {}
        listing = self.run("--literal-pathspecs", "ls-files", "-t", "--stage", "-z", "--", under)
        entries = (entry.partition("\t") for entry in _split(listing) if entry.startswith("S "))
        return {path: details.split()[2] for details, _, path in entries}

    def is_left_out(self, file: Path) -> bool:
        """Whether git has this file outside a sparse checkout. Writing it would hide git's version."""
        return bool(self.outside_sparse_checkout(file.relative_to(self.root).as_posix()))

    def unwatched_files(self, under: str) -> dict[str, str]:
        """The files whose edits git has been told not to notice, each with the option that told it so."""
        entries = _split(self.run("--literal-pathspecs", "ls-files", "-v", "-z", "--", under))
        options = {"h": "--assume-unchanged", "S": "--skip-worktree", "s": "--skip-worktree"}
        return {entry[2:]: options[entry[0]] for entry in entries if entry[0] in options}

    def ignored_files(self, folders: list[str]) -> list[str]:
        """The untracked files under these folders that git ignores, less those of packages."""
        places = [f":(literal){folder}" for folder in folders]
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
        return _split(self.run(*listing, "--", *places, ":(exclude,glob)**/node_modules/**"))

    def has_filter(self, path: str) -> bool:
        value = _split(self.run("check-attr", "-z", "filter", "--", path))[2]
        return value not in ("unspecified", "unset")

    def start_status(self) -> Callable[[], Status]:
        """Git walks the tree on another core until the result is asked for."""
        options = ("--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
        finish = start(self.root, ("--no-optional-locks", "status", *options))
        return lambda: _parse_status(finish())

    @contextmanager
    def refreshing(self) -> Iterator[None]:
        """Meanwhile, have git note which files are unchanged. What is staged stays the same.

        Until then, each command reads every file again that was written in the last second of a checkout.
        """
        finish = start(self.root, ("update-index", "-q", "--refresh"))
        try:
            yield
        finally:
            with suppress(GitError):  # it only saves time
                finish()

    def hash_files(self, paths: list[str], store: bool = False) -> dict[str, str]:
        """The blob ids that `git add` would give, after filters and line-end conversion."""
        if not paths:
            return {}
        # --stdin-paths has no -z, but it reads C-style quoting.
        escaped = (os.fsencode(p).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n") for p in paths)
        names = b"".join(b'"%s"\n' % path for path in escaped)
        command = ("hash-object", "-w") if store else ("hash-object",)
        return dict(zip(paths, self.run(*command, "--stdin-paths", stdin=names).decode().split(), strict=True))

    def read_as_added(self, path: str) -> bytes:
        """What `git add` would store of a working file. The object is made elsewhere, so the repository gains none."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="mdkc-") as folder:
            env = {"GIT_OBJECT_DIRECTORY": folder, "GIT_ALTERNATE_OBJECT_DIRECTORIES": str(self.common_dir / "objects")}
            blob = self.run("hash-object", "-w", "--", path, env=env).decode().strip()
            return self.run("cat-file", "blob", blob, env=env)

    def stage(self, blobs: Mapping[str, str], removed: Iterable[str], index_file: Path | None = None) -> None:
        """Unlike `git add`, this also works outside a sparse checkout's cone and on ignored paths."""
        self.update_index(["--index-info"], (f"100644 {blob}\t{path}" for path, blob in blobs.items()), index_file)
        self.update_index(["--force-remove", "--stdin"], removed, index_file)

    def update_index(self, options: list[str], entries: Iterable[str], index_file: Path | None = None) -> None:
        if lines := "".join(f"{entry}\0" for entry in entries):
            env = {"GIT_INDEX_FILE": str(index_file)} if index_file else None
            self.run("update-index", "-z", *options, stdin=os.fsencode(lines), env=env)

    def open_blob(self, blob: str, may_fetch: bool = True) -> AbstractContextManager[Blob]:
        """Raises `GitError` for a blob that git cannot give, which is never the same as an empty one."""
        return blob_reader(os.getpid()).open(self.root, blob, may_fetch)

    def read_blob(self, blob: str) -> bytes:
        with self.open_blob(blob) as content:
            return content.read()

    def copy_blob(self, blob: str, file: Path) -> None:
        """Write a blob as it is stored, without holding it in memory."""
        file.parent.mkdir(parents=True, exist_ok=True)
        with self.open_blob(blob) as content, file.open("wb") as stream:
            while piece := content.read(1 << 20):
                stream.write(piece)


def find_repository(directory: Path) -> Repository | None:
    """None for a plain folder. A repository that git refuses is an error: as a folder, untracked files would leak."""
    top = next((folder for folder in (directory, *directory.parents) if (folder / ".git").exists()), None)
    redirected = any(name in os.environ for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"))
    if not top and not redirected:
        return None
    # In an ordinary clone there is nothing to ask git.
    config = top / ".git" / "config" if top and not redirected else None
    if top and config and config.is_file() and b"worktree" not in config.read_bytes():
        return Repository(top, git_dir := config.parent.resolve(), git_dir)
    output = start(directory, ("rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"))()
    return Repository(*((directory / line).resolve() for line in os.fsdecode(output).rsplit("\n", 3)[:3]))


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _parse_staged(output: bytes) -> Staged:
    entries = _split(output)
    tab = entries[0].index("\t") if entries else 0  # mode, blob and stage have one width in a repository
    files = {entry[tab + 1 :]: entry[7 : tab - 2] for entry in entries if entry.startswith(REGULAR_MODES)}
    others = entries if len(files) < len(entries) else ()
    return Staged(files, {entry[tab + 1 :]: entry[7 : tab - 2] for entry in others if entry.startswith(_LINK_MODE)})


def _parse_status(output: bytes) -> Status:
    status = Status([], [], {}, [], {})
    for entry in _split(output):
        if entry[0] == "?":
            status.untracked.append(entry[2:])
            continue
        if entry[0] == "1":
            _, states, _, _, _, mode, *blobs, path = entry.split(" ", 8)
        elif entry[0] == "u":
            _, states, _, _, _, _, mode, *blobs, path = entry.split(" ", 10)
            status.unmerged[path] = blobs[0] if blobs[0].strip("0") else None
        else:
            continue
        status.versions[path] = {blob for blob in blobs if blob.strip("0")}
        if states[1] != ".":
            (status.edited if mode in REGULAR_MODES else status.gone).append(path)
    return status
