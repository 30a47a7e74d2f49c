"""The search store: a copy of the index in SQLite, with FTS5 tables over its words."""

import hashlib
import os
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from mdkc_action import __version__
from mdkc_action.cache.database import Database
from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import Store
from mdkc_action.index.reader import list_documents, read_document
from mdkc_action.index.record import Record
from mdkc_action.messages import Progress, no_progress
from mdkc_action.parallel import map_on_cores
from mdkc_action.search.card import Card, make_card
from mdkc_action.search.filing import (
    LAYOUT,
    POSITION_BITS,
    SCHEMA,
    ChunkEntry,
    Documents,
    Filing,
    document_of,
    listed,
    within,
)

if TYPE_CHECKING:
    from mdkc_action.search.vectors_in_memory import VectorsInMemory

_PAGE = 512  # rows
_MOST_WITH_ONE_NEED = 0.9  # a small model gives nearly every chunk the same need, and its exceptions are noise


class Catalog:
    def __init__(self, folder: Path, index: Path) -> None:
        self._family = f"search-{hashlib.sha256(os.fsencode(index)).hexdigest()[:16]}"
        self._file = folder / f"{self._family}-{__version__}-{LAYOUT}-{unicodedata.unidata_version}.sqlite"
        self.database = Database(self._file, SCHEMA)
        self.vectors: VectorsInMemory | None = None
        """Its chunks' vectors, where a program that searches many times keeps them in memory."""

    def close(self) -> None:
        """Close the file. The next use opens it again."""
        self.database.close()

    def recall(self, name: str) -> str | None:
        return next(
            (value for (value,) in self.database.select("SELECT value FROM notes WHERE name = ?", [name])), None
        )

    def remember(self, name: str, value: str) -> None:
        self.database.write("REPLACE INTO notes VALUES (?, ?)", [(name, value)])

    def followed(self) -> str | None:
        """The signature of the index that this is a copy of."""
        return self.recall("followed")

    def revision(self) -> str | None:
        """It changes whenever a row may have come to stand for another chunk."""
        return self.recall("revision")

    def copy_to(self, other: "Catalog") -> None:
        """Make another catalog, which nothing has open, the same as this one."""
        try:
            with closing(sqlite3.connect(self._file)) as own, closing(sqlite3.connect(other._file)) as copy:
                own.backup(copy)
        except sqlite3.DatabaseError as error:
            raise MdkcError(f"{other._file}: {error}. Free some space, or set TMPDIR to another folder.") from None

    def follow(self, store: Store, signature: str, progress: Progress = no_progress, all_cores: bool = False) -> None:
        """Catch up with the index, reading only the documents that changed. `signature` was taken beforehand."""
        if self.followed() == signature:
            return
        versions = list_documents(store)
        with self.database.transaction() as connection:
            known = dict(connection.execute("SELECT path, file_version FROM documents"))
            changed = sorted(path for path, version in versions.items() if known.get(path) != version)
            filing = Filing(connection)
            for path in sorted(known.keys() - versions.keys()):
                filing.remove(path)
            cards = map_on_cores(partial(_read_card, store), changed, all_cores)
            for done, (path, card) in enumerate(zip(changed, cards, strict=True), 1):
                filing.remove(path)
                if card:
                    filing.add(path, versions[path], card)
                progress("Reading the index", done, len(changed))
            filing.finish(optimise=len(changed) * 2 > len(versions))
            connection.execute("REPLACE INTO notes VALUES ('followed', ?)", (signature,))
            connection.execute("REPLACE INTO notes VALUES ('revision', hex(randomblob(16)))")
        for other_version in set(self._file.parent.glob(f"{self._family}-*.sqlite")) - {self._file}:
            with suppress(OSError):  # on Windows, while it is open
                other_version.unlink()

    def load(self, documents: Iterable[tuple[str, list[Record]]]) -> None:
        """Fill an empty catalog with records that are in no index."""
        with self.database.transaction() as connection:
            filing = Filing(connection)
            for path, records in documents:
                if records:
                    filing.add(path, 0, make_card(path, records))
            filing.finish(optimise=True)

    def documents(self) -> dict[str, int]:
        """Each document's number, by path."""
        return dict(self.database.select("SELECT path, number FROM documents ORDER BY path"))

    def is_empty(self) -> bool:
        return not self.database.select("SELECT 1 FROM chunks LIMIT 1")

    def record(self, row: int) -> Record | None:
        """None if another process has just removed it."""
        found = self.database.select("SELECT record FROM records WHERE row = ?", (row,))
        return orjson.loads(found[0][0]) if found else None

    def document(self, path: str) -> list[Record]:
        found = self.database.select("SELECT number FROM documents WHERE path = ?", (path,))
        query = f"SELECT record FROM records WHERE {within('row', [number for (number,) in found])} ORDER BY row"
        return [orjson.loads(record) for (record,) in self.database.select(query)]

    def first_records(self) -> Iterator[tuple[str, Record]]:
        """Each document's path, with its first record."""
        for path, number in self.documents().items():
            if record := self.record(number << POSITION_BITS):
                yield path, record

    def size(self, documents: Documents = None) -> int:
        return int(self.database.select(f"SELECT count(*) FROM chunks WHERE {within('row', documents)}")[0][0])

    def entries(self, documents: Documents) -> Iterator[list[ChunkEntry]]:
        """Every chunk of these documents, a page at a time."""
        query = f"SELECT row, content_hash, heading FROM chunks WHERE row > ? AND {within('row', documents)}"
        after = 0
        while page := list(
            map(ChunkEntry._make, self.database.select(f"{query} ORDER BY row LIMIT ?", (after, _PAGE)))
        ):
            yield page
            after = page[-1].row

    def parts_of_sections(self, rows: Iterable[int]) -> set[int]:
        """Give those of the rows whose section goes on in the row before or after."""
        found = self.database.select(
            "SELECT own.row FROM chunks own JOIN chunks other ON other.row IN (own.row - 1, own.row + 1) "
            f"WHERE own.row IN ({listed(rows)}) AND other.heading = own.heading AND other.anchor IS own.anchor"
        )
        return {row for (row,) in found}

    def has_needs(self) -> bool:
        return bool(self.database.select("SELECT 1 FROM chunks WHERE need IS NOT NULL LIMIT 1"))

    def needs(self, rows: Iterable[int]) -> dict[int, float]:
        """How far the `need` of each of these chunks is above the mean, for those that have one."""
        counts = dict(self.database.select("SELECT need, count(*) FROM chunks WHERE need IS NOT NULL GROUP BY need"))
        if not (total := sum(counts.values())):
            return {}
        mean = sum(need * count for need, count in counts.items()) / total
        tells_apart = max(counts.values()) <= _MOST_WITH_ONE_NEED * total
        found = self.database.select(f"SELECT row, need FROM chunks WHERE row IN ({listed(rows)})")
        return {row: need - mean if tells_apart else 0.0 for row, need in found if need is not None}

    def best_first(self, scores: dict[int, float]) -> dict[int, float]:
        """Ties go by path and position, so the order does not depend on how the catalog came to be."""
        query = f"SELECT number, path FROM documents WHERE number IN ({listed(map(document_of, scores))})"
        paths = dict(self.database.select(query))
        order = sorted(scores, key=lambda row: (-scores[row], paths.get(document_of(row), ""), row))
        return {row: scores[row] for row in order}


def _read_card(store: Store, path: str) -> Card | None:
    return make_card(path, records) if (records := read_document(store, path)) else None


def signature_of(store: Store) -> str:
    """It changes whenever the index does."""
    if store.location.is_file():  # listing a single file's documents means reading all of it
        stat = store.location.stat()
        return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    versions = list_documents(store)
    return hashlib.sha256(os.fsencode("\0".join(versions)) + orjson.dumps(list(versions.values()))).hexdigest()
