"""Sites that fill in single values, such as `{{ version }}`."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.block import HEADING
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.headings import NO_ANCHOR
from mdkc_action.markdown.state import State
from mdkc_action.markdown.withheld import without_texts
from mdkc_action.readers.template_values import ABSENT, Opaque, UnresolvedError, as_short_text, find, known
from mdkc_action.sites.context import Context

if TYPE_CHECKING:
    from mdkc_action.sites.templates.scripts import PageScript

NAME = r"(?P<name>[$\w][-\w.]{0,200}+)"
BRACES = rf"\{{\{{ *+{NAME} *+\}}\}}"
_CHOICE = r"""\{\{(?=[^{}]*?["'])(?P<choice>[^{}]*?(?:\?|&&|\|\||\b(?:if|and|or)\b)[^{}]*+)\}\}"""


class Substitutions(Filler):
    """Fills in each match of a pattern, which starts with `sign` and has the group `name`."""

    def __init__(
        self, context: Context, lookup: Callable[[list[str]], Any], pattern: str = BRACES, sign: str = "{{"
    ) -> None:
        super().__init__(context.variable)
        self._lookup, self._pattern, self._sign = lookup, pattern, sign

    def fill_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        edits = []
        for found in state.find_in_prose(self._pattern, self._sign, start):
            with suppress(UnresolvedError):
                text = as_short_text(self._lookup(found["name"].split(".")))
                if files.count_chars(len(text)):
                    self.filled.append(found[0])
                    edits.append(Edit(*found.span(), late_value(text, state, found.start())))
        return edits


class _Choices(Substitutions):
    """Also decides each `{{ expression }}` that chooses between texts."""

    def chosen(self, expression: str) -> str:
        raise UnresolvedError

    def choose_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        edits = []
        for found in state.find_in_prose(_CHOICE, "{{", start):
            try:
                text = self.chosen(found["choice"])
            except UnresolvedError as error:
                self.withhold(without_texts(found[0]), error)
                text = ""
            edits.append(Edit(*found.span(), late_value(text, state, found.start())))
        return edits


def late_value(text: str, state: State, offset: int) -> str:
    """A site that gives headings their ids before it fills in values gives this one an id that cannot be known."""
    leaf = state.leaf_at(offset)
    return text + NO_ANCHOR if leaf and leaf.kind == HEADING else text


def _script(context: Context, names: dict[str, Any]) -> "PageScript":
    from mdkc_action.sites.templates.scripts import PageScript

    return PageScript(context, IncludedFiles(context.page.path, lambda path: None), [], names)


class VueFiller(_Choices):
    """`{{ $frontmatter.title }}`, `v-if`, and the names in the `variables` setting."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, self._value_named)
        self._context = context

    def holds(self, condition: str) -> bool:
        return self._expressions.holds(condition)

    def chosen(self, expression: str) -> str:
        with suppress(SyntaxError):
            if isinstance(value := self._expressions.value(expression), str | int | float):
                return as_short_text(value)
        raise self._expressions.unresolved(expression)

    @cached_property
    def _expressions(self) -> "PageScript":
        return _script(self._context, {"$frontmatter": self._context.own_front_matter})

    def _value_named(self, keys: list[str]) -> Any:
        return self._context.front_matter(keys[1:]) if keys[0] == "$frontmatter" else self._context.variable(keys)


class MystFiller(_Choices):
    """Substitutions, and the values of `conf.py` that directives ask for."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, self._substitution)
        self._context = context

    def fill_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        return super().fill_parsed(state, start, files) if self._substitutes(state) else []

    def choose_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        return super().choose_parsed(state, start, files) if self._substitutes(state) else []

    def chosen(self, expression: str) -> str:
        from mdkc_action.expansion.jinja import evaluate_alone

        return str(evaluate_alone(expression, self, self._set_substitution))

    def variable(self, keys: Sequence[str]) -> Any:
        if self._context.variable(keys) is ABSENT:
            with suppress(UnresolvedError):
                if (found := self._context.value("option", ["settings", *keys])) is not ABSENT:
                    return found
        return super().variable(keys)

    def _substitutes(self, state: State) -> bool:
        return "{{" in state.src and bool(self._context.value("option", ["substitutes"]))

    def _substitution(self, keys: Sequence[str]) -> Any:
        own = (find(self._context.own_front_matter, [*above, "substitutions", *keys]) for above in (["myst"], []))
        found = next((value for value in own if value is not ABSENT), ABSENT)
        return self._context.value("value", keys) if found is ABSENT else known(found)

    def _set_substitution(self, keys: Sequence[str]) -> Any:
        found = self._substitution(keys)
        return super().variable(keys) if found is ABSENT else found


class GitBookFiller(Substitutions):
    """`<code class="expression">space.vars.name</code>`, the same with `page`, and conditions on the visitor."""

    def __init__(self, context: Context) -> None:
        pattern = rf'<code class="expression">(?=(?:page|space)\.vars\.){NAME}</code>'
        super().__init__(context, self._value_named, pattern, "<code class")
        self._context = context

    def holds(self, condition: str) -> bool:
        """The index is for a visitor who has not signed in, and so has no claims."""
        names: dict[str, Any] = {"visitor": {"claims": {}}}
        for owner, name in re.findall(r"\b(page|space)\.vars\.(\w+)", condition):
            value = self._value_named([owner, "vars", name])
            names.setdefault(owner, {"vars": {}})["vars"][name] = Opaque() if value is ABSENT else value
        return _script(self._context, names).holds(condition)

    def _value_named(self, keys: list[str]) -> Any:
        return self._context.front_matter(keys[1:]) if keys[0] == "page" else self._context.value("value", keys[2:])
