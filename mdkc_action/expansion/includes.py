"""Finds a page's include directives, and puts the included text in their place."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown import inline
from mdkc_action.markdown.block import UNSEEN, VERBATIM
from mdkc_action.markdown.edits import Edit, line_before, margin_of
from mdkc_action.markdown.source import fenced
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension

# Text without which a page has no directive of a syntax. Its first character is rare, and is looked for first.
_SIGNS = {
    Extension.SNIPPET_INCLUDES: ("<-",),
    Extension.BRACE_INCLUDES: ("{{#", "{{ #"),
    Extension.COMMENT_INCLUDES: ("@include:",),
    Extension.ARROW_INCLUDES: ("<<<",),
    Extension.MYST_INCLUDES: ("{include}", "{literalinclude}"),
    Extension.ALERT_INCLUDES: ("!INCLUDE", "!include", "!Include", "!code-", ":::code "),
    Extension.AT_CODE_INCLUDES: ("@[code",),
    Extension.PERCENT_INCLUDES: ("{% include",),
    Extension.PARTIAL_TAGS: ("{% partial",),
    Extension.TAG_INCLUDES: ("<include",),
    Extension.FENCE_INCLUDES: (" file=",),
}
_IN_MDX = Extension.TAG_INCLUDES | Extension.FENCE_INCLUDES
_NAME_IN_NO_LINK = r"\.(?i:mdx?|markdown)\b(?![-\w#%]*+\)(?!\]))"
_MAY_INCLUDE = r"""\{(?:\{[<%]|[%!*])|\.mdx?["']"""


class Directive(NamedTuple):
    start: int
    end: int
    """Before the line break, if the directive ends its line."""
    name: str
    """The file, as the author wrote it."""
    candidates: list[str]
    """Repository paths to try in turn. They may be unnormalised, or lead outside."""
    select: Callable[[list[str]], list[str]] = list
    """From the file's lines to the lines to include."""
    language: str | None = None
    """Not None if the lines go into a new code fence."""
    works_in_code: bool = False
    makes_blocks: bool = False
    """Whether its text is set apart, and does not run on."""
    is_fence: bool = False
    """Whether it is itself written as a block of code."""
    is_in_code: bool = False
    properties: Mapping[str, Any] = {}
    """What a component passes to the file that it shows, by each property's name."""


class Includer(NamedTuple):
    """The file in which a directive stands."""

    path: str
    docs_dir: str | None

    def beside(self, name: str) -> str:
        return posixpath.join(posixpath.dirname(self.path), name)

    def under_roots(self, name: str) -> list[str]:
        """For a name relative to the site's root: the docs folder and those above, or else all the page's folders."""
        known = self.docs_dir is not None
        folders = ((self.docs_dir or "") if known else posixpath.dirname(self.path)).split("/")
        roots = ["/".join(folders[:depth]) for depth in range(len(folders) + 1)]
        return [posixpath.join(root, name.lstrip("/")) for root in (reversed(roots) if known else roots)]

    def module_paths(self, name: str) -> list[str]:
        name = re.sub(r"\\(.)", r"\1", name)  # a formatter that reads the import as Markdown writes `./\_part.md`
        alias, _, rest = name.partition("/")
        if alias in (".", ".."):
            return [self.beside(name)]
        if alias in ("~", "@"):  # the usual aliases for `src`
            return self.under_roots(f"src/{rest}")
        return self.under_roots(rest if alias == "@site" else name)


def may_include_markdown(text: str) -> bool:
    """Say quickly whether a text is worth parsing for its includes of Markdown files."""
    if not inline.compiled(_NAME_IN_NO_LINK).search(text):
        return "{{<" in text or "{{%" in text
    return bool(inline.compiled(_MAY_INCLUDE).search(text)) or any(map(partial(_has_sign, text), _SIGNS))


def find_directives(state: State, start: int, path: str) -> list[Directive]:
    """List the directives that the site obeys where they stand."""
    obeyed = state.syntax.extensions & _IN_MDX if state.is_mdx else state.syntax.extensions
    present = [extension for extension in obeyed if extension in _SIGNS and _has_sign(state.src, extension)]
    if not present and not any(state.src.find(".md", block.start, block.end) > 0 for block in state.imports):
        return []
    from mdkc_action.expansion.include_syntaxes import read_directives  # few pages have any

    found = read_directives(present, state, Includer(path, state.syntax.docs_dir))
    return list(_obeyed((directive for directive in found if directive.start >= start), state))


def _has_sign(text: str, extension: Extension) -> bool:
    for sign in _SIGNS[extension]:  # noqa: SIM110  (every page is asked, and `any` takes twice as long)
        if sign[0] in text and sign in text:
            return True
    return False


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
    text = files.include(directive.name, filler.paths_tried(directive.candidates), fill, directive.select)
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
