"""Local state: one database, and the locks. Only the replies that are in no index cannot be made again."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from mdkc_action.cache.database import Database
from mdkc_action.cache.journal import Journal
from mdkc_action.errors import MdkcError

# Stamps and replies share a file because a stamp promises that its records' replies are in the journal.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS replies (
    key TEXT, variant BLOB, reply BLOB, quoted TEXT, seen INTEGER, redone_by TEXT, UNIQUE (key, variant)
);
CREATE TABLE IF NOT EXISTS speeds (model TEXT PRIMARY KEY, seconds REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS imported (blob TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS stamps (
    store INTEGER, document TEXT, stamp BLOB, PRIMARY KEY (store, document)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS source_facts (path TEXT PRIMARY KEY, inputs TEXT, marked TEXT, facts BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS recognition (only INTEGER PRIMARY KEY, inputs TEXT, found BLOB);
"""


class LocalState:
    """Use it in a `with` block."""

    def __init__(self, folder: Path, read_only: bool = False) -> None:
        self._folder, self.read_only = folder, read_only
        self.database = Database(folder / "state-2.sqlite", _SCHEMA, read_only, precious=True)
        self.journal = Journal(self.database)
        self._held: set[str] = set()

    def __enter__(self) -> Self:
        if not self.read_only and (old := self._folder / "state-1.sqlite").exists():
            self._take_version_1_replies(old)
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @contextmanager
    def lock(self, name: str, deadline: float | None = None) -> Iterator[None]:
        """Wait for other runs, or raise `LockedError` at the deadline. SQLite's lock is portable and dies with us."""
        file = self._folder / f"{name}.lock"
        with ExitStack() as stack:
            if name not in self._held and (not self.read_only or os.access(file, os.W_OK)):
                database = stack.enter_context(closing(Database(file, "PRAGMA journal_mode = MEMORY")))
                stack.enter_context(database.transaction(deadline))
                self._held.add(name)
                stack.callback(self._held.remove, name)
            yield

    def _take_version_1_replies(self, file: Path) -> None:
        """Version 1.0.0 kept its journal in another file, and did not note what each reply quotes."""
        if self.database.select("PRAGMA user_version") == [(0,)]:
            rows = []
            with closing(Database(file, "", read_only=True)) as old, suppress(MdkcError):
                rows = old.select("SELECT key, reply FROM replies")
            with self.database.transaction() as connection:
                connection.executemany("INSERT OR IGNORE INTO replies VALUES (?, x'', ?, NULL, 0, NULL)", rows)
                connection.execute("PRAGMA user_version = 1")
