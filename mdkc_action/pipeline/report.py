"""What a run did, or would do."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from mdkc_action.errors import Exit
from mdkc_action.settings import Settings


class Note(NamedTuple):
    path: str | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


@dataclass
class Estimate:
    """Calls and their size, foreseen or real."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None

    def price(self, settings: Settings) -> None:
        if settings.input_price is not None or settings.output_price is not None:
            spent = self.input_tokens * (settings.input_price or 0) + self.output_tokens * (settings.output_price or 0)
            self.cost = round(spent / 1e6, 6)

    def size(self) -> str:
        cost = "" if self.cost is None else f", ${self.cost:,.2f}" if self.cost >= 0.1 else f", ${self.cost:.4f}"
        return count(self.input_tokens + self.output_tokens, "token") + cost


@dataclass
class Report:
    changed: list[str] = field(default_factory=list)
    """Documents whose records were written, or would be."""
    removed: list[str] = field(default_factory=list)
    stale: list[Note] = field(default_factory=list)
    """What a check found."""
    documents: int = 0
    """In the whole index, as `total_chunks` and `pending` are."""
    total_chunks: int = 0
    pending: int = 0
    chunks: int = 0
    """In the changed documents, as `reused` and `enriched` are."""
    reused: int = 0
    enriched: int = 0
    refused: int = 0
    untracked: int = 0
    spend: Estimate = field(default_factory=Estimate)
    problems: list[Note] = field(default_factory=list)
    """Unreadable documents and model failures: the run is done only in part."""
    warnings: list[Note] = field(default_factory=list)
    dry_run: bool = False
    seconds: float = 0.0

    @property
    def exit_code(self) -> Exit:
        return Exit.STALE if self.stale else Exit.PARTIAL if self.problems else Exit.DONE

    def as_json(self) -> dict[str, Any]:
        values = {name: value for name, value in vars(self).items() if name != "spend"} | asdict(self.spend)
        for name in ("stale", "problems", "warnings"):
            values[name] = [note._asdict() for note in values[name]]
        return {"documents_changed": len(self.changed) + len(self.removed), **values, "exit_code": int(self.exit_code)}

    def summary(self) -> str:
        touched = len(self.changed) + len(self.removed)
        if self.stale:
            line = f"{count(len(self.stale), 'document')} stale. Run mdkc-index, and commit the index"
        elif not touched:
            state = "Nothing changed" if self.problems else "Nothing to re-chunk" if self.pending else "Up to date"
            line = f"{state}: {count(self.documents, 'document')}, {count(self.total_chunks, 'chunk')}"
        else:
            line = f"{count(touched, 'document')} {'would change' if self.dry_run else 'changed'}"
            line += f" ({len(self.removed):,} removed)" * bool(self.removed) + f": {count(self.chunks, 'chunk')}"
            line += f", {self.reused:,} reused" * bool(self.reused or self.enriched)
            line += f", {self.enriched:,} enriched" * bool(self.enriched)
        if self.dry_run:
            line += f", {count(self.spend.calls, 'call')}" + f" (about {self.spend.size()})" * bool(self.spend.calls)
        elif self.spend.calls:
            line += f" ({self.spend.size()})"
        line += f", {self.pending:,} pending" * bool(self.pending and not self.dry_run)
        line += f" in {self.seconds:.1f} s" * (not self.stale and not self.dry_run)
        return line + f"; {count(self.untracked, 'untracked Markdown file')} skipped" * bool(self.untracked)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
