"""GitBook's variables, and its conditions on the visitor."""

import re
from collections.abc import Sequence
from typing import Any

from mdkc_action.readers.template_values import ABSENT, Opaque
from mdkc_action.sites.substitutions import NAME, Substitutions


class GitBookFiller(Substitutions):
    """`<code class="expression">space.vars.name</code>`, and the same with `page`."""

    pattern, sign = rf'<code class="expression">(?=(?:page|space)\.vars\.){NAME}</code>', "<code class"

    def holds(self, condition: str) -> bool:
        """The index is for a visitor who has not signed in, and so has no claims."""
        names: dict[str, Any] = {"visitor": {"claims": {}}}
        for owner, name in re.findall(r"\b(page|space)\.vars\.(\w+)", condition):
            value = self.value_named([owner, "vars", name])
            names.setdefault(owner, {"vars": {}})["vars"][name] = Opaque() if value is ABSENT else value
        return self.script(names).holds(condition)

    def value_named(self, keys: Sequence[str]) -> Any:
        return self.context.front_matter(keys[1:]) if keys[0] == "page" else self.context.value("value", keys[2:])
