"""Gives each heading its plain title and the anchor that the site gives it."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, Any

from mdkc_action.markdown import inline
from mdkc_action.markdown.anchors import target_id
from mdkc_action.markdown.block import HEADING, HIDDEN, Block
from mdkc_action.markdown.prose import without_markup
from mdkc_action.markdown.syntax import Syntax

if TYPE_CHECKING:
    from mistune import Markdown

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
_NEXT_LINE = rf"[ \t]*+(\{{: *+(?:{_ATTRIBUTE} *+)++\}})\n"
_ID = r"""(?:^|[{:*\s\[%-])(?:#|id=["']?)([^\s{}"'*\\\]%]++)"""
_ANCHOR_TAG = r"""<(?:a|span)\s(?:[^<>]*?\s)?(?:name|id)=["']?([^\s"'<>]+?)["']?(?:\s|/?>)"""
_TEXT_IN_BRACES = rf'\{{"([^"]*+)"\}}(?={NO_ANCHOR})'
_BADGE_CLASS = r"badge|(?<![a-z])(?:tag|label|pill|chip|version|status)(?![a-z])"
BADGE_TAG = rf"""<(?=(?i:small\b|[-\w]*badge|\w++ [^<>]{{0,200}}?class\w*+=["'][^"']{{0,200}}?(?:{_BADGE_CLASS})))"""
"""Matches the start of an element that a theme sets apart from the words beside it."""
_MARKUP_SIGN = re.compile(r"[`*_\[<\\&~{:\n]")
_WORD = re.compile(r"[^\W_]")
_NEEDS_PARSE = r"[*~\[<\n]|_(?:(?<![^\W_]_)|(?![^\W_]))"
# Anchors, icons, footnote marks, shortcodes, comments and the names of MyST roles.
_UNSEEN = (
    rf"{inline.EMPTY_ANCHOR}|:(?:material|octicons|fontawesome|simple)-[-\w]++:(?:\{{[^{{}}]*+\}})?|\[\^[^]]++\]"
    r"|\{\{[<%].*?[>%]\}\}|\{/\*.*?\*/\}|\{[-\w:]++\}(?=`)"
)


def name_headings(blocks: list[Block], src: str, syntax: Syntax, labels: Collection[str]) -> list[str | None]:
    """Give every id that a heading has, and None for each heading below the title whose id is not known."""
    ids: list[str | None] = []
    found = [(heading, before, _take_id(heading, src, syntax)) for heading, before in _headings(blocks)]
    anchors = syntax.anchors([own for _, _, own in found if own])
    for heading, before, own in found:
        source = heading.title[: 4 * MAX_TITLE]
        if NO_ANCHOR in source:
            source = re.sub(_TEXT_IN_BRACES, r"\1", source)
        text = shown = plain_text(source, labels)
        if "<" in source and (spaced := inline.replace(BADGE_TAG, " <", source)) != source:
            shown = plain_text(spaced, labels)
        # An operator in code is a name. Other symbols alone are an ornament.
        heading.title = " ".join(shown.split())[:MAX_TITLE] if "`" in source or _WORD.search(shown) else ""
        # The generator numbers its own ids whether or not the author has put another anchor nearby.
        anchor = own or anchors.make(text, source, heading.level, heading.is_tag)
        if anchor or heading.level > 1:
            ids.append(anchor)
        if not own and NO_ANCHOR in source:
            anchor = None
        if not own and "<" in source and (tag := inline.search(_ANCHOR_TAG, source)):
            anchor = tag[1]
        elif not own and before and before.anchor:
            anchor = before.anchor if before.is_tag else target_id(before.anchor) or before.anchor
        heading.anchor = anchor if anchor and len(anchor) <= MAX_ANCHOR else None
    return ids + [heading.anchor for heading, _, _ in found if heading.anchor]


def _headings(blocks: list[Block]) -> Iterator[tuple[Block, Block | None]]:
    """Yield each heading, with the nearest anchor line that has nothing visible between it and the heading."""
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
    below = src[heading.end : heading.end + MAX_TITLE]
    if "{" in below and (attributes := re.match(_NEXT_LINE, below)) and (named := re.search(_ID, attributes[1])):
        return named[1]
    return heading.anchor


def plain_text(markdown: str, labels: Collection[str] = ()) -> str:
    """Give inline Markdown as readers see it, with its white space. `labels` are those of the page's definitions."""
    if not _MARKUP_SIGN.search(markdown):
        return markdown
    markdown = inline.replace(_UNSEEN, "", markdown)
    if not inline.search(_NEEDS_PARSE, markdown):
        return without_markup(markdown)
    references = (found["label"] for found in inline.find(inline.REFERENCE, markdown))
    definitions = "".join(f"[{label}]: #\n" for label in references if inline.label_key(label) in labels)
    # The letter in front makes it a paragraph, whatever it starts with.
    blocks: Any = _mistune()(f"x {markdown}\n\n{definitions}")
    text = _text(blocks[:1], images=False)[2:]
    return text if text.strip() else _text(blocks[:1], images=True)[2:]


def plain_title(markdown: str) -> str:
    return " ".join(plain_text(markdown[: 4 * MAX_TITLE]).split())[:MAX_TITLE]


@cache
def _mistune() -> "Markdown":
    """An anchor depends on which marks of emphasis pair up, and that takes a real parser."""
    import mistune

    return mistune.create_markdown(renderer="ast", plugins=["strikethrough"])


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
