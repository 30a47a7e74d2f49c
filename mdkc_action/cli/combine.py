"""`combine`: join the parts of a sharded run."""

from pathlib import Path
from typing import Annotated

import typer

from mdkc_action.cli.output import say
from mdkc_action.cli.place import Directory, Index, workspace_for
from mdkc_action.cli.run import print_notes


def combine_command(
    context: typer.Context,
    parts: Annotated[list[Path], typer.Argument(help="Each shard's index: a file or a folder.")],
    index: Index = None,
    directory: Directory = None,
) -> None:
    """Make the index from the parts that --shard built."""
    from mdkc_action.combine import combine
    from mdkc_action.pipeline.options import Options
    from mdkc_action.pipeline.report import count

    workspace = workspace_for(context, directory, index)
    here = directory or context.obj["directory"] or Path()
    parts = list(dict.fromkeys((here / part).resolve() for part in parts))
    report = combine(workspace, parts, Options(all_cores=True))
    print_notes(report)
    totals = f"{count(report.documents, 'document')}, {count(report.total_chunks, 'chunk')}"
    pending = f", {report.pending:,} pending" * bool(report.pending)
    say(f"Combined {count(len(parts), 'part')}: {totals}{pending}; {len(report.changed + report.removed):,} changed")
    raise typer.Exit(report.exit_code)
