"""Sites that fill in single values, such as `{{ version }}`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.block import HEADING
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.headings import NO_ANCHOR
from mdkc_action.markdown.state import State
from mdkc_action.markdown.withheld import without_texts
from mdkc_action.readers.template_values import UnresolvedError, as_short_text
from mdkc_action.sites.context import Context

if TYPE_CHECKING:
    from mdkc_action.sites.page_script import PageScript

NAME = r"(?P<name>[$\w][-\w.]{0,200}+)"
BRACES = rf"\{{\{{ *+{NAME} *+\}}\}}"
_CHOICE = r"""\{\{(?=[^{}]*?["'])(?P<choice>[^{}]*?(?:\?|&&|\|\||\b(?:if|and|or)\b)[^{}]*+)\}\}"""


class Substitutions(Filler):
    """Fills in each match of `pattern`, which starts with `sign` and has the group `name`."""

    pattern, sign = BRACES, "{{"

    def __init__(self, context: Context) -> None:
        super().__init__(context.variable)
        self.context = context

    def value_named(self, keys: Sequence[str]) -> Any:
        return self.context.variable(keys)

    def script(self, names: dict[str, Any]) -> "PageScript":
        """Give what works out JavaScript in which only these names are set."""
        from mdkc_action.sites.page_script import PageScript

        return PageScript(self.context, IncludedFiles(self.context.path, lambda path: None), [], names)

    def fill_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        edits = []
        for found in state.find_in_prose(self.pattern, self.sign, start):
            try:
                text = as_short_text(self.value_named(found["name"].split(".")))
            except UnresolvedError:
                self.unresolved.append(found[0])
                continue
            if files.count_chars(len(text)):
                self.filled.append(found[0])
                edits.append(Edit(*found.span(), late_value(text, state, found.start())))
        return edits


class Choices(Substitutions):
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
