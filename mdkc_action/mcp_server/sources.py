"""Where an index comes from: a repository, a file or a URL."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.index.layout import SUFFIX
from mdkc_action.remote.addresses import host_of, is_url
from mdkc_action.remote.opening import mirror_of, named_index
from mdkc_action.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from mdkc_action.remote.mirror import Mirror

_FORM = "Give each as SOURCE or NAME=SOURCE, where SOURCE is a site's URL, a repository's folder or an index file."


class IndexSource(NamedTuple):
    """It holds only what can be handed to another process."""

    name: str
    directory: Path
    flags: dict[str, Any]
    mirror: "Mirror | None" = None

    def open(self) -> Workspace:
        return (self.mirror.open if self.mirror else open_workspace)(self.directory, self.flags)


def parse_sources(arguments: Sequence[str], flags: Mapping[str, Any]) -> list[IndexSource]:
    """With no arguments there is one source: that which `--index` names, or else the current folder's index."""
    if arguments and flags.get("index"):
        raise MdkcError(f"--index cannot be combined with other indexes. {_FORM}")
    if not arguments and not mirror_of(named_index(flags)):
        workspace = open_workspace(".", flags)
        name = workspace.root.name if workspace.has_own_index else workspace.index.stem
        return [IndexSource(name, Path.cwd(), dict(flags))]
    sources: dict[str, IndexSource] = {}
    for number, argument in enumerate(arguments or [named_index(flags)], 1):
        named = re.fullmatch(r"(\w[\w.-]{0,63})=(.+)", argument, re.ASCII)
        place = named[2] if named else argument
        name = named[1] if named else host_of(place) if is_url(place) else Path(place).resolve().name.partition(".")[0]
        if name in sources:
            raise MdkcError(f"{name}: two indexes have this name. Give one another, as NAME=SOURCE.")
        if not (source := _source(name or "docs", place, dict(flags))):
            raise MdkcError(f"Index number {number} is no folder, index file or http(s) URL. {_FORM}")
        sources[name] = source
    return list(sources.values())


def _source(name: str, place: str, flags: dict[str, Any]) -> IndexSource | None:
    if mirror := mirror_of(place):
        return IndexSource(name, Path.cwd(), flags, mirror)
    path = Path(place).expanduser().absolute()
    if path.is_dir():
        return IndexSource(name, path, flags)
    is_index_file = "://" not in place and place.lower().endswith(SUFFIX)
    return IndexSource(name, Path.cwd(), flags | {"index": str(path)}) if is_index_file else None
