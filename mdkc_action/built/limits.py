"""Refuses a page that is too large or too deeply nested, before it can take long."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from mdkc_action.errors import DocumentError

MAX_BYTES = 20_000_000
MAX_DEPTH = 200

_TOO_DEEP = f"its elements are nested more than {MAX_DEPTH} levels deep. Close its open tags, or exclude the page"
_DEEPER_THAN_ALLOWED = " > ".join("*" * (MAX_DEPTH + 1))
# The parser's time grows with the square of the depth, so a page with many tags gets a rough count first.
_MANY_TAGS = 20_000
_SURELY_TOO_DEEP = 10 * MAX_DEPTH
_NESTING_TAG = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)|script\b.*?(?:</script|\Z)"
    rb"|(/?)(div|[uod]l|section|article|aside|blockquote|pre|details|figure|span|em|strong|font|[biu])[\s>])",
    re.I | re.S,
)
# These can be most of a page's elements, and it is quicker to take them off than to parse them.
_COLOURED_WORD = re.compile(rb'<span style="(?:(?:--[\w-]++|color):#\w++;?)++">([^<]*+)</span>')


def parse_within_limits(html: bytes) -> LexborHTMLParser:
    if len(html) > MAX_BYTES:
        raise DocumentError(f"it is larger than {MAX_BYTES:,} bytes. Split the page, or exclude it")
    html = b"".join(_COLOURED_WORD.split(html))
    if html.count(b"<") > _MANY_TAGS:
        _check_open_tags(html)
    # With its events on, the parser goes through a whole drop-down list for each option.
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS, encoding=True)


def check_depth(content: Node) -> None:
    if content.css_first(_DEEPER_THAN_ALLOWED):
        raise DocumentError(_TOO_DEEP)


def _check_open_tags(html: bytes) -> None:
    open_tags: dict[bytes, int] = {}
    for is_end, name in _NESTING_TAG.findall(html):
        count = open_tags[name] = max(open_tags.get(name, 0) + (-1 if is_end else 1), 0)
        if name and count > _SURELY_TOO_DEEP:
            raise DocumentError(_TOO_DEEP)
