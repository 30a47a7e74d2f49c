"""MyST: directives in fences, `(target)=` lines and `%` comments."""

import re

from mdkc_action.markdown.block import CODE, CONTAINER, HIDDEN
from mdkc_action.markdown.rules.leaves import add_fenced
from mdkc_action.markdown.rules.nesting import look_inside
from mdkc_action.markdown.state import Rule, State
from mdkc_action.markdown.syntax import Extension

# MyST directives whose content is Markdown. Any other name in braces, such as R Markdown's {r}, marks code.
_PROSE_DIRECTIVE = (
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|todo|deprecated"
    r"|version-?(?:added|changed|removed)|topic|sidebar|margin|epigraph|highlights|pull-quote|container|div"
    r"|figure|figure-md|table|list-table|glossary|dropdown|toggle|card|grid[-a-z]*|tabs?|tab-set|tab-item|exercise"
    r"|solution|only|ifconfig|prf:\w+)\}"
)
_VERBATIM = "code|code-block|code-cell|sourcecode|literalinclude|include|eval-rst|math|raw|mermaid|graphviz|toctree"
_TARGET = r"\((?P<name>[^\s()][^()\n]*+)\)=\n"
_SIGNS = r"(?m)(?:```|:::)\{[a-z][-a-z]{3,}(?<!python)(?<!julia)(?<!bash)\}|^\([-\w]+\)=$"


def _parse_fenced_directive(found: re.Match[str], state: State) -> int:
    container = add_fenced(CONTAINER, found, state)
    container.body, container.margin = state.between_fences(container), state.column(found.start())
    look_inside(container, state)
    return container.end


def _parse_colon_code(found: re.Match[str], state: State) -> int:
    return add_fenced(CODE, found, state).end


def _parse_target(found: re.Match[str], state: State) -> int:
    state.hide(found.end()).anchor = found["name"]
    return found.end()


def _parse_attribute_id(found: re.Match[str], state: State) -> int | None:
    """`{#id}` above a heading. Under a block, it is that block's."""
    return None if state.follows(~HIDDEN) else _parse_target(found, state)


def _parse_comment(found: re.Match[str], state: State) -> int | None:
    """Elsewhere a line may well start with `%`, so the site or the page must show that it is MyST."""
    if Extension.MYST_COMMENTS not in state.syntax.extensions:
        return None
    if state.syntax.is_guess and (state.follows() or not state.search(_SIGNS, 0)):
        return None
    return state.hide(found.end()).end


FENCED_DIRECTIVE = Rule(rf"(?P<fence>`{{3,}}+|~{{3,}}+) ?{_PROSE_DIRECTIVE}.*+", _parse_fenced_directive)
COLON_CODE = Rule(rf"(?P<fence>:{{3,}}+) ?\{{(?:{_VERBATIM})\}}.*+", _parse_colon_code)
TARGET = Rule(_TARGET, _parse_target, _TARGET)
ATTRIBUTE_ID = Rule(r"\{#(?P<name>[-\w.:]++)\}\n", _parse_attribute_id)
COMMENT = Rule(r"(?:%.*+|\+\+\+(?: .*+)?)\n", _parse_comment)
