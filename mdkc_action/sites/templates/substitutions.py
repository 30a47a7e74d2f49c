"""Sites that fill in nothing but names, such as `{{ version }}`."""

from collections.abc import Callable
from typing import Any

from mdkc_action.markdown.block import HEADING
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.headings import NO_ANCHOR
from mdkc_action.markdown.includes.files import IncludedFiles
from mdkc_action.markdown.includes.filler import Filler
from mdkc_action.markdown.scanning import find_in_prose
from mdkc_action.markdown.state import State
from mdkc_action.markdown.templates.values import UnresolvedError, as_text, member
from mdkc_action.sites.context import Context

NAME = r"(?P<name>[$\w][-\w.]{0,200}+)"
BRACES = rf"\{{\{{ *+{NAME} *+\}}\}}"


class Substitutions(Filler):
    """Fills in each match of a pattern, which starts with `sign` and has the group `name`."""

    def __init__(self, lookup: Callable[[list[str]], Any], pattern: str = BRACES, sign: str = "{{") -> None:
        super().__init__()
        self._lookup, self._pattern, self._sign = lookup, pattern, sign

    def fill_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        edits = []
        for found in find_in_prose(state, self._pattern, self._sign, start):
            try:
                text = as_text(self._lookup(found["name"].split(".")))
            except UnresolvedError:
                continue
            if files.count_chars(len(text)):
                self.filled.append(found[0])
                edits.append(Edit(*found.span(), late_value(text, state, found.start())))
        return edits


def late_value(text: str, state: State, offset: int) -> str:
    """A site that gives headings their ids before it fills in values gives this one an id that cannot be known."""
    leaf = state.leaf_at(offset)
    return text + NO_ANCHOR if leaf and leaf.kind == HEADING else text


def vue_values(context: Context) -> Substitutions:
    """`{{ $frontmatter.title }}`, and the names in the `variables` setting."""

    def lookup(keys: list[str]) -> Any:
        return context.front_matter(keys[1:]) if keys[0] == "$frontmatter" else context.value("variable", keys)

    return Substitutions(lookup)


def myst_values(context: Context) -> Substitutions:
    def lookup(keys: list[str]) -> Any:
        own = (member(context.own_front_matter, [*above, "substitutions", *keys]) for above in (["myst"], []))
        return next((found for found in own if found is not None), None) or context.value("value", keys)

    return Substitutions(lookup)


def markdoc_values(context: Context) -> Substitutions:
    """`{% $frontmatter.title %}`, and the names in the `variables` setting."""

    def lookup(keys: list[str]) -> Any:
        return context.front_matter(keys[1:]) if keys[0] == "frontmatter" else context.value("variable", keys)

    return Substitutions(lookup, rf"\{{% *+\${NAME} *+/?%\}}", "{%")


def gitbook_values(context: Context) -> Substitutions:
    """`<code class="expression">space.vars.name</code>`, or the same with `page`."""

    def lookup(keys: list[str]) -> Any:
        return context.front_matter(keys[1:]) if keys[0] == "page" else context.value("value", keys[2:])

    return Substitutions(lookup, rf'<code class="expression">(?=(?:page|space)\.vars\.){NAME}</code>', "<code class")
