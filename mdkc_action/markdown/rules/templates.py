"""Shortcodes and Liquid tags. One with a closing tag is a container, or code or a comment if its name says so."""

import re

from mdkc_action.markdown.block import CALLOUT, CLOSER, CODE, HTML, OPENER, WRAPPER
from mdkc_action.markdown.state import Rule, State

_NAME = r"\w[-\w/.]*+"
_ARGUMENTS = r"""(?:[^>%"`{]++|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|[>%](?!\}\})|\{(?!\{))*+"""
_SHORTCODE = rf"\{{\{{[<%] *+(?P<slash>/?) *+(?P<name>{_NAME})(?P<arguments>{_ARGUMENTS})[>%]\}}\}}"
_CLOSING_SHORTCODE = re.compile(rf"\{{\{{[<%] *+/ *+({_NAME}) *+[>%]\}}\}}")
_IS_CODE = re.compile(r"highlight|code(?:-toggle|block|-block)?|mermaid|katex|math|goat|chart|plantuml|terminal")

_LIQUID = r"\{%-?\s*+(?P<name>\w++)(?:[^%\n]++|%(?!\}))*+%\}"
_CLOSING_LIQUID = re.compile(r"\{%-?\s*+end(\w++)\s*+-?%\}")
_VERBATIM = {"comment": HTML, "highlight": CODE}
_INVISIBLE = {"raw", "if", "unless", "for", "block"}


def _parse_shortcode(found: re.Match[str], state: State) -> int | None:
    name, end = found["name"], found.end()
    if found["slash"]:
        state.add(CLOSER, end)
        if state.is_open("{" + name):
            state.close("{" + name)
        return end
    if any(closing[1] == name for closing in _CLOSING_SHORTCODE.finditer(found["rest"])):
        return None
    if found["arguments"].rstrip().endswith("/") or not state.closes_later(_CLOSING_SHORTCODE, name):
        return None if found["rest"] or state.follows() else state.add(HTML, end).end
    if name == "comment" or _IS_CODE.fullmatch(name):
        for closing in _CLOSING_SHORTCODE.finditer(state.src, end):
            if closing[1] == name:
                block = state.add(HTML if name == "comment" else CODE, state.find_line_end_at(closing.end()))
                block.fence = closing[0]
                return block.end
    state.add(OPENER, end)
    state.open("{" + name, CALLOUT)
    return end


def _parse_liquid(found: re.Match[str], state: State) -> int | None:
    name, end = found["name"], state.find_line_end_at(found.end())
    if name in _VERBATIM and state.closes_later(_CLOSING_LIQUID, name):
        for closing in _CLOSING_LIQUID.finditer(state.src, found.end()):
            if closing[1] == name:
                block = state.add(_VERBATIM[name], state.find_line_end_at(closing.end()))
                block.fence = closing[0]
                return block.end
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


SHORTCODE = Rule(_SHORTCODE + r"(?P<rest>.*+)\n", _parse_shortcode, _SHORTCODE + r"\n")
LIQUID = Rule(_LIQUID, _parse_liquid, _LIQUID + r"\n")
