"""The tools that list pages and read them. Each one's docstring is what a client's model reads about it."""

import re
from bisect import bisect_right
from collections import Counter
from hashlib import sha256

from mdkc_action.errors import MdkcError
from mdkc_action.index.record import Record
from mdkc_action.markdown.prose import estimate_tokens
from mdkc_action.mcp_server.arguments import ListPagesArguments, OutlineArguments, ReadPageArguments
from mdkc_action.mcp_server.indexes import Indexes, chosen_indexes
from mdkc_action.mcp_server.links import follow_link, path_in
from mdkc_action.publish.joining import join_records
from mdkc_action.publish.page import describe_page, one_line
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.scope import choose_scope
from mdkc_action.search.sections import headings_of, section_at

_LONGEST_DESCRIPTION = 100  # characters
_OUTLINE_SHARE = 0.1


def list_pages(indexes: Indexes, asked: ListPagesArguments) -> str:
    """List the pages by path, each with its title and what it is about."""
    (name, index), *others = chosen_indexes(indexes, asked.index).items()
    if others:
        raise MdkcError(f"index: should be one of {', '.join(indexes)}.")

    def read(catalog: Catalog) -> list[str]:
        chosen = choose_scope(catalog, asked.filters(), "").documents
        numbers = set(chosen or ())
        paths = sorted(path for path, number in catalog.documents().items() if chosen is None or number in numbers)
        start = bisect_right(paths, asked.cursor)
        shown = paths[start : start + asked.limit]
        lines = []
        for page in (describe_page(records) for path in shown if (records := catalog.document(path))):
            about = one_line(page.description, _LONGEST_DESCRIPTION)
            lines.append(f"- {path_in(name, indexes, page.path)}: {page.title}" + (f". {about}" if about else ""))
        if left := len(paths) - start - len(shown):
            lines.append(f"\n({left:,} more. cursor: {shown[-1]})")
        return lines

    return "\n".join(index.read(read)) or "There are no more pages."


def read_page(indexes: Indexes, asked: ReadPageArguments) -> str:
    """Read a page as Markdown, or one section of it. A long one comes in parts."""
    page, section = _page_and_section(indexes, asked.index, asked.path)
    text = join_records(section)
    version = sha256(text.encode()).hexdigest()[:8]
    cursor = re.fullmatch(rf"{version}-([0-9]{{1,12}})", asked.cursor or f"{version}-0")
    if not cursor or int(cursor[1]) >= len(text):
        raise MdkcError("cursor: is not of this page as it is now. The page may have changed; read it from the start.")
    start = int(cursor[1])
    end = start + _part_length(text[start:], asked.max_tokens)
    about = describe_page(page)
    link = about.url if section is page else section[0]["url"]
    top = "" if start else f"{about.title}: {link or about.path}\n\n"
    return top + text[start:end] + (f"\n(There is more. cursor: {version}-{end})" if end < len(text) else "")


def outline(indexes: Indexes, asked: OutlineArguments) -> str:
    """List a page's headings. To read one section, give read_page the page, then # and the heading."""
    return _outline(_page_and_section(indexes, asked.index, asked.path)[1])


def _page_and_section(indexes: Indexes, index: str, link: str) -> tuple[list[Record], list[Record]]:
    page, fragment = follow_link(chosen_indexes(indexes, index), link)
    if section := section_at(page, fragment) if fragment else page:
        return page, section
    raise MdkcError(f"The page has no section #{fragment}. Its headings are:\n{_outline(page)}")


def _outline(records: list[Record]) -> str:
    """The deepest headings are left out while the outline is over a tenth of the text."""
    text = join_records(records)
    headings = headings_of(text)
    uses = Counter(title for _, title in headings)
    lines = []
    parents: dict[int, str] = {}
    for level, title in headings:
        parents = {above: name for above, name in parents.items() if above < level}
        named = [*parents.values()][-1:] if uses[title] > 1 else []  # so that the heading names one section
        lines.append((level, f"{'#' * level} {' > '.join([*named, title])}"))
        parents[level] = title
    levels = sorted({level for level, _ in headings})
    # A list of only the title would say nothing.
    for deepest in reversed(levels[1:] or levels):
        shown = "\n".join(line for level, line in lines if level <= deepest)
        if len(shown) <= _OUTLINE_SHARE * len(text):
            break
    if not levels:
        return "It has no headings."
    return shown if deepest == levels[-1] else f"{shown}\n(A section's own outline has its deeper headings.)"


def _part_length(text: str, max_tokens: int) -> int:
    """End a part after a paragraph, or else a line, unless that would waste half of the room."""
    lengths = range(1, min(len(text), 4 * max_tokens) + 1)
    most = bisect_right(lengths, max_tokens, key=lambda length: estimate_tokens(text[:length]))
    if most < len(text):
        for mark in ("\n\n", "\n"):
            if (found := text.rfind(mark, most // 2, most)) >= 0:
                return found + len(mark)
    return most
