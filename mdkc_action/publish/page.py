"""What the index says of one whole page."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple
from urllib.parse import unquote

from mdkc_action.index.record import Lines, Record
from mdkc_action.markdown.block import headings_in
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import normalise
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.messages import printable
from mdkc_action.publish.joining import join_page

LINES_ABOVE_BODY = 5
"""In a page's copy: the title, the two addresses, and a blank line after each of these blocks."""

_TITLE_LINES = 200  # a page's title is looked for this far
_MAX_TITLE = 200
_MAX_DESCRIPTION = 300
_FEWEST_WORDS = 4
_NO_DESCRIPTION = r"(?i)[:：]\s*\Z|\A(?:hey|hi|hello|howdy|greetings|thanks|thank you|congratulations)\b"
_NOT_WORDS = re.compile(r"\{[^{}]*\}\s*$|\]\([^()]*\)|[\W_]")


class ListedPage(NamedTuple):
    path: str
    title: str
    description: str
    """From the front matter, or else the summary of the page's first chunk."""
    url: str | None
    site: str | None
    language: str | None
    version: str | None
    latest: bool


class Body(NamedTuple):
    """A page's Markdown without the heading that is its title, so that each file can put its own on top."""

    text: bytes
    """Every file that has this text shares it, so that a site's text is in memory once."""
    lines: list[list[Lines]]
    """For each record, where each of its chunks is in the page's copy."""


def describe_page(records: Sequence[Record]) -> ListedPage:
    first = records[0]
    title = next((record["section_path"][0] for record in records if record["section_path"]), first["path"])
    description = first["metadata"].get("description")
    if not isinstance(description, str) or not description.strip():
        summary = first["parts"][0]["summary"] if first["parts"] else first["summary"]
        description = summary if _says_something(summary) else ""
    url = first["url"]
    if url and first["anchor"]:
        url = url.rpartition("#")[0] or url
    facts = first["site"], first["language"], first["version"], first["latest"]
    return ListedPage(first["path"], one_line(title, _MAX_TITLE), one_line(description), url, *facts)


def _says_something(sentence: str) -> bool:
    """A page's first sentence may be a greeting, a label, or the way into a list or an example."""
    is_long_enough = len(sentence.split()) >= _FEWEST_WORDS or (not sentence.isascii() and len(sentence) > 10)
    return is_long_enough and not re.search(_NO_DESCRIPTION, sentence)


def plain_address(url: str) -> str:
    """Give what the addresses of a page, of its sections and of its Markdown copy have in common."""
    return re.sub(r"(?:/index)?(?:\.html)?(?:\.md)?/?\Z", "", unquote(url.partition("#")[0]), count=1)


def page_body(records: Sequence[Record], title: str) -> Body:
    lines, places = join_page(records)
    heading = _title_heading(lines, title)
    kept = [number for number in range(len(lines)) if number not in heading]
    kept = list(dropwhile(lambda number: not lines[number], kept))

    def in_copy(place: range) -> Lines:
        start, end = bisect_left(kept, place.start), bisect_left(kept, place.stop)
        first = 1 if heading and heading.start in place else LINES_ABOVE_BODY + start + 1
        return Lines(start_line=first, end_line=LINES_ABOVE_BODY + end if end > start else first)

    text = "\n".join(lines[number] for number in kept).rstrip("\n")
    return Body(encoded(text), [list(map(in_copy, own)) for own in places])


def _title_heading(lines: list[str], title: str) -> range:
    """Give the lines of the first heading, if that is the page's title."""
    text = normalise("\n".join(lines[:_TITLE_LINES]))
    heading = next(headings_in(parse_blocks(text, Syntax()).blocks), None)
    if not heading or heading.level > 1 or _words(heading.title) != _words(title):
        return range(0)
    return range(text.count("\n", 0, heading.start), text.count("\n", 0, heading.end))


def without_controls(text: str) -> str:
    """Spell out control characters, which could drive the terminal of whoever fetches a file."""
    return text if text.replace("\n", "").isprintable() else "\n".join(map(printable, text.split("\n")))


def encoded(text: str) -> bytes:
    """All text passes through here on its way into a published text file."""
    return without_controls(text).encode()


def one_line(text: str, most: int = _MAX_DESCRIPTION) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= most else line[: most - 1].rsplit(" ", 1)[0] + "…"


def as_markdown(text: str) -> str:
    """Escape plain text, so that none of it becomes a link or a tag. Code spans stay as they are."""
    return re.sub(r"(`[^`\[\]]+`)|([\\\[\]<`])", lambda found: found[1] or f"\\{found[2]}", text)


def _words(heading: str) -> str:
    return _NOT_WORDS.sub("", heading).casefold()
