"""A built page's Markdown to its chunks."""

from mdkc_action.built.page import HtmlPage
from mdkc_action.chunking.assembly import chunk_document
from mdkc_action.chunking.chunk import Page, Sizes
from mdkc_action.markdown.finished import FinishedDocument
from mdkc_action.markdown.headings import MAX_TITLE
from mdkc_action.sites.placement import Placement


def split_page(page: HtmlPage, place: Placement, sizes: Sizes) -> Page:
    """Raises DocumentError if the page's lists or quotes are nested too deeply."""
    if page.left_out:
        return Page([], {}, [], [], place._replace(hidden=page.left_out.value))
    document = FinishedDocument(page.markdown)
    chunks, has_title = chunk_document(document, "", sizes, place.url)
    borrowed = "" if has_title else (page.title or place.title)[:MAX_TITLE]
    return Page(chunks, {}, [], [], place, borrowed, anchors=document.anchors)
