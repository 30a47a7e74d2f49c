"""A document's text to its chunks."""

from collections.abc import Callable, Collection
from functools import cache, partial

from mdkc_action.chunking.assembly import chunk_document
from mdkc_action.chunking.chunk import Page, Sizes
from mdkc_action.chunking.reading import read_page
from mdkc_action.errors import DocumentError
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.markdown.headings import MAX_TITLE
from mdkc_action.markdown.source import is_markdown, normalise
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.sites.gaps import page_gap
from mdkc_action.sites.links import absolute_target
from mdkc_action.sites.questions import page_context
from mdkc_action.sites.site_map import SiteMap


def split_document(
    path: str,
    text: str,
    sites: SiteMap,
    sizes: Sizes,
    metadata_keys: Collection[str],
    read: Callable[[str], str | None],
) -> Page:
    """Raises DocumentError if the document is nested too deeply, or if broken front matter may mean to hide it.

    `read` gives the text of a repository path, or None if no such file is tracked.
    """
    text = normalise(text)
    front = read_front_matter(text)
    place = sites.place(path, text, front)
    if place.hidden:
        return Page([], {}, [], [], place)
    page, context = sites.page_at(path), page_context(sites, path, text, front)
    filler = page.site.generator.filler(context)
    files = IncludedFiles(path, partial(_read_unless_withdrawn, sites, read), not place.syntax.is_guess)
    document = read_page(text, front.end, place.syntax, files, filler)
    title = front.name("title")[:MAX_TITLE]
    retarget = cache(partial(absolute_target, page, context, place.url, files.whole)) if place.url else None
    chunks, has_title = chunk_document(document, title, sizes, place.url, retarget)
    if len(chunks) == 1 and _is_only(filler.unresolved, chunks[0].text):
        chunks = []
    metadata, too_large = front.metadata(metadata_keys)
    warnings = [*filter(None, [front.warning]), *too_large, *dict.fromkeys(files.warnings)]
    borrowed = "" if has_title else place.title[:MAX_TITLE]
    return Page(
        chunks,
        metadata,
        sorted(files.asked),
        warnings,
        place,
        borrowed,
        files.whole,
        document.anchors,
        dict(sorted(context.uses.items())),
        filler.filled,
        list(dict.fromkeys(filler.unresolved)),
        filler.withheld,
        list(dict.fromkeys(document.not_for_assistants)),
        page_gap(path, text, front, bool(chunks), bool(filler.unresolved)) if page.site.url or place.site else None,
    )


def _is_only(unresolved: list[str], text: str) -> bool:
    """Say whether a text has no word besides the templates that could not be filled in."""
    for template in set(unresolved):
        text = text.replace(template, "")
    return bool(unresolved) and not any(map(str.isalnum, text))


def _read_unless_withdrawn(sites: SiteMap, read: Callable[[str], str | None], path: str) -> str | None:
    """A draft stays hidden, whichever part of it an include asks for, and as code too."""
    text = read(path)
    if text is None:
        return None
    if sites.withdrawn(path, read_front_matter(normalise(text) if is_markdown(path) else "")):
        raise DocumentError("it is a draft, or hidden by its front matter. Publish it, or remove the include")
    return text
