"""Liquid's expressions and statements. The libraries that parse it take longer to import than a run takes."""

import operator
import re
from collections.abc import Iterator, Sequence
from typing import Any

from mdkc_action.expansion.filler import Filler, Lookup
from mdkc_action.expansion.liquid_filters import FILTERS, Filters, is_empty, is_nil, is_true
from mdkc_action.expansion.template_reader import BlockReader, Scope, loop_facts
from mdkc_action.expansion.template_tags import Marks, TemplateNode, TemplateTag
from mdkc_action.markdown.edits import Edit
from mdkc_action.readers.template_values import ABSENT, Opaque, UnresolvedError, as_text, known

_STRING = r""""[^"]*+"|'[^']*+'"""
TERM = rf"(?:{_STRING}|-?[0-9]{{1,15}}+(?:\.[0-9]++)?(?!\w)|[^\W\d][-\w]*+(?:\.[-\w]++|\[[^][]++\])*+)"
_FILTER = re.compile(rf"\s*+\|\s*+(\w++)(?:\s*+:\s*+({TERM}(?:\s*+,\s*+{TERM})*+))?")
_TEST = re.compile(rf"({TERM})(?:\s*+([=!]=|<>|[<>]=?|contains\b)\s*+({TERM}))?(?:\s++(and|or)\s++|\Z)")
_CASES = re.compile(rf"{TERM}(?:(?:\s*+,\s*+|\s++or\s++){TERM})*+")
_KEY = re.compile(r"([-\w]++)|\[([^][]++)\]")
_LOOP = re.compile(
    rf"(?P<name>[-\w]++)\s++in\s++(?:(?P<items>{TERM})|\((?P<low>{TERM})\.\.(?P<high>{TERM})\))"
    rf"(?P<reversed>\s++reversed)?(?P<options>(?:\s++(?:limit|offset): ?[0-9]{{1,9}})*+)"
)
_CONSTANTS = {"true": True, "false": False, "nil": None, "null": None}
_PROPERTIES = ("size", "first", "last")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ASSIGNED = re.compile(r"\b(?:assign|capture|increment|decrement)\s++[\"']?([-\w]++)")


