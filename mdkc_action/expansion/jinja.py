"""Jinja's statements."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from jinja2 import nodes

from mdkc_action.expansion.filler import Filler, Lookup
from mdkc_action.expansion.jinja_expressions import Expressions, parse, parse_expression, printed
from mdkc_action.expansion.template_reader import BlockReader, Scope, loop_facts
from mdkc_action.expansion.template_tags import Marks, TemplateNode, TemplateTag
from mdkc_action.markdown.edits import Edit
from mdkc_action.readers.template_values import Opaque, UnresolvedError, known

_CHANGES_A_VALUE = re.compile(r"\.(?:append|extend|insert|remove|pop|clear|update|setdefault|sort|reverse)\s*+\(")
_UNKNOWN_OF_A_LOOP = dict.fromkeys(("previtem", "nextitem", "depth", "depth0", "cycle", "changed"), Opaque())


class JinjaReader(BlockReader):
    def __init__(self, filler: Filler, lookup: Lookup, marks: Marks, include_folder: str = "") -> None:
        super().__init__(filler, marks)
        self._expressions = Expressions(self, lookup)
        self._include_folder = include_folder

    def evaluate(self, expression: str, scope: Scope, use: Callable[[Any], Any] = known) -> Any:
        return self._expressions.evaluate(parse_expression(expression), scope, use)

    def output(self, node: TemplateNode, text: str, scope: Scope) -> str:
        return str(self.evaluate(node.tags[0].argument, scope, printed))

    def statement(self, node: TemplateNode, text: str, scope: Scope) -> list[Edit]:
        tag = node.tags[0]
        name, argument = tag[:2]
        if name == "if":
            return self.choose(node, text, scope, lambda tag: self.evaluate(tag.argument, scope, bool))
        if name == "for":
            return self.repeat(node, text, scope.new_child(), self._rounds(tag, scope))
        if name == "with" and node.bodies:
            return self.replaced(node, self.body(node, text, scope.new_child(self._local_names(tag, scope))))
        if name == "filter" and node.bodies:
            inner = scope.new_child({"content": self.captured(node, text, scope.new_child())})
            return self.replaced(node, self.evaluate(f"content | {argument}", inner, printed))
        if name == "include":
            file = self.evaluate(argument.removesuffix("with context"), scope, printed)
            inner = scope.new_child({"loop": Opaque()})
            return self.replaced(node, self.include(file, [posixpath.join(self._include_folder, file)], inner))
        if name == "extends":
            self.leave_out_the_rest(tag, text)
        elif name in ("set", "macro", "import", "from", "do"):
            self._define(node, text, scope)
        else:
            raise UnresolvedError
        return self.replaced(node)

    def forget(self, tag: TemplateTag, unknown: Opaque, scope: Scope) -> None:
        self._expressions.has_changed_values |= bool(_CHANGES_A_VALUE.search(tag.argument))
        if tag.name in ("set", "macro", "import", "from"):
            names = re.split(r"[=(|]", re.sub(r"""(["']).*?\1""", "", tag.argument))[0]
            scope.update(dict.fromkeys(re.findall(r"(?<![.\w])\w+", names), unknown))

    def _define(self, node: TemplateNode, text: str, scope: Scope) -> None:
        """Follow a statement that prints nothing. What it sets is unknown, unless it gives one name one value."""
        tag = node.tags[0]
        variable, _, expression = map(str.strip, tag.argument.partition("="))
        value: Any = Opaque()
        if tag.name == "set" and variable.isidentifier():
            value = self.or_unknown(
                lambda: (
                    self.captured(node, text, scope.new_child()) if node.bodies else self.evaluate(expression, scope)
                )
            )
        if isinstance(value, Opaque):
            self.forget(tag, value, scope)
        else:
            scope[variable] = value

    def _local_names(self, tag: TemplateTag, scope: Scope) -> dict[str, Any]:
        tree = parse(f"{{% with {tag.argument} %}}{{% endwith %}}")
        assert isinstance(tree, nodes.With)
        names: dict[str, Any] = {}
        for target, value in zip(tree.targets, tree.values, strict=True):
            names |= _bound(target, self._expressions.evaluate(value, scope))
        return names

    def _rounds(self, tag: TemplateTag, scope: Scope) -> Iterator[dict[str, Any]]:
        tree, evaluate = parse(f"{{% for {tag.argument} %}}{{% endfor %}}"), self._expressions.evaluate
        if not isinstance(tree, nodes.For) or tree.recursive:
            raise UnresolvedError
        items = evaluate(tree.iter, scope, list)
        self.step(len(items))
        rounds = [_bound(tree.target, item) for item in items]
        if tree.test:
            rounds = [names for names in rounds if evaluate(tree.test, scope.new_child(names), bool)]
        for index, names in enumerate(rounds):
            left = {"revindex": len(rounds) - index, "revindex0": len(rounds) - index - 1}
            yield names | {"loop": loop_facts(index, len(rounds)) | left | _UNKNOWN_OF_A_LOOP}


def evaluate_alone(expression: str, filler: Filler, lookup: Lookup, use: Callable[[Any], Any] = printed) -> Any:
    """Work out an expression that stands in no template."""
    return JinjaReader(filler, lookup, Marks()).evaluate(expression, Scope(), use)


def _bound(target: nodes.Node, value: Any) -> dict[str, Any]:
    """Give the value of each name in `a` or in `a, b`."""
    if isinstance(target, nodes.Name):
        return {target.name: value}
    if not (isinstance(target, nodes.Tuple) and isinstance(value, list | tuple) and len(value) == len(target.items)):
        raise UnresolvedError
    pairs = zip(target.items, value, strict=True)
    return {name: inner for part, item in pairs for name, inner in _bound(part, item).items()}
