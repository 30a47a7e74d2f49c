"""Reads the include directives of each syntax."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from mdkc_action.expansion import file_parts as parts
from mdkc_action.expansion.directive import Directive, Includer
from mdkc_action.markdown.source import is_markdown
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension
from mdkc_action.markdown.tags import read_arguments
from mdkc_action.readers.template_values import Opaque

_SNIPPET = (
    r"""(?m)^[ \t>]*+(?P<all>-++8<-++(?: ++(?P<quote>["'])(?P<name>.+?)(?P=quote)"""
    r"|(?P<names>(?:\n(?![ \t>]*+-++8<).*+){1,200}+)\n[ \t>]*+-++8<-++))$"
)
_SNIPPET_PART = r"(?P<file>.*?)(?::(?P<section>[A-Za-z][-\w]*+)|:(?P<lines>(?:[0-9]{0,9}:?[0-9]{0,9},?){1,50}+))?"
_BRACES = r"\{(?<!\\\{)\{ *+#(include|rustdoc_include|playground) ++([^\s:{}]++):?([^\s{}]*+)[^{}\n]*+\}\}"
_FILE = r"(?P<name>[^\s#{<>]+?)(?:#(?P<region>[-\w]+?))?"
_COMMENT = rf"<!-- *+@include: *+{_FILE}(?:\{{(?P<lines>[0-9]{{0,9}},[0-9]{{0,9}})\}})? *+-->"
_ARROWS = rf"(?m)^[ \t]*+(?P<all><<< *+{_FILE}(?: ?\{{[-0-9, ]*+(?P<language>\w*+)[^{{}}\n]*+\}})?(?P<title> \[.*\])?)$"
_MYST = (
    r"(?m)^[ \t]*+(?P<all>(?P<fence>```++|~~~++|:::++) ?\{(?P<literal>literal)?include\} ++(?P<name>.++)"
    r"(?P<options>(?:\n[ \t]*+(?::?[-\w]++:.*+|---)?(?=\n))*+)\n[ \t]*+(?P=fence))$"
)
_MYST_OPTION = r"""\n[ \t]*+:?([-\w]++): *+(["']?)(.*)\2"""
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
_IMPORT = (
    r"import\s++(?:(\w++)|\{\s*+(?:default|Content)\s++as\s++(\w++)|\{\s*+(Content)\b)"
    r"""[^"']*+["']([^"'\n]+\.mdx?)["']"""
)


def read_directives(extensions: Iterable[Extension], state: State, includer: Includer) -> Iterator[Directive]:
    for extension in extensions:
        pattern, read = _SYNTAXES[extension]
        for found in re.finditer(pattern, state.src):
            yield from read(found, state, includer)
    yield from _partials(state, includer)


def _snippets(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `--8<-- "file:section"`, or file names between two `--8<--` lines."""
    folders = state.syntax.snippet_folders
    for line in (found["name"] or found["names"]).split("\n"):
        written = line.strip(" \t>")
        if written and not written.startswith(";") and (part := re.fullmatch(_SNIPPET_PART, written[:1000])):
            name = part["file"]
            paths = [posixpath.join(folder, name) for folder in folders or ()]
            paths = [*includer.under_roots(name), includer.beside(name)] if folders is None else paths
            yield Directive(*found.span("all"), name, paths, partial(_snippet_part, part), works_in_code=True)


def _snippet_part(part: re.Match[str], lines: list[str]) -> list[str]:
    if part["section"]:
        lines = parts.dedented(parts.region(part["section"], "--8<-- [", lines))
    elif part["lines"]:  # one number alone is where a range starts
        ranges = [span.replace(":", "-") if ":" in span else f"{span}-" for span in part["lines"].split(",") if span]
        lines = parts.numbered(",".join(ranges), lines)
    return parts.without_marks("--8<-- [", lines)


def _braces(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `{{#include file:part}}`, and its two variants for Rust code."""
    kind, name, part = found.groups()
    language = "rust" if kind == "playground" else None
    select = partial(_braces_part, part)
    yield Directive(*found.span(), name, [includer.beside(name)], select, language, works_in_code=True)


def _braces_part(part: str, lines: list[str]) -> list[str]:
    if re.fullmatch(r"[0-9]{0,9}:?[0-9]{0,9}", part):
        return parts.numbered(part.replace(":", "-"), lines)
    return parts.without_marks("ANCHOR", parts.region(part, "ANCHOR", lines))


def _comment(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `<!--@include: file-->`."""

    def select(lines: list[str]) -> list[str]:
        lines = parts.region_or_section(found["region"], state.syntax, lines) if found["region"] else lines
        return parts.numbered((found["lines"] or "").replace(",", "-"), lines)

    yield Directive(*found.span(), found["name"], _root_or_beside(found["name"], includer), select)


def _arrows(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `<<< file`."""

    def select(lines: list[str]) -> list[str]:
        return parts.dedented(parts.without_marks("#", parts.region(found["region"], "region", lines)))

    name = found["name"]
    if "." in name or "/" in name:
        language, paths = (
            (found["language"] or _language(name)) + (found["title"] or ""),
            _root_or_beside(name, includer),
        )
        yield Directive(*found.span("all"), name, paths, select if found["region"] else list, language)


def _myst(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read MyST's `include` and `literalinclude`."""
    name, options = found["name"], {key: value for key, _, value in re.findall(_MYST_OPTION, found["options"])}
    is_code = found["literal"] or "literal" in options or "code" in options or name.endswith(".rst")
    language = options.get("language", options.get("code", "")) if is_code else None
    paths = includer.under_roots(name) if name.startswith("/") else [includer.beside(name)]
    if _opens_a_block(found.start("all"), state):
        select = partial(parts.by_myst_options, options, state.syntax)
        yield Directive(*found.span("all"), name, paths, select, language, makes_blocks=True, is_fence=True)


def _alert(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `[!INCLUDE [title](file)]`, `[!code-csharp[](file#region)]` and `:::code source="file":::`."""
    options = read_arguments(found["arguments"] or re.sub(r"[?&]", " ", found["part"] or "").replace("#", "id="))
    name = found["name"] or options.get("source", "")
    is_code = not found[0].lower().startswith("[!include")
    language = (found["language"] or options.get("language", "")) if is_code else None
    select = partial(parts.numbered_or_named, options.get("range") or options.get("id") or options.get("name") or "")
    yield Directive(*found.span(), name, _paths(name, includer), select, language, makes_blocks=True)


def _at_code(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `@[code{1-10} js](file)`."""
    name, select = found["name"], partial(parts.numbered_or_named, found["lines"] or "")
    yield Directive(*found.span(), name, _paths(name, includer), select, found["language"] or _language(name))


def _tag(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read `<include>file</include>`, `{% include "file" %}` and `{% partial file="file" /%}`."""
    name, options = found["name"], read_arguments(found.groupdict().get("arguments") or "")
    language = options.get("lang", None if is_markdown(name) else _language(name))
    paths = includer.under_roots(name) if "cwd" in options.values() else _paths(name, includer)
    select = partial(parts.numbered_or_named, found.groupdict().get("part") or "")
    yield Directive(*found.span(), name, paths, select, language, makes_blocks=True)


def _empty_fence(found: re.Match[str], state: State, includer: Includer) -> Iterator[Directive]:
    """Read a code block with `file=./name` after its fence, and nothing in it."""
    name, select = found["name"], partial(parts.numbered_or_named, (found["part"] or "")[1:])
    if _opens_a_block(found.start(), state):
        yield Directive(*found.span(), name, _paths(name, includer), select, found["language"], is_fence=True)


def _partials(state: State, includer: Includer) -> Iterator[Directive]:
    """Find where a Markdown file that MDX imports is used as a component."""
    imports = [found for block in state.imports for found in re.findall(_IMPORT, state.src[block.start : block.end])]
    files = {"".join(found[:3]): found[3] for found in imports}
    for use in re.finditer(r"<([A-Z]\w*+)", state.src) if files else ():
        if (name := files.get(use[1])) and (tag := state.tag_at(use.start())):
            closing = re.compile(rf"\s*+</{tag.name}>").match(state.src, tag.end)
            properties = {key: Opaque() if value is None else value for key, value in tag.properties.items()}
            if tag.is_empty or closing:
                end = closing.end() if closing and not tag.is_empty else tag.end
                yield Directive(
                    tag.start, end, name, includer.module_paths(name), makes_blocks=True, properties=properties
                )


def _opens_a_block(offset: int, state: State) -> bool:
    """Such a directive is a code block to the parser. Inside a larger one it is an example."""
    leaf = state.leaf_at(offset)
    return bool(leaf and leaf.start > state.src.rfind("\n", 0, offset))


def _language(name: str) -> str:
    return posixpath.splitext(name)[1][1:]


def _root_or_beside(name: str, includer: Includer) -> list[str]:
    return includer.under_roots(name[1:]) if name.startswith("@") else [includer.beside(name)]


def _paths(name: str, includer: Includer) -> list[str]:
    if rooted := re.match(r"(?:~|@|<root>|<rootDir>)?/", name):
        return includer.under_roots(name[rooted.end() :])
    return [includer.beside(name)]


_SYNTAXES: dict[Extension, tuple[str, Callable[[re.Match[str], State, Includer], Iterator[Directive]]]] = {
    Extension.SNIPPET_INCLUDES: (_SNIPPET, _snippets),
    Extension.BRACE_INCLUDES: (_BRACES, _braces),
    Extension.COMMENT_INCLUDES: (_COMMENT, _comment),
    Extension.ARROW_INCLUDES: (_ARROWS, _arrows),
    Extension.MYST_INCLUDES: (_MYST, _myst),
    Extension.ALERT_INCLUDES: (_ALERT, _alert),
    Extension.AT_CODE_INCLUDES: (_AT_CODE, _at_code),
    Extension.PERCENT_INCLUDES: (_PERCENT_INCLUDE, _tag),
    Extension.PARTIAL_TAGS: (_PARTIAL, _tag),
    Extension.TAG_INCLUDES: (_TAG, _tag),
    Extension.FENCE_INCLUDES: (_FENCE, _empty_fence),
}
