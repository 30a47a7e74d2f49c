"""The JavaScript in a page: its imports and exports, and the expressions that use them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mdkc_action.errors import DocumentError
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.markdown.withheld import without_texts
from mdkc_action.readers.environment import PRODUCTION
from mdkc_action.readers.files import ConfigurationError, Files
from mdkc_action.readers.javascript.operations import from_data, truth
from mdkc_action.readers.javascript.scope import Foreign, Function, Markup, Scope, source
from mdkc_action.readers.template_values import ABSENT, UnresolvedError
from mdkc_action.readers.values import NULL, OTHER_KEYS, UNKNOWN, Unknown, alternatives
from mdkc_action.sites.context import Context

if TYPE_CHECKING:
    from mdkc_action.readers.javascript.modules import Modules

_DOTTED_NAME = re.compile(r"(?<![\w$.])[A-Za-z_$][\w$]*+(?:\??\.[\w$]++)*+(?!\s*+\()")
_ASKS_WHO_READS = re.compile(r"process\.env|import\.meta\.env|customFields|\buse\w*(?:Auth|User|Session|Flag|Role)")
_CHOOSES_CHILDREN = re.compile(r"(?:&&|\?)[^;]{0,300}children")
_MAX_NAMES = 20


class _TrackedPaths(frozenset[str]):
    """Asks the site about each path that a script looks for, so that the page notices the file come or go."""

    context: Context

    def __contains__(self, path: object) -> bool:
        return bool(self.context.find("file", str(path)))


class PageScript:
    """The statements are followed only when an expression needs them."""

    def __init__(self, context: Context, files: IncludedFiles, statements: list[str], names: Mapping[str, Any]) -> None:
        """`names` are those that the site gives the page's expressions."""
        self._context, self._files, self._statements, self._names = context, files, statements, names

    def value(self, code: str) -> Any:
        """Give an expression's value, which may be unknown. Raises SyntaxError if it is not JavaScript."""
        value = self._evaluate(code, self._scope)
        if not _is_known(value) and (given := self._variables_in(code)):
            scope = Scope(self._scope.path, self._scope, given)
            value = self._evaluate(code, scope)
            return Markup(value.text, self._scope) if isinstance(value, Markup) and value.scope is scope else value
        return value

    def holds(self, condition: str) -> bool:
        with suppress(SyntaxError):
            if (holds := truth(self.value(condition))) is not None:
                return holds
        raise self.unresolved(condition)

    def markup(self, value: Any) -> str | None:
        """Give a value's JSX, if it would mean the same in the page's own text."""
        is_movable = isinstance(value, Markup) and (value.scope is self._scope or "{" not in value.text)
        return value.text if is_movable else None

    def unresolved(self, code: str) -> UnresolvedError:
        """Give the error for an expression that is not known, with the names in it that are not."""
        names = []
        for name in _names_in(code):
            with suppress(SyntaxError):
                if not _is_known(self._evaluate(name, self._scope)):
                    names.append(name.replace("?", ""))
        return UnresolvedError(*names)

    def prints_children(self, component: str) -> bool | None:
        """Say whether a component prints what it wraps, or give None if that depends on the reader or the build."""
        function = self._evaluate(component, self._scope)
        if not isinstance(function, Function):
            return True
        code, file = source(function.node), function.node
        while file.parent:
            file = file.parent
        parameter = re.match(r"[^(=]*+\(\s*+([\w$]++)|([\w$]++)\s*+=>", code)
        uses = re.findall(rf"(?<![\w$.]){re.escape(parameter[1] or parameter[2])}(?![\w$.])", code) if parameter else []
        if "children" not in code and "..." not in code and len(uses) < 2:
            return False
        try:
            result = self._modules.call(function, [{"children": Markup("", self._scope), OTHER_KEYS: UNKNOWN}])
        except (ConfigurationError, RecursionError):
            return None
        may_be_empty = any(one is None or one is NULL or one is False for one in alternatives(result))
        if truth(result) is False:
            return False
        return (
            None if (may_be_empty or _CHOOSES_CHILDREN.search(code)) and _ASKS_WHO_READS.search(source(file)) else True
        )

    def _variables_in(self, code: str) -> dict[str, Any]:
        roots = dict.fromkeys(re.split(r"[?.]", name)[0] for name in _names_in(code))
        found = {root: self._context.variable([root]) for root in roots}
        return {root: _with_other_keys(from_data(value)) for root, value in found.items() if value is not ABSENT}

    def _evaluate(self, code: str, scope: Scope) -> Any:
        try:
            return self._modules.evaluate(code, scope)
        except (ConfigurationError, RecursionError):
            return UNKNOWN

    @cached_property
    def _modules(self) -> "Modules":
        from mdkc_action.readers.javascript.modules import Modules

        paths = _TrackedPaths()
        paths.context = self._context
        return Modules(Files(paths, self._bytes), self._context.root, PRODUCTION)

    @cached_property
    def _scope(self) -> Scope:
        return self._modules.follow_statements(self._files.trail[-1], self._statements, from_data(dict(self._names)))

    def _bytes(self, path: str) -> bytes | None:
        with suppress(DocumentError):
            return self._files.open(path, [path])[1].encode()
        return None


def _is_known(value: Any) -> bool:
    return len(alternatives(value)) == 1 and truth(value) is not None and not isinstance(value, Unknown | Foreign)


def _names_in(code: str) -> list[str]:
    return list(dict.fromkeys(_DOTTED_NAME.findall(without_texts(code))))[:_MAX_NAMES]


def _with_other_keys(value: Any) -> Any:
    """A variable gives some keys of an object, and says nothing of the rest."""
    if not isinstance(value, dict):
        return value
    return {key: _with_other_keys(item) for key, item in value.items()} | {OTHER_KEYS: UNKNOWN}
