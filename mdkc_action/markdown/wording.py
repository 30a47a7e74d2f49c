"""The normal form of a chunk's text: what is left when layout, link targets and anchors are ignored."""

import re
from collections.abc import Collection

from mdkc_action.markdown import inline
from mdkc_action.markdown.headings import plain_text
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.source import fenced
from mdkc_action.scripts import UNSPACED_TEXT

_ADDRESS_IN_TAG = r"""(?:href|src)=(?:"[^"]*+"|'[^']*+')"""
_DEFINITION_LINE = rf"\n {{0,3}}{inline.DEFINITION}"
_DELIMITER_ROW = r"\n(?=[^\n|]*+\|)[ \t|:]*+-[- \t|:]*+(?=\n|\Z)"
_SPACES = re.compile("   *+")
_SPACE_IN_UNSPACED = rf" (?:(?<=[{UNSPACED_TEXT}] )|(?=[{UNSPACED_TEXT}]))"
# Every byte but those that start a character of an unspaced script in UTF-8.
_OTHER_BYTES = bytes(set(range(256)) - {0xE0, 0xE1, *range(0xE3, 0xEA), 0xEF, 0xF0})
_BARE_HEADING = re.compile(r"(?:#{1,6} ++(.{1,999}+)|(.{1,999}+)\n[=-]++)\n++(?=#|.++\n[=-]++\n)")
_LEAST_INDENT = re.compile(r"\n( *+)(?=[^\n])")


def wording(prose_and_code: tuple[str, ...], section_path: Collection[str] = ()) -> str:
    """Give a text that is equal for two texts that say the same. Code loses only its fences and its margin."""
    parts = _said(prose_and_code, section_path)
    parts[::2] = map(_without_layout, parts[::2])
    return "\0".join(parts)


def passage_for_model(prose_and_code: tuple[str, ...], section_path: Collection[str] = ()) -> str:
    """Give Markdown with the words of `wording` and no others, so that a reused reply quotes nothing withdrawn."""
    parts = _said(prose_and_code, section_path, link_end="\0")
    parts[::2] = [prose.replace("\0", "]").strip("\n") for prose in parts[::2]]
    parts[1::2] = ["\n".join(fenced([code], "")) for code in parts[1::2]]
    return "\n\n".join(filter(None, parts))


def _said(prose_and_code: tuple[str, ...], section_path: Collection[str], link_end: str = "") -> list[str]:
    """Give the parts without the words that do not count. `link_end` replaces each link's `](target)`."""
    first, *rest = prose_and_code
    # A title with nothing under it rides on whichever section comes first, and the path has its words already.
    while (bare := _BARE_HEADING.match(first)) and plain_text(bare[1] or bare[2], ()) in section_path:
        first = first[bare.end() :]
    parts = ["\n" + part for part in (first, *rest)]
    labels: set[str] = set()
    if "]:" in parts[-1]:  # a chunk's link definitions are at its end
        labels.update(inline.label_key(found["label"]) for found in inline.find(_DEFINITION_LINE, parts[-1]))
        parts[-1] = inline.replace(_DEFINITION_LINE, "", parts[-1])
    parts[::2] = [_without_targets(prose, labels, link_end) for prose in parts[::2]]
    parts[1::2] = map(_code, parts[1::2])
    return parts


def _without_targets(text: str, labels: set[str], link_end: str) -> str:
    if ">" in text:
        text = compiled(inline.QUOTE_MARKS).sub("\n", text)
    if "]" in text:
        text = inline.replace(inline.LINK_END, link_end, text)
    if labels:
        text = inline.replace(inline.REFERENCE, lambda link: _without_label(link, labels, link_end), text)
    if "=" in text and ("href=" in text or "src=" in text):
        text = inline.replace(_ADDRESS_IN_TAG, "", text)
    return text


def _without_layout(text: str) -> str:
    is_table = "|" in text
    if is_table:
        text = compiled(_DELIMITER_ROW).sub("\n|-|", text)
    text = text.strip().replace("\n\n", " ").replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    if "  " in text:
        text = _SPACES.sub(" ", text)
    if is_table:
        text = text.replace(" |", "|").replace("| ", "|")
    if text.isascii() or not text.encode("utf-8", "ignore").translate(None, _OTHER_BYTES):
        return text
    return compiled(_SPACE_IN_UNSPACED).sub("", text)


def _without_label(link: re.Match[str], labels: set[str], link_end: str) -> str:
    """Give a reference link the form of an inline one that has lost its target."""
    if inline.label_key(link["label"]) not in labels:
        return link[0]
    return link_end if link[0].startswith("]") else f"[{link['label']}{link_end}"


def _code(code: str) -> str:
    code = code.expandtabs(4) if "\t" in code else code
    if code.lstrip("\n").startswith(" "):
        code = code.replace("\n" + min(_LEAST_INDENT.findall(code), default=""), "\n")
    return code.strip("\n")
