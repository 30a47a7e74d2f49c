"""The default layout: one file for each document."""

import os
from contextlib import suppress
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import SUFFIX, TEMPORARY, Elsewhere, document_in, file_of
from mdkc_action.index.replacing import delete, replacing

_LONGEST_NAME = 255  # bytes, on Linux; the index must check out everywhere


class FolderStore:
    def __init__(self, location: Path, elsewhere: Elsewhere) -> None:
        self.location = location
        self._prefix = location.as_posix() + "/"
        self._elsewhere = elsewhere
        self._folders: set[str] = set()

    def versions(self) -> dict[str, int]:
        found = {file[len(self._prefix) :]: int(kept.blob[:15], 16) for file, kept in self._elsewhere.items()}
        folders = [""] if self.location.is_dir() else []
        for folder in folders:
            with os.scandir(self._prefix + folder) as entries:
                for entry in entries:
                    if entry.name.endswith(SUFFIX) and entry.is_file(follow_symlinks=False):
                        found[folder + entry.name] = _stat_version(entry.stat())
                    elif entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")
        return {document: version for file, version in found.items() if (document := document_in(file))}

    def file(self, document: str) -> str:
        return self._prefix + file_of(document)

    def refusal(self, document: str) -> str | None:
        if document_in(file_of(document)) != document:
            return "its index file would be taken for that of a built page. Rename it"
        if len(os.fsencode(os.path.basename(file_of(document)))) > _LONGEST_NAME:
            return f"its index file's name would be over {_LONGEST_NAME} bytes long. Rename it"
        return None

    def read(self, document: str) -> bytes:
        try:
            with open(self.file(document), "rb", buffering=0) as stream:
                return stream.readall()
        except FileNotFoundError:
            return kept.read() if (kept := self._elsewhere.get(self.file(document))) else b""

    def write(self, document: str, data: bytes) -> int:
        file = self.file(document)
        if (folder := os.path.dirname(file)) not in self._folders:
            if Path(folder).resolve() != self.location.resolve() / os.path.dirname(document):
                raise MdkcError(f"{folder}: a symbolic link inside the index. Remove it.")
            os.makedirs(folder, exist_ok=True)
            self._folders.add(folder)
        with replacing(file, self._prefix + TEMPORARY) as stream:
            stream.write(data)
        return _stat_version(os.stat(file))

    def remove(self, document: str) -> None:
        delete(self.file(document))
        with suppress(OSError):  # stops at the first folder that is not empty
            while document := os.path.dirname(document):
                os.rmdir(self._prefix + document)
                self._folders.discard(self._prefix + document)

    def create(self) -> None:
        self.location.mkdir(parents=True, exist_ok=True)

    def commit(self) -> None:
        with suppress(OSError):  # each write stands alone, so all that can be left is a killed run's last one
            os.unlink(self._prefix + TEMPORARY)


def _stat_version(stat: os.stat_result) -> int:
    return hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))
