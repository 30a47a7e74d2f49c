"""Liquid's paired tags, as Jekyll and GitBook use them: comments, `highlight`, and containers such as `hint`."""

import re

from mdkc_action.markdown.block import CALLOUT, CLOSER, CODE, HTML, OPENER, WRAPPER
from mdkc_action.markdown.patterns import lazy
from mdkc_action.markdown.state import Rule, State

_TAG = r"\{%-?\s*+(?P<name>\w++)(?:[^%\n]++|%(?!\}))*+%\}"
_CLOSING = lazy(r"\{%-?\s*+end(\w++)\s*+-?%\}")
_VERBATIM = {"comment": HTML, "highlight": CODE}
_INVISIBLE = {"raw", "if", "unless", "for", "block"}


def _parse_tag(found: re.Match[str], state: State) -> int | None:
    name, end = found["name"], state.find_line_end_at(found.end())
    if name in _VERBATIM and state.closes_later(_CLOSING, name):
        for closing in _CLOSING.finditer(state.src, found.end()):
            if closing[1] == name:
                block = state.add(_VERBATIM[name], state.find_line_end_at(closing.end()))
                block.fence = closing[0]
                return block.end
    if end > found.end() + 1:
        return None
    if name.startswith("end") and state.is_open("%" + name[3:]):
        state.add(CLOSER, end)
        state.close("%" + name[3:])
    elif state.closes_later(_CLOSING, name):
        state.add(OPENER, end)
        state.open("%" + name, WRAPPER if name in _INVISIBLE else CALLOUT)
    else:
        return None
    return end


TAG = Rule("liquid", _TAG, _parse_tag, _TAG + r"\n")
