"""A SQLite file that holds nothing which cannot be made again."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mdkc_action.errors import MdkcError

_WAIT_SECONDS = 600  # another process may be making its first build


class DiscardedError(MdkcError):
    """The file was damaged and is now gone, so a second try starts clean."""


class Database:
    def __init__(self, file: Path, schema: str) -> None:
        self._file, self._schema = file, schema
        self._connection: sqlite3.Connection | None = None

    def select(self, query: str, values: Sequence[Any] = ()) -> list[Any]:
        with self._using() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with self._using() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._connection is None:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._connection = sqlite3.connect(self._file, timeout=_WAIT_SECONDS, check_same_thread=False)
                self._connection.executescript(self._schema)
            yield self._connection
        except sqlite3.DatabaseError as error:
            self.close()
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise MdkcError(f"{self._file}: {error}. Check that its folder can be written to.") from None
            self._file.unlink(missing_ok=True)
            raise DiscardedError(f"{self._file}: was damaged, and has been deleted. Run the command again.") from None
