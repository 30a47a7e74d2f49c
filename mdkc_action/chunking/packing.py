"""Packs one section's units into runs of at most `max_chars`."""

import re

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.markdown.block import CLOSER, HEADING, OPENER, PARAGRAPH, RULE, TABLE, VERBATIM, Block
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.inline import LIST_MARKER, compiled
from mdkc_action.scripts import WRAPPED_LINE

# These say nothing by themselves: the first stay with what follows them, the second with what comes before.
LEADING = HEADING | OPENER
TRAILING = CLOSER | RULE

_FENCED = r"(?P<fence>```++|~~~++)(?:[^`~]++|(?!(?P=fence))[`~])*+(?:(?P=fence)|\Z)"
_has_margins = re.compile(r"\n[ \t>]").search
_WRAP_MARGIN = rf"\n(?:[ \t>]*+{_FENCED}|(?<![\n>]\n)(?P<margin>[ \t>]++)(?!{LIST_MARKER} |[<|\n]))"


class Packer:
    def __init__(self, document: Document, sizes: Sizes) -> None:
        self._document, self._text = document, document.text
        self.most = min(sizes.max_chars, sizes.max_block_chars)
        self.least = min(sizes.min_chars, self.most)

    def pack(self, units: list[Block]) -> list[list[Block]]:
        most = self.most
        if units[-1].end - units[0].start <= most:
            return [units]
        runs: list[list[Block]] = []
        run: list[Block] = []
        limit = content = 0
        for unit in units:
            if not run:
                limit = unit.start + most - len(unit.head)
            elif unit.end + len(unit.tail) > limit and (content or self.size(run) > most):
                # Offsets overstate the size, so it is measured only when they say that the run is full.
                spare = most - self.size([*run, unit])
                if spare >= 0:
                    limit = unit.end + len(unit.tail) + spare
                elif not unit.kind & TRAILING or (run[-1].kind & TRAILING and self.size(_trailing(run)) > most // 4):
                    kept = self._kept(run, unit)
                    runs.append(run[:kept])
                    run, content = run[kept:], 0
                    first = run[0] if run else unit
                    limit = first.start + most - len(first.head)
            run.append(unit)
            content |= unit.kind & ~(LEADING | TRAILING)
        runs.append(run)
        if len(runs) > 1:
            self._fill_last(runs[-2], run)
        return runs

    def size(self, run: list[Block]) -> int:
        """The length of a run's text, were its paragraphs not wrapped: wrapping them must move no boundary."""
        text = self._document.visible(run[0].start, run[-1].end)
        size = len(run[0].head) + len(text.removesuffix("\n")) + len(run[-1].tail)
        if _has_margins(text) or not text.isascii():
            for unit in run:
                if not unit.kind & (VERBATIM | TABLE) and self._text.find("\n", unit.start, unit.end - 1) > 0:
                    size -= _wrapping(self._document.visible(unit.start, unit.end))
        return size

    def is_short(self, run: list[Block]) -> bool:
        text = self._document.visible(run[0].start, run[-1].end)
        # Wrapping cannot account for most of a text, nor for any of one that has no margins.
        if len(text) > 3 * self.least or (len(text) > self.least + text.count("\n") and not _has_margins(text)):
            return False
        return self.size(run) < self.least

    def _kept(self, run: list[Block], following: Block) -> int:
        """How many units a full run keeps. Openers go with what follows, and so does a sentence that introduces it."""
        kept = len(run)
        while kept and run[kept - 1].kind & LEADING:
            kept -= 1
        if kept > 1 and run[kept - 1].kind == PARAGRAPH and self._text[run[kept - 1].end - 2] in ":：":
            stays, moves = run[: kept - 1], [*run[kept - 1 :], following]
            fits = self.size(moves) <= self.most or (self.size([following]) > self.most >= 3 * self.size(moves[:-1]))
            if fits and not stays[-1].kind & LEADING and not self.is_short(stays):
                return kept - 1
        return kept or len(run)

    def _fill_last(self, before: list[Block], last: list[Block]) -> None:
        """Move units into a short last run, which would otherwise push the run before it over the limit."""
        kept = len(before)
        while kept > 1 and self.is_short(before[kept:] + last):
            kept -= 1
            while kept and (before[kept - 1].kind & LEADING or before[kept].kind & TRAILING):
                kept -= 1
        moved = before[kept:] + last
        if 0 < kept < len(before) and self.size(moved) <= self.most and not self.is_short(before[:kept]):
            last[:] = moved
            del before[kept:]


def _wrapping(text: str) -> int:
    """The characters that only wrapping adds: margins of continuation lines, and line breaks in unspaced scripts."""
    added = sum([len(margin) for _, margin in compiled(_WRAP_MARGIN).findall(text)])
    return added if text.isascii() else added + len(compiled(WRAPPED_LINE).findall(text))


def _trailing(run: list[Block]) -> list[Block]:
    start = len(run)
    while start and run[start - 1].kind & TRAILING:
        start -= 1
    return run[start:]
