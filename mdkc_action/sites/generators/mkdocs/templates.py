"""The MkDocs plugins that run Jinja over a page, and those that only include files."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from mdkc_action.expansion.directive import Directive
from mdkc_action.expansion.file_parts import between_texts, numbered
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler, TextPass
from mdkc_action.expansion.includes import include_edits
from mdkc_action.expansion.template_tags import Marks
from mdkc_action.markdown.edits import Edit, apply_edits
from mdkc_action.markdown.source import is_markdown
from mdkc_action.markdown.tags import read_arguments
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.template_values import ABSENT, UnresolvedError
from mdkc_action.sites.context import Context
from mdkc_action.sites.generators.mkdocs.extensions import JinjaOptions, TemplatePlugins

_TAG_INCLUDE = re.compile(r"""\{%\s*+include(?:-markdown)?\s++(?P<arguments>(?:[^%"'{]++|"[^"]*+"|'[^']*+')++)%\}""")
_BANG_INCLUDE = re.compile(
    r"\{(?<!\\\{)![-+>]?(?P<file>[^!{}\[|\n]++)(?:\[ln:(?P<lines>[-0-9, ]++)\])?(?: *+\|[-\w ]++)? *+!"
    r"(?: *+lines=(?P<listed>[-0-9 ]++))?\}"
)
_STAR_INCLUDE = re.compile(r"(?m)^[ \t]*+(?P<all>\{\* *+(?P<file>[^\s*{}]++)(?P<options>[^\n{}]*?)\*\})$")
_MADE_BY_THE_BUILD = ("page", "navigation", "files", "git", "environment", "plugin", "now", "macros", "filters")

_FindDirectives = Callable[[str, int, str], Iterator[Directive]]


class MkDocsFiller(Filler):
    def __init__(self, context: Context, plugins: TemplatePlugins) -> None:
        super().__init__(context.variable)
        self._context, self._plugins = context, plugins

    def text_passes(self) -> list[TextPass]:
        """Jinja would refuse the include plugin's tag, so that comes first. An extension of Markdown comes last."""
        tags, stars, bangs = (partial(self._include, find) for find in (self._tags, self._stars, self._bangs))
        return [tags, self._render, stars, bangs]

    def _render(self, text: str, start: int, files: IncludedFiles) -> list[Edit]:
        jinja = self._plugins.get("jinja")
        if not jinja or not self._is_rendered(jinja):
            return []
        from mdkc_action.expansion.jinja import JinjaReader

        reader = JinjaReader(
            self, self._variable, Marks(*((start, end) for start, end in jinja["marks"])), jinja["includes"]
        )
        return reader.fill_text(text, start, files)

    def _is_rendered(self, jinja: JinjaOptions) -> bool:
        """Where that is in doubt it is, since a page that is not rendered shows every branch."""
        front = self._context.own_front_matter
        return front.get("render_macros", jinja["by_default"]) is not False and front.get("ignore_macros") is not True

    def _variable(self, keys: Sequence[str]) -> Any:
        context = self._context
        if list(keys) == ["page", "meta"]:
            return context.own_front_matter
        if list(keys[:2]) == ["page", "meta"] or list(keys) == ["page", "title"]:
            found = context.front_matter(keys[2:] or ["title"])
        elif keys[0] in context.own_front_matter:
            return context.front_matter(keys)
        else:
            found = context.value("value", keys)
        is_built = keys[0] in _MADE_BY_THE_BUILD or (keys[0] == "config" and len(keys) == 2)
        if found is ABSENT and "meta" not in keys[1:2] and (is_built or self._plugins["jinja"]["has_module"]):
            raise UnresolvedError(*[] if keys[0] == "page" else [".".join(keys)])
        return found

    def _include(self, find: _FindDirectives, text: str, start: int, files: IncludedFiles) -> list[Edit]:
        def expand(properties: Mapping[str, Any], path: str, included: str) -> str:
            body = included[read_front_matter(included).end :] if is_markdown(path) else included
            return apply_edits(body, self._include(find, body, 0, files)).strip("\n")

        return include_edits(find(text, start, files.trail[-1]), text, files, self, expand) if "{" in text else []

    def _tags(self, text: str, start: int, path: str) -> Iterator[Directive]:
        for found in _TAG_INCLUDE.finditer(text, start) if "tag_includes" in self._plugins else ():
            options = read_arguments(found["arguments"])
            name, *marks = (options.get(key, "").replace("\\n", "\n") for key in ("0", "start", "end"))
            folder = posixpath.dirname(path) if name.startswith(".") else self._plugins["tag_includes"]
            yield Directive(*found.span(), name, [posixpath.join(folder, name.strip())], partial(between_texts, *marks))

    def _bangs(self, text: str, start: int, path: str) -> Iterator[Directive]:
        for found in _BANG_INCLUDE.finditer(text, start) if "bang_includes" in self._plugins else ():
            name, select = found["file"].strip(), partial(numbered, found["lines"] or found["listed"] or "")
            yield Directive(*found.span(), name, [posixpath.join(self._plugins["bang_includes"], name)], select)

    def _stars(self, text: str, start: int, path: str) -> Iterator[Directive]:
        for found in _STAR_INCLUDE.finditer(text, start) if "star_includes" in self._plugins else ():
            name, lines = found["file"], re.search(r"\bln\[([0-9:, ]++)\]", found["options"])
            paths = [posixpath.join(self._plugins["star_includes"], name)]
            select = partial(numbered, lines[1].replace(":", "-") if lines else "")
            yield Directive(*found.span("all"), name, paths, select, posixpath.splitext(name)[1][1:], makes_blocks=True)
