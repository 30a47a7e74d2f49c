"""Keeps reference-style links resolvable: a chunk carries the definitions that it uses."""

from mistune.util import unikey

from mdkc_action.markdown.block import Block
from mdkc_action.markdown.code import prose_and_code
from mdkc_action.markdown.patterns import CODE_SPAN, DATA_URI, lazy

MAX_DEFINITION = 2000

_LABEL = lazy(rf"{CODE_SPAN}|\[((?:[^\\\[\]]|\\.){{1,999}}+)\](?!\(|\[[^]])")
_DATA_URI = lazy(DATA_URI)
_QUOTE_MARKS = lazy(r"\n[ \t>]*+")


def read_definitions(blocks: list[Block], src: str) -> dict[str, str]:
    """One line for each label. The first definition of a label wins."""
    definitions: dict[str, str] = {}
    for block in blocks:
        line = _QUOTE_MARKS.sub(" ", src[src.index("[", block.start) : block.end - 1])
        if ";base64," in line:
            line = _DATA_URI.sub("data:", line)
        if len(line) <= MAX_DEFINITION:
            definitions.setdefault(unikey(block.title), line)
    return definitions


def with_definitions(text: str, definitions: dict[str, str]) -> str:
    if "]" not in text:
        return text
    labels = _LABEL.findall("\n".join(prose_and_code(text)[::2]))
    keys = [unikey(_QUOTE_MARKS.sub(" ", label) if "\n" in label else label) for label in labels if label]
    used = [definitions[key] for key in dict.fromkeys(keys) if key in definitions]
    return "\n".join([text, "", *used]) if used else text
