"""Finds the source file of each built page, by its address."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mdkc_action.index.layout import is_built_page
from mdkc_action.pipeline.built_site.sources import SourceFacts
from mdkc_action.sites.routes import INDEX_NAMES

_LANGUAGE = r"[a-z]{2}(?:[-_][a-z]{2,4})?"
VERSION_NAME = r"v?\d[\w.+-]*|latest|stable|current|main|master|next|dev(?:el)?|edge|nightly|unstable|pre-?release|beta"
# A folder that may hold another version or language of the same pages.
_EDITION = re.compile(f"{VERSION_NAME}|versions|{_LANGUAGE}")
_FEWEST_IN_A_COPY = 3
_NO_SOURCE = SourceFacts("", "", passages=[])

_Route = tuple[str, ...]
"""The steps of an address, with no `index.html` or `.html` at its end."""


class Offset(NamedTuple):
    """How a site lies in the built folder. At most one of the two is not empty."""

    folder: _Route = ()
    """The site is in this folder of the build."""
    route: _Route = ()
    """The build is this folder of the site."""


class Matches(NamedTuple):
    by_page: dict[str, SourceFacts]
    exact: set[str]
    """The pages that are where their site's rules put their source. Any other is only likely to be from its file."""
    sites: dict[str, Offset]
    """The recognised sites that are in the build, the largest first."""

    def source_of(self, page: str) -> SourceFacts:
        return self.by_page.get(page, _NO_SOURCE)


def match_sources(pages: Collection[str], sources: list[SourceFacts]) -> Matches:
    routes = {page: steps_of(page) for page in pages}
    by_site: dict[str, dict[_Route, SourceFacts]] = {}
    # Of two files with one address, the one that is not hidden is the one that was built.
    for facts in sorted(sources, key=lambda facts: not facts.hidden):
        if facts.site and facts.route is not None:
            by_site.setdefault(facts.site, {})[steps_of(facts.route)] = facts
    offsets = _find_sites(set(routes.values()), by_site)
    placed: dict[_Route, SourceFacts] = {}
    for name, (folder, start) in reversed(offsets.items()):
        placed |= {folder + route[len(start) :]: one for route, one in by_site[name].items() if _starts(route, start)}
    found = {page: placed[route] for page, route in routes.items() if route in placed}
    exact = set(found)

    if rest := [page for page in pages if page not in exact]:
        # What a file hides, it hides in the other versions, languages and copies of the site that have no source here.
        ordered = sorted(placed.items(), key=lambda item: bool(item[1].hidden))
        editions = {_plain(_without_editions(route)): facts for route, facts in ordered}
        copies = _in_copies({routes[page] for page in rest}, [by_site[name] for name in offsets])
        guesses = _Guesses(one for one in sources if one.site not in offsets or one.route is None)
        for page, route in ((page, routes[page]) for page in rest):
            if match := copies.get(route) or editions.get(_plain(_without_editions(route))) or guesses.nearest(route):
                found[page] = match
    return Matches(found, exact, offsets)


def steps_of(route: str) -> _Route:
    *folders, name = route.casefold().split("/")
    name = name.removesuffix(".html").removesuffix(".htm")
    return tuple(filter(None, [*folders, "" if name == "index" else name]))


def _starts(route: _Route, start: _Route) -> bool:
    return route[: len(start)] == start


def _without_editions(route: _Route) -> _Route:
    """The last step is the page's own name, unless it is the only one."""
    folders = route[:-1] if len(route) > 1 else route
    return (*(step for step in folders if not _EDITION.fullmatch(step)), *route[len(folders) :])


def _in_copies(built: set[_Route], sites: list[dict[_Route, SourceFacts]]) -> dict[_Route, SourceFacts]:
    """Match the pages of each folder that mostly repeats a site, as the preview of a branch does."""
    sizes = Counter(route[:count] for route in built for count in range(1, len(route) + 1))
    found: dict[_Route, SourceFacts] = {}
    for site in reversed(sites):
        pairs = [(one[:count], one) for one in built for count in range(1, len(one) + 1) if one[count:] in site]
        repeated = Counter(folder for folder, _ in pairs)
        for folder, route in sorted(pairs, reverse=True):
            if repeated[folder] >= _FEWEST_IN_A_COPY and 2 * repeated[folder] > sizes[folder]:
                found[route] = site[route[len(folder) :]]
    return found


def _find_sites(built: set[_Route], by_site: dict[str, dict[_Route, SourceFacts]]) -> dict[str, Offset]:
    """The site with the most pages in the build is in it, and so is any other that has most of its pages there."""
    # HTML among the sources is mostly copied as it is, to an address that the rules for pages do not give.
    own = {name: {route for route in site if not is_built_page(site[route].path)} for name, site in by_site.items()}
    best = {name: _best_offset(built, routes) for name, routes in own.items()}
    names = sorted((name for name in best if best[name][1]), key=lambda name: -best[name][1])
    return {name: best[name][0] for name in names if name == names[0] or 2 * best[name][1] > len(own[name])}


def _best_offset(built: set[_Route], routes: Collection[_Route]) -> tuple[Offset, int]:
    """Give the offset at which the most routes have a page, and their number. A site may hold copies of itself."""
    votes = Counter({Offset(): len(built.intersection(routes))})
    if 4 * votes[Offset()] <= len(routes):
        votes.update(Offset(folder=one[:n]) for one in sorted(built) for n in range(1, len(one)) if one[n:] in routes)
        votes.update(Offset(route=one[:n]) for one in sorted(routes) for n in range(1, len(one)) if one[n:] in built)
    return votes.most_common(1)[0]


class _Guess(NamedTuple):
    facts: SourceFacts
    steps_left: int
    """How many folders of its path come before the ending that it is listed under."""
    language: str
    """The code at the end of its name, as in `pots.fr.md`."""


class _Guesses:
    """The files whose address is not known. A page is taken to be from the one whose path ends most like its own."""

    def __init__(self, sources: Iterable[SourceFacts]) -> None:
        self._by_ending: dict[_Route, list[_Guess]] = {}
        for facts in sources:
            stem, suffix = posixpath.splitext(facts.guessed_route.casefold())
            stem, language = (stem, suffix[1:]) if re.fullmatch(_LANGUAGE, suffix[1:]) else (stem + suffix, "")
            folder, name = posixpath.split(stem)
            route = _plain(steps_of(folder if name in INDEX_NAMES else stem))
            may_be_home = name in ("index", "_index") or (not route and name != "readme")
            for start in range(len(route) + may_be_home):
                self._by_ending.setdefault(route[start:], []).append(_Guess(facts, start, language))
            if language:  # the suffix may be a part of the name after all, as in `node.js.md`
                whole = _plain(steps_of(stem + suffix))
                self._by_ending.setdefault(whole[-1:], []).append(_Guess(facts, len(whole) - 1, ""))

    def nearest(self, route: _Route) -> SourceFacts | None:
        """Of files that fit equally well, one that hides its page is taken."""

        def distance(guess: _Guess) -> tuple[bool, bool, int, bool]:
            return guess.language not in route, bool(guess.language), guess.steps_left, not guess.facts.hidden

        plain = _plain(route) if self._by_ending else ()
        for start in range(len(plain) or 1):
            if alike := self._by_ending.get(plain[start:]):
                return min(alike, key=distance).facts
        return None


def _plain(route: _Route) -> _Route:
    """Generators drop the number or the date at the start of a name, and differ in how they part its words."""
    return tuple(re.sub(r"^[\d_. -]+(?=[^\W\d])|[\W_]", "", step) for step in route)
