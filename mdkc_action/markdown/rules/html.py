"""HTML and JSX tags that start a line.

CommonMark reads nothing between such a tag and the next blank line. Here only the tag's own line is markup: what
follows is Markdown, and an element with an end tag is a container.
"""

import re

from mistune.helpers import BLOCK_TAGS

from mdkc_action.markdown.block import CALLOUT, CLOSER, CODE, COMPONENT, HEADING, HTML, OPENER, WRAPPER
from mdkc_action.markdown.patterns import CODE_SPAN
from mdkc_action.markdown.rules.mdx import brackets
from mdkc_action.markdown.state import Rule, State

_NAME = r"[A-Za-z][\w.-]*+"
_VALUE = r""""[^"]*+"|'[^']*+'|(?=\{)|(?:[^\s"'=<>`/]|/(?!>))++"""
_ATTRIBUTES = rf"(?:\s++(?:[A-Za-z_:@]|#\w)[\w.:@-]*+(?:\s*+=\s*+(?:{_VALUE}))?)*+\s*+"
EMPTY_ANCHOR = (
    r"""<(?:a|span|div) (?:[^<>\n]*? )?(?:name|id)=["']?(?P<name>[^\s"'<>]+?)["']?(?: [^<>\n]*?)?"""
    r"(?:/>|> *+</(?:a|span|div)>)"
)

_TAG_REST = re.compile(rf"{_ATTRIBUTES}(/?>)?")
_NEXT_TAG = re.compile(rf"{CODE_SPAN}|<(/?)({_NAME})(?=[\s/>])")
_TEXT_IN_COMPONENT = re.compile(r"<([A-Z]\w*+)(?: \w++)?>[^<\n]++</\1>\n")
_END_TAG = re.compile(rf"</({_NAME})")
_ID = re.compile(r"""\sid=["']([^"']+)""")
_RAW_ENDS = {
    "!--": re.compile("-->"),
    "?": re.compile(r"\?>"),
    "![cdata[": re.compile(r"\]\]>"),
    **{name: re.compile(f"</{name}>", re.I) for name in ("script", "style", "pre", "textarea")},
}
_RAW = r"<(?P<raw>!--|\?|!\[CDATA\[|(?:script|style|pre|textarea|SCRIPT|STYLE|PRE|TEXTAREA)(?=[\s>]))"
_ANCHOR = rf"(?:<p>)?{EMPTY_ANCHOR}(?:</p>)?\n"

_BLOCK_TAGS = frozenset(BLOCK_TAGS)
_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
_ROLES = {
    **dict.fromkeys(("div", "section", "article", "main", "center", "body", "html", "span", "template"), WRAPPER),
    **dict.fromkeys(("table", "tr", "td", "th", "figure", "blockquote", "aside", "a", "li", "ul", "ol"), CALLOUT),
}


def _parse_raw(found: re.Match[str], state: State) -> int | None:
    """Content that is not Markdown. With no end it is left as text, so that a slip does not hide the page."""
    name = found["raw"].lower()
    closing = state.search(_RAW_ENDS[name], found.start() + 2)
    if not closing or (name == "!--" and state.follows() and state.src[closing.end()] != "\n"):
        return None
    block = state.add(CODE if name in ("pre", "textarea") else HTML, state.find_line_end_at(closing.end()))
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
    if named := _ID.search(found["attributes"]):
        heading.anchor = named[1]
    return heading.end


def _parse_tags(found: re.Match[str], state: State) -> int | None:
    if state.is_mdx and _TEXT_IN_COMPONENT.match(state.src, found.start()):
        return None
    line = _read_line(found.start(), state)
    if not line:
        return None
    first, (closed, opened, end, has_text) = found["name"], line
    closed = [name for name in closed if state.is_open("<" + name)]
    if not state.is_mdx:
        opened = [name for name in opened if state.closes_later(_END_TAG, name)]
    if not closed and first.lower() not in _BLOCK_TAGS:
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
    end = state.find_line_end_at(start)
    while tag := _NEXT_TAG.search(src, position, end):
        name = tag[2]
        after = _tag_end(tag.end(), state) if name else None
        if after is None:
            if tag.start() == start:
                return None
            position, has_text = tag.end(), True
            continue
        has_text = has_text or bool(src[position : tag.start()].strip())
        if not tag[1]:
            if src[after - 2] != "/" and name not in _VOID:
                opened.append(name)
        elif opened and opened[-1] == name:
            opened.pop()
        else:
            closed.append(name)
        position = after
        if after >= end:
            end = state.find_line_end_at(after)
    return closed, opened, end, has_text or position < end - 1


def _tag_end(position: int, state: State) -> int | None:
    """Past the `>` of the tag whose name ends here. Attributes may run over lines and hold JavaScript."""
    src, start = state.src, position
    while (rest := _TAG_REST.match(src, position)) and not rest[1]:
        expression = src.startswith("{", rest.end()) and brackets().match(src, rest.end())
        if not expression:
            return None
        position = expression.end()
    if not rest or (not state.is_mdx and position == start and "\n\n" in rest[0]):
        return None
    return rest.end()


RAW = Rule(_RAW, _parse_raw, _RAW)
ANCHOR = Rule(_ANCHOR, _parse_anchor, _ANCHOR)
HEADING_TAG = Rule(
    r"<h(?P<level>[1-6])(?P<attributes>(?: [^<>\n]*+)?)>"
    r"(?P<title>(?:[^<\n]++|<(?!/?h[1-6])|\n(?!\n))++)</h(?P=level)>\n",
    _parse_heading_tag,
)
TAGS = Rule(
    rf"</?(?P<name>{_NAME})(?=[\s/>])",
    _parse_tags,
    rf"</{_NAME}>\n|</?(?:(?i:{'|'.join(BLOCK_TAGS)})[\s/>]|[A-Z][\w.]*+(?:\n|(?: [^<>\n]*+)?/?>?\n))",
)
