"""The ids that Python-Markdown's `toc` extension gives headings."""

import re
from dataclasses import dataclass

from mdkc_action.markdown.anchors import Anchors, to_ascii
from mdkc_action.readers.values import Call, Value


@dataclass(frozen=True)
class Slugify:
    """One site's way to make ids."""

    style: str
    separator: str

    def __call__(self, own_ids: list[str]) -> Anchors:
        return _MkDocsAnchors(own_ids, self)


class _MkDocsAnchors(Anchors):
    names_tags = False
    avoids_own_ids = True
    # Plugins resolve such a reference or fill in such a template, and the id is made of the result.
    unknowable = ("`][", "][]", "{{")

    def __init__(self, own_ids: list[str], slugify: Slugify) -> None:
        super().__init__(own_ids)
        self._style, self._separator = slugify.style, slugify.separator

    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        """A heading with no text of its own is filled in by a hook, which also gives it its id."""
        anchor = super().make(text, source, level, is_tag)
        return anchor if text.strip() else None

    def slug(self, text: str, source: str) -> str:
        if self._style.startswith("pymdownx"):
            return pymdownx_slug(text if self._style.endswith("cased") else text.lower(), self._separator)
        words = re.sub(r"[^-\w\s]+", "", to_ascii(text) if self._style == "ascii" else text).strip().lower()
        return re.sub(rf"[{re.escape(self._separator)}\s]+", lambda _: self._separator, words)

    def number(self, slug: str) -> str:
        counts, anchor = self._counts, slug
        if not slug or slug in counts:
            numbered = re.fullmatch(r"(.*)_([0-9]{1,9})", slug)
            stem, number = (numbered[1], int(numbered[2])) if numbered else (slug, 0)
            number = max(number, counts.get(slug, 0)) + 1
            while (anchor := f"{stem}_{number}") in counts:
                number += 1
            counts[slug] = number
        counts[anchor] = 0
        return anchor


def read_slug_style(slugify: Value) -> str | None:
    function = slugify.raw.name if isinstance(slugify.raw, Call) else ""
    if function.endswith("slugify_unicode"):
        return "unicode"
    if function in ("pymdownx.slugs.slugify", "pymdownx.slugs.uslugify"):
        case = "lower" if function.endswith("uslugify") else slugify["kwds"]["case"].text("none")
        return {"lower": "pymdownx", "none": "pymdownx-cased"}.get(case or "")
    return None if slugify.is_set else "ascii"


def pymdownx_slug(text: str, separator: str) -> str:
    return re.sub(r"[^-\w ]", "", text.strip()).replace(" ", separator)
