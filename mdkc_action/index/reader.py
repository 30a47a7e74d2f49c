"""The one reader. It refuses a conflicted or truncated index by name."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from mdkc_action.errors import DamagedIndexError, MdkcError
from mdkc_action.index.folder import FolderStore
from mdkc_action.index.jsonl import encode, is_ours, parse_document, refuse_foreign
from mdkc_action.index.layout import SUFFIX, TEMPORARY, Elsewhere, Store
from mdkc_action.index.record import Record
from mdkc_action.index.replacing import replacing
from mdkc_action.index.single import FileStore


def open_store(location: Path, elsewhere: Elsewhere | None = None) -> Store:
    single = location.name.lower().endswith(SUFFIX)
    if location.exists() and location.is_dir() == single:
        raise MdkcError(f"{location}: an index is a folder, or a file whose name ends in .jsonl. Choose another path.")
    return FileStore(location, elsewhere or {}) if single else FolderStore(location, elsewhere or {})


def list_documents(store: Store) -> dict[str, int]:
    """Each document and its version. Having no index at all is an error."""
    versions = store.versions()
    if not versions and not store.location.exists():
        raise MdkcError(f"{store.location}: no index here. Run mdkc-index to build one, or name one with --index.")
    return versions


def read_document(store: Store, document: str) -> list[Record]:
    data = store.read(document)
    records, damage = parse_document(data, document, store.file(document))
    if damage and (records or is_ours(data) or isinstance(store, FileStore)):
        raise DamagedIndexError(f"{store.file(document)}: {damage}. Run mdkc-index to repair it.")
    return records


def read_index(store: Store) -> Iterator[Record]:
    """Every record, by path and position, one document in memory at a time."""
    for document in sorted(list_documents(store)):
        yield from read_document(store, document)


def export_to_file(store: Store, file: Path) -> None:
    """Write the whole index as one JSONL stream. A damaged index gives no output at all, rather than a part."""
    if file.is_file():
        with file.open("rb") as existing:
            refuse_foreign(existing, str(file))
    elif file.exists():  # a pipe or a device is written to, never replaced
        with file.open("wb") as stream:
            return export_to_stream(store, stream)
    file.parent.mkdir(parents=True, exist_ok=True)
    with replacing(file.resolve(), f"{file.resolve()}{TEMPORARY}{os.getpid()}") as replacement:
        _write(store, replacement)


def export_to_stream(store: Store, stream: IO[bytes]) -> None:
    import shutil
    import tempfile

    with tempfile.SpooledTemporaryFile(1 << 25) as spool:
        _write(store, spool)
        spool.seek(0)
        shutil.copyfileobj(spool, stream)


def _write(store: Store, stream: IO[bytes]) -> None:
    for document in sorted(list_documents(store)):
        stream.write(encode(read_document(store, document)))
