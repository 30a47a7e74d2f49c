"""Local state: one SQLite file and two locks. It can be deleted at any time."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from mdkc_action.errors import MdkcError

# Stamps and replies share a file because a stamp promises that its records' replies are in the journal.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply BLOB, failed INTEGER, redone_by TEXT);
CREATE TABLE IF NOT EXISTS harvested (blob TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stamps (
    store INTEGER, document TEXT, version INTEGER, source_blob TEXT, includes BLOB, chunker INTEGER, fingerprint TEXT,
    records INTEGER, paid INTEGER, unenriched INTEGER, without_context INTEGER, without_merge_key INTEGER,
    PRIMARY KEY (store, document)
) WITHOUT ROWID;
"""


class State:
    """Safe across threads. It connects on first use, so a worker process gets a connection of its own."""

    def __init__(self, folder: Path, read_only: bool = False) -> None:
        self.folder = folder
        self.read_only = read_only
        self._connection: sqlite3.Connection | None = None
        self._turn = threading.Lock()

    def __reduce__(self) -> tuple[type["State"], tuple[Path, bool]]:
        return State, (self.folder, self.read_only)

    def select(self, query: str, *values: Any) -> list[Any]:
        with self._turn, self._explained():
            return self._connect().execute(query, values).fetchall()

    def write(self, statement: str, rows: Iterable[Sequence[Any]]) -> None:
        if not self.read_only:
            with self._turn, self._explained(), self._connect() as transaction:
                transaction.executemany(statement, rows)

    def close(self) -> None:
        with self._turn:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def lock(self, name: str, deadline: float | None = None) -> Iterator[bool]:
        """Wait for other runs; False if the deadline came first. SQLite's lock is portable and dies with us."""
        if self.read_only and not os.access(self.folder / f"{name}.lock", os.W_OK):
            yield True
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            with self._explained():
                connection = stack.enter_context(closing(sqlite3.connect(self.folder / f"{name}.lock", timeout=0.1)))
                while not (held := _try_lock(connection)) and (deadline is None or time.monotonic() < deadline):
                    pass  # each try waits; short waits let Ctrl-C through
            yield held

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise MdkcError(
                f"{self.folder}: {error}. Make this folder writable, or delete it: it is a cache."
            ) from None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            file = self.folder / "state-1.sqlite"
            if self.read_only:
                self._connection = (os.access(file, os.W_OK) and _open(file)) or _open(":memory:")
            else:
                self.folder.mkdir(parents=True, exist_ok=True)
                with self.lock("setup"):  # SQLite does not wait its turn when it switches a new file to WAL
                    if not (connection := _open(file)):
                        file.unlink()
                    self._connection = connection or _open(file)
        assert self._connection
        return self._connection


def _open(file: Path | str) -> sqlite3.Connection | None:
    connection = sqlite3.connect(file, timeout=60, check_same_thread=False)
    try:
        connection.executescript(_SCHEMA)
    except sqlite3.DatabaseError as error:
        connection.close()
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            return None
        raise
    return connection


def _try_lock(connection: sqlite3.Connection) -> bool:
    try:
        connection.executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
