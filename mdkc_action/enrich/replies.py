"""What the model answers. Counts and lengths are requests: a reply outside them is tidied, not refused."""

import json
import re
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, WithJsonSchema

from mdkc_action.enrich.fields import MAX_KEY, MAX_TEXT
from mdkc_action.index.record import EntityType

SCHEMA_KEYWORDS = ("enum", "maxItems", "minItems", "additionalProperties")
"""Those that a schema can do without, if a server refuses them."""

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_STARTS_TRIED = 20


def _line(value: Any, limit: int = MAX_TEXT) -> str:
    if not isinstance(value, str | int | float):
        return ""
    text = " ".join(_UNPRINTABLE.sub(" ", str(value)).split())
    return text if len(text) <= limit else text[: limit + 1].rpartition(" ")[0] or text[:limit]


def _key(value: Any) -> str:
    return _line(_line(value).lower(), MAX_KEY).strip(" .")


def _need(value: Any) -> int | None:
    number = re.match(r"[0-9]{1,9}", _line(value))
    return min(int(number[0]), 9) if number else None


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _asking_for(most: int, least: int | None = None) -> Any:
    """Small models loop without maxItems. maxLength would cut words in half, so lengths are tidied afterwards."""
    return Field(json_schema_extra={"maxItems": most, **({"minItems": least} if least else {})})


def _lines(most: int, limit: int, separator: str) -> BeforeValidator:
    def tidy(value: Any) -> list[str]:
        items = re.split(separator, value) if isinstance(value, str) else _as_list(value)
        lines = [line for item in items if (line := _line(item, limit))]
        first = {line.casefold(): line for line in reversed(lines)}
        return list(dict.fromkeys(first[line.casefold()] for line in lines))[:most]

    return BeforeValidator(tidy)


def _keys(value: Any) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_key, _as_list(value)))))


def _entities(value: Any) -> list[dict[str, str]]:
    entities: dict[str, dict[str, str]] = {}
    for item in _as_list(value):
        name, kind = (item.get("name"), _line(item.get("type")).upper()) if isinstance(item, dict) else (item, "")
        if name := _line(name, 200):
            known = (known for known in get_args(EntityType) if kind.startswith(known))  # ORGANIZATION is ORG
            entities.setdefault(name.casefold(), {"name": name, "type": next(known, "CONCEPT")})
    return list(entities.values())[:12]


Needed = Annotated[str, BeforeValidator(lambda value: _line(value)), Field(min_length=1)]
Keys = Annotated[list[str], BeforeValidator(_keys)]


class NamedEntity(BaseModel):
    name: str
    type: EntityType


class FieldsReply(BaseModel):
    title: Needed
    summary: Needed
    need: Annotated[int | None, BeforeValidator(_need), WithJsonSchema({"type": "integer"})] = None
    questions: Annotated[list[str], _lines(8, MAX_TEXT, r"(?<=[?？\n])"), _asking_for(8, least=1)] = []
    keywords: Annotated[list[str], _lines(8, 200, r"[,;\n]"), _asking_for(8)] = []
    entities: Annotated[list[NamedEntity], BeforeValidator(_entities), _asking_for(5)] = []
    key: Annotated[str, BeforeValidator(_key)] = ""
    related_keys: Annotated[Keys, _asking_for(3)] = []


class ContextReply(BaseModel):
    context: Needed


class QuestionReply(BaseModel):
    question: Needed


class GroupsReply(BaseModel):
    groups: Annotated[list[Annotated[Keys, _asking_for(10)]], _asking_for(50)]


@cache
def strict_schema(shape: type[BaseModel], keywords: tuple[str, ...] = SCHEMA_KEYWORDS) -> dict[str, Any]:
    """The schema as strict servers want it, every field required, and with no word that would only cost tokens."""
    whole = shape.model_json_schema()

    def strict(schema: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in schema:
            return strict(whole["$defs"][schema["$ref"].rpartition("/")[2]])
        kept = dict(schema)
        if "items" in schema:
            kept["items"] = strict(schema["items"])
        if "properties" in schema:
            properties = {name: strict(value) for name, value in schema["properties"].items()}
            kept |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return {name: kept[name] for name in ("type", *keywords, "items", "properties", "required") if name in kept}

    return strict(whole)


Shape = TypeVar("Shape", bound=BaseModel)


def parse_reply(content: str, shape: type[Shape]) -> Shape | None:
    """The first JSON object of the right shape, past any thinking, code fence or small talk."""
    if not content.lstrip().startswith("{"):
        content = content.split("</think>", 1)[-1]
    decoder = json.JSONDecoder(strict=False)
    for _, brace in zip(range(_STARTS_TRIED), re.finditer(r"\{", content), strict=False):
        try:
            return shape.model_validate(decoder.raw_decode(content, brace.start())[0])
        except (ValueError, ValidationError, RecursionError):
            continue
    return None
