"""Links and pictures, with absolute targets."""

import re
from functools import lru_cache
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.tree import (
    HEADINGS,
    LEVELS,
    ancestors,
    anywhere_in,
    class_of,
    contents,
    has_text,
    new_element,
    remove,
    rename,
    set_text,
    words_in,
)
from mdkc_action.markdown.links import as_target

_PERMALINK_TEXTS = frozenset(["", "#", "¶", "§", "¤", "◆", "🔗", "∞", "↩", "↩︎"])
# The converter writes each of these on one line, whatever it holds.
_INLINE_TAGS = (
    *("a", "b", "strong", "i", "em", "s", "del", "ins", "sup", "sub", "code", "tt", "kbd", "samp", "var", "cite"),
    *("label", "q", "dfn", "abbr", "strike", "legend", "figcaption", "summary", "mark", "ruby"),
)
_BLOCKS = f"p, div, pre, ul, ol, table, {HEADINGS}"
_CACHE_BUSTER = re.compile(r"\?(?:v|ver|version|hash|t|ts)=[\w.-]+$")
_LINE_NUMBER = re.compile(r":\d+$")


def remove_permalinks(content: Node) -> None:
    """A permalink with an id is only emptied, because that may be its heading's anchor."""
    for link in content.css("a[href*='#']"):
        if link.text(strip=True).strip("\u200b") not in _PERMALINK_TEXTS or (
            link.first_child and link.css_first("img")
        ):
            continue
        if link.id or "name" in link.attrs:
            set_text(link, "")
        else:
            remove(link)
    # Where an entry is defined moves with every edit of its file.
    for source in content.css(".tsd-sources li"):
        source.replace_with(new_element(source, "li", _LINE_NUMBER.sub("", words_in(source))), move=True)


def resolve_links(content: Node, base: str | None) -> None:
    """A link within the page stays as it is until chunking, which tells a table of contents by such links."""
    for link in content.css("a"):
        target = link.attrs.sget("href").strip()
        is_to_own_heading = target.startswith("#") and any(node.tag in LEVELS for node in ancestors(link, 2))
        if target in ("", "#") or is_to_own_heading or target.lower().startswith(("javascript:", "data:")):
            link.unwrap(delete_empty=True)
        elif not link.text().strip() and not link.css_first("img"):
            remove(link)
        else:
            # The index of a class's members repeats its headings too, but it says what the class has.
            may_be_contents = target.startswith("#") and "index-link" not in class_of(link)
            link.attrs["href"] = as_target(target) if may_be_contents else absolute(base, target)
            if "title" in link.attrs:
                del link.attrs["title"]
    for picture in content.css(":is(img, iframe, video, audio)"):
        picture.replace_with(_plain_picture(picture, absolute(base, _source_of(picture))), move=True)


def open_cards(content: Node) -> None:
    """Markdown has no link or emphasis around blocks. A link, as on a card, goes to the first line in it."""
    for block in content.css(f":is({_BLOCKS}){anywhere_in(*_INLINE_TAGS)}"):
        for wrapper in [node for node in ancestors(block) if node.tag in _INLINE_TAGS]:
            lines = (node for node in wrapper.css(f":is({HEADINGS}, p, div)") if has_text(node))
            title = next((node for node in lines if len(node.css(f":is({_BLOCKS})")) == 1), None)
            if title and "href" in wrapper.attrs:
                link = new_element(wrapper, "a", *contents(title))
                link.attrs["href"] = wrapper.attrs.sget("href")
                title.replace_with(new_element(wrapper, "p", link), move=True)
            rename(wrapper, "div")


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


def absolute(base: str | None, target: str) -> str:
    if not base or not target or target.startswith(("https://", "http://")):
        return as_target(target)
    address, sign, fragment = target.partition("#")
    # Most targets depend only on the page's folder, so its other pages have asked for them already.
    start = base if address[:1] in ("", "?") or base.count("/") < 3 else base[: base.rfind("/") + 1]
    return as_target(_joined(start, address) + (sign + fragment if fragment else ""))


@lru_cache(maxsize=4096)
def _joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return address
