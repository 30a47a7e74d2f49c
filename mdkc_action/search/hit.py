"""One result."""

from typing import Any, NamedTuple

from mdkc_action.index.record import Record


class Hit(NamedTuple):
    record: Record
    score: float
    """Higher is better. It compares results of one search only."""
    via: str | None = None
    """For a chunk that `expand` added, the id of the result that it came with."""
    snippet: str = ""
    highlights: tuple[tuple[int, int], ...] = ()
    """Start and end offsets of the matches in `snippet`."""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "record"} | dict(self.record)
