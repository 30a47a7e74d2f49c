"""One HTML page to its content as Markdown, with what the page says about itself."""

import re
from typing import NamedTuple

from mdkc_action.built.head import HeadFacts, head_facts
from mdkc_action.built.left_out import LeftOut
from mdkc_action.built.limits import parse_within_limits
from mdkc_action.built.selectors import Selectors
from mdkc_action.built.targets import absolute

__all__ = ["HtmlPage", "Selectors", "read_page"]

_BEFORE_SITE_NAME = re.compile(r" [-|–—·•»] | :: ")


class HtmlPage(NamedTuple):
    markdown: str
    """The content, with its anchors, as `markdown.finished` reads it. It is empty if the page is left out."""
    left_out: LeftOut | None
    head: HeadFacts
    title: str = ""
    """The title to borrow, for a page whose content has none."""
    url: str | None = None
    """Where its links start from. They become absolute in the chunks, so that a long address moves no boundary."""


def read_page(path: str, html: bytes, url: str | None, selectors: Selectors) -> HtmlPage:
    """Raises DocumentError for a page that is too large or too deeply nested. `path` is under the built folder."""
    # A run that has no page to read is spared loading the rules and the converter.
    from mdkc_action.built.conversion import convert_content
    from mdkc_action.built.kinds import left_out_by_name

    tree = parse_within_limits(html)
    head = head_facts(tree, html)
    if head.is_redirect or head.is_noindex:
        return HtmlPage("", LeftOut.REDIRECT if head.is_redirect else LeftOut.NOINDEX, head)
    if reason := left_out_by_name(path, head.generator):
        return HtmlPage("", reason, head)
    base = absolute(url, head.base) if url and head.base else None
    markdown, reason = convert_content(path, html, tree, base, selectors)
    return HtmlPage(markdown, reason, head, _BEFORE_SITE_NAME.split(head.title)[0], url)
