"""One HTML page to its content as Markdown."""

from typing import NamedTuple
from urllib.parse import quote

from html_to_markdown import ConversionOptions, convert
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from mdkc_action.built.head import HeadFacts, head_facts
from mdkc_action.built.left_out import LeftOut
from mdkc_action.errors import DocumentError, SettingsError
from mdkc_action.markdown.source import normalise

MAX_PAGE_BYTES = 20_000_000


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
    if len(html) > MAX_PAGE_BYTES:
        raise DocumentError(f"it is larger than {MAX_PAGE_BYTES:,} bytes. Split the page, or exclude it")
    tree = LexborHTMLParser(html, encoding=True)
    head = head_facts(tree)
    if head.is_redirect or head.is_noindex:
        return HtmlPage("", LeftOut.REDIRECT if head.is_redirect else LeftOut.NOINDEX, head)
    if path.rpartition("/")[2] == "404.html":
        return HtmlPage("", LeftOut.ERROR, head)
    root = tree.css_first(selectors.keep or "main, [role=main], article") or tree.body
    assert root
    for node in reversed(root.css(", ".join(["nav, footer, .headerlink, .linenos", *selectors.drop]))):
        node.decompose(recursive=False)
    for heading in root.css("h1, h2, h3, h4, h5, h6"):
        heading.insert_child(f" {{#{quote(heading.id or '')}}}")
    options = ConversionOptions(extract_metadata=False, compact_tables=True, base_url=url)
    markdown = (convert(root.html or "", options).content or "").strip()
    return HtmlPage(normalise(markdown), None, head) if markdown else HtmlPage("", LeftOut.EMPTY, head)
