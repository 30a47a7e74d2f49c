"""Markdoc's variables and conditions. As in Liquid, zero and the empty text are true."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from mdkc_action.expansion.liquid_filters import is_true
from mdkc_action.readers.template_values import UnresolvedError
from mdkc_action.sites.substitutions import NAME, Substitutions

_MAX_CONDITION = 2000
_CONSTANTS = {"true": True, "false": False, "null": None}


class MarkdocFiller(Substitutions):
    """`{% $frontmatter.title %}`, and the names in the `variables` setting."""

    pattern, sign = rf"\{{% *+\${NAME} *+/?%\}}", "{%"

    def holds(self, condition: str) -> bool:
        """Its functions are called as Python's are, so Python's parser reads them once their names are allowed."""
        source = re.sub(r'"[^"]*"|\$|\b(?=(?:and|or|not)\()', lambda found: found[0].lstrip("$") or "_", condition)
        try:
            return is_true(self._value(ast.parse(source[:_MAX_CONDITION], mode="eval").body))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise UnresolvedError from None

    def value_named(self, keys: Sequence[str]) -> Any:
        return self.context.front_matter(keys[1:]) if keys[0] == "frontmatter" else self.variable(keys)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str() | int() | float() as constant):
                return constant
            case ast.Name(id=name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Name() | ast.Attribute() if re.fullmatch(r"_[\w.]+", name := ast.unparse(node)):
                return self.value_named(name[1:].split("."))
            case ast.Call(func=ast.Name(id="_and" | "_or" as name), args=arguments):
                return (all if name == "_and" else any)(is_true(self._value(one)) for one in arguments)
            case ast.Call(func=ast.Name(id="_not"), args=[argument]):
                return not is_true(self._value(argument))
            case ast.Call(func=ast.Name(id="equals"), args=[left, right]):
                one, other = self._value(left), self._value(right)
                return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)
        raise UnresolvedError
