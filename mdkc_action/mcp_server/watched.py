"""An index that many clients share. They are answered from a snapshot, which is replaced only by a sound one."""

import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server.indexes import Result
from mdkc_action.mcp_server.overview import Overview
from mdkc_action.mcp_server.snapshot import make_snapshot
from mdkc_action.mcp_server.sources import IndexSource
from mdkc_action.messages import printable
from mdkc_action.remote.mirror import Mirror
from mdkc_action.search.catalog import Catalog, signature_of
from mdkc_action.search.hit import Results
from mdkc_action.search.method import Method
from mdkc_action.search.scope import Filters
from mdkc_action.search.searcher import Searcher

_LOCAL_SECONDS = 2.0
_URL_SECONDS = 60.0
_RETRY_SECONDS = 60.0  # an index that failed to load is tried again unchanged, since its embedder may have been down

_log = logging.getLogger("mdkc_action")


@dataclass
class _Served:
    folder: Path
    catalog: Catalog
    overview: Overview
    signature: str | None
    readers: int = 0


class WatchedIndex:
    def __init__(self, source: IndexSource, method: Method, refresh_seconds: float | None) -> None:
        """Raises MdkcError if there is no sound index to start with."""
        self._source, self._method, self._workspace = source, method, source.open()
        self._seconds = refresh_seconds or (_URL_SECONDS if source.mirror else _LOCAL_SECONDS)
        self._searcher = Searcher(self._workspace, method)
        self._stop, self._change = threading.Event(), threading.Condition()
        self._failed: tuple[str, float] | None = None
        """The signature of an index that could not be loaded, and when."""
        self.problem = source.mirror.refresh() if source.mirror else None
        """Why the newest index is not the one that is served."""
        if self.problem:
            _log.warning("%s", printable(self.problem))
        try:
            self._served: _Served | None = self._load()
        except MdkcError as error:
            raise MdkcError(f"{source.name}: {error}") from None
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def search(self, query: str, k: int, filters: Filters, regex: bool) -> Results:
        found = self.read(lambda catalog: self._searcher.search_in(catalog, query, k, filters, regex))
        if self.problem:
            found.notes.append("The docs could not be refreshed, so these may be out of date.")
        return found

    def read(self, reader: Callable[[Catalog], Result]) -> Result:
        with self._reading() as served:
            return reader(served.catalog)

    def overview(self) -> Overview:
        return served.overview if (served := self._served) else Overview()

    def close(self) -> None:
        self._stop.set()
        self._watcher.join(5)  # it may be waiting for a download
        self._serve(None)
        self._searcher.close()

    @contextmanager
    def _reading(self) -> Iterator[_Served]:
        with self._change:
            if not (served := self._served):
                raise MdkcError("The site no longer publishes this index.")
            served.readers += 1
        try:
            yield served
        finally:
            with self._change:
                served.readers -= 1
                self._change.notify_all()

    def _watch(self) -> None:
        while not self._stop.wait(self._seconds):
            try:
                self._refresh()
            except Exception as error:  # whatever is wrong with one index, the next may be sound
                if str(error) != self.problem and not self._stop.is_set():
                    state = "still serving the earlier index" if self._served else "serving nothing"
                    _log.warning("%s: %s: %s", self._source.name, state, printable(str(error)))
                self.problem = str(error)

    def _refresh(self) -> None:
        if self._source.mirror:
            self._refresh_mirror(self._source.mirror)
        signature = signature_of(self._workspace.store())
        if self._served and signature == self._served.signature:
            self.problem = None
            return
        if self._failed and self._failed[0] == signature and time.monotonic() < self._failed[1] + _RETRY_SECONDS:
            return
        self._failed = signature, time.monotonic()
        loaded = self._load()
        self._failed = None
        if signature_of(self._workspace.store()) != loaded.signature:
            self._discard(loaded)  # the index was still being written, so this may be half of it
            return
        self._serve(loaded)
        self.problem = None
        _log.info("%s: serving a new index.", self._source.name)

    def _refresh_mirror(self, mirror: Mirror) -> None:
        try:
            warning = mirror.refresh()
        except MdkcError:
            self._serve(None)  # the mirror has no copy left, because the site has withdrawn it
            raise
        if warning:
            raise MdkcError(warning)

    def _serve(self, newer: _Served | None) -> None:
        """The earlier snapshot is discarded once its last reader has done."""
        with self._change:
            earlier, self._served = self._served, newer
            self._change.wait_for(lambda: not (earlier and earlier.readers))
        if earlier:
            self._discard(earlier)

    def _load(self) -> _Served:
        folder = Path(tempfile.mkdtemp(prefix="mdkc-mcp-"))
        try:
            snapshot = make_snapshot(self._source, self._workspace.settings, self._method, folder, self._stop)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        # Reading the signature opens the file, which then outlasts a cleaning of the temporary folder.
        return _Served(folder, snapshot.catalog, snapshot.overview, snapshot.catalog.followed())

    def _discard(self, served: _Served) -> None:
        served.catalog.close()
        shutil.rmtree(served.folder, ignore_errors=True)
