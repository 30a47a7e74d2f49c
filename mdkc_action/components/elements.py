"""Pairs the tags in a page's prose into a tree. What only looks like a tag, such as `<your name>`, stays text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from mdkc_action.components.names import HTML_ELEMENTS, is_known_component, plain_name
from mdkc_action.errors import DocumentError
from mdkc_action.markdown import inline
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.state import MAX_DEPTH, State
from mdkc_action.markdown.syntax import Extension
from mdkc_action.markdown.tags import EMPTY_ELEMENTS, Notation, Tag, brackets, read_literal
from mdkc_action.markdown.withheld import is_credential


class StretchKind(Enum):
    PROSE = 0
    CODE = 1
    INDENTED_CODE = 2
    HIDDEN = 3


class Stretch(NamedTuple):
    start: int
    end: int
    kind: StretchKind = StretchKind.PROSE


class TextValue(NamedTuple):
    """A JavaScript expression between braces, and the text that it stands for."""

    start: int
    end: int
    text: str


@dataclass
class Element:
    tag: Tag
    name: str
    """The tag's name as `plain_name` gives it."""
    is_html: bool
    inner_end: int
    end: int
    children: "list[Node]" = field(default_factory=list)
    has_blocks: bool = False
    """Whether it holds code or a heading, which cannot be put on one line."""

    @property
    def start(self) -> int:
        return self.tag.start


Node = Stretch | TextValue | Element
_Token = Stretch | TextValue | Tag

_SIGN = r"[<{](?<!\]\(<)"
_HEADING_LINE = re.compile(r"\n[ \t]*+#{1,6} ")
# The start of one of these elements ends the open ones that are listed with it.
_ENDS = {
    "li": ("li",),
    **dict.fromkeys(("dt", "dd"), ("dt", "dd")),
    **dict.fromkeys(("td", "th"), ("td", "th")),
    "tr": ("td", "th", "tr"),
    "tbody": ("td", "th", "tr", "thead"),
}
_ENDED_BY_PARENT = {*_ENDS, "thead"}
_NEVER_PLACEHOLDERS = {"br", "hr", "wbr", "p", "div", "span", "center", "details"}
_INDENTED_FREELY = ("table", "ul", "ol", "dl", "svg")


class Tree(NamedTuple):
    nodes: list[Node]
    unresolved: list[str]
    """The shortcodes, tags and expressions that are left as they were written."""


def read_tree(document: Document, start: int) -> Tree:
    """No tag starts inside code or hidden text. A page with no markup gives no nodes."""
    state, set_aside = document.state, [Stretch(*gap, StretchKind.HIDDEN) for gap in document.gaps]
    for code in (code for code in document.code if not code.is_element):
        is_indented = code.body == (code.start, code.end)
        set_aside.append(Stretch(code.start, code.end, StretchKind.INDENTED_CODE if is_indented else StretchKind.CODE))
    set_aside.sort(key=lambda stretch: (stretch.start, stretch.kind is not StretchKind.HIDDEN))
    scanner = _Scanner(state)
    tokens = list(scanner.tokens(start, set_aside))
    if all(isinstance(token, Stretch) for token in tokens):
        return Tree([], scanner.unresolved)
    return Tree(_nest(tokens, _pair(tokens), state), scanner.unresolved)


class _Scanner:
    def __init__(self, state: State) -> None:
        self._state, self._src = state, state.src
        extensions = Extension.NONE if state.syntax.is_guess else state.syntax.extensions
        self._has_expressions = state.is_mdx or Extension.MDX_STATEMENTS in extensions
        self._openings: tuple[str, ...] = ("{{<", "{{%") if Extension.SHORTCODES in extensions else ()
        self._openings += ("{%",) if Extension.PERCENT_TAGS in extensions else ()
        self._open: Counter[str] = Counter()
        self.unresolved: list[str] = []

    def tokens(self, position: int, set_aside: list[Stretch]) -> Iterator[_Token]:
        size = len(self._src)
        for aside in [*set_aside, Stretch(size, size, StretchKind.HIDDEN)]:
            copied = position
            while position < aside.start and (token := self._next(position, aside.start)):
                position = token.end
                if not isinstance(token, Stretch):
                    yield from (Stretch(copied, token.start), token)
                    copied = position
            if copied < aside.start:
                yield Stretch(copied, aside.start)
            position = max(position, aside.start)
            if aside.kind is StretchKind.INDENTED_CODE and self._is_only_indented(aside):
                continue
            if aside.kind is StretchKind.HIDDEN:
                position = max(position, aside.end)
            elif position == aside.start:
                position = aside.end
                yield aside

    def _is_only_indented(self, code: Stretch) -> bool:
        """Within an HTML table or list, and before a shortcode, indentation only shows how the tags nest."""
        is_shortcode = self._src[code.start : code.start + 200].lstrip(" \t").startswith(self._openings)
        return is_shortcode or any(self._open[name] > 0 for name in _INDENTED_FREELY)

    def _next(self, position: int, limit: int) -> _Token | None:
        """Give the next tag or value, or else a stretch that only looked like one."""
        src = self._src
        has_sign = src.find("<", position, limit) >= 0 or src.find("{", position, limit) >= 0
        if not has_sign or not (sign := inline.search(_SIGN, src, position, limit)):
            return None
        start = sign.start()
        if src[start] == "<" or src.startswith(self._openings, start):
            return self._tag(start)
        expression = self._has_expressions and brackets().match(src, start)
        if not expression:
            return Stretch(start, start + 1)
        if isinstance(text := read_literal(expression[0][1:-1]), str):
            return TextValue(start, expression.end(), text)
        if not self._state.is_mdx:
            return Stretch(start, start + 1)
        self.unresolved.append(expression[0])
        return Stretch(*expression.span())

    def _tag(self, start: int) -> _Token:
        # A comment is still here only if the parser took its lines for code.
        if self._src.startswith("<!--", start) and (closing := self._state.search(inline.HTML_COMMENT.closing, start)):
            leaf = self._state.leaf_at(start)
            if leaf and closing.end() <= leaf.end:
                return TextValue(start, closing.end(), "")
        tag = self._state.tag_at(start)
        if not tag:
            return Stretch(start, start + 1)
        if tag.notation is not Notation.ANGLES and not tag.is_closing and not is_known_component(tag):
            self.unresolved.append(self._src[start : tag.end])
            return Stretch(start, tag.end)
        if not tag.is_empty:
            self._open[tag.name] = max(0, self._open[tag.name] + (-1 if tag.is_closing else 1))
        return tag


