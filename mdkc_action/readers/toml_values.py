"""TOML, for front matter and for a site's configuration."""

import re
import tomllib
from typing import Any

_KEY_PART = r"""(?:[-\w]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""


def read_toml(source: str, max_depth: int) -> dict[str, Any]:
    """Raises ValueError for a key of too many parts, since tomllib's time and memory grow with their square."""
    if re.search(rf"(?:^|[\n\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{max_depth}}}", source):
        raise ValueError(f"a key has over {max_depth} parts")
    return tomllib.loads(source)
