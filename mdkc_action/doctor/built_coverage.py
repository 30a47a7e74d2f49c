"""Measures an index from source against the pages and the words of the site's build."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from mdkc_action.built.page import read_page
from mdkc_action.built.selectors import Selectors
from mdkc_action.doctor.built import built_pages, file_at
from mdkc_action.doctor.findings import BuiltCoverage, Finding, LinkFindings
from mdkc_action.doctor.pages import Examined, plain_words
from mdkc_action.errors import DocumentError
from mdkc_action.parallel import map_on_cores
from mdkc_action.pipeline.built_site.sources import describe_sources
from mdkc_action.pipeline.plan import Plan

WHOLE = 0.9
"""The share of a page's words that makes it whole. A theme adds a few of its own, such as a date."""


def measure_against_build(
    folder: Path, links: LinkFindings, pages: list[Examined], left_out: list[str], plan: Plan
) -> BuiltCoverage:
    """`left_out` are the files that stay out on purpose, whose built pages therefore do not count."""
    settings, found = plan.workspace.settings, BuiltCoverage()
    files = built_pages(folder)
    hidden = describe_sources(left_out, plan.source, settings, plan.sites)
    unwanted = {file_at(facts.route, files) for facts in hidden if facts.route is not None and not facts.is_in_doubt}
    by_path = {page.path: page for page in pages}
    names = sorted(files - (unwanted - links.sources.keys()))
    read = partial(_built_words, folder, Selectors(settings.keep_selector, settings.drop_selectors))
    for name, words in zip(names, map_on_cores(read, names, allowed=True), strict=True):
        page = by_path.get(links.sources.get(name, ""))
        indexed = sum(word in page.words for word in words) if page else 0
        found.words += len(words)
        found.indexed_words += indexed
        if words and not page:
            found.missing.append(Finding(name, "no page of the index has its address"))
        elif page and indexed < WHOLE * len(words):
            found.partial.append(
                Finding(name, page.gap or "text that the source does not show", f"{indexed / len(words):.0%}")
            )
        elif words:
            found.whole += 1
    return found


def _built_words(folder: Path, selectors: Selectors, name: str) -> list[str]:
    """A redirect, a search page and the like have none."""
    with suppress(DocumentError):
        markdown = read_page(name, (folder / name).read_bytes(), None, selectors).markdown
        return plain_words(re.sub(r"<[^<>\n]*+>|\{#[^{}\n]*+\}", " ", markdown))
    return []
