"""The classes and ids that a page's own `<style>` hides for good."""

import re
from collections import Counter

from mdkc_action.markdown.invisibility import HIDING_STYLE

_COMMENT = r"/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/"
_PLAIN_SELECTOR = r"[a-z]*+([.#][A-Za-z_][-\w]*+)"
# Whatever can show an element again: a script, a style, a handler, or a control that names it.
_MAY_SHOW = (
    r"""(?is)<(script|style)\b.*?(?:</\1|\Z)"""
    r"""|\s(?:on\w++=|for=|aria-controls=|data-[-\w]++=|href=(?=.#))(?:"[^"]*+"|'[^']*+')"""
)


def hiding_selectors(styles: str) -> set[str]:
    """Give each `.class` or `#id` that a rule hides, unless that rule is under another, such as `@media`."""
    selectors: set[str] = set()
    depth = 0
    for text, brace, declarations in re.findall(r"([^{}]*+)(?:([{}])(?=([^{}]*+))|\Z)", re.sub(_COMMENT, "", styles)):
        if brace == "{" and depth == 0 and re.search(HIDING_STYLE, declarations):
            written = (re.fullmatch(_PLAIN_SELECTOR, one.strip()) for one in text.rpartition(";")[2].split(","))
            selectors.update(found[1] for found in written if found)
        depth = depth + 1 if brace == "{" else max(depth - 1, 0)
    return selectors


def never_shown(selectors: set[str], page: str) -> set[str]:
    """Keep the selectors whose names the page's code has only in the rule that hides them."""
    code = " ".join(re.sub(_COMMENT, " ", found[0]) for found in re.finditer(_MAY_SHOW, page))
    uses = Counter(re.findall(r"[-\w]++", code))
    return {selector for selector in selectors if uses[selector[1:]] <= 1}
