"""Git's merge driver for index files: merge the sources that the records name, and chunk the result. No calls."""

import tempfile
from pathlib import Path
from typing import NamedTuple, TypeVar

from mdkc_action.cache.journal import Reply
from mdkc_action.cache.state import LocalState
from mdkc_action.config.settings import Settings
from mdkc_action.enrich.reuse import KnownReplies, newest_first, replies_in
from mdkc_action.errors import DocumentError, MdkcError, UnavailableError
from mdkc_action.index.jsonl import encode, parse_lines
from mdkc_action.index.layout import file_of, is_built_page
from mdkc_action.index.record import CHUNKER, Record
from mdkc_action.index.single import STRAY, FileStore
from mdkc_action.pipeline.document import build_document, front_reader, parse_source, place_again
from mdkc_action.pipeline.records import agreed_records
from mdkc_action.pipeline.sites import find_sites
from mdkc_action.repo.git import Repository
from mdkc_action.repo.process import GitError
from mdkc_action.repo.source import GitSource, TextSource
from mdkc_action.workspace import Workspace, open_workspace

Value = TypeVar("Value")

_NOTHING_AGREED = b"This page will be indexed again by the next run of mdkc-index."


class Sides(NamedTuple):
    base: list[Record]
    ours: list[Record]
    theirs: list[Record]


class _CannotMerge(Exception):
    """The next ordinary run has to finish this document."""


def merge_files(base: Path, ours: Path, theirs: Path, path: str) -> list[str]:
    """Leave the result in `ours`. Returns the documents whose records are valid but stale."""
    try:
        workspace = open_workspace()
    except MdkcError:  # the settings file can be in conflict too
        workspace = None
    stores = [FileStore(file, {}) for file in (base, ours, theirs)]
    documents = sorted({document for store in stores for document in store.versions()})
    # One document's own file: after a rename, its three versions give it different paths.
    own = max((document for document in documents if path.endswith(f"/{file_of(document)}")), key=len, default=None)
    stale = []
    for document in documents:
        if document == STRAY or own not in (None, document):
            stores[1].remove(document)
            continue
        versions = [store.location.read_bytes() if own else store.read(document) for store in stores]
        if versions[2] in versions[:2] and not own:
            continue
        sides = Sides(*(parse_lines(version, path).records for version in versions))
        if workspace:
            with LocalState(workspace.state_dir) as state:
                state.journal.add_missing(_replies(sides))
        try:
            records = sides.theirs if versions[0] == versions[1] and not own else _merge(workspace, document, sides)
        except (_CannotMerge, DocumentError, UnavailableError, GitError):
            records = _unfinished(sides, document, needs_record=bool(own))
            stale.append(document)
        stores[1].write(document, encode(records))
    stores[1].commit()
    return stale


def _replies(sides: Sides) -> list[Reply]:
    base = {reply.identity() for reply in replies_in(sides.base)}
    return newest_first(replies_in(sides.ours) + replies_in(sides.theirs), base)


def _unfinished(sides: Sides, document: str, needs_record: bool) -> list[Record]:
    """Git will commit this in a rebase, whichever side the user keeps, so it holds only what the two agree on."""
    records = agreed_records([sides.ours, sides.theirs], sides.base, document) if sides.ours and sides.theirs else []
    if records or not needs_record:
        return records
    # A driver cannot delete its file, and an empty one would count as truncated.
    source = TextSource("page.md", _NOTHING_AGREED)
    parsed = parse_source(source.path, source, Settings(), find_sites(source, Settings()))
    parsed = parsed._replace(
        page=parsed.page._replace(borrowed_title=""), provenance=parsed.provenance._replace(path=document)
    )
    return [
        record | {"source_blob": "0" * 40, "built": is_built_page(document)}
        for record in build_document(parsed, Settings())
    ]


def _merge(workspace: Workspace | None, document: str, sides: Sides) -> list[Record]:
    if not (workspace and workspace.repository and sides.ours and sides.theirs) or is_built_page(document):
        raise _CannotMerge
    repository, settings = workspace.repository, workspace.settings
    ours, theirs = sides.ours[0], sides.theirs[0]
    base = sides.base[0] if sides.base else None
    if max(ours["chunker"], theirs["chunker"]) > CHUNKER:
        raise _CannotMerge
    # Git has not merged the sites' configurations yet. Ours will do, if it explains each side that has moved the page.
    with LocalState(workspace.state_dir) as state:
        sites = find_sites(GitSource(repository, repository.staged_files()), settings, state.database)
    moved = [side for side in (ours, theirs) if not base or side["fingerprint"] != base["fingerprint"]]
    for side in moved or [ours]:
        read = front_reader(GitSource(repository, {document: side["source_blob"]}), document)
        if not place_again(document, side["fingerprint"], bool(side["includes"]), read, settings, sites):
            raise _CannotMerge

    included = [{one["path"]: one["blob"] for one in side[0]["includes"]} if side else {} for side in sides]
    blobs: dict[str, str | None] = {}
    for name in included[1].keys() | included[2].keys():
        mine, other = (side.get(name, (included[1] | included[2])[name]) for side in included[1:])
        blobs[name] = _pick(included[0].get(name, "new"), mine, other)
    blobs[document] = _merge_sources(
        repository, base and base["source_blob"], ours["source_blob"], theirs["source_blob"]
    )
    source = GitSource(repository, {name: blob for name, blob in blobs.items() if blob})
    parsed = parse_source(document, source, settings, sites)
    if not parsed.page.chunks or not blobs.keys() >= set(parsed.page.includes):
        raise _CannotMerge

    with LocalState(workspace.state_dir) as state:
        return build_document(parsed, settings, KnownReplies(_replies(sides), state.journal))


def _pick(base: Value, ours: Value, theirs: Value) -> Value:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    raise _CannotMerge


def _merge_sources(repository: Repository, base: str | None, ours: str, theirs: str) -> str:
    """The blob id of the document as git will merge it."""
    if len({base, ours, theirs}) < 3:
        return _pick(base or "", ours, theirs)
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for number, blob in enumerate((ours, base, theirs)):
            if not blob or not blob.isalnum():
                raise _CannotMerge
            files.append(file := Path(folder, str(number)))
            file.write_bytes(repository.read_blob(blob))
        merged = repository.run("merge-file", "-p", *map(str, files))
    return repository.run("hash-object", "-w", "--stdin", stdin=merged).decode().strip()
