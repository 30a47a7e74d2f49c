"""The questions file: one JSON object a line."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, StrictInt, StrictStr, ValidationError

from mdkc_action.errors import MdkcError

_SHAPE = '{"id": "1", "question": "...", "gold": [{"path": "docs/a.md", "text": "..."}]}'


def _repository_path(path: str) -> str:
    return path.strip().replace("\\", "/").removeprefix("./").rstrip("/")


def _has_words(text: str) -> str:
    if not any(character.isalnum() for character in text):
        raise ValueError("has no words")
    return text


_Path = Annotated[str, AfterValidator(_repository_path)]
_Words = Annotated[str, AfterValidator(_has_words)]


class Gold(BaseModel, frozen=True, extra="forbid"):  # or a misspelt "text" would mean the whole file
    path: _Path
    text: _Words | None = None
    """None for the whole file."""


class Question(BaseModel, frozen=True):
    id: StrictStr | StrictInt
    question: _Words
    scope: _Path | None = None
    """The document or folder to search in."""
    gold: Annotated[list[Gold], Field(min_length=1)]


def read_questions(file: Path) -> list[Question]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise MdkcError(f"{file}: not UTF-8. Save it as UTF-8.") from None
    questions: dict[str, Question] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        question = _parse(line, f"{file}:{number}")
        if questions.setdefault(str(question.id), question) is not question:
            raise MdkcError(f"{file}:{number}: the id {question.id!r} is used twice. Give each question its own.")
    if not questions:
        raise MdkcError(f"{file}: has no questions. Each line should look like {_SHAPE}.")
    return list(questions.values())


def _parse(line: str, where: str) -> Question:
    try:
        return Question.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(str(step) for step in first["loc"] if step not in ("str", "int"))
        cause = first["msg"].removeprefix("Value error, ").replace(" at line 1 column", " at column")
        raise MdkcError(f"{where}: {field and f'{field}: '}{cause}. Each line should look like {_SHAPE}.") from None
