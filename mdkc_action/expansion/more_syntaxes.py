"""Finds the includes that are written as links, as tags, or as an empty code fence that names a file."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from textwrap import dedent

from mdkc_action.expansion.directive import Directive, Includer, NoPartError, line_ranges, region
from mdkc_action.markdown.source import is_markdown
from mdkc_action.markdown.state import State
from mdkc_action.markdown.tags import read_arguments

# Few pages have any of these, so they are compiled when one does.
_ALERT = (
    r"(?i)\[!(?:include|code(?:-(?P<language>[-\w#+]++))?) ?\[[^]\n]*+\]"
    r"""\((?P<name>[^\s()#?]++)(?P<part>[#?][^\s()]*+)?(?: ["'][^\n()]*+)?\)\]"""
    r"|:::code (?P<arguments>[^\n]{1,999}?):::"
)
_AT_CODE = r"@\[code(?:\{(?P<lines>[-0-9, ]++)\})? ?(?P<language>\w*+)[^]\n]*+\]\((?P<name>[^\s()]++)\)"
_PERCENT_INCLUDE = r"""\{% *+include ++["'](?P<name>[^"'\n]++)["'] *+%\}"""
_PARTIAL = r"""\{% *+partial ++file=["'](?P<name>[^"'\n]++)["'] *+/?%\}"""
_TAG = r"<include(?P<arguments> [^<>]*+)?>\s*+(?P<name>[^\s<>#]++)(?:#(?P<part>[-\w]++))?\s*+</include>"
_FENCE = (
    r"""(?P<fence>```++)(?P<language>\w*+)[^\n`]{0,200}? file=["']?(?P<name>[^\s"'#]++)(?P<part>#[-L0-9]++)?.*+"""
    r"\n[ \t\n]*+(?P=fence)(?=\n)"
)


def alerts(state: State, includer: Includer) -> Iterator[Directive]:
    """`[!INCLUDE [title](file)]`, `[!code-csharp[](file#region)]` and `:::code source="file":::`."""
    for found in re.finditer(_ALERT, state.src):
        options = read_arguments(found["arguments"] or re.sub(r"[?&]", " ", found["part"] or "").replace("#", "id="))
        name = found["name"] or options.get("source", "")
        is_code = not found[0].lower().startswith("[!include")
        language = (found["language"] or options.get("language", "")) if is_code else None
        part = options.get("range") or options.get("id") or options.get("name") or ""
        yield Directive(*found.span(), name, _paths(name, includer), partial(_part, part), language, apart=True)


def at_code(state: State, includer: Includer) -> Iterator[Directive]:
    """`@[code{1-10} js](file)`."""
    for found in re.finditer(_AT_CODE, state.src):
        name, select = found["name"], partial(_part, found["lines"] or "")
        yield Directive(*found.span(), name, _paths(name, includer), select, found["language"] or _language(name))


def percent_includes(state: State, includer: Includer) -> Iterator[Directive]:
    """`{% include "file" %}`."""
    return _whole_files(_PERCENT_INCLUDE, state, includer)


def partial_tags(state: State, includer: Includer) -> Iterator[Directive]:
    """`{% partial file="file" /%}`."""
    return _whole_files(_PARTIAL, state, includer)


def _whole_files(pattern: str, state: State, includer: Includer) -> Iterator[Directive]:
    for found in re.finditer(pattern, state.src):
        name = found["name"]
        language = None if is_markdown(name) else _language(name)
        yield Directive(*found.span(), name, _paths(name, includer), language=language, apart=True)


def tags(state: State, includer: Includer) -> Iterator[Directive]:
    """`<include>file</include>`."""
    for found in re.finditer(_TAG, state.src):
        name, options = found["name"], read_arguments(found["arguments"] or "")
        language = options.get("lang", None if is_markdown(name) else _language(name))
        paths = includer.under_roots(name) if "cwd" in options.values() else _paths(name, includer)
        yield Directive(*found.span(), name, paths, partial(_part, found["part"] or ""), language, apart=True)


def empty_fences(state: State, includer: Includer) -> Iterator[Directive]:
    """A code block with `file=./name` after its fence, and nothing in it."""
    for found in re.finditer(_FENCE, state.src):
        leaf = state.leaf_at(found.start())
        if leaf and leaf.start > state.src.rfind("\n", 0, found.start()):  # inside a larger block it is an example
            name, select = found["name"], partial(_part, (found["part"] or "")[1:])
            yield Directive(*found.span(), name, _paths(name, includer), select, found["language"], is_block=True)


def _language(name: str) -> str:
    return posixpath.splitext(name)[1][1:]


def _paths(name: str, includer: Includer) -> list[str]:
    if rooted := re.match(r"(?:~|@|<root>|<rootDir>)?/", name):
        return includer.under_roots(name[rooted.end() :])
    return [includer.beside(name)]


def _part(part: str, lines: list[str]) -> list[str]:
    """Choose lines by their numbers, by a region's name, or between comments that hold `<name>` and `</name>`."""
    if not part:
        return lines
    if re.fullmatch(r"[-L0-9, ]+", part):
        chosen = line_ranges(lines, part.replace("L", ""))
    else:
        try:
            chosen = region(lines, part, "region")
        except NoPartError:
            mark = re.compile(rf"</?(?:snippet)?{re.escape(part)}>", re.I)
            marks = [index for index, line in enumerate(lines) if mark.search(line)]
            if len(marks) < 2:
                raise
            chosen = lines[marks[0] + 1 : marks[1]]
    return dedent("\n".join(chosen)).split("\n")
