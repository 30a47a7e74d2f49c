"""JavaScript's operators, over values of which some are unknown."""

import operator
import re
from typing import Any

from mdkc_action.readers.environment import names_a_preview
from mdkc_action.readers.javascript.scope import Foreign, Function, Markup
from mdkc_action.readers.values import (
    NULL,
    OTHER_KEYS,
    UNKNOWN,
    Call,
    Either,
    Null,
    Perhaps,
    Unknown,
    alternatives,
    bounded,
    either,
    forget_keys,
    is_default,
)

# Functions that return the configuration they are given. A default import has no name.
_WRAPPER = r"|.*Config\w*|with[A-Z]\w*|defineI18n"
_FROM_A_VARIABLE = Foreign("", "process.env.*")
"""What is made of an environment variable that is not known."""
_ON_NUMBERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "-": operator.sub}
_OF_EVERY_OBJECT = ("constructor", "toString", "valueOf", "hasOwnProperty", "__proto__")

Scalar = str | int | float | Null | None


def truth(value: Any) -> bool | None:
    """Say whether a condition holds, or give None if that is unknown."""
    if isinstance(value, Either):
        truths = set(map(truth, value.alternatives))
        return truths.pop() if len(truths) == 1 else None
    if isinstance(value, Scalar):
        return bool(value)
    return True if isinstance(value, list | dict | Function | Markup) else None


def is_variable(value: Any) -> bool:
    """Say whether a value is an environment variable, or is made of one."""
    name = value.full_name if isinstance(value, Foreign) else value.name if isinstance(value, Call) else ""
    return name.startswith("process.env.")


def member(owner: Any, key: Any) -> Any:
    """Give `owner[key]`."""
    if isinstance(owner, Either):
        return either(*(member(alternative, key) for alternative in owner.alternatives))
    if isinstance(owner, Unknown):
        return owner
    if owner is None or owner is NULL:
        return None
    if type(key) not in (str, int):
        return UNKNOWN
    if isinstance(owner, dict):
        return owner.get(str(key), UNKNOWN if key in _OF_EVERY_OBJECT else owner.get(OTHER_KEYS))
    if isinstance(owner, Foreign):
        found = owner.member(str(key))
        if owner.full_name != "process.env":
            return found
        return owner.variables.get(key, None if names_a_preview(str(key)) else found)
    if isinstance(owner, Call):
        options = owner.options() or {}
        is_passed_on = key in options and re.fullmatch(_WRAPPER, owner.name)
        return options[str(key)] if is_passed_on else Call(str(key), [owner])
    if isinstance(owner, list | str) and key == "length":
        return len(owner) if has_known_positions(owner) else UNKNOWN
    if isinstance(owner, list) and isinstance(key, int) and has_known_positions(owner[: key + 1]):
        return owner[key] if 0 <= key < len(owner) else None
    # A URL is held as its text.
    return owner if isinstance(owner, str) and key == "href" and "://" in owner else UNKNOWN


def has_known_positions(items: str | list[Any]) -> bool:
    """JavaScript counts a character outside the basic plane as two."""
    if isinstance(items, str):
        return items.isascii() or max(items) <= "\uffff"
    return not any(isinstance(item, Perhaps) for item in items)


def both(left: Any, right: Any) -> Any:
    """Give `left && right`, where the left is not known to be false."""
    falsy = [(one,) if truth(one) is False else (False, None) for one in alternatives(left) if not truth(one)]
    return either(right, *(one for some in falsy for one in some))


def with_default(value: Any, default: Any, sign: str) -> Any:
    """Give `value || default` or `value ?? default`, or with the sign `=` a parameter's default."""
    results = []
    for one in alternatives(value):
        is_unset = one is None or (one is NULL and sign != "=") or (sign == "||" and truth(one) is False)
        if is_unset or (is_variable(one) and (is_default(default) or is_variable(default))):
            results.append(default)
        elif truth(one) is None and not (isinstance(one, Call) and one.options()):
            results += [one if isinstance(one, Unknown) else UNKNOWN, default]
        else:
            results.append(one)
    return either(*results)


def as_string(value: Any) -> Any:
    """Give `String(value)`."""
    if isinstance(value, Either):
        return either(*map(as_string, value.alternatives))
    if value is None or value is NULL:
        return "undefined" if value is None else "null"
    if isinstance(value, bool):
        return str(value).lower()
    if _is_number(value) and "e" not in str(value):
        return str(value + 0).removesuffix(".0")
    return value if isinstance(value, str) or is_variable(value) else UNKNOWN


def add(left: Any, right: Any) -> Any:
    """Give `left + right`."""
    if isinstance(left, Either) or isinstance(right, Either):
        return either(*(add(one, other) for one in alternatives(left) for other in alternatives(right)))
    if _is_number(left) and _is_number(right):
        return left + right
    if is_variable(left) or is_variable(right):
        return _FROM_A_VARIABLE
    texts = [as_string(left), as_string(right)]
    is_joined = (isinstance(left, str) or isinstance(right, str)) and all(isinstance(text, str) for text in texts)
    return bounded("".join(texts)) if is_joined else UNKNOWN


def calculate(left: Any, sign: str, right: Any) -> Any:
    """Give the result of an operator that is followed only for numbers."""
    return _ON_NUMBERS[sign](left, right) if sign in _ON_NUMBERS and _is_number(left) and _is_number(right) else UNKNOWN


def equals(left: Any, right: Any, is_strict: bool = True) -> Any:
    """Give `left === right` or `left == right`."""
    for variable, other in ((left, right), (right, left)):
        if is_variable(variable) and isinstance(other, str) and (other == "production" or names_a_preview(other)):
            return other == "production"
        if is_variable(variable):
            return _FROM_A_VARIABLE
    if isinstance(left, Either) or isinstance(right, Either):
        return either(*(equals(one, other, is_strict) for one in alternatives(left) for other in alternatives(right)))
    if truth(left) is None or truth(right) is None:
        return UNKNOWN
    if isinstance(left, Null | None) or isinstance(right, Null | None):
        return left is right if is_strict else isinstance(left, Null | None) and isinstance(right, Null | None)
    if not (isinstance(left, Scalar) and isinstance(right, Scalar)):
        return UNKNOWN
    return left == right if _type_of(left) == _type_of(right) else False if is_strict else UNKNOWN


def negate(value: Any) -> Any:
    """Give `!value`."""
    holds = truth(value)
    return not holds if holds is not None else _FROM_A_VARIABLE if is_variable(value) else UNKNOWN


def spread_into(target: dict[str, Any], value: Any) -> None:
    """Apply `{...value}`. An object from a package is taken to set none of the keys that matter."""
    if isinstance(value, Unknown) and value.error:
        raise value.error
    spread = [item.options() if isinstance(item, Call) else item for item in alternatives(value)]
    objects = [item if isinstance(item, dict) else {} for item in spread]
    has_other_keys = any(OTHER_KEYS in item for item in objects)
    if has_other_keys or any(item and isinstance(item, Unknown | list | str) for item in spread):
        forget_keys(target)
    for key in [key for item in objects for key in item]:
        target[key] = either(*(item.get(key, member(target, key)) for item in objects))


def from_data(data: Any) -> Any:
    """Give the values of a data file as a script has them."""
    if isinstance(data, dict):
        return {key: from_data(item) for key, item in data.items()}
    if isinstance(data, list):
        return list(map(from_data, data))
    return NULL if data is None else data if isinstance(data, Scalar) else UNKNOWN


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 2**52


def _type_of(value: Any) -> type:
    return bool if isinstance(value, bool) else str if isinstance(value, str) else float
