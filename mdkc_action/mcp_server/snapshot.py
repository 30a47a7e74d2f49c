"""An index as it was at one moment, ready to be searched.

It is made in a process of its own. In a thread, the work and the requests that are being answered would slow each
other many times over.
"""

import multiprocessing
import pickle
import signal
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server.overview import Overview, make_overview
from mdkc_action.mcp_server.sources import IndexSource
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.method import Method
from mdkc_action.search.searcher import Searcher
from mdkc_action.workspace import Workspace

_RESULT = "snapshot.pickle"


class LoadedIndex(NamedTuple):
    catalog: Catalog
    overview: Overview


def make_snapshot(
    source: IndexSource, settings: Settings, method: Method, folder: Path, stop: threading.Event
) -> LoadedIndex:
    """`folder` must be empty, and private to this user.

    `settings` are the server's, even if their file has changed since: its queries and these vectors need one model.
    """
    process = multiprocessing.get_context("spawn").Process(target=_save, args=(source, settings, method, folder))
    process.start()
    try:
        while process.is_alive() and not stop.is_set():
            process.join(0.1)
    finally:
        process.kill()
        process.join()
    if process.exitcode:
        raise MdkcError("reading it failed. It may hold a record that mdkc-index did not write, or memory ran out.")
    with (folder / _RESULT).open("rb") as stream:
        result: LoadedIndex | str = pickle.load(stream)
    (folder / _RESULT).unlink()
    if isinstance(result, str):
        raise MdkcError(result)
    return result


def _save(source: IndexSource, settings: Settings, method: Method, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends this process when it is interrupted itself
    result: LoadedIndex | str
    try:
        result = _make(replace(source.open(), settings=settings), method, folder)
    except (MdkcError, OSError) as error:
        result = str(error)
    with (folder / _RESULT).open("wb") as stream:
        pickle.dump(result, stream, pickle.HIGHEST_PROTOCOL)


def _make(workspace: Workspace, method: Method, folder: Path) -> LoadedIndex:
    with closing(Searcher(workspace, method).copy_catalog(folder)) as copy:
        return LoadedIndex(copy, make_overview(copy, workspace))
