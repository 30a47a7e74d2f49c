"""The normal form of a chunk's text: what is left when layout, link targets and anchors are ignored."""

import re

from mdkc_action.markdown.code import prose_and_code
from mdkc_action.markdown.patterns import CODE_SPAN, UNSPACED, lazy

_DESTINATION = r"""\((?:[^()\n]++|\n(?!\n)|\([^()\n]*+\))*+\)"""
# Splitting on these keeps the code spans, which are the only group, and drops the rest.
_INLINE_TARGET = re.compile(rf"({CODE_SPAN})|\]{_DESTINATION}")
_ANCHOR_OR_HREF = lazy(
    rf"""({CODE_SPAN})|<a\s(?:name|id)=[^<>]*+>\s*+</a>|\b(?:href|src)=(?:"[^"]*+"|'[^']*+')"""
    r"|\{:? ?#[-\w.:]++ ?\}(?=\n|\Z)|\n\([-\w.:]++\)=(?=\n)"
)
_DEFINITION = lazy(r"""\n {0,3}\[(?!\^)([^][\n]++)\]: *+\S++(?: ++["'(].*+)?(?=\n|\Z)""")
_REFERENCE = lazy(rf"{CODE_SPAN}|\[((?:[^][]++|\[[^][]*+\])*+)\](?:\[([^][]*+)\])?")
_QUOTE_MARKS = lazy(r"\n(?:[ \t]*+>)++")
_DELIMITER_ROW = lazy(r"\n(?=[^\n|]*+\|)[ \t|:]*+-[- \t|:]*+(?=\n|\Z)")
_SPACE_IN_UNSPACED = lazy(rf" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))")
_LEAST_INDENT = lazy(r"\n( *+)(?=[^\n])")


def wording(markdown: str) -> str:
    """Equal for two texts that say the same. Code keeps every character but its fences and its margin."""
    parts = prose_and_code(markdown).copy()
    labels: set[str] = set()
    if "]:" in markdown:
        for index in range(0, len(parts), 2):
            found = _DEFINITION.split(parts[index])
            parts[index] = "".join(found[::2])
            labels.update(map(_label, found[1::2]))
    for index, part in enumerate(parts):
        parts[index] = _code(part) if index % 2 else _prose(part, labels)
    return "\0".join(parts)


def _prose(text: str, labels: set[str]) -> str:
    if ">" in text:
        text = _QUOTE_MARKS.sub("\n", text)
    if "](" in text:
        text = "".join(filter(None, _INLINE_TARGET.split(text)))
    if labels:
        text = _REFERENCE.sub(lambda link: _without_label(link, labels), text)
    if "=" in text or "{" in text:
        text = "".join(filter(None, _ANCHOR_OR_HREF.split(text)))
    if "|" in text:
        text = " ".join(_DELIMITER_ROW.sub("\n|-|", text).split()).replace(" |", "|").replace("| ", "|")
    else:
        text = " ".join(text.split())
    return text if text.isascii() else _SPACE_IN_UNSPACED.sub("", text)


def _label(label: str) -> str:
    return " ".join(label.split()).casefold()


def _without_label(link: re.Match[str], labels: set[str]) -> str:
    """A reference link as `_INLINE_TARGET` leaves an inline one."""
    return f"[{link[1]}" if link[1] and _label(link[2] or link[1]) in labels else link[0]


def _code(code: str) -> str:
    if code.lstrip("\n").startswith((" ", "\t")):
        code = code.expandtabs(4)
        code = code.replace("\n" + min(_LEAST_INDENT.findall(code), default=""), "\n")
    elif "\t" in code:
        code = code.expandtabs(4)
    return code.strip("\n")
