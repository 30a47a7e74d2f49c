"""What a cross-reference can lead to: a page, or a label above a heading, in Markdown or in reStructuredText."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypedDict

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.anchors import target_id
from mdkc_action.markdown.source import is_markdown
from mdkc_action.readers.files import ConfigurationError, Files, join
from mdkc_action.readers.front_matter import read_front_matter
from mdkc_action.readers.template_values import ABSENT

# Whatever is in a directive or a comment may be hidden, so its headings are never quoted.
_SET_APART = r"(?ms)^(`{3,}+|~{3,}+|:{3,}+).*?(?:^\1|\Z)|<!--.*?(?:-->|\Z)"
_HEADING = r"\#++ ++(?P<title>.++)|(?:[-=~^*#]{3,}+\n)?(?P<underlined>\w.*+)\n[-=~^*#+\"']{3,}+$"
_LABEL = r"(?:\((?P<myst>[^()\n]++)\)=|\.\. _`?(?P<rest>[^`:\n]++)`?:) *+\n"


class ReferenceTarget(TypedDict):
    path: str
    anchor: str
    title: str


def find_target(kind: str, name: str, folder: str, files: Files) -> Any:
    """Find a `label` among the pages under a folder, or a `document` by its path. Give ABSENT if there is none."""
    if kind == "label":
        return _labels(folder, files).get(name.lower(), ABSENT)
    stem = join(folder, name[1:]) if name.startswith("/") else name
    if not (path := files.first(stem + ending for ending in (".md", ".rst", ".ipynb", ""))):
        return ABSENT
    text = _text(path, files) if path.endswith((".md", ".rst")) else ""
    return ReferenceTarget(path=path, anchor="", title=_title(re.search(rf"(?m)^(?:{_HEADING})", text)))


@lru_cache(maxsize=8)
def _labels(folder: str, files: Files) -> dict[str, ReferenceTarget]:
    found: dict[str, ReferenceTarget] = {}
    for path in files.under(folder):
        text = _text(path, files) if path.endswith((".md", ".rst")) and files.mentions(path, ")=", ".. _") else ""
        for label in re.finditer(rf"(?m)^{_LABEL}(?=\n*+(?:{_HEADING})?)", text):
            name = label["myst"] or label["rest"]
            found.setdefault(name.lower(), ReferenceTarget(path=path, anchor=target_id(name), title=_title(label)))
    return found


def _text(path: str, files: Files) -> str:
    with suppress(ConfigurationError, DocumentError):
        text = files.read(path) or ""
        return re.sub(_SET_APART, "", text[read_front_matter(text).end :]) if is_markdown(path) else text
    return ""


def _title(heading: re.Match[str] | None) -> str:
    """One with a template or a link in it would not mean the same in another page."""
    title = (heading["title"] or heading["underlined"] or "").strip() if heading else ""
    return "" if re.search(r"[{}\[\]<]", title) else title[:300]
