"""What a run did, or would do."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from mdkc_action.config.settings import Settings
from mdkc_action.errors import Exit
from mdkc_action.messages import count


class Note(NamedTuple):
    path: str | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


@dataclass(frozen=True)
class Spend:
    """Calls and their size, foreseen or real."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None

    def __add__(self, other: "Spend") -> "Spend":
        tokens = self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        return Spend(self.calls + other.calls, *tokens)

    def priced(self, settings: Settings) -> "Spend":
        if settings.input_price is None and settings.output_price is None:
            return self
        spent = self.input_tokens * (settings.input_price or 0) + self.output_tokens * (settings.output_price or 0)
        return replace(self, cost=round(spent / 1e6, 6))

    def size(self) -> str:
        tokens = count(self.input_tokens + self.output_tokens, "token")
        return tokens if self.cost is None else f"{tokens}, ${self.cost:,.{2 if self.cost >= 0.1 else 4}f}"


@dataclass(frozen=True)
class Coverage:
    """The site's pages, by how much of each an index from source has."""

    whole: int = 0
    partial: dict[str, int] = field(default_factory=dict)
    """How many for each cause, as in `missing`."""
    missing: dict[str, int] = field(default_factory=dict)
    uncounted: list[str] = field(default_factory=list)
    """The causes of pages that plugins add, whose number only the build knows."""
    unread_generators: list[str] = field(default_factory=list)
    has_site: bool = False
    """Whether a generator that is read builds any of the pages."""
    guessed_address: str | None = None
    """One of the addresses that are a guess, if any are."""

    @property
    def pages(self) -> int:
        return self.whole + sum(self.partial.values()) + sum(self.missing.values())

    def figures(self) -> str:
        lacking = (_by_cause(causes, word) for causes, word in ((self.partial, "partial"), (self.missing, "missing")))
        added = f" The build adds more pages ({', '.join(self.uncounted)})." if self.uncounted else ""
        return ", ".join([f"{self.whole:,} of {count(self.pages, 'page')} whole", *filter(None, lacking)]) + f".{added}"

    def guess(self) -> str:
        remedy = "set docs_dir and url_template to fix or confirm them"
        return f"Addresses are a guess, so check {self.guessed_address} and {remedy}."

    def lines(self) -> Iterator[str]:
        """Say what a user must know before trusting the index, which is nothing if it has all of a known site."""
        if self.unread_generators and not self.has_site:
            yield f"Found {' and '.join(self.unread_generators[:3])}, whose configuration is not read."
        if self.guessed_address:
            yield self.guess()
        if self.partial or self.missing or self.uncounted:
            yield f"Coverage: {self.figures()} To get the rest, index the built site with --built DIR."
        elif self.guessed_address or (self.unread_generators and not self.has_site):
            yield "For the site's exact pages and addresses, index the built site with --built DIR."


def _by_cause(causes: dict[str, int], word: str) -> str:
    listed = ", ".join(cause if len(causes) == 1 else f"{cause} {pages:,}" for cause, pages in causes.items())
    return f"{sum(causes.values()):,} {word} ({listed})" if causes else ""


class Enriched(NamedTuple):
    """What came of the enrich step."""

    documents: Sequence[str] = ()
    """Those for which the journal may now know more than the index."""
    spend: Spend = Spend()
    chunks: int = 0
    refused: int = 0
    problems: Sequence[Note] = ()
    warnings: Sequence[Note] = ()
    complete: bool = False
    interrupted: bool = False


@dataclass(frozen=True)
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
    outdated: int = 0
    """Chunks whose replies have no `need`, and so would gain from `--re-enrich`."""
    chunks: int = 0
    """In the changed documents, as `reused` and `enriched` are."""
    reused: int = 0
    enriched: int = 0
    refused: int = 0
    untracked: int = 0
    left_out: int = 0
    """Markdown files that the settings choose and that are no pages, or pages of a built site that stay out."""
    in_doubt: int = 0
    """Those of them that are out only because their publication cannot be decided."""
    withheld: int = 0
    """Passages that are left out because it cannot be told whether readers see them."""
    without_address: int = 0
    """Pages of a site whose address is not known."""
    coverage: Coverage | None = None
    """None for a built site, for the hook, and for a run that sees only some pages."""
    spend: Spend = field(default_factory=Spend)
    problems: list[Note] = field(default_factory=list)
    """Unreadable documents and model failures: the run is done only in part."""
    warnings: list[Note] = field(default_factory=list)
    built: bool = False
    """Whether the documents are the pages of a built site."""
    dry_run: bool = False
    seconds: float = 0.0

    @property
    def exit_code(self) -> Exit:
        return Exit.STALE if self.stale else Exit.PARTIAL if self.problems else Exit.DONE

    def as_json(self) -> dict[str, Any]:
        values = {name: value for name, value in vars(self).items() if name != "spend"} | asdict(self.spend)
        values["coverage"] = self.coverage and asdict(self.coverage)
        for name in ("stale", "problems", "warnings"):
            values[name] = [note._asdict() for note in values[name]]
        return {"documents_changed": len(self.changed) + len(self.removed), **values, "exit_code": int(self.exit_code)}

    def summary(self) -> str:
        parts = [self._headline()]
        if self.changed and not self.stale and (self.reused or self.enriched):
            parts.append(f", {self.reused:,} reused")
        if self.changed and self.enriched:
            parts.append(f", {self.enriched:,} enriched")
        if self.dry_run:
            parts.append(f", {count(self.spend.calls, 'call')}")
        if self.spend.calls:
            parts.append(f" (about {self.spend.size()})" if self.dry_run else f" ({self.spend.size()})")
        if self.pending and not self.dry_run:
            parts.append(f", {self.pending:,} pending")
        if not self.stale and not self.dry_run:
            parts.append(f" in {self.seconds:.1f} s")
        if self.outdated and self.dry_run:
            parts.append(f"; {count(self.outdated, 'chunk')} would gain from --re-enrich")
        if self.withheld and not self.stale:
            parts.append(f"; {count(self.withheld, 'passage')} withheld")
        if self.untracked:
            parts.append(f"; {count(self.untracked, 'untracked Markdown file')} skipped")
        return "".join(parts)

    def advice(self) -> str | None:
        """The line that points to `doctor`, if it has something to explain."""
        parts = []
        if self.left_out:
            doubt = f" ({self.in_doubt:,} in doubt)" if self.in_doubt else ""
            parts.append(f"{count(self.left_out, 'built page' if self.built else 'Markdown file')} left out{doubt}")
        if self.without_address:
            parts.append(f"{count(self.without_address, 'page')} with no address")
        if self.withheld:
            parts.append("some text in doubt" if parts else "Some text is in doubt")
        return f"{' and '.join(parts)}. To see why, run mdkc-index doctor." if parts else None

    def _headline(self) -> str:
        if self.stale:
            return f"{count(len(self.stale), 'document')} stale. Run mdkc-index, and commit the index"
        if touched := len(self.changed) + len(self.removed):
            verb = "would change" if self.dry_run else "changed"
            removed = f" ({len(self.removed):,} removed)" if self.removed else ""
            return f"{count(touched, 'document')} {verb}{removed}: {count(self.chunks, 'chunk')}"
        state = "Nothing changed" if self.problems else "Nothing to re-chunk" if self.pending else "Up to date"
        return f"{state}: {count(self.documents, 'document')}, {count(self.total_chunks, 'chunk')}"
