"""Containers between marker lines: `:::` (Docusaurus, VitePress, Starlight, MyST, Pandoc) and MkDocs's `///`."""

import re

from mdkc_action.markdown.block import CALLOUT, CLOSER, OPENER
from mdkc_action.markdown.state import Rule, State

_LINE = r"(?P<marker>:{3,}+|/{3,}+)(?P<name> *+[\w{\[].*+)?\n"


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


FENCE = Rule("directive", _LINE, _parse_marker, _LINE)
