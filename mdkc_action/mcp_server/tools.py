"""The tools. Each one's docstring is what a client's model reads about it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic import BaseModel
from rapidfuzz import fuzz, process

from mdkc_action.errors import MdkcError
from mdkc_action.index.record import Record
from mdkc_action.markdown.prose import estimate_tokens
from mdkc_action.mcp_server import shapes
from mdkc_action.mcp_server.indexes import Index
from mdkc_action.messages import count
from mdkc_action.publish.joining import join_records
from mdkc_action.publish.page import describe_page, plain_address
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.scope import Filters, choose_scope

_ALIKE = 60  # of 100
_LONGEST_COMPARED = 200  # characters


def search(index: Index, asked: shapes.Search) -> shapes.Found:
    """Find the passages of the documentation that best match a query. Each comes whole, and the best is first."""
    hits = index.search(asked.query, asked.k, _filters(asked))
    passages = [shapes.Passage(**hit.as_json(), also_in=hit.other_editions()) for hit in hits]
    notes = list(hits.notes)
    kept, room = [], asked.max_tokens
    for passage in passages:
        room -= estimate_tokens(passage.model_dump_json())
        if room < 0:
            break
        kept.append(passage)
    if passages and not kept:
        kept.append(passages[0].model_copy(update={"text": None}))
        notes.append("The best passage alone is over max_tokens. Get its text with read_chunk.")
    if left_out := len(passages) - len(kept):
        notes.append(f"Left out for lack of room: {count(left_out, 'result')}. Raise max_tokens for more.")
    return shapes.Found(result=kept, notes=notes)


def list_pages(index: Index, asked: shapes.ListPages) -> shapes.PageList:
    """List the pages by path, each with its title and what it is about. Pass on `next_cursor` until it is null."""

    def read(catalog: Catalog) -> shapes.PageList:
        chosen = choose_scope(catalog, _filters(asked), "").documents
        numbers = set(chosen or ())
        paths = sorted(path for path, number in catalog.documents().items() if chosen is None or number in numbers)
        start = bisect_right(paths, asked.cursor or "")
        shown = paths[start : start + asked.limit]
        pages = [describe_page(records) for path in shown if (records := catalog.document(path))]
        return shapes.PageList(
            result=[shapes.PageEntry(**page._asdict()) for page in pages],
            total=len(paths),
            next_cursor=shown[-1] if start + asked.limit < len(paths) else None,
        )

    return index.read(read)


def read_page(index: Index, asked: shapes.ReadPage) -> shapes.PageText:
    """Read a page as Markdown. A long one comes in parts: pass on `next_cursor` until it is null."""
    records = _page(index, asked.path)
    page, text = describe_page(records), join_records(records)
    version = sha256(text.encode()).hexdigest()[:8]
    cursor = re.fullmatch(rf"{version}-([0-9]{{1,12}})", asked.cursor or f"{version}-0")
    if not cursor or int(cursor[1]) >= len(text):
        raise MdkcError("cursor: is not of this page as it is now. The page may have changed; read it from the start.")
    start = int(cursor[1])
    end = start + _part_length(text[start:], asked.max_tokens)
    next_cursor = f"{version}-{end}" if end < len(text) else None
    return shapes.PageText(**page._asdict(), text=text[start:end], next_cursor=next_cursor)


def read_chunk(index: Index, asked: shapes.ReadChunk) -> shapes.Chunks:
    """Read a passage with the passages around it, in the page's order."""

    def read(catalog: Catalog) -> list[Record]:
        if (record := catalog.find(asked.chunk_id)) is None:
            raise MdkcError(f"No chunk has the id {asked.chunk_id!r}. The index may have changed; search again.")
        position = record["position_index"]
        return catalog.document(record["path"])[max(position - asked.neighbours, 0) : position + asked.neighbours + 1]

    return shapes.Chunks(result=list(map(shapes.ChunkText.model_validate, index.read(read))))


def outline(index: Index, asked: shapes.OutlinePage) -> shapes.Sections:
    """List a page's passages in order, each with its section and a summary."""
    return shapes.Sections(result=list(map(shapes.OutlineEntry.model_validate, _page(index, asked.path))))


class Tool(NamedTuple):
    run: Callable[[Index, Any], BaseModel]
    takes: type[shapes.Arguments]
    gives: type[BaseModel]


TOOLS = {
    "search": Tool(search, shapes.Search, shapes.Found),
    "list_pages": Tool(list_pages, shapes.ListPages, shapes.PageList),
    "read_page": Tool(read_page, shapes.ReadPage, shapes.PageText),
    "read_chunk": Tool(read_chunk, shapes.ReadChunk, shapes.Chunks),
    "outline": Tool(outline, shapes.OutlinePage, shapes.Sections),
}


def _filters(asked: shapes.Narrowed) -> Filters:
    return Filters([asked.path] if asked.path else [], asked.site, asked.language, asked.version)


def _page(index: Index, name: str) -> list[Record]:
    path = index.overview().paths.get(plain_address(name), name) if "://" in name else name.removeprefix("./")

    def read(catalog: Catalog) -> list[Record]:
        if records := catalog.document(path):
            return records
        typed = path[-_LONGEST_COMPARED:]
        nearest = process.extractOne(typed, list(catalog.documents()), scorer=fuzz.ratio, score_cutoff=_ALIKE)
        advice = f"Did you mean {nearest[0]}?" if nearest else "Use search or list_pages to find a path."
        raise MdkcError(f"{name}: not in the index. {advice}")

    return index.read(read)


def _part_length(text: str, max_tokens: int) -> int:
    """End a part after a paragraph, or else a line, unless that would waste half of the room."""
    lengths = range(1, min(len(text), 4 * max_tokens) + 1)
    most = bisect_right(lengths, max_tokens, key=lambda length: estimate_tokens(text[:length]))
    if most < len(text):
        for mark in ("\n\n", "\n"):
            if (found := text.rfind(mark, most // 2, most)) >= 0:
                return found + len(mark)
    return most
