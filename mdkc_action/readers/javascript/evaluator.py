"""Works out expressions and follows statements, as far as the text of the code settles them."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tree_sitter import Node

from mdkc_action.readers.files import ConfigurationError
from mdkc_action.readers.javascript import operations
from mdkc_action.readers.javascript.library import CHANGING_METHODS, call_method
from mdkc_action.readers.javascript.operations import member, truth
from mdkc_action.readers.javascript.scope import Foreign, Function, Markup, Scope, parts, source
from mdkc_action.readers.values import (
    NULL,
    OTHER_KEYS,
    UNKNOWN,
    UNKNOWN_KEY,
    Call,
    Either,
    Unknown,
    alternatives,
    bounded,
    either,
    forget,
    forget_items,
    forget_keys,
    is_default,
    perhaps,
    possible_items,
)

MAX_STEPS = 1_000_000
MAX_CALL_DEPTH = 12

_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_CONSTANTS = {"true": True, "false": False, "null": NULL, "undefined": None}
_TRANSPARENT = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")
_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,14})(\.[0-9]{1,14})?")
_CALLS_BACK = ("forEach", "map", "flatMap", "filter", "reduce", "some", "every", "find", "then")
_ONLY_READS = ("console.", "JSON.", "fs.", "Object.freeze", "assert")

CallForeign = Callable[[Foreign, list[Any], Scope], Any]
"""Gives the result of a function from outside the repository, or NotImplemented."""


class Evaluator:
    def __init__(self, call_foreign: CallForeign) -> None:
        self._call_foreign = call_foreign
        self._steps = 0
        self._calling: list[Function] = []
        # False inside a branch or a loop that may not run, where a variable keeps its old value as an alternative.
        self._is_certain = True
        self._exits = 0
        """Counts each `return`, `break` and `continue` that is met, since what follows one may not run."""

    def follow(self, statements: list[Node], scope: Scope, returned: list[Any]) -> bool:
        """Apply statements, add to `returned` what they may return, and say whether they certainly do return."""
        for node in statements:
            if node.type == "function_declaration":
                scope.names[source(_field(node, "name"))] = Function(node, scope)
        exits = self._exits
        for node in statements:
            with self._uncertain(self._exits > exits):
                if self._statement(node, scope, returned):
                    return True
        return False

    def value(self, node: Node | None, scope: Scope) -> Any:
        if node is None:
            return None
        self._spend(1, scope)
        match node.type:
            case "string" | "template_string":
                return self._text(node, scope)
            case "number":
                number = _NUMBER.fullmatch(source(node))
                return UNKNOWN if not number else float(number[0]) if number[1] else int(number[0])
            case "jsx_element" | "jsx_self_closing_element":
                return Markup(re.sub(r"(?s)\A<>(.*)</>\Z", r"\1", source(node)), scope)
            case "identifier" | "shorthand_property_identifier":
                return scope.get(source(node))
            case "meta_property":
                return scope.get("import.meta")
            case "import":
                return Foreign("", "import")
            case "object":
                return self._object(node, scope)
            case "array":
                return self._list(node, scope)
            case "member_expression" | "subscript_expression":
                return member(self.value(_field(node, "object"), scope), self._accessed_key(node, scope))
            case "call_expression" | "new_expression":
                return self._call_expression(node, scope)
            case "binary_expression":
                return self._binary(node, scope)
            case "unary_expression" if source(_field(node, "operator")) == "!":
                return operations.negate(self.value(_field(node, "argument"), scope))
            case "unary_expression" if source(_field(node, "operator")) == "delete":
                self._assign(_field(node, "argument"), UNKNOWN, scope)
            case "update_expression":
                return self._assign(_field(node, "argument"), UNKNOWN, scope)
            case "sequence_expression":
                return [self.value(part, scope) for part in parts(node)][-1]
            case "ternary_expression":
                return self._ternary(node, scope)
            case "assignment_expression":
                return self._assign(_field(node, "left"), self.value(_field(node, "right"), scope), scope)
            case "augmented_assignment_expression":
                return self._assign(_field(node, "left"), self._binary(node, scope), scope)
            case kind if kind in _TRANSPARENT or kind == "await_expression":
                return self.value(parts(node)[0], scope)
            case "type_assertion":
                return self.value(parts(node)[-1], scope)
            case kind if kind in _FUNCTIONS:
                return Function(node, scope)
        return _CONSTANTS.get(node.type, UNKNOWN)

    def call(self, function: Any, arguments: list[Any], scope: Scope) -> Any:
        self._spend(1, scope)
        if isinstance(function, Function):
            return self._call_own(function, arguments)
        if isinstance(function, Call):
            return Call(function.name, [function, *arguments], function.package)
        if not isinstance(function, Foreign):
            return function if isinstance(function, Unknown) and function.error else _wrapper(arguments)
        if (result := self._call_foreign(function, arguments, scope)) is not NotImplemented:
            self._spend(_size(result), scope)
            if function.full_name == "Object.assign" and not self._is_certain:
                self._spend(forget(result), scope)
            return result
        if function.name.startswith(("define", "with")) and arguments and isinstance(arguments[0], Function):
            arguments = [self.call(arguments[0], [UNKNOWN], scope)]
        named = [Call(item.name, [], item.package) if isinstance(item, Foreign) else item for item in arguments]
        return Call(function.name, named, function.package)

    def _spend(self, steps: int, scope: Scope) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise ConfigurationError(scope.path, f"takes more than {MAX_STEPS:,} steps to read. Simplify it")

    @contextmanager
    def _uncertain(self, applies: bool = True) -> Iterator[None]:
        was_certain, self._is_certain = self._is_certain, self._is_certain and not applies
        try:
            yield
        finally:
            self._is_certain = was_certain

    def _statement(self, node: Node, scope: Scope, returned: list[Any]) -> bool:
        self._spend(1, scope)
        match node.type:
            case "lexical_declaration" | "variable_declaration":
                for declarator in parts(node):
                    value = self.value(declarator.child_by_field_name("value"), scope)
                    self._bind(_field(declarator, "name"), value, scope)
            case "expression_statement":
                self._expression_statement(parts(node)[0], scope)
            case "return_statement":
                returned.append(self.value(next(iter(parts(node)), None), scope))
                self._exits += 1
                return True
            case "break_statement" | "continue_statement":
                self._exits += 1
            case "throw_statement":
                return True
            case "statement_block" | "else_clause" | "labeled_statement":
                return self.follow(parts(node), scope.inner(), returned)
            case "try_statement":
                return self._try(node, scope, returned)
            case "if_statement":
                return self._if(node, scope, returned)
            case "switch_statement":
                return self._switch(node, scope, returned)
            case kind if kind in _LOOPS:
                self._loop(node, scope, returned)
        return False

    def _expression_statement(self, node: Node, scope: Scope) -> None:
        """A package's function whose result is not used is called to change what it is given."""
        result = self.value(node, scope)
        is_call = node.type in ("call_expression", "await_expression") and isinstance(result, Call)
        if is_call and not Foreign(result.package, result.name).full_name.startswith(_ONLY_READS):
            self._spend(forget(result.arguments[:]), scope)

    def _try(self, node: Node, scope: Scope, returned: list[Any]) -> bool:
        """The body is taken to succeed. If it reads what is unknown, it may fail, so the handler may run."""
        ends = self._statement(_field(node, "body"), scope, returned)
        if (handler := node.child_by_field_name("handler")) and "(" in source(_field(node, "body")):
            with self._uncertain():
                self._statement(_field(handler, "body"), scope, returned)
        finalizer = node.child_by_field_name("finalizer")
        return (finalizer is not None and self._statement(_field(finalizer, "body"), scope, returned)) or ends

    def _if(self, node: Node, scope: Scope, returned: list[Any]) -> bool:
        condition = self.value(_field(node, "condition"), scope)
        branches = [node.child_by_field_name(name) for name in ("consequence", "alternative")]
        if (holds := truth(condition)) is not None:
            chosen = branches[0] if holds else branches[1]
            return chosen is not None and self._statement(chosen, scope, returned)
        with self._uncertain():
            ends = [branch is not None and self._statement(branch, scope, returned) for branch in branches]
        return all(ends)

    def _switch(self, node: Node, scope: Scope, returned: list[Any]) -> bool:
        cases, exits, count = parts(_field(node, "body")), self._exits, len(returned)
        with self._uncertain():
            ends = [self.follow(case.children_by_field_name("body"), scope.inner(), returned) for case in cases]
        self._exits = exits + len(returned) - count
        return all(ends) and any(case.type == "switch_default" for case in cases)

    def _loop(self, node: Node, scope: Scope, returned: list[Any]) -> None:
        """Follow `for … of` over a known list item by item, and any other loop once, as if it might not run."""
        variable, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        items = self.value(_field(node, "right"), scope) if operator and source(operator) == "of" else None
        is_known = isinstance(items, list) and operations.has_known_positions(items)
        exits, count = self._exits, len(returned)
        for item in list(items) if isinstance(items, list) else [UNKNOWN]:
            inner = scope.inner()
            if variable:
                self._bind(variable, item, inner)
            with self._uncertain(not is_known or self._exits > exits):
                self._statement(_field(node, "body"), inner, returned)
        self._exits = exits + len(returned) - count  # a `break` or a `continue` leads no further than the loop's end

    def _bind(self, pattern: Node, value: Any, scope: Scope) -> None:
        """Declare the names in a variable, a parameter or a destructuring pattern."""
        match pattern.type:
            case "identifier" | "shorthand_property_identifier_pattern":
                scope.names[source(pattern)] = value
            case "required_parameter" | "optional_parameter":
                self._bind_with_default(_field(pattern, "pattern"), value, pattern.child_by_field_name("value"), scope)
            case "assignment_pattern" | "object_assignment_pattern":
                self._bind_with_default(_field(pattern, "left"), value, _field(pattern, "right"), scope)
            case "rest_pattern":
                self._bind(parts(pattern)[0], UNKNOWN, scope)
            case "array_pattern":
                position = 0
                for child in pattern.children:
                    if child.type == ",":
                        position += 1
                    else:
                        self._bind(child, member(value, position), scope)
            case "object_pattern":
                for child in parts(pattern):
                    key = child.child_by_field_name("key") or child.child_by_field_name("left") or child
                    target = _field(child, "value") if child.type == "pair_pattern" else child
                    self._bind(target, member(value, self._key(key, scope)), scope)

    def _bind_with_default(self, pattern: Node, value: Any, default: Node | None, scope: Scope) -> None:
        if default is not None:
            value = operations.with_default(value, self.value(default, scope), "=")
        self._bind(pattern, value, scope)

    def _assign(self, target: Node, value: Any, scope: Scope) -> Any:
        if target.type == "identifier":
            key = source(target)
            owner = (scope.owner(key) or scope).names
        elif target.type in ("member_expression", "subscript_expression"):
            key = self._accessed_key(target, scope)
            owner = self.value(_field(target, "object"), scope)
        else:
            for name in re.findall(r"[\w$]+", source(target)) if target.type.endswith("_pattern") else ():
                (scope.owner(name) or scope).names[name] = UNKNOWN
            return value
        for one in alternatives(owner):
            mapping = one.options() if isinstance(one, Call) else one
            is_certain = self._is_certain and one is owner
            if isinstance(mapping, dict) and type(key) in (str, int):
                mapping[str(key)] = value if is_certain else either(member(mapping, key), value)
            elif isinstance(mapping, dict):
                forget_keys(mapping)
            elif isinstance(mapping, list):
                forget_items(mapping)
        return value

    def _text(self, node: Node, scope: Scope) -> Any:
        text: Any = ""
        for part in parts(node):
            if part.type == "template_substitution":
                piece = self.value(parts(part)[0], scope)
            else:
                piece = _unescape(source(part)) if part.type == "escape_sequence" else source(part)
            text = operations.add(text, piece)
            self._spend(_size(text), scope)
        return text

    def _object(self, node: Node, scope: Scope) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for part in parts(node):
            if part.type == "spread_element":
                operations.spread_into(result, self.value(parts(part)[0], scope))
                self._spend(len(result), scope)
                continue
            key = self._key(part.child_by_field_name("key") or part.child_by_field_name("name") or part, scope)
            if type(key) not in (str, int):
                result.setdefault(OTHER_KEYS, UNKNOWN_KEY)
            elif any(child.type == "get" for child in part.children):
                result[str(key)] = UNKNOWN
            else:
                result[str(key)] = self.value(_field(part, "value") if part.type == "pair" else part, scope)
        return result

    def _list(self, node: Node, scope: Scope) -> list[Any]:
        items: list[Any] = []
        for part in parts(node):
            if part.type == "spread_element":
                spread = self.value(parts(part)[0], scope)
                more = possible_items(spread) if not isinstance(spread, str) else [perhaps(UNKNOWN)]
                self._spend(len(more), scope)
                items += more
            else:
                items.append(self.value(part, scope))
        return items

    def _key(self, node: Node, scope: Scope) -> Any:
        if node.type == "computed_property_name":
            return self.value(parts(node)[0], scope)
        return self.value(node, scope) if node.type == "string" else source(node)

    def _accessed_key(self, node: Node, scope: Scope) -> Any:
        if node.type == "member_expression":
            return source(_field(node, "property"))
        return self.value(_field(node, "index"), scope)

    def _binary(self, node: Node, scope: Scope) -> Any:
        operator = source(_field(node, "operator"))
        if node.type == "augmented_assignment_expression":
            operator = operator.removesuffix("=")
        left = self.value(_field(node, "left"), scope)
        holds = truth(left)
        is_set = holds is not None and not any(one is None or one is NULL for one in alternatives(left))
        if {"&&": holds is False, "||": holds is True, "??": is_set}.get(operator):
            return left
        with self._uncertain(operator in ("&&", "||", "??") and (holds is None or isinstance(left, Either))):
            right = self.value(_field(node, "right"), scope)
        match operator:
            case "||" | "??":
                return operations.with_default(left, right, operator)
            case "&&":
                return operations.both(left, right)
            case "+":
                total = operations.add(left, right)
                self._spend(_size(total), scope)
                return total
            case "===" | "==":
                return operations.equals(left, right, operator == "===")
            case "!==" | "!=":
                return operations.negate(operations.equals(left, right, operator == "!=="))
        return operations.calculate(left, operator, right)

    def _ternary(self, node: Node, scope: Scope) -> Any:
        condition = self.value(_field(node, "condition"), scope)
        if (holds := truth(condition)) is not None:
            return self.value(_field(node, "consequence" if holds else "alternative"), scope)
        with self._uncertain():
            when_true = self.value(_field(node, "consequence"), scope)
            when_false = self.value(_field(node, "alternative"), scope)
        # `process.env.X ? `${process.env.X}/` : "/"` is one more way to write a default.
        for made, default in ((when_true, when_false), (when_false, when_true)):
            if all(map(operations.is_variable, (condition, made))) and is_default(default):
                return default
        return either(when_true, when_false)

    def _call_expression(self, node: Node, scope: Scope) -> Any:
        callee = node.child_by_field_name("function") or _field(node, "constructor")
        given = node.child_by_field_name("arguments")
        if given and given.type != "arguments":
            return UNKNOWN
        arguments = self._list(given, scope) if given else []
        if callee.type != "member_expression":
            return self.call(self.value(callee, scope), arguments, scope)
        owner, name = self.value(_field(callee, "object"), scope), source(_field(callee, "property"))
        if name in _CALLS_BACK and not (
            isinstance(owner, list) and name in ("forEach", "map", "flatMap", "filter", "find")
        ):
            self._call_back(arguments, scope)
        if name in CHANGING_METHODS and (not self._is_certain or isinstance(owner, Either)):
            arguments = list(map(perhaps, arguments))
        if isinstance(owner, Either) and all(isinstance(one, str | list | None) for one in owner.alternatives):
            owners = [one for one in owner.alternatives if one is not None]
            with self._uncertain():
                results = [self._call_method(one, name, arguments, scope) for one in owners]
            return either(*results, *[None] * (len(owners) < len(owner.alternatives)))
        if not isinstance(owner, str | list):
            return self.call(member(owner, name), arguments, scope)
        return self._call_method(owner, name, arguments, scope)

    def _call_back(self, arguments: list[Any], scope: Scope) -> None:
        """Follow a function that code which is not followed may call, for what it would change."""
        with self._uncertain():
            for function in (one for one in arguments if isinstance(one, Function)):
                self.call(function, [UNKNOWN] * 3, scope)

    def _call_method(self, owner: str | list[Any], name: str, arguments: list[Any], scope: Scope) -> Any:
        def apply(function: Any, values: list[Any], is_certain: bool) -> Any:
            with self._uncertain(not is_certain):
                return self.call(function, values, scope)

        result = call_method(owner, name, arguments, apply)
        self._spend(_size(owner) + _size(result), scope)
        return bounded(result)

    def _call_own(self, function: Function, arguments: list[Any]) -> Any:
        if len(self._calling) >= MAX_CALL_DEPTH or any(active.node == function.node for active in self._calling):
            return UNKNOWN
        scope, node = function.scope.inner(), function.node
        single = node.child_by_field_name("parameter")
        for position, parameter in enumerate([single] if single else parts(_field(node, "parameters"))):
            self._bind(parameter, arguments[position] if position < len(arguments) else None, scope)
        body = _field(node, "body")
        self._calling.append(function)
        exits = self._exits
        try:
            if body.type != "statement_block":
                return self.value(body, scope)
            returned: list[Any] = []
            ends = self.follow(parts(body), scope, returned)
            return either(*returned) if ends and returned else either(*returned, None)
        finally:
            self._exits = exits
            self._calling.pop()


def _wrapper(arguments: list[Any]) -> Any:
    """Give the result of a function that is unknown, or one of several, which may be a wrapper all the same."""
    return Call("", arguments) if any(isinstance(item, dict | Call) for item in arguments) else UNKNOWN


def _field(node: Node, name: str) -> Node:
    """Give a child that the grammar requires, which a tree without errors always has."""
    child = node.child_by_field_name(name)
    assert child is not None
    return child


def _size(value: Any) -> int:
    """Give the steps that making a value counts for, so that the limit on steps also bounds memory."""
    return len(value) // 20 if isinstance(value, str | list | dict) else 0


def _unescape(sequence: str) -> str:
    if sequence[1] in "nrtbfvxu":
        with suppress(ValueError, OverflowError):
            if sequence.startswith("\\u{"):
                return chr(int(sequence[3:-1], 16))
            return codecs.decode(sequence, "unicode_escape")
    return sequence[1:].lstrip("\n")
