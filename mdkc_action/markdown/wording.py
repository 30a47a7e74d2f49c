"""The normal form of a chunk's text: what is left when layout, link targets and anchors are ignored."""

import re
from collections.abc import Collection

from mdkc_action.markdown import inline
from mdkc_action.markdown.headings import plain_text
from mdkc_action.markdown.inline import compiled
from mdkc_action.markdown.source import fenced
from mdkc_action.scripts import UNSPACED_TEXT

_CODE = "\0"  # stands for a block of code, so that all the prose is read at once
_ADDRESS_IN_TAG = r"""(?:href|src)=(?:"[^"\n]*+"|'[^'\n]*+')"""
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
    prose, code = _said(prose_and_code, section_path, link_end="")
    prose = _without_layout(prose)
    if not code:
        return prose
    parts = [""] * len(prose_and_code)
    parts[::2], parts[1::2] = map(str.strip, prose.split(_CODE)), code
    return "\0".join(parts)


def passage_for_model(prose_and_code: tuple[str, ...], section_path: Collection[str] = ()) -> str:
    """Give Markdown with the words of `wording` and no others, so that a reused reply quotes nothing withdrawn."""
    prose, code = _said(prose_and_code, section_path, link_end="]")
    parts = [""] * len(prose_and_code)
    parts[::2] = [stretch.strip("\n") for stretch in prose.split(_CODE)]
    parts[1::2] = ["\n".join(fenced([block], "")) for block in code]
    return "\n\n".join(filter(None, parts))


def _said(prose_and_code: tuple[str, ...], section_path: Collection[str], link_end: str) -> tuple[str, list[str]]:
    """Give the prose, less the words that do not count, and the code. `link_end` replaces each link's `](target)`."""
    prose = f"\n\n{_CODE}\n\n".join([stretch.strip("\n") for stretch in prose_and_code[::2]])
    # A title with nothing under it rides on whichever section comes first, and the path has its words already.
    while (bare := _BARE_HEADING.match(prose)) and plain_text(bare[1] or bare[2]) in section_path:
        prose = prose[bare.end() :]
    return _without_targets("\n" + prose, link_end), list(map(_code, prose_and_code[1::2]))


def _without_targets(text: str, link_end: str) -> str:
    if ">" in text:
        text = compiled(inline.QUOTE_MARKS).sub("\n", text)
    if "]" in text and "]:" in text:
        labels = {inline.label_key(found["label"]) for found in inline.find(_DEFINITION_LINE, text)}
        text = inline.replace(_DEFINITION_LINE, "", text)
        text = inline.replace(inline.REFERENCE, lambda link: _without_label(link, labels, link_end), text)
    if "]" in text:
        text = inline.replace(inline.LINK_END, link_end, text)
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
    code = (code.expandtabs(4) if "\t" in code else code).strip("\n")
    if not code.startswith(" "):
        return code
    return f"\n{code}".replace("\n" + min(_LEAST_INDENT.findall(f"\n{code}"), default=""), "\n").strip("\n")
