"""MDX's expressions: conditions, front matter, constants, imported data, and code that is imported as text."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

import orjson

from mdkc_action.components import names
from mdkc_action.errors import DocumentError
from mdkc_action.expansion.directive import Includer
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import whole_characters
from mdkc_action.markdown.state import State
from mdkc_action.markdown.syntax import Extension
from mdkc_action.markdown.tags import brackets, read_literal
from mdkc_action.markdown.withheld import without_texts
from mdkc_action.readers.template_values import UNREADABLE, Opaque, UnresolvedError, as_short_text
from mdkc_action.readers.values import NULL, OTHER_KEYS, UNKNOWN, as_template_values
from mdkc_action.sites.context import Context
from mdkc_action.sites.substitutions import late_value

if TYPE_CHECKING:
    from mdkc_action.sites.page_script import PageScript

MAX_EXPRESSIONS = 5000

_DEFAULT_IMPORT = re.compile(r"""import\s++(\w++)\s++from\s++["']([^"'\n]++)["']""")
_NAMED_FROM_MDX = re.compile(r"""import\s++\{[^{}]*+\}\s++from\s++["']([^"'\n]+\.mdx)["']""")
_OWN_SCRIPT = (
    r"""import\s++([^"']{1,999}?)\s++from\s++["'](?:\.|@site/|[@~]/)(?![^"']*\.(?:astro|mdx?|vue|svelte)["'])"""
)
_OWN_COMPONENT = re.compile(rf"{_OWN_SCRIPT}|export\s++(?:const|function)\s++([A-Z]\w*+)")
_ONE_PATH = re.compile(r"""(?:require|useBaseUrl|withBase)\(["']([^"'\n]++)["']\)(?:\.default)?""")
_RAW = re.compile(r"!*+raw-loader(?:\?[^!]*+)?!(.++)|(.+)\?raw")
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|mp4|webm)\Z", re.I)
_PROPERTY = re.compile(r"\s([-\w:]++)=\Z")
_ONLY_COMMENTS = r"(?:\s|//.*+|/\*(?s:.*?)\*/)++"
_MAY_HIDE_TEXT = r"""(?s)\A(?>.*?(?:&&|\|\||\?|=>)).*?["'`]|<[A-Za-z>]|/[/*]"""
_CHOOSES_MARKUP = r"(?:&&|\|\||\?|=>)[\s(]*+<"
_OWN_TEXT = r"""front[Mm]atter\.[\w.]++|props\.\w++|(?:"[^"]*+"|'[^']*+'|[\s+])++"""


class MdxFiller(Filler):
    """Puts each expression's value between its braces as JSON, which is all that the rewriting of components reads."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.variable)
        self.context = context
        self.own_components: dict[str, bool | None] = {}
        """Whether each of the site's own components prints what it wraps. None if that is in doubt."""

    def choose_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        is_obeyed = Extension.MDX_STATEMENTS in state.syntax.extensions and not state.syntax.is_guess
        return _Expressions(self, state, files).edits(start) if state.is_mdx or state.imports or is_obeyed else []

    def paths_tried(self, name: str, paths: list[str]) -> list[str]:
        aliased = None if name.startswith((".", "/", "@site/")) else self.context.find("module", name)
        return [aliased] if aliased else paths

    def shows_blocks_called(self, name: str, written: str) -> bool:
        return self.own_components.get(name) is not False and super().shows_blocks_called(name, written)

    def may_restrict(self, name: str) -> bool:
        return self.own_components.get(name, True) is None or super().may_restrict(name)

    def given_names(self, is_partial: bool) -> dict[str, Any]:
        """Give the names that the site gives a file's expressions. Some give each property under its own name."""
        properties = {key or OTHER_KEYS: value for key, value in self.properties.items()}
        front = Opaque() if is_partial else self.context.own_front_matter
        return {**self.properties, "props": properties, "frontMatter": front, "frontmatter": front}


