"""What `doctor` found, and how it is told."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from mdkc_action.errors import Exit
from mdkc_action.messages import count
from mdkc_action.pipeline.report import Coverage
from mdkc_action.sites.placement import Placement

_EXAMPLES = 5


@dataclass(frozen=True)
class Finding:
    path: str
    reason: str
    """What findings of one kind share, by which they are grouped."""
    detail: str | None = None


@dataclass(frozen=True)
class SiteFindings:
    name: str | None
    generator: str | None
    configuration: str | None
    url: str | None
    docs_dir: str
    pages: int
    languages: list[str]
    versions: list[str]
    notes: list[str]

    def lines(self) -> Iterator[str]:
        generator = f"{self.generator} site" if self.generator else "Site"
        where = f"at {self.url}" if self.url else "with no known address"
        origin = self.configuration or "the settings"
        yield f"{self.name or self.docs_dir or '.'}: {generator} from {origin}, {count(self.pages, 'page')} {where}"
        yield from _edition_lines(self.languages, self.versions)
        yield from (f"  note: {note}" for note in self.notes)


@dataclass(frozen=True)
class BuildFindings:
    """The build that an index comes from."""

    folder: str | None
    """None if it is not here."""
    url: str | None
    """The address of its first page."""
    languages: list[str]
    versions: list[str]

    def lines(self, pages: int) -> Iterator[str]:
        where = f"from {self.url}" if self.url else "with no known address"
        yield f"{self.folder or 'The index'}: built site, {count(pages, 'page')} {where}"
        yield from _edition_lines(self.languages, self.versions)
        if not self.folder:
            yield "  note: the build is not here. To see what it leaves out, run mdkc-index --built DIR doctor"


def editions_of(places: list[Placement]) -> tuple[list[str], list[str]]:
    """List the languages and the versions of some pages."""
    versions = {place.version: place.latest for place in places if place.version}
    labels = [f"{name} (latest)" if latest and "latest" not in name else name for name, latest in versions.items()]
    return sorted({place.language for place in places if place.language}), labels


def _edition_lines(languages: list[str], versions: list[str]) -> Iterator[str]:
    for label, names in (("languages", languages), ("versions", versions)):
        if names:
            yield f"  {label}: {', '.join(names)}"


@dataclass
class LinkFindings:
    """How the addresses compare with a built site."""

    site: str | None
    checked: int = 0
    missing: list[Finding] = field(default_factory=list)
    without_record: list[Finding] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)
    """The document that each built page has."""


@dataclass
class BuiltCoverage:
    """How much of a built site's own pages an index from source has."""

    whole: int = 0
    partial: list[Finding] = field(default_factory=list)
    missing: list[Finding] = field(default_factory=list)
    words: int = 0
    indexed_words: int = 0

    @property
    def pages(self) -> int:
        return self.whole + len(self.partial) + len(self.missing)

    def figures(self) -> str:
        pages = f"{self.whole:,} of {count(self.pages, 'built page')} whole"
        words = f"{self.indexed_words / max(self.words, 1):.1%} of their words"
        return f"{pages}, {len(self.partial):,} partial, {len(self.missing):,} missing. The index has {words}."


@dataclass
class Findings:
    sites: list[SiteFindings] = field(default_factory=list)
    """The main one is first."""
    build: BuildFindings | None = None
    pages: int = 0
    problems: list[Finding] = field(default_factory=list)
    left_out: list[Finding] = field(default_factory=list)
    withheld: list[Finding] = field(default_factory=list)
    without_address: list[Finding] = field(default_factory=list)
    not_read: list[Finding] = field(default_factory=list)
    partial: list[Finding] = field(default_factory=list)
    template_syntax: list[Finding] = field(default_factory=list)
    broken_links: list[Finding] = field(default_factory=list)
    built: LinkFindings | None = None
    coverage: Coverage = field(default_factory=Coverage)
    built_coverage: BuiltCoverage | None = None
    fail_under: float = 0

    @property
    def percent_whole(self) -> float:
        """A build's own pages are the better measure, where there is one."""
        measured = self.built_coverage or self.coverage
        return 100 * measured.whole / measured.pages if measured.pages else 0

    @property
    def exit_code(self) -> Exit:
        has_failed = (self.built and self.built.missing) or self.percent_whole < self.fail_under
        return Exit.STALE if has_failed else Exit.PARTIAL if self.problems else Exit.DONE

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"percent_whole": round(self.percent_whole, 1), "exit_code": int(self.exit_code)}

    def lines(self) -> Iterator[str]:
        for site in self.sites:
            yield from site.lines()
        if self.build:
            yield from self.build.lines(self.pages)
        elif not self.sites and not self.problems:
            yield f"No site was found, so all Markdown is indexed: {count(self.pages, 'document')}."
        yield from (f"Not read: {name}. For its exact pages, set `built`." for name in self.coverage.unread_generators)
        if self.coverage.guessed_address:
            yield self.coverage.guess()
        yield from _section("Cannot be read", self.problems)
        yield from _section("Left out", self.left_out)
        yield from _section("Withheld, because it cannot be told whether readers see it", self.withheld)
        yield from _section("Pages with no address", self.without_address)
        yield from _section("Pages that are not read", self.not_read)
        yield from _section("Pages that are read in part", self.partial)
        yield from _section("Template syntax left in the text", self.template_syntax)
        yield from _section("Broken links", self.broken_links)
        if self.built:
            yield ""
            yield f"Checked {count(self.built.checked, 'link')} against the built site."
            yield from _section("Not in the built site", self.built.missing)
            yield from _section("Built pages with no record", self.built.without_record)
        if self.built_coverage:
            yield from _section("Built pages that the index has in part", self.built_coverage.partial)
        yield ""
        yield f"Coverage: {(self.built_coverage or self.coverage).figures()}"
        if self.percent_whole < self.fail_under:
            yield f"{self.percent_whole:.1f}% of the pages are whole, which is under {self.fail_under:g}%."


def _section(title: str, findings: list[Finding]) -> Iterator[str]:
    """List a few findings for each reason, from the most common reason."""
    if not findings:
        return
    by_reason: dict[str, list[Finding]] = {}
    for finding in findings:
        by_reason.setdefault(finding.reason, []).append(finding)
    yield ""
    yield f"{title}: {len(findings):,}"
    for reason, alike in sorted(by_reason.items(), key=lambda item: -len(item[1])):
        yield f"  {reason} ({len(alike):,})"
        for finding in alike[:_EXAMPLES]:
            yield f"    {finding.path}: {finding.detail}" if finding.detail else f"    {finding.path}"
        if len(alike) > _EXAMPLES:
            yield f"    and {len(alike) - _EXAMPLES:,} more, which --json lists"
