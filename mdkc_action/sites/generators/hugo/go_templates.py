"""Tells whether a shortcode's template prints the text that it is given, as a production build runs it.

A condition on how the shortcode is called or laid out is taken to choose only how the text looks. One on the site, the
page, the environment or the date decides whether it is printed.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from mdkc_action.readers.template_values import Opaque, UnresolvedError

_STRING = r""""(?:[^"\\\n]|\\.)*+"|`[^`]*+`"""
_ACTION = re.compile(
    rf"\{{\{{-?\s*+(?:/\*(?s:.*?)(?:\*/\s*+-?|\Z)|(?P<code>(?:{_STRING}|[^}}]|\}}(?!\}}))*+))(?:\}}\}}|\Z)"
)
_HEAD = re.compile(r"(?P<keyword>(?:else\s++)?(?:if|with|range|define|block)\b|else\b|end\b)?\s*+", re.S)
_DECLARED = re.compile(r"(\$\w++)(?:\s*+,\s*+(\$\w++))?\s*+:?=\s*+")
_TOKEN = re.compile(rf"{_STRING}|[()|]|[^\s()|]++")
_OF_THE_BUILD = re.compile(
    r"hugo\.(?:Is|Env)|[gG]etenv|[sS]ite\.(?:Param|Build|IsServer)|Page\.(?:Param|Draft)|\bnow\b"
)
_HANDS_ON = re.compile(r"\b(?:partial\w*|template)\b.*\s[.$](?![\w.])", re.S)
_IN_PRODUCTION = {
    **dict.fromkeys(("hugo.IsServer", "hugo.IsDevelopment", "site.IsServer", "site.BuildDrafts"), False),
    "hugo.IsProduction": True,
    "hugo.Environment": "production",
    "true": True,
    "false": False,
}
_MAX_NESTING = 30

_Resolve = Callable[[list[Any]], Any]
"""Gives the value of a field or a function, such as `[".Get", 0]`. Raises UnresolvedError."""


class _Doubt(NamedTuple):
    """A value that is not known."""

    is_of_the_build: bool
    variables: tuple[str, ...] = ()


@dataclass
class _Action:
    keyword: str
    code: str
    offset: int
    body: "list[_Action]" = field(default_factory=list)
    otherwise: "list[_Action]" = field(default_factory=list)


def find_printing(template: str, content: re.Pattern[str], call: _Resolve) -> int | None:
    """Give the offset of an action that prints what `content` finds, or None if none does.

    Raises UnresolvedError if only the build could tell.
    """
    try:
        printed = _Run(content, call).block(_parse(template), False)
    except RecursionError:
        raise UnresolvedError from None
    if isinstance(printed, _Doubt):
        raise UnresolvedError(*printed.variables)
    return printed


@lru_cache(maxsize=64)
def _parse(template: str) -> list[_Action]:
    return _actions(_ACTION.finditer(template), 0)[0]


def _actions(found: Iterator[re.Match[str]], depth: int) -> tuple[list[_Action], _Action | None]:
    """Read actions up to an `else` or an `end`, and give that too."""
    actions: list[_Action] = []
    for one in found:
        head = _HEAD.match(code := (one["code"] or "").removesuffix("-").strip())
        assert head
        action = _Action(" ".join((head["keyword"] or "").split()), code[head.end() :], one.start())
        if action.keyword.startswith(("else", "end")):
            return actions, action
        actions.append(_with_branches(action, found, depth) if action.keyword else action)
    return actions, None


def _with_branches(action: _Action, found: Iterator[re.Match[str]], depth: int) -> _Action:
    if depth > _MAX_NESTING:
        raise UnresolvedError
    action.body, last = _actions(found, depth + 1)
    if last and last.keyword == "else":
        action.otherwise = _actions(found, depth + 1)[0]
    elif last and last.keyword != "end":
        last.keyword = last.keyword.removeprefix("else ")
        action.otherwise = [_with_branches(last, found, depth)]
    return action


