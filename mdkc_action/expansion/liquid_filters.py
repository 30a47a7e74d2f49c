"""Liquid's filters, as Ruby works them out. Each raises UnresolvedError for input on which it might differ."""

import re
from collections.abc import Callable
from html import escape
from typing import Any

from mdkc_action.expansion.files import MAX_CHARS
from mdkc_action.readers.template_values import ABSENT, Opaque, UnresolvedError, as_text, known

Filters = dict[str, Callable[..., Any]]

_SPACE = " \t\n\v\f\r"


def is_nil(value: Any) -> bool:
    return known(value) is None or value is ABSENT


def is_true(value: Any) -> bool:
    """Unlike most languages, Liquid takes zero and the empty text for true."""
    return not is_nil(value) and value is not False


def is_empty(value: Any) -> bool:
    return isinstance(known(value), str | list | dict) and not value


def flat_list(value: Any) -> list[Any]:
    """Give a list that holds no list. Ruby would flatten one that does."""
    if is_nil(value):
        return []
    if not isinstance(value, list) or any(isinstance(item, list) for item in value):
        raise UnresolvedError
    return value


def field_of(item: Any, key: Any) -> Any:
    if not isinstance(known(item), dict) or not isinstance(key, str) or "." in key:
        raise UnresolvedError
    return item.get(key)


def _size(value: Any) -> int:
    if is_nil(value) or isinstance(value, bool):
        return 0
    if not isinstance(value, str | list | dict):
        raise UnresolvedError
    return len(value)


def _whole_number(value: Any) -> int:
    if is_nil(value):
        return 0
    if not re.fullmatch(r"-?[0-9]{1,15}", as_text(value)):
        raise UnresolvedError
    return int(value)


def _replace(value: Any, old: Any, new: Any = "") -> str:
    text, old, new = as_text(value), as_text(old), as_text(new)
    if "\\" in new or text.count(old) * len(new) > MAX_CHARS:  # in Ruby, a backslash refers to the match
        raise UnresolvedError
    return text.replace(old, new)


def _split(value: Any, separator: Any) -> list[str]:
    text, separator = as_text(value), as_text(separator)
    if separator == " ":
        return re.findall(f"[^{_SPACE}]+", text)
    parts = text.split(separator) if separator else list(text)
    while parts and not parts[-1]:
        parts.pop()
    return parts


def _join(value: Any, separator: Any = " ") -> str:
    texts = list(map(as_text, flat_list(value)))
    if sum(map(len, texts)) + len(texts) * len(as_text(separator)) > MAX_CHARS:
        raise UnresolvedError
    return as_text(separator).join(texts)


def _end_of(value: Any, index: int) -> Any:
    if isinstance(value, str | dict | Opaque):
        raise UnresolvedError
    return value[index] if isinstance(value, list) and value else None


FILTERS: Filters = {
    "append": lambda value, more: as_text(value) + as_text(more),
    "capitalize": lambda value: as_text(value).capitalize(),
    "concat": lambda value, more: flat_list(value) + flat_list(more),
    "default": lambda value, other="": value if is_true(value) and not is_empty(value) else other,
    "downcase": lambda value: as_text(value).lower(),
    "escape": lambda value: None if value is None else escape(as_text(value)).replace("&#x27;", "&#39;"),
    "first": lambda value: _end_of(value, 0),
    "join": _join,
    "last": lambda value: _end_of(value, -1),
    "map": lambda value, key: [field_of(item, key) for item in flat_list(value)],
    "minus": lambda value, less: _whole_number(value) - _whole_number(less),
    "plus": lambda value, more: _whole_number(value) + _whole_number(more),
    "prepend": lambda value, more: as_text(more) + as_text(value),
    "remove": lambda value, old: _replace(value, old),
    "replace": _replace,
    "reverse": lambda value: flat_list(value)[::-1],
    "size": _size,
    "split": _split,
    "strip": lambda value: as_text(value).strip(_SPACE),
    "strip_newlines": lambda value: as_text(value).replace("\n", ""),
    "uniq": lambda value: [item for _, item in dict.fromkeys((type(item), item) for item in flat_list(value))],
    "upcase": lambda value: as_text(value).upper(),
}
