"""Reads one tag and its attributes: HTML or JSX, a shortcode, or a tag between `{%` and `%}`."""

import re
from collections.abc import Mapping
from enum import Enum
from functools import cache
from html import unescape
from typing import Any, NamedTuple

import orjson

from mdkc_action.markdown.inline import ENTITY, compiled

EMPTY_ELEMENTS = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
)


class Notation(Enum):
    ANGLES = "<"
    SHORTCODE = "{{"
    PERCENT = "{%"


class Tag(NamedTuple):
    notation: Notation
    name: str
    attributes: dict[str, Any]
    """Names are in lower case. An argument that has no name is under its position, and an unknown value is None."""
    start: int
    end: int
    is_closing: bool
    is_empty: bool
    """Whether it closes itself."""
    properties: Mapping[str, Any] = {}
    """The attributes by their names as written. A spread, which may set any, is under the empty name."""


_OPENING = r"<(/?)([A-Za-z][\w.-]*+(?=[\s/>])|(?=>))"
_ATTRIBUTE = (
    r"""(?:\s|(?<=\n)>(?= ++[\w:@-]++=))*+(?:(?P<end>/?>)|(?=\{)|(?P<name>[A-Za-z_:@#][\w.:@-]*+)"""
    r"""(?:\s*+=\s*+(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)'|(?=\{)|(?P<bare>(?:[^\s"'<>`/]|/(?!>))++)))?)"""
)
_QUOTED = r""""(?:[^"\\]|\\.)*+"|`[^`]*+`"""
SHORTCODE_TAG = (
    r"\{\{[<%]\s*+(?P<slash>/?)\s*+(?P<name>\w[-\w/.]*+(?<!/))"
    rf"(?P<arguments>(?:[^>%\"`{{]++|{_QUOTED}|[>%](?!\}}\}})|\{{(?!\{{))*+)[>%]\}}\}}"
)
_PERCENT_TAG = (
    r"\{%-?\s*+(?P<slash>/|end(?=\w))?(?P<name>[A-Za-z][-\w]*+)"
    r"""(?P<arguments>(?:[^%"{]++|"[^"\n]*+"|%(?!\})|\{(?!%))*+)%\}"""
)
_ARGUMENT = rf"""(?:([-\w]++)\s*+=\s*+)?({_QUOTED}|'[^']*+'|\S++)"""
_STRING = r""""(?:[^"\\\n]++|\\.)*+"|(?<!\w)'(?:[^'\\\n]++|\\.)*+'"""
TEMPLATE_STRING = r"`(?:[^`\\]++|\\[\s\S])*+`"
_PLAIN_STRING = rf"{_STRING}|`(?:[^`\\$]|\\[\s\S]|\$(?!\{{))*+`"
_ESCAPES = {"n": "\n", "t": "\t", "\n": ""}
_MAX_ATTRIBUTES = 200


def read_tag(src: str, start: int) -> Tag | None:
    """Read the tag that starts at an offset, if one does."""
    if src[start] == "<":
        return _read_angles(src, start)
    notation = Notation.SHORTCODE if src.startswith("{{", start) else Notation.PERCENT
    found = compiled(SHORTCODE_TAG if notation is Notation.SHORTCODE else _PERCENT_TAG).match(src, start)
    if not found:
        return None
    arguments = found["arguments"].removesuffix("-").rstrip()
    is_empty = arguments == "/" or arguments.endswith((" /", '"/', "\n/"))
    attributes = read_arguments(arguments[:-1] if is_empty else arguments)
    return Tag(notation, found["name"], attributes, start, found.end(), bool(found["slash"]), is_empty)


def pair_brace_tags(src: str) -> dict[int, Tag]:
    """Give the closing tag of each shortcode and each `{% tag %}` that has one, by the offset of its opening."""
    closings: dict[int, Tag] = {}
    opened: dict[str, list[int]] = {}
    for found in re.finditer(r"\{\{[<%]|(?<!\{)\{%", src):
        if not (tag := read_tag(src, found.start())) or tag.is_empty:
            continue
        if not tag.is_closing:
            opened.setdefault(tag.name, []).append(tag.start)
        elif opened.get(tag.name):
            closings[opened[tag.name].pop()] = tag
    return closings


def read_arguments(text: str) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for position, (name, value) in enumerate(re.findall(_ARGUMENT, text)):
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'`":
            value = value[1:-1].replace('\\"', '"')
        arguments[name.lower() or str(position)] = value
    return arguments


def read_literal(expression: str) -> Any:
    """Give the value of JavaScript that is one string, or is JSON. Anything else gives None."""
    expression = expression.strip()
    try:
        return orjson.loads(expression)
    except ValueError:
        if not re.fullmatch(_PLAIN_STRING, expression):
            return None
    return re.sub(r"\\([\s\S])", lambda escape: _ESCAPES.get(escape[1], escape[1]), expression[1:-1])


def _read_angles(src: str, start: int) -> Tag | None:
    opening = compiled(_OPENING).match(src, start)
    if not opening:
        return None
    attributes: dict[str, Any] = {}
    position = opening.end()
    for _ in range(_MAX_ATTRIBUTES):
        found = compiled(_ATTRIBUTE).match(src, position)
        if not found or (not found["end"] and "\n\n" in found[0] and not attributes and opening[2].islower()):
            break
        position = found.end()
        if found["end"]:
            lowered = {name.lower(): value for name, value in attributes.items() if name}
            is_closing, is_empty = bool(opening[1]), found["end"] == "/>"
            return Tag(Notation.ANGLES, opening[2], lowered, start, position, is_closing, is_empty, attributes)
        text = found[found.lastgroup] if found.lastgroup in ("double", "single", "bare") else None
        value = True if text is None else unescape_entities(text)
        if text is None and src.startswith("{", position):
            if not (expression := brackets().match(src, position)):
                break
            position, value = expression.end(), read_literal(expression[0][1:-1])
        attributes[found["name"] or ""] = value
    return None


@cache
def brackets() -> re.Pattern[str]:
    """Match JavaScript from a bracket to its partner. The bound on depth bounds the search from one that has none."""
    pattern = ""
    for _ in range(12):
        inner = f"|{pattern}" if pattern else ""
        pattern = rf"""[{{(\[](?:[^][{{}}()`"']++|{TEMPLATE_STRING}|{_STRING}|["']{inner})*+[]}})]"""
    return re.compile(pattern)


def unescape_entities(text: str) -> str:
    """Unlike `html.unescape`, this leaves the `&copy` of an address such as `?a=1&copy=2` alone."""
    return compiled(ENTITY).sub(lambda entity: unescape(entity[0]), text) if "&" in text else text
