"""Front matter with which a page asks to be left out of search or listings, in any generator's or theme's words."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from mdkc_action.readers.values import Value
from mdkc_action.sites.exclusions import Hidden

# Each key, in lower case and without dashes or underscores, and the value with which it opts out.
_FLAGS = {
    "unlisted": True,
    "hidden": True,
    "private": True,
    "noindex": True,
    "norobotsindex": True,
    "robotsnoindex": True,
    "nosearch": True,
    "searchexclude": True,
    "searchhidden": True,
    "excludesearch": True,
    "excludefromsearch": True,
    "booksearchexclude": True,
    "search": False,
    "searchable": False,
    "pagefind": False,
    "llms": False,
    "llmstxt": False,
    "llm": False,
    "llmexclude": True,
    "llmsexclude": True,
    "excludefromllms": True,
    "encrypt": True,
    "encrypted": True,
    "protected": True,
    "requireauth": True,
    "requiresauth": True,
    "authrequired": True,
    "loginrequired": True,
}
_AUDIENCES = ("visibility", "access")
_NOT_THE_PUBLIC = {"private", "internal", "protected", "restricted", "hidden", "members", "staff", "authenticated"}


def plain_key(key: str) -> str:
    """Spell a key in one way, so that `noIndex`, `no_index` and `_noindex` are the same."""
    return key.lower().replace("_", "").replace("-", "")


def opt_out(front: Value, passed_over: Collection[str] = ()) -> Hidden | None:
    for key, value in _keys(front).items():
        plain = "" if key in passed_over else plain_key(key)
        if plain in _FLAGS and value.flag() is _FLAGS[plain]:
            said = f"{key}: {str(_FLAGS[plain]).lower()}"
        elif plain == "password" and value.raw not in (None, False, ""):
            return Hidden("its front matter sets a password", is_served=True)
        elif plain in _AUDIENCES and (audience := _words(value.raw) & _NOT_THE_PUBLIC):
            said = f"{key}: {min(audience)}"
        elif plain == "search" and value["exclude"].flag():
            said = "search: {exclude: true}"
        elif (plain == "robots" and _is_noindex(value)) or (plain == "head" and _has_noindex_tag(value)):
            said = f"{key}: noindex"
        else:
            continue
        return Hidden(f"its front matter says `{said}`", is_served=True)
    return None


def mentioned(source: str, skip_when: Mapping[str, Any]) -> str | None:
    """Find a key that may hide the page, in front matter that cannot be parsed."""
    hiding = {*_FLAGS, *_AUDIENCES, "password", "robots", "publishdate", "expirydate", *map(plain_key, skip_when)}
    keys = re.findall(r"""(?m)^[ \t]*+["']?([-\w]++)["']?[ \t]*+[:=]""", source)
    return next((key for key in keys if plain_key(key) in hiding), None)


def skipped(front: Value, skip_when: Mapping[str, Any]) -> Hidden | None:
    """Apply the `skip_when` setting. A list on either side matches by any of its items."""
    if not skip_when:
        return None
    for key, value in _keys(front).items():
        for name, wanted in skip_when.items():
            if key.lower() == name.lower() and (shared := _words(value.raw) & _words(wanted)):
                return Hidden(f"`skip_when` leaves out `{key}: {min(shared)}`")
    return None


def _keys(front: Value) -> dict[str, Value]:
    """Give the page's keys, with those that some generators keep under `params`."""
    return front["params"].entries() | front.entries()


def _words(value: Any) -> set[str]:
    items = value if isinstance(value, list | tuple) else [value]
    return {str(item).strip().lower() for item in items if item is not None}


def _is_noindex(value: Value) -> bool:
    return any("noindex" in text.lower() for text in value.texts()) or value["index"].flag() is False


def _has_noindex_tag(head: Value) -> bool:
    return any(tag["name"].text() == "robots" and _is_noindex(tag["content"]) for tag in head.walk())
