"""The MyST directives whose content only some builds print, or none."""

import re
from collections.abc import Iterator

from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.block import CLOSER, OPENER, Block
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.state import State
from mdkc_action.readers.template_values import UnresolvedError

_OPENING = re.compile(r"[ \t>]*+(?:```++|~~~++|:::++) ?\{(?P<name>[-\w]++)\}(?P<argument>.*+)\n")
_REMOVED_CELL = re.compile(r"^[ \t]*+:?tags:.*\bremove[-_](?:cell|input)\b", re.M)
# In reStructuredText, a comment or a conditional directive with the lines that are indented under it.
_UNSEEN_RST = re.compile(
    r"^( *+)\.\.(?: ++(?:only|ifconfig|todo)::.*+|(?: ++(?![_\[|]|\S+::).*+)?)\n(?:\n*+\1 .*+\n)*+", re.M
)
_BUILDERS = "latex latexpdf pdf epub man text texinfo gettext xml pseudoxml json pickle linkcheck doctest"


def choose_directives(blocks: list[Block], state: State, filler: Filler) -> Iterator[Edit]:
    src = state.src
    for block in blocks:
        if src.find("{", block.start, block.end) < 0:
            continue
        opening = _OPENING.match(src, block.start) if block.kind != CLOSER else None
        name, argument = (opening["name"], opening["argument"].strip()) if opening else ("", "")
        is_own_opener = block.kind == OPENER and block is blocks[0] and blocks is not state.blocks
        if not opening or is_own_opener:
            yield from choose_directives(state.unfold(block), state, filler)
        elif name == "eval-rst":
            yield from (Edit(*found.span(), "") for found in _UNSEEN_RST.finditer(src, block.start, block.end))
        elif not _is_printed(name, argument, src[block.start : block.end], filler):
            yield Edit(block.start, blocks[-1].end if block.kind == OPENER else block.end, "")
        elif name in ("only", "ifconfig") and (inner := state.unfold(block)):
            yield from (
                Edit(line.start, line.end, "\n") for line in (inner[0], inner[-1]) if line.kind & (OPENER | CLOSER)
            )
        else:
            yield from choose_directives(state.unfold(block), state, filler)


def _is_printed(name: str, argument: str, source: str, filler: Filler) -> bool:
    try:
        if name == "only":
            return _holds(re.sub(r"[-\w]++", _tag_or_operator, argument), filler)
        if name == "ifconfig":
            return _holds(argument, filler)
        if name == "todo":
            return bool(filler.variable(["todo_include_todos"]))
    except UnresolvedError as error:
        filler.withhold(f"{{{name}}} {'' if name == 'todo' else argument}", error)
        return False
    if name == "code-cell":
        return not _REMOVED_CELL.search(source)
    return "html" in argument if name == "raw" else name not in ("comment", "meta", "toctree")


def _tag_or_operator(word: re.Match[str]) -> str:
    """The builder's name and its format are tags. Any other may be given on the command line."""
    name = word[0].removeprefix("builder_").removeprefix("format_")
    return "True" if name == "html" else "False" if name in _BUILDERS.split() else word[0]


def _holds(expression: str, filler: Filler) -> bool:
    """Sphinx reads tags with Jinja's parser, and Python's conditions are written as Jinja's are."""
    from mdkc_action.expansion.jinja import evaluate_alone

    return bool(evaluate_alone(expression, filler, filler.variable, bool))
