"""A parsed page as its readers see it: its blocks, its code, and the gaps where what they never see is left out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from mdkc_action.markdown import inline
from mdkc_action.markdown.block import Block
from mdkc_action.markdown.code import Code, find_code
from mdkc_action.markdown.contents import hide_contents
from mdkc_action.markdown.edits import SourceLines
from mdkc_action.markdown.headings import name_headings
from mdkc_action.markdown.hidden import Span, find_hidden, find_padding, hide_unsearched, tidy
from mdkc_action.markdown.links import Retarget, retarget_links
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension

MAX_DEFINITION = 2000

_READS_BRACES = Extension.MDX_STATEMENTS | Extension.SHORTCODES | Extension.PERCENT_TAGS


def read_document(state: State, start: int, source_lines: SourceLines | None) -> "Document":
    """Name the headings of a parsed page, and find what readers never see."""
    hidden, blocks = find_hidden(state, start)
    definitions = _read_definitions(blocks, state.src)
    anchors = name_headings(state.blocks, state.src, state.syntax, definitions)
    unsearched = list(hide_unsearched(state.blocks, state))
    spans = [*hidden, *unsearched, *hide_contents(state.blocks, state.src), *find_padding(state, start)]
    passages = [state.src[first:end] for first, end in unsearched]
    return Document(state, tidy(spans, state.src), anchors, definitions, source_lines, passages)


def _read_definitions(blocks: list[Block], src: str) -> dict[str, str]:
    """Give one line for each label. The first definition of a label wins."""
    definitions: dict[str, str] = {}
    for block in blocks:
        line = re.sub(r"\n[ \t>]*+", " ", src[src.index("[", block.start) : block.end - 1])
        line = re.sub(inline.DATA_URI, "data:", line)
        if len(line) <= MAX_DEFINITION:
            definitions.setdefault(inline.label_key(block.title), line)
    return definitions


@dataclass
class Document:
    """Offsets are into `text`, which is the source with templates, includes and tags turned into what they show."""

    state: State
    gaps: list[Span]
    anchors: list[str | None]
    """The id of every heading below the title, which is None where it is not known."""
    definitions: dict[str, str] = field(default_factory=dict)
    source_lines: SourceLines | None = None
    not_for_assistants: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.text, self.blocks = self.state.src, self.state.blocks
        self.code = list(find_code(self.blocks, self.state))
        self._code_starts, self._code_ends = [code.start for code in self.code], [code.end for code in self.code]
        self._counted_to = self._line = 0
        self.hide(self.gaps)

    def hide(self, gaps: list[Span]) -> None:
        self.gaps, self._gap_ends = gaps, [end for _, end in gaps]

    def may_have_tags(self, start: int) -> bool:
        """Most pages of plain Markdown have no tag or brace outside their code and their gaps."""
        if any(code.is_element for code in self.code):
            return True
        starts, ends = [start, *self._code_ends], [*self._code_starts, len(self.text)]
        prose, syntax = "\n\n".join(map(self.visible, starts, ends)), self.state.syntax
        reads_braces = self.state.is_mdx or (syntax.extensions & _READS_BRACES and not syntax.is_guess)
        return bool((reads_braces and "{" in prose) or ("<" in prose and inline.search("<[A-Za-z/>]", prose)))

    def retargeted(self, start: int, end: int, retarget: Retarget) -> str:
        """Give the visible text between two offsets, with other targets for the links in its prose."""
        pieces: list[str] = []
        for code in self._code_between(start, end):
            stop = min(code.end, end)
            pieces += (
                retarget_links(self.visible(start, code.start), retarget),
                self.visible(max(start, code.start), stop),
            )
            start = stop
        return "".join([*pieces, retarget_links(self.visible(start, end), retarget)])

    def visible(self, start: int, end: int) -> str:
        """Give the text between two offsets, less what readers never see."""
        text, gaps = self.text, self.gaps
        index = bisect_right(self._gap_ends, start)
        if index == len(gaps) or gaps[index][0] >= end:
            return text[start:end]
        pieces = []
        while index < len(gaps) and gaps[index][0] < end:
            pieces.append(text[start : gaps[index][0]])
            start = gaps[index][1]
            index += 1
        return "".join(pieces) + text[start:end]

    def prose_and_code(self, start: int, end: int) -> list[str]:
        """Give the visible text between two offsets as prose, code, prose and so on. Code loses its fences."""
        parts = [""]
        for code in self._code_between(start, end):
            parts[-1] += self.visible(start, code.start)
            if code.body:
                body = self.text[max(start, code.body[0]) : min(end, code.body[1])]
                if code.quotes:
                    body = re.sub(rf"(?m)^(?: *+>){{1,{code.quotes}}}", "", body)
                parts += body, ""
            start = code.end
        parts[-1] += self.visible(start, end)
        return parts

    def _code_between(self, start: int, end: int) -> list[Code]:
        return self.code[bisect_right(self._code_ends, start) : bisect_left(self._code_starts, end)]

    def definitions_for(self, prose_and_code: list[str]) -> list[str]:
        """List the link definitions that a chunk must carry, so that the reference links in its prose resolve."""
        if not self.definitions:
            return []
        references = inline.find(inline.REFERENCE, "\n".join(prose_and_code[::2]))
        keys = [inline.label_key(found["label"]) for found in references]
        return [self.definitions[key] for key in dict.fromkeys(keys) if key in self.definitions]

    def trim(self, start: int, end: int) -> tuple[int, int]:
        """Narrow two offsets to the first visible line and the last visible character between them."""
        text, gaps = self.text, self.gaps
        index = bisect_right(self._gap_ends, start)
        while start < end:
            if index < len(gaps) and gaps[index][0] <= start:
                start, index = gaps[index][1], index + 1
            elif text[start] == "\n":
                start += 1
            else:
                break
        index = bisect_right(self._gap_ends, end - 1, index)
        while start < end:
            if 0 <= index < len(gaps) and gaps[index][0] < end:
                end = gaps[index][0]
            elif index > 0 and gaps[index - 1][1] >= end:
                index -= 1
            elif text[end - 1] in "\n \t":
                end -= 1
            else:
                break
        return start, end

    def lines(self, start: int, end: int) -> tuple[int, int]:
        """Give the first and last source line, from 1. Ask in reading order. An include is on its directive's lines."""
        first = self._line + self.text.count("\n", self._counted_to, start)
        last = self._line = first + self.text.count("\n", start, end - 1)
        self._counted_to = end - 1
        if self.source_lines:
            return self.source_lines[first][0] + 1, self.source_lines[last][1] + 1
        return first + 1, last + 1
