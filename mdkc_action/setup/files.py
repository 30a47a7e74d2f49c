"""Create files, and remember them, so that undoing removes only what is still as we wrote it."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from mdkc_action.repo.git import Repository


@dataclass
class SetupFiles:
    root: Path
    repository: Repository | None
    lines: list[str] = field(default_factory=list)
    """What to tell the user."""

    def name(self, file: Path) -> str:
        return Path(os.path.relpath(file, self.root)).as_posix()

    def create(self, file: Path, content: bytes, mode: int = 0o666, renew: bool = False) -> bool:
        """False if a different file is there. With `renew`, one that an earlier version of us wrote is replaced."""
        if renew and file.is_file() and (found := _content(file)) != content and self._wrote(found):
            file.unlink()
        if os.path.lexists(file):
            return file.is_file() and _content(file) == content
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode, exist_ok=False)
        file.write_bytes(content)
        if self.repository:
            self.repository.run("config", "--local", "--replace-all", _key(content), "true")
        self.lines.append(f"Wrote {self.name(file)}.")
        return True

    def remove(self, file: Path, content: bytes | None = None) -> None:
        """Remove a file that has this content, or that `create` made."""
        if not file.is_file():
            return
        found = _content(file)
        made = self.repository and self.repository.ask("config", "--local", "--unset", _key(found)) is not None
        if not made and found != content:
            self.lines.append(f"Kept {self.name(file)}: init did not write it, or it was edited since.")
            return
        file.unlink()
        self.lines.append(f"Removed {self.name(file)}.")
        with suppress(OSError):
            for folder in file.parents:
                if folder != self.root and folder.is_relative_to(self.root) and ".git" not in folder.parts:
                    folder.rmdir()

    def add_line(self, file: Path, line: bytes) -> None:
        """Add a line to a file that may also hold the user's."""
        if not self.create(file, line) and line.strip() not in (text := file.read_bytes()):
            file.write_bytes(text + (line if text[-1:] in b"\n" else b"\n" + line))
            self.lines.append(f"Added the index to {self.name(file)}.")

    def remove_lines(self, file: Path, lines: bytes) -> None:
        """Take our lines out of a file, and remove it if it holds no others."""
        if file.is_file() and (text := file.read_bytes()) != lines and lines in text:
            file.write_bytes(text.replace(lines, b""))
        else:
            self.remove(file, lines)

    def _wrote(self, content: bytes) -> bool:
        return bool(self.repository and self.repository.ask("config", "--local", _key(content)))


def _content(file: Path) -> bytes:
    return file.read_bytes().replace(b"\r\n", b"\n")


def _key(content: bytes) -> str:
    return f"mdkc.wrote-{hashlib.sha256(content).hexdigest()[:16]}"
