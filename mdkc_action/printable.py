"""Text from documents and models never drives a terminal or a log."""

import re

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(line: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], line)
