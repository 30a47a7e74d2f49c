"""Finds what only instructs the site: the options of a directive, and the comments that a highlighter takes out."""

import re
from collections.abc import Iterator

from mdkc_action.markdown.block import CODE, OPENER
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.state import State

_MYST_OPTIONS = r"(?: *+:[-\w]++:.*+\n)++| *+---\n(?: *+[-\w].*+\n){1,50}? *+---\n"
_DIRECTIVE = re.compile(
    rf"^(?P<margin> *+)(?:(?:```++|~~~++|:::++) ?\{{[-\w:]++\}}.*+\n(?P<myst>{_MYST_OPTIONS})"
    r"|:::++ ++[-\w.:]++\n(?=\n? ++(?:options|handler|rendering|selection|:[-\w]++):)"
    r"(?P<plugin>(?:\n*+(?P=margin)  .*+\n)++)"
    r"|///++ *+\w.*+\n(?= {4,}+[-\w]++:)(?P<block>(?:(?P=margin)    .*+\n)++))",
    re.M,
)
_SHOWN_OPTION = re.compile(r"^( *+):?(?:caption|title|header|footer|alt|link):.*+\n(?:\1 .*+\n)*+", re.M)
_COMMENT = r"(?://++|#|--|;++|%++|<!--|\{?/\*) *+"
_COMMENT_END = r"(?: *+(?:-->|\*/\}?))?"
_NOTATION = r"(?: ?\[!code [^]\n]{1,200}+\])++"
_HIGHLIGHT = r"highlight-(?:next-line|start|end|line)"
_INSTRUCTION = re.compile(
    rf"(?<! ) *+{_COMMENT}(?:{_NOTATION}|{_HIGHLIGHT}){_COMMENT_END}$|{_NOTATION}(?={_COMMENT_END}$)"
)
_SHOWS_MARKDOWN = re.compile(r"[`~] ?(?:mdx?|markdown)\b")


def find_options(state: State, start: int) -> Iterator[Edit]:
    """Find those of MyST, of plugins such as mkdocstrings, and of blocks between `///` lines."""
    for found in _DIRECTIVE.finditer(state.src, start):
        leaf = state.leaf_at(found.start())
        if leaf and leaf.start == found.start() and leaf.kind & (OPENER | CODE):  # in a larger block it is an example
            shown = (option[0] for option in _SHOWN_OPTION.finditer(found["myst"] or ""))
            yield Edit(*found.span(found.lastgroup or 0), "".join(shown))


def find_highlighter_comments(state: State, start: int) -> Iterator[Edit]:
    """A line that is marked as added or removed keeps its sign, as readers see it."""
    src = state.src
    for line in re.compile(r"(?m)^(?=.*(?:\[!code |highlight-)).++").finditer(src, start):
        leaf = state.leaf_at(line.start())
        if not leaf or leaf.kind != CODE or _SHOWS_MARKDOWN.search(src, leaf.start, state.line_end(leaf.start)):
            continue
        code = _INSTRUCTION.sub("", line[0])
        if not code.strip(" \t>"):
            yield Edit(line.start(), line.end() + 1, "")
        elif change := re.search(r"\[!code ([-+])\1\]", line[0]):
            margin = max(src.find(leaf.fence, leaf.start) - leaf.start, 0)
            yield Edit(*line.span(), f"{code[:margin]}{change[1]} {code[margin:]}")
        elif code != line[0]:
            yield Edit(*line.span(), code)
