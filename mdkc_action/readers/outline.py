"""A table of contents that is written in Markdown, as lists of links under headings."""

from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import unquote

from mdkc_action.readers.files import ConfigurationError, Files

MAX_CHARS = 1_000_000

_Token = dict[str, Any]


class Group(NamedTuple):
    """The heading above a part of the contents."""

    level: int
    title: str
    html: str
    """The tags in the heading, which may give it an id."""


class Link(NamedTuple):
    title: str
    target: str
    parents: tuple["Link", ...]
    """The links that this one is nested under, from the outermost."""
    group: Group | None


def read_outline(path: str, files: Files) -> list[Link]:
    """List the file's links in order. A thematic break ends a group."""
    import mistune

    text = files.read(path) or ""
    if len(text) > MAX_CHARS:
        raise ConfigurationError(path, f"over the limit of {MAX_CHARS:,} characters. Divide the site")
    parser = mistune.Markdown(block=mistune.BlockParser(max_nested_level=20))
    tokens = parser(text)
    assert isinstance(tokens, list)
    links: list[Link] = []
    group = None
    for token in tokens:
        if token["type"] == "heading":
            tags = "".join(child["raw"] for child in token["children"] if child["type"] == "inline_html")
            group = Group(token["attrs"]["level"], _text(token), tags)
        elif token["type"] == "thematic_break":
            group = None
        else:
            links += _links(token, (), group)
    return links


def _links(token: _Token, parents: tuple[Link, ...], group: Group | None) -> Iterator[Link]:
    if token["type"] == "link":
        yield Link(_text(token), unquote(token["attrs"]["url"]).partition("#")[0], parents, group)
        return
    last: tuple[Link, ...] = ()
    for child in token.get("children", ()):
        is_nested = token["type"] == "list_item" and child["type"] == "list"
        for link in _links(child, parents + last if is_nested else parents, group):
            if not is_nested:
                last = (link,)
            yield link


def _text(token: _Token) -> str:
    return " ".join(unescape("".join(_pieces(token))).split())


def _pieces(token: _Token) -> Iterator[str]:
    if token["type"] in ("text", "codespan"):
        yield token["raw"]
    for child in token.get("children", ()):
        yield from _pieces(child)
