"""Parses scripts, and connects their imports and exports. Only tracked files are opened."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import orjson
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from mdkc_action.readers.data import read_data
from mdkc_action.readers.environment import known_variables
from mdkc_action.readers.files import ConfigurationError, Files, join
from mdkc_action.readers.javascript import EXTENSIONS, read_json_with_comments
from mdkc_action.readers.javascript.aliases import aliased_paths
from mdkc_action.readers.javascript.evaluator import Evaluator
from mdkc_action.readers.javascript.library import call_function
from mdkc_action.readers.javascript.operations import from_data, member
from mdkc_action.readers.javascript.scope import Foreign, Function, Import, Scope, parts, source
from mdkc_action.readers.template_values import from_json
from mdkc_action.readers.values import REPOSITORY, UNKNOWN, Unknown, Value, as_template_values

MAX_FILES = 300

_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
# JavaScript may hold JSX, so it is parsed as TSX.
_TSX = Language(tree_sitter_typescript.language_tsx())
_USUAL_ALIASES = ("@/", "~/", "@site/")
_ONLY_TYPES = ("export type ", "import type ", "type ", "interface ", "export interface ", "declare ")


class Modules:
    """The scripts that one configuration is made of."""

    def __init__(self, files: Files, project: str, variables: dict[str, str] | None = None) -> None:
        self._files = files
        self._project = project
        self._variables = known_variables(project, files) if variables is None else variables
        self._evaluator = Evaluator(self._call_foreign)
        self._scopes: dict[str, Scope] = {}
        self._errors: dict[str, ConfigurationError] = {}

    def default_export(self, path: str) -> Any:
        with _bounded_depth(path):
            value = self._export(self._load(path), "default")
            return self._evaluator.call(value, [UNKNOWN] * 2, Scope(path)) if isinstance(value, Function) else value

    def names(self, path: str) -> dict[str, Any]:
        with _bounded_depth(path):
            scope = self._load(path)
            declared = {name: value for name, value in scope.names.items() if not isinstance(value, Import)}
            return declared | {"default": self._export(scope, "default")}

    def expression(self, path: str) -> Any:
        with _bounded_depth(path):
            statements = _parse(path, f"({self._files.read(path)}\n)", "JSON")
            return self._evaluator.value(parts(statements[0])[0], Scope(path))

    def follow_statements(self, path: str, statements: list[str], names: dict[str, Any]) -> Scope:
        """Read the imports and exports of an MDX page. One that is not valid is passed over."""
        scope = Scope(path, _globals(path, self._variables), dict(names))
        for statement in statements:
            with suppress(ConfigurationError):
                self._follow(_parse(path, statement, "JavaScript"), scope)
        return scope

    def call(self, function: Function, arguments: list[Any]) -> Any:
        return self._evaluator.call(function, arguments, function.scope)

    def evaluate(self, expression: str, scope: Scope) -> Any:
        """Raises SyntaxError if the text is not one expression."""
        try:
            statements = _parse(scope.path, f"({expression}\n)", "JavaScript")
        except ConfigurationError:
            raise SyntaxError from None
        if len(statements) > 1:
            raise SyntaxError
        return self._evaluator.value(parts(statements[0])[0], scope)

    def _load(self, path: str) -> Scope:
        if path in self._errors:
            raise self._errors[path]
        if path in self._scopes:
            return self._scopes[path]
        if len(self._scopes) >= MAX_FILES:
            raise ConfigurationError(path, f"is past the limit of {MAX_FILES} imported files. Import fewer")
        scope = self._scopes[path] = Scope(path, _globals(path, self._variables))
        try:
            language = "TypeScript" if path.endswith(("ts", "tsx")) else "JavaScript"
            self._follow(_parse(path, self._files.read(path) or "", language), scope)
        except ConfigurationError as error:
            self._errors[path] = error
            raise
        return scope

    def _follow(self, statements: list[Node], scope: Scope) -> None:
        for node in statements:
            if node.type == "import_statement":
                self._import(node, scope)
        declarations = [node.child_by_field_name("declaration") or node for node in statements]
        self._evaluator.follow(declarations, scope, [])
        for node in statements:
            if node.type == "export_statement":
                self._add_exports(node, scope)

    def _import(self, node: Node, scope: Scope) -> None:
        specifier = self._evaluator.value(node.child_by_field_name("source"), scope)
        clauses = [part for clause in parts(node) if clause.type == "import_clause" for part in parts(clause)]
        for clause in clauses:
            if clause.type == "identifier":
                scope.names[source(clause)] = Import(partial(self._imported, specifier, "default", scope.path))
            elif clause.type == "namespace_import":
                scope.names[source(parts(clause)[0])] = Import(partial(self._imported, specifier, None, scope.path))
            else:
                for name, alias in _renamings(clause):
                    scope.names[alias] = Import(partial(self._imported, specifier, name, scope.path))

    def _add_exports(self, node: Node, scope: Scope) -> None:
        exports = scope.get("exports")
        if not isinstance(exports, dict):
            return
        specifier = self._evaluator.value(node.child_by_field_name("source"), scope)
        declaration = node.child_by_field_name("declaration")
        clause = next((part for part in parts(node) if part.type == "export_clause"), None)
        if any(child.type == "default" for child in node.children):
            exports["default"] = self._evaluator.value(declaration or node.child_by_field_name("value"), scope)
        elif declaration:
            for declared in [declaration, *parts(declaration)]:
                pattern = declared.child_by_field_name("name")
                for name in map(source, parts(pattern) or [pattern]) if pattern else ():
                    if name in scope.names:
                        exports[name] = scope.get(name)
        elif clause:
            for name, alias in _renamings(clause):
                exports[alias] = self._imported(specifier, name, scope.path) if specifier else scope.get(name)
        elif specifier and isinstance(everything := self._imported(specifier, None, scope.path), dict):
            exports.update({name: value for name, value in everything.items() if name != "default"})

    def _export(self, scope: Scope, name: str | None) -> Any:
        """Give one export of a file, or all of them. A CommonJS file's default export is all of them."""
        exports = member(scope.get("module"), "exports")
        if name is None or (name == "default" and not (isinstance(exports, dict) and name in exports)):
            return exports
        return member(exports, name)

    def _imported(self, specifier: Any, name: str | None, importer: str) -> Any:
        if not isinstance(specifier, str):
            return UNKNOWN
        path = self._resolve(specifier, importer)
        if path is None:
            return Foreign(specifier, "" if name in (None, "default") else str(name), self._variables)
        try:
            if path.endswith(EXTENSIONS):
                return self._export(self._load(path), name)
            data = self._data(path) if path.endswith((".json", ".yaml", ".yml")) else UNKNOWN
        except ConfigurationError as error:
            return Unknown(error)
        return data if name in (None, "default") else member(data, name)

    def _data(self, path: str) -> Any:
        return from_data(from_json(as_template_values(read_data(path, self._files).raw)))

    def _resolve(self, specifier: str, importer: str) -> str | None:
        """Find the tracked file that an import names."""
        if specifier.startswith((".", REPOSITORY)):
            stems = [Value(specifier).path(posixpath.dirname(importer)) or ""]
        else:
            stems = aliased_paths(specifier, importer, self._files, read_json_with_comments)
        if specifier.startswith(_USUAL_ALIASES):
            rest = specifier.partition("/")[2]
            stems += [join(self._project, rest), join(self._project, "src", rest)]
        # TypeScript imports `x.ts` as `x.js`.
        stems += [posixpath.splitext(stem)[0] for stem in stems if stem.endswith(EXTENSIONS)]
        endings = ["", *EXTENSIONS, ".json", *(f"/index{extension}" for extension in EXTENSIONS)]
        return self._files.first(stem + ending for stem in stems for ending in endings)

    def _call_foreign(self, function: Foreign, arguments: list[Any], scope: Scope) -> Any:
        match function.full_name, arguments:
            case "require", [specifier]:
                return self._imported(specifier, None, scope.path)
            case "import", [specifier, *_]:
                exports = self._imported(specifier, None, scope.path)
                return {"default": exports} | exports if isinstance(exports, dict) else exports
            case "module.createRequire", _:
                return Foreign("", "require")
            case "require.resolve", [str(specifier)]:
                path = self._resolve(specifier, scope.path)
                return specifier if path is None else f"{REPOSITORY}/{path}"
            case "fs.readFileSync", [str(name), *_]:
                text = self._files.read(Value(name.removeprefix("file://")).path(self._project) or "")
                return UNKNOWN if text is None else text
            case "JSON.parse", [str(text)]:
                try:
                    return from_data(orjson.loads(text))
                except ValueError:
                    return UNKNOWN
        return call_function(function.full_name, arguments, join(REPOSITORY, self._project))


