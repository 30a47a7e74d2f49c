"""The names that a Python file sets, worked out from its syntax tree."""

import ast
import posixpath
import warnings
from typing import Any

from mdkc_action.readers.files import ConfigurationError, Files, ancestors, join
from mdkc_action.readers.values import (
    OTHER_KEYS,
    UNKNOWN,
    Value,
    alternatives,
    bounded,
    either,
    forget,
    forget_keys,
    is_default,
    perhaps,
    possible_items,
)

_READS_ENVIRONMENT = ("os.environ.get", "os.getenv", "environ.get", "getenv")
_ADDS = ("append", "extend", "insert")
_CHANGES = (*_ADDS, "remove", "pop", "clear", "update", "setdefault", "add", "discard")
_SETS_ANY_NAME = ("exec", "execfile", "globals", "locals", "vars")
_ONLY_READS = ("print", "len", "info", "debug", "warning")
_MAX_IMPORTS = 20


def read_python(path: str, files: Files) -> Value:
    """Give the file's top-level names as a mapping."""
    module = _Module(files)
    try:
        module.run(path, is_certain=True)
    except (RecursionError, MemoryError):
        raise ConfigurationError(path, "nested too deeply. Flatten it") from None
    return Value(module.names)


def parse_python(path: str, files: Files) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as a bad escape in a string
            return ast.parse(files.read(path) or "")
    except SyntaxError as error:
        raise ConfigurationError(path, f"not valid Python ({error.msg}, on line {error.lineno}). Correct it") from None
    except ValueError as error:
        raise ConfigurationError(path, f"not valid Python ({error}). Correct it") from None


