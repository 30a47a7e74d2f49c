"""Finds and reads YAML, TOML and JSON front matter.

A page that tries to hide must stay hidden. So front matter is read in spite of a slip whose meaning is plain, and
a page is unreadable if it seems to hide in a way that cannot be obeyed.
"""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import orjson

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.source import whole_characters
from mdkc_action.readers.data import parse_data
from mdkc_action.readers.values import Call, Unquoted

# Every record of a page repeats its metadata and its address, so these two keep the index in step with the page.
MAX_METADATA_BYTES = 2000
MAX_NAME = 1000
MAX_CHARS = 200_000
MAX_DEPTH = 20

# Keys that name the page, which are read as written (`title: 1.10` is no number), and keys that hide it.
_NAMES = frozenset({"title", "slug", "id", "url", "permalink"})
_HIDES_WHEN = {"draft": True, "mdkc": False, "published": False}
_OWN_KEYS = _NAMES | _HIDES_WHEN.keys()
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}

_INVISIBLE = " \t\xa0\xad\u200b\u200c\u200d\u200e\u200f\u202f\u2060\u3000\ufeff"

_COMMENT = (
    r"<!--(?s:.*?)-->|\{/\*(?s:.*?)\*/\}|\{#\s(?s:.*?)#\}|\{%-? *comment(?s:.*?)endcomment *-?%\}|\[[^]\n]*\]: #.*"
)
_STRAY = rf"(?:[\s{_INVISIBLE}]++|{_COMMENT})*+"
_OPENING = (
    rf"{_STRAY}(?:(?P<json>\{{(?=\s*+\"[^\"\n]*+\"\s*+:))"
    rf"|(?P<marker>---++|\+\+\+++)[{_INVISIBLE}]*+(?P<language>(?i:ya?ml|toml|json))?(?:(?<= )#.*+)?(?=\n))"
)
_CLOSING = {"-": rf"\n(?:---++|\.\.\.)[{_INVISIBLE}]*+\n", "+": rf"\n\+\+\+++[{_INVISIBLE}]*+\n"}

_KEY = rf"""[{_INVISIBLE}]*+(?:["']?[\w.-]++["']?[ \t]*+[:=]|\[\w++\]\n)"""
_HIDING_PAIR = (
    rf"""(?:draft["']?[{_INVISIBLE}:=]++["']?(?:true|yes|on)"""
    rf"""|(?:mdkc|published)["']?[{_INVISIBLE}:=]++["']?(?:false|no|off))["']?,?(?: ++#.*+)?\n"""
)
_KEY_LINE = rf"\n(?i:{_KEY}|[ \t]*+(?:draft\b|mdkc\b|{_HIDING_PAIR}))"
_FIRST_KEY = r"\n[ \t]*+[a-z][-\w]*+ ?[:=]\s"
_UNCLOSED = rf"(?:\n.++|\n++(?={_KEY}).++)*+"
_HIDING_LINE = rf"""(?i)\n(?:[ \t]*+")?({_HIDING_PAIR})"""
# Keys at the top of the body: under a damaged marker, under a marker that comes too late, or under none.
_DAMAGED_MARKER = r"(?:[^\n`]{0,3}?(?:[-+;]{2}|- -|[–—−])[-+;–—− ]*+(?:\w++\n)?\n*+(?:\{\n)?|\{\n)"
_MISPLACED = (
    rf"(?i){_STRAY}(?:(?:(?:#|%|//|import ).*+\n++){{0,20}}+{_DAMAGED_MARKER})?"
    rf"""(?:{_KEY}.*+\n(?:(?!{_KEY})(?:[ \t]|- ).*+\n|\n)*+)*?[{_INVISIBLE}]*+["']?({_HIDING_PAIR})"""
)


class FrontMatter(NamedTuple):
    end: int
    """Where the body starts."""
    values: dict[str, Any]
    """JSON values. The keys that name or hide a page are also there in lower case."""
    warning: str | None = None
    written: Mapping[str, Any] = {}
    """The same before YAML's scalars have a type, on which generators disagree."""

    def name(self, key: str) -> str:
        value = self.values.get(key)
        return " ".join(str(value).split())[:MAX_NAME] if isinstance(value, str | int | float) else ""

    def hides_page(self) -> bool:
        for key, hiding in _HIDES_WHEN.items():
            if (value := self.values.get(key)) is not None:
                written = str(value).lower().strip(_INVISIBLE)
                if _TRUTH.get(written) is hiding:
                    return True
                # `published` is as often a date or a journal.
                if written not in _TRUTH and (key != "published" or _resembles_false(written)):
                    raise DocumentError(f"`{key}` in the front matter is {str(value)[:40]!r}. Make it true or false")
        return False

    def metadata(self, keys: Collection[str]) -> tuple[dict[str, Any], list[str]]:
        """The values of these keys, and a warning for each one that was too large to keep."""
        values = {key: self.values[key] for key in keys if key in self.values}
        large = [key for key, value in values.items() if len(orjson.dumps(value)) > MAX_METADATA_BYTES]
        return {key: value for key, value in values.items() if key not in large}, [
            f"`{key}` in the front matter is over {MAX_METADATA_BYTES:,} bytes, so it is not in `metadata`. Shorten it"
            for key in large
        ]


