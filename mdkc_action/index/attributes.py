"""How git treats index files."""

import os
from pathlib import Path
from typing import NamedTuple

from mdkc_action.index.layout import OWN_FILES, SUFFIX, file_of, is_index_file
from mdkc_action.repo.git import Repository

# LF line ends, left out of diffs and greps, folded in pull requests, and merged by our driver.
ATTRIBUTES = "text eol=lf -diff linguist-generated=true merge=mdkc"
VERSION_1_ATTRIBUTES = "text eol=lf linguist-generated=true merge=mdkc"


class AttributesFile(NamedTuple):
    """The `.gitattributes` of an index that has a folder to itself."""

    path: Path
    pattern: str

    def content(self, attributes: str = ATTRIBUTES) -> bytes:
        return f"{self.pattern} {attributes}\n.gitattributes text eol=lf\n".encode()

    def is_current(self) -> bool:
        return self._holds(self.content())

    def is_outdated(self) -> bool:
        """Whether it is exactly as version 1 wrote it. Any other content is the user's."""
        return self._holds(self.content(VERSION_1_ATTRIBUTES))

    def _holds(self, content: bytes) -> bool:
        return self.path.is_file() and not self.path.is_symlink() and self.path.read_bytes() == content


def attributes_file(root: Path, index: Path) -> AttributesFile | None:
    """Gives None for a single file that shares its folder with the user's own files."""
    if index.is_relative_to(root / ".mdkc"):
        return AttributesFile(root / ".mdkc" / ".gitattributes", f"*{SUFFIX}")
    return None if index.name.lower().endswith(SUFFIX) else AttributesFile(index / ".gitattributes", OWN_FILES)


def write_attributes(repository: Repository, index: Path) -> None:
    """Write the file if it is missing or outdated. One that the user has edited is left alone."""
    if file := attributes_file(repository.root, index):
        is_missing = file.path.parent.is_dir() and not os.path.lexists(file.path)
        if file.is_outdated() or (is_missing and not repository.is_left_out(file.path)):
            file.path.write_bytes(file.content())


def stop_ignoring_folders(repository: Repository, index: str) -> None:
    """A rule such as `build/` would keep the records of `build/index.html` out of git, unnoticed."""
    file = repository.root / index / ".gitignore"
    if not file.parent.is_dir() or os.path.lexists(file):
        return
    home_page = f"./{index}/{file_of('index.html')}"
    is_all_ignored = repository.ask("check-ignore", "--no-index", "--", home_page) is not None
    if not is_all_ignored and any(is_index_file(path, index) for path in repository.ignored_files([index])):
        file.write_bytes(b"!*/\n")
