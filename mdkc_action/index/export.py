"""The whole index as one JSONL stream. A damaged index gives no output at all, rather than a part."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO

from mdkc_action.index.jsonl import encode, refuse_foreign
from mdkc_action.index.layout import TEMPORARY, Store, replacing
from mdkc_action.index.reader import list_documents, read_document


def export_to_file(store: Store, file: Path) -> None:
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
    with tempfile.SpooledTemporaryFile(1 << 25) as spool:
        _write(store, spool)
        spool.seek(0)
        shutil.copyfileobj(spool, stream)


def _write(store: Store, stream: IO[bytes]) -> None:
    for document in sorted(list_documents(store)):
        stream.write(encode(read_document(store, document)))
