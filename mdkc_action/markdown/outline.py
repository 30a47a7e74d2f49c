"""A page's headings, by which a table of contents is told from a list of links that says something of its own."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from urllib.parse import unquote

from mdkc_action.markdown.block import HEADING, Block

_LINK = re.compile(r"\[((?:[^][]++|\[[^][]*+\])++)\]\(#([^\s()]*+)")
_CAPTION = (
    r"(?i)\W*+(?:(?:table of |page )?contents?|toc|index|outline|overview|sections|navigation|(?:on|in) this \w++"
    r"|quick links|inhalt(?:sverzeichnis)?|sommaire|table des matières|[íi]ndice|contenidos?|содержание|оглавление"
    r"|目录|目錄|目次|목차)\W*+"
)


def headings_in(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == HEADING:
            yield block
        elif block.inner & HEADING:
            yield from headings_in(block.children or [])


class Outline:
    def __init__(self, blocks: list[Block]) -> None:
        self._blocks = blocks

    def is_repeated_by(self, links: str) -> bool:
        """Say whether most of the links do no more than name a heading."""
        found = self._headings_named(links)
        return 2 * sum(heading is not None for heading in found) >= len(found)

    def is_place_for(self, block: Block, links: str) -> bool:
        """Contents open a page, have a caption, or list their own section's parts. Elsewhere a list is a statement."""
        index = bisect_left(self._headings, block.start, key=attrgetter("start"))
        if not index or (index == 1 and self._headings[0].level == 1):
            return True
        above, named = self._headings[index - 1], list(filter(None, self._headings_named(links)))
        if re.fullmatch(_CAPTION, above.title) or 5 * len(named) >= 4 * (len(self._headings) - index) > 0:
            return True
        below = self._headings[index : index + 1]
        return bool(below) and below[0].level > above.level and any(heading is below[0] for heading in named)

    def _headings_named(self, links: str) -> list[Block | None]:
        found = []
        for label, fragment in _LINK.findall(links):
            words, target = _words(label), self._by_anchor.get(unquote(fragment))
            # Authors shorten or reword a heading a little, but a sentence about it is no entry.
            is_alike = target and len(set(words) - set(_words(target.title))) <= 2
            found.append(target if is_alike else self._by_words.get(words))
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
