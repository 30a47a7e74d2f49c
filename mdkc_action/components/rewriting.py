"""Rewrites a page so that its HTML and components become the Markdown that they show."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from operator import attrgetter
from textwrap import dedent
from typing import NamedTuple

from mdkc_action.components import names, properties
from mdkc_action.components.blocks import BlockWriter
from mdkc_action.components.elements import Element, Node, Stretch, StretchKind, TextValue
from mdkc_action.components.one_line import as_prose, bare_text, decode, inline_element, is_unseen, one_line
from mdkc_action.components.tables import escape_pipes, rows_of, write_table
from mdkc_action.markdown.block import CALLOUT, COMPONENT, HEADING, PARAGRAPH, START, TABLE, WRAPPER
from mdkc_action.markdown.edits import SourceLines, line_before, margin_of
from mdkc_action.markdown.headings import BADGE_TAG
from mdkc_action.markdown.source import fenced
from mdkc_action.markdown.state import State

_HEADING = re.compile(r"h[1-6]")
_FIRST_LINE = re.compile(r"[^\n]{0,2000}+\n++([ \t]*+)")
_LANGUAGE = re.compile(r"lang(?:uage)?-([-\w+#]++)")
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n")
_END = attrgetter("end")


class Rewritten(NamedTuple):
    state: State
    source_lines: SourceLines
    tags: list[str]
    """The tags that were replaced."""
    unfilled: list[str]
    """The components among them that stand for a block which only their own code could write."""


def rewrite(nodes: list[Node], state: State) -> Rewritten:
    """The blocks of `state` move to the result."""
    rewriter = _Rewriter(state)
    rewriter.write_page(nodes)
    return Rewritten(rewriter.writer.finish(), rewriter.writer.source_lines, _tags(nodes, state.src), rewriter.unfilled)


class _Rewriter:
    def __init__(self, state: State) -> None:
        self._state, self._src = state, state.src
        self.writer = BlockWriter(state)
        self.unfilled: list[str] = []

    def write_page(self, nodes: list[Node]) -> None:
        """Keep the blocks that lie wholly between two elements or gaps."""
        blocks = self._state.blocks
        for node in _with_stretches_joined(nodes):
            first, stop = bisect_left(blocks, node.start, key=START), bisect_right(blocks, node.end, key=_END)
            if isinstance(node, Stretch) and first < stop:
                self.writer.copy(node.start, self._src[node.start : blocks[first].start])
                self.writer.keep(blocks[first:stop])
                self.writer.copy(blocks[stop - 1].end, self._src[blocks[stop - 1].end : node.end])
            else:
                self.write([node], None)

    def write(self, nodes: list[Node], parent: Element | None) -> None:
        writer, position = self.writer, 0
        for node in nodes:
            if isinstance(node, Stretch):
                text, is_code = self._src[node.start : node.end], node.kind is not StretchKind.PROSE
                writer.copy(node.start, decode(text) if parent and not is_code else text, is_code)
                continue
            writer.move_to(node.start)
            writer.drop_tag()
            if isinstance(node, TextValue):
                writer.write(as_prose(node.text))
            elif not is_unseen(node):
                self._element(node, parent, position)
                position += 1
            writer.move_to(node.end)
            writer.drop_tag()

    def _element(self, element: Element, parent: Element | None, position: int) -> None:
        writer, leaf = self.writer, self._state.leaf_at(element.start)
        if leaf and leaf.kind & (TABLE | HEADING) and not leaf.is_tag and element.end <= leaf.end:
            text = inline_element(element, self._src)
            is_badge = leaf.kind == HEADING and re.compile(BADGE_TAG).match(self._src, element.start)
            if is_badge and text and self._src[element.start - 1] != "[":
                text = " " + text
            writer.write(escape_pipes(text) if leaf.kind == TABLE else text)
        elif element.is_html and element.name in names.BLOCK_ELEMENTS and not properties.tab_label(element, parent, 0):
            self._html_block(element, parent, position)
        elif element.is_html and element.name == "br":
            writer.end_line()
        elif self._spans_blocks(element) or (self._has_own_lines(element) and _is_component(element, parent)):
            self._component(element, parent, position)
        else:
            writer.write(inline_element(element, self._src))

    def _spans_blocks(self, element: Element) -> bool:
        return element.has_blocks or bool(_BLANK_LINE.search(self._src, element.tag.end, element.inner_end))

    def _has_own_lines(self, element: Element) -> bool:
        """Say whether nothing but other tags shares the lines on which an element starts and ends."""
        before, after = line_before(self._src, element.start), self._src[element.end : element.end + 2]
        is_first = len(margin_of(before)) == len(before) or before.endswith((">", "}}", "%}"))
        return is_first and after.lstrip(" ").startswith(("\n", "<", "{"))

    def _html_block(self, element: Element, parent: Element | None, position: int) -> None:
        writer, name = self.writer, element.name
        if name in ("pre", "textarea"):
            inner = [child for child in element.children if isinstance(child, Element)]
            language = _LANGUAGE.search(" ".join(properties.text_of(one, "class") for one in [element, *inner[:1]]))
            self._code(element, language[1] if language else "")
        elif name == "hr":
            writer.write_block(["***"])
        elif name == "table" and not element.has_blocks and rows_of(element):
            write_table(element, writer, self._src)
        elif name == "li":
            marker = f"{position + 1}. " if parent and parent.name == "ol" else "- "
            writer.end_line()
            self._content(element, marker)
        elif (_HEADING.fullmatch(name) or name in ("summary", "dt")) and not element.has_blocks:
            self._title(element, parent)
        elif name == "blockquote":
            writer.end_block()
            self._content(element, "> ")
            writer.end_block()
        else:
            kind = properties.callout_kind(element)
            is_said = kind and bare_text(element.children[:3], self._src).strip(" \n*").startswith(kind)
            role = CALLOUT if kind or name in ("figure", "aside") else COMPONENT if name == "details" else WRAPPER
            self._box(element, role, "" if is_said else properties.heading_line(element))

    def _title(self, element: Element, parent: Element | None) -> None:
        words = one_line(element.children, self._src).strip()
        is_in_demo = element.name == "h1" and parent and element.start >= self._first_words_end
        if words and _HEADING.fullmatch(element.name) and not is_in_demo:
            self.writer.write_heading(int(element.name[1]), words, properties.text_of(element, "id"))
        else:
            self.writer.write_block([f"**{words}**" if words and "**" not in words else words])

    @cached_property
    def _first_words_end(self) -> int:
        """Find the end of the first heading or sentence. Logos and badges often stand above a page's own title."""
        for block in self._state.blocks:
            if block.kind == HEADING or (block.kind == PARAGRAPH and self._src[block.start] not in "<[!"):
                return block.end
        return len(self._src)

    def _component(self, element: Element, parent: Element | None, position: int) -> None:
        language = properties.code_language(element, parent)
        if self._src.startswith("{{%", element.start):
            language = None
        if label := properties.tab_label(element, parent, position):
            self._box(element, CALLOUT, f"**{label}**", label, language)
        elif language is not None and not element.has_blocks:
            self._code(element, language)
        elif picture := properties.picture(element):
            self.writer.write_block([picture])
            self.writer.write_block([properties.text_of(element, "caption", "title" if "![" in picture else "")])
            if element.name not in ("video", "audio", "iframe"):  # what these hold is for browsers that lack them
                self._box(element, WRAPPER, "")
        elif properties.target_of(element) and not properties.title_of(element) and not self._spans_blocks(element):
            self.writer.write_block([inline_element(element, self._src).strip()])
        else:
            role = COMPONENT if properties.callout_kind(element) is None else CALLOUT
            line = properties.heading_line(element)
            is_empty = not (line or element.children or element.is_html or any(properties.more_blocks(element)))
            if is_empty and not names.shows_no_text(element.name):
                self.unfilled.append(self._src[element.start : element.end])
            self._box(element, WRAPPER if element.is_html else role, line)

    def _box(self, element: Element, role: str, line: str, tab: str = "", language: str | None = None) -> None:
        writer = self.writer
        is_box = element.children and element.name not in ("p", "ul", "ol")
        writer.end_block()
        if is_box:
            writer.open_box()
        writer.write_block([line])
        for lines in () if element.is_html or tab else properties.more_blocks(element):
            writer.write_block(lines)
        if language is None or self._src[element.tag.end : element.inner_end].lstrip().startswith("```"):
            self._content(element)
        else:
            self._code(element, language)
        writer.end_block()
        if is_box:
            writer.close_box(role, bool(line), tab)

    def _content(self, element: Element, marker: str = "") -> None:
        below = _FIRST_LINE.match(self._src, element.tag.end, element.end)
        # Indented code must keep its indentation, so it does not say where the content's margin is.
        starts_with_code = below and any(
            isinstance(child, Stretch) and child.kind is StretchKind.INDENTED_CODE and child.start == below.start(1)
            for child in element.children[:3]
        )
        self.writer.open(len(below[1].expandtabs(4)) if below and not starts_with_code else None, marker)
        self.writer.move_to(element.tag.end)
        self.write(element.children, element)
        self.writer.move_to(element.inner_end)
        self.writer.close(marker)

    def _code(self, element: Element, language: str) -> None:
        code = element.tag.attributes.get("code")
        values = [child.text for child in element.children if isinstance(child, TextValue)]
        if len(values) == 1 and element.name != "pre":
            code = values[0]
        elif element.tag.notation.value != "<":
            code = dedent(self._src[element.tag.end : element.inner_end])
        elif not isinstance(code, str):
            code = dedent(bare_text(element.children, self._src))
        if code.strip():
            self.writer.end_block()
            self.writer.write_lines(fenced(code.rstrip().lstrip("\n").split("\n"), language), element.end)
            self.writer.end_block()


def _is_component(element: Element, parent: Element | None) -> bool:
    if element.is_html:
        return bool(properties.tab_label(element, parent, 0))
    return element.name not in ("badge", "link", "routelink", "routerlink", "kbd", "tooltip")


def _with_stretches_joined(nodes: list[Node]) -> list[Node]:
    joined = nodes[:1]
    for node in nodes[1:]:
        if isinstance(node, Stretch) and isinstance(joined[-1], Stretch) and joined[-1].end == node.start:
            joined[-1] = Stretch(joined[-1].start, node.end)
        else:
            joined.append(node)
    return joined


def _tags(nodes: list[Node], src: str) -> list[str]:
    found: list[str] = []
    for node in nodes:
        if isinstance(node, Element):
            found.append(src[node.start : node.end if node.name == "svg" else node.tag.end])
            found += _tags(node.children, src)
    return found
