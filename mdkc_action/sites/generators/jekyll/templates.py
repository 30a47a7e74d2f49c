"""The variables, tags and filters that Jekyll adds to Liquid."""

import posixpath
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from mdkc_action.errors import DocumentError
from mdkc_action.expansion.filler import Filler, TextPass
from mdkc_action.expansion.liquid import TERM, LiquidReader
from mdkc_action.expansion.liquid_filters import FILTERS, field_of, flat_list, is_nil
from mdkc_action.expansion.template_reader import Scope
from mdkc_action.expansion.template_tags import TemplateNode, TemplateTag
from mdkc_action.markdown.edits import Edit
from mdkc_action.readers.files import join
from mdkc_action.readers.template_values import ABSENT, Opaque, UnresolvedError, as_text, known
from mdkc_action.sites.context import Context

_MADE_BY_THE_BUILD = {
    "site": "pages posts related_posts static_files html_pages html_files collections documents categories tags time "
    "github data source destination markdown permalink highlighter encoding plugins include exclude",
    "page": "url content excerpt id collection dir name path next previous date slug ext output relative_path",
}
_GLOBALS = ("site", "page", "jekyll", "layout", "theme", "content", "paginator")
_FILE = re.compile(r"((?:\{\{[^{}]*+\}\}|\S)++)\s*+(.*)", re.S)
_PARAMETER = re.compile(rf"(?<![-\w])([-\w]++)\s*+=\s*+({TERM})")
_STARTS_TARGET = re.compile(r"""(?:\]\(|\]: |(?:href|src)=["'])(?:\{\{ *+site\.url *+\}\})?\Z""")


def _from_root(path: Any) -> str:
    return as_text(path) if "://" in as_text(path) else "/" + as_text(path).lstrip("/")


def _property(item: Any, key: Any) -> Any:
    """Where Jekyll sorts, groups or chooses by a property, it reads a text that looks like a number as one."""
    value = known(field_of(item, key))
    if isinstance(value, str) and re.fullmatch(r"\s*-?(?:\d+\.?\d*|\.\d+)\s*", value, re.ASCII):
        return float(value) if "." in value else int(value)
    return value


def _where(value: Any, key: Any, wanted: Any) -> list[Any]:
    def fits(found: Any) -> bool:
        if is_nil(wanted):
            return found is None
        return as_text(wanted) in map(as_text, found if isinstance(found, list) else [] if found is None else [found])

    return [item for item in _items(value) if fits(_property(item, key))]


def _sort(value: Any, key: Any = None) -> list[Any]:
    """Items that lack the property come first. Dates sort as their texts do."""

    def order(item: Any) -> tuple[Any, ...]:
        found = known(item) if key is None else _property(item, key)
        if isinstance(found, bool | list | dict) or (found is None and key is None):
            raise UnresolvedError
        return () if found is None else (str(found) if isinstance(found, Opaque) else found,)

    return sorted(_items(value), key=order)


def _group_by(value: Any, key: Any) -> list[dict[str, Any]]:
    groups: dict[str, list[Any]] = {}
    for item in _items(value):
        groups.setdefault(as_text(_property(item, key)), []).append(item)
    return [{"name": name, "items": members, "size": len(members)} for name, members in groups.items()]


def _items(value: Any) -> list[Any]:
    if is_nil(value):
        raise UnresolvedError
    return flat_list(value)


class JekyllFiller(Filler):
    def __init__(self, context: Context, set_by_plugins: Collection[str]) -> None:
        super().__init__(context.variable)
        self._reader = _JekyllReader(self, context, set_by_plugins)

    def text_passes(self) -> list[TextPass]:
        return [self._reader.fill_text]


