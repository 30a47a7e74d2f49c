"""Display mathematics between `$$` lines, where a lone `=` or `-` makes no heading."""

import re

from mdkc_action.markdown.block import MATH
from mdkc_action.markdown.state import Rule, State


def _parse_display(found: re.Match[str], state: State) -> int:
    return state.add(MATH, found.end()).end


DISPLAY = Rule("math", r"\$\$(?:[^$\n]++|\$(?!\$)|\n(?!\n*+(?:#++ |```)))*+\$\$(?: \([-\w:]++\))?\n", _parse_display)
