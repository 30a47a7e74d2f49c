"""Fills in a page's templates and puts included text in place of its directives."""

from itertools import groupby
from operator import attrgetter

import orjson

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.block import UNSEEN, VERBATIM
from mdkc_action.markdown.edits import Edit, SourceLines, apply_edits, line_before, margin_of, source_lines, traced
from mdkc_action.markdown.front_matter_reader import read_front_matter
from mdkc_action.markdown.includes.directive import Directive, Includer, NoPartError
from mdkc_action.markdown.includes.files import IncludedFiles
from mdkc_action.markdown.includes.filler import Filler
from mdkc_action.markdown.includes.syntaxes import find_directives
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.scanning import find_in_prose
from mdkc_action.markdown.source import fenced, is_markdown, normalise
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Syntax

_PROPERTY = r"\{ *+(?:props\.)?(?P<name>\w++) *+\}"


class Expansion:
    def __init__(self, syntax: Syntax, files: IncludedFiles, filler: Filler) -> None:
        self._syntax, self._files, self._filler = syntax, files, filler

    def parse(self, text: str, start: int) -> tuple[State, SourceLines | None]:
        """The page's blocks, with templates and includes expanded. The text before `start` stays as it is."""
        sources = None
        if edits := self._filler.fill_text(text, start, self._files):
            text, sources = _edited(text, edits, None)
        state = self._parse(text, start)
        if edits := self._edits(state, start):
            text, sources = _edited(text, edits, sources)
            state = self._parse(text, start)
        return state, sources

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
        return _apart(edits)

    def _text(self, directive: Directive, state: State) -> str | None:
        """What stands in a directive's place; None leaves the directive as it is."""
        src, leaf = state.src, state.leaf_at(directive.start)
        before = line_before(src, directive.start)
        is_code = bool(leaf and leaf.kind & VERBATIM)
        if not leaf or leaf.kind & UNSEEN or (is_code and not directive.in_code):
            return None
        # In a code span it is an example, unless the site is known to be one that would obey it there.
        if not is_code and before.count("`") % 2 and (self._syntax.is_guess or not directive.in_code):
            return None
        if _is_commented_out(src, leaf.start, directive.start) and not is_code:
            return None
        lines = self._lines(directive, is_code and not directive.apart) if self._files.count_directive() else None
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
                    lines = self._expand(part, dict(directive.properties))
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

    def _expand(self, text: str, properties: dict[str, str]) -> list[str]:
        """Included Markdown with its own includes in place, and without its front matter and imports."""
        text = text[read_front_matter(text).end :] or "\n"
        state = self._parse(text, 0)
        edits = [Edit(block.start, block.end - 1, "") for block in state.imports]
        for found in find_in_prose(state, _PROPERTY, "{") if properties else ():
            if (value := properties.get(found["name"])) is not None and self._files.count_chars(len(value)):
                is_attribute = text[found.start() - 1] == "="
                edits.append(Edit(*found.span(), f"{{{orjson.dumps(value).decode()}}}" if is_attribute else value))
        return apply_edits(text, _apart(self._edits(state, 0) + edits)).strip("\n").split("\n")


def _edited(text: str, edits: list[Edit], sources: SourceLines | None) -> tuple[str, SourceLines]:
    edits = [edit._replace(text=edit.text.replace("\r\n", "\n").replace("\r", "\n")) for edit in edits]
    return normalise(apply_edits(text, edits)), traced(source_lines(text, edits), sources)


def _apart(edits: list[Edit]) -> list[Edit]:
    """Sort edits, and leave out any that starts inside the one before it."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def _is_commented_out(src: str, block_start: int, offset: int) -> bool:
    above = src[max(block_start, offset - 2000) : offset]
    return above.rfind("<!--") > above.rfind("-->") or above.rfind("{/*") > above.rfind("*/")
