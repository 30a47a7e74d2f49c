"""`mdkc-index` with no command: update or check the index."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from mdkc_action import __version__
from mdkc_action.cli.output import progress_bar, say, say_json, warn
from mdkc_action.cli.place import Directory, Index
from mdkc_action.errors import MdkcError

if TYPE_CHECKING:
    from mdkc_action.pipeline.report import Estimate, Report

_ASK_ABOVE = 500  # calls
_WARNINGS_SHOWN = 20


def run(
    context: typer.Context,
    changed: Annotated[bool, typer.Option("--changed", help="Update changed documents. The default.")] = False,
    staged: Annotated[bool, typer.Option("--staged", help="Read documents from git's staging area.")] = False,
    rebuild: Annotated[bool, typer.Option("--all", help="Re-chunk every document; enrichment is reused.")] = False,
    re_enrich: Annotated[bool, typer.Option("--re-enrich", help="Pay for enrichment again.")] = False,
    only: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Touch only these documents.")] = None,
    shard: Annotated[str | None, typer.Option(metavar="I/N", help="Touch only one share of the documents.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit 1 and list what is stale.")] = False,
    require_enriched: Annotated[
        bool, typer.Option("--require-enriched", help="With --check: pending chunks count as stale.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show documents, calls, tokens and cost.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as one JSON object.")] = False,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Enrich with this model.")] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible endpoint.")] = None,
    max_calls: Annotated[int | None, typer.Option(metavar="N", help="Leave the rest pending after N calls.")] = None,
    max_seconds: Annotated[float | None, typer.Option(metavar="S", help="The same, after S seconds.")] = None,
    concurrency: Annotated[int | None, typer.Option(metavar="N", help="Calls at once. Default: 8.")] = None,
    merge_keys: Annotated[
        bool | None, typer.Option("--merge-keys/--no-merge-keys", help="Merge chunks that share a key.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help=f"Do not ask above {_ASK_ABOVE} calls.")] = False,
    index: Index = None,
    directory: Directory = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Keep a JSONL retrieval index of a repository's Markdown. With no command, bring it up to date.

    Exit codes: 0 done, 1 stale, 2 bad usage or settings, 3 done in part.
    """
    if version:
        say(f"mdkc-index {__version__}")
        raise typer.Exit
    flags = {"model": model, "base_url": base_url, "max_calls": max_calls, "max_seconds": max_seconds}
    flags |= {"concurrency": concurrency, "merge_keys": merge_keys, "index": index}
    context.obj = {"directory": directory, "flags": flags}
    if command := context.invoked_subcommand:
        if any((changed, staged, rebuild, re_enrich, only, shard, check, require_enriched, dry_run, as_json)):
            raise MdkcError(f"Only -C and settings may come before {command}. See mdkc-index {command} --help.")
        return
    if check and (re_enrich or dry_run):
        raise MdkcError("--check calls and writes nothing, so it goes with neither --re-enrich nor --dry-run.")
    if require_enriched and not check:
        raise MdkcError("--require-enriched goes with --check.")
    if changed and rebuild:
        raise MdkcError("Choose one of --changed and --all.")

    from mdkc_action import update
    from mdkc_action.pipeline.options import Options
    from mdkc_action.repo.selection import Shard
    from mdkc_action.workspace import open_workspace

    workspace = open_workspace(directory or ".", flags, staged, read_only=check)
    with progress_bar() as progress:
        options = Options(
            staged=staged,
            rebuild=rebuild,
            re_enrich=re_enrich,
            only=tuple(only or ()),
            shard=Shard.parse(shard) if shard else None,
            dry_run=dry_run,
            all_cores=True,
            confirm=None if yes else confirm_spend,
            progress=progress,
        )
        try:
            report = update.check(workspace, options, require_enriched) if check else update.update(workspace, options)
        except KeyboardInterrupt:
            warn("Interrupted. Nothing that was paid for is lost; run again to finish.")
            raise
    print_report(report, as_json)
    raise typer.Exit(report.exit_code)


def print_report(report: "Report", as_json: bool = False) -> None:
    print_notes(report)
    if as_json:
        say_json(report.as_json())
        return
    for note in report.stale:
        say(str(note))
    if report.dry_run:
        for verb, paths in (("update", report.changed), ("remove", report.removed)):
            for path in paths:
                say(f"{verb} {path}")
    say(report.summary())


def print_notes(report: "Report") -> None:
    """Problems come last, where they are seen; so does what is said about the whole run."""
    about_pages = [note for note in report.warnings if note.path]
    for note in about_pages[:_WARNINGS_SHOWN]:
        warn(str(note))
    if more := len(about_pages[_WARNINGS_SHOWN:]):
        warn(f"Warnings not shown: {more:,}. To list them all, run mdkc-index --all --json.")
    for note in [note for note in report.warnings if not note.path] + report.problems:
        warn(str(note))


def confirm_spend(estimate: "Estimate") -> bool:
    if estimate.calls <= _ASK_ABOVE or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return True
    return typer.confirm(f"This takes {estimate.calls:,} calls (about {estimate.size()}). Go on?", err=True)
