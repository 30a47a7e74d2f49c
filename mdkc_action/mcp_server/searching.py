"""The tool `search`. Its reply is Markdown, with nothing in it that a model does not need."""

import heapq
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from mdkc_action.errors import MdkcError
from mdkc_action.markdown.links import links_as_labels
from mdkc_action.markdown.prose import estimate_tokens
from mdkc_action.mcp_server.arguments import SearchArguments
from mdkc_action.mcp_server.indexes import Indexes, chosen_indexes
from mdkc_action.mcp_server.links import link_to
from mdkc_action.messages import count
from mdkc_action.publish.page import one_line
from mdkc_action.search.exact import whole_phrase
from mdkc_action.search.hit import Hit, Results
from mdkc_action.search.scope import FilterError
from mdkc_action.search.snippet import without_opening_headings

_LONGEST_TITLE = 160  # characters
_MOST_LINES = 5  # of one passage
_MOST_COPIES = 6
_NEAR_THE_BEST = 0.8  # of its score; a passage under that seldom answers where the best did not
_LOSS_PER_PLACE = 0.95


class _Found(NamedTuple):
    hit: Hit
    link: str
    merit: float
    """Unlike a score, it compares the results of different indexes."""
    is_near_the_best: bool

    @property
    def title(self) -> str:
        return one_line(self.hit.record["section_title"] or self.hit.record["path"], _LONGEST_TITLE)


def search(indexes: Indexes, asked: SearchArguments) -> str:
    """Search the docs. The best passages come whole, and the rest as links for read_page. A query that is one quoted
    phrase, or a regex, gives the matching lines instead, or says that there is none."""
    is_exact = asked.regex or bool(whole_phrase(asked.query.strip()))
    # Some results are further passages of one section, which get no line of their own.
    by_index, failures = _search_each(indexes, asked, asked.k if is_exact else 2 * asked.k)
    lists = (list(_found_in(name, indexes, hits)) for name, hits in by_index.items())
    found = list(heapq.merge(*lists, key=lambda one: -one.merit))
    notes = [*failures, *_notes(by_index, found, is_exact)]
    blocks = _matching_lines(found, asked) if is_exact else _passages_and_links(found, asked)
    return "\n\n".join(filter(None, [" ".join(notes), *blocks])) or "The query is empty."


def _search_each(indexes: Indexes, asked: SearchArguments, k: int) -> tuple[dict[str, Results], list[str]]:
    """Give each index's results, and a note on each that failed. One that lacks the path or edition is passed over."""
    found: dict[str, Results] = {}
    failures: dict[str, MdkcError] = {}
    for name, index in chosen_indexes(indexes, asked.index).items():
        try:
            found[name] = index.search(asked.query, k, asked.filters(), asked.regex)
        except MdkcError as error:
            failures[name] = error
    if not found:
        raise next(iter(failures.values()))
    faults = {name: error for name, error in failures.items() if not isinstance(error, FilterError)}
    return found, [f"{name} was not searched: {error}" for name, error in faults.items()]


def _found_in(name: str, indexes: Indexes, hits: Results) -> Iterator[_Found]:
    """An index is as good as the share of the query that its best result holds."""
    best = max((hit.coverage for hit in hits), default=0.0)
    for place, hit in enumerate(hits):
        is_near = not place or hit.score >= _NEAR_THE_BEST * hits[0].score
        yield _Found(hit, link_to(hit.record, name, indexes), best * _LOSS_PER_PLACE**place, is_near)


def _notes(by_index: dict[str, Results], found: list[_Found], is_exact: bool) -> list[str]:
    """Of several indexes, those on other subjects lack most words, and that is no news."""
    if not found:
        said = [note for hits in by_index.values() for note in hits.notes]
        return list(dict.fromkeys(said))
    telling = {name: hits for name, hits in by_index.items() if hits and (is_exact or hits[0] is found[0].hit)}
    return [f"In {name}: " * (len(by_index) > 1) + " ".join(hits.notes) for name, hits in telling.items() if hits.notes]


def _passages_and_links(found: list[_Found], asked: SearchArguments) -> list[str]:
    """A passage is never cut. One that does not fit gets a line, as the later results do."""
    ranked = [one for one in found if one.hit.via is None]
    whole = asked.passages
    if "passages" not in asked.model_fields_set:
        whole = sum(1 for _ in takewhile(lambda one: one.is_near_the_best, ranked[:whole]))
    results = list(islice(_distinct(ranked, whole), asked.k))
    room = asked.max_tokens - estimate_tokens("\n".join(map(_line, results)))
    while room < 0 and len(results) > 1:
        room += estimate_tokens(_line(results.pop()))
    passages, lines = [], []
    for place, one in enumerate(results):
        added = [other for other in found if other.hit.via == one.hit.record["chunk_id"]]
        passage = "\n\n".join(map(_passage, [one, *added]))
        cost = estimate_tokens(passage) - estimate_tokens(_line(one))
        if place < whole and cost <= room:
            passages.append(passage)
            room -= cost
        else:
            lines.append(_line(one) + (" (the best, but over max_tokens)" if whole and not place else ""))
    return [*passages, "\n".join(["More results:", *lines] if passages and lines else lines)]


def _distinct(found: list[_Found], passages: int) -> Iterator[_Found]:
    seen: set[str] = set()
    for place, one in enumerate(found):
        if place < passages or _line(one) not in seen:
            seen.add(_line(one))
            yield one


def _matching_lines(found: list[_Found], asked: SearchArguments) -> Iterator[str]:
    matches, room = [one for one in found if one.hit.lines], asked.max_tokens
    for place, one in enumerate(matches):
        lines = [f"> {line}" for line in one.hit.lines[:_MOST_LINES]]
        if more := len(one.hit.lines[_MOST_LINES:]):
            lines.append(f"({count(more, 'more line')})")
        block = "\n".join([_heading(one), *lines])
        room -= estimate_tokens(block)
        if place and (room < 0 or place == asked.k):
            yield f"{count(len(matches) - place, 'more passage')} did not fit. Raise k or max_tokens."
            return
        yield block


def _passage(one: _Found) -> str:
    end = "\n\n(The section has more.)" if one.hit.is_part else ""
    text = without_opening_headings(one.hit.record["text"]).strip()
    page = (one.hit.record["url"] or "").partition("#")[0]  # the heading has that link already
    return f"{_heading(one)}\n\n{links_as_labels(text, page)}{end}"


def _heading(one: _Found) -> str:
    copies = one.hit.also_in()
    named = ", ".join(copies[:_MOST_COPIES]) + (", …" if len(copies) > _MOST_COPIES else "")
    return f"## {one.title}\n{one.link}" + (f" (also in {named})" if copies else "")


def _line(one: _Found) -> str:
    return f"- {one.title}: {one.link}"
