"""The folder that is published to. It is shared with a built site, so only files that we wrote are ever changed."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import orjson

from mdkc_action.errors import MdkcError
from mdkc_action.index.replacing import replacing
from mdkc_action.messages import printable
from mdkc_action.remote.addresses import INDEX_FILE

LEDGER = ".mdkc-published.json"
"""It maps each file that we wrote to the hashes that it may have. A file that has been edited since is not ours."""

Content = Sequence[bytes]
"""The pieces of a file, in order."""

_TEMPORARY = ".mdkc-publishing"
_LONGEST_NAME = 255  # bytes


class Folder:
    def __init__(self, root: Path) -> None:
        if os.path.lexists(root) and not root.is_dir():
            raise MdkcError(f"{root}: not a folder. Name the folder that the site was built into.")
        self.root = root
        self._ledger = self._read_ledger()

    def refusal(self, name: str) -> str | None:
        """Say why a file cannot be written, if it cannot."""
        if not is_file_name(name):
            return "that is no name for a file in the folder"
        parts = name.split("/")
        for depth in range(1, len(parts)):
            above = self.root.joinpath(*parts[:depth])
            if above.is_symlink() or (above.exists() and not above.is_dir()):
                return f"{'/'.join(parts[:depth])} is a file or a symbolic link"
        if os.path.lexists(self.root / name) and self._hash_of(name) not in self._ledger.get(name, ()):
            return "a file that publish did not write is there"
        return None

    def replace_files(self, files: Mapping[str, Content]) -> tuple[int, int]:
        """Make these our only files. None may have a `refusal`. Gives how many were written and removed."""
        hashes = {name: _hash(content) for name, content in files.items()}
        ours = [name for name in self._ledger if not self.refusal(name) and (self.root / name).exists()]
        gone = [name for name in ours if name not in files]
        self.root.mkdir(parents=True, exist_ok=True)
        # Both versions of each file are noted first, so that the run after a killed one still knows its own files.
        noted = {name: self._ledger[name] for name in ours}
        self._write_ledger(noted | {name: [*noted.get(name, []), hashes[name]] for name in files})
        for name in gone:
            self._remove(name)
        changed = [name for name in files if self._hash_of(name) != hashes[name]]
        for name in changed:
            self._write(name, files[name])
        self._write_ledger({name: [hashes[name]] for name in files})
        return len(changed), len(gone)

    def remove_files(self) -> None:
        """Remove what an earlier run wrote, if there was one."""
        if self._ledger:
            self.replace_files({})

    def _read_ledger(self) -> dict[str, list[str]]:
        file = self.root / LEDGER
        if not os.path.lexists(file):
            return {}
        with suppress(orjson.JSONDecodeError):
            ledger = None if file.is_symlink() else orjson.loads(file.read_bytes())
            if isinstance(ledger, dict) and all(isinstance(hashes, list) for hashes in ledger.values()):
                return {name: hashes for name, hashes in ledger.items() if name.endswith((".md", ".txt", INDEX_FILE))}
        raise MdkcError(f"{file}: is not publish's list of its files. Build the site again, into an empty folder.")

    def _write_ledger(self, ledger: dict[str, list[str]]) -> None:
        self._write(LEDGER, [orjson.dumps(ledger, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)])
        self._ledger = ledger

    def _hash_of(self, name: str) -> str:
        """Give an empty string for anything but a plain file."""
        file = self.root / name
        return _hash([file.read_bytes()]) if file.is_file() and not file.is_symlink() else ""

    def _write(self, name: str, content: Content) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.root / name, self.root / _TEMPORARY) as stream:
            stream.writelines(content)

    def _remove(self, name: str) -> None:
        (self.root / name).unlink()
        with suppress(OSError):  # it stops at the first folder that is not empty
            while name := os.path.dirname(name):
                (self.root / name).rmdir()


def is_file_name(name: str) -> bool:
    return all(map(_is_plain_name, name.split("/")))


def _is_plain_name(part: str) -> bool:
    forbidden = '\\:*?"<>|' if os.name == "nt" else "\\"
    has_forbidden = any(character in forbidden for character in part) or "\t" in part or printable(part) != part
    return part.lower() not in ("", ".", "..", ".git") and not has_forbidden and len(part.encode()) <= _LONGEST_NAME


def _hash(content: Content) -> str:
    digest = sha256()
    for piece in content:
        digest.update(piece)
    return digest.hexdigest()[:32]
