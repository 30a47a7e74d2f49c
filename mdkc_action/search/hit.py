"""A result, and the chunks that go with it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from mdkc_action.index.record import Record
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.copies import Copy
from mdkc_action.search.method import Expansion
from mdkc_action.search.pages import sibling_folders


class Hit(NamedTuple):
    record: Record
    score: float
    """Higher is better. It compares results of one search only."""
    via: str | None = None
    """For a chunk that `expand` added, the id of the result that it came with."""
    snippet: str = ""
    highlights: tuple[tuple[int, int], ...] = ()
    """Start and end offsets of the matches in `snippet`."""
    copies: tuple[Copy, ...] = ()
    """The same section in other versions, languages and sibling folders."""
    corrections: Mapping[str, str] = {}
    """Each word of the query that matches nothing, and the word that was searched for in its place."""
    relevant: bool = True
    """False on every result if a name in the query, or half of its words, is on no page. True promises no answer."""
    absent: tuple[str, ...] = ()
    """The words of the query that are on no page, and that were not mended."""
    coverage: float = 1.0
    """The share of the query's words that the chunk holds. Rarer words count for more."""
    is_part: bool = False
    """Whether its section goes on in the chunk before or after it."""
    lines: tuple[str, ...] = ()
    """The lines that hold a quoted phrase, or that match a regular expression."""

    def also_in(self) -> list[str]:
        """Name the version, language or folder of each copy."""
        own = self.record
        versions = [f"version {one.version}" for one in self.copies if one.version not in (None, own["version"])]
        languages = sorted(one.language for one in self.copies if one.language and one.language != own["language"])
        siblings = (one.path for one in self.copies if (one.version, one.language) == (own["version"], own["language"]))
        folders = [f"{pair[1]}/" for path in siblings if (pair := sibling_folders(own["path"], path))]
        return list(dict.fromkeys(versions + languages + folders))

    def as_json(self) -> dict[str, Any]:
        own = {name: value for name, value in self._asdict().items() if name != "record"}
        return own | {"copies": [copy._asdict() for copy in self.copies]} | dict(self.record)


class Results(list[Hit]):
    """The hits, the best first."""

    def __init__(self, hits: Iterable[Hit], notes: list[str]) -> None:
        super().__init__(hits)
        self.notes = notes
        """Sentences for whoever asked: a word that no page has, a count of matches, an index that is behind."""


def expand(hits: list[Hit], catalog: Catalog, how: Expansion) -> list[Hit]:
    """Each addition follows its result. No chunk comes twice, and a result keeps its own place."""
    seen = {hit.record["chunk_id"] for hit in hits}
    expanded = []
    for hit in hits:
        expanded.append(hit)
        for other in catalog.document(hit.record["path"]):
            if other["chunk_id"] not in seen and _goes_with(hit.record, other, how):
                seen.add(other["chunk_id"])
                expanded.append(hit._replace(record=other, via=hit.record["chunk_id"], copies=(), lines=()))
    return expanded


def _goes_with(record: Record, other: Record, how: Expansion) -> bool:
    if how == "adjacent":
        return other["chunk_id"] in (record["previous_chunk_id"], record["next_chunk_id"])
    return other["key"] in record["related_keys"]
