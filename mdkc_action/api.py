"""The Python interface. Keyword arguments that are not named here are settings, as in `mdkc.toml`.

Expected failures raise `MdkcError`.
"""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from mdkc_action import update as pipeline
from mdkc_action.config.loading import load_settings
from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError
from mdkc_action.index import reader
from mdkc_action.index.record import Record
from mdkc_action.pipeline.loose_text import records_of_text
from mdkc_action.pipeline.plan import Options
from mdkc_action.pipeline.report import Report
from mdkc_action.remote.opening import open_to_read
from mdkc_action.search.hit import Hit, Results
from mdkc_action.search.method import Expansion, Fusion, Method, Mode
from mdkc_action.search.searcher import Searcher
from mdkc_action.search.vectors import Embedder
from mdkc_action.workspace import Workspace, open_workspace

__all__ = [
    "Embedder",
    "Hit",
    "MdkcError",
    "Record",
    "Report",
    "Results",
    "Searcher",
    "chunk",
    "open_embedder",
    "open_searcher",
    "read_index",
    "search",
    "update",
]


def chunk(text: str, path: str = "document.md", **settings: Any) -> list[Record]:
    """The records that a document at `path` would get with no model. It writes nothing, and follows no includes."""
    chosen = load_settings(lambda _: None, settings, Path(os.devnull), remember=False)
    return records_of_text(text, path, chosen)


def update(
    directory: str | Path = ".",
    *,
    staged: bool = False,
    rebuild: bool = False,
    from_source: bool = False,
    allow_mass_delete: bool = False,
    **settings: Any,
) -> Report:
    """Bring a repository's or folder's index up to date. What could not be done is in the report's `problems`."""
    options = Options(staged, rebuild, from_source=from_source, allow_mass_delete=allow_mass_delete)
    return pipeline.update(open_workspace(directory, _flags(settings), staged), options)


def read_index(directory: str | Path = ".", *, index: str | Path | None = None) -> Iterator[Record]:
    """Every record, by path and position, with one document in memory at a time."""
    return reader.read_index(_open(directory, {"index": index}).store())


def open_searcher(
    directory: str | Path = ".",
    *,
    mode: Mode = "lexical",
    fusion: Fusion = "scores",
    rerank: bool = False,
    expand: Expansion | None = None,
    **settings: Any,
) -> Searcher:
    """For many searches: it loads its models once. Use it in a `with` block, or close it."""
    return Searcher(_open(directory, settings), Method(mode, fusion, rerank, expand))


def search(
    query: str,
    directory: str | Path = ".",
    *,
    k: int = 10,
    paths: Sequence[str] = (),
    language: str | None = None,
    version: str | None = None,
    site: str | None = None,
    regex: bool = False,
    **options: Any,
) -> Results:
    """One search. `options` are those of `open_searcher`."""
    with open_searcher(directory, **options) as searcher:
        return searcher.search(query, k, paths, language=language, version=version, site=site, regex=regex)


def open_embedder(directory: str | Path = ".", **settings: Any) -> Embedder:
    """Embed queries for a synced store. It needs the settings that `sync` had, and no index."""
    flags = _flags(settings) | {"index": Settings.index}  # so that a URL in MDKC_INDEX is not fetched, or refused
    return Embedder(open_workspace(directory, flags))


def _open(directory: str | Path, settings: Mapping[str, Any]) -> Workspace:
    """An index at a URL is revalidated now. If that fails and an earlier copy serves, a warning is logged."""
    return open_to_read(directory, _flags(settings), logging.getLogger("mdkc_action").warning)


def _flags(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in settings.items()}
