"""Units to groups: a heading or a tab starts one, and a short piece joins the rest of its own section.

Each section is packed by itself, so an edit in one moves no boundary in another.
"""

from collections.abc import Iterator
from itertools import takewhile
from operator import is_
from typing import NamedTuple

from mdkc_action.chunking.packing import LEADING, TRAILING, Packer
from mdkc_action.markdown.block import HEADING, OPENER, Block

_SILENT = LEADING | TRAILING


class Group(NamedTuple):
    """The units of one chunk, and the section that it speaks for."""

    units: list[Block]
    path: tuple[str, ...]
    anchor: str | None


def group_units(units: list[Block], title: str, packer: Packer) -> list[Group]:
    groups: list[Group] = []
    opening: list[Block] = []
    for section in _sections(units, title, packer.most):
        runs = _without_short_runs(packer.pack(section.units), packer)
        if not _has_content(section.units) and groups:
            groups[-1].units.extend(section.units)
        elif not section.path and not groups and not opening and packer.is_short(section.units):
            opening = section.units  # a few words above the first heading, which have no title to be cited by
        elif opening or any(unit.kind & ~(OPENER | TRAILING) for unit in section.units):
            groups += [Group(run, section.path, section.anchor) for run in [opening + runs[0], *runs[1:]]]
            opening = []
    has_text = any(unit.kind & ~(OPENER | TRAILING) for unit in opening)
    return [Group(opening, (), None)] if has_text else groups


def _without_short_runs(runs: list[list[Block]], packer: Packer) -> list[list[Block]]:
    """Join each short run of a section to a neighbour, and to the one that has room if only one has."""
    joined: list[list[Block]] = []
    short: list[Block] = []
    for run in runs:
        if short and joined and not short[-1].kind & LEADING:
            fits_only_forward = packer.size(joined[-1] + short) > packer.most >= packer.size(short + run)
            if not fits_only_forward and not packer.is_short(run):
                joined[-1], short = joined[-1] + short, []
        run, short = short + run, []
        if packer.is_short(run) or not _has_content(run):
            short = run
        else:
            joined.append(run)
    return [*joined[:-1], joined[-1] + short] if joined else [short]


def _has_content(units: list[Block]) -> bool:
    return not units[-1].kind & _SILENT or not all(unit.kind & _SILENT for unit in reversed(units))


class _Parent(NamedTuple):
    """A heading or a tab that the following units are under."""

    level: int
    path: tuple[str, ...]
    anchor: str | None


def _sections(units: list[Block], title: str, most: int) -> Iterator[Group]:
    """Headings with nothing under them, and openers just above a heading, go with the section that follows."""
    root: tuple[str, ...] = (title,) if title else ()
    # The page has one trail of headings, and each tab that is open has its own, which ends with it.
    trails = [[_Parent(0, root, None)]]
    tabs: tuple[Block, ...] = ()
    spellings = title.casefold(), title.replace("`", "").casefold()
    start = 0
    for index, unit in enumerate(units):
        if unit.kind != HEADING and (unit.tabs == tabs or unit.kind & TRAILING):
            continue
        end = index
        while end > start and units[end - 1].kind == OPENER:
            end -= 1
        if end > start and (_has_content(section := units[start:end]) or unit.start - units[start].start > most):
            yield Group(section, *trails[-1][-1][1:])
            start = end
        kept = len(list(takewhile(bool, map(is_, tabs, unit.tabs))))
        del trails[kept + 1 :]
        for tab in unit.tabs[kept:]:
            around = trails[-1][-1]
            trails.append([_Parent(0, (*around.path, tab.tab), around.anchor)])
        tabs, trail = unit.tabs, trails[-1]
        if unit.kind == HEADING:
            while trail[-1].level >= unit.level:
                trail.pop()
            path = trail[-1].path
            repeats_title = path == root and unit.title.casefold() in spellings
            path = (*path, unit.title) if unit.title and not repeats_title else path
            trail.append(_Parent(unit.level, path, unit.anchor or trail[-1].anchor))
    if start < len(units):
        yield Group(units[start:], *trails[-1][-1][1:])
