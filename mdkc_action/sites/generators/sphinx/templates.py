"""MyST's substitutions and cross-references, and the values of `conf.py` that directives ask for."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.markdown.anchors import target_id
from mdkc_action.markdown.edits import Edit
from mdkc_action.markdown.links import as_target
from mdkc_action.markdown.state import State
from mdkc_action.readers.files import join
from mdkc_action.readers.template_values import ABSENT, UnresolvedError, find, known
from mdkc_action.sites.context import Context
from mdkc_action.sites.generators.sphinx.targets import ReferenceTarget
from mdkc_action.sites.substitutions import Choices

_ROLE = r"\{(?:std:)?(?P<role>doc|ref|any)\}`(?:(?P<words>[^`<\[\]]++)<(?P<named>[^`<>]++)>|(?P<name>[^`<>]++))`"
_LINK_END = r"(?P<empty>\[)?\]\((?:project:)?(?P<mark>#?)(?P<name>[-\w./]++)\)"


class MystFiller(Choices):
    def __init__(self, context: Context, substitutes: bool) -> None:
        super().__init__(context)
        self._substitutes = substitutes

    def fill_parsed(self, state: State, start: int, files: IncludedFiles) -> list[Edit]:
        edits = super().fill_parsed(state, start, files) if self._substitutes else []
        for pattern, sign, as_link in ((_ROLE, "}`", self._role), (_LINK_END, "](", self._link_end)):
            for found in state.find_in_prose(pattern, sign, start):
                if (text := as_link(found)) and files.count_chars(len(text)):
                    self.filled.append(found[0])
                    edits.append(Edit(*found.span(), text))
        return edits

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

    def _role(self, found: re.Match[str]) -> str | None:
        name = (found["named"] or found["name"]).strip()
        label = None if found["role"] == "doc" else self._target("label", name)
        target = label or (None if found["role"] == "ref" else self._document(name))
        return target and f"[{(found['words'] or '').strip() or target['title'] or name}]({self._link_to(target)})"

    def _link_end(self, found: re.Match[str]) -> str | None:
        """A page comes before a label of the same name, and so does a heading of this page."""
        name = found["name"]
        if found["mark"] and name in self._heading_ids:
            return None
        document = None if found["mark"] else self._document(name)
        target = (document if found["empty"] else None) if document else self._target("label", name)
        words = f"[{target['title'] or name}" if target and found["empty"] else ""
        return target and f"{words}]({self._link_to(target)})"

    @cached_property
    def _heading_ids(self) -> set[str]:
        return set(map(target_id, re.findall(r"(?m)^#++ (.++)", self.context.text)))

    def _document(self, name: str) -> ReferenceTarget | None:
        return self._target("document", name if name[:1] == "/" else join(posixpath.dirname(self.context.path), name))

    def _target(self, kind: str, name: str) -> ReferenceTarget | None:
        """The title of a page that is left out must stay out too."""
        target: ReferenceTarget = self.context.value(kind, [name])
        return target if target and self.context.find("shown", target["path"]) else None

    def _link_to(self, target: ReferenceTarget) -> str:
        return as_target(self.context.link_to(target["path"]) + (f"#{target['anchor']}" if target["anchor"] else ""))

    def _set_substitution(self, keys: Sequence[str]) -> Any:
        found = self.value_named(keys)
        return super().variable(keys) if found is ABSENT else found
