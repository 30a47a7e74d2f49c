"""What a configuration holds: JSON's values, and three more for what only running its code would settle."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from mdkc_action.markdown.source import whole_characters
from mdkc_action.readers.files import ConfigurationError, join
from mdkc_action.readers.template_values import UNREADABLE, date_in_json, written_date

# Code that asks for its own folder is told that the repository is here.
REPOSITORY = "/<repository>"
MAX_ALTERNATIVES = 16
MAX_LENGTH = 200_000

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MAX_TEMPLATE_VALUES = 2_000_000
_TRUE_OR_FALSE = "true|True|TRUE|false|False|FALSE"
_YES_OR_NO = "yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF"
_WHOLE = r"-?(?:0|[1-9][0-9]{0,17})"
_DECIMAL = rf"{_WHOLE}\.[0-9]{{1,17}}"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_AGREED = "|".join([_TRUE_OR_FALSE, _YES_OR_NO, _WHOLE, _DECIMAL, _DATE])
# Such as `1e3`, `1,000` and `yEs`, which PyYAML takes for text and other libraries do not.
_DISPUTED = r"(?i:true|false|yes|no|on|off|null|0o[0-7]++|[-+]?[0-9][0-9,]*+(?:\.[0-9]*+)?(?:e[-+]?[0-9]++)?)"


@dataclass(frozen=True)
class Unknown:
    """A value that only running the code would give."""

    error: ConfigurationError | None = None
    """Set where the value is in an imported file that cannot be read, which matters only if the value is needed."""


UNKNOWN = Unknown()
# A key of an unknown object, which most likely is not set at all.
UNKNOWN_KEY = Unknown()
OTHER_KEYS = "\0other keys"
"""A mapping with this key may have keys that are not known."""


class Null:
    """JavaScript's `null`. Its `undefined` is None."""

    def __bool__(self) -> bool:
        return False


NULL = Null()


@dataclass(frozen=True, eq=False)
class Either:
    """One of several values, chosen by a condition that is unknown."""

    alternatives: tuple[Any, ...]


class Perhaps(Either):
    """An item that a list may lack. The items after it have no known position."""

    @property
    def item(self) -> Any:
        return either(*self.alternatives[:-1])


def perhaps(item: Any) -> Perhaps:
    return item if isinstance(item, Perhaps) else Perhaps((*alternatives(item), None))


@dataclass(frozen=True, eq=False)
class Call:
    """The result of calling a function of some package, such as a plugin or a wrapper like `defineConfig`."""

    name: str
    arguments: list[Any] = field(default_factory=list)
    package: str = ""

    def options(self) -> dict[str, Any] | None:
        """Give the object that was passed. A wrapper is taken to return it, and to merge several."""
        objects, pending, seen = [], self.arguments[::-1], set()
        while pending:
            item = pending.pop()
            if isinstance(item, dict):
                objects.append(item)
            elif isinstance(item, Call) and id(item) not in seen:
                seen.add(id(item))
                pending += item.arguments[::-1]
        if len(objects) <= 1:
            return objects[0] if objects else None
        return {key: value for item in objects for key, value in item.items()}


def either(*values: Any) -> Any:
    """Give a value that stands for any of these, which is the value itself if they are all the same."""
    distinct: list[Any] = []
    for value in values:
        for alternative in alternatives(value):
            if not any(_is_same(alternative, known) for known in distinct):
                distinct.append(alternative)
    if len(distinct) > MAX_ALTERNATIVES:
        return UNKNOWN
    return distinct[0] if len(distinct) == 1 else Either(tuple(distinct))


def alternatives(value: Any) -> tuple[Any, ...]:
    return value.alternatives if isinstance(value, Either) else (value,)


def possible_items(value: Any) -> list[Any]:
    """List what spreading a value into a list may add to it. What is not known to be a list adds an unknown item."""
    if isinstance(value, list):
        return value
    found: dict[int, Any] = {}
    for alternative in alternatives(value):
        if isinstance(alternative, list):
            found.update((id(item), item) for item in alternative)
        elif alternative:
            found[id(alternative)] = UNKNOWN if isinstance(alternative, str | int | float | dict) else alternative
    return list(map(perhaps, found.values()))


def forget(value: Any) -> int:
    """Note that code which is not followed may have changed the lists and the mappings in a value. Counts the work."""
    pending, seen = [value], set()
    while pending:
        item = pending.pop()
        if isinstance(item, list | dict | Either) and id(item) not in seen:
            seen.add(id(item))
            pending += parts_of(item)
            if isinstance(item, list):
                forget_items(item)
            elif isinstance(item, dict):
                forget_keys(item)
    return len(seen)


