"""The usual ways to write that an element is not shown."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

UNSEARCHED_ATTRIBUTES = ("data-pagefind-ignore", "data-search-exclude")
HIDING_CLASS = (
    r"(?:(?:is|u|tw|js|content)-)?(?:hidden|hide|invisible)|d-none|display-none|sr-only|visually-?hidden"
    r"|screen-reader-(?:only|text)"
)
# Such as `md:block` and `d-lg-flex`, which show an element on some screens.
SHOWING_CLASS = r"(?:\S{1,60}:|d-[a-z]{2,3}-)(?:block|flex|grid|inline\S*|table\S*|visible)"
HIDING_STYLE = (
    r"""(?i)(?<![-\w])(?:display["']?\s*+:[^;,}]{0,200}?\bnone"""
    r"""|visibility["']?\s*+:[^;,}]{0,200}?\b(?:hidden|collapse)"""
    r"""|font-?size["']?\s*+:\s*+["']?0(?![.\d]*[1-9])|(?:left|top)["']?\s*+:\s*+["']?-[0-9]{4})"""
)
# A built page may fade in from this, so it counts only in a page's source.
_TRANSPARENT = r"""(?i)(?<![-\w])opacity["']?\s*+:\s*+["']?0(?![.\d]*[1-9])"""
_TAB_PANEL = r"(?i)(?<![a-z])tab(?:s|bed|pane|panel|item|content)?(?![a-z])"
_BEARING = frozenset({"hidden", "aria-hidden", "style", ":style", "class", "classname", ":class"})
_COMMENT = r"/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/"
_PLAIN_SELECTOR = r"[a-z]*+([.#][A-Za-z_][-\w]*+)"
# Whatever can show an element again: a script, a style, a handler, or a control that names it.
_MAY_SHOW = (
    r"""(?is)<(script|style)\b.*?(?:</\1|\Z)"""
    r"""|\s(?:on\w++=|for=|aria-controls=|data-[-\w]++=|href=(?=.#))(?:"[^"]*+"|'[^']*+')"""
)


def hides(attributes: Mapping[str, Any]) -> bool:
    """A panel that a script shows when its tab is chosen does not count."""
    if _BEARING.isdisjoint(attributes):
        return False
    classes = re.findall(r"[-\w:]*\w", _texts(attributes, "class", "classname", ":class"))
    is_hidden = (
        attributes.get("hidden") not in (None, False, "until-found")
        or attributes.get("aria-hidden") in (True, "true")
        or any(re.search(style, _texts(attributes, "style", ":style")) for style in (HIDING_STYLE, _TRANSPARENT))
        or (_any_is(HIDING_CLASS, classes) and not _any_is(SHOWING_CLASS, classes))
    )
    return bool(is_hidden) and not is_tab_panel(attributes)


def is_tab_panel(attributes: Mapping[str, Any]) -> bool:
    return bool(re.search(_TAB_PANEL, _texts(attributes, "role", "class", "classname")))


def selectors_of(attributes: Mapping[str, Any]) -> set[str]:
    """Give an element's classes and its id, as a style sheet writes them."""
    classes = _texts(attributes, "class", "classname").split()
    return {f"#{_texts(attributes, 'id')}", *(f".{name}" for name in classes)}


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


def _texts(attributes: Mapping[str, Any], *keys: str) -> str:
    return " ".join(str(attributes[key]) for key in keys if attributes.get(key))


def _any_is(pattern: str, names: list[str]) -> bool:
    return any(map(re.compile(pattern).fullmatch, names))
