"""Hugo shortcodes. One with a closing tag is a container, or code if its name says so."""

import re

from mdkc_action.markdown.block import CALLOUT, CLOSER, CODE, HTML, OPENER
from mdkc_action.markdown.code import CODE_SHORTCODE
from mdkc_action.markdown.patterns import lazy
from mdkc_action.markdown.state import Rule, State

_NAME = r"\w[-\w/.]*+"
_ARGUMENTS = r"""(?:[^>%"`{]++|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|[>%](?!\}\})|\{(?!\{))*+"""
_TAG = rf"\{{\{{[<%] *+(?P<slash>/?) *+(?P<name>{_NAME})(?P<arguments>{_ARGUMENTS})[>%]\}}\}}"
_CLOSING = lazy(rf"\{{\{{[<%] *+/ *+({_NAME}) *+[>%]\}}\}}")
_IS_CODE = lazy(CODE_SHORTCODE)


def _parse_shortcode(found: re.Match[str], state: State) -> int | None:
    name, end = found["name"], found.end()
    if found["slash"]:
        state.add(CLOSER, end)
        if state.is_open("{" + name):
            state.close("{" + name)
        return end
    if any(closing[1] == name for closing in _CLOSING.finditer(found["rest"])):
        return None
    if found["arguments"].rstrip().endswith("/") or not state.closes_later(_CLOSING, name):
        return None if found["rest"] or state.follows() else state.add(HTML, end).end
    if _IS_CODE.fullmatch(name):
        for closing in _CLOSING.finditer(state.src, end):
            if closing[1] == name:
                code = state.add(CODE, state.find_line_end_at(closing.end()))
                code.fence = closing[0]
                return code.end
    state.add(OPENER, end)
    state.open("{" + name, CALLOUT)
    return end


SHORTCODE = Rule("shortcode", _TAG + r"(?P<rest>.*+)\n", _parse_shortcode, _TAG + r"\n")