class _Expressions:
    """The expressions of one file."""

    def __init__(self, filler: MdxFiller, state: State, files: IncludedFiles) -> None:
        self._filler, self._state, self._src, self._files = filler, state, state.src, files
        self._statements = [state.src[block.start : block.end] for block in state.imports]
        self._header = "".join(self._statements)
        self._defaults = dict(_DEFAULT_IMPORT.findall(self._header))
        self._names = {"frontMatter", "frontmatter", "props", *filler.properties, *re.findall(r"\w+", self._header)}

    def edits(self, start: int) -> list[Edit]:
        self._read_own_components()
        edits: list[Edit] = []
        while found := self._state.search_prose(r"\{", "{", start):
            start = found.end()
            if end := self._end_of(found.start()):
                start = end
                if (text := self._text(found.start(), end)) is not None:
                    edits.append(Edit(found.start(), end, text))
                if len(edits) > MAX_EXPRESSIONS or not self._files.count_chars(len(text or "")):
                    raise DocumentError(
                        f"it has over {MAX_EXPRESSIONS:,} expressions, or they make too much. Divide it"
                    )
        return edits

    def _read_own_components(self) -> None:
        declared = " ".join(map("".join, _OWN_COMPONENT.findall(self._header)))
        for name in re.findall(r"\b[A-Z]\w*+", declared):
            is_new = name not in self._filler.own_components and names.plain_name(name) not in names.KNOWN_COMPONENTS
            if is_new and f"</{name}>" in self._src:
                self._filler.own_components[name] = self._script.prints_children(name)

    def _end_of(self, start: int) -> int | None:
        """The text in JSX may have a lone quote or parenthesis, so there only braces are counted."""
        found = brackets().match(self._src, start)
        head = found[0] if found else self._src[start : start + 500]
        if ("<" in head and re.search(_CHOOSES_MARKUP, head)) or head[1:].lstrip().startswith("//"):
            return self._closing_braces.get(start) or (found.end() if found else None)
        return found.end() if found else None

    @cached_property
    def _closing_braces(self) -> dict[int, int]:
        ends, opened = {}, []
        for brace in re.finditer(r"""\\.|\{(?:["'][{}]+["']\})?|\}""", self._src):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                ends[opened.pop()] = brace.end()
        return ends

    def _text(self, start: int, end: int) -> str | None:
        """Give what stands in an expression's place, or None to leave it."""
        code = self._src[start + 1 : end - 1].strip()
        if code.startswith(("#", "%")) or (code.startswith("/*") and code.endswith("*/") and code.count("*/") == 1):
            return None
        if self._src[start - 1] == "=" and (key := _PROPERTY.search(self._src, max(start - 100, 0), start)):
            value = None if read_literal(code) is not None else self._property(key[1].lower(), code, start)
            text = None if value is None else _in_braces(value)
        else:
            text = None if isinstance(read_literal(code), str) else self._content(code, start)
        if text:
            self._filler.filled.append(f"{{{without_texts(code)}}}")
        return text

    def _content(self, code: str, offset: int) -> str | None:
        if re.fullmatch(_ONLY_COMMENTS, code) or code in ("true", "false", "null", "undefined"):
            return ""
        may_hide_text = re.search(_MAY_HIDE_TEXT, code)
        try:
            value = self._file_named(code) or (
                self._script.value(code) if may_hide_text or self._is_ours(code) else UNKNOWN
            )
        except SyntaxError:
            value, may_hide_text = UNKNOWN, re.search(_CHOOSES_MARKUP, code)
        if value is None or value is NULL or isinstance(value, bool):
            return ""
        if isinstance(value, str | int | float) and (isinstance(value, str) or "e" not in str(value)):
            return late_value(_in_braces(as_short_text(value)), self._state, offset)
        if value is not UNKNOWN and (markup := self._script.markup(value)) is not None:
            return markup
        if not may_hide_text:
            return None
        self._filler.withhold(f"{{{without_texts(code)}}}", self._script.unresolved(code))
        return ""

    def _property(self, key: str, code: str, offset: int) -> Any:
        """Give a property's value if the component prints it or is hidden by it, and otherwise None."""
        from mdkc_action.components.properties import prints_property

        if key in ("hidden", *names.CONDITIONS):
            try:
                return self._script.holds(code)
            except UnresolvedError as error:
                self._filler.withhold(f"{key}={{{without_texts(code)}}}", error)
                return key == "hidden"
        if key in ("style", "class", "classname"):
            return code if re.search("hid|none|invisible|opacity", code) else None
        tags = re.findall(r"<([A-Za-z][\w.]*+)", self._src[max(offset - 2000, 0) : offset])
        is_printed = bool(tags) and prints_property(tags[-1], key)
        if file := self._file_named(code, may_read=is_printed or key == "code"):
            return file
        if not self._is_written_here(code) and not (is_printed and (code[:1] in "[{" or self._is_ours(code))):
            return None
        try:
            value = as_template_values(self._script.value(code))
        except (SyntaxError, RecursionError):
            return None
        return value if isinstance(value, str | int | float) or (is_printed and value != UNREADABLE) else None

    def _is_written_here(self, code: str) -> bool:
        """Say whether an expression is text that the page itself has, in quotes or in one of its constants."""
        constant = rf"""\bconst {re.escape(code)} = (?:`[^`$]*+`|"[^"]*+"|'[^']*+');?\n"""
        return bool(re.fullmatch(_OWN_TEXT, code) or (code.isidentifier() and re.search(constant, self._header)))

    def _is_ours(self, code: str) -> bool:
        """Say whether an expression has something that the page can tell, and so is worth parsing."""
        return code.startswith(("`", "'", '"')) or not self._names.isdisjoint(re.findall(r"\w+", code))

    def _file_named(self, code: str, may_read: bool = True) -> str | None:
        """Give the text of a file that is imported as text, or the path of a picture."""
        path = _ONE_PATH.fullmatch(code)
        module = path[1] if path else self._defaults.get(code, "")
        if raw := _RAW.fullmatch(module):
            return self._text_of(raw[1] or raw[2]) if may_read else None
        return module if path or _PICTURE.search(module) else None

    def _text_of(self, module: str) -> str | None:
        includer = Includer(self._files.trail[-1], self._state.syntax.docs_dir)
        text = self._files.include(module, self._filler.paths_tried(module, includer.module_paths(module)))
        return None if text is None else text + "\n"

    @cached_property
    def _script(self) -> "PageScript":
        from mdkc_action.sites.page_script import PageScript

        statements = list(self._statements)
        for module in _NAMED_FROM_MDX.findall(self._header):
            snippet = parse_blocks(self._text_of(module) or "\n", self._state.syntax, is_mdx=True)
            statements += [snippet.src[block.start : block.end] for block in snippet.imports]
        given = self._filler.given_names(is_partial=len(self._files.trail) > 1)
        return PageScript(self._filler.context, self._files, statements, given)


def _in_braces(value: Any) -> str:
    return f"{{{orjson.dumps(whole_characters(value) if isinstance(value, str) else value).decode()}}}"
