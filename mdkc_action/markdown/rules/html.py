"""HTML and JSX tags that start a line.

CommonMark reads nothing between such a tag and the next blank line. Here only the tag's own line is markup: what
follows is Markdown, and an element with an end tag is a container.
"""

import re

from mdkc_action.markdown import inline
from mdkc_action.markdown.block import CALLOUT, CLOSER, CODE, COMPONENT, HEADING, HTML, OPENER, WRAPPER
from mdkc_action.markdown.state import Rule, State
from mdkc_action.markdown.tags import EMPTY_ELEMENTS

_NAME = r"[A-Za-z][\w.-]*+"
_TEXT_IN_COMPONENT = r"<([A-Z]\w*+)(?: \w++)?>[^<\n]++</\1>\n"
_END_TAG = rf"</({_NAME})"
_RAW_ENDS = {"!--": inline.HTML_COMMENT.closing, "?": r"\?>", "![cdata[": r"\]\]>"}
_RAW = r"<(?P<raw>!--|\?|!\[CDATA\[|(?:script|style|pre|textarea|SCRIPT|STYLE|PRE|TEXTAREA)(?=[\s>]))"
_ANCHOR = rf"(?:<p>)?{inline.EMPTY_ANCHOR}(?:</p>)?\n"
# CommonMark lets these start a block even straight after text.
_BLOCK_TAG = (
    "(?i:address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt"
    "|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu"
    "|menuitem|meta|nav|noframes|ol|optgroup|option|p|param|section|source|summary|table|tbody|td|tfoot|th|thead|title"
    "|tr|track|ul)"
)
_ROLES = {
    **dict.fromkeys(("div", "section", "article", "main", "center", "body", "html", "span", "template"), WRAPPER),
    **dict.fromkeys(("table", "tr", "td", "th", "figure", "blockquote", "aside", "a", "li", "ul", "ol"), CALLOUT),
}


def _parse_raw(found: re.Match[str], state: State) -> int | None:
    """Content that is not Markdown. With no end it is left as text, so that a slip does not hide the page."""
    name = found["raw"].lower()
    closing = state.search(_RAW_ENDS.get(name, f"(?i)</{name}>"), found.start() + 2)
    if not closing or (name == "!--" and state.follows() and state.src[closing.end()] != "\n"):
        return None
    block = state.add(CODE if name in ("pre", "textarea") else HTML, state.line_end(closing.end()))
    block.is_tag = True
    return block.end


def _parse_anchor(found: re.Match[str], state: State) -> int:
    anchor = state.hide(found.end())
    anchor.anchor, anchor.is_tag = found["name"], True
    return anchor.end


def _parse_heading_tag(found: re.Match[str], state: State) -> int:
    heading = state.add(HEADING, found.end())
    heading.level, heading.title = int(found["level"]), found["title"].strip()
    heading.inner, heading.is_tag = HTML, True
    if (tag := state.tag_at(found.start())) and isinstance(tag.attributes.get("id"), str):
        heading.anchor = tag.attributes["id"] or None
    return heading.end


def _parse_tags(found: re.Match[str], state: State) -> int | None:
    if state.is_mdx and inline.compiled(_TEXT_IN_COMPONENT).match(state.src, found.start()):
        return None
    line = _read_line(found.start(), state)
    if not line:
        return None
    first, (closed, opened, end, has_text) = found["name"], line
    closed = [name for name in closed if state.is_open("<" + name)]
    if not state.is_mdx:
        opened = [name for name in opened if state.closes_later(_END_TAG, name)]
    if not closed and not inline.compiled(_BLOCK_TAG).fullmatch(first):
        is_component = first[0].isupper()
        if (has_text and not (opened and is_component)) or (state.follows() and (has_text or not is_component)):
            return None
    state.add(CLOSER if closed else OPENER if opened else HTML, end)
    for name in closed:
        if state.is_open("<" + name):
            state.close("<" + name)
    for name in opened:
        state.open("<" + name, _ROLES.get(name, COMPONENT), loose=name[0].isupper() and not name.isupper())
    return end


def _read_line(start: int, state: State) -> tuple[list[str], list[str], int, bool] | None:
    """The elements that a line closes and those it leaves open, its end, and whether it has text outside tags."""
    src, position, has_text = state.src, start, False
    closed: list[str] = []
    opened: list[str] = []
    end = state.line_end(start)
    while position < end - 1 and (found := inline.search("<", src, position, end)):
        tag = state.tag_at(found.start())
        if not tag or not tag.name:
            if found.start() == start:
                return None
            position, has_text = found.end(), True
            continue
        has_text = has_text or bool(src[position : tag.start].strip())
        if not tag.is_closing:
            if not tag.is_empty and tag.name not in EMPTY_ELEMENTS:
                opened.append(tag.name)
        elif opened and opened[-1] == tag.name:
            opened.pop()
        else:
            closed.append(tag.name)
        position = tag.end
        if position >= end:  # attributes may run over lines
            end = state.line_end(position)
    return closed, opened, end, has_text or position < end - 1


RAW = Rule(_RAW, _parse_raw, _RAW)
ANCHOR = Rule(_ANCHOR, _parse_anchor, _ANCHOR)
HEADING_TAG = Rule(
    r"<h(?P<level>[1-6])(?: [^<>\n]*+)?>"
    r"(?P<title>(?:[^<\n]++|<(?!/?h[1-6])|\n(?!\n))++)</h(?P=level)>\n",
    _parse_heading_tag,
)
TAGS = Rule(
    rf"</?(?P<name>{_NAME})(?=[\s/>])",
    _parse_tags,
    rf"</{_NAME}>\n|</?(?:{_BLOCK_TAG}[\s/>]|[A-Z][\w.]*+(?:\n|(?: [^<>\n]*+)?/?>?\n))",
)
