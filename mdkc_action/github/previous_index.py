"""Indexes that earlier runs uploaded. Each is checked before anything in it is used."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.github.api import Unavailable
from mdkc_action.github.artifacts import download, list_artifacts, live_on
from mdkc_action.github.job import Job
from mdkc_action.index.layout import Store
from mdkc_action.index.single import STRAY, FileStore
from mdkc_action.index.validation import valid_record

INDEX_FILE = "index.jsonl"


class PreviousIndex(NamedTuple):
    store: Store
    description: str


def fetch_previous_indexes(job: Job) -> list[PreviousIndex]:
    """Download the default branch's and this branch's, the nearest last."""
    name, branches = job.inputs.artifact_name, job.event.trusted_branches
    try:
        # Never this run's own: a second attempt would find nothing changed, and its feed would be empty.
        listed = [one for one in list_artifacts(name) if str(one.run.id) != os.environ["GITHUB_RUN_ID"]]
    except Unavailable as error:
        job.result.say("warning", f"No earlier artifact was reused: {error}")
        return []
    artifacts = [artifact for branch in branches for artifact in live_on(branch, listed)[:1]]
    if not artifacts:
        job.result.expired = next((str(one) for one in listed if one.run.head_branch in branches), "")
        if not job.result.expired:
            reason = f"{' or '.join(branches)} has none named {name}. This is the first run, or they are gone."
            job.result.say("notice", f"No earlier artifact was reused: {reason}")
    indexes = []
    for artifact in artifacts:
        file = job.folder / f"earlier-{artifact.id}.jsonl"
        try:
            download(artifact, INDEX_FILE, file)
            indexes.append(PreviousIndex(_open_checked(file), str(artifact)))
        except Unavailable as error:
            job.result.say("warning", f"Could not reuse {artifact}: {error}")
    return indexes


def check_records(file: Path) -> None:
    """Hold every line against the record's schema."""
    with file.open("rb") as lines:
        _check_lines(lines)


def _open_checked(file: Path) -> FileStore:
    """Make sure that a download is an index that we know.

    The schema is held against its first and last documents. The pipeline checks the rest as it does a committed index.
    """
    store = FileStore(file, {})
    try:
        documents = list(store.versions())
    except MdkcError:
        raise Unavailable("it is not an index that this version knows.") from None
    if STRAY in documents:
        raise Unavailable("it has a line that is not a record.")
    for document in documents[:1] + documents[-1:]:
        _check_lines(store.read(document).removesuffix(b"\n").split(b"\n"))
    return store


def _check_lines(lines: Iterable[bytes]) -> None:
    with suppress(MdkcError):
        if all(valid_record(line, INDEX_FILE) for line in lines):
            return
    raise Unavailable("it has a line that is not a record.")
