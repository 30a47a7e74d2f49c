"""The elements and components that readers do not see, or that are not meant for assistants."""

import re
from collections.abc import Iterator

from mdkc_action.components import names
from mdkc_action.components.elements import Element, Node
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.block import CODE, HEADING
from mdkc_action.markdown.edits import Edit, apart, closed_up, line_before
from mdkc_action.markdown.headings import NO_ANCHOR
from mdkc_action.markdown.invisibility import (
    UNSEARCHED_ATTRIBUTES,
    hides,
    hiding_selectors,
    is_tab_panel,
    never_shown,
    selectors_of,
)
from mdkc_action.markdown.state import State
from mdkc_action.markdown.tags import EMPTY_ELEMENTS
from mdkc_action.markdown.withheld import is_restricted
from mdkc_action.readers.template_values import UnresolvedError

_VUE_BRANCHES = ("v-if", "v-else-if", "v-else")
_FOR_EVERYONE = ("agents", "signed-out", "anonymous", "everyone", "public")
_RESTRICTING = ("groups", "roles", "permission", "permissions")
# MDX writes a style as a text in braces.
_STYLE = r"(?s)<style(?![^<>]*media)[^<>]*+>\s*+(?:\{`)?(.*?)(?:</style|\Z)"
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n|\Z")


class HiddenElements:
    def __init__(self, nodes: list[Node], state: State, filler: Filler) -> None:
        self._state, self._src, self._filler = state, state.src, filler
        self.not_for_assistants: list[str] = []
        self._styled_away = _styled_away(state) if "<style" in state.src else set()
        self.edits = closed_up(apart(list(self._edits(nodes, len(state.src)))), state.src)

    def _edits(self, nodes: list[Node], parent_end: int) -> Iterator[Edit]:
        is_branch_taken, removed_to = False, 0
        for element in (node for node in nodes if isinstance(node, Element)):
            if element.end <= removed_to:
                continue
            attributes = element.tag.attributes
            branch = next((key for key in _VUE_BRANCHES if key in attributes), None)
            is_branch_taken &= branch != "v-if"
            try:
                is_chosen = not branch or (not is_branch_taken and self._holds(attributes[branch]))
                is_branch_taken |= bool(branch and is_chosen)
                is_shown = is_chosen and self._is_shown(element)
            except UnresolvedError as error:
                self._filler.withhold(self._construct(element), error)
                is_branch_taken, is_shown = is_branch_taken or bool(branch), False
            if is_shown:
                yield from self._edits(element.children, element.inner_end)
            else:
                removal = self._removal(element, parent_end)
                removed_to = removal.end
                yield removal

    def _holds(self, condition: object) -> bool:
        return condition is True or self._filler.holds(str(condition).strip())

    def _is_shown(self, element: Element) -> bool:
        attributes = element.tag.attributes
        is_for_people = element.name == "visibility" and attributes.get("for") == "humans"
        if is_for_people or element.name == "llmexclude" or not attributes.keys().isdisjoint(UNSEARCHED_ATTRIBUTES):
            self.not_for_assistants.append(self._src[element.tag.end : element.inner_end])
            return False
        if hides(attributes) or ("v-show" in attributes and not self._holds(attributes["v-show"])):
            return False
        if self._styled_away and self._styled_away & selectors_of(attributes) and not is_tab_panel(attributes):
            return False
        if ":hidden" in attributes and self._holds(attributes[":hidden"]):
            return False
        if attributes.get("hidden", False) is None:
            raise UnresolvedError
        if element.is_html:
            return element.name != "template" or any(key.startswith(("v-", "#", "slot")) for key in attributes)
        return not element.children or self._is_component_shown(element)

    def _is_component_shown(self, element: Element) -> bool:
        attributes = element.tag.attributes
        if element.name == "visibility":
            return attributes.get("for") in _FOR_EVERYONE
        for key in (key for key in names.CONDITIONS if key in attributes):
            value = attributes[key]
            if value is None or (key != "condition" and isinstance(value, str) and _names_a_few(value)):
                raise UnresolvedError
            if value in (True, False, "true", "false"):
                return (value in (True, "true")) != (element.name in ("unless", "hide"))
        if any(key in attributes for key in _RESTRICTING) and element.name not in names.KNOWN_COMPONENTS:
            return self._filler.variable([element.tag.name]) is True
        return self._filler.shows_blocks_called(element.tag.name, self._construct(element))

    def _construct(self, element: Element) -> str:
        """Name an element by its tag, with no property but those that decide whether it is shown."""
        deciding = (*_VUE_BRANCHES, "v-show", ":hidden", "hidden", *names.CONDITIONS, *_RESTRICTING)
        attributes = element.tag.attributes
        said = [f'{key}="{attributes[key] or "…"}"' for key in deciding if key in attributes]
        return f"<{' '.join([element.tag.name, *said])}>"

    def _removal(self, element: Element, parent_end: int) -> Edit:
        """An element that is never closed takes what follows it, as it does in a browser."""
        end, src = element.end, self._src
        if end == element.tag.end and not element.tag.is_empty and element.name not in EMPTY_ELEMENTS:
            blank = _BLANK_LINE.search(src, end, parent_end)
            end = blank.start() if blank and element.name not in names.BLOCK_ELEMENTS - {"p"} else parent_end
        leaf = self._state.leaf_at(element.start)
        is_in_heading = leaf and leaf.kind == HEADING and not leaf.is_tag and element.children
        return Edit(element.start, end, NO_ANCHOR if is_in_heading else "")


def _names_a_few(audience: str) -> bool:
    """Say whether a word such as `staff` or `signed-in` names only some of the readers."""
    return is_restricted(audience) or is_restricted(f"{audience}-only")


def _styled_away(state: State) -> set[str]:
    """Give the classes and ids that the page's own styles hide. A style in a code block is only an example."""
    styles = [found[1] for found in re.finditer(_STYLE, state.src) if _opens_a_block(found.start(), state)]
    selectors = hiding_selectors("\n".join(styles))
    return selectors and never_shown(selectors, state.src)


def _opens_a_block(offset: int, state: State) -> bool:
    leaf = state.leaf_at(offset)
    return bool(leaf and not leaf.fence and not leaf.kind & CODE and not line_before(state.src, offset).strip(" >"))