class _Run:
    def __init__(self, content: re.Pattern[str], call: _Resolve) -> None:
        self._content, self._call = content, call
        self._values: dict[str, Any] = {}
        self._holders: set[str] = set()
        """The variables that hold the content."""
        self._from_build: set[str] = set()
        """The variables that are made of a value of the site, the page, the environment or the date."""
        self._doubt: _Doubt | None = None
        """Set inside a branch that may not run."""

    def block(self, actions: list[_Action], is_dot_content: bool) -> int | _Doubt | None:
        results = [self._action(action, is_dot_content) for action in actions]
        return next((one for kind in (int, _Doubt) for one in results if isinstance(one, kind)), None)

    def _action(self, action: _Action, is_dot_content: bool) -> int | _Doubt | None:
        declared = _DECLARED.match(action.code)
        code = action.code[declared.end() :] if declared else action.code
        words = set(_TOKEN.findall(code))
        has_content = bool(self._content.search(code) or words & self._holders or (is_dot_content and "." in words))
        if not action.keyword:
            is_handed_on = _HANDS_ON.search(code) or (has_content and re.search("Scratch|Store", code))
            printed = action.offset if is_handed_on or (has_content and not declared) else None
            if not declared:
                return printed
        value = True if code.endswith(".Inner") and len(words) == 1 else self._value(code)
        roots = {word.partition(".")[0] for word in words}
        is_of_the_build = bool(_OF_THE_BUILD.search(code) or roots & self._from_build)
        if isinstance(value, _Doubt) and is_of_the_build:
            value = value._replace(is_of_the_build=True)
        for name in filter(None, declared.groups() if declared else ()):
            self._values[name] = self._doubt or value
            self._holders |= {name} if has_content else set()
            self._from_build |= {name} if is_of_the_build else set()
        return self._branches(action, value, has_content, is_dot_content) if action.keyword else printed

    def _branches(self, action: _Action, value: Any, has_content: bool, is_dot_content: bool) -> int | _Doubt | None:
        in_body = has_content if action.keyword in ("with", "range") else is_dot_content
        if action.keyword in ("if", "with") and not isinstance(value, _Doubt):
            return self.block(action.body, in_body) if value else self.block(action.otherwise, is_dot_content)
        doubt, outer = value if isinstance(value, _Doubt) else _Doubt(False), self._doubt
        self._doubt = _worst([doubt, outer])
        results = [self.block(action.body, in_body), self.block(action.otherwise, is_dot_content)]
        self._doubt = outer
        offsets = [one for one in results if isinstance(one, int)]
        if len(offsets) == 2 or (offsets and not doubt.is_of_the_build):
            return offsets[0]
        return doubt if offsets else _worst(results)

    def _value(self, code: str) -> Any:
        return self._pipeline(iter(_TOKEN.findall(code)))

    def _pipeline(self, tokens: Iterator[str]) -> Any:
        """Read commands up to a closing parenthesis. Each gives its value to the next."""
        commands: list[list[Any]] = [[]]
        for token in tokens:
            if token == ")":
                break
            if token == "|":
                commands.append([])
            else:
                commands[-1].append((self._pipeline(tokens),) if token == "(" else token)
        piped: list[Any] = []
        for head, *rest in filter(None, commands):
            piped = [self._apply(head, [self._apply(word, []) for word in rest] + piped)]
        return piped[0] if piped else None

    def _apply(self, word: str | tuple[Any], arguments: list[Any]) -> Any:
        if isinstance(word, tuple):
            return _worst([_Doubt(False), *word, *arguments]) if arguments else word[0]
        name = re.sub(r"^\$?(?:\.Page)?\.Site\b", "site", word).replace("$.", ".")
        if name[0] in '"`' or name.isdecimal():
            return int(name[:9]) if name.isdecimal() else name[1:-1]
        if name in self._values or name in _IN_PRODUCTION:
            return self._values.get(name, _IN_PRODUCTION.get(name))
        if name in ("and", "or") and arguments:
            deciding = [one for one in arguments if not isinstance(one, _Doubt) and bool(one) == (name == "or")]
            return deciding[0] if deciding else _worst(arguments) or arguments[-1]
        doubt = _worst([_Doubt(False), *arguments])
        if _worst(arguments):
            return doubt
        match name, arguments:
            case "not", [value]:
                return not value
            case "eq" | "ne", [first, *others]:
                return any(type(first) is type(one) and first == one for one in others) == (name == "eq")
            case "default", [default, value]:
                return value if value or value is False else default
        try:
            value = self._call([name, *arguments])
        except UnresolvedError as error:
            return doubt and doubt._replace(variables=error.variables)
        return doubt if isinstance(value, Opaque) else value


def _worst(values: list[Any]) -> _Doubt | None:
    doubts = [value for value in values if isinstance(value, _Doubt)]
    return max(doubts, default=None)
