"""The passes that turn a page's source into the Markdown that its site reads.

The site's own come first, as its filler lists them. The tables at the end list the others.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from mdkc_action.errors import DocumentError
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.expansion.includes import find_directives, include_edits
from mdkc_action.markdown import inline
from mdkc_action.markdown.edits import Edit, SourceLines, apart, apply_edits, closed_up, edited
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import is_markdown
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.template_values import UnresolvedError

MAX_ROUNDS = 15

_CONDITIONAL_DIRECTIVE = r"\{(?:only|ifconfig|todo|raw|comment|meta|eval-rst|code-cell|toctree)\}"
_HIDING_LIST = r"\{[^{}\n]{0,300}?(?:hid|none|invisible|-only)"
_DIRECTIVE_SIGNS = (r"\{(?<=[`~: ]\{)[-\w:]++\}.{0,300}+\n *+[-:]", r"::: [-\w.:]++\n\n? ", r"/// ?\w.{0,300}+\n    ")


@dataclass
class SourceText:
    """The text of a page, or of a file that it includes, between two passes. What is before `start` stays as it is."""

    text: str
    start: int
    syntax: Syntax
    files: IncludedFiles
    filler: Filler
    source_lines: SourceLines | None = None

    @cached_property
    def state(self) -> State:
        """It is parsed when a pass first asks, and again only if a pass changes it."""
        return parse_blocks(self.text, self.syntax, self.start, self.files.trail[-1].lower().endswith(".mdx"))

    def obeys(self, *extensions: Extension) -> bool:
        return any(extension in self.syntax.extensions for extension in extensions)

    def after(self, edits: list[Edit]) -> "SourceText":
        if not edits:
            return self
        text, source_lines = edited(self.text, edits, self.source_lines)
        return replace(self, text=text, source_lines=source_lines)


Pass = Callable[[SourceText], Iterable[Edit]]


def expand(source: SourceText) -> SourceText:
    """Conditions are decided before any include is followed, since an include may stand under one."""
    for site_pass in source.filler.text_passes():
        source = source.after(site_pass(source.text, source.start, source.files))
    source = _decided(source)
    for find_edits in _AFTER_CONDITIONS:
        source = source.after(apart(list(find_edits(source))))
    return source


def _decided(source: SourceText) -> SourceText:
    """Start again whenever a pass takes something out, since branches can nest."""
    for _ in range(MAX_ROUNDS):
        edits = next(filter(None, (list(find_edits(source)) for find_edits in _CONDITIONS)), None)
        if not edits:
            return source
        source = source.after(closed_up(apart(edits), source.text))
    raise DocumentError(f"its conditions are nested more than {MAX_ROUNDS} deep. Flatten them")


def _long_comments(source: SourceText) -> Iterator[Edit]:
    """Find the comments that the parser does not: kramdown's, and those that run past their block or never end."""
    text, state = source.text, source.state
    for sign, opening, closing in (inline.HTML_COMMENT, inline.MDX_COMMENT, inline.KRAMDOWN_COMMENT):
        position = source.start if _has(opening, source) else len(text)
        while (found := state.search_prose(opening, sign, position)) and (leaf := state.leaf_at(found.start())):
            position, end = found.end(), state.search(closing, found.end())
            if end and end.end() <= leaf.end and opening != inline.KRAMDOWN_COMMENT.opening:
                position = end.end()
            elif end and text.find(sign, found.start() + len(sign), end.start()) < 0:
                yield Edit(found.start(), end.end(), "")  # else the opening is text, and the closing another comment's
            elif not end and text[found.start() - 1] == "\n":
                source.filler.withhold(f"{sign}, which is never closed", UnresolvedError())
                yield Edit(found.start(), len(text), "")
                return


# Each of the next passes loads its module only for a page that has a sign of its syntax.
def _branches(source: SourceText) -> Iterator[Edit]:
    if source.obeys(Extension.PERCENT_TAGS) and _has(r"\{%", source):
        from mdkc_action.expansion.brace_tags import choose_branches

        yield from choose_branches(source.state, source.start, source.files, source.filler)


def _restricted_blocks(source: SourceText) -> Iterator[Edit]:
    if source.obeys(Extension.PERCENT_TAGS, Extension.SHORTCODES) and _has(r"\{(?:%|\{<)", source):
        from mdkc_action.expansion.brace_tags import find_restricted

        yield from find_restricted(source.state, source.start, source.filler)


def _conditional_directives(source: SourceText) -> Iterator[Edit]:
    if source.obeys(Extension.MYST_COMMENTS) and _has(_CONDITIONAL_DIRECTIVE, source):
        from mdkc_action.expansion.myst import choose_directives

        yield from choose_directives(source.state.blocks, source.state, source.filler)


def _hiding_attribute_lists(source: SourceText) -> Iterator[Edit]:
    if not source.state.is_mdx and (_has(_HIDING_LIST, source) or ":class:" in source.text):
        from mdkc_action.expansion.attribute_lists import find_hidden_blocks

        yield from find_hidden_blocks(source.state)


def _site_conditions(source: SourceText) -> list[Edit]:
    return source.filler.choose_parsed(source.state, source.start, source.files)


def _values_and_includes(source: SourceText) -> list[Edit]:
    """They are one pass, so that a value is never read as an include."""
    edits = source.filler.fill_parsed(source.state, source.start, source.files)
    directives = find_directives(source.state, source.start, source.files.trail[-1])
    return edits + include_edits(directives, source.text, source.files, source.filler, partial(_included, source))


def _included(outer: SourceText, properties: Mapping[str, Any], path: str, text: str) -> str:
    """Give included Markdown with its own includes in place, and without its front matter and imports."""
    if not is_markdown(path):
        return text
    filler, outer_properties = outer.filler, outer.filler.properties
    filler.properties = properties
    try:
        source = _decided(SourceText(text[read_front_matter(text).end :] or "\n", 0, outer.syntax, outer.files, filler))
        edits = [Edit(block.start, block.end - 1, "") for block in source.state.imports] + _values_and_includes(source)
    finally:
        filler.properties = outer_properties
    return apply_edits(source.text, apart(edits)).strip("\n")


def _directive_options(source: SourceText) -> Iterator[Edit]:
    if not source.state.is_mdx and any(_has(sign, source) for sign in _DIRECTIVE_SIGNS):
        from mdkc_action.expansion.unprinted import find_options

        yield from find_options(source.state, source.start)


def _highlighter_comments(source: SourceText) -> Iterator[Edit]:
    if source.obeys(Extension.HIGHLIGHTER_COMMENTS) and ("[!code " in source.text or "highlight-" in source.text):
        from mdkc_action.expansion.unprinted import find_highlighter_comments

        yield from find_highlighter_comments(source.state, source.start)


def _has(pattern: str, source: SourceText) -> re.Match[str] | None:
    return inline.compiled(pattern).search(source.text, source.start)


_CONDITIONS: tuple[Pass, ...] = (
    _long_comments,
    _branches,
    _restricted_blocks,
    _conditional_directives,
    _hiding_attribute_lists,
    _site_conditions,
)
_AFTER_CONDITIONS: tuple[Pass, ...] = (_values_and_includes, _directive_options, _highlighter_comments)
