"""Matches the regular expressions that come of a site's configuration, in bounded time."""

import re
from typing import Any

GUARDED = "(?#guarded)"
"""Starts an expression that may take exponential time. It is matched by a library that can give up."""
MAX_SECONDS = 0.25

_too_slow: set[str] = set()


def search(expression: str, text: str) -> Any:
    """Give the match or None. Raises TimeoutError, and from then on does so at once for that expression."""
    if not expression.startswith(GUARDED):
        return re.search(expression, text)
    import regex

    if expression in _too_slow:
        raise TimeoutError
    try:
        return regex.search(expression, text, timeout=MAX_SECONDS)
    except TimeoutError:
        _too_slow.add(expression)
        raise
