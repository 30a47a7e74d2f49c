"""Finds in-page tables of contents. They repeat the headings, and would change whenever one of those does."""

import re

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
    UNSEEN,
    WRAPPER,
    Block,
)
from mdkc_action.markdown.outline import Outline
from mdkc_action.markdown.patterns import LIST_MARKER

_LINK = r"[*_]{0,2}\[(?:[^][]++|\[[^][]*+\])++\]\(#(?:[^()\n]++|\([^()\n]*+\))*+\)[*_]{0,2}"
_LIST_OF_LINKS = re.compile(rf"(?:\s*+(?:{LIST_MARKER} ++(?:[0-9.]++ )?{_LINK}|<!--.*-->)\n)++")
_RUN_OF_LINKS = rf"(?:{_LINK}[\s|·•,]*+)++"
_PLACEHOLDER = re.compile(
    r" *+(?:\[TOC\]|\[\[_?toc_?\]\]|<TOCInline\b[^<>]*+>|\{\{[<%] *+toc *+[>%]\}\}|[-*1.]++ .*+\n *+\{:toc\})\n", re.I
)
_MAY_BE = LIST | PARAGRAPH | HTML
_INTRODUCTION = 40


def hide_contents(blocks: list[Block], src: str) -> list[tuple[int, int]]:
    """Make each table of contents HIDDEN, with a wrapper or heading that holds nothing else, and give the spans."""
    return _hide(blocks, src, Outline(blocks), False)


def _hide(blocks: list[Block], src: str, outline: Outline, in_wrapper: bool) -> list[tuple[int, int]]:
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


def _is_contents(blocks: list[Block], index: int, src: str, outline: Outline, in_wrapper: bool) -> bool:
    block = blocks[index]
    text = src[block.start : block.end]
    if len(text) < 200 and _PLACEHOLDER.fullmatch(text):
        return True
    links = text.count("](#")
    before = blocks[index - 1] if index else None
    if not links or (before and _introduces(before, src)):
        return False
    if block.kind == LIST:
        is_only_links = (links > 1 or not before or before.kind != PARAGRAPH) and _LIST_OF_LINKS.fullmatch(text)
        return bool(is_only_links) and outline.is_repeated_by(text) and outline.is_place_for(block, text)
    return (links > 2 or in_wrapper) and bool(re.fullmatch(_RUN_OF_LINKS, text)) and outline.is_repeated_by(text)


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
