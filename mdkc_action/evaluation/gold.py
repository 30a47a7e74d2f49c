"""Find the sections that a question names by URL or heading, so that only paths and passages are left to score."""

import re
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from mdkc_action.evaluation.questions import Gold, Question
from mdkc_action.index.record import Record
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.pages import shared_ending
from mdkc_action.search.sections import section_at, section_called

_FILE_ENDING = re.compile(r"(?:^|/)(?:_?index|readme)(?:\.\w+)?$|\.(?:html?|mdx?|markdown)$")


class GoldPassage(NamedTuple):
    path: str
    text: str | None
    """None for the whole file."""


Answer = list[GoldPassage]
"""Any one of its passages will do. It is empty when the index lacks the section."""


class GoldFinder:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def answers(self, question: Question) -> list[Answer]:
        """A search should find each of them."""
        found = [self._answer(gold) for gold in question.gold]
        return [[passage for answer in found for passage in answer]] if question.match == "any" else found

    def _answer(self, gold: Gold) -> Answer:
        if gold.path is not None and gold.heading is None:
            return [GoldPassage(gold.path, gold.text)]
        paths = self._pages_at(gold.url) if gold.url else [gold.path] if gold.path else list(self._first_records)
        fragment = unquote(urlsplit(gold.url or "").fragment).partition(":~:")[0]
        if gold.text or not (gold.heading or fragment):
            return [GoldPassage(path, gold.text) for path in paths]
        pages = map(self._catalog.document, paths)
        sections = (
            section_called(page, gold.heading) if gold.heading else section_at(page, fragment) for page in pages
        )
        return [GoldPassage(record["path"], record["text"]) for section in sections for record in section]

    def _pages_at(self, url: str) -> list[str]:
        """Links in old threads have other hosts and versions, so the page whose address ends most alike is meant."""
        wanted = _steps(urlsplit(url).path)
        shared = {path: shared_ending(wanted, steps) for path, steps in self._addresses.items()}
        most = max(shared.values(), default=0)
        best = [path for path, count in shared.items() if count == most]
        whole = [path for path in best if self._addresses[path] == wanted]
        return whole or (best if most else [])

    @cached_property
    def _first_records(self) -> dict[str, Record]:
        return dict(self._catalog.first_records())

    @cached_property
    def _addresses(self) -> dict[str, list[str]]:
        records = self._first_records.items()
        return {path: _steps(urlsplit(record["url"]).path if record["url"] else path) for path, record in records}


def _steps(path: str) -> list[str]:
    return [step for step in _FILE_ENDING.sub("", unquote(path).casefold().rstrip("/")).split("/") if step]
