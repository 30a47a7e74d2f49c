"""Replaces the targets of links and images, or leaves them out."""

import re
from collections.abc import Callable
from functools import partial

from mdkc_action.markdown import inline

_FENCED = r"(?P<fence>```++|~~~++)[^`\n]*+\n(?s:.*?)(?:(?P=fence)|\Z)"
_WHOLE_LINK = rf"!?\[(?P<label>[^][]{{0,999}}+){inline.LINK_END}|{_FENCED}"
_ANY_TARGET = rf"{inline.LINK_END}|\]: \S++(?=(?: [\"'(].*+)?(?:\n\[|\n\n|\Z))|{_FENCED}"

Retarget = Callable[[str], str]
"""Gives the target that a link should have, from the one that its author wrote."""


def retarget_links(prose: str, retarget: Retarget) -> str:
    return inline.replace(inline.LINK_END, partial(_retargeted, retarget), prose) if "](" in prose else prose


def retarget_definition(line: str, retarget: Retarget) -> str:
    return inline.replace(inline.DEFINITION, partial(_retargeted, retarget), line)


def without_targets(text: str) -> str:
    """Leave out the link targets of a chunk's text, but nothing in its code."""
    if "](" not in text and "]: " not in text:
        return text
    return inline.replace(_ANY_TARGET, lambda found: found[0] if found["fence"] else "]", text)


def links_as_labels(text: str, page: str | None = None) -> str:
    """Put its label in the place of each link or image in a chunk's prose, or only of those that lead to `page`."""

    def shown(link: re.Match[str]) -> str:
        is_meant = not link["fence"] and (page is None or (link["target"] or "").partition("#")[0] == page)
        return link["label"] if is_meant else link[0]

    return inline.replace(_WHOLE_LINK, shown, text) if "](" in text else text


def target_of(link: re.Match[str]) -> str:
    """Give the address in a match of `LINK_END` or `DEFINITION`, which is empty if it has none."""
    written = link["target"] or ""
    if written.startswith("<") and written.endswith(">"):
        written = written[1:-1]
    return re.sub(r"\\([^\w\s]|_)", r"\1", written) if "\\" in written else written


def as_target(address: str) -> str:
    """Encode the characters that would end a link's target. A template that was not filled in stays as written."""
    if "{{" in address or "{%" in address:
        return address
    return inline.compiled(r"[ \n()<>|]").sub(lambda found: f"%{ord(found[0]):02X}", address.strip())


def _retargeted(retarget: Retarget, link: re.Match[str]) -> str:
    written = target_of(link)
    if not written or (target := retarget(written)) == written:
        return link[0]
    start, end = link.span("target")
    return link.string[link.start() : start] + as_target(target) + link.string[end : link.end()]
