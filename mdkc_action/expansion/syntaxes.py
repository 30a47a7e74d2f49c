"""Finds the include directives of a page, in each syntax that its site obeys."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from textwrap import dedent
from typing import Any

from mdkc_action.expansion import more_syntaxes
from mdkc_action.expansion.directive import (
    Directive,
    Includer,
    NoPartError,
    line_range,
    line_ranges,
    region,
    without_marks,
)
from mdkc_action.markdown.block import HEADING
from mdkc_action.markdown.headings import name_headings
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension, Syntax
from mdkc_action.markdown.tags import read_literal
from mdkc_action.readers.template_values import Opaque

# Few pages have any of these, so they are compiled when one does.
_SNIPPET = (
    r"""(?m)^[ \t>]*+(?P<all>-++8<-++(?: ++(?P<quote>["'])(?P<name>.+?)(?P=quote)"""
    r"|(?P<names>(?:\n(?![ \t>]*+-++8<).*+){1,200}+)\n[ \t>]*+-++8<-++))$"
)
_SNIPPET_PART = r"(?P<file>.*?)(?::(?P<section>[A-Za-z][-\w]*+)|:(?P<lines>(?:[0-9]{0,9}:?[0-9]{0,9},?){1,50}+))?"
_BRACES = r"\{(?<!\\\{)\{ *+#(include|rustdoc_include|playground) ++([^\s:{}]++):?([^\s{}]*+)[^{}\n]*+\}\}"
_LINE_NUMBERS = r"([0-9]{0,9})(:?)([0-9]{0,9})"
_FILE = r"(?P<name>[^\s#{<>]+?)(?:#(?P<region>[-\w]+?))?"
_COMMENT = rf"<!-- *+@include: *+{_FILE}(?:\{{(?P<first>[0-9]{{0,9}}),(?P<last>[0-9]{{0,9}})\}})? *+-->"
_ARROWS = rf"(?m)^[ \t]*+(?P<all><<< *+{_FILE}(?: ?\{{[-0-9, ]*+(?P<language>\w*+)[^{{}}\n]*+\}})?(?P<title> \[.*\])?)$"
_MYST = (
    r"(?m)^[ \t]*+(?P<all>(?P<fence>```++|~~~++|:::++) ?\{(?P<literal>literal)?include\} ++(?P<name>.++)"
    r"(?P<options>(?:\n[ \t]*+(?::?[-\w]++:.*+|---)?(?=\n))*+)\n[ \t]*+(?P=fence))$"
)
_OPTION = r"""\n[ \t]*+:?([-\w]++): *+(["']?)(.*)\2"""
_NUMBER = r"-?[0-9]{1,9}"
_IMPORT = re.compile(
    r"""import\s++(?:(\w++)|\{\s*+(?:default|Content)\s++as\s++(\w++)|\{\s*+(Content)\b)[^"']*+["']([^"'\n]+\.mdx?)["']"""
)
_IMPORTED_MARKDOWN = re.compile(r"""\.mdx?["']""")
_SHORTCODE = re.compile(r"\{\{[<%]")
_MARKDOWN_NAME = re.compile(r"\.m(?:d|arkdown)", re.I)
_PROPERTY = r"""\s(?:(\w++)(?:="([^"]*+)"|='([^']*+)'|=\{([^{}]*+)\})?|\{[^{}]*+\})"""
_IN_MDX = Extension.TAG_INCLUDES | Extension.FENCE_INCLUDES
_USE = r"""<([A-Z]\w*+)(?:\s(?:[^<>"{]++|"[^"]*+"|\{[^{}]*+\})*+)?(?:(?<=/)>|/>|>\s*+</\1>)"""


def find_directives(state: State, includer: Includer) -> Iterator[Directive]:
    for extension, find, signs in _SYNTAXES:
        is_obeyed = extension in state.syntax.extensions and (not state.is_mdx or extension in _IN_MDX)
        if is_obeyed and any(sign in state.src for sign in signs):
            yield from find(state, includer)
    if any(state.src.find(".md", block.start, block.end) > 0 for block in state.imports):
        yield from _partials(state, includer)


def may_include_markdown(text: str) -> bool:
    """Say quickly whether a text is worth parsing for its includes of Markdown files."""
    if _SHORTCODE.search(text) or _IMPORTED_MARKDOWN.search(text):
        return True
    signs = ("{%", "{!", *(sign for _, _, signs in _SYNTAXES for sign in signs))
    return bool(_MARKDOWN_NAME.search(text)) and any(sign in text for sign in signs)


def _snippets(state: State, includer: Includer) -> Iterator[Directive]:
    """`--8<-- "file:section"`, or file names between two `--8<--` lines."""
    for found in re.finditer(_SNIPPET, state.src):
        names = [name.strip(" \t>") for name in (found["name"] or found["names"]).split("\n")]
        start, end = found.span("all")
        for name in names:
            if name and not name.startswith(";") and (part := re.fullmatch(_SNIPPET_PART, name[:1000])):
                candidates = _snippet_paths(part["file"], includer, state.syntax.snippet_folders)
                yield Directive(start, end, part["file"], candidates, partial(_snippet_part, part), in_code=True)


def _snippet_paths(name: str, includer: Includer, folders: tuple[str, ...] | None) -> list[str]:
    if folders is None:
        return [*includer.under_roots(name), includer.beside(name)]
    return [posixpath.join(folder, name) for folder in folders]


def _snippet_part(part: re.Match[str], lines: list[str]) -> list[str]:
    if part["section"]:
        lines = dedent("\n".join(region(lines, part["section"], "--8<-- ["))).split("\n")
    elif part["lines"]:
        ranges = [span.partition(":") for span in part["lines"].split(",") if span]
        lines = [line for first, _, last in ranges for line in line_range(lines, first[:9], last.partition(":")[0][:9])]
    return without_marks(lines, "--8<-- [")


def _braces(state: State, includer: Includer) -> Iterator[Directive]:
    """`{{#include file:part}}`, and its two variants for Rust code."""
    for found in re.finditer(_BRACES, state.src):
        kind, name, part = found.groups()
        language = "rust" if kind == "playground" else None
        yield Directive(
            *found.span(), name, [includer.beside(name)], partial(_braces_part, part), language, in_code=True
        )


def _braces_part(part: str, lines: list[str]) -> list[str]:
    if numbers := re.fullmatch(_LINE_NUMBERS, part):
        return line_range(lines, numbers[1], numbers[3] if numbers[2] else numbers[1])
    return without_marks(region(lines, part, "ANCHOR"), "ANCHOR")


def _comments(state: State, includer: Includer) -> Iterator[Directive]:
    """`<!--@include: file-->`."""
    for found in re.finditer(_COMMENT, state.src):
        name, select = found["name"], partial(_comment_part, found, state.syntax)
        yield Directive(*found.span(), name, _root_or_beside(name, includer), select)


def _arrows(state: State, includer: Includer) -> Iterator[Directive]:
    """`<<< file`."""
    for found in re.finditer(_ARROWS, state.src):
        name = found["name"]
        if "." in name or "/" in name:
            language = (found["language"] or posixpath.splitext(name)[1][1:]) + (found["title"] or "")
            yield Directive(
                *found.span("all"), name, _root_or_beside(name, includer), partial(_arrows_part, found), language
            )


def _root_or_beside(name: str, includer: Includer) -> list[str]:
    return includer.under_roots(name[1:]) if name.startswith("@") else [includer.beside(name)]


def _arrows_part(found: re.Match[str], lines: list[str]) -> list[str]:
    if not found["region"]:
        return lines
    return dedent("\n".join(without_marks(region(lines, found["region"], "region"), "#"))).split("\n")


def _comment_part(found: re.Match[str], syntax: Syntax, lines: list[str]) -> list[str]:
    if name := found["region"]:
        try:
            lines = region(lines, name, "region")
        except NoPartError:
            lines = _section(lines, name, syntax)
    return line_range(lines, found["first"], found["last"])


def _section(lines: list[str], anchor: str, syntax: Syntax) -> list[str]:
    """What stands under the heading with this anchor."""
    state = parse_blocks("\n".join([*lines, ""]), syntax)
    name_headings(state.blocks, state.src, syntax._replace(anchors=syntax.include_anchors or syntax.anchors), ())
    headings = [block for block in state.blocks if block.kind == HEADING]
    for index, heading in enumerate(headings):
        if heading.anchor == anchor:
            end = next((later.start for later in headings[index + 1 :] if later.level <= heading.level), None)
            return state.src[heading.end : end].strip("\n").split("\n")
    raise NoPartError(anchor)


def _myst(state: State, includer: Includer) -> Iterator[Directive]:
    """MyST's `include` and `literalinclude` directives."""
    for found in re.finditer(_MYST, state.src):
        # The directive is itself a code block to the parser. Inside a larger one it is an example.
        leaf = state.leaf_at(found.start("all"))
        if not leaf or leaf.start != found.start():
            continue
        name, options = found["name"], {key: value for key, _, value in re.findall(_OPTION, found["options"])}
        is_code = found["literal"] or "literal" in options or "code" in options or name.endswith(".rst")
        yield Directive(
            *found.span("all"),
            name,
            includer.under_roots(name) if name.startswith("/") else [includer.beside(name)],
            partial(_myst_part, options, state.syntax),
            options.get("language", options.get("code", "")) if is_code else None,
            apart=True,
            is_block=True,
        )


def _myst_part(options: dict[str, str], syntax: Syntax, lines: list[str]) -> list[str]:
    numbers = {key: int(value) for key, value in options.items() if re.fullmatch(_NUMBER, value)}
    lines = lines[numbers.get("start-line") : numbers.get("end-line")]
    for key, skip in (("start-after", 1), ("start-at", 0)):
        if key in options:
            lines = lines[_line_with(options[key], lines) + skip :]
    for key, keep in (("end-before", 0), ("end-at", 1)):
        if key in options:
            lines = lines[: _line_with(options[key], lines) + keep]
    if "lines" in options:
        lines = line_ranges(lines, options["lines"])
    offset = numbers.get("heading-offset", 0)
    return _lower_headings(lines, offset, syntax) if offset > 0 else lines


def _line_with(text: str, lines: list[str]) -> int:
    for index, line in enumerate(lines):
        if text in line:
            return index
    raise NoPartError(text)


def _lower_headings(lines: list[str], offset: int, syntax: Syntax) -> list[str]:
    state = parse_blocks("\n".join([*lines, ""]), syntax)
    pieces: list[str] = []
    position = 0
    for block in state.blocks:
        if block.kind == HEADING:
            pieces += state.src[position : block.start], f"{'#' * min(block.level + offset, 6)} {block.title}\n"
            position = block.end
    return "".join([*pieces, state.src[position:]]).split("\n")[:-1]


def _partials(state: State, includer: Includer) -> Iterator[Directive]:
    """A Markdown file that MDX imports, and then uses as a component."""
    src = state.src
    files = {
        found[1] or found[2] or found[3]: found[4]
        for block in state.imports
        for found in _IMPORT.finditer(src, block.start, block.end)
    }
    for use in re.finditer(_USE, src):
        if name := files.get(use[1]):
            properties = dict(map(_property, re.finditer(_PROPERTY, use[0])))
            yield Directive(*use.span(), name, module_paths(name, includer), apart=True, properties=properties)


def _property(found: re.Match[str]) -> tuple[str, Any]:
    """Give the name and the value of a property. A spread has no name, since it may set any."""
    name, double, single, expression = found.groups()
    if name and expression is None:
        return name, next((text for text in (double, single) if text is not None), True)
    literal = read_literal(expression) if name else None
    return name or "", Opaque() if literal is None else literal


def module_paths(name: str, includer: Includer) -> list[str]:
    name = re.sub(r"\\(.)", r"\1", name)  # a formatter that reads the import as Markdown writes `./\_part.md`
    alias, _, rest = name.partition("/")
    if alias in (".", ".."):
        return [includer.beside(name)]
    if alias in ("~", "@"):  # the usual aliases for `src`
        return includer.under_roots(f"src/{rest}")
    return includer.under_roots(rest if alias == "@site" else name)


# Each syntax, the function that finds its directives, and text without which a page has none of them.
_SYNTAXES = (
    (Extension.SNIPPET_INCLUDES, _snippets, ("8<-",)),
    (Extension.BRACE_INCLUDES, _braces, ("{{#", "{{ #")),
    (Extension.COMMENT_INCLUDES, _comments, ("@include:",)),
    (Extension.ARROW_INCLUDES, _arrows, ("<<<",)),
    (Extension.MYST_INCLUDES, _myst, ("include}",)),
    (Extension.ALERT_INCLUDES, more_syntaxes.alerts, ("[!INCLUDE", "[!include", "[!Include", "[!code-", ":::code ")),
    (Extension.AT_CODE_INCLUDES, more_syntaxes.at_code, ("@[code",)),
    (Extension.PERCENT_INCLUDES, more_syntaxes.percent_includes, ("{% include",)),
    (Extension.PARTIAL_TAGS, more_syntaxes.partial_tags, ("{% partial",)),
    (Extension.TAG_INCLUDES, more_syntaxes.tags, ("<include",)),
    (Extension.FENCE_INCLUDES, more_syntaxes.empty_fences, (" file=",)),
)