def _globals(path: str, variables: dict[str, str]) -> Scope:
    file = f"{REPOSITORY}/{path}"
    folder = posixpath.dirname(file)
    exports: dict[str, Any] = {}
    environment = Foreign("", "process.env", variables | {"PROD": True, "DEV": False, "MODE": "production"})
    meta = {"url": f"file://{file}", "dirname": folder, "env": environment}
    names = {"__filename": file, "__dirname": folder, "import.meta": meta, "process": Foreign("", "process", variables)}
    return Scope(path, names={**names, "module": {"exports": exports}, "exports": exports})


def _renamings(clause: Node) -> Iterator[tuple[str, str]]:
    """Yield the two names of each item in `{a, b as c}`."""
    for item in parts(clause):
        names = [source(name) for name in parts(item)]
        yield names[0], names[-1]


def _parse(path: str, text: str, language: str) -> list[Node]:
    root = Parser(_TYPESCRIPT if path.endswith("ts") else _TSX).parse(text.encode()).root_node
    # Types have no bearing on values, and the grammar lacks some of the newest ways to write them.
    statements = [node for node in parts(root) if node.is_error or not source(node).startswith(_ONLY_TYPES)]
    node = root if root.is_error else next((node for node in statements if node.has_error), None)
    if node is None:
        return statements
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    raise ConfigurationError(path, f"not valid {language} (near line {node.start_point[0] + 1}). Correct it")


@contextmanager
def _bounded_depth(path: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise ConfigurationError(path, "nested too deeply. Flatten it") from None
