"""Where a site's index may be, given the site's address or that of its llms.txt."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin, urlsplit

from mdkc_action.errors import MdkcError

INDEX_FILE = "mdkc-index.jsonl.gz"
_FULL_TEXT = "llms-full.txt"
_LISTING = re.compile(r"/llms(?:-(?!full|small)[^/]*)?\.txt\Z")
_LINK = re.compile(r"https?://[^\s<>()\"'`]++|(?<=\]\()[^\s()]++")


def is_url(source: str) -> bool:
    return bool(re.match(r"(?i)https?://", source))


def host_of(url: str) -> str:
    """Name a URL in a message. Its other parts may hold a secret."""
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise MdkcError("that URL cannot be read. It should be like https://docs.example.com/.")


def names_file(url: str) -> bool:
    """Whether the URL is that of an index or of a site's whole text, and not that of a site or its llms.txt."""
    path = urlsplit(url).path
    return path.lower().endswith((".jsonl", ".gz", ".txt")) and not _LISTING.search(path)


def listing_url(url: str) -> str:
    return url if _LISTING.search(urlsplit(url).path) else _beside(url, "llms.txt")


def index_url(url: str) -> str:
    host_of(url)
    return url if names_file(url) else _beside(url, INDEX_FILE)


def other_places(url: str, listing: str, listing_at: str) -> Iterator[str]:
    """Give the other addresses to try, the best first. `listing` is the site's llms.txt, found at `listing_at`."""
    links = list(_own_links(listing, listing_at))
    yield from [link for link in links if urlsplit(link).path.endswith(f"/{INDEX_FILE}")][:1]
    yield _beside(url, _FULL_TEXT)
    yield from [link for link in links if urlsplit(link).path.endswith(f"/{_FULL_TEXT}")][:1]
    if url != listing_url(url):
        yield url  # an index can be served under any name


def _beside(url: str, name: str) -> str:
    parts = urlsplit(url)
    folder = re.sub(r"/[^/]*\.html?\Z", "", _LISTING.sub("", parts.path))
    return parts._replace(path=f"{folder.rstrip('/')}/{name}", fragment="").geturl()


def _own_links(listing: str, listing_at: str) -> Iterator[str]:
    """A listing is someone else's text, so no link in it may lead off its origin."""
    own = urlsplit(listing_at)
    for written in _LINK.findall(listing):
        try:
            link = urlsplit(urljoin(listing_at, written.rstrip(".,;")))
            if (link.scheme, link.hostname, link.port) == (own.scheme, own.hostname, own.port):
                yield link._replace(netloc=own.netloc).geturl()
        except ValueError:
            continue