def forget_keys(mapping: dict[str, Any]) -> None:
    """Note that any key of a mapping may have been set."""
    mapping.update({key: either(value, UNKNOWN) for key, value in mapping.items()} | {OTHER_KEYS: UNKNOWN})


def forget_items(items: list[Any]) -> None:
    """Note that a list may have gained or lost anything."""
    items[:] = [*(perhaps(item) for item in items if perhaps(item).item is not UNKNOWN), perhaps(UNKNOWN)]


def is_default(value: Any) -> bool:
    """Say whether a value may stand in for an environment variable. A flag may not: the build may well set it."""
    return isinstance(value, list | dict) or (isinstance(value, str) and value.lower() not in (*_TRUTH, "0", "1"))


def bounded(value: Any) -> Any:
    """Give up on a text or a list that code has made longer than any setting would be."""
    return UNKNOWN if isinstance(value, str | list) and len(value) > MAX_LENGTH else value


def _is_same(one: Any, other: Any) -> bool:
    return one is other or (isinstance(one, str) and isinstance(other, str) and one == other)


_KNOWN = (str, int, float, date, list, dict, type(None))


class Value:
    """A place in a configuration. Any key can be asked of it, and what is missing or of the wrong type is absent.

    The methods that take a default give it for an absent value, and give None for an unknown one.
    """

    def __init__(self, raw: Any = None, is_certain: bool = True) -> None:
        if isinstance(raw, Unknown) and raw.error:
            raise raw.error
        self.raw: Any = None if raw is NULL else raw
        self.is_certain = is_certain
        """False for an item that its list holds only under a condition that is unknown."""

    def __getitem__(self, key: str) -> "Value":
        if not isinstance(self.raw, Either):
            return Value(_member(self.raw, key))
        return Value(either(*(_member(raw, key) for raw in alternatives(self.raw))))

    def __or__(self, other: "Value") -> "Value":
        """Give this value, or the other one if this one is absent."""
        return other if self.raw is None else self

    @property
    def is_set(self) -> bool:
        return self.raw is not None

    @property
    def is_unknown(self) -> bool:
        return not isinstance(self.raw, _KNOWN)

    @property
    def is_in_doubt(self) -> bool:
        """Whether the configuration sets this, to something that only running it would tell."""
        return self.is_unknown and self.raw is not UNKNOWN_KEY

    def text(self, default: str | None = None) -> str | None:
        if self.raw is None:
            return default
        if self.is_unknown:
            return None
        if isinstance(self.raw, str | int | float | date) and not isinstance(self.raw, bool):
            return str(self.raw).encode(errors="replace").decode()
        return written_date(self.raw) or default

    def flag(self, default: bool | None = None) -> bool | None:
        if self.is_unknown:
            return None
        return _TRUTH.get(str(self.raw).lower(), default) if isinstance(self.raw, str | bool) else default

    def may_be(self, wanted: bool) -> bool:
        """Say whether this flag has a value, or may have it under a condition that is unknown."""
        return any(one.is_in_doubt or one.flag() is wanted for one in map(Value, alternatives(self.raw)))

    def path(self, folder: str, default: str | None = None) -> str | None:
        """Give the repository path that this value names, where a relative one starts from the folder."""
        text = self.text(default)
        if text is None:
            return None
        if text.startswith(REPOSITORY):
            return join(text.removeprefix(REPOSITORY).lstrip("/"))
        return join(folder, text.replace("\\", "/").lstrip("/"))

    def items(self) -> list["Value"]:
        """List everything that this list may hold. A single value counts as a list of one."""
        lists = [raw if isinstance(raw, list) else [raw] for raw in alternatives(self.raw)]
        return [
            Value(item, is_certain=len(lists) == 1 and not isinstance(member, Either))
            for members in lists
            for member in members
            for item in alternatives(member)
            if item not in (None, False, NULL)
        ]

    def texts(self) -> list[str]:
        """List the texts that this list is known to hold."""
        return [text for item in self.items() if (text := item.text()) is not None]

    def certainly_holds(self, text: str) -> bool:
        """Say whether this list holds a text, whatever the conditions that are unknown."""
        lists = map(Value, alternatives(self.raw))
        return all(any(item.is_certain and item.text() == text for item in one.items()) for one in lists)

    def entries(self) -> dict[str, "Value"]:
        """Give the keys that this mapping may have, with their values."""
        if isinstance(self.raw, dict):
            return {key: Value(raw) for key, raw in self.raw.items() if key != OTHER_KEYS}
        mappings = [raw.options() if isinstance(raw, Call) else raw for raw in alternatives(self.raw)]
        keys = [key for mapping in mappings if isinstance(mapping, dict) for key in mapping]
        return {key: self[key] for key in keys if key != OTHER_KEYS}

    def walk(self) -> Iterator["Value"]:
        """Yield each mapping and each call that is anywhere inside this value, once and in the order written."""
        pending, seen = [self.raw], set()
        while pending:
            raw = pending.pop()
            if not isinstance(raw, dict | list | Call | Either) or id(raw) in seen:
                continue
            seen.add(id(raw))
            if isinstance(raw, dict | Call):
                yield Value(raw)
            pending += reversed(parts_of(raw))

    def find(self, *keys: str) -> list["Value"]:
        """List what the mappings anywhere inside this value hold under one of the keys."""
        mappings = [value for value in self.walk() if isinstance(value.raw, dict)]
        return [mapping[key] for mapping in mappings for key in keys if key in mapping.raw]

    def calls(self, *names: str) -> list[Call]:
        """List the calls inside this value whose function or package has one of the names."""
        found = (value.raw for value in self.walk() if isinstance(value.raw, Call))
        return [call for call in found if call.name in names or call.package in names]


