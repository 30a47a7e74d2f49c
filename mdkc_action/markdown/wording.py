"""The normal form of a chunk's text: what is left when layout, link targets and anchors are ignored."""

import re
from collections.abc import Collection

from mdkc_action.markdown.headings import plain_text
from mdkc_action.markdown.patterns import CODE_SPAN, UNSPACED
from mdkc_action.markdown.source import fenced

# Each pattern starts with literal text, which lets the search skip ahead.
_INLINE_TARGET = re.compile(r"\]\((?:[^()\n]++|\n(?!\n)|\([^()\n]*+\))*+\)")
_IGNORED = (
    ("<a", re.compile(r"<a\s(?:name|id)=[^<>]*+>\s*+</a>")),
    ("href=", re.compile(r"""href=(?:"[^"]*+"|'[^']*+')""")),
    ("src=", re.compile(r"""src=(?:"[^"]*+"|'[^']*+')""")),
    ("{", re.compile(r"\{:? ?#[-\w.:]++ ?\}(?=\n|\Z)")),
    (")=", re.compile(r"\n\([-\w.:]++\)=(?=\n)")),
)
_CODE_SPANS = re.compile(rf"({CODE_SPAN})")
_SPACES = re.compile("   *+")
# Every byte but those that start a character of an unspaced script in UTF-8.
_OTHER_BYTES = bytes(set(range(256)) - {0xE0, *range(0xE3, 0xEA), 0xEF})
_DEFINITION = r"""\n {0,3}\[(?!\^)([^][\n]++)\]: *+\S++(?: ++["'(].*+)?(?=\n|\Z)"""
_REFERENCE = rf"{CODE_SPAN}|\[((?:[^][]++|\[[^][]*+\])*+)\](?:\[([^][]*+)\])?"
_QUOTE_MARKS = re.compile(r"\n(?:[ \t]*+>)++")
_DELIMITER_ROW = re.compile(r"\n(?=[^\n|]*+\|)[ \t|:]*+-[- \t|:]*+(?=\n|\Z)")
_SPACE_IN_UNSPACED = rf" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))"
_BARE_HEADING = re.compile(r"(?:#{1,6} ++(.{1,999}+)|(.{1,999}+)\n[=-]++)\n++(?=#|.++\n[=-]++\n)")
_LEAST_INDENT = re.compile(r"\n( *+)(?=[^\n])")


def wording(prose_and_code: tuple[str, ...], section_path: Collection[str] = ()) -> str:
    """Equal for two texts that say the same. Code keeps every character but its fences and its margin."""
    parts = _said(prose_and_code, section_path)
    parts[::2] = map(_without_layout, parts[::2])
    return "\0".join(parts)


def passage_for_model(prose_and_code: tuple[str, ...], section_path: Collection[str] = ()) -> str:
    """Readable Markdown with the words of `wording` and no others, so that a reused reply quotes nothing withdrawn."""
    parts = _said(prose_and_code, section_path, link_end="\0")
    parts[::2] = [prose.replace("\0", "]").strip("\n") for prose in parts[::2]]
    parts[1::2] = ["\n".join(fenced([code], "")) for code in parts[1::2]]
    return "\n\n".join(filter(None, parts))


def _said(prose_and_code: tuple[str, ...], section_path: Collection[str], link_end: str = "") -> list[str]:
    """The parts without the words that do not count. `link_end` replaces each link's `](target)`."""
    first, *rest = prose_and_code
    # A title with nothing under it rides on whichever section comes first, and the path has its words already.
    while (bare := _BARE_HEADING.match(first)) and plain_text(bare[1] or bare[2], ()) in section_path:
        first = first[bare.end() :]
    parts = ["\n" + part for part in (first, *rest)]
    labels: set[str] = set()
    for index in range(0, len(parts), 2):
        if "]:" in parts[index]:
            found = re.split(_DEFINITION, parts[index])
            parts[index] = "".join(found[::2])
            labels.update(map(_label, found[1::2]))
    for index, part in enumerate(parts):
        parts[index] = _code(part) if index % 2 else _without_targets(part, labels, link_end)
    return parts


def _without_targets(text: str, labels: set[str], link_end: str) -> str:
    if ">" in text:
        text = _QUOTE_MARKS.sub("\n", text)
    if "](" in text:
        text = _drop(_INLINE_TARGET, text, link_end)
    if labels:
        text = re.sub(_REFERENCE, lambda link: _without_label(link, labels, link_end), text)
    for sign, pattern in _IGNORED:
        if sign in text:
            text = _drop(pattern, text)
    return text


def _without_layout(text: str) -> str:
    is_table = "|" in text
    if is_table:
        text = _DELIMITER_ROW.sub("\n|-|", text)
    text = text.strip().replace("\n\n", " ").replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    if "  " in text:
        text = _SPACES.sub(" ", text)
    if is_table:
        text = text.replace(" |", "|").replace("| ", "|")
    if text.isascii() or not text.encode("utf-8", "ignore").translate(None, _OTHER_BYTES):
        return text
    return re.sub(_SPACE_IN_UNSPACED, "", text)


def _drop(pattern: re.Pattern[str], text: str, replacement: str = "") -> str:
    """Replace the matches that are outside code spans."""
    if "`" not in text or ("``" not in text and not pattern.search("`".join(text.split("`")[1::2]))):
        return pattern.sub(replacement, text)
    pieces = _CODE_SPANS.split(text)
    pieces[::2] = [pattern.sub(replacement, piece) for piece in pieces[::2]]
    return "".join(pieces)


def _label(label: str) -> str:
    return " ".join(label.split()).casefold()


def _without_label(link: re.Match[str], labels: set[str], link_end: str) -> str:
    """A reference link as `_INLINE_TARGET` leaves an inline one."""
    return f"[{link[1]}{link_end}" if link[1] and _label(link[2] or link[1]) in labels else link[0]


def _code(code: str) -> str:
    code = code.expandtabs(4) if "\t" in code else code
    if code.lstrip("\n").startswith(" "):
        code = code.replace("\n" + min(_LEAST_INDENT.findall(code), default=""), "\n")
    return code.strip("\n")
