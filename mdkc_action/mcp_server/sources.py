"""Where an index comes from: a repository, a file or a URL."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import SUFFIX
from mdkc_action.workspace import Workspace, open_workspace

_FORM = "Give each index as NAME=SOURCE, where SOURCE is a repository's folder, a .jsonl file or its URL."


class IndexSource(NamedTuple):
    """It holds only what can be handed to another process."""

    name: str
    directory: Path
    flags: dict[str, Any]
    url: str | None = None
    """Where the file that `flags` name is downloaded from. It may hold a password, so it is never shown."""

    def open(self) -> Workspace:
        return open_workspace(self.directory, self.flags)


def parse_sources(arguments: Sequence[str], flags: Mapping[str, Any]) -> list[IndexSource]:
    """With no arguments there is one source, which is the current folder's index."""
    if not arguments:
        workspace = open_workspace(".", flags)
        name = workspace.root.name if workspace.has_own_index else workspace.index.stem
        return [IndexSource(name, Path.cwd(), dict(flags))]
    if flags.get("index"):
        raise MdkcError(f"--index cannot be combined with named indexes. {_FORM}")
    sources: dict[str, IndexSource] = {}
    for number, argument in enumerate(arguments, 1):
        named = re.fullmatch(r"(\w[\w.-]{0,63})=(.+)", argument, re.ASCII)
        if not named:
            raise MdkcError(f"Index number {number} has no name of letters, digits, dots and hyphens. {_FORM}")
        if named[1] in sources:
            raise MdkcError(f"{named[1]}: two indexes have this name. Rename one.")
        sources[named[1]] = _source(named[1], named[2], dict(flags))
    return list(sources.values())


def _source(name: str, place: str, flags: dict[str, Any]) -> IndexSource:
    if re.match(r"(?i)https?://", place):
        digest = sha256(f"{name}={place}".encode(errors="replace")).hexdigest()[:16]
        file = open_workspace(".", flags).state_dir / f"download-{digest}{SUFFIX}"
        return IndexSource(name, Path.cwd(), flags | {"index": str(file)}, place)
    path = Path(place).expanduser().absolute()
    if path.is_dir():
        return IndexSource(name, path, flags)
    if "://" in place or not place.lower().endswith(SUFFIX):
        raise MdkcError(f"{name}: its source is no folder, .jsonl file or http(s) URL. {_FORM}")
    return IndexSource(name, Path.cwd(), flags | {"index": str(path)})
