"""The Vue templates in the pages of VitePress and VuePress."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mdkc_action.readers.template_values import as_short_text
from mdkc_action.sites.substitutions import Choices

if TYPE_CHECKING:
    from mdkc_action.sites.page_script import PageScript


class VueFiller(Choices):
    """`{{ $frontmatter.title }}`, `v-if`, and the names in the `variables` setting."""

    def holds(self, condition: str) -> bool:
        return self._script.holds(condition)

    def chosen(self, expression: str) -> str:
        with suppress(SyntaxError):
            if isinstance(value := self._script.value(expression), str | int | float):
                return as_short_text(value)
        raise self._script.unresolved(expression)

    @cached_property
    def _script(self) -> "PageScript":
        return self.script({"$frontmatter": self.context.own_front_matter})

    def value_named(self, keys: Sequence[str]) -> Any:
        return self.context.front_matter(keys[1:]) if keys[0] == "$frontmatter" else self.context.variable(keys)
