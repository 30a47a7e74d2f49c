"""The rules that apply before includes are followed. Each is loaded only for a page with a sign of its syntax."""

import re
from collections.abc import Iterator

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.edits import Edit, apart, closed_up
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension
from mdkc_action.readers.template_values import UnresolvedError

_DIRECTIVE = re.compile(r"\{(?:only|ifconfig|todo|raw|comment|meta|eval-rst|code-cell)\}")
_HIDING_WORD = re.compile(r"hid|none|invisible|-only")
_ATTRIBUTES = re.compile(r"\{[^{}\n]{1,300}+\}|\n *+:class:.*+")
# What each kind of comment starts with, and the patterns that open and close it.
_COMMENTS = (
    ("<!--", "<!--", "-->"),
    ("{/*", r"\{/\*", r"\*/\s*+\}"),
    ("{::comment", r"\{::comment\b[^{}]*+(?<!/)\}", r"\{:/(?:comment)?\}"),
)


def choose(state: State, start: int, files: IncludedFiles, filler: Filler) -> list[Edit]:
    """Give the edits of the first rule that has any."""
    return next(
        (closed_up(apart(edits), state.src) for edits in _edits_of_each(state, start, files, filler) if edits), []
    )


def _edits_of_each(state: State, start: int, files: IncludedFiles, filler: Filler) -> Iterator[list[Edit]]:
    src, extensions = state.src, state.syntax.extensions
    yield list(_long_comments(state, start, filler))
    if extensions & (Extension.PERCENT_TAGS | Extension.SHORTCODES) and ("{%" in src or "{{<" in src):
        from mdkc_action.expansion import brace_tags

        yield brace_tags.choose_branches(state, start, files, filler)
        yield list(brace_tags.find_restricted(state, start, filler))
    if Extension.MYST_COMMENTS in extensions and _DIRECTIVE.search(src, start):
        from mdkc_action.expansion.directives import choose_directives

        yield list(choose_directives(state.blocks, state, filler))
    if not state.is_mdx and _HIDING_WORD.search("".join(_ATTRIBUTES.findall(src, start))):
        from mdkc_action.expansion.attribute_lists import find_hidden_blocks

        yield list(find_hidden_blocks(state))
    yield filler.choose_parsed(state, start, files)


def _long_comments(state: State, start: int, filler: Filler) -> Iterator[Edit]:
    """Find the comments that the parser does not: kramdown's, and those that run past their block or never end."""
    src = state.src
    for sign, opening, closing in _COMMENTS:
        position = start
        for found in state.find_in_prose(opening, sign, start):
            if found.start() < position or not (leaf := state.leaf_at(found.start())):
                continue
            end = state.search(closing, found.end() - 2)
            if end and (end.end() > leaf.end or sign == "{::comment"):
                # An opening in a sentence is only text if the next closing belongs to another comment.
                if src.find(sign, found.end(), end.start()) < 0:
                    yield Edit(found.start(), end.end(), "")
            elif not end and src[found.start() - 1] == "\n":
                filler.withhold(f"{sign}, which is never closed", UnresolvedError())
                yield Edit(found.start(), len(src), "")
                return
            position = end.end() if end and end.end() <= leaf.end else position
