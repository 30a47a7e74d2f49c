"""Moves the replies in an older chunker's records, or in the other origin's, to the chunks that hold their text now."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from mdkc_action.cache.journal import Reply
from mdkc_action.chunking.chunk import Chunk, Page
from mdkc_action.chunking.merge import combined
from mdkc_action.enrich.fields import page_words, reuse_key
from mdkc_action.enrich.quoting import distinctive_words
from mdkc_action.enrich.reuse import paid_fields, replies_of, said_in, words_of
from mdkc_action.index.record import Enrichment, Record, is_paid, own_section_path
from mdkc_action.markdown import inline
from mdkc_action.markdown.links import without_targets
from mdkc_action.scripts import UNSPACED_LETTERS

# What only instructs a site: a highlighter's comments, a list of classes, a directive's options, and a toctree.
_INSTRUCTION = (
    r"highlight-(?:next-line|start|end|line)|\[!code [^]\n]*+\]|\{:? ?[.#][^{}]*+\}|(?m:^ *+:[-\w]++: ?.*+)"
    r"|\n {2,8}(?:options|handler):.*+(?:\n++  .*+)*+|```\{toctree\}[^`]*+```"
)
_MARKUP = (
    rf"<svg\b(?:[^<]++|<(?!/?svg))*+</svg>|{inline.TAG}|\{{[\w.]++\}}|{inline.ENTITY}"
    rf"|\[!(?i:include|code)[^]\n]*+\]|@\[code[^]\n]*+\]|{_INSTRUCTION}"
)
_WORD = re.compile(rf"[{UNSPACED_LETTERS}]|[^\W_{UNSPACED_LETTERS}]++")
# A pair of words that more chunks than this share says nothing about where a text went.
_MAX_HOLDERS = 50
# A theme labels its boxes with these, and a source may spell the same box otherwise. They give nothing away.
_LABELS = frozenset({"caution", "danger", "details", "important", "info", "note", "tip", "warning"})


class Change(Enum):
    """What lies between a document's old records and its new chunks."""

    CHUNKER = auto()
    CHUNKER_AND_EDIT = auto()
    ORIGIN = auto()
    """One is from a source file and the other from its built page, so their lines have nothing in common."""


class _Paid(NamedTuple):
    fields: Enrichment
    words: list[str]
    """The words of its text, or for a part of a merged record those of the whole record."""
    lines: range
    is_part: bool


def carry_over(records: list[Record], page: Page, change: Change) -> list[Reply]:
    """Give the replies under the keys that their texts have now, but none that quotes a word which is now hidden.

    Replies whose texts are now in one chunk, as the rows of a table that has lost its padding are, are combined.
    If the page was edited too, a reply goes only to a chunk whose every word, in order, the model had seen.
    """
    keys = list(map(reuse_key, page.chunks))
    current = set(keys)
    paid = [old for record in records for old in _paid_in(record)]
    moves = [(old, old.fields["enrichment_key"]) for old in paid if old.fields["enrichment_key"] in current]
    if moved := [old for old in paid if old.fields["enrichment_key"] not in current]:
        matches = _matches(moved, page.chunks, change)
        moves += [(old, keys[index]) for old, index in matches if not old.fields["enrichment_error"]]
    words = page_words(page.chunks)
    hidden = words_of(records) - words - _dropped_markup(records, page)
    if change is Change.ORIGIN:
        hidden -= _LABELS
    arrivals: dict[str, dict[str, Enrichment]] = {}
    for old, key in moves:
        if hidden.isdisjoint(distinctive_words(said_in(paid_fields(old.fields)))):
            arrivals.setdefault(key, {}).setdefault(old.fields["enrichment_key"], old.fields)
    replies: list[Reply] = []
    for key, arrived in arrivals.items():
        first, *others = arrived.values()
        fields = combined([first, *others]) if others and not first["enrichment_error"] else first
        replies += replies_of(fields | {"enrichment_key": key}, words | hidden)
    return [reply for reply in replies if hidden.isdisjoint((reply.quoted or "").split())]


def _paid_in(record: Record) -> Iterator[_Paid]:
    words = _words(record["text"])
    for part in record["parts"] or ():
        if is_paid(part):
            yield _Paid(part, words, range(part["start_line"], part["end_line"] + 1), True)
    if not record["parts"] and is_paid(record):
        yield _Paid(record, words, range(record["start_line"], record["end_line"] + 1), False)


def _words(text: str) -> list[str]:
    shown = inline.replace(_MARKUP, " ", without_targets(text))
    return _WORD.findall(shown.casefold()) or _WORD.findall(text.casefold())


def _pairs(words: list[str]) -> set[tuple[str, str]]:
    return set(pairwise(words if len(words) > 1 else ["", *words]))


def _matches(paid: list[_Paid], chunks: list[Chunk], change: Change) -> Iterator[tuple[_Paid, int]]:
    """Yield each reply with the position of the chunk that holds most of its text, the best match first."""
    words = [_words(chunk.text) for chunk in chunks]
    holders: dict[tuple[str, str], list[int]] = {}
    sizes = []
    for index, own in enumerate(map(_pairs, words)):
        sizes.append(len(own))
        for pair in own:
            holders.setdefault(pair, []).append(index)
    found = []
    for old in paid:
        pairs = _pairs(old.words)
        held = [holders[pair] for pair in pairs if pair in holders]
        shared = Counter(index for indexes in held if len(indexes) <= _MAX_HOLDERS for index in indexes)
        ranks = {}
        for index, count in shared.items():
            chunk = chunks[index]
            lines = len(range(max(old.lines.start, chunk.start_line), min(old.lines.stop, chunk.end_line + 1)))
            if change is Change.ORIGIN:
                fits, lines = 2 * count >= min(len(pairs), sizes[index]), 0
            elif change is Change.CHUNKER:
                fits = lines > 0 and 2 * len(held) >= len(pairs)
            else:
                fits = (lines > 0 or not old.is_part) and " ".join(["", *words[index], ""]) in " ".join(
                    ["", *old.words, ""]
                )
            if fits:
                ranks[index] = (lines, count) if old.is_part else (count, lines)
        if ranks:
            best = max(ranks, key=ranks.__getitem__)
            found.append((shared[best], old, best))
    return ((old, index) for _, old, index in sorted(found, key=lambda match: -match[0]))


def _dropped_markup(records: list[Record], page: Page) -> set[str]:
    """Find the words that the old text had only in tags and templates which have now been replaced."""
    prose = (re.sub(_MARKUP, " ", without_targets(record["text"])) for record in records)
    titles = (re.sub(_MARKUP, " ", title) for record in records for title in own_section_path(record))
    unprinted = re.findall(f"{inline.ENTITY}|{_INSTRUCTION}", "\n".join(record["text"] for record in records))
    return distinctive_words([*page.markup, *unprinted]) - distinctive_words([*prose, *titles])
