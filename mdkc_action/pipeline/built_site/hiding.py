"""What the source files and the settings hide in a built site: pages, passages, and excerpts of those pages."""

from contextlib import suppress

from mdkc_action.errors import DocumentError
from mdkc_action.pipeline.built_site.matching import Matches, steps_of
from mdkc_action.pipeline.built_site.passages import linked_names, without_excerpts, without_passages
from mdkc_action.repo.source import Source

_NOT_FOUND = "its source keeps a passage from assistants, and that cannot be found in the page"


class Hiding:
    def __init__(self, source: Source, matches: Matches, unselected: dict[str, str]) -> None:
        """`unselected` has the reason for each page that `include` or `exclude` leaves out."""
        self._source, self._matches = source, matches
        hidden = {page: facts for page, facts in matches.by_page.items() if facts.hidden}
        self.reasons = {page: f"its source is left out: {facts.hidden}" for page, facts in hidden.items()} | unselected
        self._sources_by_name: dict[str, list[str]] = {}
        for page in sorted(self.reasons.keys() & matches.by_page.keys()):
            for name in steps_of(page)[-1:]:
                self._sources_by_name.setdefault(name, []).append(matches.by_page[page].path)

    def inputs(self) -> list[object]:
        """List what may decide the text of any page, besides its own source."""
        return [(name, list(map(self._source.blob, paths))) for name, paths in self._sources_by_name.items()]

    def apply(self, page: str, markdown: str, html: bytes) -> tuple[str, str | None]:
        """Give the Markdown that may be indexed, and if there is none, the reason."""
        facts = self._matches.source_of(page)
        if self._sources_by_name and (linked := linked_names(markdown) & self._sources_by_name.keys()):
            hidden = {name: "\n".join(map(self._text, self._sources_by_name[name])) for name in linked}
            markdown = without_excerpts(markdown, self._text(facts.path), hidden)
        left = None if facts.passages is None else without_passages(markdown, facts.passages, html)
        if left is None:
            return "", _NOT_FOUND
        return (left, None) if left.strip() else ("", "its source hides all of its text")

    def _text(self, path: str) -> str:
        with suppress(DocumentError):
            return self._source.read(path).decode(errors="replace") if self._source.blob(path) else ""
        return ""
