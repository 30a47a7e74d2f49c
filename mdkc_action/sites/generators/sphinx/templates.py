"""MyST's substitutions, and the values of `conf.py` that directives ask for."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.state import State
from mdkc_action.readers.template_values import ABSENT, UnresolvedError, find, known
from mdkc_action.sites.context import Context
from mdkc_action.sites.substitutions import Choices


class MystFiller(Choices):
    def __init__(self, context: Context, substitutes: bool) -> None:
        super().__init__(context)
        self._substitutes = substitutes

    def fill_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        return super().fill_parsed(state, start, files) if self._substitutes else []

    def choose_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        return super().choose_parsed(state, start, files) if self._substitutes else []

    def chosen(self, expression: str) -> str:
        from mdkc_action.expansion.jinja import evaluate_alone

        return str(evaluate_alone(expression, self, self._set_substitution))

    def variable(self, keys: Sequence[str]) -> Any:
        if self.context.variable(keys) is ABSENT:
            with suppress(UnresolvedError):
                if (found := self.context.value("setting", keys)) is not ABSENT:
                    return found
        return super().variable(keys)

    def value_named(self, keys: Sequence[str]) -> Any:
        own = (find(self.context.own_front_matter, [*above, "substitutions", *keys]) for above in (["myst"], []))
        found = next((value for value in own if value is not ABSENT), ABSENT)
        return self.context.value("value", keys) if found is ABSENT else known(found)

    def _set_substitution(self, keys: Sequence[str]) -> Any:
        found = self.value_named(keys)
        return super().variable(keys) if found is ABSENT else found
