"""`SUMMARY.md`, the table of contents of mdBook and GitBook, which has lists of links under headings."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from mdkc_action.readers.files import ConfigurationError, Files, join
from mdkc_action.sites.menus import MenuItem

MAX_CHARS = 1_000_000

_Token = dict[str, Any]


class SummaryPart(NamedTuple):
    """The heading above a part of the contents."""

    level: int
    title: str
    html: str
    """The tags in the heading, which may give it an id."""


class SummaryLink(NamedTuple):
    title: str
    target: str
    parents: tuple["SummaryLink", ...]
    """The links that this one is nested under, from the outermost."""
    group: SummaryPart | None


def summary_menu(folder: str, files: Files) -> Iterator[MenuItem]:
    links = read_summary(join(folder, "SUMMARY.md"), files)
    parents = {link.parents[0] for link in links if link.parents}
    for link in links:
        top = link.parents[0] if link.parents else link
        # The heading above the first link is the title of the contents themselves.
        part = [link.group.title] if link.group and link.group != links[0].group else []
        yield MenuItem((*part, top.title) if top in parents else tuple(part), link.target)


def read_summary(path: str, files: Files) -> list[SummaryLink]:
    """List the file's links in order. A thematic break ends a group."""
    import mistune

    text = files.read(path) or ""
    if len(text) > MAX_CHARS:
        raise ConfigurationError(path, f"over the limit of {MAX_CHARS:,} characters. Divide the site")
    parser = mistune.Markdown(block=mistune.BlockParser(max_nested_level=20))
    tokens = parser(text)
    assert isinstance(tokens, list)
    links: list[SummaryLink] = []
    group = None
    for token in tokens:
        if token["type"] == "heading":
            tags = "".join(child["raw"] for child in token["children"] if child["type"] == "inline_html")
            group = SummaryPart(token["attrs"]["level"], _text(token), tags)
        elif token["type"] == "thematic_break":
            group = None
        else:
            links += _links(token, (), group)
    return links


def _links(token: _Token, parents: tuple[SummaryLink, ...], group: SummaryPart | None) -> Iterator[SummaryLink]:
    if token["type"] == "link":
        yield SummaryLink(_text(token), unquote(token["attrs"]["url"]).partition("#")[0], parents, group)
        return
    last: tuple[SummaryLink, ...] = ()
    for child in token.get("children", ()):
        is_nested = token["type"] == "list_item" and child["type"] == "list"
        for link in _links(child, parents + last if is_nested else parents, group):
            if not is_nested:
                last = (link,)
            yield link


def _text(token: _Token) -> str:
    from html import unescape  # its table of entities is slow to load

    return " ".join(unescape("".join(_pieces(token))).split())


def _pieces(token: _Token) -> Iterator[str]:
    if token["type"] in ("text", "codespan"):
        yield token["raw"]
    for child in token.get("children", ()):
        yield from _pieces(child)
