"""Work on a commit beside the caller's checkout, whose files, staging area and HEAD stay as they are."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.github.job import repository_of
from mdkc_action.index.attributes import attributes_file
from mdkc_action.index.layout import Store, file_of, is_index_file
from mdkc_action.index.overlay import Overlay
from mdkc_action.index.reader import open_store
from mdkc_action.repo.git import Repository, find_repository
from mdkc_action.repo.process import gitpython
from mdkc_action.workspace import Workspace


@contextmanager
def staged_aside(repository: Repository, commit: str, root: Path) -> Iterator[Repository]:
    """A worktree with the commit staged and no file checked out. What is written there outlasts it."""
    repository.run("worktree", "add", "--detach", "--no-checkout", str(root), commit)
    side = find_repository(root)
    assert side
    try:
        side.run("read-tree", commit)
        # Otherwise every index file would count as deleted, and be searched for replies.
        side.run("update-index", "--assume-unchanged", "-z", "--stdin", stdin=side.run("ls-files", "-z"))
        yield side
    finally:
        (root / ".git").unlink()
        shutil.rmtree(side.git_dir, ignore_errors=True)


def index_path(workspace: Workspace) -> str:
    if not (path := workspace.index_in_repository):
        raise MdkcError(f"{workspace.index}: this mode needs the index inside the repository. Unset MDKC_INDEX.")
    return path


def open_committed(checkout: Workspace, commit: str | None, index: str, spare: Path) -> Store:
    """Open a commit's index for reading: the checkout's own files if they are the same, or else a copy in `spare`."""
    if commit and has_index_of(checkout, commit, index):
        return open_store(checkout.index)
    repository = repository_of(checkout)
    files = repository.files_at(commit, index) if commit else {}
    _copy_out(repository, {path: blob for path, blob in files.items() if is_index_file(path, index)}, spare)
    return open_store(spare / index)


def has_index_of(checkout: Workspace, commit: str, index: str) -> bool:
    """Whether the files on disk are exactly the commit's index, with none edited, added or left out."""
    repository = repository_of(checkout)
    if index != checkout.index_in_repository or repository.unwatched_files(index):
        return False
    theirs, ours = (repository.ask("rev-parse", "--verify", "-q", f"{name}:{index}") for name in (commit, "HEAD"))
    status = ("status", "--porcelain", "--ignored", "--untracked-files=all", "--", index)
    return bool(theirs) and theirs == ours and not repository.run("--literal-pathspecs", "--no-optional-locks", *status)


def differs_from_checkout(checkout: Workspace, commit: str) -> bool:
    """Whether a commit differs from the one that is checked out, in anything but the index."""
    others = [f":(exclude,literal){path}" for path in (index_path(checkout), _attributes_path(checkout)) if path]
    return bool(repository_of(checkout).run("diff-tree", "-r", "--name-only", "HEAD", commit, "--", ".", *others))


def restore_attributes(side: Workspace, commit: str) -> None:
    """The pipeline then finds the commit's own `.gitattributes`, and leaves it alone if the user has edited it."""
    if name := _attributes_path(side):
        _copy_out(repository_of(side), repository_of(side).files_at(commit, name), side.root)


def commit_index(
    side: Workspace, index: Overlay, parent: str | None, message: str, author: tuple[str, str]
) -> str | None:
    """Make a commit that differs from its parent in index files alone. Return None if none of them differs."""
    repository = repository_of(side)
    written, removed = _touched_files(side, index)
    staging = repository.git_dir / "index-to-commit"
    env = {"GIT_INDEX_FILE": str(staging)}
    for role in ("AUTHOR", "COMMITTER"):
        env[f"GIT_{role}_NAME"], env[f"GIT_{role}_EMAIL"] = author

    with gitpython(repository.root, **env) as git:
        git.read_tree(parent or "--empty")
        # Without missing_ok, a partial clone would download every blob of the tree to see that it exists.
        before = git.write_tree(missing_ok=True)
        repository.stage(repository.hash_files(written, store=True), removed, staging)
        tree = git.write_tree(missing_ok=True)
        return None if tree == before else str(git.commit_tree(tree, p=parent, m=message))


def _touched_files(side: Workspace, index: Overlay) -> tuple[list[str], list[str]]:
    """List the repository paths of the index files that were written, and of those that were removed."""
    path, kept = index_path(side), index.versions()
    if side.index.is_file():
        written, removed = [path], []
    else:
        written = [f"{path}/{file_of(document)}" for document in index.touched & kept.keys()]
        removed = [f"{path}/{file_of(document)}" for document in index.touched - kept.keys()]
    if (attributes := _attributes_path(side)) and (side.root / attributes).is_file():
        written.append(attributes)
    return written, removed


def _attributes_path(side: Workspace) -> str | None:
    attributes = attributes_file(side.root, side.index)
    return attributes.path.relative_to(side.root).as_posix() if attributes else None


def _copy_out(repository: Repository, files: Mapping[str, str], root: Path) -> None:
    for path, blob in files.items():
        if not os.path.normpath(root / path).startswith(f"{root}{os.sep}"):
            raise MdkcError(f"{path} leads out of the repository. Remove it from the index's branch.")
        repository.copy_blob(blob, root / path)
