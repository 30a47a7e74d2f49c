"""Gives each heading its plain title and the anchor that the site gives it."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from html import unescape
from typing import Any

from mistune import InlineParser
from mistune.plugins.formatting import parse_strikethrough

from mdkc_action.markdown.anchors import target_id
from mdkc_action.markdown.block import HEADING, HIDDEN, Block
from mdkc_action.markdown.patterns import CODE_SPAN
from mdkc_action.markdown.syntax import Syntax

# Every record of a section repeats its title and its anchor.
MAX_TITLE = 300
MAX_ANCHOR = 2000
NO_ANCHOR = "<!--no anchor-->"
"""Marks a heading whose id the site makes of a template, before that is filled in. It is hidden, as any comment is."""

_ATTRIBUTE = r"""(?:[#.][^\s{}]++|[-\w]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s{}"']++))"""
# `{#id}`, `{: #id .class }` and `{ id="x" }`, or the id in a comment, as MDX needs it. Never `/users/{id}`.
ATTRIBUTES = (
    rf"(?:\\?\{{:? *+(?:{_ATTRIBUTE} *+)++\}}|\{{/\* *+#[^\s*]++ *+\*/\}}|<!-- *+#\S++ *+-->|\{{% *+#[^\s%]++ *+%\}})"
)
BRACKET_ID = r"(?:\[(?:#[^\s\]]++|!?toc)\] *+)++"

_ATTRIBUTES = rf"{ATTRIBUTES}\Z"
_ATTRIBUTES_OR_BRACKETS = rf"(?:{ATTRIBUTES}|{BRACKET_ID})\Z"
_NEXT_LINE = re.compile(rf"[ \t]*+(\{{: *+(?:{_ATTRIBUTE} *+)++\}})\n")
_ID = r"""(?:^|[{:*\s\[%-])(?:#|id=["']?)([^\s{}"'*\\\]%]++)"""
_ANCHOR_TAG = r"""`[^`]*+`|<(?:a|span)\s(?:[^<>]*?\s)?(?:name|id)=["']?([^\s"'<>]+?)["']?(?:\s|/?>)"""
_TEXT_IN_BRACES = re.compile(rf'\{{"([^"]*+)"\}}(?={NO_ANCHOR})')
_CHANGES_TEXT = re.compile(r"[*\[<\\&~{\n]|(?<![^\W_])_|_(?![^\W_])|:[a-z]++-").search
# Icons, footnote marks, shortcodes, comments and the names of MyST roles.
_UNSEEN = (
    rf"({CODE_SPAN})|:(?:material|octicons|fontawesome|simple)-[-\w]++:(?:\{{[^{{}}]*+\}})?|\[\^[^]]++\]"
    r"|\{\{[<%].*?[>%]\}\}|\{/\*.*?\*/\}|\{[-\w:]++\}(?=`)"
)


def name_headings(blocks: list[Block], src: str, syntax: Syntax, labels: Collection[str]) -> list[str | None]:
    """Returns every id that a heading has, and None for each heading below the title whose id is not known."""
    ids: list[str | None] = []
    found = [(heading, before, _take_id(heading, src, syntax)) for heading, before in _headings(blocks)]
    anchors = syntax.anchors([own for _, _, own in found if own])
    for heading, before, own in found:
        source = _TEXT_IN_BRACES.sub(r"\1", heading.title[: 4 * MAX_TITLE])
        text = plain_text(source, labels)
        heading.title = " ".join(text.split())[:MAX_TITLE]
        # The generator numbers its own ids whether or not the author has put another anchor nearby.
        anchor = own or anchors.make(text, source, heading.level, heading.is_tag)
        if anchor or heading.level > 1:
            ids.append(anchor)
        if not own and NO_ANCHOR in source:
            anchor = None
        if not own and "<" in source and (tags := list(filter(None, re.findall(_ANCHOR_TAG, source)))):
            anchor = tags[0]
        elif not own and before and before.anchor:
            anchor = before.anchor if before.is_tag else target_id(before.anchor) or before.anchor
        heading.anchor = anchor if anchor and len(anchor) <= MAX_ANCHOR else None
    return ids + [heading.anchor for heading, _, _ in found if heading.anchor]


def _headings(blocks: list[Block]) -> Iterator[tuple[Block, Block | None]]:
    """Each heading, with the nearest anchor line that has nothing visible between it and the heading."""
    for index, block in enumerate(blocks):
        if block.kind == HEADING:
            while index and blocks[index - 1].kind == HIDDEN and not blocks[index - 1].anchor:
                index -= 1
            yield block, blocks[index - 1] if index and blocks[index - 1].kind == HIDDEN else None
        elif block.inner & HEADING:
            yield from _headings(block.children or [])


def _take_id(heading: Block, src: str, syntax: Syntax) -> str | None:
    """Take the attributes off the title, and give the id among them, or among those on the next line."""
    title = heading.title
    pattern = _ATTRIBUTES_OR_BRACKETS if title.endswith("]") and syntax.has_bracket_ids else _ATTRIBUTES
    if title.endswith(("}", "-->", "]")) and (attributes := re.search(pattern, title[-MAX_TITLE:])):
        heading.title = title.removesuffix(attributes[0]).rstrip()
        if named := re.search(_ID, attributes[0]):
            return named[1]
    if (below := _NEXT_LINE.match(src, heading.end)) and (named := re.search(_ID, below[1])):
        return named[1]
    return heading.anchor


def plain_text(markdown: str, labels: Collection[str] = ()) -> str:
    """Inline Markdown as readers see it, with its white space. `labels` are those of the page's link definitions."""
    # Most titles are plain but for simple code spans, and need no parse.
    pieces = markdown.split("`")
    simple_code = len(pieces) % 2 and all(code and code[0] != " " for code in pieces[1::2]) and "``" not in markdown
    if simple_code and not _CHANGES_TEXT("`".join(pieces[::2])):
        return "".join(pieces)
    definitions = {label: {"url": ""} for label in labels} if "[" in markdown and len(labels) < 1000 else {}
    tokens = _inline_parser()("".join(filter(None, re.split(_UNSEEN, markdown))), {"ref_links": definitions})
    text = _text(tokens, images=False)
    return text if text.strip() else _text(tokens, images=True)


@cache
def _inline_parser() -> InlineParser:
    parser = InlineParser()
    parser.register("strikethrough", r"~~(?=[^\s~])", parse_strikethrough, before="link")
    return parser


def _text(tokens: list[dict[str, Any]], images: bool) -> str:
    pieces = []
    for token in tokens:
        kind = token["type"]
        if kind == "text":
            pieces.append(unescape(token["raw"]) if ";" in token["raw"] else token["raw"])
        elif kind == "codespan":
            pieces.append(token["raw"])
        elif kind in ("softbreak", "linebreak"):
            pieces.append("\n")
        elif "children" in token and (images or kind != "image"):
            pieces.append(_text(token["children"], images))
    return "".join(pieces)
