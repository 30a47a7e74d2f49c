"""Makes an index of a site's llms-full.txt. That file has no specification, so its pages are found by custom."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from mdkc_action.config.settings import Settings
from mdkc_action.errors import DocumentError
from mdkc_action.index.record import Record
from mdkc_action.markdown.block import headings_in
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import normalise
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.pipeline.loose_text import records_of_text

_ADDRESS = r"(?:https?://|/)[^\s<>()\"']*+"
_LABEL = r"(?:> |\*\*)?(?i:source|url|source[_ ]url|canonical)(?:\*\*)?:(?:\*\*)? *[<\"']?"
# A page starts with its address: under its title, in brackets after its title, or in its front matter.
_PAGE_STARTS = (
    rf"^(?P<title>#{{1,2}}(?: .*+)?\n)\n?{_LABEL}(?P<url>{_ADDRESS}).*+\n",
    rf"^(?P<title># .+) \((?P<url>{_ADDRESS})\)\n",
    rf"^(?P<title>---\n(?:(?!---|{_LABEL}).++\n){{0,30}}+{_LABEL}(?:>-\n +)?(?P<url>{_ADDRESS}).*+\n"
    r"(?:(?!---).*+\n){0,30}+---\n)",
)


class _FullTextPage(NamedTuple):
    markdown: str
    address: str | None


def records_of_full_text(text: str, url: str) -> Iterator[Record]:
    """`url` is where the text was found. No setting of the reader's applies, so every reader gets the same chunks."""
    taken: Counter[str] = Counter()
    for page in _pages(normalise(text)):
        address = _page_url(url, page.address) if page.address else None
        name = _name(unquote(urlsplit(address).path) if address else page.markdown.partition("\n")[0].replace("/", " "))
        taken[name] += 1
        path = f"{name}.md" if taken[name] == 1 else f"{name}~{taken[name]}.md"
        with suppress(DocumentError):  # one page that cannot be read leaves the others of use
            for record in records_of_text(page.markdown, path, Settings()):
                fragment = f"#{quote(record['anchor'])}" if record["anchor"] else ""
                yield record | {"url": address and address + fragment}


def _pages(text: str) -> Iterator[_FullTextPage]:
    """Where no page has an address, each first-level heading starts one."""
    marks = max((list(re.finditer(pattern, text, re.MULTILINE)) for pattern in _PAGE_STARTS), key=len)
    if marks:
        starts = [mark.start() for mark in marks]
    else:
        starts = [heading.start for heading in headings_in(parse_blocks(text, Syntax()).blocks) if heading.level == 1]
    ends = [*starts, len(text)]
    yield _FullTextPage(text[: ends[0]], None)
    if marks:
        for mark, end in zip(marks, ends[1:], strict=True):
            body = text[mark.end() : end].lstrip("\n")
            has_title_twice = mark["title"].startswith("#") and body.startswith("# ")
            yield _FullTextPage(body if has_title_twice else f"{mark['title'].rstrip()}\n\n{body}", mark["url"])
    else:
        yield from (_FullTextPage(text[start:end], None) for start, end in zip(starts, ends[1:], strict=True))


def _page_url(found_at: str, address: str) -> str | None:
    """The address of the file may hold the reader's password, which no link may repeat."""
    base = urlsplit(found_at)
    try:
        return urljoin(f"{base.scheme}://{base.netloc.rpartition('@')[2]}", address).partition("#")[0]
    except ValueError:
        return None


def _name(route: str) -> str:
    steps = re.sub(r"\.(?:mdx?|html?)\Z", "", route.lower()).split("/")
    return "/".join(filter(None, ("-".join(re.findall(r"\w+(?:\.\w+)*", step))[:100] for step in steps))) or "index"
