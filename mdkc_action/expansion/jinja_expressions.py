"""Jinja's expressions. Its own parser gives each tree and its own filters do the work, and nothing is compiled."""

import operator
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NoReturn

from jinja2 import TemplateError, Undefined, nodes
from jinja2.sandbox import SandboxedEnvironment

from mdkc_action.expansion.filler import Lookup
from mdkc_action.expansion.template_reader import BlockReader, Scope
from mdkc_action.readers.template_values import ABSENT, Opaque, UnresolvedError, known

_MAX_SOURCE = 2000
# These take time in step with their input. Only those in `_GROWING` can give much more than they take.
_FILTERS = (
    "capitalize count d default dictsort e escape first float indent int items join last length list lower reject "
    "rejectattr replace reverse safe select selectattr sort string title trim upper"
)
_METHODS = (
    "capitalize endswith get items join keys lower lstrip replace rstrip split startswith strip title upper values"
)
_GROWING = ("indent", "join", "replace")
_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
    "in": lambda part, whole: part in whole,
    "notin": lambda part, whole: part not in whole,
}
_FAILURES = (TemplateError, TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError)


class _Unset(Undefined):
    """A name that the site does not set. It is not printed, since the build may set it."""

    def __str__(self) -> NoReturn:
        raise UnresolvedError


class Expressions:
    """Works out expressions, and charges the work to a page's reader."""

    def __init__(self, reader: BlockReader, lookup: Lookup) -> None:
        self._reader, self._lookup = reader, lookup
        self.has_changed_values = False
        """Whether a call that was not followed may have added to a list or a mapping."""

    def evaluate(self, tree: nodes.Node, scope: Scope, use: Callable[[Any], Any] = known) -> Any:
        """Give what `use` makes of a value. Where Jinja would fail, the site has no such page to compare with."""
        try:
            return use(self._value(tree, scope))
        except _FAILURES:
            raise UnresolvedError from None

    def _value(self, node: nodes.Node, scope: Scope) -> Any:
        self._reader.step()
        keys: list[Any] = []
        while isinstance(node, nodes.Getattr | nodes.Getitem):
            if isinstance(node, nodes.Getattr) and hasattr(dict, node.attr):
                raise UnresolvedError  # Jinja takes `a.items` for the method, whatever keys `a` has
            keys.insert(0, node.attr if isinstance(node, nodes.Getattr) else self._value(node.arg, scope))
            node = node.node
        if isinstance(node, nodes.Name):
            value = self._named([node.name, *keys], scope)
        else:
            value = self._reader.counted(self._operation(node, scope))
            for key in keys:
                value = _member(value, key)
        if self.has_changed_values and isinstance(value, list | dict):
            raise UnresolvedError
        return known(value)

    def _named(self, keys: Sequence[Any], scope: Scope) -> Any:
        if len(keys) == 1 and keys[0] in scope:
            return scope[keys[0]]
        if keys[0] not in scope and all(isinstance(key, str) for key in keys):
            if (found := self._lookup(keys)) is not ABSENT:
                return found
            if len(keys) == 1:
                return Opaque() if keys[0] in _environment().globals else _Unset()
        return _member(self._named(keys[:-1], scope), keys[-1])

    def _operation(self, node: nodes.Node, scope: Scope) -> Any:
        def value(part: nodes.Node | None) -> Any:
            return None if part is None else self._value(part, scope)

        whole = self._reader.counted_whole
        match node:
            case nodes.Const():
                return node.value
            case nodes.List():
                return whole(list(map(value, node.items)))
            case nodes.Tuple():
                return whole(tuple(map(value, node.items)))
            case nodes.Dict():
                return whole({value(pair.key): value(pair.value) for pair in node.items})
            case nodes.Slice():
                return slice(value(node.start), value(node.stop), value(node.step))
            case nodes.Concat():
                texts = [printed(value(part)) for part in node.nodes]
                self._reader.make_room(sum(map(len, texts)))
                return "".join(texts)
            case nodes.Add():
                return whole(value(node.left) + value(node.right))
            case nodes.Sub():
                return value(node.left) - value(node.right)
            case nodes.Neg():
                return -value(node.node)
            case nodes.Not():
                return not value(node.node)
            case nodes.And():
                return value(node.left) and value(node.right)
            case nodes.Or():
                return value(node.left) or value(node.right)
            case nodes.CondExpr():
                chosen = node.expr1 if value(node.test) else node.expr2
                return value(chosen) if chosen else Undefined()
            case nodes.Compare(ops=[test]):
                return _SIGNS[test.op](value(node.expr), whole(value(test.expr)))
            case nodes.Test(kwargs=[], dyn_args=None, dyn_kwargs=None):
                subject = value(node.node)
                return _environment().call_test(node.name, _plain(subject), [whole(value(one)) for one in node.args])
            case nodes.Filter(dyn_args=None, dyn_kwargs=None):
                subject, arguments = value(node.node), list(map(value, node.args))
                named = {str(pair.key): value(pair.value) for pair in node.kwargs}
                self._charge(node.name, subject, [*arguments, *named.values()])
                return _environment().call_filter(node.name, subject, arguments, named)
            case nodes.Call(node=nodes.Getattr() as method, kwargs=[], dyn_args=None, dyn_kwargs=None):
                subject, arguments = value(method.node), list(map(value, node.args))
                if type(subject) in (str, dict) and method.attr in _METHODS.split():
                    self._charge(method.attr, subject, arguments)
                    return getattr(subject, method.attr)(*arguments)
        raise UnresolvedError

    def _charge(self, name: str, subject: Any, arguments: list[Any]) -> None:
        """Count the work of a filter or a method before it is done."""
        if name in ("get", "length", "count", "first", "last", "default", "d"):
            return
        sizes = [_size(self._reader.counted_whole(one)) for one in (subject, *arguments)]
        if name in _GROWING:
            repeats = subject.count("\n" if name == "indent" else str(arguments[0])) if name != "join" else sizes[0]
            self._reader.make_room(repeats * max(sizes[1:], default=4))


def printed(value: Any) -> str:
    if not isinstance(value, str | int | float | Undefined | Opaque | None):
        raise UnresolvedError
    return str(value)


@lru_cache(maxsize=256)
def parse(template: str) -> nodes.Node:
    """Give the tree of a template that is one statement, or the expression of one that is an output."""
    if len(template) > _MAX_SOURCE:
        raise UnresolvedError
    try:
        match _environment().parse(template).body:
            case [nodes.Output(nodes=[tree])] | [tree]:
                return tree
    except _FAILURES:
        raise UnresolvedError from None
    raise UnresolvedError


def parse_expression(expression: str) -> nodes.Node:
    return parse(f"{{{{ {expression} }}}}")


@cache
def _environment() -> SandboxedEnvironment:
    environment = SandboxedEnvironment()
    environment.filters = {name: environment.filters[name] for name in _FILTERS.split()}
    return environment


def _member(value: Any, key: Any) -> Any:
    if isinstance(value, dict) and not isinstance(key, str):
        raise UnresolvedError  # the keys of a site's values have lost their types
    try:
        return _plain(value)[key]
    except (TypeError, LookupError):
        if isinstance(key, str) and hasattr(value, key):
            raise UnresolvedError from None
        return _Unset()


def _plain(value: Any) -> Any:
    """A date passes for text only where it is printed."""
    return value.refuse() if isinstance(value, Opaque) else value


def _size(value: Any) -> int:
    if isinstance(value, str | list | tuple | dict):
        return len(value)
    return abs(value) if isinstance(value, int) else 1000
