"""What a site's build shows at an address. A page that it lacks may have been left out for good reason.

This reads only what it takes to tell a page from a stub, so that publishing from source needs no extra.
"""

import html
import os
import re
from collections.abc import Iterable
from html.parser import HTMLParser
from itertools import pairwise
from pathlib import Path

from mdkc_action.index.layout import is_built_page
from mdkc_action.markdown.links import without_targets
from mdkc_action.sites.routes import SCRIPTED_REDIRECT, built_files

_META = re.compile(r"<meta\b[^<>]*+>")
_TAG = re.compile(r"<[^<>]*+>")
_PASSWORD_FIELD = re.compile(r"""type\s*+=\s*+["']?password""")
_ENCRYPTED_PART = re.compile(r"""<(?:div|form|pre|script|section|template)\s[^<>]{0,200}?(?:encrypt|decrypt|cipher)""")


def is_build(folder: Path) -> bool:
    return any(is_built_page(name) for _, _, names in os.walk(folder) for name in names)


def shows_page(folder: Path, route: str, passages: list[str]) -> bool:
    """Say whether the build has the page itself at a route. `passages` are the Markdown of the page's chunks."""
    files = (folder / name for name in built_files(route))
    return any(os.path.isfile(file) and not _is_stub(file, passages) for file in files)


def _is_stub(file: Path, passages: list[str]) -> bool:
    markup = file.read_text("utf-8", errors="replace").lower()
    if _MetaTags(_META.findall(markup)).hide_page:
        return True
    # A real page can have a sign-in form, a script that leads elsewhere or a section on ciphers. But it has its text.
    if _PASSWORD_FIELD.search(markup):
        return not _has_each(markup, passages)  # a password may lock only a part of the page
    is_suspect = re.search(SCRIPTED_REDIRECT, markup) or _ENCRYPTED_PART.search(markup)
    return bool(is_suspect) and not _has_each(markup, ["\n".join(passages)])


def _has_each(markup: str, passages: list[str]) -> bool:
    """Say whether at least half of the wording of each passage is in the page."""
    shown = _word_pairs(html.unescape(_TAG.sub(" ", markup)))
    wordings = (_word_pairs(without_targets(passage).lower()) for passage in passages)
    return all(2 * len(wording & shown) >= len(wording) for wording in wordings)


def _word_pairs(text: str) -> set[tuple[str, str]]:
    """Single words would not do: a stub's menu can have most of those of a short page."""
    return set(pairwise(re.findall(r"[^\W_]+", text)))


class _MetaTags(HTMLParser):
    def __init__(self, tags: Iterable[str]) -> None:
        super().__init__()
        self.hide_page = False
        """Whether they make the page a redirect, or ask that it not be indexed."""
        self.feed("".join(tag for tag in tags if "refresh" in tag or "bot" in tag))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in attrs}
        content = values.get("content", "")
        if values.get("http-equiv") == "refresh":
            self.hide_page |= not content.isdecimal()  # a number alone loads the same page again
        elif "bot" in values.get("name", ""):
            self.hide_page |= not {"noindex", "none"}.isdisjoint(re.split(r"[\s,]+", content))
