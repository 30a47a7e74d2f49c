"""Hugo's shortcodes that give a value, a link, code or another file's text. The others are read as components."""

import posixpath
import re
from functools import cache, cached_property, partial
from typing import Any

from mdkc_action.components.names import is_known_component
from mdkc_action.errors import DocumentError
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler, TextPass
from mdkc_action.markdown.edits import Edit, apply_edits, line_before, margin_of
from mdkc_action.markdown.headings import NO_ANCHOR
from mdkc_action.markdown.invisibility import hides
from mdkc_action.markdown.source import fenced, is_markdown
from mdkc_action.markdown.tags import Tag, pair_brace_tags, read_tag
from mdkc_action.readers.files import join
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.template_values import ABSENT, UnresolvedError, as_short_text, find, known
from mdkc_action.readers.values import with_lower_keys
from mdkc_action.sites.context import Context
from mdkc_action.sites.generators.hugo.go_templates import find_printing

_START = re.compile(r"\{\{[<%](?P<escaped>/\*)?")
_ESCAPE_END = re.compile(r"\*/(?=[>%]\}\})")
_ACTION = re.compile(r"(?:(?<!\s)\s*+\{\{-|\{\{)\s*+((?:[^{}]|\{(?!\{)|\}(?!\}))*?)\s*+(?:-\}\}\s*+|\}\})")
_READS_A_FILE = re.compile(r"\b(?:readFile|ReadFile|RenderShortcodes)\b|\bGetPage\b(?=(?s:.*)\.(?:Raw)?Content\b)")
_INNER = re.compile(r"\.Inner(?:Deindent)?\b")
_FILE_CONTENT = re.compile(r"\b(?:readFile|ReadFile|RenderShortcodes|(?:Raw)?Content)\b")
_OPENED_BY_READERS = re.compile(r"(?i)click|<button|<script|<details|<label|toggle|\bx-")
_FOLDER_IN_TEMPLATE = re.compile(r'"/?([-\w./]*[-\w])/(?:%s[.\w]*+)?"')
_PLAIN_FILTERS = re.compile(r"(?:\s*+\|\s*+(?:safeHTML|safeURL|markdownify))++\Z")
_PARAMETER = re.compile(
    r"\$?(?:\.Page)?(?:(?P<site>\.Site|site))?\.Params?(?:\.(?P<keys>[\w.]++)| \"(?P<name>[\w.]++)\")"
)
_ARGUMENT = re.compile(r'\$?\.Get (?:([0-9])|"([-\w]++)")')
_THEME_INCLUDES = ("include", "readfile", "read-file", "include-file", "include-code")
_USUAL_FOLDERS = ("", "_includes", "includes")


