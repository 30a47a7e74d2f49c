"""The local copy of a published index. It is revalidated at each use, and serves while the site cannot be reached."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from hashlib import file_digest, sha256
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import orjson
from platformdirs import user_cache_path

from mdkc_action import __version__
from mdkc_action.errors import MdkcError
from mdkc_action.index.jsonl import encode, parse_document
from mdkc_action.index.record import Record, content_hash_of
from mdkc_action.remote.addresses import host_of, index_url, is_url, listing_url, names_file, other_places
from mdkc_action.remote.download import NothingAtUrlError, download
from mdkc_action.remote.unpacking import NotAnIndexError, check_size, records_in, start_of
from mdkc_action.workspace import Workspace, open_workspace

_MAX_FULL_TEXT = 200_000_000  # bytes; it is read in one piece
_MOST_READ_OF_LISTING = 1_000_000  # bytes


class _Origin(NamedTuple):
    """What the copy was made from."""

    place: str = ""
    """A hash of the URL, since that may hold a secret."""
    conditions: dict[str, str] | None = None
    content: str = ""
    """A hash of what was downloaded."""
    version: str = __version__


class Mirror:
    def __init__(self, source: str) -> None:
        """`source` is a URL, or the absolute path of a compressed index."""
        self._source = source
        self.name = host_of(source) if is_url(source) else source
        key = _hash(index_url(source) if is_url(source) else source)
        self._folder = user_cache_path("mdkc-index", appauthor=False) / "published" / key
        self.file = self._folder / "index.jsonl"
        self._origin_file = self._folder / "origin.json"

    def open(self, directory: str | Path, flags: Mapping[str, Any]) -> Workspace:
        """What a search derives from the copy is kept beside it, so that it serves in any folder and goes with it."""
        workspace = open_workspace(directory, {**flags, "index": str(self.file)}, read_only=True)
        return replace(workspace, state_dir=self._folder)

    def refresh(self) -> str | None:
        """Bring the copy up to date. If that fails, give a warning where an earlier copy can serve, or else raise."""
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with TemporaryDirectory(prefix="download-", dir=self._folder.parent) as scratch:
                self._take_first(Path(scratch))
        except MdkcError as error:
            if not self.file.exists():
                raise MdkcError(f"{self.name}: {error}") from None
            return f"{self.name}: {error} The copy from before is used."
        return None

    def _take_first(self, scratch: Path) -> None:
        if not is_url(self._source):
            return self._take_local_file(scratch)
        failures: dict[str, NotAnIndexError] = {}
        for url in self._places(scratch):
            try:
                if url not in failures:
                    return self._take(url, scratch)
            except NotAnIndexError as error:
                failures[url] = error
        if (earlier := self._origin().place) and earlier not in map(_hash, failures):
            self._drop()  # the site's llms.txt no longer leads to it
        # A 404 only says to look elsewhere, and the site's own address is expected to give a web page.
        faults = [error for url, error in failures.items() if url != self._source]
        telling = [error for error in faults if not isinstance(error, NothingAtUrlError)]
        cause = telling[0] if telling else failures[index_url(self._source)]
        raise cause if names_file(self._source) else MdkcError(f"found no index, and no llms-full.txt: {cause}")

    def _places(self, scratch: Path) -> Iterator[str]:
        yield index_url(self._source)
        if names_file(self._source):
            return
        listing, found_at = "", listing_url(self._source)
        with suppress(NotAnIndexError):
            if found := download(found_at, scratch / "listing"):
                listing = start_of(scratch / "listing", _MOST_READ_OF_LISTING).decode(errors="replace")
                found_at = found.url
        yield from other_places(self._source, listing, found_at)

    def _take(self, url: str, scratch: Path) -> None:
        earlier, received = self._origin(), scratch / "received"
        is_current = earlier.place == _hash(url) and earlier.version == __version__
        try:
            found = download(url, received, earlier.conditions if is_current else None)
        except NothingAtUrlError:
            if earlier.place == _hash(url):
                self._drop()
            raise
        if found:
            records = _full_text(received, found.url) if urlsplit(url).path.endswith(".txt") else records_in(received)
            self._keep(records, _Origin(_hash(url), found.conditions, _hash_of_file(received)), scratch)

    def _take_local_file(self, scratch: Path) -> None:
        if not (file := Path(self._source)).is_file():
            self._drop()
            raise MdkcError("no such file.")
        self._keep(records_in(file), _Origin(content=_hash_of_file(file)), scratch)

    def _keep(self, records: Iterable[Record], origin: _Origin, scratch: Path) -> None:
        """`records` are read only if they come from other bytes than the copy did."""
        earlier = self._origin()
        if (origin.content, origin.version) != (earlier.content, earlier.version):
            _write_checked(records, scratch / "index")
            self._folder.mkdir(exist_ok=True)
            (scratch / "index").replace(self.file)
        (scratch / "origin").write_bytes(orjson.dumps(origin._asdict()))
        (scratch / "origin").replace(self._origin_file)

    def _origin(self) -> _Origin:
        with suppress(OSError, ValueError, TypeError):
            if self.file.exists():
                return _Origin(**orjson.loads(self._origin_file.read_bytes()))
        return _Origin()

    def _drop(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _full_text(file: Path, url: str) -> Iterator[Record]:
    from mdkc_action.remote.full_text import records_of_full_text

    data = start_of(file, _MAX_FULL_TEXT + 1)
    check_size(len(data), _MAX_FULL_TEXT)
    text = data.decode("utf-8-sig", errors="replace")
    if text.lstrip()[:20].lower().startswith(("<!doctype", "<html", "<head")):
        raise NotAnIndexError("it gives a web page, and not the text of the docs.")
    yield from records_of_full_text(text, url)


def _write_checked(records: Iterable[Record], file: Path) -> None:
    """Refuse an index in which a page is incomplete, or has a path that leads out of a folder."""
    paths: set[str] = set()
    with file.open("wb") as stream:
        for path, page in groupby(records, lambda record: record["path"]):
            data = encode(map(_trusted, page))
            if path in paths or parse_document(data, path, "its index").damage:
                raise MdkcError("its index is cut short, or has a page that is not whole. Publish it again.")
            if {"", ".", ".."}.intersection(path.replace("\\", "/").split("/")):
                raise MdkcError("its index has a page whose path is not that of a document.")
            paths.add(path)
            stream.write(data)
    if not paths:
        raise NotAnIndexError("it gives nothing to search.")


def _trusted(record: Record) -> Record:
    """A false hash could stand for another text in a cache of vectors, and a link of another kind could run code."""
    url = record["url"] if is_url(record["url"] or "") or (record["url"] or "").startswith("/") else None
    return record | {"content_hash": content_hash_of(record["embed_text"]), "url": url}


def _hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _hash_of_file(file: Path) -> str:
    with file.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()
