"""Downloads one file, whole or not at all. No message quotes the URL, which may hold a secret."""

import ipaddress
import socket
import time
from collections.abc import Mapping
from email.utils import parsedate
from pathlib import Path
from typing import NamedTuple

import httpx2

from mdkc_action import __version__
from mdkc_action.errors import MdkcError
from mdkc_action.remote.unpacking import NotAnIndexError, check_size, is_compressed

_TIMEOUT = httpx2.Timeout(30, connect=5)  # seconds of silence
_MOST_SECONDS = 900


class NothingAtUrlError(NotAnIndexError):
    """The server says that nothing is at that address."""


class Downloaded(NamedTuple):
    url: str
    """Where the redirects ended."""
    conditions: dict[str, str]
    """The headers that ask for the file only if it has changed since."""


def download(url: str, file: Path, conditions: Mapping[str, str] | None = None) -> Downloaded | None:
    """Save the body as it was sent, compressed or not. Gives None if `conditions` say that it has not changed."""
    headers = {"User-Agent": f"mdkc-index/{__version__}", "Accept-Encoding": "gzip", **(conditions or {})}
    try:
        with (
            httpx2.Client(timeout=_TIMEOUT, event_hooks={"response": [_check_redirect]}) as client,
            client.stream("GET", url, headers=headers, follow_redirects=True) as response,
        ):
            if response.status_code == httpx2.codes.NOT_MODIFIED and conditions:
                return None
            _check_status(response.status_code)
            _save(response, file)
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        raise MdkcError(f"the download failed ({type(error).__name__}). Check the URL and the network.") from None
    return Downloaded(str(response.url), _conditions(response.headers))


def _check_status(status: int) -> None:
    message = f"its URL answered {status}. Check the URL."
    if status in (httpx2.codes.NOT_FOUND, httpx2.codes.GONE):
        raise NothingAtUrlError(message)
    if status == httpx2.codes.FORBIDDEN:  # which is what S3 says of a missing file
        raise NotAnIndexError(message)
    if status != httpx2.codes.OK:
        raise MdkcError(message)


def _save(response: httpx2.Response, file: Path) -> None:
    length = response.headers.get("Content-Length", "")
    check_size(int(length) if length.isdecimal() else 0)
    deadline = time.monotonic() + _MOST_SECONDS
    with file.open("wb") as stream:
        for piece in response.iter_raw():
            check_size(stream.tell() + len(piece))
            if time.monotonic() > deadline:
                raise MdkcError(f"the download took over {_MOST_SECONDS} seconds. Use a local file.")
            stream.write(piece)
    # An index that is cut between two pages looks whole, so something has to mark where it ends.
    if not (length or "chunked" in response.headers.get("Transfer-Encoding", "").lower() or is_compressed(file)):
        raise NotAnIndexError("the server does not say where its answer ends. Have it send Content-Length, or gzip.")


def _conditions(headers: httpx2.Headers) -> dict[str, str]:
    if (tag := headers.get("ETag", "")) and tag.isascii():
        return {"If-None-Match": tag}
    modified, now = (parsedate(headers.get(name, "")) for name in ("Last-Modified", "Date"))
    # These count whole seconds, so a file that was written just now may change again unnoticed.
    return {"If-Modified-Since": headers["Last-Modified"]} if modified and now and modified < now else {}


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