def parts_of(raw: Any) -> Sequence[Any]:
    """List the values that are directly inside another."""
    if isinstance(raw, dict):
        return list(raw.values())
    if isinstance(raw, Call):
        return raw.arguments
    return raw if isinstance(raw, list) else raw.alternatives if isinstance(raw, Either) else ()


def _member(raw: Any, key: str) -> Any:
    mapping = raw.options() if isinstance(raw, Call) else raw
    if isinstance(mapping, dict):
        return mapping.get(key, mapping.get(OTHER_KEYS))
    return None if isinstance(raw, str | int | float | list | Null | None) else UNKNOWN_KEY


def merged(base: Any, over: Any) -> Any:
    """Lay one value over another. Mappings are merged key by key, and anything else is replaced."""
    if base and isinstance(base, dict) and isinstance(over, dict):
        return base | {key: merged(base.get(key), value) for key, value in over.items()}
    return over


class Unquoted(str):
    """A scalar as it is written, which some generator reads as a flag, a number or a date."""


def is_disputed(written: str) -> bool:
    return bool(re.fullmatch(_DISPUTED, written)) and not re.fullmatch(_AGREED, written)


def _typed(written: str, yes_is_true: bool) -> Any:
    """Give the value for a template. `yes_is_true` holds in YAML 1.1, which Ruby and Python read."""
    if re.fullmatch(_TRUE_OR_FALSE, written):
        return written.lower() == "true"
    if re.fullmatch(_YES_OR_NO, written):
        return written.lower() in ("yes", "on") if yes_is_true else str(written)
    if re.fullmatch(_WHOLE, written):
        return int(written)
    if re.fullmatch(_DECIMAL, written):
        return float(written)
    return date_in_json(str(written)) if re.fullmatch(_DATE, written) else UNREADABLE


def with_lower_keys(data: Any) -> Any:
    """Copy the values of a data file for a generator that ignores the case of keys."""
    if isinstance(data, dict):
        return {key.lower(): with_lower_keys(value) for key, value in data.items()}
    return [with_lower_keys(item) for item in data] if isinstance(data, list) else data


def as_template_values(data: Any, yes_is_true: bool = False) -> Any:
    """Copy values into JSON, each with its type. Raises RecursionError if they hold themselves or are too many."""
    room = _MAX_TEMPLATE_VALUES

    def copy(value: Any) -> Any:
        nonlocal room
        room -= 1 + len(value) // 100 if isinstance(value, str) else 1
        if room < 0:
            raise RecursionError
        if isinstance(value, dict) and OTHER_KEYS not in value:
            return {str(key): copy(item) for key, item in value.items()}
        if isinstance(value, list) and not any(isinstance(item, Perhaps) for item in value):
            return [copy(item) for item in value]
        if isinstance(value, Unquoted):
            return _typed(value, yes_is_true)
        if isinstance(value, str):
            return value if value.isascii() else whole_characters(value)
        if isinstance(value, float | None) or (isinstance(value, int) and abs(value) < 2**63):
            return value
        return date_in_json(str(value)) if isinstance(value, date) else None if value is NULL else UNREADABLE

    return copy(data)