class LiquidReader(BlockReader):
    filters: Filters = FILTERS

    def __init__(self, filler: Filler, lookup: Lookup) -> None:
        super().__init__(filler, Marks())
        self._lookup = lookup
        self._has_unread_tag = False
        """Whether a plugin's tag or a theme's include has run, which may have set any name."""

    def output(self, node: TemplateNode, text: str, scope: Scope) -> str:
        return as_text(self.evaluate(node.tags[0].argument, scope))

    def evaluate(self, expression: str, scope: Scope) -> Any:
        first = re.match(TERM, expression)
        if not first:
            raise UnresolvedError
        value, position = self.term(first[0], scope), first.end()
        while found := _FILTER.match(expression, position):
            arguments = [self.term(term, scope) for term in re.findall(TERM, found[2] or "")]
            value, position = self.counted(self._filtered(found[1], value, arguments)), found.end()
        if position < len(expression):
            raise UnresolvedError
        return known(value)

    def term(self, term: str, scope: Scope) -> Any:
        if re.fullmatch(_STRING, term):
            return term[1:-1]
        if not re.fullmatch(TERM, term) or term in ("empty", "blank") or re.match("-?0[0-9]", term):
            raise UnresolvedError
        if term[0] in "-0123456789":
            return float(term) if "." in term else int(term)
        if term in _CONSTANTS:
            return _CONSTANTS[term]
        keys = [key or self._key_in_brackets(inner.strip(), scope) for key, inner in _KEY.findall(term)]
        return known(self._value(keys, scope))

    def statement(self, node: TemplateNode, text: str, scope: Scope) -> list[Edit]:
        name, argument = node.tags[0][:2]
        if name in ("if", "unless"):
            return self.choose(node, text, scope, lambda tag: self._holds(tag, scope) != (tag.name == "unless"))
        if name == "case":
            chosen = self._matching_case(node, scope)
            return self.choose(node, text, scope, lambda tag: tag is chosen)
        if name == "for" and (loop := _LOOP.fullmatch(argument)):
            return self.repeat(node, text, scope, _rounds(loop["name"], self._items(loop, scope), scope))
        # What is assigned outlives the loop or the include that it stands in.
        if name == "assign":
            variable, _, expression = argument.partition("=")
            scope.maps[-1][variable.strip()] = self.or_unknown(lambda: self.evaluate(expression.strip(), scope))
        elif name == "capture":
            scope.maps[-1][argument.strip("\"'")] = self.or_unknown(lambda: self.captured(node, text, scope))
        elif name == "liquid":
            self.filler.withhold("{% liquid … %}", UnresolvedError())
            self.forget(node.tags[0], Opaque(), scope)
        else:
            raise UnresolvedError
        return self.replaced(node)

    def forget(self, tag: TemplateTag, unknown: Opaque, scope: Scope) -> None:
        scope.maps[-1].update(dict.fromkeys(_ASSIGNED.findall(f"{tag.name} {tag.argument}"), unknown))
        self._has_unread_tag |= tag.name.startswith("include")

    def _filtered(self, name: str, value: Any, arguments: list[Any]) -> Any:
        self.step(1 + (len(value) / 10 if isinstance(value, list) else 0))
        try:
            return self.filters[name](self.counted(value), *arguments)
        except (LookupError, TypeError, ValueError):
            raise UnresolvedError from None

    def _key_in_brackets(self, term: str, scope: Scope) -> str | int:
        key = self.term(term, scope)
        if type(key) not in (str, int) or key in _PROPERTIES:
            raise UnresolvedError
        return key  # type: ignore[no-any-return]

    def _value(self, keys: Sequence[Any], scope: Scope) -> Any:
        self.step(len(keys) / 10)
        if len(keys) == 1 and keys[0] in scope:
            return scope[keys[0]]
        if keys[0] not in scope and all(isinstance(key, str) for key in keys):
            found = self._lookup(keys)
            if found is ABSENT and self._has_unread_tag and keys[0] not in ("site", "page", "include"):
                raise UnresolvedError(".".join(keys))
            if found is not ABSENT or not any(key in _PROPERTIES for key in keys[1:]):
                return found
        return _member(known(self._value(keys[:-1], scope)), keys[-1])

    def _items(self, loop: re.Match[str], scope: Scope) -> Sequence[Any]:
        if loop["items"]:
            items = _as_items(self.counted(self.term(loop["items"], scope)))
        else:
            low, high = self.term(loop["low"], scope), self.term(loop["high"], scope)
            if type(low) is not int or type(high) is not int:
                raise UnresolvedError
            items = range(low, high + 1)
        options = {name: int(number) for name, number in re.findall(r"(\w+): ?([0-9]+)", loop["options"])}
        items = items[options.get("offset") :][: options.get("limit")]
        return items[::-1] if loop["reversed"] else items

    def _matching_case(self, node: TemplateNode, scope: Scope) -> TemplateTag | None:
        """Liquid prints every branch that matches, and an `else` wherever it stands. One such branch is followed."""
        subject, cases = node.tags[0].argument, [tag for tag in node.tags if tag.name == "when"]
        if node.tags[1 : len(cases) + 1] != cases or not all(_CASES.fullmatch(tag.argument) for tag in cases):
            raise UnresolvedError
        terms = [(tag, term) for tag in cases for term in re.findall(TERM, tag.argument) if term != "or"]
        matching = [tag for tag, term in terms if self._compare(subject, "==", term, scope)]
        if len(matching) > 1:
            raise UnresolvedError
        return matching[0] if matching else None

    def _holds(self, tag: TemplateTag, scope: Scope) -> bool:
        """Liquid groups `and` and `or` from the right, so the first test that settles its operator settles all."""
        position = 0
        while test := _TEST.match(tag.argument, position):
            holds = self._compare(test[1], test[2], test[3], scope) if test[2] else is_true(self.term(test[1], scope))
            if not test[4] or holds == (test[4] == "or"):
                return holds
            position = test.end()
        raise UnresolvedError

    def _compare(self, left_term: str, sign: str, right_term: str, scope: Scope) -> bool:
        left = self.term(left_term, scope)
        if right_term in ("empty", "blank") and sign in ("==", "!=", "<>"):
            is_full = isinstance(left, str | list) and bool(left.strip() if isinstance(left, str) else left)
            if right_term == "blank" and not is_full:  # what counts as blank depends on the gems that are loaded
                raise UnresolvedError
            return is_empty(left) == (sign == "==")
        right = self.term(right_term, scope)
        self.counted_whole(right)
        if sign == "contains":
            return _contains(self.counted_whole(left), right)
        if sign in _ORDERINGS:
            return _is_in_order(left, sign, right)
        return _equals(left, right) == (sign == "==")


def _member(value: Any, key: str | int) -> Any:
    if isinstance(value, Opaque) or (isinstance(value, dict) and isinstance(key, int)):
        raise UnresolvedError
    if isinstance(value, dict) and key in value:
        return value[key]
    if key in _PROPERTIES and value is not ABSENT:
        return FILTERS[str(key)](value) if isinstance(value, str | list | dict) or type(value) is int else None
    if isinstance(value, list) and isinstance(key, int):
        return value[key] if -len(value) <= key < len(value) else None
    return ABSENT if value is ABSENT else None


def _as_items(value: Any) -> Sequence[Any]:
    if isinstance(value, dict):
        return [list(pair) for pair in value.items()]
    if isinstance(value, str | Opaque):
        raise UnresolvedError
    return value if isinstance(value, list) else []


def _rounds(name: str, items: Sequence[Any], scope: Scope) -> Iterator[dict[str, Any]]:
    for index, item in enumerate(items):
        left = len(items) - index
        facts = {"rindex": left, "rindex0": left - 1, "parentloop": scope.get("forloop"), "name": Opaque()}
        yield {name: item, "forloop": loop_facts(index, len(items)) | facts}


def _equals(left: Any, right: Any) -> bool:
    """Unlike Python, Ruby does not take `true` for 1."""
    if is_nil(left) or is_nil(right):
        return is_nil(left) and is_nil(right)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_equals, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_equals(left[key], right[key]) for key in left)
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def _contains(whole: Any, part: Any) -> bool:
    if not is_true(part):
        return False
    if isinstance(whole, list):
        return any(_equals(item, part) for item in whole)
    if isinstance(whole, dict) and not isinstance(part, str):
        raise UnresolvedError
    return isinstance(whole, str | dict) and as_text(part) in whole


def _is_in_order(left: Any, sign: str, right: Any) -> bool:
    sides = (left, right)
    if any(is_nil(side) or isinstance(side, bool | list | dict) for side in sides):
        return False
    if isinstance(left, str) != isinstance(right, str):
        raise UnresolvedError
    return bool(_ORDERINGS[sign](left, right))
