"""Containers between `:::` or `///` lines, and admonitions (`!!!`, `???`) and tabs (`===`) with indented content."""

import re

from mdkc_action.markdown.block import CALLOUT, CLOSER, CONTAINER, OPENER
from mdkc_action.markdown.rules.nesting import indented_lines, look_inside
from mdkc_action.markdown.state import Rule, State

_LINE = r"(?P<marker>:{3,}+|/{3,}+)(?P<name> *+[\w{\[].*+)?\n"
_OPENING = r"""(?:(?:!!!|\?\?\?\+?) ?[\w"][-\w ]*+(?:".*+)?|===[!+]{0,2} ++["'].*+)\n"""


def _parse_marker(found: re.Match[str], state: State) -> int | None:
    marker = found["marker"]
    if found["name"]:
        if found["name"].endswith(marker) and " " in found["name"].strip(" :/"):
            return None  # opened and closed on one line
        state.add(OPENER, found.end())
        state.open(marker, CALLOUT)
        return found.end()
    # Authors often close with a marker of another length.
    if not state.is_open(marker) and state.innermost().startswith(marker[0]):
        marker = state.innermost()
    state.add(CLOSER, found.end())
    if state.is_open(marker):
        state.close(marker)
    return found.end()


def _parse_indented(found: re.Match[str], state: State) -> int:
    margin = state.column(found.start()) + 4
    body = indented_lines(margin).match(state.src, found.end())
    assert body
    container = state.add(CONTAINER, body.end())
    container.body, container.margin = body.span(), margin
    look_inside(container, state)
    return container.end


MARKER = Rule(_LINE, _parse_marker, _LINE)
INDENTED = Rule(_OPENING, _parse_indented, _OPENING)
