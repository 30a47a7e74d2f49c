"""The one grammar of inline Markdown: what is code, mathematics, a link, a comment or a tag.

Code, mathematics and escaped characters are literals, in which nothing is markup. `search` looks outside them.
A pattern is a string until it is first used, because compiling is most of what loading a module costs.
"""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)

LIST_MARKER = r"(?:[-*+]|[0-9]{1,9}[.)])"
QUOTE_MARKS = r"\n(?:[ \t]*+>)++"

# A stray backtick pairs with nothing beyond its own paragraph, item, row or heading.
_SAME_BLOCK = rf"\n(?![ \t>]*+(?:[\n|]|#++ |{LIST_MARKER} ))"
CODE_SPAN = rf"`(?P<ticks>`{{0,4}}+)(?!`)(?P<code>(?:[^`\n]++|{_SAME_BLOCK}|(?!`(?P=ticks)(?!`))`++)*+)`(?P=ticks)"
# A site may not read mathematics, so nothing that would hide text counts as part of a formula.
_TEX = r"[^$\n`<{]++|<(?![!/A-Za-z])|\{(?![%/]|\{[<%])"
MATH_SPAN = (
    rf"\$\$(?:{_TEX}|<(?=\w)(?![^<>$]*+>)|\n(?![ \t>]*+\n)|\$(?!\$))++\$\$"
    rf"|\$(?=[^\s{{][^$\n]{{0,199}}+\$)(?:{_TEX})++(?<=[^\s(\[])\$(?![\w{{])"
)
_LITERAL = rf"{CODE_SPAN}|`++|\\.|{MATH_SPAN}|(?s:.)"
_LITERAL_MARK = re.compile(r"[`\\$]")

_TARGET = r"(?P<target><[^<>\n]*+>|(?:[^\s()\\]++|\\.|\([^\s()]*+\))++)"
_IN_TITLE = r"\\.|\n(?!\n)"
_TITLE = rf"""(?:"(?:[^"\\\n]++|{_IN_TITLE})*+"|'(?:[^'\\\n]++|{_IN_TITLE})*+'|\((?:[^()\\\n]++|{_IN_TITLE})*+\))"""
_SPACE = r"[ \t]*+\n?+[ \t]*+"
_ANY_TARGET = r"(?:[^()\n]++|\n(?!\n)|\([^()\n]*+\))*+"
LINK_END = rf"\]\((?:{_SPACE}{_TARGET}{_SPACE}(?:(?:{_TITLE}|=[0-9x%]++){_SPACE})?\)|{_ANY_TARGET}\))"
"""What follows the text of a link or an image. It has no `target` if that is a template, or has a space in it."""
REFERENCE = r"(?:\]\[|\[)(?P<label>(?:[^\\\[\]]|\\.){1,999}+)\](?:\[\]|(?![(\[]))"
"""The end of `[text][label]`, or all of `[label]`. It is a link if the page has a definition of the label."""
DEFINITION = (
    r"\[(?!\^|\s*+\])(?P<label>(?:[^\\\[\]\n]|\\.|\n(?!\n)){1,999}+)\]:"
    rf"{_SPACE}(?P<target><(?:[^<>\\\n]|\\.)*+>|(?!<)\S++)(?:(?:[ \t]++|\n[ \t]*+){_TITLE})?(?=\n|\Z)"
)
DATA_URI = r"data:[-\w.+/;=]{0,100}?;base64,[A-Za-z0-9+/=%]{16,}+(?:\n *+[A-Za-z0-9+/=%]{40,}+)*+"

ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
EMPTY_ANCHOR = (
    r"""<(?:a|span|div) (?:[^<>\n]*? )?(?:name|id)=["']?(?P<name>[^\s"'<>]+?)["']?(?: [^<>\n]*?)?"""
    r"(?:/>|> *+</(?:a|span|div)>)"
)
TAG = r"</?[A-Za-z][^<>]*+>|\{\{[^{}]*+\}\}|\{%[^{}]*+\}"
"""The extent of a tag or a template that is left in finished text. `tags.py` reads what one says."""


class Comment(NamedTuple):
    sign: str
    """How it usually opens, which is quick to look for."""
    opening: str
    closing: str


HTML_COMMENT = Comment("<!--", "<!(?=--)", "-->")
MDX_COMMENT = Comment("{/*", r"\{\s*+/\*", r"\*/\s*+\}")
KRAMDOWN_COMMENT = Comment("{::comment", r"\{::comment\b[^{}]*+(?<!/)\}", r"\{:/(?:comment)?\}")
LIQUID_COMMENT = Comment("{% comment", r"\{%-? *+comment *+-?%\}", r"\{%-? *+endcomment *+-?%\}")
SHORTCODE_COMMENT = Comment("{{< comment", r"\{\{[<%] *+comment *+[>%]\}\}", r"\{\{[<%] *+/ *+comment *+[>%]\}\}")


def search(pattern: str, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
    """Find the first match that does not start inside a literal. `start` must not be inside one."""
    find_match = compiled(pattern).search
    while found := find_match(text, start, end):
        start = _past_literals(text, start, found.start(), end)
        if start <= found.start():
            return found
    return None


def _past_literals(text: str, start: int, offset: int, end: int) -> int:
    """Give the end of the last literal that starts before an offset, or some offset no later than that one."""
    start = max(start, text.rfind("\n\n", start, offset))  # no literal goes past a blank line
    while (mark := _LITERAL_MARK.search(text, start, offset)) and (
        literal := compiled(_LITERAL).match(text, mark.start(), end)
    ):
        start = literal.end()
    return start


def is_in_literal(text: str, start: int, offset: int) -> bool:
    return _past_literals(text, start, offset, len(text)) > offset


def is_in_comment(text: str, start: int, offset: int) -> bool:
    """Say whether a comment opens between two offsets, and has not closed by the second."""
    return any(
        not compiled(comment.closing).search(text, found.start(), offset)
        for comment in (HTML_COMMENT, MDX_COMMENT)
        for found in list(find(comment.opening, text, start, offset))[-1:]
    )


def find(pattern: str, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
    while found := search(pattern, text, start, end):
        yield found
        start = found.end()


def replace(pattern: str, replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
    pieces: list[str] = []
    start = 0
    while found := search(pattern, text, start):
        pieces += text[start : found.start()], replacement if isinstance(replacement, str) else replacement(found)
        start = found.end()
    return "".join(pieces) + text[start:]


def label_key(label: str) -> str:
    """Give what two labels have in common if they name the same definition."""
    return " ".join(compiled(QUOTE_MARKS).sub(" ", label).split()).casefold()
