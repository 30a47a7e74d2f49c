"""What each mode does with the index."""

from dataclasses import replace
from pathlib import Path

from mdkc_action.combine import part_name
from mdkc_action.errors import MdkcError
from mdkc_action.github.api import has_artifacts
from mdkc_action.github.commit import BuildOutdated, NothingToPush, push_index
from mdkc_action.github.indexer import Indexer
from mdkc_action.github.job import Job, repository_of
from mdkc_action.github.previous_index import INDEX_FILE, PreviousIndex, fetch_previous_indexes
from mdkc_action.github.remote import Remote
from mdkc_action.github.result import write_changes
from mdkc_action.github.site_files import publish_site
from mdkc_action.github.tree import index_path, open_committed
from mdkc_action.index.overlay import Overlay
from mdkc_action.index.reader import open_store
from mdkc_action.index.snapshot import Snapshot, open_revision
from mdkc_action.messages import count
from mdkc_action.update import check
from mdkc_action.workspace import Workspace


def run_mode(job: Job) -> None:
    inputs, checkout = job.inputs, job.open(job.inputs.working_directory)
    repository, indexer = repository_of(checkout), Indexer(job, checkout)
    if inputs.branch and repository.ask("check-ref-format", f"refs/heads/{inputs.branch}") is None:
        raise MdkcError(f"branch: {inputs.branch} is not a name that git allows. Choose one such as docs-index.")
    if Path(inputs.working_directory).resolve() != checkout.root:
        job.result.say("notice", "The whole repository is indexed. To index one folder, set include in mdkc.toml.")
    _take_replies(job, checkout)

    if inputs.mode == "check":
        _check(job, checkout)
    elif job.event.outsider:
        _preview(indexer, f"this change comes from {job.event.outsider}")
    elif inputs.mode == "artifact" or inputs.shard:
        _upload(indexer)
    elif inputs.mode == "write":
        _write(indexer)
    else:
        try:
            push_index(indexer, Remote(repository, inputs.token))
        except NothingToPush as reason:
            _preview(indexer, str(reason))
        except BuildOutdated as reason:
            _keep_replies(indexer, str(reason))
    if inputs.publish and not job.result.report.stale:
        publish_site(indexer)


def _take_replies(job: Job, checkout: Workspace) -> None:
    for source in filter(None, map(str.strip, job.inputs.replies_from.splitlines())):
        from mdkc_action.publish.earlier_replies import take_replies

        if note := take_replies(checkout, job.inputs.options, source):
            job.result.say("notice", note.removeprefix("--"))


def _check(job: Job, checkout: Workspace) -> None:
    # An outsider has no key to enrich with.
    report = check(checkout, job.inputs.options, job.inputs.require_enriched and not job.event.outsider)
    job.result.report, job.result.index, job.result.changed = report, checkout.index, bool(report.stale)
    job.result.headline = "The committed index is up to date."
    if report.stale:
        job.result.headline = f"{count(len(report.stale), 'page')} stale. Run mdkc-index, and commit the index."


def _write(indexer: Indexer) -> None:
    job, checkout = indexer.job, indexer.checkout
    index = index_path(checkout)
    indexer.build(checkout)
    with open_revision(repository_of(checkout), "HEAD", index) as old:
        job.result.changes = write_changes(old, Snapshot(checkout.store()), "the committed index", job.folder)
    job.result.changed = bool(job.result.changes.stat.documents)
    job.result.headline = f"The index is in the working tree, at {index}."


def _upload(indexer: Indexer) -> None:
    job, shard = indexer.job, indexer.job.inputs.share
    job.result.changed = _build_aside(indexer, f"{part_name(shard)}.jsonl" if shard else INDEX_FILE, paying=True)
    job.result.upload = job.inputs.artifact_name + (f"-{part_name(shard)}" if shard else "")
    job.result.headline = f"The {'part' if shard else 'index'} is uploaded as the artifact {job.result.upload}."


def _preview(indexer: Indexer, reason: str) -> None:
    _build_aside(indexer, INDEX_FILE, paying=False)
    indexer.job.result.headline = f"A preview only. Nothing was committed or uploaded, because {reason}."


def _keep_replies(indexer: Indexer, reason: str) -> None:
    """Index the build, so that its site can be published. The step after this one uploads the replies."""
    _build_aside(indexer, INDEX_FILE, paying=has_artifacts())
    indexer.job.result.headline = f"Nothing was committed, because {reason}."


def _build_aside(indexer: Indexer, name: str, paying: bool) -> bool:
    """Build one file outside the checkout, from every index that is to be had. True if it differs from the last."""
    job, checkout, shard = indexer.job, indexer.checkout, indexer.job.inputs.share
    previous = _previous_indexes(job, checkout)
    (file := job.folder / name).touch()  # with no documents there is still a file to upload
    others = [one.store.location for one in previous]
    # A part holds its shard's documents alone, so only a whole index can start as the last artifact.
    starts_as_last = bool(previous) and job.inputs.mode == "artifact" and not shard
    index = Overlay(previous[-1].store if starts_as_last else open_store(file), open_store(file))
    aside = replace(checkout, index=file, open_index=index)
    indexer.take(aside, others[:-1] if starts_as_last else others, on_tie=not starts_as_last)
    indexer.take(aside, [checkout.index])
    (indexer.build if paying else indexer.preview)(aside)

    described = "the committed index" if checkout.index.exists() else "an empty index"
    old, baseline = previous[-1] if previous else PreviousIndex(checkout.store(), described)
    job.result.changes = write_changes(Snapshot(old), Snapshot(index), baseline, job.folder, shard)
    index.complete()
    return bool(job.result.changes.stat.documents)


def _previous_indexes(job: Job, checkout: Workspace) -> list[PreviousIndex]:
    """Where this mode keeps the index, apart from the checkout."""
    if job.inputs.mode == "artifact":
        return fetch_previous_indexes(job)
    branch = job.inputs.branch
    if not branch or not (tip := Remote(repository_of(checkout), job.inputs.token).fetch(branch).get(branch)):
        return []
    store = open_committed(checkout, tip, index_path(checkout), job.folder / "branch")
    return [PreviousIndex(store, f"the index on {branch}")]
