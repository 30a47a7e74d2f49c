"""Searches the prose of a parsed page, passing over code, mathematics and escaped characters."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from mdkc_action.markdown.block import UNSEEN, VERBATIM
from mdkc_action.markdown.patterns import LIST_MARKER

if TYPE_CHECKING:  # a run with nothing to do never loads the parser
    from mdkc_action.markdown.state import State

# A stray backtick pairs with nothing beyond its own paragraph, item, row or heading.
_SAME_BLOCK = rf"\n(?![ \t>]*+(?:[\n|]|#++ |{LIST_MARKER} ))"
# Each length of run has its own branch, because Python's `re` fails on a group inside a possessive repeat.
_RUNS = [f"{'`' * length}(?!`)" for length in range(1, 6)]
CODE_IN_BLOCK = "|".join([*(rf"{run}(?:[^`\n]++|{_SAME_BLOCK}|(?!{run})`++)*+{run}" for run in _RUNS), "`++"])
"""Matches a code span, or a run of backticks that opens none."""
_MATH_SPAN = r"\$(?=[^\s{])[^$\n`<]{1,200}+(?<=[^\s(\[])\$(?![\w{])"
LITERAL = rf"{CODE_IN_BLOCK}|\\.|{_MATH_SPAN}"
"""Matches inline text in which no markup is read."""


@cache
def outside_literals(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that also matches each literal. A match that is wanted has the group `found`.

    That is slow, so callers do it only once they have text that may match.
    """
    return re.compile(rf"(?P<found>{pattern})|{LITERAL}")


def find_in_prose(state: "State", pattern: str, sign: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Yield what a pattern finds in prose, outside literals. Only blocks that hold the sign are read."""
    src = state.src
    while (offset := src.find(sign, start)) >= 0:
        leaf = state.leaf_at(offset)
        end = leaf.end if leaf else offset + 1
        if leaf and not leaf.kind & (VERBATIM | UNSEEN):
            start = max(start, leaf.start)
            while start < end and (found := outside_literals(pattern).search(src, start, end)):
                start = found.end()
                if found["found"]:
                    yield found
        start = max(start, end)
