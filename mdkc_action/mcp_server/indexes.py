"""What the tools need of an index, and the kind that catches up with its files at every call."""

from collections.abc import Callable, Mapping
from typing import Protocol, TypeVar

from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server.overview import Overview, make_overview
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.hit import Results
from mdkc_action.search.method import Method
from mdkc_action.search.scope import ALL, Filters
from mdkc_action.search.searcher import Searcher
from mdkc_action.workspace import Workspace

Result = TypeVar("Result")


class ServedIndex(Protocol):
    """An index as the tools use it, from several threads at once."""

    def search(self, query: str, k: int, filters: Filters, regex: bool) -> Results: ...

    def read(self, reader: Callable[[Catalog], Result]) -> Result: ...

    def overview(self) -> Overview: ...

    def close(self) -> None: ...


Indexes = Mapping[str, ServedIndex]
"""A server's indexes, by name."""


def chosen_indexes(indexes: Indexes, name: str) -> Indexes:
    """Give the index of this name, or all of them if none is named."""
    if name in indexes:
        return {name: indexes[name]}
    if name not in ("", ALL):
        raise MdkcError(f"index: should be one of {', '.join(indexes)}.")
    return indexes


class LiveIndex:
    """For one person's own clone, where an answer must reflect the edit that they have just made."""

    def __init__(self, workspace: Workspace, method: Method) -> None:
        self._workspace = workspace
        self._searcher = Searcher(workspace, method, holds_vectors=True)
        self._overview: tuple[str | None, Overview] | None = None

    def search(self, query: str, k: int, filters: Filters, regex: bool) -> Results:
        edition = {"language": filters.language, "version": filters.version, "site": filters.site}
        return self._searcher.search(query, k, filters.paths, regex=regex, **edition)

    def read(self, reader: Callable[[Catalog], Result]) -> Result:
        return self._searcher.read(reader)

    def overview(self) -> Overview:
        """It is empty while the index is missing or damaged. A call of any tool then says what to do."""
        try:
            return self.read(self._current_overview)
        except (MdkcError, OSError):
            return Overview()

    def close(self) -> None:
        self._searcher.close()

    def _current_overview(self, catalog: Catalog) -> Overview:
        if self._overview is None or self._overview[0] != catalog.revision():
            self._overview = catalog.revision(), make_overview(catalog, self._workspace)
        return self._overview[1]
