"""The values that templates work with, some of which only the site's build would know."""

from collections.abc import Sequence
from typing import Any, NoReturn

_MARK = "\0unreadable"
UNREADABLE = {_MARK: None}
"""Stands, in JSON, for a value that is set, but not in a way that can be read."""


class UnresolvedError(Exception):
    """Only the site's build could give this value."""

    def __init__(self, *variables: str) -> None:
        super().__init__()
        self.variables = variables
        """The names in the `variables` setting that would give it."""


class Absent:
    """A name that the site does not set. It is false in a condition, but a build may set it, so it is not printed."""

    def __bool__(self) -> bool:
        return False


ABSENT = Absent()


class Opaque:
    """A value that is not known. Any use of it raises UnresolvedError, however deep in a list it lies.

    A date is one too, since each engine has a type of its own for it. It is true, and can be printed.
    """

    def __init__(self, variables: tuple[str, ...] = (), text: str | None = None) -> None:
        self.variables, self.text = variables, text

    def refuse(self, *_: object) -> NoReturn:
        raise UnresolvedError(*self.variables)

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __len__ = __iter__ = __getitem__ = refuse

    def __bool__(self) -> bool:
        return bool(str(self))

    def __str__(self) -> str:
        return self.refuse() if self.text is None else self.text


def date_in_json(text: str) -> dict[str, str]:
    return {_MARK: text}


def written_date(value: Any) -> str | None:
    """Give the text of a value that `date_in_json` made, or None for any other."""
    return value.get(_MARK) if isinstance(value, dict) else None


def from_json(value: Any, variable: str | None = None) -> Any:
    """Copy a value, with an `Opaque` for each part that cannot be read. `variable` is the name that could set it."""
    if isinstance(value, list):
        return [from_json(item, variable) for item in value]
    if not isinstance(value, dict):
        return value
    if _MARK in value:
        return Opaque((variable,) if variable else (), value[_MARK])
    return {key: from_json(item, variable and f"{variable}.{key}") for key, item in value.items()}


def find(value: Any, keys: Sequence[str]) -> Any:
    """Follow keys through mappings. Give ABSENT where one is missing."""
    for key in keys:
        if isinstance(value, Opaque):
            return Opaque(value.variables)
        if isinstance(value, dict) and _MARK in value:
            return UNREADABLE
        if not isinstance(value, dict) or key not in value:
            return ABSENT
        value = value[key]
    return value


def known(value: Any) -> Any:
    """Give a value back, or raise UnresolvedError if nothing is known of it."""
    if isinstance(value, Opaque) and value.text is None:
        value.refuse()
    return value


def as_text(value: Any) -> str:
    """Print a value as Liquid does. Go and JavaScript differ only in a whole number that is written with a point."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and "e" in str(value):
        raise UnresolvedError
    if value is None or isinstance(value, str | int | float | Opaque):
        return "" if value is None else str(value)
    raise UnresolvedError


def as_short_text(value: Any) -> str:
    """Print a value as Go and JavaScript do."""
    return as_text(value).removesuffix(".0") if isinstance(value, float) else as_text(value)
