"""The commands that feed a store: `diff` and `sync`."""

import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mdkc_action.cli.options import EmbeddingOptions, Location
from mdkc_action.cli.output import progress_bar, say, say_json, warn
from mdkc_action.errors import MdkcError

if TYPE_CHECKING:
    from mdkc_action.index.diff import DocumentDiff
    from mdkc_action.index.snapshot import Snapshot
    from mdkc_action.workspace import Workspace

_URL = "postgresql://USER@HOST/DATABASE, http://HOST:6333 for a Qdrant server, or qdrant:FOLDER."


def diff_command(
    location: Location,
    old: Annotated[str, typer.Argument(help="A revision, REVISION:PATH, or an index's file, folder or URL.")],
    new: Annotated[str | None, typer.Argument(help="The same. Default: the current index.")] = None,
    stat: Annotated[bool, typer.Option("--stat", help="Count the changes, for a person to read.")] = False,
) -> None:
    """Print what changed between two indexes, as JSONL."""
    from mdkc_action.index.diff import diff_indexes

    workspace = location.open_to_read()
    with open_side(workspace, old) as before, open_side(workspace, new) as after:
        before.refuse_outer_folder(old)
        if new:
            after.refuse_outer_folder(new)
        if after.name and not after.store:  # as a feed, that would empty somebody's store
            raise MdkcError(f"{after.name}: no index there. Name a revision that has one, or give REVISION:PATH.")
        if before.name and not before.store:
            warn(f"{before.name}: no index there, so every chunk is new.")
        (_print_stat if stat else _print_feed)(diff_indexes(before, after))


def open_side(workspace: "Workspace", name: str | None) -> AbstractContextManager["Snapshot"]:
    from mdkc_action.index.reader import list_documents, open_store
    from mdkc_action.index.snapshot import Snapshot, on_disk, open_revision
    from mdkc_action.remote.opening import mirror_of

    if name is None:
        list_documents(store := workspace.store())
        return nullcontext(on_disk(store, workspace.repository, workspace.index_in_repository))
    if name == os.devnull:
        return nullcontext(Snapshot())
    if mirror := mirror_of(name):
        if warning := mirror.refresh():
            warn(warning)
        return nullcontext(Snapshot(open_store(mirror.file)))
    revision, _, path = name.partition(":")
    repository = workspace.repository
    if repository and repository.ask("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}"):
        if not (index := Path(path).as_posix() if path else workspace.index_in_repository):
            raise MdkcError(f"{name}: the current index is outside the repository. Give {name}:PATH.")
        return open_revision(repository, revision, index)
    if not name or not (location := Path(name).absolute()).exists():
        advice = "Check the name; a shallow clone has to fetch the revision first."
        raise MdkcError(f"{name or repr(name)}: neither a revision nor an index file or folder. {advice}")
    if not (store := open_store(location)).versions() and location.is_dir() and any(location.iterdir()):
        raise MdkcError(f"{name}: not an index. Name a .jsonl file, or a folder such as .mdkc/chunks.")
    return nullcontext(Snapshot(store))


def _print_feed(diffs: Iterable["DocumentDiff"]) -> None:
    import shutil
    from tempfile import SpooledTemporaryFile

    # A damaged index gives no feed at all: a consumer would take half of one for the whole.
    with SpooledTemporaryFile(1 << 24) as spool:
        for diff in diffs:
            diff.write_feed(spool)
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout.buffer)


def _print_stat(diffs: Iterable["DocumentDiff"]) -> None:
    from mdkc_action.index.diff import Stat
    from mdkc_action.messages import count

    total = Stat()
    for diff in diffs:
        total.add(diff)
        say(f"{diff.path}: {Stat().add(diff)}")
    if total.documents:
        say(f"{count(total.documents, 'document')}: {total}; {count(total.added + total.changed, 'chunk')} to embed")
    else:
        say("No changes")


def sync_command(
    location: Location,
    options: EmbeddingOptions,
    url: Annotated[str, typer.Argument(help=_URL)],
    namespace: Annotated[str, typer.Option(metavar="NAME", help="This repository's share of the store.")],
    collection: Annotated[str, typer.Option(metavar="NAME", help="The collection or table.")] = "mdkc_chunks",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the changes; write and embed nothing.")] = False,
    allow_mass_delete: Annotated[
        bool, typer.Option("--allow-mass-delete", help="Go on even if over half of the rows would go.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as one JSON object.")] = False,
) -> None:
    """Make a Qdrant or pgvector store equal to the index."""
    from mdkc_action.index.reader import list_documents
    from mdkc_action.search.vectors import Embeddings
    from mdkc_action.sinks.address import parse_address
    from mdkc_action.sinks.sink import Destination
    from mdkc_action.sinks.sync import open_sink, sync

    address, workspace = parse_address(url), location.open_to_read(**vars(options))
    store = workspace.store()
    list_documents(store)  # with no index, say so before a store is made
    embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
    destination = Destination(collection, namespace, embeddings.name)
    with progress_bar() as progress, closing(embeddings), open_sink(address, destination, dry_run) as sink:
        synced = sync(store, sink, embeddings, dry_run, allow_mass_delete, progress)
    if as_json:
        say_json(vars(synced))
    else:
        say(synced.summary())
