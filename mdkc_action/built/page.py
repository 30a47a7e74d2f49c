"""One HTML page to its content as Markdown: find the content, clean it, reshape it, and write it."""

import re
from typing import NamedTuple
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from selectolax.lexbor import LexborNode as Node

from mdkc_action.built import boxes, code, entries, formulas, furniture, headings, kinds, links, tables
from mdkc_action.built.content import gather, main_landmark, narrow
from mdkc_action.built.conventions import Found, Purpose, find_purposes
from mdkc_action.built.head import HeadFacts, head_facts
from mdkc_action.built.left_out import LeftOut
from mdkc_action.built.limits import check_depth, parse_within_limits
from mdkc_action.built.tree import is_inside, remove
from mdkc_action.built.writer import Writer
from mdkc_action.errors import SettingsError

_BEFORE_SITE_NAME = re.compile(r" [-|–—·•»] ")


class Selectors(NamedTuple):
    """The user's CSS selectors."""

    keep: str | None = None
    drop: tuple[str, ...] = ()

    def check(self) -> None:
        """Raise SettingsError if one of them is not a CSS selector."""
        for selector in filter(None, (self.keep, *self.drop)):
            try:
                LexborHTMLParser("").css(selector)
            except SelectolaxError:
                raise SettingsError(f"{selector!r} is not a CSS selector. Write one such as 'div.content'") from None


class HtmlPage(NamedTuple):
    markdown: str
    """The content, with its anchors, as `markdown.finished` reads it. It is empty if the page is left out."""
    left_out: LeftOut | None
    head: HeadFacts
    title: str = ""
    """The title to borrow, for a page whose content has none."""


def read_page(path: str, html: bytes, url: str | None, selectors: Selectors) -> HtmlPage:
    """Raises DocumentError for a page that is too large or too deeply nested. `path` is under the built folder."""
    tree = parse_within_limits(html)
    head = head_facts(tree)
    if head.is_redirect or head.is_noindex:
        return HtmlPage("", LeftOut.REDIRECT if head.is_redirect else LeftOut.NOINDEX, head)
    if reason := kinds.left_out_by_name(path, head.generator):
        return HtmlPage("", reason, head)
    body = tree.body
    if body is None:
        return HtmlPage("", LeftOut.EMPTY, head)
    _remove_unwanted(body, selectors.drop)
    chosen = _choose(body, html, selectors.keep)
    if selectors.keep and not chosen:
        return HtmlPage("", LeftOut.NOT_SELECTED, head)

    content, writer = chosen or main_landmark(body), Writer()
    needs_script = kinds.has_mount_point(path, content)
    found = _clean(content, writer)
    content = chosen or narrow(content, found[Purpose.CONTENT])
    if reason := kinds.left_out_by_content(path, html, content, needs_script):
        return HtmlPage("", reason, head)

    _reshape(content, found, writer)
    links.resolve_links(content, urljoin(url, head.base) if url else None)
    markdown = writer.write(formulas.write_formulas_in_prose(content.inner_html or "", html, writer))
    return HtmlPage(markdown, None if markdown else LeftOut.EMPTY, head, _BEFORE_SITE_NAME.split(head.title)[0])


def _remove_unwanted(body: Node, drop: tuple[str, ...]) -> None:
    for selector in drop:
        for node in body.css(selector):
            remove(node)
    furniture.remove_unsearched(body)


def _choose(body: Node, html: bytes, keep: str | None) -> Node | None:
    """Give the content, if the user or the page says where it is."""
    return gather(body, keep or "[data-pagefind-body]") if keep or b"data-pagefind-body" in html else None


def _clean(content: Node, writer: Writer) -> Found:
    """Remove all that is not content. Formulas and tabs come first, since their hidden parts are needed."""
    check_depth(content)
    furniture.remove_scripts(content)
    code.flatten_code(content)
    found = find_purposes(content)
    formulas.write_formulas(content, found[Purpose.FORMULA], writer)
    boxes.label_tabs(content, found[Purpose.TAB_PANEL])
    code.make_code_blocks(found[Purpose.CODE])
    headings.make_titles(found[Purpose.TITLE])
    links.remove_permalinks(content)
    furniture.remove_unseen(content, found)
    furniture.remove_furniture(content, found)
    return found


def _reshape(content: Node, found: Found, writer: Writer) -> None:
    """Turn what is left into the few elements that Markdown has."""

    def still_there(purpose: Purpose) -> list[Node]:
        return [node for node in found[purpose] if is_inside(node, content)]

    entries.make_entries(content, still_there(Purpose.SIGNATURE))
    boxes.label_callouts(still_there(Purpose.CALLOUT))
    boxes.label_details(content)
    links.open_cards(content)
    tables.make_tables(still_there(Purpose.GRID))
    tables.shape_tables(content)
    tables.shape_terms(content)
    code.flatten_inline_code(content)
    headings.mark_headings(content, writer)
    code.fence_code(content, writer)
    boxes.mark_boxes(content, writer)