class _Module:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._paths: list[str] = []
        self._functions: list[ast.stmt] = []
        self.names: dict[str, Any] = {}

    def run(self, path: str, is_certain: bool) -> None:
        """A function may be called at any time, even by Sphinx once the file has been read."""
        self._paths.append(path)
        self._follow(parse_python(path, self._files).body, is_certain)
        while self._functions:
            self._forget_changed(self._functions.pop(), is_function=True)

    def _follow(self, statements: list[ast.stmt], is_certain: bool) -> None:
        """Apply the statements. Where they may not run, a name keeps its old value as an alternative."""
        for statement in statements:
            match statement:
                case ast.Assign(targets=targets, value=value):
                    self._forget_changed(value)
                    result = self._value(value)
                    for target in targets:
                        self._assign(target, result, is_certain)
                case ast.AnnAssign(target=target, value=ast.expr() as value):
                    self._assign(target, self._value(value), is_certain)
                case ast.AugAssign(target=target, op=ast.Add(), value=value) if self._lists(target):
                    self._add_items(target, possible_items(self._value(value)), is_certain)
                case ast.AugAssign(target=target, op=operator, value=value):
                    self._assign(target, self._value(ast.BinOp(target, operator, value)), is_certain)
                case ast.Expr(value=ast.Call(func=ast.Attribute(value=target, attr=method), args=[*_, given])) if (
                    method in _ADDS and self._lists(target)
                ):
                    more = possible_items(self._value(given)) if method == "extend" else [self._value(given)]
                    self._add_items(target, more, is_certain)
                case ast.For(target=target, iter=items):
                    self._assign(target, either(*possible_items(self._value(items)) or [UNKNOWN]), is_certain=True)
                    self._follow(statement.body + statement.orelse, is_certain=False)
                case ast.If() | ast.While():
                    self._follow(statement.body + statement.orelse, is_certain=False)
                case ast.Match(cases=cases):
                    self._follow([inner for case in cases for inner in case.body], is_certain=False)
                case ast.With():
                    self._follow(statement.body, is_certain)
                case ast.Try():
                    self._try(statement, is_certain)
                case ast.ImportFrom(names=[ast.alias(name="*")]):
                    self._import_all(statement, is_certain)
                case ast.ImportFrom(names=names):
                    self.names.update({name.asname or name.name: UNKNOWN for name in names})
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    self._functions.append(statement)
                case _:
                    self._forget_changed(statement)

    def _try(self, statement: ast.Try, is_certain: bool) -> None:
        """The body is taken to succeed, unless it imports or calls something."""
        may_fail = any(isinstance(node, ast.Import | ast.ImportFrom | ast.Call) for node in ast.walk(statement))
        self._follow(statement.body + statement.orelse, is_certain and not may_fail)
        for handler in statement.handlers if may_fail else ():
            self._follow(handler.body, is_certain=False)
        self._follow(statement.finalbody, is_certain)

    def _import_all(self, statement: ast.ImportFrom, is_certain: bool) -> None:
        """Follow `from module import *` to a tracked file, which is looked for beside this one and above it."""
        name, here = (statement.module or "").replace(".", "/"), self._paths[-1]
        endings = (".py", "/__init__.py")
        path = self._files.first(join(folder, name + ending) for folder in ancestors(here) for ending in endings)
        if path and path not in self._paths and len(self._paths) < _MAX_IMPORTS:
            self.run(path, is_certain)
            self._paths.append(here)
        elif posixpath.basename(name) not in ("typing", "path", "os", "sys", "datetime"):
            forget_keys(self.names)

    def _forget_changed(self, code: ast.AST, is_function: bool = False) -> None:
        """Make unknown each name that code which is not followed may change, also as in `app.config.name`."""
        for node in ast.walk(code):
            match node:
                case ast.Call(func=ast.Name(id=name)) if name in _SETS_ANY_NAME and not is_function:
                    forget_keys(self.names)
                case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _CHANGES:
                    self._forget(_last_name(target))
                case ast.Expr(value=ast.Call(func=function, args=given)) if _last_name(function) not in _ONLY_READS:
                    for argument in given:
                        forget(self._value(argument) if isinstance(argument, ast.Name) else None)
                case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                    self._forget(_last_name(node))
                    forget(self.names.get(_last_name(node.value)))
                case ast.Name(id=name, ctx=ast.Del()):
                    self._forget(name)
                case ast.Global(names=names):
                    for name in names:
                        self._forget(name)

    def _forget(self, name: str) -> None:
        forget(self.names.get(name))
        if name and not isinstance(self.names.get(name), list | dict):
            self.names[name] = either(self.names.get(name), UNKNOWN)

    def _lists(self, target: ast.expr) -> list[list[Any]]:
        return [value for value in alternatives(self._value(target)) if isinstance(value, list)]

    def _add_items(self, target: ast.expr, items: list[Any], is_certain: bool) -> None:
        """The list itself is changed, since another name may have it too."""
        for known in self._lists(target):
            if bounded(known) is known:
                known += items if is_certain else list(map(perhaps, items))

    def _assign(self, target: ast.expr, value: Any, is_certain: bool) -> None:
        match target:
            case ast.Name(id=name):
                self.names[name] = value if is_certain else either(self._value(target), value)
            case ast.Subscript(value=owner, slice=ast.Constant(value=str(key))) if isinstance(self._value(owner), dict):
                mapping = self._value(owner)
                mapping[key] = value if is_certain else either(mapping.get(key), value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for item in targets:
                    self._assign(item, UNKNOWN, is_certain)
            case _:
                self._forget_changed(target)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str() | int() | float() | None as constant):
                return constant
            case ast.Name(id=name, ctx=context):
                return self.names.get(name, UNKNOWN if isinstance(context, ast.Load) else self.names.get(OTHER_KEYS))
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                values: list[Any] = []
                for item in items:
                    is_starred = isinstance(item, ast.Starred)
                    values += possible_items(self._value(item)) if is_starred else [self._value(item)]
                    if bounded(values) is UNKNOWN:
                        return UNKNOWN
                return values
            case ast.Starred(value=value):
                return self._value(value)
            case ast.Dict(keys=keys, values=items):
                return self._mapping(keys, items)
            case ast.JoinedStr(values=parts):
                text: Any = ""
                for part in parts:
                    text = _add(text, self._value(part))
                return text
            case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
                return UNKNOWN if (text := Value(self._value(value)).text()) is None else text
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                return _add(self._value(left), self._value(right))
            case ast.BoolOp(op=ast.Or(), values=[first, *rest]):
                default = self._value(ast.BoolOp(ast.Or(), rest) if len(rest) > 1 else rest[0])
                if isinstance(first, ast.Call) and ast.unparse(first.func) in _READS_ENVIRONMENT:
                    return _default_of_a_variable(default)
                value = self._value(first)
                return either(value, default) if Value(value).is_unknown else value or default
            case ast.IfExp(body=body, orelse=otherwise):
                return either(self._value(body), self._value(otherwise))
            case ast.Call(func=function, args=[_, default]) if ast.unparse(function) in _READS_ENVIRONMENT:
                return _default_of_a_variable(self._value(default))
        return UNKNOWN

    def _mapping(self, keys: list[ast.expr | None], items: list[ast.expr]) -> dict[str, Any]:
        """A key that cannot be known, or a `**` of something unknown, may replace any entry before it."""
        mapping: dict[str, Any] = {}
        for key, item in zip(keys, items, strict=True):
            name, value = key and self._value(key), self._value(item)
            if isinstance(name, str):
                mapping[name] = value
            elif not key and isinstance(value, dict) and OTHER_KEYS not in value:
                mapping |= value
            elif not isinstance(key, ast.Constant):
                forget_keys(mapping)
        return mapping


def _default_of_a_variable(default: Any) -> Any:
    return default if is_default(default) else UNKNOWN


def _last_name(node: ast.AST) -> str:
    """Give `name` for each of `name`, `config.name`, `config["name"]` and `name[0]`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(value=str(name))):
            return name
        case ast.Subscript(value=owner):
            return _last_name(owner)
    return ""


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, str) and isinstance(right, str):
        return bounded(left + right)
    if any(isinstance(value, list) for value in alternatives(left) + alternatives(right)):
        return bounded(possible_items(left) + possible_items(right))
    return UNKNOWN