def _resembles_false(written: str) -> bool:
    from difflib import get_close_matches

    first_word = written[:20].replace("\n", " ").partition(" ")[0]
    return first_word in ("no", "not", "never") or bool(get_close_matches(first_word, ["false"], cutoff=0.75))


_NONE = FrontMatter(0, {})


def read_front_matter(text: str) -> FrontMatter:
    """Raises DocumentError if the page seems to hide itself in a way that cannot be obeyed."""
    front = _read(text)
    # What a page hands down to the pages below it may rightly say `draft: true`.
    if front.hides_page() or "cascade" in front.values:
        return front
    # A key may be given twice, or fall under a TOML table, or stand outside the markers.
    unheeded = re.search(_HIDING_LINE, text[: front.end]) if front.end else None
    if unheeded := unheeded or re.compile(_MISPLACED).match(text, front.end, front.end + MAX_CHARS):
        line = text.count("\n", 0, unheeded.start(1)) + 1
        raise DocumentError(
            f"`{unheeded[1].strip()[:40]}` on line {line} would hide the page, but is misplaced or contradicted. "
            "Say it once, in front matter that starts on the first line"
        )
    return front


def _read(text: str) -> FrontMatter:
    opening = re.match(_OPENING, text)
    if not opening:
        return _NONE
    if opening["json"]:
        language, start = "JSON", opening.start("json")
        stop, end = _json_extent(text, start)
    else:
        named = (opening["language"] or "").upper().replace("YML", "YAML")
        language, start = named or ("YAML" if opening["marker"][0] == "-" else "TOML"), opening.end()
        closing = re.compile(_CLOSING[opening["marker"][0]]).search(text, start)
        stop, end = closing.span() if closing else (start, 0)
    try:
        if not end:
            raise ValueError("it is never closed")
        if stop - start > MAX_CHARS:
            raise ValueError(f"over {MAX_CHARS:,} characters")
        front = _parsed(text[start:stop], language, end)
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else str(error)
        source = text[start:stop] if end else text[start : start + MAX_CHARS]
        if opening["json"]:
            source = "\n" + source[1:].lstrip()
        front = _broken(source, f"is not valid {language} ({cause})", end)
    # An unusual marker is as likely a thematic break, so keys must show that it is not.
    is_usual = opening[0].lstrip("\n") in ("---", "+++") or language == "JSON"
    return front if is_usual or _has_settings(front) or re.compile(_FIRST_KEY).match(text, start) else _NONE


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


def _has_settings(front: FrontMatter) -> bool:
    """A line of prose, such as `Note: wear gloves`, is valid YAML too."""
    return any(
        key in _OWN_KEYS or not isinstance(value, str) or " " not in value for key, value in front.values.items()
    )


def _parsed(source: str, language: str, end: int) -> FrontMatter:
    written = parse_data(source, language, MAX_DEPTH)
    if written is None and not source.startswith("\n\n"):
        written = {}
    if not isinstance(written, dict):
        raise ValueError("expected keys and their values")
    values, own = {}, {}
    for key, value in written.items():
        plain = key.strip(_INVISIBLE).lower()
        values[key] = _json_value(str(value) if plain in _NAMES and isinstance(value, Unquoted) else value)
        if plain in _OWN_KEYS:
            own[plain] = values[key]
    return FrontMatter(end, own | values, written=written)


def _json_value(value: Any) -> Any:
    if isinstance(value, Unquoted):
        from mdkc_action.readers.yaml_values import flag_or_number

        value = flag_or_number(value)
    if isinstance(value, Call):
        return _json_value(value.arguments[0])
    if isinstance(value, dict):
        return {whole_characters(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_json_value, value))
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return whole_characters(value.isoformat() if hasattr(value, "isoformat") else str(value))
