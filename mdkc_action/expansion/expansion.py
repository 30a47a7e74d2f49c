"""Fills in a page's templates and puts included text in place of its directives."""

from collections.abc import Callable, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

from mdkc_action.errors import DocumentError
from mdkc_action.expansion.directive import Directive, Includer, NoPartError
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.expansion.syntaxes import find_directives
from mdkc_action.markdown.block import UNSEEN, VERBATIM
from mdkc_action.markdown.edits import Edit, SourceLines, apart, apply_edits, edited, line_before, margin_of
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import fenced, is_markdown
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.readers.front_matter import read_front_matter

MAX_ROUNDS = 15

Choose = Callable[[State, int, IncludedFiles, Filler], list[Edit]]
"""Gives the edits that take out of a parsed text whatever its conditions do not show."""


class Expansion:
    def __init__(self, syntax: Syntax, files: IncludedFiles, filler: Filler, choose: Choose) -> None:
        self._syntax, self._files, self._filler, self._choose = syntax, files, filler, choose

    def parse(self, text: str, start: int) -> tuple[State, SourceLines | None]:
        """The page's blocks, with templates and includes expanded. The text before `start` stays as it is."""
        sources = None
        for fill in self._filler.text_passes():
            if edits := fill(text, start, self._files):
                text, sources = edited(text, edits, sources)
        state, sources = self._chosen(text, start, sources)
        if edits := self._edits(state, start):
            text, sources = edited(state.src, edits, sources)
            state = self._parse(text, start)
        return state, sources

    def _chosen(self, text: str, start: int, sources: SourceLines | None) -> tuple[State, SourceLines | None]:
        """Decide conditions before any include is followed, since one may stand under them."""
        for _ in range(MAX_ROUNDS):
            state = self._parse(text, start)
            if not (edits := self._choose(state, start, self._files, self._filler)):
                return state, sources
            text, sources = edited(text, edits, sources)
        raise DocumentError(f"its conditions are nested more than {MAX_ROUNDS} deep. Flatten them")

    def _parse(self, text: str, start: int) -> State:
        return parse_blocks(text, self._syntax, start, self._files.trail[-1][-4:].lower() == ".mdx")

    def _edits(self, state: State, start: int) -> list[Edit]:
        edits = self._filler.fill_parsed(state, start, self._files)
        directives = find_directives(state, Includer(self._files.trail[-1], self._syntax.docs_dir))
        for (first, end), group in groupby(sorted(directives, key=attrgetter("start")), key=attrgetter("start", "end")):
            if first < start:
                continue
            texts = [text for directive in group if (text := self._text(directive, state)) is not None]
            if texts:
                self._filler.filled.append(state.src[first:end])
                edits.append(Edit(first, end, f"\n{margin_of(line_before(state.src, first))}".join(texts)))
                start = end
        return apart(edits)

    def _text(self, directive: Directive, state: State) -> str | None:
        """What stands in a directive's place; None leaves the directive as it is."""
        src, leaf = state.src, state.leaf_at(directive.start)
        before = line_before(src, directive.start)
        is_code = bool(leaf and leaf.kind & VERBATIM)
        if not leaf or leaf.kind & UNSEEN:
            return None
        # In code it is an example, unless the site is known to be one that would obey it there.
        is_quoted = not directive.is_block if is_code else before.count("`") % 2
        if is_quoted and (self._syntax.is_guess or not directive.in_code):
            return None
        if _is_commented_out(src, leaf.start, directive.start) and not is_code:
            return None
        lines = self._lines(directive, is_code and not directive.is_block) if self._files.count_directive() else None
        if lines is None:
            self._filler.unresolved.append(src[directive.start : directive.end])
            return None
        margin = margin_of(before)
        if directive.apart and len(margin) == len(before) and src[directive.end] == "\n":
            # Blank lines keep the included blocks from running into their neighbours.
            if not before.strip(" \t>") and not src.endswith("\n\n", 0, directive.start - len(before)):
                lines = ["", *lines]
            if not src.startswith("\n\n", directive.end):
                lines = [*lines, ""]
        if not self._files.count_chars(sum(map(len, lines)) + (len(margin) + 1) * len(lines)):
            return None
        return f"\n{margin}".join(lines)

    def _lines(self, directive: Directive, in_code: bool) -> list[str] | None:
        try:
            path, text = self._files.open(directive.name, self._filler.paths_tried(directive.candidates))
            lines = directive.select(text.removesuffix("\n").split("\n"))
            if not in_code and directive.language is None and is_markdown(path):
                part = "\n".join([*lines, ""])
                is_all_shown = text[read_front_matter(text).end :].strip() in part
                with self._files.inside(path, is_whole=len(lines) == text.count("\n")):
                    lines = self._expand(part, directive.properties)
                if is_all_shown:
                    self._files.whole.add(path)
        except DocumentError as error:
            self._files.warn(directive.name, error)
            return None
        except NoPartError as error:
            self._files.warnings.append(
                f"include {directive.name[:200]} has no part {str(error)[:80]!r}. Correct the name in one of the files"
            )
            return None
        return lines if directive.language is None else fenced(lines, directive.language)

    def _expand(self, text: str, properties: Mapping[str, Any]) -> list[str]:
        """Included Markdown with its own includes in place, and without its front matter and imports."""
        outer, self._filler.properties = self._filler.properties, properties
        try:
            state, _ = self._chosen(text[read_front_matter(text).end :] or "\n", 0, None)
            edits = [Edit(block.start, block.end - 1, "") for block in state.imports] + self._edits(state, 0)
        finally:
            self._filler.properties = outer
        return apply_edits(state.src, apart(edits)).strip("\n").split("\n")


def _is_commented_out(src: str, block_start: int, offset: int) -> bool:
    above = src[max(block_start, offset - 2000) : offset]
    return above.rfind("<!--") > above.rfind("-->") or above.rfind("{/*") > above.rfind("*/")
