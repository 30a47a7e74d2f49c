"""Finds the targets of links and images in prose, so that they can be replaced or left out."""

import re
from collections.abc import Callable

from mdkc_action.markdown.scanning import LITERAL

_TARGET = r"(?:<(?P<bracketed>[^<>\n]*+)>|(?P<bare>(?:[^\s()\\]++|\\.|\([^\s()]*+\))++))"
_TITLE = r"""(?:\s++(?:"[^"]{0,999}+"|'[^']{0,999}+'|\([^()]{0,999}+\)|=[0-9x%]++))?"""
_INLINE = rf"(?P<opening>\]\(\s*+){_TARGET}(?={_TITLE}\s*+\))"
_UP_TO_LINK = rf"(?:[^`\\$\]]++|{LITERAL}|[$\\]|\](?!\())*+(?:{_INLINE}|\]|\Z)"
_DEFINITION = rf"(?P<opening>\[(?:[^\\\[\]]|\\.)++\]:\s*+){_TARGET}"
_FENCED = r"(?P<fence>```++|~~~++)[^`\n]*+\n(?s:.*?)(?:(?P=fence)|\Z)"
_ANY_TARGET = rf"{_FENCED}|(?P<found>{_INLINE}|\]: \S++(?=(?: [\"'(].*+)?(?:\n\[|\n\n|\Z)))|{LITERAL}"
_ENDS_TARGET = re.compile(r"[ \n()<>|]")

Retarget = Callable[[str], str]
"""Gives the target that a link should have, from the one that its author wrote."""


def retarget_links(prose: str, retarget: Retarget) -> str:
    if "](" not in prose:
        return prose
    return re.sub(_UP_TO_LINK, lambda link: _retargeted(link, retarget) if link["opening"] else link[0], prose)


def retarget_definition(line: str, retarget: Retarget) -> str:
    found = re.match(_DEFINITION, line)
    return _retargeted(found, retarget) + line[found.end() :] if found else line


def without_targets(text: str) -> str:
    """Leave out the link targets of a chunk's text, but nothing in its code."""
    if "](" not in text and "]: " not in text:
        return text
    return re.sub(_ANY_TARGET, lambda link: "]" if link["found"] else link[0], text)


def as_target(address: str) -> str:
    """Encode the characters that would end a link's target. A template that was not filled in stays as written."""
    if "{{" in address or "{%" in address:
        return address
    return _ENDS_TARGET.sub(lambda found: f"%{ord(found[0]):02X}", address.strip())


def _retargeted(link: re.Match[str], retarget: Retarget) -> str:
    written = link["bare"] or link["bracketed"]
    if "\\" in written:
        written = re.sub(r"\\([^\w\s])", r"\1", written)
    target = retarget(written)
    return link[0] if target == written else link.string[link.start() : link.end("opening")] + as_target(target)
