"""Find replies that git has and the index has not: in HEAD, in an index at another path, or in earlier commits."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, groupby

from mdkc_action.cache.journal import Journal, Reply
from mdkc_action.enrich.reuse import replies_in
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.index.jsonl import is_ours, parse_line
from mdkc_action.index.layout import SUFFIX, document_in, file_of, is_index_file
from mdkc_action.index.record import CHUNKER, Record
from mdkc_action.pipeline.document import ParsedDocument
from mdkc_action.pipeline.origin import ParsedDocuments
from mdkc_action.pipeline.plan import Plan
from mdkc_action.pipeline.switching import replies_for_successor
from mdkc_action.repo.git import FileVersion, Repository
from mdkc_action.repo.process import Blob, GitError

_ReadReplies = Callable[[list[Record]], list[Reply]]

_COMMITS = 2000
_BYTES = 50_000_000  # of old versions in one run. Each is read only once in a clone, so the next run reads on


def import_replies(plan: Plan, journal: Journal, parsed: ParsedDocuments) -> None:
    """Searching history takes time, so with no model it is done only for documents that are new to the index."""
    repository, settings = plan.workspace.repository, plan.workspace.settings
    if not repository or not (plan.stale or settings.model):
        return
    # Only a run whose index starts empty, as a shard's does, has to look for the source's records in history.
    successors = plan.origin.successors(plan.source.paths()) if plan.is_built and not plan.indexed else {}
    successors = {old: new for old, new in successors.items() if new in plan.stale}
    read = partial(_replies_for_today, plan, parsed, successors)
    _import_uncommitted(repository, plan, journal, read)
    if settings.model:
        pending = (path for path, stamp in plan.stamps.items() if not plan.options.in_hook and stamp.pending(settings))
        _import_earlier(repository, plan, journal, read, {*plan.stale, *pending, *successors})
    elif journal.size() or not plan.indexed:
        _import_earlier(repository, plan, journal, read, {*plan.stale, *successors} - plan.indexed.keys())


def carried_replies(records: list[Record], parsed: ParsedDocument) -> list[Reply]:
    """The replies in an older chunker's records of a document, under the keys of its chunks now."""
    from mdkc_action.enrich.upgrade import Change, carry_over

    blobs = {include["path"]: include["blob"] for include in parsed.provenance.includes}
    has_same_includes = all(blobs.get(one["path"], one["blob"]) == one["blob"] for one in records[0]["includes"])
    is_same_source = has_same_includes and all(one["source_blob"] == parsed.provenance.source_blob for one in records)
    return carry_over(records, parsed.page, Change.CHUNKER if is_same_source else Change.CHUNKER_AND_EDIT)


def _replies_for_today(
    plan: Plan, parsed: ParsedDocuments, successors: Mapping[str, str], records: list[Record]
) -> list[Reply]:
    """One document's replies. An older chunker's are also moved to the chunks that the document has now."""
    replies, path = replies_in(records), records[0]["path"]
    if replies and path in successors:
        replies += replies_for_successor(records, plan.origin, successors[path])
    elif (
        replies
        and records[0]["chunker"] < CHUNKER
        and (path in plan.stale or path in plan.indexed)
        and path not in plan.orphans
    ):
        with suppress(DocumentError, UnavailableError):
            document = parsed.get(path, plan.origin)
            parsed.hold(document)
            replies += carried_replies(records, document)
    return replies


def _import_uncommitted(repository: Repository, plan: Plan, journal: Journal, read: _ReadReplies) -> None:
    """Journal the replies that HEAD or the staging area has and the working tree may have lost."""
    index, changed = plan.workspace.index_in_repository or "", plan.status.versions
    blobs = {blob for path, versions in changed.items() if is_index_file(path, index) for blob in versions}
    for blob in sorted(journal.not_imported(blobs)):
        with suppress(GitError), repository.open_blob(blob) as content:
            _import(content, blob, journal, read)


def _import_earlier(
    repository: Repository, plan: Plan, journal: Journal, read: _ReadReplies, documents: Collection[str]
) -> None:
    """Journal the replies that these documents, and deleted ones, once had. Nothing is fetched for it."""
    if not documents:
        return
    index = plan.workspace.index_in_repository or ""
    versions = [version for version in _versions(repository, plan, index) if _may_help(version, documents)]
    unread = journal.not_imported({version.blob for version in versions})
    new = set(documents) - plan.indexed.keys()
    seen, foreign, room = set(), set(), _BYTES
    with suppress(GitError):  # a partial clone that lacks one version lacks the older ones too
        for path, blob, _ in versions:
            # A moved index is read whole, however large it is.
            is_needed = path not in seen and path != index and _holds_any(path, new)
            seen.add(path)
            if blob not in unread or path in foreign or (room <= 0 and not is_needed):
                continue
            unread.remove(blob)
            with repository.open_blob(blob, may_fetch=False) as content:
                if (is_needed or content.size <= _BYTES) and not _import(content, blob, journal, read):
                    foreign.add(path)
                room -= 0 if is_needed else content.size


def merge_base_replies(plan: Plan) -> set[bytes]:
    """The identities of the replies that conflicted index files had before the two sides parted."""
    repository, index = plan.workspace.repository, plan.workspace.index_in_repository
    identities: set[bytes] = set()
    for path, blob in plan.status.unmerged.items():
        if repository and index and blob and is_index_file(path, index):
            with suppress(GitError), repository.open_blob(blob) as content:
                identities.update(reply.identity() for page in _pages(content.lines()) for reply in replies_in(page))
    return identities


def _versions(repository: Repository, plan: Plan, index: str) -> list[FileVersion]:
    """Every tracked file that may be an index and is not in use, and then the earlier versions, the newest first."""
    in_use = {f"{index}/{file_of(document)}" for document in plan.indexed} | {index}
    tracked = [path for path in plan.source.paths() if path.endswith(SUFFIX) and path not in in_use]
    changed = plan.status.versions
    versions = [FileVersion(path, plan.source.blob(path) or "", False) for path in tracked if path not in changed]
    versions += [
        FileVersion(path, blob, True)
        for path, blobs in changed.items()
        if path.endswith(SUFFIX)
        for blob in sorted(blobs)
    ]
    return versions + repository.versions_in_history(f"*{SUFFIX}", _COMMITS)


def _may_help(version: FileVersion, documents: Collection[str]) -> bool:
    return version.is_last or _holds_any(version.path, documents)


def _holds_any(file: str, documents: Collection[str]) -> bool:
    """Whether a file's name allows it to hold one of these documents, in either layout and in any folder."""
    if not (document := document_in(file)):
        return bool(documents)
    folders = document.split("/")
    return any("/".join(folders[depth:]) in documents for depth in range(len(folders)))


def _import(content: Blob, blob: str, journal: Journal, read: _ReadReplies) -> bool:
    """Returns whether the file is an index."""
    start = content.read(1 << 16)
    if is_index := is_ours(start):
        *lines, unfinished = start.split(b"\n")
        rest = content.lines()
        for page in _pages(chain(lines, [unfinished + next(rest, b"")], rest)):
            journal.add_missing(read(page))
    journal.mark_imported(blob)
    return is_index


def _pages(lines: Iterator[bytes]) -> Iterator[list[Record]]:
    records = filter(None, (parse_line(line, "an earlier index") for line in lines))
    return (list(page) for _, page in groupby(records, key=lambda record: record["path"]))
