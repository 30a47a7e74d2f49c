"""The steps of `init`, in order."""

from collections.abc import Collection
from typing import Literal

from mdkc_action.errors import MdkcError
from mdkc_action.repo.git import Repository
from mdkc_action.setup import git_config, pre_commit, settings_file
from mdkc_action.setup.files import SetupFiles
from mdkc_action.setup.found_sites import describe_sites
from mdkc_action.setup.origin import find_origin
from mdkc_action.setup.workflow import starter_workflow
from mdkc_action.workspace import Workspace

Setup = Literal["hook", "pre-commit", "action"]
_WORKFLOW = ".github/workflows/mdkc-index.yml"


def install(
    workspace: Workspace, files: SetupFiles, setups: Collection[Setup], repo: str | None, rev: str | None
) -> None:
    repository = workspace.repository
    if setups and not repository:
        raise MdkcError(f"{workspace.root}: not a git repository. Run git init first.")
    if "hook" in setups and "pre-commit" in setups:
        raise MdkcError("Choose one of --hook and --pre-commit: both run the same hook.")
    # What can fail for want of an option fails before anything is written.
    origin = find_origin(repo, rev) if {"pre-commit", "action"}.intersection(setups) else None
    uses = origin.uses() if origin and "action" in setups else None
    files.lines += describe_sites(workspace)
    settings_file.install(files)
    if not repository:
        return
    if workspace.index_in_repository:
        git_config.install_driver(files, repository, workspace.index)
    if uses:
        _install_workflow(files, repository, uses)
    if origin and "pre-commit" in setups:
        git_config.install_merge_hooks(files, repository)
        pre_commit.install(files, origin, workspace.index_in_repository)
    if "hook" in setups:
        git_config.install_hook(files, repository)


def undo(workspace: Workspace, files: SetupFiles, setups: Collection[Setup]) -> None:
    """The named set-ups, or with none named, everything but the index."""
    if repository := workspace.repository:
        if not setups or "hook" in setups or "pre-commit" in setups:
            git_config.undo_hooks(files, repository, with_pre_commit=not setups or "hook" in setups)
        if not setups or "pre-commit" in setups:
            pre_commit.undo(files, workspace.index_in_repository)
        if not setups or "action" in setups:
            files.remove(workspace.root / _WORKFLOW)
        if not setups:
            git_config.undo_driver(files, repository, workspace.index)
    if not setups:
        settings_file.undo(files)


def _install_workflow(files: SetupFiles, repository: Repository, uses: str) -> None:
    remote_head = repository.ask("symbolic-ref", "--short", "refs/remotes/origin/HEAD") or ""
    branch = remote_head.removeprefix("origin/") or repository.ask("branch", "--show-current") or "main"
    if not files.create(files.root / _WORKFLOW, starter_workflow(uses, branch).encode()):
        files.lines.append(f"Kept {_WORKFLOW} as it is.")
