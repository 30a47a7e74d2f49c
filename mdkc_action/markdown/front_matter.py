"""YAML and TOML front matter: its extent, and the few values that we need from it."""

import math
import re
from collections.abc import Collection
from typing import Any, NamedTuple

import orjson

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.patterns import lazy

MAX_CHARS = 200_000
MAX_VALUES = 10_000
MAX_DEPTH = 20

# Keys that name the page, which are read as written (`title: 1.10` is no number), and keys that hide it.
NAMES = frozenset({"title", "slug", "id", "url", "permalink"})
_HIDES_WHEN = {"draft": True, "mdkc": False, "published": False}
_OWN_KEYS = NAMES | _HIDES_WHEN.keys()
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}

_OPENING = re.compile(r"\n*+(---|\+\+\+)(?=\n)")
_CLOSING = {"---": re.compile(r"\n(?:---|\.\.\.)\n"), "+++": lazy(r"\n\+\+\+\n")}
_LOOKS_LIKE_KEYS = lazy(r"""(?:\n#.*+)*+\n[ \t]*+(?:["']?[\w.-]++["']?[ \t]*+[:=]|\[\w++\]\n|draft\b|mdkc\b)""", re.I)
_MENTIONS_HIDING = lazy(r"\b(?:draft|mdkc)\b", re.I)


class FrontMatter(NamedTuple):
    end: int
    """Where the body starts."""
    values: dict[str, Any]
    """JSON values for the keys asked for, and for our own keys in lower case."""
    warning: str | None = None

    def name(self, key: str) -> str:
        value = self.values.get(key)
        return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""

    def hides_page(self) -> bool:
        for key, hiding in _HIDES_WHEN.items():
            if (value := self.values.get(key)) is not None:
                truth = _TRUTH.get(str(value).lower())
                if truth is hiding:
                    return True
                # `published` is as often a date.
                if truth is None and key != "published":
                    raise DocumentError(f"`{key}` in the front matter is {str(value)[:40]!r}. Make it true or false")
        return False


_NONE = FrontMatter(0, {})


def read_front_matter(text: str, keys: Collection[str] = ()) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return _NONE
    closing = _CLOSING[opening[1]].search(text, opening.end())
    if not closing:
        source = text[opening.end() :].partition("\n\n")[0]
        return _broken(source, f"has no closing `{opening[1]}` line", 0)
    source = text[opening.end() : closing.start()]
    try:
        if len(source) > MAX_CHARS:
            raise ValueError(f"over {MAX_CHARS:,} characters")
        values = _read_yaml(source, keys) if opening[1] == "---" else _read_toml(source, keys)
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else str(error)
        return _broken(source, f"is not valid {'YAML' if opening[1] == '---' else 'TOML'} ({cause})", closing.end())
    for key in [key for key in values if not key.islower() and key.lower() in _OWN_KEYS]:
        values.setdefault(key.lower(), values[key])  # Hugo ignores the case of keys
    return FrontMatter(closing.end(), values)


def _broken(source: str, fault: str, end: int) -> FrontMatter:
    """Text between two thematic breaks is no front matter, and no fault."""
    hiding = _MENTIONS_HIDING.search(source)
    if not _LOOKS_LIKE_KEYS.match(source) and not (hiding and _LOOKS_LIKE_KEYS.search(source)):
        return _NONE
    if hiding:
        raise DocumentError(f"front matter {fault}, and mentions `{hiding[0]}`. Correct it, so that it can be obeyed")
    return FrontMatter(end, {}, f"front matter {fault}, so it was ignored. Correct it to have its title and keys used")


def _is_wanted(key: str, keys: Collection[str]) -> bool:
    return key in keys or key.lower() in _OWN_KEYS


def _read_yaml(source: str, keys: Collection[str]) -> dict[str, Any]:
    from mdkc_action.markdown.yaml_values import read_yaml

    return _json_values(read_yaml(source, lambda key: _is_wanted(key, keys), NAMES))


def _read_toml(source: str, keys: Collection[str]) -> dict[str, Any]:
    import tomllib

    return _json_values({key: value for key, value in tomllib.loads(source).items() if _is_wanted(key, keys)})


def _key(key: Any) -> str:
    return key if isinstance(key, str) else orjson.dumps(key).decode()


def _json_values(values: dict[str, Any]) -> dict[str, Any]:
    """Aliases can make a small text stand for an endless value, so the work is bounded."""
    count = size = 0

    def convert(value: Any, depth: int) -> Any:
        nonlocal count, size
        count += 1
        if count > MAX_VALUES or depth > MAX_DEPTH or size > MAX_CHARS:
            raise ValueError("its values are too many or nested too deeply")
        if isinstance(value, dict):
            return {_key(convert(key, depth + 1)): convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [convert(item, depth + 1) for item in value]
        if value is None or (isinstance(value, int) and abs(value) < 2**63):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        text = value.isoformat() if hasattr(value, "isoformat") else str(value)
        size += len(text)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    return {key: convert(value, 0) for key, value in values.items()}
