"""Make the calls: each at most once, with its reply in the journal the moment it arrives."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from mdkc_action.enrich.budget import Budget, Stop
from mdkc_action.enrich.chain import ModelCall
from mdkc_action.enrich.client import Client
from mdkc_action.enrich.faults import CallFault, FaultKind
from mdkc_action.enrich.prompts import FIELDS
from mdkc_action.enrich.reuse import KnownReplies, make_reply

_TICK = 0.05  # seconds


class Failure(NamedTuple):
    path: str
    line: int | None
    fault: CallFault


class Enricher:
    """What the documents of one run share. It is safe across threads."""

    def __init__(self, client: Client, known: KnownReplies) -> None:
        assert known.journal
        self._client, self._known, self._journal = client, known, known.journal
        self.failures: list[Failure] = []
        self.counts: Counter[str] = Counter()
        """Calls "made", and chunks "enriched" and "refused"."""
        self.given_up: set[str] = set()
        self._turns: WeakValueDictionary[str, threading.Condition] = WeakValueDictionary()
        self._turn = threading.Lock()

    def ask(self, call: ModelCall, path: str, page_words: set[str]) -> Any:
        with self._turn:
            turn = self._turns.setdefault(call.key, threading.Condition())
        with turn:  # two documents with the same chunk take turns, and the second finds the first one's reply
            if (known := self._known.find([call.key], page_words)) or call.key in self.given_up:
                return known.get(call.key)
            result = self._client.ask(call.prompt)
            self._count("made")
            if isinstance(result, CallFault):
                self.failures.append(Failure(path, call.line, result))
                if result.kind is not FaultKind.CHUNK:  # a server's fault is never recorded
                    self.given_up.add(call.key)
                    return None
            value = call.on_refusal(result.cause) if isinstance(result, CallFault) else call.on_answer(result)
            self._journal.add([make_reply(call.key, value, page_words)], self._known.redone_by)
            if call.prompt.task is FIELDS:
                self._count("refused" if isinstance(result, CallFault) else "enriched")
            return value

    def _count(self, event: str) -> None:
        with self._turn:
            self.counts[event] += 1


def run_workers(
    work: Callable[[str], None], documents: list[str], workers: int, budget: Budget, tick: Callable[[], None]
) -> None:
    """Work on documents side by side, until they or the budget end.

    These are daemon threads, because a deadline or Ctrl-C must not wait for a name lookup or a silent server.
    """
    queue = deque(documents)
    crashes: list[Exception] = []

    def take_documents() -> None:
        while not budget.halted:
            try:
                document = queue.popleft()
            except IndexError:
                return
            try:
                with suppress(Stop):
                    work(document)
            except Exception as error:
                crashes.append(error)
                budget.halt()

    threads = [threading.Thread(target=take_documents, daemon=True) for _ in range(min(workers, len(documents)))]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive() and time.monotonic() < budget.leave_at:
            thread.join(_TICK)
            tick()
    if crashes:
        raise crashes[0]
    if any(thread.is_alive() for thread in threads):
        budget.halt(limit="max_seconds")
