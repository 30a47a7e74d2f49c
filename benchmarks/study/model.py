"""A language model whose replies are kept, so that a second run pays nothing."""

from concurrent.futures import ThreadPoolExecutor

from mdkc_action.cache.database import Database
from mdkc_action.config.endpoint import find_endpoint
from mdkc_action.enrich.budget import Budget, Stop
from mdkc_action.enrich.client import Client
from mdkc_action.enrich.faults import CallFault, FaultKind
from mdkc_action.errors import MdkcError
from mdkc_action.index.record import content_hash_of

_SCHEMA = "CREATE TABLE IF NOT EXISTS replies (name TEXT PRIMARY KEY, reply TEXT)"


class Model:
    """The index's own replies are not used: they may be another model's, or from an earlier version of a page."""

    def __init__(self, settings, folder):
        self._settings, self._endpoint, self._budget = settings, find_endpoint(settings), Budget(settings, 0)
        self._client = Client(self._endpoint, settings, self._budget)
        self._replies = Database(folder / "study-replies.sqlite", _SCHEMA, precious=True)
        self._failed = set()

    def close(self):
        self._client.close()
        self._replies.close()

    def ask(self, prompt):
        """Give the reply, or None after a failure. The next run tries again, unless the model refused."""
        name = content_hash_of(ascii((self._settings.model, self._endpoint.url, prompt.text())))
        if kept := self._replies.select("SELECT reply FROM replies WHERE name = ?", (name,)):
            [[reply]] = kept
        elif name in self._failed:
            reply = None
        else:
            result = self._client.ask(prompt)
            reply = None if isinstance(result, CallFault) else result.model_dump_json()
            if reply or result.kind is FaultKind.CHUNK:
                self._replies.write("REPLACE INTO replies VALUES (?, ?)", [(name, reply)])
        if not reply:
            self._failed.add(name)
            return None
        return prompt.task.reply.model_validate_json(reply)

    def map(self, work, items):
        """Do work that asks the model, for several items at once."""
        with ThreadPoolExecutor(self._settings.concurrency) as threads:
            try:
                return list(threads.map(work, items))
            except Stop:
                cause = self._budget.fault or f"{self._budget.limit} was reached."
                raise MdkcError(f"Calls stopped: {cause} The replies so far are kept.") from None
            except KeyboardInterrupt:
                self._budget.halt()
                raise

    def spending(self):
        budget = self._budget
        return (
            f"{self._settings.model}: {budget.calls:,} new calls, with {budget.input_tokens:,} tokens in and "
            f"{budget.output_tokens:,} out. Prompts left with no reply: {len(self._failed):,}."
        )