def _is_html(tag: Tag) -> bool:
    return tag.notation is Notation.ANGLES and not tag.name.istitle() and tag.name.lower() in HTML_ELEMENTS


def _pair(tokens: list[_Token]) -> dict[int, int]:
    """Map the index of each opening tag to that of the token where its content ends."""
    ends: dict[int, int] = {}
    opened: list[tuple[str, int]] = []
    counts: Counter[str] = Counter()

    def close(index: int, is_paired: bool) -> None:
        name, opening = opened.pop()
        counts[name] -= 1
        if is_paired or name in _ENDED_BY_PARENT:
            ends[opening] = index

    for index, tag in enumerate(tokens):
        if not isinstance(tag, Tag):
            continue
        name = tag.name.lower() if _is_html(tag) else tag.notation.value + tag.name
        if tag.is_closing and counts[name]:
            while opened[-1][0] != name:
                close(index, False)
            close(index, True)
        elif not tag.is_closing and not tag.is_empty and name not in EMPTY_ELEMENTS:
            while opened and opened[-1][0] in _ENDS.get(name, ()):
                close(index, True)
            opened.append((name, index))
            counts[name] += 1
    return ends


def _nest(tokens: list[_Token], ends: dict[int, int], state: State) -> list[Node]:
    top: list[Node] = []
    opened: list[tuple[Element, int]] = []
    kept: set[int] = set()
    for index, token in enumerate(tokens):
        is_used = False
        while opened and opened[-1][1] == index:
            element = opened.pop()[0]
            element.inner_end = element.end = token.start
            if isinstance(token, Tag) and token.is_closing and token.name.lower() == element.tag.name.lower():
                element.end, is_used = token.end, True
            if opened and (element.has_blocks or element.name == "pre"):
                opened[-1][0].has_blocks = True
        siblings = opened[-1][0].children if opened else top
        if not isinstance(token, Tag):
            siblings.append(token)
            if opened and isinstance(token, Stretch) and _has_blocks(token, state.src):
                opened[-1][0].has_blocks = True
        elif is_used:
            continue
        elif index in kept or not _is_markup(token, index in ends, state):
            siblings.append(Stretch(token.start, token.end))
            kept.add(ends.get(index, index))
        else:
            element = Element(token, plain_name(token.name), _is_html(token), token.end, token.end)
            siblings.append(element)
            if index in ends:
                opened.append((element, ends[index]))
            if len(opened) > MAX_DEPTH:
                raise DocumentError(f"nested more than {MAX_DEPTH} levels deep. Flatten its elements")
    return top


def _has_blocks(stretch: Stretch, src: str) -> bool:
    return stretch.kind is not StretchKind.PROSE or bool(_HEADING_LINE.search(src, stretch.start, stretch.end))


def _is_markup(tag: Tag, is_paired: bool, state: State) -> bool:
    """Tell a tag from a placeholder such as `<name>`, a type such as `List<String>`, or XML quoted in a sentence."""
    if tag.notation is not Notation.ANGLES:
        return not tag.is_closing
    has_values = any(value is not True or key == "hidden" for key, value in tag.attributes.items())
    if _is_html(tag):
        return is_paired or tag.is_empty or tag.is_closing or has_values or tag.name.lower() in _NEVER_PLACEHOLDERS
    is_component = state.is_mdx or tag.name[:1].isupper() or "-" in tag.name
    return is_component and (is_paired or tag.is_empty or (has_values and any(map(is_credential, tag.attributes))))
