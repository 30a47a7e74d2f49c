"""A page as its readers see it: includes in place, blocks found, headings named, the unseen marked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING

from mistune.util import unikey

from mdkc_action.expansion.conditions import choose
from mdkc_action.expansion.expansion import Expansion
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.block import Block
from mdkc_action.markdown.code import Code, find_code
from mdkc_action.markdown.contents import hide_contents
from mdkc_action.markdown.edits import edited, traced
from mdkc_action.markdown.headings import name_headings
from mdkc_action.markdown.hidden import find_hidden, tidy
from mdkc_action.markdown.links import Retarget, retarget_links
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.patterns import CODE_SPAN, DATA_URI
from mdkc_action.markdown.source import normalise
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.markdown.tables import find_padding
from mdkc_action.markdown.tabs import label_tabs
from mdkc_action.markdown.unsearched import hide_unsearched

if TYPE_CHECKING:  # a page with no tags never loads their reader
    from mdkc_action.components.elements import Tree

MAX_DEFINITION = 2000

_LABEL = re.compile(rf"{CODE_SPAN}|\[((?:[^\\\[\]]|\\.){{1,999}}+)\](?!\(|\[[^]])")
_TAG = re.compile(r"<[A-Za-z/>]")
_TAG_OR_BRACE = re.compile(r"<[A-Za-z/>]|\{")
_READS_BRACES = Extension.MDX_STATEMENTS | Extension.SHORTCODES | Extension.PERCENT_TAGS
_QUOTE_MARKS = re.compile(r"\n[ \t>]*+")


class Document:
    """Offsets are into `text`, which is the source with templates, includes and markup turned into what they show."""

    def __init__(
        self,
        path: str,
        source: str,
        start: int,
        syntax: Syntax,
        read: Callable[[str], str | None],
        filler: Filler | None = None,
    ):
        files, filler = IncludedFiles(path, read, reads_dot_files=not syntax.is_guess), filler or Filler()
        state, self._source_lines = Expansion(syntax, files, filler, choose).parse(source, start)
        self.includes, self.warnings = sorted(files.asked), list(dict.fromkeys(files.warnings))
        self.included_whole = files.whole
        self.markup, self.unresolved, self.withheld = list(filler.filled), list(filler.unresolved), filler.withheld
        self.not_for_assistants: list[str] = []
        self._read_blocks(state, start)
        if self._may_have_markup(start):
            self._rewrite_markup(self._shown_tree(start, filler))
        label_tabs(self.blocks, self.state)
        self._counted_to = self._line = 0

    def _read_blocks(self, state: State, start: int) -> None:
        """Name the headings, and find the code and what readers never see."""
        self.state, self.text, self.blocks = state, state.src, state.blocks
        spans, definitions = find_hidden(state, start)
        self._definitions = _read_definitions(definitions, self.text)
        self.anchors = name_headings(self.blocks, self.text, state.syntax, self._definitions)
        spans += (unsearched := hide_unsearched(self.blocks, state))
        self.not_for_assistants += [self.text[first:end] for first, end in unsearched]
        spans += hide_contents(self.blocks, self.text)
        self._gaps = tidy(spans + find_padding(state, start), self.text)
        self._code = list(find_code(self.blocks, state))
        self._gap_ends = [end for _, end in self._gaps]

    def _may_have_markup(self, start: int) -> bool:
        """Most pages of plain Markdown have no tag or brace outside their code blocks, and are spared the search."""
        if "<pre" in self.text or "<textarea" in self.text:
            return True
        starts, ends = (
            [start, *(code.end for code in self._code)],
            [*(code.start for code in self._code), len(self.text)],
        )
        syntax = self.state.syntax
        has_braces = self.state.is_mdx or (syntax.extensions & _READS_BRACES and not syntax.is_guess)
        sign = _TAG_OR_BRACE if has_braces else _TAG
        return any(sign.search(self.visible(*prose)) for prose in zip(starts, ends, strict=True))

    def _shown_tree(self, start: int, filler: Filler) -> "Tree":
        """Read the page's tags. If some elements are hidden, the page is read again without them."""
        from mdkc_action.components.elements import read_tree
        from mdkc_action.components.hidden_elements import HiddenElements

        tree = read_tree(self.state, start, self._code, self._gaps)
        hidden = HiddenElements(tree.nodes, self.state, filler)
        if not hidden.edits:
            return tree
        self.not_for_assistants += hidden.not_for_assistants
        text, self._source_lines = edited(self.text, hidden.edits, self._source_lines)
        self._read_blocks(parse_blocks(text, self.state.syntax, start, self.state.is_mdx), start)
        return read_tree(self.state, start, self._code, self._gaps)

    def _rewrite_markup(self, tree: "Tree") -> None:
        """If the page has HTML or components, go on with the Markdown that they show, which has nothing hidden."""
        original = self.state
        self.unresolved += tree.unresolved
        if not tree.nodes:
            return
        from mdkc_action.components.rewriting import rewrite
        from mdkc_action.components.structure import restore_structure

        rewritten = rewrite(tree.nodes, original)
        self.state = parse_blocks(normalise(rewritten.text), original.syntax, 0, original.is_mdx)
        self.text, self.blocks, self._gaps, self._gap_ends = self.state.src, self.state.blocks, [], []
        self._code = list(find_code(self.blocks, self.state))
        restore_structure(self.state, rewritten, original)
        self._source_lines = traced(rewritten.sources, self._source_lines)
        self.markup += rewritten.markup

    def retargeted(self, start: int, end: int, retarget: Retarget) -> str:
        """The visible text between two offsets, with other targets for the links in its prose."""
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
        """The text between two offsets, less what readers never see."""
        text, gaps = self.text, self._gaps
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
        """The visible text between two offsets as prose, code, prose and so on. Code has no fences or quote marks."""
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
        first = bisect_right(self._code, start, key=attrgetter("end"))
        return self._code[first : bisect_left(self._code, end, key=attrgetter("start"))]

    def definitions_for(self, prose: list[str]) -> list[str]:
        """The link definitions that a chunk must carry, so that the reference links in its prose resolve."""
        labels = _LABEL.findall("\n".join(prose)) if self._definitions else []
        keys = [unikey(_QUOTE_MARKS.sub(" ", label)) for label in labels if label]
        return [self._definitions[key] for key in dict.fromkeys(keys) if key in self._definitions]

    def trim(self, start: int, end: int) -> tuple[int, int]:
        """Narrow two offsets to the first visible line and the last visible character between them."""
        text, gaps = self.text, self._gaps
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
        """The first and last source line, from 1, asked in reading order. Included text is on its directive's lines."""
        first = self._line + self.text.count("\n", self._counted_to, start)
        last = self._line = first + self.text.count("\n", start, end - 1)
        self._counted_to = end - 1
        if self._source_lines:
            return self._source_lines[first][0] + 1, self._source_lines[last][1] + 1
        return first + 1, last + 1


def _read_definitions(blocks: list[Block], src: str) -> dict[str, str]:
    """One line for each label. The first definition of a label wins."""
    definitions: dict[str, str] = {}
    for block in blocks:
        line = _QUOTE_MARKS.sub(" ", src[src.index("[", block.start) : block.end - 1])
        line = re.sub(DATA_URI, "data:", line)
        if len(line) <= MAX_DEFINITION:
            definitions.setdefault(unikey(block.title), line)
    return definitions
