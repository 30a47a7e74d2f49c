"""Finds a page's include directives, and puts the included text in their place."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from mdkc_action.expansion.directive import Directive, Includer
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown import inline
from mdkc_action.markdown.block import UNSEEN, VERBATIM
from mdkc_action.markdown.edits import Edit, line_before, margin_of
from mdkc_action.markdown.source import fenced
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension

# A page has no directive of a syntax without its sign. Each starts with a rare character, so that one search is quick.
_SIGNS = {
    Extension.SNIPPET_INCLUDES: r"<-(?<=8<-)",
    Extension.BRACE_INCLUDES: r"\{\{ *+#",
    Extension.COMMENT_INCLUDES: r"@include:",
    Extension.ARROW_INCLUDES: r"<<<",
    Extension.MYST_INCLUDES: r"\{(?:literal)?include\}",
    Extension.ALERT_INCLUDES: r"!(?i:include|code)|:::code ",
    Extension.AT_CODE_INCLUDES: r"@\[code",
    Extension.PERCENT_INCLUDES: r"\{% *+include",
    Extension.PARTIAL_TAGS: r"\{% *+partial",
    Extension.TAG_INCLUDES: r"<include",
    Extension.FENCE_INCLUDES: r"=(?<= file=)",
}
_IN_MDX = Extension.TAG_INCLUDES | Extension.FENCE_INCLUDES
_NAME_IN_NO_LINK = r"\.(?i:mdx?|markdown)\b(?![-\w#%]*+\)(?!\]))"
_MAY_INCLUDE = r"""\{(?:\{[<%]|[%!*])|\.mdx?["']"""


def may_include_markdown(text: str) -> bool:
    """Say quickly whether a text is worth parsing for its includes of Markdown files."""
    if not inline.compiled(_NAME_IN_NO_LINK).search(text):
        return "{{<" in text or "{{%" in text
    return bool(inline.compiled(_MAY_INCLUDE).search(text)) or bool(_present(~Extension.NONE, text))


def find_directives(state: State, start: int, path: str) -> list[Directive]:
    """List the directives that the site obeys where they stand."""
    obeyed = state.syntax.extensions & _IN_MDX if state.is_mdx else state.syntax.extensions
    present = _present(obeyed, state.src)
    if not present and not any(state.src.find(".md", block.start, block.end) > 0 for block in state.imports):
        return []
    from mdkc_action.expansion.include_syntaxes import read_directives  # few pages have any

    found = read_directives(present, state, Includer(path, state.syntax.docs_dir))
    return list(_obeyed((directive for directive in found if directive.start >= start), state))


def _present(obeyed: Extension, text: str) -> list[Extension]:
    signs = _signs_of(obeyed)
    if not signs or not inline.compiled("|".join(signs.values())).search(text):
        return []
    return [extension for extension, sign in signs.items() if inline.compiled(sign).search(text)]


@cache
def _signs_of(obeyed: Extension) -> dict[Extension, str]:
    return {extension: sign for extension, sign in _SIGNS.items() if extension in obeyed}


def _obeyed(directives: Iterable[Directive], state: State) -> Iterator[Directive]:
    """In code it is an example, unless the site is known to be one that would obey it there."""
    src = state.src
    for directive in directives:
        leaf = state.leaf_at(directive.start)
        if not leaf or leaf.kind & UNSEEN:
            continue
        above = max(leaf.start, directive.start - 2000)
        if leaf.kind & VERBATIM:
            is_in_code = not directive.is_fence
        elif inline.is_in_comment(src, above, directive.start):
            continue
        else:
            is_in_code = inline.is_in_literal(src, above, directive.start)
        if not is_in_code or (directive.works_in_code and not state.syntax.is_guess):
            yield directive._replace(is_in_code=is_in_code and bool(leaf.kind & VERBATIM))


def include_edits(
    directives: Iterable[Directive],
    text: str,
    files: IncludedFiles,
    filler: Filler,
    expand: Callable[[Mapping[str, Any], str, str], str],
) -> list[Edit]:
    """`expand` is given a directive's properties, and the path and the text of what it includes outside code."""
    edits: list[Edit] = []
    for (start, end), group in groupby(sorted(directives, key=attrgetter("start")), key=attrgetter("start", "end")):
        if edits and start < edits[-1].end:
            continue
        named = list(group)  # one directive may name several files
        texts = [one for directive in named if (one := _included(directive, files, filler, expand)) is not None]
        if len(texts) < len(named):
            filler.unresolved.append(text[start:end])
        included = _set_apart("\n".join(texts), text, start, end) if named[0].makes_blocks else "\n".join(texts)
        if texts and (placed := files.at_margin(included, text, start)) is not None:
            filler.filled.append(text[start:end])
            edits.append(Edit(start, end, placed))
    return edits


def _included(
    directive: Directive, files: IncludedFiles, filler: Filler, expand: Callable[[Mapping[str, Any], str, str], str]
) -> str | None:
    is_code = directive.is_in_code or directive.language is not None
    fill = None if is_code else partial(expand, directive.properties)
    text = files.include(
        directive.name, filler.paths_tried(directive.name, directive.candidates), fill, directive.select
    )
    if text is None or directive.language is None:
        return text
    return "\n".join(fenced(text.split("\n"), directive.language))


def _set_apart(included: str, text: str, start: int, end: int) -> str:
    """Blank lines keep included blocks from running into their neighbours."""
    before = line_before(text, start)
    if len(margin_of(before)) != len(before) or text[end] != "\n":
        return included
    is_under_text = not before.strip(" \t>") and not text.endswith("\n\n", 0, start - len(before))
    return ("\n" if is_under_text else "") + included + ("" if text.startswith("\n\n", end) else "\n")
