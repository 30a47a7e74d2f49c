"""MDX: imports, exports and comments. Its components are tags, which `html.py` reads."""

import re
from functools import cache

from mdkc_action.markdown.block import HTML
from mdkc_action.markdown.state import Rule, State
from mdkc_action.markdown.syntax import Extension

_TEMPLATE = r"`(?:[^`\\]++|\\[\s\S])*+`"
_STRING = r""""(?:[^"\\\n]++|\\.)*+"|(?<!\w)'(?:[^'\\\n]++|\\.)*+'"""
_IMPORT = r"""import\s++(?:[\w$,*{} \t]++|\n(?=[ \t}]))*+["'][^"'\n]++["'].*+\n"""
_EXPORT = r"export (?:(?:const|let|var) [\w${\[]|default |(?:async )?function[ *]|class \w|[{*])"
_CODE = re.compile(rf"(?:[^\n{{(\[`]++|\n(?!\n|\Z)|{_TEMPLATE}|`)*+")
_COMMENT_END = re.compile(r"\*/\s*+\}")
_MODULE = re.compile(r"""["']([^"'\n]++)["']""")
_COMPONENT_NAME = re.compile(r"\b[A-Z]\w*+(?=.*\bfrom\b)", re.S)
_COMPONENT = re.compile(r"<([A-Z]\w*+)")


@cache
def brackets() -> re.Pattern[str]:
    """JavaScript from a bracket to its partner. The bound on depth also bounds the search from one that has none."""
    pattern = ""
    for _ in range(12):
        inner = f"|{pattern}" if pattern else ""
        pattern = rf"""[{{(\[](?:[^][{{}}()`"']++|{_TEMPLATE}|{_STRING}|["']{inner})*+[]}})]"""
    return re.compile(pattern)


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
    for module in _MODULE.findall(statement):
        if module.startswith(state.syntax.site_modules) or module.endswith((".md", ".mdx")):
            return True
    return any(state.closes_later(_COMPONENT, name) for name in _COMPONENT_NAME.findall(statement))


def _parse_export(found: re.Match[str], state: State) -> int | None:
    """An export runs to the first blank line outside brackets."""
    if state.follows() or state.level or not _is_script(state):
        return None
    src, end = state.src, found.start()
    while (code := _CODE.match(src, end)) and src[end := code.end()] != "\n":
        bracketed = brackets().match(src, end)
        end = bracketed.end() if bracketed else end + 1
    state.imports.append(state.hide(end + 1))
    return end + 1


def _parse_comment(found: re.Match[str], state: State) -> int | None:
    closing = state.search(_COMMENT_END, found.end())
    if not closing or (state.follows() and state.src[closing.end()] != "\n"):
        return None
    return state.add(HTML, state.find_line_end_at(closing.end())).end


IMPORT = Rule(rf"(?:{_IMPORT})++", _parse_import)
EXPORT = Rule(_EXPORT, _parse_export)
COMMENT = Rule(r"\{\s*+/\*", _parse_comment, r"\{ *+/\*")
