"""`init`, and the two commands that it has git run."""

from pathlib import Path
from typing import Annotated

import typer

from mdkc_action.cli.options import Location, ModelOptions
from mdkc_action.cli.output import say, warn


def init_command(
    location: Location,
    hook: Annotated[bool, typer.Option("--hook", help="Install a plain git hook.")] = False,
    pre_commit: Annotated[bool, typer.Option("--pre-commit", help="Add the hook to .pre-commit-config.yaml.")] = False,
    action: Annotated[bool, typer.Option("--action", help="Write a GitHub workflow.")] = False,
    repo: Annotated[str | None, typer.Option(metavar="URL", help="Where mdkc-index is. Default: as installed.")] = None,
    rev: Annotated[str | None, typer.Option(metavar="TAG", help="Its tag or commit. Default: as installed.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Remove what init set up; the index stays.")] = False,
) -> None:
    """Write mdkc.toml, and set up the merge driver, and the hook or the Action."""
    from mdkc_action.setup import steps
    from mdkc_action.setup.files import SetupFiles

    workspace = location.open()
    asked: dict[steps.Setup, bool] = {"hook": hook, "pre-commit": pre_commit, "action": action}
    setups = [setup for setup, wanted in asked.items() if wanted]
    files = SetupFiles(workspace.root, workspace.repository)
    try:
        if undo:
            steps.undo(workspace, files, setups)
        else:
            steps.install(workspace, files, setups, repo, rev)
    finally:
        for line in files.lines:
            say(line)
    if undo and not files.lines:
        say("Nothing to undo.")


def hook_command(
    location: Location,
    models: ModelOptions,
    files: Annotated[list[str] | None, typer.Argument(help="Ignored. Some hook runners add file names.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; fail if the staged index is stale.")] = False,
    remind: Annotated[bool, typer.Option("--remind", help="Write nothing; say if the index is stale.")] = False,
) -> None:
    """Index the staged documents and stage the index, as the hook does."""
    from mdkc_action.cli.hook import run_hook

    raise typer.Exit(run_hook(location.open(staged=True, **vars(models)), check, remind))


def merge_driver_command(base: Path, ours: Path, theirs: Path, path: str) -> None:
    """Merge three versions of an index file, as git asks."""
    from mdkc_action.hook.merge_driver import merge_files
    from mdkc_action.index.layout import is_built_page

    for document in merge_files(base, ours, theirs, path):
        if is_built_page(document):
            warn(f"{document}: its records are stale until the next run of mdkc-index with a build.")
        else:
            warn(f"{document}: its records are stale, and hold only what both sides agree on. Run mdkc-index.")
