"""Put the index into the commit that is being made, when that is safe."""

import os
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from mdkc_action.hook.stash import StashGuard, is_trial_run
from mdkc_action.index.attributes import VERSION_1_ATTRIBUTES, AttributesFile, attributes_file
from mdkc_action.index.layout import OWN_FILES, SUFFIX, file_of, is_index_file
from mdkc_action.pipeline.plan import Plan
from mdkc_action.pipeline.write import Written
from mdkc_action.repo.git import Repository
from mdkc_action.repo.source import is_blob


class UnstagedError(Exception):
    """The user has to stage the index. The message is the command after which the same commit goes through."""


class Differences(NamedTuple):
    """How the index on disk differs from the staged one."""

    blobs: dict[str, str]
    removed: list[str]

    def files(self) -> list[str]:
        return [*self.blobs, *self.removed]


class Stager:
    def __init__(self, repository: Repository, index: str) -> None:
        self._repository, self._index = repository, index
        self._unwatched = repository.unwatched_files(index)
        self._attributes = attributes_file(repository.root, repository.root / index)

    def approve(self, plan: Plan) -> None:
        """Refuse a plan that would touch an index file whose unstaged changes someone may have hidden."""
        if is_trial_run():
            return
        touched = {*map(self._file, [*plan.stale, *plan.orphans]), *self.differences(plan, plan.indexed).files()}
        if self._attributes and self._attributes.is_outdated():
            touched.add(self._name(self._attributes.path))
        # Only the changes that git sees are ever hidden.
        watched = [file for file in touched if plan.source.blob(file) and file not in self._unwatched]
        guard = StashGuard(self._repository.git_dir)
        if doubtful := [file for file in watched if not guard.is_safe(self._repository.root / file)]:
            raise UnstagedError(self._remedy(doubtful))

    def stage(self, written: Written) -> None:
        blobs, removed = self.differences(written.plan, written.indexed, written.changed, store=True)
        # A document that kept its records may have them from text that was never staged.
        for file in {self._file(path) for path in written.problems if path in written.indexed}:
            if file != self._index or file in written.plan.status.edited:
                blobs.pop(file, None)
        if is_trial_run() and (blobs or removed):
            raise UnstagedError(self._remedy([*blobs, *removed]))
        for index_file in {None, self._real_index_of_partial_commit()}:
            self._repository.stage(blobs, removed, index_file)
            # Without their sizes and times, some git commands would take the staged files for edited.
            self._repository.update_index(["--stdin"], blobs, index_file)
            for option in set(self._unwatched.values()):
                unwatched = [file for file in blobs if self._unwatched.get(file) == option]
                self._repository.update_index([option, "--stdin"], unwatched, index_file)

    def differences(
        self, plan: Plan, indexed: Collection[str], rewritten: Collection[str] = (), store: bool = False
    ) -> Differences:
        """With `store`, git keeps the blobs, so that they can be staged."""
        if self.is_ignored(plan, indexed):
            return Differences({}, [])
        staged, root = plan.source.blob, self._repository.root
        files = {self._index} if (root / self._index).is_file() else set(map(self._file, indexed))
        suspects = {self._index, *plan.status.edited, *self._unwatched, *map(self._file, rewritten)}
        candidates = [file for file in files if (file in suspects or not staged(file)) and (root / file).is_file()]
        if files and self._attributes and self._has_new_attributes(self._attributes, plan):
            candidates.append(self._name(self._attributes.path))
        blobs = self._repository.hash_files(candidates, store)
        present = files.union(map(self._file, plan.foreign))
        removed = [path for path in plan.source.paths() if path not in present and is_index_file(path, self._index)]
        return Differences({file: blob for file, blob in blobs.items() if blob != staged(file)}, removed)

    def is_ignored(self, plan: Plan, indexed: Collection[str]) -> bool:
        """Once a part of the index is committed all of it is, whatever a pattern meant for other files says."""
        if not indexed or any(is_index_file(path, self._index) for path in plan.source.paths()):
            return False
        return all(self._git_ignores(self._file(document)) for document in {min(indexed), max(indexed)})

    def _has_new_attributes(self, attributes: AttributesFile, plan: Plan) -> bool:
        """Whether the file is as we write it, and git has none or version 1's. A staged edit by the user stays."""
        staged = plan.source.blob(self._name(attributes.path))
        return attributes.is_current() and (not staged or is_blob(attributes.content(VERSION_1_ATTRIBUTES), staged))

    def _remedy(self, files: list[str]) -> str:
        paths, is_partial = [self._index], self._real_index_of_partial_commit()
        if not self._index.startswith(".mdkc/") and not self._index.lower().endswith(SUFFIX):
            paths = [f"{self._index}/{OWN_FILES}"]  # the command must not touch the user's own files in that folder
        paths += [file for file in files if file.endswith("/.gitattributes")]
        if self._index.startswith(".mdkc/") and not is_partial:
            paths = [".mdkc"]
        from_top = os.environ.get("GIT_PREFIX") or self._index.startswith("-")
        path = shlex.join(f":/{path}" if from_top else path for path in paths)
        if is_partial:
            # `git commit PATH` starts from HEAD, so adding changes nothing. What was paid for is in the journal.
            return f"git restore --source=HEAD --staged --worktree {path}"
        command = ["git add"] if "GIT_INDEX_FILE" in os.environ or is_trial_run() else ["mdkc-index --staged; git add"]
        if self._repository.outside_sparse_checkout("."):
            command.append("--sparse")
        if any(map(self._git_ignores, files[:20])):
            command.append("--force")
        return " ".join([*command, path])

    def _file(self, document: str) -> str:
        return self._index if self._index.lower().endswith(SUFFIX) else f"{self._index}/{file_of(document)}"

    def _name(self, file: Path) -> str:
        return file.relative_to(self._repository.root).as_posix()

    def _git_ignores(self, file: str) -> bool:
        return self._repository.ask("check-ignore", "--no-index", "--", f"./{file}") is not None

    def _real_index_of_partial_commit(self) -> Path | None:
        """`git commit PATH` commits a temporary index, and keeps the real one aside until it is done."""
        real = self._repository.git_dir / "index.lock"
        temporary = os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-")
        return real if temporary and real.exists() else None
