"""MDX: imports, exports and comments. Its components are tags, which `html.py` reads."""

import re

from mdkc_action.markdown.block import HTML
from mdkc_action.markdown.inline import MDX_COMMENT, compiled
from mdkc_action.markdown.state import Rule, State
from mdkc_action.markdown.syntax import Extension
from mdkc_action.markdown.tags import TEMPLATE_STRING, brackets

_IMPORT = r"""import\s++(?:[\w$,*{} \t]++|\n(?=[ \t}]))*+["'][^"'\n]++["'].*+\n"""
_EXPORT = r"export (?:(?:const|let|var) [\w${\[]|default |(?:async )?function[ *]|class \w|[{*])"
_CODE = rf"(?:[^\n{{(\[`]++|\n(?!\n|\Z)|{TEMPLATE_STRING}|`)*+"
_MODULE = r"""["']([^"'\n]++)["']"""
_COMPONENT_NAME = r"(?s)\b[A-Z]\w*+(?=.*\bfrom\b)"
_COMPONENT = r"<([A-Z]\w*+)"


def _is_script(state: State) -> bool:
    is_obeyed = Extension.MDX_STATEMENTS in state.syntax.extensions and not state.syntax.is_guess
    return state.is_mdx or is_obeyed or bool(state.imports)


def _parse_import(found: re.Match[str], state: State) -> int | None:
    if state.follows() or state.level:
        return None
    if not _is_script(state) and not (state.syntax.is_guess and _imports_for_page(found[0][:1000], state)):
        return None
    state.imports.append(state.hide(found.end()))
    return found.end()


def _imports_for_page(statement: str, state: State) -> bool:
    """Some sites read `.md` as MDX. Where we must guess, an import counts if the page makes use of it."""
    for module in re.findall(_MODULE, statement):
        if module.startswith(state.syntax.site_modules) or module.endswith((".md", ".mdx")):
            return True
    return any(state.closes_later(_COMPONENT, name) for name in re.findall(_COMPONENT_NAME, statement))


def _parse_export(found: re.Match[str], state: State) -> int | None:
    """An export runs to the first blank line outside brackets."""
    if state.follows() or state.level or not _is_script(state):
        return None
    src, end = state.src, found.start()
    while (code := compiled(_CODE).match(src, end)) and src[end := code.end()] != "\n":
        bracketed = brackets().match(src, end)
        end = bracketed.end() if bracketed else end + 1
    state.imports.append(state.hide(end + 1))
    return end + 1


def _parse_comment(found: re.Match[str], state: State) -> int | None:
    closing = state.search(MDX_COMMENT.closing, found.end())
    if not closing or (state.follows() and state.src[closing.end()] != "\n"):
        return None
    return state.add(HTML, state.line_end(closing.end())).end


IMPORT = Rule(rf"(?:{_IMPORT})++", _parse_import)
EXPORT = Rule(_EXPORT, _parse_export)
COMMENT = Rule(MDX_COMMENT.opening, _parse_comment, r"\{ *+/\*")