class _JekyllReader(LiquidReader):
    """Links are left without the site's address, which is added last, so that no chunk's size depends on it."""

    filters = FILTERS | {
        "relative_url": _from_root,
        "absolute_url": _from_root,
        "markdownify": as_text,
        "smartify": as_text,
        "slugify": lambda value: re.sub(r"[\W_]+", "-", as_text(value)).strip("-").lower(),
        "push": lambda value, item: [*value, item] if isinstance(value, list) else value,
        "where": _where,
        "sort": _sort,
        "group_by": _group_by,
    }

    def __init__(self, filler: Filler, context: Context, set_by_plugins: Collection[str]) -> None:
        super().__init__(filler, self._variable)
        self._context, self._set_by_plugins = context, set_by_plugins

    def output(self, node: TemplateNode, text: str, scope: Scope) -> str:
        tag = node.tags[0]
        is_address = tag.argument in ("site.url", "site.baseurl", "site.github.url")
        if is_address and _STARTS_TARGET.search(text[max(tag.start - 40, 0) : tag.start]):
            return ""
        return super().output(node, text, scope)

    def statement(self, node: TemplateNode, text: str, scope: Scope) -> list[Edit]:
        name, argument = node.tags[0][:2]
        if name == "highlight" and node.bodies:
            code = self.body(node, text, scope)
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", code))])
            return self.replaced(node, f"{fence}{argument.partition(' ')[0]}\n{code.strip(chr(10)).rstrip()}\n{fence}")
        file = _FILE.match(argument)
        if not file or name not in ("link", "post_url", "include", "include_cached", "include_relative"):
            return super().statement(node, text, scope)
        target = re.sub(r"\{\{(.*?)\}\}", lambda inner: as_text(self.evaluate(inner[1].strip(), scope)), file[1])
        if name in ("link", "post_url"):
            path = self._context.find(name, target)
            if not path:
                raise UnresolvedError
            return self.replaced(node, self._context.link_to(path))
        # A theme that is installed as a gem has includes of its own, so a missing one is no fault of the page.
        if not (path := self._included_file(name, target)):
            raise UnresolvedError
        given = {key: self.or_unknown(partial(self.term, term, scope)) for key, term in _PARAMETER.findall(file[2])}
        # With no parameters, `include` is still that of the file around this one.
        inner = scope.new_child({"include": given} if given or "include" not in scope else {})
        included = self.include(target, [path], inner)
        # The file's last line break counts where the tag has trimmed the page's own.
        return self.replaced(node, included + "\n" if text[node.tags[0].end - 1].isspace() else included)

    def forget(self, tag: TemplateTag, unknown: Opaque, scope: Scope) -> None:
        """An include that is not followed may assign to any name, if it assigns or includes at all."""
        super().forget(tag, unknown, scope)
        file = _FILE.match(tag.argument) if tag.name.startswith("include") else None
        if file and ("{{" in file[1] or self._may_assign(self._included_file(tag.name, file[1]))):
            scope.maps[-1].update(dict.fromkeys(scope.maps[-1], unknown))

    def _may_assign(self, path: str | None) -> bool:
        with suppress(DocumentError):
            return bool(path and re.search("assign|capture|include[ _]", self.files.open(path, [path])[1]))
        return True

    def _included_file(self, tag_name: str, name: str) -> str | None:
        """Jekyll refuses a name that could lead out of the folder."""
        if re.search(r"[./]{2}", name):
            return None
        if tag_name == "include_relative":
            return self._context.find("file", join(posixpath.dirname(self.files.trail[-1]), name))
        return self._context.find("include", name)

    def _variable(self, keys: Sequence[str]) -> Any:
        context, root, rest = self._context, keys[0], keys[1:]
        if root == "site" and len(rest) > 1 and rest[0] == "data":
            return context.value("data", rest[1:])
        found = ABSENT
        if root not in _MADE_BY_THE_BUILD:
            found = context.variable(keys)
        elif rest:
            found = context.front_matter(rest) if root == "page" else context.value("value", rest)
        if found is ABSENT and list(keys) == ["jekyll", "environment"]:
            return "production"
        if found is ABSENT and root in _GLOBALS and self._is_made_by_the_build(root, rest):
            raise UnresolvedError(*[".".join(rest)] if root == "site" and rest else [])
        return found

    def _is_made_by_the_build(self, root: str, keys: Sequence[str]) -> bool:
        if root not in _MADE_BY_THE_BUILD or not keys or keys[0] in _MADE_BY_THE_BUILD[root].split():
            return True
        return root == "page" and keys[0] in self._set_by_plugins
