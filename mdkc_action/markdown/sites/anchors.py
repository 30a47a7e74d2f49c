"""Each generator's rule for making a heading's id, and for numbering duplicates."""

import unicodedata
from collections.abc import Callable
from html import unescape

from mdkc_action.markdown.patterns import lazy
from mdkc_action.settings import Settings


class _Table(dict[int, str]):
    """A `str.translate` table that fills itself from a function of one character."""

    def __init__(self, replace: Callable[[str], str]) -> None:
        self._replace = replace

    def __missing__(self, code: int) -> str:
        self[code] = replacement = self._replace(chr(code))
        return replacement


def _keeping(*categories: str, space: Callable[[str], bool] = " ".__eq__) -> _Table:
    def replace(char: str) -> str:
        return "-" if space(char) else char if char in "-_" or unicodedata.category(char).startswith(categories) else ""

    return _Table(replace)


_GITHUB = _keeping("L", "M", "Nd", "Nl", "Pc")
_HUGO = _keeping("L", "Nd")
_MDBOOK = _keeping("L", "N", "Mc", space=str.isspace)
_NOT_WORDS = lazy(r"[^-\w\s]+")
_WORD_BREAKS = lazy(r"[-\s]+")
_VITEPRESS_BREAKS = lazy(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_VITEPRESS_DROPPED = lazy(r"[\u0300-\u036f\x00-\x1f]")
_NOT_ALPHANUMERIC = lazy(r"[^a-z0-9]+")
_ENTITY = lazy(r"&#?\w+;")
_NUMBERED = lazy(r"(.*)_([0-9]{1,9})")
_DOCUTILS_LETTERS = str.maketrans({"ß": "sz", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "ł": "l"})


def _ascii(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _without_dashes(text: str, source: str) -> str:
    """Smart punctuation turns `--` outside code into a dash, which slugs drop."""
    if "--" not in text:
        return text
    for code in source.split("`")[1::2]:
        text = text.replace(code, code.replace("-", "\0"))
    return text.replace("---", "").replace("--", "").replace("\0", "-")


class Anchors:
    """GitHub's rule, and the ids of one page so far."""

    # Whether the generator gives an id to a heading written as an HTML tag.
    names_tags = True

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def reserve(self, ids: list[str]) -> None:
        """Learn the ids that the author chose. Most generators do not steer clear of them."""

    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        if is_tag and not self.names_tags:
            return None
        return self.number(self.slug(text, source)) or None

    def target(self, name: str) -> str:
        """The id of a MyST target."""
        return _docutils_id(name) or name

    def slug(self, text: str, source: str) -> str:
        return text.lower().translate(_GITHUB)

    def number(self, slug: str) -> str:
        counts, anchor = self._counts, slug
        while anchor in counts:
            counts[slug] += 1
            anchor = f"{slug}-{counts[slug]}"
        counts[anchor] = 0
        return anchor


class _DocusaurusAnchors(Anchors):
    names_tags = False

    def make(self, text: str, source: str, level: int, is_tag: bool) -> str | None:
        anchor = super().make(text, source, level, is_tag)
        return None if level == 1 else anchor


class _StarlightAnchors(Anchors):
    def slug(self, text: str, source: str) -> str:
        return super().slug(_without_dashes(text, source), source)


class _Reserving(Anchors):
    names_tags = False

    def reserve(self, ids: list[str]) -> None:
        self._counts.update(dict.fromkeys(ids, 0))


class _MkDocsAnchors(_Reserving):
    def slug(self, text: str, source: str) -> str:
        return _WORD_BREAKS.sub("-", _NOT_WORDS.sub("", _ascii(text)).strip().lower())

    def number(self, slug: str) -> str:
        counts, anchor = self._counts, slug
        if not slug or slug in counts:
            numbered = _NUMBERED.fullmatch(slug)
            stem, number = (numbered[1], int(numbered[2])) if numbered else (slug, 0)
            number = max(number, counts.get(slug, 0))
            while (anchor := f"{stem}_{(number := number + 1)}") in counts:
                pass
            counts[slug] = number
        counts[anchor] = 0
        return anchor


class VitePressAnchors(_Reserving):
    def slug(self, text: str, source: str) -> str:
        for entity in _ENTITY.findall(source) if "&" in source else ():
            text = text.replace(unescape(entity), entity, 1)  # it reads `&amp;` as the word "amp"
        slug = _VITEPRESS_BREAKS.sub("-", _VITEPRESS_DROPPED.sub("", unicodedata.normalize("NFKD", text))).strip("-")
        return ("_" if "0" <= slug[:1] <= "9" else "") + slug.lower()


class _HugoAnchors(_Reserving):
    def slug(self, text: str, source: str) -> str:
        return _without_dashes(text, source).strip().lower().translate(_HUGO) or "heading"


class _MdBookAnchors(Anchors):
    names_tags = False

    def slug(self, text: str, source: str) -> str:
        return _without_dashes(text, source).strip().lower().translate(_MDBOOK)


class _SphinxAnchors(_Reserving):
    def slug(self, text: str, source: str) -> str:
        return _docutils_id(text)

    def number(self, slug: str) -> str:
        counts = self._counts
        while not slug or slug in counts:
            counts[""] = counts.get("", 0) + 1
            slug = f"id{counts['']}"
        counts[slug] = 0
        return slug


def _docutils_id(text: str) -> str:
    words = _NOT_ALPHANUMERIC.sub("-", _ascii(text.lower().translate(_DOCUTILS_LETTERS)))
    return words.lstrip("-0123456789").rstrip("-")


_BY_SITE: dict[str | None, type[Anchors]] = {
    "docusaurus": _DocusaurusAnchors,
    "hugo": _HugoAnchors,
    "mdbook": _MdBookAnchors,
    "mkdocs": _MkDocsAnchors,
    "sphinx": _SphinxAnchors,
    "starlight": _StarlightAnchors,
    "vitepress": VitePressAnchors,
}


def anchors_for(settings: Settings) -> Anchors:
    return _BY_SITE.get(settings.site, Anchors)()
