"""Regular expressions that are compiled on first use, since a run on one page needs few of them."""

import re
from typing import Any, cast

# Scripts written without spaces, where a line break stands for nothing. Korean is not one of them.
UNSPACED = "\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
CODE_SPAN = r"`(?:[^`]++`|`(?:[^`]++|`(?!`)){1,99}+``)"
DATA_URI = r"data:[-\w.+/;=]{0,100}?;base64,[A-Za-z0-9+/=%]{16,}+(?:\n *+[A-Za-z0-9+/=%]{40,}+)*+"
LIST_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])"


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        compiled = re.compile(*self._arguments)
        # Later calls find the compiled pattern's own methods on the instance, at no extra cost.
        for method in ("match", "fullmatch", "search", "finditer", "findall", "split", "sub"):
            setattr(self, method, getattr(compiled, method))
        return getattr(compiled, name)


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
