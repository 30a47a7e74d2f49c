"""Pay for what is pending. Replies go to the journal, and the next build takes them from there.

The model's libraries are imported where they are first needed. They take longer to load than a run takes with no call.
"""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from mdkc_action.cache.database import LockedError
from mdkc_action.cache.state import LocalState
from mdkc_action.config.endpoint import find_endpoint
from mdkc_action.enrich.budget import Budget, Stop
from mdkc_action.enrich.fields import page_words
from mdkc_action.enrich.reuse import KnownReplies
from mdkc_action.errors import DocumentError, UnavailableError
from mdkc_action.messages import count
from mdkc_action.pipeline.document import ParsedDocument
from mdkc_action.pipeline.origin import ParsedDocuments
from mdkc_action.pipeline.plan import Plan
from mdkc_action.pipeline.report import Enriched, Note, Spend

if TYPE_CHECKING:
    from mdkc_action.enrich.chain import ModelCall

_LATER = "The rest is pending, and the next run pays only for that."
_FAILURES_LISTED = 10


def enrich_documents(plan: Plan, documents: list[str], parsed: ParsedDocuments, state: LocalState) -> Enriched:
    if not documents:
        return Enriched()
    session, size = _Session(plan, parsed, state), state.journal.size()
    if plan.options.dry_run:
        return Enriched(spend=session.forecast(documents)[1])
    if plan.options.fetch_replies:
        plan.options.fetch_replies()
    try:
        enriched = session.refusal() or session.run(documents)
    except LockedError:
        enriched = Enriched(warnings=[Note(None, f"Another run is enriching this repository. {_LATER}")])
    except KeyboardInterrupt:
        session.budget.halt()
        enriched = Enriched(interrupted=True)
    return enriched._replace(documents=documents) if state.journal.size() > size else enriched


class _Session:
    """One run's dealings with the model."""

    def __init__(self, plan: Plan, parsed: ParsedDocuments, state: LocalState) -> None:
        self._plan, self._parsed, self._state = plan, parsed, state
        self._settings, self._options = settings, options = plan.workspace.settings, plan.options
        self._endpoint = find_endpoint(settings)
        self._model_and_host = f"{settings.model} at {self._endpoint.host}"
        self._known = KnownReplies((), state.journal, settings.model if options.re_enrich else None, options.re_enrich)
        self.budget = Budget(settings, state.journal.call_seconds(self._model_and_host) if options.in_hook else 0)
        self._reading = threading.Lock()

    def refusal(self) -> Enriched | None:
        """Say why no call is worth trying, if that is plain beforehand."""
        model, seconds = self._settings.model, self.budget.call_seconds()
        if fault := self._endpoint.key_fault():
            return Enriched(problems=[Note(None, f"{model} was not called: {fault} New chunks are pending.")])
        if self._settings.max_seconds and seconds >= self._settings.max_seconds:
            slow = f"{model} took {seconds:.0f} s a call, which is too slow for the hook, so it was not called."
            return Enriched(
                warnings=[Note(None, f"{slow} Run mdkc-index to enrich new chunks, or raise hook_seconds.")]
            )
        return None

    def forecast(self, documents: list[str]) -> tuple[list[str], Spend]:
        """Walk the chains with no model. Returns the documents, the longest chain first, and what they would cost."""
        from mdkc_action.enrich.chain import enrich_chunks

        costs: dict[str, Spend] = {}

        def pretend(call: "ModelCall") -> Any:
            costs.setdefault(call.key, Spend(1, call.prompt.tokens(), call.prompt.task.usual_tokens))
            return call.stand_in

        lengths = {}
        for path in documents:
            before = len(costs)
            if parsed := self._parse(path):
                enrich_chunks(parsed.page.chunks, self._known, pretend, self._settings)
            lengths[path] = len(costs) - before
            if time.monotonic() > self.budget.deadline and not self._options.dry_run:
                self.budget.halt(limit="max_seconds")
                break
        spend = sum(list(costs.values())[: self._settings.max_calls], Spend())
        return sorted(lengths, key=lengths.__getitem__, reverse=True), spend.priced(self._settings)

    def run(self, documents: list[str]) -> Enriched:
        with self._state.lock("spend", 0 if self._options.in_hook else self.budget.deadline):  # or two runs would pay
            order, estimate = self.forecast(documents)
            if self._options.confirm and not self._options.confirm(estimate):
                return Enriched(warnings=[Note(None, f"No calls were made. {_LATER}")])
            if self._settings.max_calls == 0:
                self.budget.halt(limit="max_calls")
            enriched = (
                self._call(order, estimate.calls) if estimate.calls else Enriched(complete=not self.budget.halted)
            )
        return self._with_reason_for_stopping(enriched._replace(documents=order))

    def _call(self, documents: list[str], expected_calls: int) -> Enriched:
        from mdkc_action.enrich.client import Client
        from mdkc_action.enrich.enricher import Enricher, run_workers

        settings, budget = self._settings, self.budget
        with closing(Client(self._endpoint, settings, budget)) as client:
            enricher = Enricher(client, self._known)

            def show_progress() -> None:
                self._options.progress("Enriching", enricher.counts["made"], expected_calls)

            run_workers(partial(self._enrich, enricher.ask), documents, settings.concurrency, budget, show_progress)
            if seconds := budget.call_seconds():
                self._state.journal.note_call_seconds(self._model_and_host, seconds)

        problems = []
        for path, line, fault in sorted(enricher.failures, key=lambda failure: (failure.path, failure.line or 0)):
            where = f"the chunk at line {line} was not enriched" if line else "its keys were not consolidated"
            problems.append(Note(path, f"{where}: {fault.cause}. {fault.fix}"))
        if more := len(problems[_FAILURES_LISTED:]):
            problems[_FAILURES_LISTED:] = [Note(None, f"{count(more, 'more chunk')} failed.")]
        return Enriched(
            spend=Spend(budget.calls, budget.input_tokens, budget.output_tokens),
            chunks=enricher.counts["enriched"],
            refused=enricher.counts["refused"],
            problems=problems,
            complete=not budget.halted and not enricher.given_up,
        )

    def _enrich(self, ask: Callable[["ModelCall", str, set[str]], Any], path: str) -> None:
        from mdkc_action.enrich.chain import enrich_chunks

        if not (parsed := self._parse(path)):
            return
        words = page_words(parsed.page.chunks)

        def ask_unless_withdrawn(call: "ModelCall") -> Any:
            settings = self._plan.workspace.reopen().settings
            if not settings.model or self._plan.origin.is_withdrawn(parsed, settings):
                raise Stop
            return ask(call, path, words)

        enrich_chunks(parsed.page.chunks, self._known, ask_unless_withdrawn, self._settings)

    def _parse(self, path: str) -> ParsedDocument | None:
        with self._reading, suppress(DocumentError, UnavailableError):
            parsed = self._parsed.get(path, self._plan.origin)
            self._parsed.hold(parsed)
            return parsed
        return None

    def _with_reason_for_stopping(self, enriched: Enriched) -> Enriched:
        if self.budget.fault:
            stopped = Note(None, f"Enrichment stopped: {self.budget.fault} {_LATER}")
            return enriched._replace(problems=[*enriched.problems, stopped])
        if self.budget.limit:
            limit = getattr(self._settings, self.budget.limit)
            spent = count(limit, "call") if self.budget.limit == "max_calls" else f"{limit:g} s"
            return enriched._replace(warnings=[Note(None, f"Enrichment stopped at the limit of {spent}. {_LATER}")])
        return enriched
