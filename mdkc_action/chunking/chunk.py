"""What splitting a document takes and gives."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from mdkc_action.index.record import Cut
from mdkc_action.markdown.withheld import Withheld
from mdkc_action.sites.placement import Placement


class Sizes(NamedTuple):
    """The settings of the same names."""

    min_chars: int
    max_chars: int
    max_block_chars: int


class Chunk(NamedTuple):
    text: str
    section_path: tuple[str, ...]
    """The page's own title and headings. Reuse keys and prompts are made of these, and never of a borrowed title."""
    anchor: str | None
    url: str | None
    start_line: int
    end_line: int
    content_types: tuple[str, ...]
    prose_and_code: tuple[str, ...]
    """The text as the parser read it: prose, code, prose and so on, with no fences. Its links are as written."""
    is_short: bool = False
    """Whether it is under `min_chars`, whatever the length of the page's address."""
    cut: Cut | None = None


class Page(NamedTuple):
    chunks: list[Chunk]
    """Empty for a draft, and for a page with nothing to read."""
    metadata: dict[str, Any]
    """JSON values only."""
    includes: list[str]
    """Sorted repository paths of every file whose content, or absence, shaped the chunks."""
    warnings: list[str]
    placement: Placement = Placement(None)
    borrowed_title: str = ""
    """The title from the site's navigation or the file's name, for a page that has none of its own."""
    included_whole: Collection[str] = ()
    """Those of `includes` whose whole text is in the page."""
    anchors: Collection[str | None] = ()
    """The id of every heading below the title, which is None where it is not known."""
    uses: Mapping[str, str | None] = {}
    """What its templates and links asked of its site, with each answer."""
    markup: Collection[str] = ()
    """The tags and the template syntax that were replaced by what they show."""
    unresolved: Sequence[str] = ()
    """The template syntax that is left in the chunks."""
    withheld: Sequence[Withheld] = ()
    """One entry for each passage that is left out because its condition cannot be decided."""
    not_for_assistants: Sequence[str] = ()
    """The passages that readers see and that the page marks against assistants. They are in no chunk."""
    gap: str | None = None
    """Why the page shows more than its source can give, if it does."""
