"""The commands that write the index: `mdkc-index` alone, and `combine`."""

from dataclasses import replace
from glob import glob
from pathlib import Path
from typing import Annotated

import typer

from mdkc_action import __version__
from mdkc_action.cli.options import Location, ModelOptions, flag_for
from mdkc_action.cli.output import say, warn
from mdkc_action.errors import MdkcError
from mdkc_action.messages import count

_FromSource = Annotated[bool, typer.Option("--from-source", help="Go back from a built site to its source.")]
_AllowMassDelete = Annotated[
    bool, typer.Option("--allow-mass-delete", help="Accept a build that has lost over half of its pages.")
]


def update_command(
    location: Location,
    models: ModelOptions,
    changed: Annotated[bool, typer.Option("--changed", help="Update changed documents. The default.")] = False,
    staged: Annotated[bool, typer.Option("--staged", help="Read documents from git's staging area.")] = False,
    built: Annotated[str | None, flag_for("built", "DIR")] = None,
    from_source: _FromSource = False,
    allow_mass_delete: _AllowMassDelete = False,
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
    max_calls: Annotated[int | None, flag_for("max_calls", "N")] = None,
    max_seconds: Annotated[float | None, flag_for("max_seconds", "S")] = None,
    concurrency: Annotated[int | None, flag_for("concurrency", "N")] = None,
    merge_keys: Annotated[bool | None, flag_for("merge_keys", None, "--merge-keys/--no-merge-keys")] = None,
    replies_from: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Take paid replies from a published site or an index file.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before making many calls.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Keep a JSONL retrieval index of a repository's Markdown. With no command, bring it up to date.

    Exit codes: 0 done, 1 stale, 2 bad usage or settings, 3 done in part.
    """
    if version:
        say(f"mdkc-index {__version__}")
        raise typer.Exit
    context, limits = location.context, {"max_calls": max_calls, "max_seconds": max_seconds, "concurrency": concurrency}
    context.obj = vars(models) | limits | {"merge_keys": merge_keys, "index": location.index, "built": built}
    if command := context.invoked_subcommand:
        own = (changed, staged, rebuild, re_enrich, only, shard, check, require_enriched, dry_run, as_json)
        if any(own) or replies_from or from_source or allow_mass_delete:
            raise MdkcError(f"Only -C and settings may come before {command}. See mdkc-index {command} --help.")
        return
    if check and replies_from:
        raise MdkcError("--check calls nothing, so it has no use for --replies-from.")
    if check and (re_enrich or dry_run):
        raise MdkcError("--check calls and writes nothing, so it goes with neither --re-enrich nor --dry-run.")
    if require_enriched and not check:
        raise MdkcError("--require-enriched goes with --check.")
    if built and from_source:
        raise MdkcError("Choose one of --built and --from-source.")
    if changed and rebuild:
        raise MdkcError("Choose one of --changed and --all.")

    from mdkc_action.cli.everyday import run_check, run_update
    from mdkc_action.pipeline.plan import Options
    from mdkc_action.repo.selection import Shard

    workspace = location.open(staged, read_only=check)
    share = Shard.parse(shard) if shard else None
    options = Options(staged, rebuild, re_enrich=re_enrich, only=tuple(only or ()), shard=share, dry_run=dry_run)
    options = replace(options, from_source=from_source, allow_mass_delete=allow_mass_delete)
    if check:
        raise typer.Exit(run_check(workspace, options, require_enriched, as_json))
    for source in filter(None, replies_from or ()):
        from mdkc_action.publish.earlier_replies import take_replies

        if note := take_replies(workspace, options, source):
            warn(note)
    raise typer.Exit(run_update(workspace, options, not yes, as_json))


def combine_command(
    parts: Annotated[list[Path], typer.Argument(help="Each shard's index: a file or a folder.")],
    location: Location,
    built: Annotated[str | None, flag_for("built", "DIR")] = None,
    from_source: _FromSource = False,
    allow_mass_delete: _AllowMassDelete = False,
) -> None:
    """Make the index from the parts that --shard built."""
    from mdkc_action.cli.everyday import print_notes
    from mdkc_action.combine import combine
    from mdkc_action.pipeline.plan import Options

    parts = list(dict.fromkeys(found.resolve() for part in parts for found in _expanded(part)))
    options = Options(all_cores=True, from_source=from_source, allow_mass_delete=allow_mass_delete)
    report = combine(location.open(built=built), parts, options)
    print_notes(report)
    totals = f"{count(report.documents, 'document')}, {count(report.total_chunks, 'chunk')}"
    pending = f", {report.pending:,} pending" if report.pending else ""
    say(f"Combined {count(len(parts), 'part')}: {totals}{pending}; {len(report.changed + report.removed):,} changed")
    raise typer.Exit(report.exit_code)


def _expanded(path: Path) -> list[Path]:
    """Windows' shells leave a pattern such as part-*.jsonl to the program."""
    return [path] if path.exists() else sorted(map(Path, glob(str(path)))) or [path]
