"""Finds and reads YAML, TOML and JSON front matter.

A page that tries to hide must stay hidden. So front matter is read in spite of a slip whose meaning is plain, and
a page is unreadable if it seems to hide in a way that cannot be obeyed.
"""

import math
import re
from collections.abc import Callable, Collection
from typing import Any

import orjson

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.source import whole_characters
from mdkc_action.readers.front_matter import INVISIBLE, NAMES, OWN_KEYS, FrontMatter

MAX_CHARS = 200_000
MAX_DEPTH = 20

_COMMENT = (
    r"<!--(?s:.*?)-->|\{/\*(?s:.*?)\*/\}|\{#\s(?s:.*?)#\}|\{%-? *comment(?s:.*?)endcomment *-?%\}|\[[^]\n]*\]: #.*"
)
_STRAY = rf"(?:[\s{INVISIBLE}]++|{_COMMENT})*+"
_OPENING = re.compile(
    rf"{_STRAY}(?:(?P<json>\{{(?=\s*+\"[^\"\n]*+\"\s*+:))"
    rf"|(?P<marker>---++|\+\+\+++)[{INVISIBLE}]*+(?P<language>(?i:ya?ml|toml|json))?(?:(?<= )#.*+)?(?=\n))"
)
_CLOSING = {
    "-": re.compile(rf"\n(?:---++|\.\.\.)[{INVISIBLE}]*+\n"),
    "+": re.compile(rf"\n\+\+\+++[{INVISIBLE}]*+\n"),
}

_KEY = rf"""[{INVISIBLE}]*+(?:["']?[\w.-]++["']?[ \t]*+[:=]|\[\w++\]\n)"""
_HIDING_PAIR = (
    rf"""(?:draft["']?[{INVISIBLE}:=]++["']?(?:true|yes|on)"""
    rf"""|(?:mdkc|published)["']?[{INVISIBLE}:=]++["']?(?:false|no|off))["']?,?(?: ++#.*+)?\n"""
)
_KEY_LINE = rf"\n(?i:{_KEY}|[ \t]*+(?:draft\b|mdkc\b|{_HIDING_PAIR}))"
_FIRST_KEY = re.compile(r"\n[ \t]*+[a-z][-\w]*+ ?[:=]\s")
_UNCLOSED = rf"(?:\n.++|\n++(?={_KEY}).++)*+"
_HIDING_LINE = re.compile(rf"""\n(?:[ \t]*+")?({_HIDING_PAIR})""", re.I)
# Keys at the top of the body: under a damaged marker, under a marker that comes too late, or under none.
_DAMAGED_MARKER = r"(?:[^\n`]{0,3}?(?:[-+;]{2}|- -|[–—−])[-+;–—− ]*+(?:\w++\n)?\n*+(?:\{\n)?|\{\n)"
_MISPLACED = re.compile(
    rf"{_STRAY}(?:(?:(?:#|%|//|import ).*+\n++){{0,20}}+{_DAMAGED_MARKER})?"
    rf"""(?:{_KEY}.*+\n(?:(?!{_KEY})(?:[ \t]|- ).*+\n|\n)*+)*?[{INVISIBLE}]*+["']?({_HIDING_PAIR})""",
    re.I,
)

_NONE = FrontMatter(0, {})


def read_front_matter(
    text: str, keys: Collection[str] = (), also: Callable[[str], bool] = lambda key: False
) -> FrontMatter:
    """Read our own keys, these `keys`, and those that `also` chooses.

    Raises DocumentError if the page seems to hide itself in a way that cannot be obeyed.
    """
    front = _read(text, lambda key: key in keys or also(key))
    # What a page hands down to the pages below it may rightly say `draft: true`.
    if front.hides_page() or "cascade" in front.values:
        return front
    # A key may be given twice, or fall under a TOML table, or stand outside the markers.
    unheeded = _HIDING_LINE.search(text, 0, front.end) or _MISPLACED.match(text, front.end, front.end + MAX_CHARS)
    if unheeded:
        line = text.count("\n", 0, unheeded.start(1)) + 1
        raise DocumentError(
            f"`{unheeded[1].strip()[:40]}` on line {line} would hide the page, but is misplaced or contradicted. "
            "Say it once, in front matter that starts on the first line"
        )
    return front


