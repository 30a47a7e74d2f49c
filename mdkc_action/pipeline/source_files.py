"""The repository's Markdown files, as the origin of a run's documents."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from mdkc_action.cache.stamps import Stamp
from mdkc_action.config.settings import Settings
from mdkc_action.index.layout import is_built_page
from mdkc_action.pipeline.document import ParsedDocument, parse_source, placed_stamp, provenance_of
from mdkc_action.pipeline.origin import Comparison, ParsedDocuments, Spread
from mdkc_action.pipeline.staleness import find_stale
from mdkc_action.readers.front_matter import FrontMatter
from mdkc_action.repo.links import linked_files
from mdkc_action.repo.selection import matcher, refuse_missed_exclusions, select_documents
from mdkc_action.repo.source import Source, read_text
from mdkc_action.sites.questions import changed_answer
from mdkc_action.sites.site_map import SiteMap


@dataclass(frozen=True)
class SourceFiles:
    source: Source
    settings: Settings
    sites: SiteMap
    documents: list[str]
    weight: int = 1

    def is_frozen(self, path: str) -> bool:
        return self.sites.is_unreadable(path)

    def compare(
        self, wanted: list[str], stamps: dict[str, Stamp], parsed: ParsedDocuments, spread: Spread
    ) -> Comparison:
        """Every document is judged, since any of them may include one that is wanted."""
        dropped: Collection[str] = ()
        if self.sites.faults:
            from mdkc_action.pipeline.frozen import outdated_pages

            dropped = outdated_pages(wanted, stamps, self.source, self.sites)
        found = find_stale(self.documents, stamps, self.source, self.settings, self.sites, parsed, spread)
        return Comparison(replace(self, sites=found.sites), found.reasons, found.confirmed, dropped)

    def parse(self, path: str) -> ParsedDocument:
        return parse_source(path, self.source, self.settings, self.sites)

    def is_current(self, parsed: ParsedDocument) -> bool:
        path, sites = parsed.provenance.path, self.sites
        return (
            parsed.placed_under == (sites.key(self.settings.fingerprint()), path in sites.included)
            and parsed.provenance == provenance_of(path, parsed.page, self.source, self.settings)
            and not changed_answer(sites, path, parsed.page.uses)
        )

    def stamp(self, stamp: Stamp, parsed: ParsedDocument) -> Stamp:
        return placed_stamp(stamp, parsed.page.placement, parsed.placed_under)

    def is_withdrawn(self, parsed: ParsedDocument, settings: Settings) -> bool:
        path = parsed.provenance.path
        if settings.skip_when != self.settings.skip_when or not select_documents([path], settings):
            return True
        configurations = [site.configuration for site in self.sites.sites if site.configuration]
        return any(map(self.source.has_changed, [path, *parsed.page.includes, *configurations]))

    def text(self, path: str) -> str:
        return read_text(self.source, path) or ""

    def successors(self, indexed: Collection[str]) -> Mapping[str, str]:
        if not (pages := list(filter(is_built_page, indexed))):
            return {}
        from mdkc_action.pipeline.built_site.matching import match_sources
        from mdkc_action.pipeline.built_site.sources import describe_sources

        sources = describe_sources(self.documents, self.source, self.settings, self.sites)
        return {page: match.path for page, match in match_sources(pages, sources).by_page.items()}


def open_source_files(source: Source, settings: Settings, sites: SiteMap) -> SourceFiles:
    documents = select_documents(source.paths(), settings)
    refuse_missed_exclusions(source, documents, settings)
    if linked := linked_files(source):
        chosen, is_excluded = set(documents), matcher(settings.exclude, "exclude")

        def is_left_to(file: str, path: str) -> bool:
            """A page is indexed once, and a link brings back nothing that is left out where it really is."""
            has_own_place = file in chosen and (sites.site_of(file) or not sites.site_of(path))
            return bool(has_own_place or is_excluded(file) or sites.withdrawn(file, FrontMatter(0, {})))

        documents = [path for path in documents if path not in linked or not is_left_to(linked[path], path)]
    return SourceFiles(source, settings, sites, documents)