class HugoFiller(Filler):
    def __init__(self, context: Context) -> None:
        super().__init__(context.variable)
        self._context = context

    @cached_property
    def _front(self) -> Any:
        return with_lower_keys(self._context.own_front_matter)

    def text_passes(self) -> list[TextPass]:
        return [self.fill_text]

    def may_restrict(self, name: str) -> bool:
        """Where the site has a shortcode's template, that has already decided."""
        return super().may_restrict(name) and not self._context.find("shortcode", name)

    def fill_text(self, text: str, start: int, files: IncludedFiles) -> list[Edit]:
        edits: list[Edit] = []
        closings = cache(partial(pair_brace_tags, text))
        while found := _START.search(text, start):
            start = found.end()
            if found["escaped"]:
                if not (closing := _ESCAPE_END.search(text, start)):
                    break
                edits += Edit(start - 2, start, ""), Edit(*closing.span(), "")
                start = closing.end()
            elif (tag := read_tag(text, found.start())) and not tag.is_closing:
                try:
                    edit = self._edit(tag, closings().get(tag.start), text, files)
                except UnresolvedError:
                    continue
                except DocumentError as error:
                    files.warn(f"{tag.name} {' '.join(tag.attributes.values())}", error)
                    continue
                if not edit.text or files.count_chars(len(edit.text)):
                    self.filled.append(text[tag.start : tag.end])
                    is_late = text[found.start() + 2] == "<" and re.match("#+ ", line_before(text, tag.start))
                    edits.append(edit._replace(text=edit.text + NO_ANCHOR) if is_late else edit)
                    start = edit.end
        return edits

    def _edit(self, tag: Tag, closing: Tag | None, text: str, files: IncludedFiles) -> Edit:
        first = tag.attributes.get("0", "")
        margin = margin_of(line_before(text, tag.start))
        if tag.name == "param":
            return Edit(tag.start, tag.end, as_short_text(self._parameter(first)))
        if tag.name in ("ref", "relref"):
            return Edit(tag.start, tag.end, self._reference(tag.attributes.get("path", first)))
        if tag.name == "highlight":
            if not closing:
                raise UnresolvedError
            inner = text[tag.end : closing.start]
            with files.inside(f"{files.trail[-1]}:{tag.start}"):
                code = apply_edits(inner, self.fill_text(inner, 0, files)).strip("\n").rstrip()
            opening, *_, fence = fenced([code], first)
            return Edit(tag.start, closing.end, f"{opening}\n{code}\n{margin}{fence}" if "\n" in inner else f"`{code}`")
        path = self._context.find("shortcode", tag.name)
        template = files.open(tag.name, [path])[1] if path else ""
        if closing and tag.name.endswith(".inline"):  # what it holds is a template, and not text
            self.withhold(text[tag.start : tag.end], UnresolvedError())
            return Edit(tag.start, closing.end, "")
        if closing and path and not self._prints(_INNER, template, tag, text):
            return Edit(tag.start, closing.end, "")
        if _READS_A_FILE.search(template) or (not path and tag.name in _THEME_INCLUDES):
            if path and not self._prints(_FILE_CONTENT, template, tag, text):
                return Edit(tag.start, tag.end, "")
            included = files.at_margin(self._include(tag, template, files), text, tag.start)
            if included is None:
                raise UnresolvedError
            return Edit(tag.start, tag.end, included)
        if not path or is_known_component(tag):
            raise UnresolvedError
        return Edit(tag.start, tag.end, _ACTION.sub(lambda action: self._action(action[1], tag), template).strip())

    def _prints(self, content: re.Pattern[str], template: str, tag: Tag, text: str) -> bool:
        try:
            offset = find_printing(template, content, partial(self._call, text[tag.start : tag.end]))
        except UnresolvedError as error:
            self.withhold(text[tag.start : tag.end], error)
            return False
        is_opened = is_known_component(tag) or _OPENED_BY_READERS.search(template)
        return offset is not None and (bool(is_opened) or not _is_in_hidden_markup(template[:offset]))

    def _call(self, written: str, words: list[Any]) -> Any:
        """Give an argument of the shortcode that is written so, or a parameter of the page or of the site."""
        name, *arguments = words
        if name == ".Get" and len(arguments) == 1:
            return _argument(written, str(arguments[0]).lower())
        if name in ("getenv", "os.Getenv") and len(arguments) == 1:
            return self.variable([str(arguments[0]).lower()])
        found = _PARAMETER.fullmatch(" ".join([name, *(f'"{one}"' for one in arguments)]))
        if not found or not (found["site"] or ".Page" in name):
            raise UnresolvedError
        keys = (found["keys"] or found["name"]).lower().split(".")
        value = ABSENT if found["site"] else self._page_parameter(keys)
        if value is ABSENT and (found["site"] or found["name"]):
            value = self._context.value("value", keys)
        return None if value is ABSENT else value

    def _action(self, action: str, tag: Tag) -> str:
        """Read an action of a shortcode's template that is a comment, a parameter or an argument."""
        action = _PLAIN_FILTERS.sub("", action)
        if action.startswith("/*"):
            return ""
        if found := _PARAMETER.fullmatch(action):
            return as_short_text(self._parameter(found["keys"] or found["name"], is_of_site=bool(found["site"])))
        if found := _ARGUMENT.fullmatch(action):
            return as_short_text(tag.attributes.get(found[1] or found[2].lower()))
        raise UnresolvedError

    def _parameter(self, name: str, is_of_site: bool = False) -> Any:
        keys = name.lower().split(".")
        found = ABSENT if is_of_site else self._page_parameter(keys)
        return self._context.value("value", keys) if found is ABSENT else found

    def _page_parameter(self, keys: list[str]) -> Any:
        for look_up in (partial(find, self._front), partial(self._context.value, "default")):
            for place in (["params", *keys], keys):
                if (found := look_up(place)) is not ABSENT:
                    return known(found)
        return ABSENT

    def _reference(self, target: str) -> str:
        name, mark, fragment = target.partition("#")
        if not name:
            return target
        path = self._context.find("page", name)
        if not path:
            raise UnresolvedError
        return self._context.link_to(path) + mark + fragment

    def _include(self, tag: Tag, template: str, files: IncludedFiles) -> str:
        """The folders that the template names, and the usual ones, say where the file is."""
        name = next((tag.attributes[key] for key in ("0", "file", "path", "page", "src") if key in tag.attributes), "")
        folders = [*_FOLDER_IN_TEMPLATE.findall(template)[:5], *_USUAL_FOLDERS]
        path = name and next(filter(None, (self._context.find("include", join(one, name)) for one in folders)), None)
        if not path:
            raise UnresolvedError

        def fill(path: str, text: str) -> str:
            start = read_front_matter(text).end
            return apply_edits(text, self.fill_text(text, start, files), start)

        language = tag.attributes.get("lang") or tag.attributes.get("language")
        is_code = tag.attributes.get("code") == "true" or (
            not is_markdown(path) and (language or "highlight" in template)
        )
        text = files.include(name, [path], fill if is_markdown(path) and not is_code else None)
        if text is None:
            raise UnresolvedError
        lines = text.strip("\n").split("\n")
        return "\n".join(fenced(lines, language or posixpath.splitext(path)[1][1:]) if is_code else lines)


def _argument(written: str, key: str) -> Any:
    """Hugo reads an argument with no quotes as a flag or a number, if it is one."""
    tag = read_tag(written, 0)
    value = tag.attributes.get(key, "") if tag else ""
    name = r"\s" if key.isdecimal() else rf"\s{re.escape(key)}\s*=\s*"
    if not re.fullmatch(r"true|false|[0-9]{1,9}", value) or re.search(rf'(?i){name}["`]{value}', written):
        return value
    return int(value) if value.isdecimal() else value == "true"


def _is_in_hidden_markup(before: str) -> bool:
    """Say whether the HTML before a place in a template leaves a comment open, or an element that is hidden."""
    if before.rfind("<!--") > before.rfind("-->"):
        return True
    tags = (
        read_tag(before, found.start()) for found in re.finditer(r"<(?:div|span|p|section|aside) [^<>{]*+>", before)
    )
    return any(tag and hides(tag.attributes) and before.find(f"</{tag.name}", tag.end) < 0 for tag in tags)
