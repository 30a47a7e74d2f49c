"""Applies `include` and `exclude` to a built page's own file and to its source file."""

from collections.abc import Collection
from dataclasses import replace

from mdkc_action.config.settings import Settings
from mdkc_action.errors import SettingsError
from mdkc_action.markdown.source import is_markdown
from mdkc_action.pipeline.built_site.matching import Matches
from mdkc_action.pipeline.built_site.sources import SourceFacts
from mdkc_action.repo.selection import matcher, refuse_missed_exclusions, select_documents
from mdkc_action.repo.source import Source


def unselected_pages(pages: Collection[str], matches: Matches, settings: Settings) -> dict[str, str]:
    """Give each page that the settings leave out, with the reason."""
    excluded, included = matcher(settings.exclude, "exclude"), matcher(settings.include, "include")
    reasons = {}
    for page in pages if settings.exclude or settings.include else ():
        names = [page, matches.by_page[page].path] if page in matches.by_page else [page]
        if any(map(excluded, names)):
            reasons[page] = "the `exclude` setting leaves it out"
        elif settings.include and not any(map(included, names)):
            reasons[page] = "the `include` setting chooses neither its file in the build nor a source of it"
    return reasons


def refuse_idle_exclusions(
    pages: list[str], folder: str, sources: list[SourceFacts], matches: Matches, source: Source, settings: Settings
) -> None:
    """A pattern that seems to hide a page and does not is a leak. `folder` is the build's, with its last slash."""
    idle = [
        one for one in settings.exclude if not one.startswith("!") and not any(map(matcher([one], "exclude"), pages))
    ]
    placed = {matches.by_page[page].path for page in matches.exact}
    unplaced = [one.path for one in sources if one.path not in placed and not _is_not_built(one, matches)]
    for pattern in idle:
        is_matched = matcher([pattern], "exclude")
        if path := next(filter(is_matched, unplaced), None):
            raise SettingsError(
                f"exclude: {pattern!r} matches {path}, and which built page comes from that is not known. Write the "
                "page's path under the built folder instead, such as guide/pots/. If it has none, remove it."
            )
        if 0 < sum(is_matched(folder + page) for page in pages) < len(pages):
            raise SettingsError(f"exclude: {pattern!r} matches no page. Write it from {folder}, without that folder.")
    documents = [*pages, *select_documents(source.paths(), settings)] if idle else []
    unmatched = [pattern for pattern in idle if not any(map(matcher([pattern], "exclude"), placed))]
    refuse_missed_exclusions(source, documents, replace(settings, exclude=tuple(unmatched)))


def _is_not_built(facts: SourceFacts, matches: Matches) -> bool:
    """Say whether a file that has no page at its address is known to have none at all."""
    if facts.site in matches.sites:
        return facts.route is not None and is_markdown(facts.path)
    return bool(matches.sites)
