"""What each tool takes and gives. The tools' JSON schemas are made from these."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

_MOST_WILDCARDS = 4  # the time to match a pattern grows with a power of their number


def _check_pattern(pattern: str) -> str:
    if len(re.findall(r"\*+", pattern)) > _MOST_WILDCARDS:
        raise ValueError(f"should have at most {_MOST_WILDCARDS} wildcards")
    return pattern


_Name = Annotated[str, Field(max_length=5000)]
_Pattern = Annotated[_Name, AfterValidator(_check_pattern)]
_Budget = Annotated[int, Field(ge=200, le=50_000, description="About how many tokens the answer may have.")]
_Cursor = Annotated[_Name | None, Field(description="The `next_cursor` of the answer before, to go on from there.")]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    index: Annotated[_Name | None, Field(description="Which documentation.")] = None


class Narrowed(Arguments):
    path: Annotated[_Pattern | None, Field(description="Only this document, folder or gitignore pattern.")] = None
    language: Annotated[_Name | None, Field(description="Default: the query's language, or else the main one.")] = None
    version: Annotated[_Name | None, Field(description="A version of the docs. Default: the latest.")] = None
    site: Annotated[_Name | None, Field(description="Only this site.")] = None


class Search(Narrowed):
    query: Annotated[str, Field(max_length=10_000, description="Plain text: a question, or some words.")]
    k: Annotated[int, Field(ge=1, le=50, description="The most results to give.")] = 8
    max_tokens: _Budget = 5000


class ListPages(Narrowed):
    limit: Annotated[int, Field(ge=1, le=200, description="The most pages to give.")] = 50
    cursor: _Cursor = None


class ReadPage(Arguments):
    path: Annotated[_Name, Field(description="A page's path, as search or list_pages gives it, or its URL.")]
    max_tokens: _Budget = 8000
    cursor: _Cursor = None


class ReadChunk(Arguments):
    chunk_id: Annotated[_Name, Field(description="From search or outline.")]
    neighbours: Annotated[int, Field(ge=0, le=10, description="Chunks to add on each side.")] = 1


class OutlinePage(Arguments):
    path: Annotated[_Name, Field(description="A page's path, as search or list_pages gives it, or its URL.")]


class Citation(BaseModel):
    chunk_id: str
    path: str
    start_line: int
    end_line: int
    section_title: str
    url: str | None


class Passage(Citation):
    score: float
    snippet: str
    text: Annotated[str | None, Field(description="The whole passage. Null only if it alone is over max_tokens.")]
    language: str | None
    version: str | None
    also_in: Annotated[list[str], Field(description="The other versions and languages that have this section.")]


class Found(BaseModel):
    result: list[Passage]
    notes: list[str]


class PageEntry(BaseModel):
    path: str
    title: str
    description: str
    url: str | None
    language: str | None
    version: str | None


class PageList(BaseModel):
    result: list[PageEntry]
    total: int
    next_cursor: str | None


class PageText(BaseModel):
    path: str
    title: str
    url: str | None
    text: str
    next_cursor: str | None


class ChunkText(Citation):
    text: str


class Chunks(BaseModel):
    result: list[ChunkText]


class OutlineEntry(Citation):
    summary: str


class Sections(BaseModel):
    result: list[OutlineEntry]
