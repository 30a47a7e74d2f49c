"""Links and pictures, with absolute targets."""

import re
from functools import cache, partial
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.tree import HEADINGS, LEVELS, ancestors, contents, new_element, remove, words_in
from mdkc_action.markdown.links import as_target

_PERMALINK_TEXTS = frozenset(["", "#", "¶", "§", "¤", "◆", "🔗", "∞", "↩", "↩︎"])
_CACHE_BUSTER = re.compile(r"\?(?:v|ver|version|hash|t|ts)=[\w.-]+$")
_LINE_NUMBER = re.compile(r":\d+$")


def remove_permalinks(content: Node) -> None:
    """An empty element keeps a permalink's id, which may be its heading's anchor."""
    for link in content.css("a[href*='#']"):
        if words_in(link) in _PERMALINK_TEXTS and not link.css_first("img"):
            empty = new_element(link, "span")
            if anchor := link.id or link.attrs.sget("name"):
                empty.attrs["id"] = anchor
            link.replace_with(empty, move=True)
    # Where an entry is defined moves with every edit of its file.
    for source in content.css(".tsd-sources li"):
        source.replace_with(new_element(source, "li", _LINE_NUMBER.sub("", words_in(source))), move=True)


def resolve_links(content: Node, base: str | None) -> None:
    """A link within the page stays as it is until chunking, which tells a table of contents by such links."""
    resolve = cache(partial(_resolve, base))
    for link in content.css("a"):
        target = link.attrs.sget("href").strip()
        is_to_own_heading = target.startswith("#") and any(node.tag in LEVELS for node in ancestors(link, 2))
        if target in ("", "#") or is_to_own_heading or target.lower().startswith(("javascript:", "data:")):
            link.unwrap(delete_empty=True)
        elif not link.text().strip() and not link.css_first("img"):
            remove(link)
        else:
            link.attrs["href"] = as_target(target) if target.startswith("#") else resolve(target)
            if "title" in link.attrs:
                del link.attrs["title"]
    for picture in content.css(":is(img, iframe, video, audio)"):
        picture.replace_with(_plain_picture(picture, resolve(_source_of(picture))), move=True)


def open_cards(content: Node) -> None:
    """A link around blocks, as a card is, becomes a link on the first of them."""
    for block in content.css(f"a[href] :is(p, div, pre, ul, table, {HEADINGS})"):
        link = next((node for node in ancestors(block) if node.tag == "a"), None)
        if link is None or "href" not in link.attrs:
            continue
        title = link.css_first(f":is({HEADINGS}, p)") or block
        if title.tag != "pre" and not title.css_first(":is(p, div, pre, ul, table) *:is(p, div, pre, ul, table)"):
            inner = new_element(link, "a", *contents(title))
            inner.attrs["href"] = link.attrs.sget("href")
            title.replace_with(new_element(link, "p", inner), move=True)
        link.replace_with(new_element(link, "div", *contents(link)), move=True)


def _source_of(picture: Node) -> str:
    """A picture that loads lazily has its address in `data-src`. Embedded data is no address."""
    inner = picture.css_first("source[src]") if picture.tag != "img" else None
    sources = (picture.attrs.sget("data-src"), (inner or picture).attrs.sget("src"))
    source = next((one.strip() for one in sources if not one.lstrip().startswith(("data:", "javascript:")) and one), "")
    return _CACHE_BUSTER.sub("", source) if picture.tag == "img" else source


def _plain_picture(picture: Node, source: str) -> Node | str:
    words = " ".join(picture.attrs.sget("alt" if picture.tag == "img" else "title").split())
    if not source:
        return words
    if picture.tag == "img":
        plain = new_element(picture, "img")
        plain.attrs["src"], plain.attrs["alt"] = source, words
    else:
        plain = new_element(picture, "a", words or source.partition("?")[0].rstrip("/").rpartition("/")[2])
        plain.attrs["href"] = source
    return plain


def _resolve(base: str | None, target: str) -> str:
    try:
        return as_target(urljoin(base, target) if base and target else target)
    except ValueError:
        return as_target(target)
