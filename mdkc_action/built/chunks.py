"""A built page's Markdown to its chunks."""

import re
from functools import partial

from mdkc_action.built.finished import FinishedDocument
from mdkc_action.built.page import HtmlPage
from mdkc_action.built.targets import absolute
from mdkc_action.chunking.assembly import chunk_document
from mdkc_action.chunking.chunk import Chunk, Page, Sizes
from mdkc_action.markdown.block import HEADING
from mdkc_action.markdown.headings import MAX_TITLE
from mdkc_action.markdown.links import without_targets
from mdkc_action.sites.placement import Placement

# What a generator writes for an entry that nobody has described: labels, its origin, a table's header, and code.
_NO_DESCRIPTION = re.compile(
    r"(?m)^(?:#++ .*|\*\*.*\*\*|\|.*\n\| ---.*)$|`[^`\n]*+`"
    r"|^(?:- )?(?:Defined in|Inherited from|Overrides \S++$|Implementation of \S++$|Bases:).*"
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？]")
_WORD = re.compile(r"[A-Za-z0-9_]+|\w")
_FEW_WORDS = 2


def split_page(page: HtmlPage, place: Placement, sizes: Sizes) -> Page:
    """Raises DocumentError if the page's lists or quotes are nested too deeply."""
    if page.left_out:
        return Page([], {}, [], [], place._replace(hidden=page.left_out.value))
    document = FinishedDocument(page.markdown)
    retarget = partial(_absolute_target, page.url, place.url) if page.url else None
    chunks, has_title = chunk_document(document, _own_title(document), sizes, place.url, retarget)
    chunks = [chunk._replace(is_short=True) if _is_only_signature(chunk, document) else chunk for chunk in chunks]
    borrowed = "" if has_title else (page.title or place.title)[:MAX_TITLE]
    return Page(chunks, {}, [], [], place, borrowed, anchors=document.anchors)


def _absolute_target(base: str, own_url: str | None, target: str) -> str:
    return absolute(own_url or base if target.startswith("#") else base, target)


def _own_title(document: FinishedDocument) -> str:
    """A first-level heading that opens the page is its title, even if more of that level follow."""
    first = document.blocks[0]
    return first.title if first.kind == HEADING and first.level == 1 else ""


def _is_only_signature(chunk: Chunk, document: FinishedDocument) -> bool:
    """Say whether a chunk is an entry with no sentence, and hardly a word that its signature does not have."""
    parts = chunk.prose_and_code
    if len(parts) != 3 or not chunk.section_path or chunk.section_path[-1] not in document.entries:
        return False
    prose = _NO_DESCRIPTION.sub("", without_targets(parts[0] + parts[2]))
    new_words = set(_WORD.findall(prose)) - set(_WORD.findall(parts[1]))
    return chunk.text.startswith("#") and len(new_words) <= _FEW_WORDS and not _SENTENCE_END.search(prose)
