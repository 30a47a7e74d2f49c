"""Shortcodes and Liquid tags. One with a closing tag is a container, or code or a comment if its name says so."""

import re

from mdkc_action.markdown.block import CALLOUT, CLOSER, CODE, HTML, OPENER, WRAPPER
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.state import Rule, State
from mdkc_action.markdown.tags import SHORTCODE_TAG

_CLOSING_SHORTCODE = r"\{\{[<%] *+/ *+(\w[-\w/.]*+) *+[>%]\}\}"
_CLOSING_LIQUID = r"\{%-?\s*+end(\w++)\s*+-?%\}"
_LIQUID = r"\{%-?\s*+(?P<name>\w++)(?:[^%\n]++|%(?!\}))*+%\}"
_IS_CODE = r"highlight|code(?:-toggle|block|-block)?|mermaid|katex|math|goat|chart|plantuml|terminal"
_VERBATIM = {"comment": HTML, "highlight": CODE}
_INVISIBLE = {"raw", "if", "unless", "for", "block"}


def _parse_shortcode(found: re.Match[str], state: State) -> int | None:
    name, end = found["name"], found.end()
    if found["slash"]:
        state.add(CLOSER, end)
        if state.is_open("{" + name):
            state.close("{" + name)
        return end
    if name in re.findall(_CLOSING_SHORTCODE, found["rest"]):
        return None
    if found["arguments"].rstrip().endswith("/") or not state.closes_later(_CLOSING_SHORTCODE, name):
        return None if found["rest"] or state.follows() else state.add(HTML, end).end
    if name == "comment" or re.fullmatch(_IS_CODE, name):
        return _add_verbatim(HTML if name == "comment" else CODE, _CLOSING_SHORTCODE, found, state)
    state.add(OPENER, end)
    state.open("{" + name, CALLOUT)
    return end


def _parse_liquid(found: re.Match[str], state: State) -> int | None:
    name, end = found["name"], state.line_end(found.end())
    if name in _VERBATIM and state.closes_later(_CLOSING_LIQUID, name):
        return _add_verbatim(_VERBATIM[name], _CLOSING_LIQUID, found, state)
    if end > found.end() + 1:
        return None
    if name.startswith("end") and state.is_open("%" + name[3:]):
        state.add(CLOSER, end)
        state.close("%" + name[3:])
    elif state.closes_later(_CLOSING_LIQUID, name):
        state.add(OPENER, end)
        state.open("%" + name, WRAPPER if name in _INVISIBLE else CALLOUT)
    else:
        return None
    return end


def _add_verbatim(kind: int, closers: str, opening: re.Match[str], state: State) -> int | None:
    for closing in compiled(closers).finditer(state.src, opening.end()):
        if closing[1] == opening["name"]:
            block = state.add(kind, state.line_end(closing.end()))
            block.fence = closing[0]
            return block.end
    return None


SHORTCODE = Rule(SHORTCODE_TAG + r"(?P<rest>.*+)\n", _parse_shortcode, SHORTCODE_TAG + r"\n")
LIQUID = Rule(_LIQUID, _parse_liquid, _LIQUID + r"\n")
