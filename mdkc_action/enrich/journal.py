"""The journal: every paid reply that this clone has seen, written as it arrives and before any record is dropped."""

from collections.abc import Collection, Iterator

import orjson

from mdkc_action.enrich.reuse import Replies, has_failed
from mdkc_action.state import State

_KEYS_PER_QUERY = 500


class Journal:
    def __init__(self, state: State) -> None:
        self._state = state

    def is_empty(self) -> bool:
        return not self._state.select("SELECT 1 FROM replies LIMIT 1")

    def find(self, keys: Collection[str], redone_by: str | None = None) -> Replies:
        """With `redone_by`, only what that model gave in a `--re-enrich` that has not finished."""
        found: Replies = {}
        wanted = list(keys)
        for start in range(0, len(wanted), _KEYS_PER_QUERY):
            batch = wanted[start : start + _KEYS_PER_QUERY]
            query = f"SELECT key, reply, redone_by FROM replies WHERE key IN ({','.join('?' * len(batch))})"
            rows = self._state.select(query, *batch)
            found |= {key: orjson.loads(reply) for key, reply, model in rows if redone_by in (None, model)}
        return found

    def add(self, replies: Replies, redone_by: str | None = None) -> None:
        """The newest wins, but a refusal never displaces an answer, nor an old record a reply bought to replace it."""
        self._insert(
            replies,
            redone_by,
            "DO UPDATE SET reply = iif(excluded.failed > failed, reply, excluded.reply), "
            "failed = min(failed, excluded.failed), redone_by = excluded.redone_by "
            "WHERE redone_by IS NULL OR excluded.redone_by IS NOT NULL",
        )

    def add_missing(self, replies: Replies) -> None:
        """For replies from older records, or from another machine."""
        self._insert(replies, None, "DO UPDATE SET reply = excluded.reply, failed = 0 WHERE failed > excluded.failed")

    def mark(self) -> int:
        """A position that grows by one with each new key."""
        return int(self._state.select("SELECT ifnull(max(rowid), 0) FROM replies")[0][0])

    def since(self, mark: int) -> Iterator[Replies]:
        """The replies whose keys came after a mark, in batches."""
        query = "SELECT key, reply FROM replies WHERE rowid > ? AND rowid <= ?"
        for start in range(mark, self.mark(), _KEYS_PER_QUERY):
            yield {key: orjson.loads(reply) for key, reply in self._state.select(query, start, start + _KEYS_PER_QUERY)}

    def finish_redo(self) -> None:
        self._state.write("UPDATE replies SET redone_by = NULL WHERE redone_by IS NOT NULL", [()])

    def unharvested(self, blobs: Collection[str]) -> set[str]:
        return set(blobs) - {blob for (blob,) in self._state.select("SELECT blob FROM harvested")}

    def mark_harvested(self, blobs: Collection[str]) -> None:
        self._state.write("REPLACE INTO harvested VALUES (?)", ((blob,) for blob in blobs))

    def _insert(self, replies: Replies, redone_by: str | None, on_conflict: str) -> None:
        if replies:
            rows = ((key, orjson.dumps(reply), has_failed(reply), redone_by) for key, reply in replies.items())
            self._state.write(f"INSERT INTO replies VALUES (?, ?, ?, ?) ON CONFLICT (key) {on_conflict}", rows)
