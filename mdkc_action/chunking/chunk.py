"""What splitting a document gives."""

from typing import Any, NamedTuple


class Chunk(NamedTuple):
    text: str
    section_path: tuple[str, ...]
    anchor: str | None
    url: str | None
    start_line: int
    end_line: int
    content_types: tuple[str, ...]


class Page(NamedTuple):
    chunks: list[Chunk]
    """Empty for a draft, and for a page with nothing to read."""
    metadata: dict[str, Any]
    """JSON values only."""
    includes: list[str]
    """Sorted repository paths of every file whose content, or absence, shaped the chunks."""
    warnings: list[str]
