"""What each tool takes. The tools' JSON schemas are made from these."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mdkc_action.search.scope import Filters

_MOST_WILDCARDS = 4  # the time to match a pattern grows with a power of their number


def _check_pattern(pattern: str) -> str:
    if len(re.findall(r"\*+", pattern)) > _MOST_WILDCARDS:
        raise ValueError(f"should have at most {_MOST_WILDCARDS} wildcards")
    return pattern


_Name = Annotated[str, Field(max_length=5000)]
_Pattern = Annotated[_Name, AfterValidator(_check_pattern)]
_Budget = Annotated[int, Field(ge=200, le=50_000)]
_Link = Annotated[_Name, Field(description="A link or path from another tool. With a #fragment, only that section.")]
_Cursor = Annotated[_Name, Field(description="From the end of the answer before.")]


class ToolArguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    index: Annotated[_Name, Field(description="Default: all.")] = ""


class FilterArguments(ToolArguments):
    path: Annotated[_Pattern, Field(description="Only this document, folder or gitignore pattern.")] = ""
    language: Annotated[_Name, Field(description="Default: the query's, or else the main one.")] = ""
    version: Annotated[_Name, Field(description="Default: the latest.")] = ""
    site: Annotated[_Name, Field(description="Default: all.")] = ""

    def filters(self) -> Filters:
        return Filters([self.path] if self.path else [], self.site, self.language, self.version)


class SearchArguments(FilterArguments):
    query: Annotated[str, Field(max_length=20_000, description='A question, words, an error, or an "exact phrase".')]
    regex: Annotated[bool, Field(description="The query is a ripgrep pattern. (?i) ignores case.")] = False
    k: Annotated[int, Field(ge=1, le=50, description="How many results.")] = 8
    passages: Annotated[int, Field(ge=0, le=50, description="How many come whole. If unset, fewer may.")] = 3
    max_tokens: _Budget = 2000


class ListPagesArguments(FilterArguments):
    limit: Annotated[int, Field(ge=1, le=200)] = 50
    cursor: _Cursor = ""


class ReadPageArguments(ToolArguments):
    path: _Link
    max_tokens: _Budget = 4000
    cursor: _Cursor = ""


class OutlineArguments(ToolArguments):
    path: _Link
