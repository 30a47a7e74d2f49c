"""MkDocs admonitions (`!!!`, `???`) and tabs (`===`), whose content is indented."""

import re

from mdkc_action.markdown.block import CONTAINER
from mdkc_action.markdown.rules.nesting import indented_lines, look_inside
from mdkc_action.markdown.state import Rule, State

_OPENING = r"""(?:(?:!!!|\?\?\?\+?) ?[\w"][-\w ]*+(?:".*+)?|===[!+]{0,2} ++["'].*+)\n"""


def _parse_indented(found: re.Match[str], state: State) -> int:
    margin = state.column(found.start()) + 4
    body = indented_lines(margin).match(state.src, found.end())
    assert body
    container = state.add(CONTAINER, body.end())
    container.body, container.margin = body.span(), margin
    look_inside(container, state)
    return container.end


INDENTED = Rule("mkdocs_indented", _OPENING, _parse_indented, _OPENING)
