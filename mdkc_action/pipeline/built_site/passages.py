"""Takes out of a built page's Markdown what the source hides: marked passages, and excerpts of hidden pages."""

import re
from collections.abc import Mapping, Sequence
from html import unescape
from urllib.parse import unquote

from mdkc_action.pipeline.built_site.matching import steps_of

_TARGET = r"\]\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"\n]*+\")?\)"
_STRUCTURE = r"^[ \t>]*+(?:```|~~~|:::).*+"
# These are written differently in a source and in its built page, and so are no words.
_WORD = re.compile(
    rf"(?m){_TARGET}|{_STRUCTURE}|\{{ ?(?:[#:.]|data-)[^{{}}\n]*+\}}|</?[A-Za-z][^<>]{{0,500}}+>"
    r"|&#?\w++;|^[ \t>]*+\d++[.)] |(?P<word>[^\W_]++)"
)
_LINK = re.compile(r"\]\(([^()\s#?]++)")
_TAG = re.compile(r"<[^<>]*+>")
_CLOSING = re.compile(rf"(?:{_TARGET}|[^\w\s])*+")
_OPENING = re.compile(r"[^\w\s]{0,20}\Z")
_EMPTIED_LINES = re.compile(r"(?<=\n\n)(?:\0\n++)++|(?<![^\n])\0\n")
_EMPTY_FENCE = re.compile(r"(?m)^[ \t>]*+(`{3,}+).*+\n[ \t>]*+\1\n")


def without_passages(markdown: str, passages: Sequence[str], html: bytes) -> str | None:
    """Give None if one of them cannot be found, since the page may then hold it in other words."""
    if not passages:
        return markdown
    words = [found for found in _WORD.finditer(markdown) if found["word"]]
    said = [found["word"].casefold() for found in words]
    spans = []
    for passage in passages:
        wanted = _words(unescape(passage))
        if not wanted:
            continue
        starts = [n for n, word in enumerate(said) if word == wanted[0] and said[n : n + len(wanted)] == wanted]
        if not starts and not _was_dropped(wanted, said, html):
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
    return _tidy("".join([*pieces, markdown[done:]]).split("\n"))


def _was_dropped(passage: list[str], said: list[str], html: bytes) -> bool:
    """Say whether the HTML has the passage and its Markdown has no part of it, because the mark is in the HTML too."""
    shown = "".join(_words(unescape(_TAG.sub(" ", html.decode(errors="replace")))))
    return "".join(passage) in shown and _runs(passage).isdisjoint(_runs(said))


def linked_names(markdown: str) -> set[str]:
    """Give the last step of the address of each page that is linked to."""
    return {step for target in _LINK.findall(markdown) for step in steps_of(unquote(target))[-1:]}


def without_excerpts(markdown: str, own_source: str, hidden: Mapping[str, str]) -> str:
    """Drop the lines that repeat a hidden page and that the page's own source lacks, as a blog's front page has them.

    `hidden` has the source of each hidden page that is linked to, by the last step of its address.
    """
    own, secret = (f" {' '.join(_words(text))} " for text in (own_source, "\n".join(hidden.values())))
    secret_runs = _runs(secret.split()) - _runs(own.split())

    def is_excerpt(line: str) -> bool:
        words = _words(line)
        said = f" {' '.join(words)} "
        is_title = not linked_names(line).isdisjoint(hidden) and said in secret and said not in own
        return is_title or 2 * len(_runs(words) & secret_runs) > len(_runs(words))

    return _tidy(["\0" if is_excerpt(line) else line for line in markdown.split("\n")])


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(words, words[1:], words[2:], strict=False))


def _tidy(lines: list[str]) -> str:
    """Join lines in which a NUL marks each cut, and drop those that a cut has left with no word."""
    marked = "\n".join(line if "\0" not in line or _words(line) else "\0" for line in lines)
    return _EMPTY_FENCE.sub("", _EMPTIED_LINES.sub("", marked).replace("\0", ""))


def _widened(markdown: str, start: int, end: int) -> tuple[int, int]:
    """Take in the punctuation that touches the passage, and the target of a link at its end."""
    opening, closing = _OPENING.search(markdown, max(start - 20, 0), start), _CLOSING.match(markdown, end)
    return opening.start() if opening else start, closing.end() if closing else end


def _words(text: str) -> list[str]:
    return [found["word"].casefold() for found in _WORD.finditer(text) if found["word"]]
