"""The step summary, for a reviewer."""

import re
from collections.abc import Iterator

from mdkc_action.github.result import ROWS, Changes, Result
from mdkc_action.github.runner import Level
from mdkc_action.messages import count, printable
from mdkc_action.pipeline.report import Note, Report

_SECTIONS = 3


def render_summary(result: Result, findings: list[tuple[Level, Note]]) -> str:
    blocks = ["### Docs index", _text(result.headline)]
    if result.changes:
        blocks += _changes(result.changes)
    if result.index or result.changes:
        blocks.append(_totals(result.report, result.changes))
    if findings:
        lines = [f"- **{level.title()}:** {_code(str(note), 1000)}" for level, note in findings[:ROWS]]
        blocks.append("\n".join([*lines, *(f"- {more}" for more in _more(len(findings) - ROWS, "finding"))]))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _changes(changes: Changes) -> Iterator[str]:
    stat = changes.stat
    if not stat.documents:
        yield f"No page differs from {_text(changes.baseline)}."
        return
    yield f"**{count(stat.documents, 'page')} changed**, compared with {_text(changes.baseline)}."
    rows = ["| Page | Chunks added | Changed | Removed | Sections |", "|---|--:|--:|--:|---|"]
    for path, own, sections in changes.pages:
        names = [*(_code(name, 80) for name in sections[:_SECTIONS]), *_more(len(sections) - _SECTIONS, "section")]
        rows.append(f"| {_code(path, 300)} | {own.added:,} | {own.changed:,} | {own.removed:,} | {', '.join(names)} |")
    rows += [f"| {more} | | | | |" for more in _more(stat.documents - ROWS, "page")]
    if stat.documents > 1:
        rows.append(f"| **Total** | **{stat.added:,}** | **{stat.changed:,}** | **{stat.removed:,}** | |")
    yield "\n".join(rows)


def _totals(report: Report, changes: Changes | None) -> str:
    lines = [f"- **Index:** {count(report.total_chunks, 'chunk')} in {count(report.documents, 'page')}"]
    if changes and (changes.paid or report.spend.calls):
        reused = max(changes.paid - report.enriched - report.refused, 0)
        lines.append(f"- **Enrichment:** {count(report.enriched, 'chunk')} enriched, {reused:,} reused")
        lines.append(f"- **Spend:** {count(report.spend.calls, 'call')}, {report.spend.size()}")
    if advice := report.advice():
        lines.append(f"- **Sites:** {advice}")
    if report.coverage and (said := " ".join(report.coverage.lines()).replace("--built DIR", "the input built")):
        lines.append(f"- **From source:** {_text(said)}")
    if report.pending:
        lines.append(f"- **Pending:** {count(report.pending, 'chunk')}, left for the next run that can call the model")
    return "\n".join(lines)


def _more(number: int, noun: str) -> list[str]:
    return [f"and {count(number, f'more {noun}')}"] if number > 0 else []


def _code(text: str, limit: int) -> str:
    """Inside <code>, GitHub makes no links, mentions or emoji."""
    return f"<code>{_text(text if len(text) <= limit else text[:limit] + '…')}</code>"


def _text(text: str) -> str:
    """An entity is never markup, in Markdown, in HTML or in a table's row."""
    return re.sub(r"[!#$&*:<>@\[\\\]^_`|~]", lambda match: f"&#{ord(match[0])};", printable(text))
