"""The options that say where a command works. They are taken before or after the command's name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from mdkc_action.workspace import Workspace

Directory = Annotated[Path | None, typer.Option("-C", metavar="DIR", help="Work in this folder.")]
Index = Annotated[str | None, typer.Option(metavar="PATH", help="The index: a folder, or one .jsonl file.")]


def workspace_for(
    context: typer.Context, directory: Path | None, index: str | None = None, staged: bool = False, **flags: Any
) -> "Workspace":
    from mdkc_action.workspace import open_workspace

    outer = context.obj
    flags = outer["flags"] | {name: value for name, value in {"index": index, **flags}.items() if value is not None}
    return open_workspace(directory or outer["directory"] or ".", flags, staged)
