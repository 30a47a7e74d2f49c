"""Mode commit: index the newest commit of a branch, and push the index on top of it or to a branch of its own."""

import os
import random
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.github.indexer import Indexer
from mdkc_action.github.job import Job, repository_of
from mdkc_action.github.remote import Remote
from mdkc_action.github.result import write_changes
from mdkc_action.github.runner import log
from mdkc_action.github.tree import (
    commit_index,
    differs_from_checkout,
    has_index_of,
    index_path,
    open_committed,
    restore_attributes,
    staged_aside,
)
from mdkc_action.index.attributes import write_attributes
from mdkc_action.index.overlay import Overlay
from mdkc_action.index.reader import open_store
from mdkc_action.index.single import FileStore
from mdkc_action.index.snapshot import Snapshot
from mdkc_action.repo.git import Repository
from mdkc_action.workspace import Workspace

ATTEMPTS = 5


class NothingToPush(Exception):
    """Why this run has no place for a commit. That is no failure."""


class BuildOutdated(Exception):
    """Why the built site may not be that of the branch's newest commit. That is no failure either."""


class _Attempt(NamedTuple):
    commit: str | None
    """None if the index was up to date."""
    store: Overlay
    path: str
    """The index's path in the repository, by the settings of the commit that was indexed."""


def push_index(indexer: Indexer, origin: Remote) -> None:
    job, repository = indexer.job, repository_of(indexer.checkout)
    source = _source_branch(job, repository)
    target = job.inputs.branch or source
    for attempt in range(1, ATTEMPTS + 1):
        # Only a commit to the checkout's own branch makes git compare the checkout's files.
        with repository.refreshing() if target == source else nullcontext():
            tips = origin.fetch(source, target)
        if source not in tips:
            raise NothingToPush(f"origin has no branch {source}")
        message = job.inputs.commit_message
        if target != source:
            _check_claim(job, repository, source, tips.get(target))
            message += f"\n\nIndexed-Branch: {source}\nIndexed-Commit: {tips[source]}"
        if indexer.checkout.built:
            _refuse_outdated_build(job, indexer.checkout, source, tips[source])
        made = _make_commit(indexer, tips[source], tips.get(target), message, job.folder / f"attempt-{attempt}")
        job.result.index = None  # until a whole one is on the runner
        if not made.commit:
            job.result.headline = f"The index on {target} is up to date, so nothing was committed."
        elif origin.push(made.commit, target, (source, target), tips):
            job.result.headline = f"Committed the index to {target} as {made.commit[:7]}."
            job.result.commit, job.result.changed = made.commit, True
            # So that later steps see the index, and can push in their turn. Git refuses if an edit is in the way.
            if target == source and repository.ask("rev-parse", "HEAD") == tips[source]:
                repository.ask("merge", "--ff-only", "--no-autostash", made.commit)
        else:
            log("Somebody pushed meanwhile. Indexing the new commit.")
            time.sleep(random.uniform(0, (attempt - 1) / 2))  # or two runs could lose to each other in step
            continue
        job.result.index = _whole_index(indexer.checkout, made, made.commit or tips.get(target))
        return
    raise MdkcError(
        f"Could not push to {target}: somebody else pushed first, {ATTEMPTS} times in a row. "
        "The next run catches up. If other workflows push, put them in one concurrency group with this one."
    )


def _refuse_outdated_build(job: Job, checkout: Workspace, branch: str, tip: str) -> None:
    """We cannot build the site of another commit, so the branch's tip must be the one that was built."""
    if not differs_from_checkout(checkout, tip):
        return
    if job.event.is_pull_request and repository_of(checkout).ask("rev-parse", "HEAD") == os.environ["GITHUB_SHA"]:
        raise MdkcError(
            f"built: the site was not built from {branch}, but from its merge with the base branch. "
            "Give actions/checkout the input ref: ${{ github.head_ref }}."
        )
    raise BuildOutdated(f"{branch} has moved on since the site was built. Its next run reuses the replies")


def _make_commit(indexer: Indexer, source: str, parent: str | None, message: str, root: Path) -> _Attempt:
    job, checkout = indexer.job, indexer.checkout
    with staged_aside(repository_of(checkout), source, root):
        side = job.open(root, staged=True)
        path = index_path(side)
        old = open_committed(checkout, parent, path, root.with_name(f"{root.name}-parent"))
        index = Overlay(old, open_store(side.index))
        side = replace(side, open_index=index, repository=repository_of(side)._replace(other_checkout=checkout.root))
        if parent:
            restore_attributes(side, parent)
        # A build belongs with the checkout's own files, since untracked ones can be its sources too.
        workspace = replace(checkout, index=side.index, open_index=index) if checkout.built else side
        indexer.take(workspace, [] if parent == source else [checkout.index], staged=not checkout.built)
        indexer.build(workspace, staged=not checkout.built)
        write_attributes(repository_of(side), side.index)
        baseline = f"the index at {parent[:7]}" if parent else "an empty index"
        job.result.changes = write_changes(Snapshot(old), Snapshot(index), baseline, job.folder)
        if index.touched and isinstance(old, FileStore):
            index.complete()  # one file is committed whole
        return _Attempt(commit_index(side, index, parent, message, job.inputs.author), index, path)


def _whole_index(checkout: Workspace, made: _Attempt, commit: str | None) -> Path:
    """Find a place on the runner that holds the commit's index. Nothing is copied if the checkout has it."""
    if commit and has_index_of(checkout, commit, made.path):
        return checkout.index
    made.store.complete()
    return made.store.location


def _source_branch(job: Job, repository: Repository) -> str:
    """The branch that the workflow checked out, which need not be the event's."""
    event = job.event
    if event.is_pull_request and job.inputs.branch:
        raise NothingToPush(f"{job.inputs.branch} takes a pull request's changes once they are merged")
    if event.name == "merge_group":
        raise NothingToPush("a merge queue's branch takes no commits")
    if attached := repository.ask("symbolic-ref", "--quiet", "HEAD"):
        return attached.removeprefix("refs/heads/")
    if event.branch and (event.is_pull_request or repository.ask("rev-parse", "HEAD") == os.environ["GITHUB_SHA"]):
        return event.branch
    raise NothingToPush("a tag or a single commit is checked out, not a branch")


def _check_claim(job: Job, repository: Repository, source: str, parent: str | None) -> None:
    """Or a workflow that runs on every push would let each feature branch overwrite the default branch's index."""
    if parent and source != job.event.default_branch:
        owner = repository.ask("log", "-1", "--format=%(trailers:key=Indexed-Branch,valueonly)", parent)
        if owner != source:
            raise NothingToPush(f"{job.inputs.branch} does not hold the index of {source}")
