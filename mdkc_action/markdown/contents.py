"""Finds in-page tables of contents. They repeat the headings, and would change whenever one of those does."""

import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import unquote

from mdkc_action.markdown.block import (
    CALLOUT,
    CLOSER,
    CONTAINER,
    HEADING,
    HIDDEN,
    HTML,
    LIST,
    OPENER,
    PARAGRAPH,
    RULE,
    START,
    UNSEEN,
    WRAPPER,
    Block,
    headings_in,
)
from mdkc_action.markdown.inline import LIST_MARKER, compiled

_LINK = r"[*_]{0,2}\[((?:[^][]++|\[[^][]*+\])++)\]\(#([^\s()]*+)(?:[^()\n]++|\([^()\n]*+\))*+\)[*_]{0,2}"
# What is left of a table of contents once each of its links is one character.
_LIST_OF_LINKS = rf"(?:\s*+(?:{LIST_MARKER} ++(?:[0-9.]++ )?\0|<!--.*-->)\n)++"
_RUN_OF_LINKS = r"(?:\0[\s|·•,]*+)++"
_PLACEHOLDER = (
    r"(?i) *+(?:\[TOC\]|\[\[_?toc_?\]\]|<TOCInline\b[^<>]*+>|\{\{[<%] *+toc *+[>%]\}\}|[-*1.]++ .*+\n *+\{:toc\})\n"
)
_CAPTION = (
    r"(?i)\W*+(?:(?:table of |page )?contents?|toc|index|outline|overview|sections|navigation|(?:on|in) this \w++"
    r"|quick links|inhalt(?:sverzeichnis)?|sommaire|table des matières|[íi]ndice|contenidos?|содержание|оглавление"
    r"|目录|目錄|目次|목차)\W*+"
)
_MAY_BE = LIST | PARAGRAPH | HTML
_INTRODUCTION = 40


def hide_contents(blocks: list[Block], src: str) -> list[tuple[int, int]]:
    """Make each table of contents HIDDEN, with a wrapper or heading that holds nothing else, and give the spans."""
    return _hide(blocks, src, _Outline(blocks), False)


def _hide(blocks: list[Block], src: str, outline: "_Outline", in_wrapper: bool) -> list[tuple[int, int]]:
    spans = []
    for index, block in enumerate(blocks):
        if block.kind == CONTAINER and block.children and block.role != CALLOUT:
            inside = "](#" in src[block.start : block.end] and _hide(
                block.children, src, outline, block.role == WRAPPER
            )
            if not inside:
                continue
            if not all(_is_frame(child, src) for child in block.children):
                spans += inside
                continue
        elif not (
            block.kind & _MAY_BE
            and src[block.end - 2] in ")]>}*_"
            and _is_contents(blocks, index, src, outline, in_wrapper)
        ):
            continue
        block.kind = HIDDEN
        spans.append((block.start, block.end))
        if caption := _caption(blocks, index):
            caption.kind, caption.anchor = HIDDEN, None
            spans.append((caption.start, caption.end))
    return spans


def _is_frame(block: Block, src: str) -> bool:
    return bool(block.kind & (OPENER | CLOSER | UNSEEN)) or src[block.start : block.end].lstrip().startswith("<summary")


def _is_contents(blocks: list[Block], index: int, src: str, outline: "_Outline", in_wrapper: bool) -> bool:
    block = blocks[index]
    text = src[block.start : block.end]
    if len(text) < 200 and "toc" in text.lower() and re.fullmatch(_PLACEHOLDER, text):
        return True
    links = text.count("](#")
    before = blocks[index - 1] if index else None
    if not links or (before and _introduces(before, src)):
        return False
    rest = compiled(_LINK).sub("\0", text)
    if block.kind == LIST:
        is_only_links = (links > 1 or not before or before.kind != PARAGRAPH) and re.fullmatch(_LIST_OF_LINKS, rest)
        return bool(is_only_links) and outline.is_repeated_by(text) and outline.is_place_for(block, text)
    return (links > 2 or in_wrapper) and bool(re.fullmatch(_RUN_OF_LINKS, rest)) and outline.is_repeated_by(text)


def _introduces(block: Block, src: str) -> bool:
    """A sentence such as "These drivers need no setup:" makes the links after it a statement."""
    return block.kind == PARAGRAPH and block.end - block.start > _INTRODUCTION and src[block.end - 2] in ":："


def _caption(blocks: list[Block], index: int) -> Block | None:
    """The heading straight above, if its section has nothing else."""
    heading = blocks[index - 1]
    if not index or heading.kind != HEADING or heading.level == 1:
        return None
    for following in range(index + 1, len(blocks)):
        block = blocks[following]
        if not block.kind & (UNSEEN | RULE):
            return heading if block.kind == HEADING and block.level <= heading.level else None
    return heading


class _Outline:
    """A page's headings, by which a table of contents is told from a list of links that says something of its own."""

    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks

    def is_repeated_by(self, links: str) -> bool:
        """Say whether most of the links do no more than name a heading."""
        found = self._headings_named(links)
        return 2 * sum(heading is not None for heading in found) >= len(found)

    def is_place_for(self, block: Block, links: str) -> bool:
        """Contents open a page, have a caption, or list their own section's parts. Elsewhere a list is a statement."""
        index = bisect_left(self._headings, block.start, key=START)
        if not index or (index == 1 and self._headings[0].level == 1):
            return True
        above, named = self._headings[index - 1], list(filter(None, self._headings_named(links)))
        if re.fullmatch(_CAPTION, above.title) or 5 * len(named) >= 4 * (len(self._headings) - index) > 0:
            return True
        below = self._headings[index : index + 1]
        return bool(below) and below[0].level > above.level and any(heading is below[0] for heading in named)

    def _headings_named(self, links: str) -> list[Block | None]:
        found = []
        for label, fragment in compiled(_LINK).findall(links):
            target = self._by_anchor.get(unquote(fragment))
            # Authors shorten or reword a heading a little, but a sentence about it is no entry.
            is_alike = target and (label == target.title or len(set(_words(label)) - set(_words(target.title))) <= 2)
            found.append(target if is_alike else self._by_words.get(_words(label)))
        return found

    @cached_property
    def _headings(self) -> list[Block]:
        return list(headings_in(self._blocks))

    @cached_property
    def _by_anchor(self) -> dict[str | None, Block]:
        return {heading.anchor: heading for heading in self._headings}

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], Block]:
        return {_words(heading.title): heading for heading in reversed(self._headings)}


def _words(title: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", title.casefold()))
