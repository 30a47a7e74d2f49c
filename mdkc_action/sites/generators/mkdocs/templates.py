"""The MkDocs plugins that run Jinja over a page, and those that only include files."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from mdkc_action.errors import DocumentError
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler, TextPass
from mdkc_action.expansion.nesting import Marks
from mdkc_action.markdown.edits import Edit, apply_edits, line_before, margin_of
from mdkc_action.markdown.source import is_markdown
from mdkc_action.markdown.tags import read_arguments
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.template_values import ABSENT, UnresolvedError
from mdkc_action.sites.context import Context
from mdkc_action.sites.generators.mkdocs.extensions import JinjaOptions, TemplatePlugins

_TAG_INCLUDE = re.compile(r"""\{%\s*+include(?:-markdown)?\s++(?P<arguments>(?:[^%"'{]++|"[^"]*+"|'[^']*+')++)%\}""")
_BANG_INCLUDE = re.compile(r"\{!(?P<file>[^!{}\n]++)!\}")
_MADE_BY_THE_BUILD = ("page", "navigation", "files", "git", "environment", "plugin", "now", "macros", "filters")


class MkDocsFiller(Filler):
    def __init__(self, context: Context, plugins: TemplatePlugins) -> None:
        super().__init__(context.variable)
        self._context, self._plugins = context, plugins

    def text_passes(self) -> list[TextPass]:
        """Jinja would refuse the include plugin's tag, so that comes first. An extension of Markdown comes last."""
        return [partial(self._includes, _TAG_INCLUDE), self._render, partial(self._includes, _BANG_INCLUDE)]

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

    def _includes(self, pattern: re.Pattern[str], text: str, start: int, files: IncludedFiles) -> list[Edit]:
        edits, is_tag = [], pattern is _TAG_INCLUDE
        for found in pattern.finditer(text, start):
            folder = self._plugins.get("tag_includes") if is_tag else self._plugins.get("bang_includes")
            if folder is None or not files.count_directive():
                continue
            options = read_arguments(found["arguments"]) if is_tag else {"0": found["file"]}
            name = options.get("0", "").strip()
            if name.startswith(".") and is_tag:
                folder = posixpath.dirname(files.trail[-1])
            try:
                included = self._included(pattern, name, posixpath.join(folder, name), options, files)
            except DocumentError as error:
                files.warn(name, error)
                continue
            margin = margin_of(line_before(text, found.start()))
            if files.count_chars(len(included) + len(margin) * included.count("\n")):
                self.filled.append(found[0])
                edits.append(Edit(*found.span(), included.replace("\n", "\n" + margin)))
        return edits

    def _included(
        self, pattern: re.Pattern[str], name: str, candidate: str, options: dict[str, str], files: IncludedFiles
    ) -> str:
        path, text = files.open(name, [candidate])
        whole = text = text[read_front_matter(text).end :] if is_markdown(path) else text
        for key in ("start", "end"):
            if mark := options.get(key):
                before, is_found, after = text.partition(mark.replace("\\n", "\n"))
                if not is_found:
                    raise DocumentError(f"it has no {mark[:80]!r}. Correct the mark in one of the files")
                text = after if key == "start" else before
        with files.inside(path):
            if is_markdown(path) and text == whole:
                files.whole.add(path)
            return apply_edits(text, self._includes(pattern, text, 0, files)).strip("\n")
