"""Takes the passages that a source file keeps from assistants out of the Markdown of its built page."""

import re
from collections.abc import Sequence
from html import unescape

_TARGET = r"\]\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)"
_STRUCTURE = r"^[ \t>]*+(?:```|~~~|:::).*+"
# These are written differently in a source and in its built page, and so are no words.
_WORD = re.compile(
    rf"(?m){_TARGET}|{_STRUCTURE}|\{{[#:.][^{{}}\n]*+\}}|</?[A-Za-z][^<>]{{0,500}}+>|&#?\w++;|^[ \t>]*+\d++[.)] "
    r"|(?P<word>[^\W_]++)"
)
_CLOSING = re.compile(rf"(?:{_TARGET}|[^\w\s])*+")
_OPENING = re.compile(r"[^\w\s]{0,20}\Z")
_EMPTIED_LINES = re.compile(r"(?<=\n\n)(?:\0\n++)++|(?<![^\n])\0\n")
_EMPTY_FENCE = re.compile(r"(?m)^[ \t>]*+(`{3,}+).*+\n[ \t>]*+\1\n")


def without_passages(markdown: str, passages: Sequence[str]) -> str | None:
    """Give None if one of them cannot be found, since the page may then hold it in other words."""
    words = [found for found in _WORD.finditer(markdown) if found["word"]]
    said = [found["word"].casefold() for found in words]
    spans = []
    for passage in passages:
        wanted = [found["word"].casefold() for found in _WORD.finditer(unescape(passage)) if found["word"]]
        if not wanted:
            continue
        starts = [n for n, word in enumerate(said) if word == wanted[0] and said[n : n + len(wanted)] == wanted]
        if not starts:
            return None
        spans += [_widened(markdown, words[n].start(), words[n + len(wanted) - 1].end()) for n in starts]
    pieces: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            # Fences and the marks of tabs stay, so that what follows is read as before.
            structure = re.findall(f"(?m){_STRUCTURE}", markdown[max(start, done) : end])
            pieces += markdown[done:start], "\0", *(f"\n{line}\n\0" for line in structure)
            done = end
    lines = "".join([*pieces, markdown[done:]]).split("\n")
    marked = "\n".join(line if "\0" not in line or _has_words(line) else "\0" for line in lines)
    return _EMPTY_FENCE.sub("", _EMPTIED_LINES.sub("", marked).replace("\0", ""))


def _widened(markdown: str, start: int, end: int) -> tuple[int, int]:
    """Take in the punctuation that touches the passage, and the target of a link at its end."""
    opening, closing = _OPENING.search(markdown, max(start - 20, 0), start), _CLOSING.match(markdown, end)
    return opening.start() if opening else start, closing.end() if closing else end


def _has_words(line: str) -> bool:
    return any(found["word"] for found in _WORD.finditer(line))