def _read(text: str, is_wanted: Callable[[str], bool]) -> FrontMatter:
    opening = _OPENING.match(text)
    if not opening:
        return _NONE
    if opening["json"]:
        language, start = "JSON", opening.start("json")
        stop, end = _json_extent(text, start)
    else:
        named = (opening["language"] or "").upper().replace("YML", "YAML")
        language, start = named or ("YAML" if opening["marker"][0] == "-" else "TOML"), opening.end()
        closing = _CLOSING[opening["marker"][0]].search(text, start)
        stop, end = closing.span() if closing else (start, 0)
    try:
        if not end:
            raise ValueError("it is never closed")
        if stop - start > MAX_CHARS:
            raise ValueError(f"over {MAX_CHARS:,} characters")
        values = _values(language, text[start:stop], is_wanted)
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else str(error)
        source = text[start:stop] if end else text[start : start + MAX_CHARS]
        if opening["json"]:
            source = "\n" + source[1:].lstrip()
        front = _broken(source, f"is not valid {language} ({cause})", end)
    else:
        front = FrontMatter(end, values, yaml=text[start:stop] if language == "YAML" else "")
    # An unusual marker is as likely a thematic break, so keys must show that it is not.
    is_usual = opening[0].lstrip("\n") in ("---", "+++") or language == "JSON"
    return front if is_usual or front.values or _FIRST_KEY.match(text, start) else _NONE


def _json_extent(text: str, start: int) -> tuple[int, int]:
    """Where the object that starts here stops, and where the body starts, which is 0 if it is never closed."""
    import json

    try:
        stop = json.JSONDecoder().raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        stop = text.find("\n}\n", start) + 2
    return (stop, stop + 1) if stop > start + 1 and text[stop] == "\n" else (start, 0)


def _broken(source: str, fault: str, end: int) -> FrontMatter:
    """Text between two thematic breaks is no front matter, and no fault."""
    if not end and (unclosed := re.match(_UNCLOSED, source)):
        source = unclosed[0]
    source += "\n"
    hiding = re.search(r"\b(?:draft|mdkc|published)\b", source, re.I)
    if not re.match(rf"(?:\n#.*+)*+{_KEY_LINE}", source) and not (hiding and re.search(_KEY_LINE, source)):
        return _NONE
    if hiding:
        raise DocumentError(f"front matter {fault}, and mentions `{hiding[0]}`. Correct it, so that it can be obeyed")
    return FrontMatter(end, {}, f"front matter {fault}, so it was ignored. Correct it to have its title and keys used")


def _values(language: str, source: str, is_asked_for: Callable[[str], bool]) -> dict[str, Any]:
    """The JSON values of the keys asked for, and of our own keys, whose case some sites ignore."""

    def is_wanted(key: str) -> bool:
        return is_asked_for(key) or key.strip(INVISIBLE).lower() in OWN_KEYS

    if language == "YAML":
        from mdkc_action.readers.yaml_values import read_yaml

        found = read_yaml(source, is_wanted, NAMES)
    elif language == "TOML":
        from mdkc_action.readers.toml_values import read_toml

        found = read_toml(source, MAX_DEPTH)
    elif not isinstance(found := orjson.loads(source), dict):
        raise ValueError("expected an object")
    values = {key: _json_value(value, 0) for key, value in found.items() if is_wanted(key)}
    return {own: values[key] for key in values if (own := key.strip(INVISIBLE).lower()) in OWN_KEYS} | values


def _json_value(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if isinstance(value, dict):
        return {_json_key(key): _json_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item, depth + 1) for item in value]
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return whole_characters(value.isoformat() if hasattr(value, "isoformat") else str(value))


def _json_key(key: Any) -> str:
    value = _json_value(key, 0)
    return value if isinstance(value, str) else orjson.dumps(value).decode()
