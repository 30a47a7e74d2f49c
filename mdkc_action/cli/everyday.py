"""An update or a check, once its options are known, and its report."""

import sys
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter

from mdkc_action.cli.output import progress_bar, say, say_json, warn
from mdkc_action.errors import Exit
from mdkc_action.pipeline.plan import Options
from mdkc_action.pipeline.report import Report, Spend
from mdkc_action.update import check, update
from mdkc_action.workspace import Workspace

_ASK_ABOVE = 500  # calls
_WARNINGS_SHOWN = 10
_WARNINGS_PER_PAGE = 3


def run_update(workspace: Workspace, options: Options | None = None, ask: bool = True, as_json: bool = False) -> Exit:
    with progress_bar() as progress:
        confirm = confirm_spend if ask else None
        try:
            report = update(
                workspace, replace(options or Options(), all_cores=True, confirm=confirm, progress=progress)
            )
        except KeyboardInterrupt:
            warn("Interrupted. Nothing that was paid for is lost; run again to finish.")
            raise
    print_report(report, as_json)
    return report.exit_code


def run_check(
    workspace: Workspace, options: Options | None = None, require_enriched: bool = False, as_json: bool = False
) -> Exit:
    with progress_bar() as progress:
        report = check(workspace, replace(options or Options(), all_cores=True, progress=progress), require_enriched)
    print_report(report, as_json)
    return report.exit_code


def print_report(report: Report, as_json: bool = False, with_advice: bool = True) -> None:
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
    if (advice := report.advice()) and with_advice:
        say(advice)
    for line in report.coverage.lines() if report.coverage and with_advice else ():
        say(line)


def print_notes(report: Report) -> None:
    """Problems come last, where they are seen; so does what is said about the whole run."""
    about_pages = [note for note in report.warnings if note.path]
    pages = groupby(about_pages, key=attrgetter("path"))
    shown = [note for _, notes in pages for note in islice(notes, _WARNINGS_PER_PAGE)][:_WARNINGS_SHOWN]
    for note in shown:
        warn(str(note))
    if more := len(about_pages) - len(shown):
        warn(f"Warnings not shown: {more:,}. To list them all, run mdkc-index --all --json.")
    for note in [note for note in report.warnings if not note.path] + report.problems:
        warn(str(note))


def confirm_spend(estimate: Spend) -> bool:
    if estimate.calls <= _ASK_ABOVE or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return True
    import typer

    return typer.confirm(f"This takes {estimate.calls:,} calls (about {estimate.size()}). Go on?", err=True)
