"""One side of a comparison: an index on disk, or as a revision holds it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mdkc_action.errors import DamagedIndexError, MdkcError
from mdkc_action.index.jsonl import is_ours, parse_lines
from mdkc_action.index.layout import SUFFIX, Store, Stored, document_in, file_of
from mdkc_action.index.reader import open_store, read_document
from mdkc_action.index.record import Record
from mdkc_action.repo.git import Repository


class Snapshot(NamedTuple):
    store: Store | None = None
    """None for an index with nothing in it."""
    blobs: Mapping[str, str] = {}
    """The git blob of each document's index file, where that is known without reading it."""
    name: str | None = None
    """REVISION:PATH, for an index that is not on disk."""

    def documents(self) -> set[str]:
        return set(self.store.versions()) if self.store else set()

    def read(self, document: str) -> bytes:
        return self.store.read(document) if self.store else b""

    def records(self, document: str) -> list[Record]:
        if not self.store:
            return []
        try:
            return read_document(self.store, document)
        except DamagedIndexError:
            if not self.name:
                raise
            file = self.name + self.store.file(document).removeprefix(self.store.location.as_posix())
            raise DamagedIndexError(f"{file}: is conflicted or truncated. Compare with another revision.") from None

    def refuse_outer_folder(self, name: str) -> None:
        """Given .mdkc for .mdkc/chunks, every file would look damaged."""
        for document in sorted(self.documents())[:1]:
            for record in parse_lines(self.read(document), name).records[:1]:
                if document.endswith(inner := f"/{record['path']}"):
                    raise MdkcError(f"{name}: not an index. Did you mean {Path(name, document.removesuffix(inner))}?")


@contextmanager
def open_revision(repository: Repository, revision: str, index: str) -> Iterator[Snapshot]:
    """The index at a repository path. A revision that has none gives an empty snapshot."""
    files = repository.files_at(revision, index)
    # The stores prefer a file on disk to git's copy, so they are pointed at a place that has none.
    with TemporaryDirectory(prefix="mdkc-") as nowhere:
        location, name = Path(nowhere) / f"index{Path(index).suffix}", f"{revision}:{index}"
        if index in files:
            repository.copy_blob(files[index], location)
            with location.open("rb") as stream:
                if not (index.lower().endswith(SUFFIX) and is_ours(stream.read(1 << 16))):
                    raise MdkcError(f"{name}: not an index. Name a .jsonl index, or a folder such as .mdkc/chunks.")
            yield Snapshot(open_store(location), name=name)
        elif files:
            blobs = _by_document(files, index)
            prefix = location.as_posix()
            elsewhere = {
                f"{prefix}/{file_of(path)}": Stored(blob, repository.read_blob) for path, blob in blobs.items()
            }
            snapshot = Snapshot(open_store(location, elsewhere), blobs, name)
            yield snapshot if snapshot.documents() else Snapshot(name=name)
        else:
            yield Snapshot(name=name)


def on_disk(store: Store, repository: Repository | None, index: str | None) -> Snapshot:
    """The current index. Git knows the blobs of its unedited files, which spares reading them."""
    if repository and index and store.location.is_dir():
        return Snapshot(store, _by_document(repository.unedited_files(index), index))
    return Snapshot(store)


def _by_document(files: Mapping[str, str], index: str) -> dict[str, str]:
    inside = {path.removeprefix(f"{index}/"): blob for path, blob in files.items()}
    return {document: blob for path, blob in inside.items() if (document := document_in(path))}
