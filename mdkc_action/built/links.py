"""Links and pictures."""

import re

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.targets import absolute
from mdkc_action.built.tree import (
    HEADINGS,
    LEVELS,
    ancestors,
    class_of,
    contents,
    has_text,
    new_element,
    remove,
    rename,
    set_text,
    words_in,
)

# Themes show one of these signs for a link to a heading, or back from a footnote. An icon has no text.
_PERMALINK_TEXTS = frozenset(["", "#", "¶", "§", "¤", "◆", "🔗", "∞", "↩", "↩︎"])
# The converter writes each of these on one line, whatever it holds.
_INLINE = (
    "a, b, strong, i, em, s, del, ins, sup, sub, code, tt, kbd, samp, var, cite, label, q, dfn, abbr, strike, legend,"
    " figcaption, summary, mark, ruby"
)
_BLOCKS = "p, div, pre, ul, ol, table, h1, h2, h3, h4, h5, h6"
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
    for line in content.css("p > a.el:first-child[href*='_source.html#l']"):
        if line.parent and line.text().isdigit():
            remove(line.parent)
    for source in content.css(".tsd-sources li"):
        source.replace_with(new_element(source, "li", _LINE_NUMBER.sub("", words_in(source))), move=True)


def tidy_links(content: Node, file_name: str, base: str | None) -> None:
    """Targets stay as they are written until chunking, unless the page has a `<base>` to start them from."""
    for link in content.css("a"):
        target = link.attrs.sget("href").strip()
        is_to_own_heading = target.startswith("#") and any(node.tag in LEVELS for node in ancestors(link, 2))
        if target in ("", "#") or is_to_own_heading or target.lower().startswith(("javascript:", "data:")):
            link.unwrap(delete_empty=True)
        elif not link.text().strip() and not link.css_first("img"):
            remove(link)
        else:
            # The index of a class's members says what the class has, so it must not pass for a table of contents.
            is_in_index = target.startswith("#") and "index-link" in class_of(link)
            link.attrs["href"] = absolute(base, file_name + target if is_in_index else target)
            if "title" in link.attrs:
                del link.attrs["title"]
    for picture in content.css(":is(img, iframe, video, audio)"):
        picture.replace_with(_plain_picture(picture, absolute(base, _source_of(picture))), move=True)


def open_cards(content: Node) -> None:
    """Markdown has no link or emphasis around blocks. A link, as on a card, goes to the first line in it."""
    for wrapper in content.css(f":is({_INLINE}):has({_BLOCKS})"):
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
