"""A search, step by step: catch up with the index, choose the scope, rank, and pick snippets."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Self, TypeVar

from mdkc_action.cache.database import DamagedDatabaseError
from mdkc_action.errors import MdkcError
from mdkc_action.messages import Progress, no_progress
from mdkc_action.search import notes
from mdkc_action.search.catalog import Catalog, signature_of
from mdkc_action.search.exact import lines_matching, lines_with_phrase, whole_phrase
from mdkc_action.search.freshness import documents_behind
from mdkc_action.search.hit import Hit, Results, expand
from mdkc_action.search.matching import Matcher
from mdkc_action.search.method import Method
from mdkc_action.search.pasted import message_of
from mdkc_action.search.ranker import Ranker
from mdkc_action.search.scope import Filters, choose_scope
from mdkc_action.search.snippet import snippet
from mdkc_action.search.spelling import corrected
from mdkc_action.search.words import parse_query
from mdkc_action.workspace import Workspace

Result = TypeVar("Result")


class Searcher:
    """A searcher keeps its models loaded, sees every change to the index, and is safe across threads."""

    def __init__(
        self,
        workspace: Workspace,
        method: Method,
        progress: Progress = no_progress,
        holds_vectors: bool = False,
        all_cores: bool = False,
    ) -> None:
        """With `holds_vectors`, a hybrid search keeps the vectors that it reads in memory, for the next one.

        With `all_cores`, worker processes help to read a large index.
        """
        self._all_cores = all_cores
        self._workspace, self._method, self._progress = workspace, method, progress
        self._catalog = Catalog(workspace.state_dir, workspace.index)
        self._ranker = Ranker(workspace, method, progress, holds_vectors)
        self._turn = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._catalog.close()
        self._ranker.close()

    def search(
        self,
        query: str,
        k: int = 10,
        paths: Sequence[str] = (),
        *,
        language: str | None = None,
        version: str | None = None,
        site: str | None = None,
        regex: bool = False,
    ) -> Results:
        """The best `k` chunks, and any that `expand` adds. `paths` are gitignore patterns; "all" lifts a default."""
        if k < 1:
            raise MdkcError(f"k: {k} should be 1 or more.")
        filters = Filters([paths] if isinstance(paths, str) else paths, site, language, version)
        cheap = self._method.mode == "lexical" and not self._method.rerank and not regex
        found = self.read(lambda catalog: self.search_in(catalog, query, k, filters, regex), cheap)
        if behind := self._documents_behind():
            found.notes.append(notes.on_stale_index(behind))
        return found

    def copy_catalog(self, folder: Path) -> Catalog:
        """Copy the catalog into an empty folder, for `search_in`. The copy can be handed to another process."""
        with closing(Catalog(folder, folder)) as copy, self:
            self.read(lambda catalog: catalog.copy_to(copy))
            if self._method.mode == "hybrid":
                self._ranker.load_vectors(copy)
        return copy

    def search_in(self, catalog: Catalog, query: str, k: int, filters: Filters, regex: bool) -> Results:
        """Search a catalog that nothing changes. Several threads may do so at once."""
        found = self.rank(catalog, query, k, filters, regex)
        words = "" if regex else _as_text(query, regex)
        return Results((_with_snippet(hit, words) for hit in found), found.notes)

    def read(self, reader: Callable[[Catalog], Result], cheap: bool = False) -> Result:
        """What `reader` makes of the catalog, once that has caught up with the index. A cheap one may run twice."""
        with self._turn:
            try:
                return self._read(reader, cheap)
            except DamagedDatabaseError:
                return self._read(reader, cheap)
            finally:
                self.close()  # between searches, local state may be deleted

    def rank(self, catalog: Catalog, query: str, k: int, filters: Filters, regex: bool = False) -> Results:
        """Search any catalog as it stands."""
        query = _as_text(query, regex)
        if not query:
            return Results([], [])
        matcher = Matcher(catalog, choose_scope(catalog, filters, query))
        if regex:
            found = self._ranker.rank_exact(matcher, "", lines_matching(matcher, query), k)
        elif phrase := whole_phrase(query):
            found = self._ranker.rank_exact(matcher, phrase, lines_with_phrase(matcher, phrase), k)
        else:
            found = self._ranker.rank(matcher, query, k)
        hits = expand(found, catalog, self._method.expand) if self._method.expand else found
        return Results(hits, [*found.notes, *notes.on_translations(matcher.scope)])

    def _read(self, reader: Callable[[Catalog], Result], cheap: bool) -> Result:
        store, followed = self._workspace.store(), self._catalog.followed()
        # Looking at every file of a large index takes as long as a search, and seldom finds a change.
        with ThreadPoolExecutor(1) as thread:
            signature = thread.submit(signature_of, store)
            if cheap and followed:
                with suppress(MdkcError):  # perhaps only because the catalog is behind
                    result = reader(self._catalog)
                    if signature.result() == followed and not self._catalog.is_empty():
                        return result
        self._catalog.follow(store, signature.result(), self._progress, self._all_cores)
        if self._catalog.is_empty():
            raise MdkcError(
                f"{self._workspace.index}: this index holds no chunks. Run mdkc-index to build it; "
                "or, for a downloaded artifact, give --index its .jsonl file."
            )
        return reader(self._catalog)

    def _documents_behind(self) -> int:
        """A search is never refused because the documents cannot be checked."""
        with self._turn, suppress(MdkcError, OSError):
            try:
                return documents_behind(self._workspace, self._catalog)
            finally:
                self.close()
        return 0


def _as_text(query: str, regex: bool) -> str:
    """A terminal can send bytes that are not text."""
    text = query.encode(errors="replace").decode()
    return text if regex else message_of(text.strip())


def _with_snippet(hit: Hit, query: str) -> Hit:
    text, marks = snippet(hit.record["text"], hit.record["language"], parse_query(corrected(query, hit.corrections)))
    return hit._replace(snippet=text, highlights=(*marks,))
