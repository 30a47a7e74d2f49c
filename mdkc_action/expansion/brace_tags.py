"""Shortcodes and `{% tags %}` that no engine has read yet: Markdoc's, GitBook's, and those of a site not known."""

import re
from collections.abc import Iterator
from functools import cache, partial

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.expansion.template_reader import BlockReader, Scope
from mdkc_action.expansion.template_tags import Marks, TemplateNode, TemplateTag
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension
from mdkc_action.markdown.tags import pair_brace_tags, read_tag
from mdkc_action.markdown.withheld import without_credentials
from mdkc_action.readers.template_values import UnresolvedError

_STATEMENT = (
    r"\{%-?\s*+(?P<end>/|end)?(?P<name>if\w*+|unless|case|when|else?if|else|capture|macro|raw)\b"
    r"(?P<argument>(?:[^%{]++|%(?!\})|\{(?!%))*+)%\}"
)


class _Branches(BlockReader):
    def statement(self, node: TemplateNode, text: str, scope: Scope) -> list[Edit]:
        name = node.tags[0].name
        if name in ("capture", "macro"):
            return self.replaced(node)
        if name not in ("if", "unless"):
            raise UnresolvedError
        return self.choose(node, text, scope, lambda tag: self.filler.holds(tag.argument) != (tag.name == "unless"))


def choose_branches(state: State, start: int, files: IncludedFiles, filler: Filler) -> list[Edit]:
    if Extension.PERCENT_TAGS not in state.syntax.extensions:
        return []
    # Markdoc reads tags in code blocks too.
    is_markdoc = files.trail[-1].lower().endswith(".mdoc")
    tags = list(_statements(state, start, is_markdoc))
    if state.syntax.is_guess and not is_markdoc and not any(tag.name.startswith("end") for tag in tags):
        return []
    return _Branches(filler, Marks()).fill_tags(tags, state.src, files) if tags else []


def _statements(state: State, start: int, is_markdoc: bool) -> Iterator[TemplateTag]:
    found = list(state.find_in_prose(_STATEMENT, "{%", start))
    if is_markdoc:
        found = sorted([*found, *_in_code(state, start)], key=re.Match.start)
    is_raw, opened = False, list[str]()
    for one in found:
        name, argument = one["name"], one["argument"].strip().rstrip("-/").strip()
        if name == "raw":
            is_raw = not one["end"]
        elif is_raw:
            continue
        elif one["end"] and opened:
            yield TemplateTag(f"end{opened.pop()}", "", *one.span())  # `endif` also ends a site's own `ifversion`
        elif name.startswith("el") or name == "when":
            if opened:
                yield TemplateTag("elsif" if argument else "else", argument, *one.span())
        elif not one["end"]:
            opened.append(name)
            yield TemplateTag(name, argument, *one.span())


def _in_code(state: State, start: int) -> Iterator[re.Match[str]]:
    for found in re.compile(_STATEMENT).finditer(state.src, start):
        leaf = state.leaf_at(found.start())
        if leaf and leaf.fence and "process=false" not in state.src[leaf.start : state.line_end(leaf.start)]:
            yield found


def find_restricted(state: State, start: int, filler: Filler) -> Iterator[Edit]:
    """Take out the blocks whose names say that they are restricted, and the credentials that any tag is given."""
    src = state.src
    closings = cache(partial(pair_brace_tags, src))
    for found in state.find_in_prose(r"\{\{[<%]|\{%", "{", start):
        if found.start() < start or not (tag := read_tag(src, found.start())) or tag.is_closing:
            continue
        if tag.name == "raw" and tag.start in closings():
            start = closings()[tag.start].end
        written = src[tag.start : tag.end]
        closing = filler.may_restrict(tag.name) and closings().get(tag.start)
        if closing and (tag.name == "comment" or not filler.shows_blocks_called(tag.name, written)):
            yield Edit(tag.start, start := closing.end, "")
        elif (kept := without_credentials(written)) != written:
            yield Edit(tag.start, tag.end, kept)
