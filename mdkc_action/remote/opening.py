"""Opens an index that is only read, and so may be a published one."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdkc_action.remote.addresses import is_url
from mdkc_action.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from mdkc_action.remote.mirror import Mirror


def mirror_of(source: str, directory: str | Path = ".") -> "Mirror | None":
    """Give None for an index that can be read where it is."""
    if not is_url(source) and not source.lower().endswith(".jsonl.gz"):
        return None
    from mdkc_action.remote.mirror import Mirror

    return Mirror(source if is_url(source) else str(Path(directory, source).resolve()))


def named_index(flags: Mapping[str, Any]) -> str:
    """Give the index that a flag or a variable names. A settings file can never name a URL."""
    return str(flags.get("index") or os.environ.get("MDKC_INDEX", "")).strip()


def open_to_read(directory: str | Path, flags: Mapping[str, Any], warn: Callable[[str], None]) -> Workspace:
    if not (mirror := mirror_of(named_index(flags), directory)):
        return open_workspace(directory, flags)
    if warning := mirror.refresh():
        warn(warning)
    return mirror.open(directory, flags)
