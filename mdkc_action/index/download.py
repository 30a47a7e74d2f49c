"""Keeps a local file equal to an index at a URL, which may be compressed with gzip."""

import filecmp
import gzip
import ipaddress
import socket
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from mdkc_action import __version__
from mdkc_action.errors import MdkcError
from mdkc_action.index.jsonl import is_ours

MAX_BYTES = 2_000_000_000
"""Both as it is sent, and after decompression."""

_SILENCE_SECONDS = 30
_MOST_SECONDS = 900
_GZIP_START = b"\x1f\x8b"
_BYTES_PER_READ = 1 << 20


class NoIndexAtUrl(MdkcError):
    """The server says that nothing is at that address."""


class Download:
    def __init__(self, url: str, file: Path) -> None:
        self._url, self._file = url, file
        self._etag: str | None = None

    def refresh(self) -> None:
        """The file is replaced only by a whole answer that differs from it. No message quotes the URL."""
        self._file.parent.mkdir(parents=True, exist_ok=True)
        headers = {"User-Agent": f"mdkc-index/{__version__}"}
        if self._etag and self._file.exists():
            headers["If-None-Match"] = self._etag
        with TemporaryDirectory(prefix="download-", dir=self._file.parent) as folder:
            received = Path(folder, "received")
            try:
                with (
                    httpx2.Client(timeout=_SILENCE_SECONDS, event_hooks={"response": [_check_redirect]}) as client,
                    client.stream("GET", self._url, headers=headers, follow_redirects=True) as response,
                ):
                    if response.status_code == httpx2.codes.NOT_MODIFIED and self._etag:
                        return
                    _save(response, received)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                kind = type(error).__name__
                raise MdkcError(f"the download failed ({kind}). Check the URL and the network.") from None
            index = unpacked(received, Path(folder))
            if not self._file.exists() or not filecmp.cmp(index, self._file, shallow=False):
                index.replace(self._file)
            self._etag = response.headers.get("ETag")


def unpacked(file: Path, folder: Path) -> Path:
    """Give an index file as plain JSONL. One that is compressed is decompressed into `folder`."""
    if _start_of(file).startswith(_GZIP_START):
        try:
            with gzip.open(file) as stream:
                file = folder / "unpacked"
                _write(iter(lambda: stream.read(_BYTES_PER_READ), b""), file)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise MdkcError("the compressed file is damaged or cut short. Publish it again.") from None
    if not is_ours(_start_of(file)):
        raise MdkcError("it gives no index. Name a file that mdkc-index export or mdkc-index publish has written.")
    return file


def _start_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(1 << 16)


def _save(response: httpx2.Response, file: Path) -> None:
    if response.status_code != httpx2.codes.OK:
        is_absent = response.status_code in (httpx2.codes.NOT_FOUND, httpx2.codes.GONE)
        raise (NoIndexAtUrl if is_absent else MdkcError)(f"its URL answered {response.status_code}. Check the URL.")
    declared = response.headers.get("Content-Length", "")
    if declared.isdecimal():
        _check_size(int(declared))
    _write(response.iter_bytes(), file)


def _write(pieces: Iterator[bytes], file: Path) -> None:
    deadline = time.monotonic() + _MOST_SECONDS
    with file.open("wb") as stream:
        for piece in pieces:
            _check_size(stream.tell() + len(piece))
            if time.monotonic() > deadline:
                raise MdkcError(f"the download took over {_MOST_SECONDS} seconds. Use a local file.")
            stream.write(piece)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise MdkcError(f"the index is over the limit of {MAX_BYTES:,} bytes. Use a local, uncompressed file.")


def _check_redirect(response: httpx2.Response) -> None:
    """This runs before a redirect is followed."""
    if not response.has_redirect_location:
        return
    source, target = response.url, response.url.join(response.headers["Location"])
    if source.scheme == "https" and target.scheme != "https":
        raise MdkcError("its URL redirects from https to http, which is not followed. Name the final address.")
    if target.host != source.host and any(_which_are_private(target.host)):
        own = _which_are_private(source.host)
        if not own or not all(own):
            raise MdkcError("its URL redirects to a private address, which is not followed. Name the final address.")


def _which_are_private(host: str) -> list[bool]:
    """Judge each address of a host. Behind a proxy, a public name may have none."""
    try:
        found = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return []
    return [not ipaddress.ip_address(address[0]).is_global for *_, address in found]
