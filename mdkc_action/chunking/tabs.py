"""Decides which tabs are sections of their own."""

from itertools import groupby

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.markdown.block import CONTAINER, HEADING, TAB, Block
from mdkc_action.markdown.document import Document


def mark_tab_sections(blocks: list[Block], document: Document, sizes: Sizes) -> bool:
    """Mark each such tab, and every container around one, with `TAB`. Say whether there is one.

    Tabs that hold only a few commands stay together with the sentence that introduces them, and with their labels.
    """
    has_section = False
    for are_tabs, adjacent in groupby(blocks, key=lambda block: bool(block.tab) and block.kind == CONTAINER):
        group = list(adjacent)
        is_divided = are_tabs and _are_sections(group, document, sizes)
        for block in group:
            if block.kind == CONTAINER and (mark_tab_sections(block.children or [], document, sizes) or is_divided):
                block.inner |= TAB
                has_section = True
    return has_section


def _are_sections(tabs: list[Block], document: Document, sizes: Sizes) -> bool:
    if any(tab.inner & HEADING for tab in tabs) or len(document.visible(tabs[0].start, tabs[-1].end)) > sizes.max_chars:
        return True
    prose = (" ".join(" ".join(document.prose_and_code(tab.start, tab.end)[::2]).split()) for tab in tabs)
    return any(len(words) >= sizes.min_chars for words in prose)
