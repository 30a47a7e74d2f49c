"""Pay for what is pending. Replies go to the journal; writing them into the index is the next step's job."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial

from mdkc_action.chunking.chunk import Chunk
from mdkc_action.endpoint import Endpoint, find_endpoint
from mdkc_action.enrich.budget import Budget
from mdkc_action.enrich.chain import enrich_document
from mdkc_action.enrich.forecast import Forecast
from mdkc_action.enrich.journal import Journal
from mdkc_action.errors import DocumentError
from mdkc_action.pipeline.build import read_page
from mdkc_action.pipeline.options import Options
from mdkc_action.pipeline.report import Estimate, Note, Report, count
from mdkc_action.repo.source import Source
from mdkc_action.settings import Settings
from mdkc_action.state import State

_LATER = "The rest is pending, and the next run pays only for that."
_FAILURES_LISTED = 10


@dataclass
class Bought:
    documents: set[str] = field(default_factory=set)
    """Those for which the journal may now know more than the index."""
    complete: bool = False
    interrupted: bool = False


def purchase(
    documents: list[str], source: Source, settings: Settings, state: State, options: Options, report: Report
) -> Bought:
    deadline = None if settings.max_seconds is None else time.monotonic() + settings.max_seconds
    job = _Job(source, settings, Journal(state), options, report, Budget(settings.max_calls, deadline))
    endpoint = find_endpoint(settings)
    if options.dry_run:
        report.spend = job.plan(documents)[1]
        return job.bought
    if fault := endpoint.key_fault():
        report.problems.append(Note(None, f"{settings.model} was not called: {fault} New chunks are pending."))
        return job.bought
    try:
        with state.lock("spend", deadline) as held:  # or two runs at once would both pay
            if held:
                job.run(documents, endpoint)
            else:
                report.warnings.append(Note(None, f"Another run is enriching this repository. {_LATER}"))
    except KeyboardInterrupt:
        job.budget.halt()
        job.bought.interrupted = True
    return job.bought


@dataclass
class _Job:
    source: Source
    settings: Settings
    journal: Journal
    options: Options
    report: Report
    budget: Budget
    bought: Bought = field(default_factory=Bought)
    _reading: threading.Lock = field(default_factory=threading.Lock)

    @property
    def redone_by(self) -> str | None:
        return self.settings.model if self.options.re_enrich else None

    def plan(self, documents: list[str]) -> tuple[list[str], Estimate]:
        """The documents that need calls, longest chain first, and what those calls come to."""
        forecast = Forecast(partial(self.journal.find, redone_by=self.redone_by))
        lengths = {}
        for path in documents:
            before = forecast.calls
            enrich_document(self._chunks(path), forecast, self.settings)
            lengths[path] = forecast.calls - before
            if self.budget.deadline and time.monotonic() > self.budget.deadline and not self.options.dry_run:
                self.budget.halt(limit="max_seconds")
                break
        allowed = forecast.calls if self.settings.max_calls is None else min(forecast.calls, self.settings.max_calls)
        share = allowed / (forecast.calls or 1)
        estimate = Estimate(allowed, round(forecast.input_tokens * share), round(forecast.output_tokens * share))
        estimate.price(self.settings)
        return sorted(lengths, key=lengths.__getitem__, reverse=True), estimate

    def run(self, documents: list[str], endpoint: Endpoint) -> None:
        order, estimate = self.plan(documents)
        if self.options.confirm and not self.options.confirm(estimate):
            self.report.warnings.append(Note(None, f"No calls were made. {_LATER}"))
            return
        self.bought.documents.update(order)
        if estimate.calls:
            self._call(order, endpoint, estimate.calls)
        elif self.settings.max_calls == 0:
            self.budget.halt(limit="max_calls")
        else:
            self.bought.complete = not self.budget.halted
        if self.budget.fault:
            self.report.problems.append(Note(None, f"Enrichment stopped: {self.budget.fault} {_LATER}"))
        elif self.budget.limit:
            limit = getattr(self.settings, self.budget.limit)
            spent = count(limit, "call") if self.budget.limit == "max_calls" else f"{limit:g} s"
            self.report.warnings.append(Note(None, f"Enrichment stopped at the limit of {spent}. {_LATER}"))

    def _call(self, order: list[str], endpoint: Endpoint, calls: int) -> None:
        from mdkc_action.enrich.buyer import Account, ModelBuyer
        from mdkc_action.enrich.client import Client
        from mdkc_action.enrich.crew import run_chains

        settings, budget, model = self.settings, self.budget, self.settings.model or ""
        show: Callable[[str, int, int], None] = self.options.progress or (lambda *_: None)
        with closing(Client(endpoint, model, settings.request_seconds, budget)) as client:
            account = Account(client, self.journal, model, self.redone_by)
            run_chains(
                lambda path: enrich_document(self._chunks(path), ModelBuyer(account, path), settings),
                order,
                settings.concurrency,
                budget,
                lambda: show("Enriching", account.counts["asked"], calls),
            )
        self.report.spend = Estimate(budget.calls, budget.input_tokens, budget.output_tokens)
        self.report.enriched, self.report.refused = account.counts["enriched"], account.counts["refused"]
        self.bought.complete = not budget.halted and not account.given_up
        failures = sorted(account.failures, key=lambda failure: (failure[0], failure[1] or 0))
        for path, line, fault in failures[:_FAILURES_LISTED]:
            where = f"the chunk at line {line} was not enriched" if line else "its keys were not consolidated"
            self.report.problems.append(Note(path, f"{where}: {fault.cause}. {fault.fix}"))
        if more := len(failures[_FAILURES_LISTED:]):
            self.report.problems.append(Note(None, f"{count(more, 'more chunk')} failed."))

    def _chunks(self, path: str) -> list[Chunk]:
        # Chunks are made again rather than kept, so that memory does not grow with the backlog.
        with self._reading, suppress(DocumentError):
            return read_page(self.source, path, self.settings).chunks
        return []
