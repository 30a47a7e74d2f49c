"""The questions file: one JSON object a line."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    StrictInt,
    StrictStr,
    ValidationError,
    model_validator,
)

from mdkc_action.errors import MdkcError

_SHAPE = '{"question": "...", "gold": [{"path": "docs/a.md", "text": "..."}]}, or have a URL or a heading as gold'


def _repository_path(path: str) -> str:
    return path.strip().replace("\\", "/").removeprefix("./").rstrip("/")


def _has_words(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("has no words")
    return text


_Path = Annotated[str, AfterValidator(_repository_path)]
_Words = Annotated[str, AfterValidator(_has_words)]


class Gold(BaseModel, frozen=True, extra="forbid"):  # or a misspelt "text" would mean the whole file
    path: _Path | None = None
    url: _Words | None = None
    heading: _Words | None = None
    text: _Words | None = None
    """With neither this nor a heading nor a fragment in the URL, the whole page is meant."""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if re.match(r"(?:https?:/)?/", value := value.strip()):
            return {"url": value}
        return {"path": value} if re.search(r"\.(?:mdx?|markdown)$", value, re.I) else {"heading": value.lstrip("# ")}

    @model_validator(mode="after")
    def _names_a_place(self) -> Self:
        if self.path is None and not (self.url or self.heading):
            raise ValueError("needs a path, a url or a heading")
        urlsplit(self.url or "")
        return self


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


class Question(BaseModel, frozen=True):
    id: StrictStr | StrictInt = ""
    """With none, its line's number."""
    question: _Words
    scope: _Path | None = None
    """The document or folder to search in."""
    gold: Annotated[list[Gold], BeforeValidator(_as_list)]
    """Empty for a question that the docs do not answer."""
    match: Literal["all", "any"] = "all"
    """Whether the golds are parts of one answer, or alternatives."""
    written_by: str | None = None
    """The model that wrote the question, if one did."""


def read_questions(file: Path, shape: type[Question] = Question) -> list[Question]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise MdkcError(f"{file}: not UTF-8. Save it as UTF-8.") from None
    questions: dict[str, Question] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        question = _parse(line, f"{file}:{number}", shape)
        if question.id == "":
            question = question.model_copy(update={"id": f"line {number}"})
        if questions.setdefault(str(question.id), question) is not question:
            raise MdkcError(f"{file}:{number}: the id {question.id!r} is used twice. Give each question its own.")
    if not questions:
        raise MdkcError(f"{file}: has no questions. Each line should look like {_SHAPE}.")
    if not any(question.gold for question in questions.values()):
        raise MdkcError(f"{file}: no question has an answer. Add some, or a search that doubts all would score best.")
    return list(questions.values())


def _parse(line: str, where: str, shape: type[Question]) -> Question:
    try:
        return shape.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(step) for step in first["loc"] if step not in ("str", "int"))
        cause = first["msg"].removeprefix("Value error, ").replace(" at line 1 column", " at column")
        raise MdkcError(f"{where}: {field and f'{field}: '}{cause}. Each line should look like {_SHAPE}.") from None
