"""Finds a page's section by its heading, or by the fragment of a link to it."""

from itertools import takewhile

from mdkc_action.index.record import Record
from mdkc_action.markdown.block import headings_in
from mdkc_action.markdown.headings import plain_text
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import normalise
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.search.words import plain_words


def headings_of(markdown: str) -> list[tuple[int, str]]:
    """Give the level and the plain text of each heading."""
    blocks = parse_blocks(normalise(markdown), Syntax()).blocks
    return [(heading.level, " ".join(plain_text(heading.title).split())) for heading in headings_in(blocks)]


def section_at(records: list[Record], fragment: str) -> list[Record]:
    """Give the chunks of the section that has this anchor, or else this heading, and of the sections under it."""
    anchored = next((record for record in records if record["anchor"] == fragment), None)
    if anchored is None:
        return section_called(records, fragment)
    path = anchored["section_path"]
    if not path:
        return [anchored]

    def belongs(record: Record) -> bool:
        """The tabs of a section each have a path of their own, and share its anchor."""
        is_below = len(record["section_path"]) > len(path) and record["section_path"][: len(path)] == path
        return is_below or record["anchor"] == fragment

    return list(takewhile(belongs, records[anchored["position_index"] :]))


def section_called(records: list[Record], heading: str) -> list[Record]:
    """`heading` may name its parents too, as in "Queues > Retries". A short section lies in a neighbour's chunk."""
    wanted = set(map(_squeezed, heading.split(" > ")))

    def belongs(record: Record) -> bool:
        headings = [*record["section_path"], *(title for _, title in headings_of(record["text"]))]
        return wanted <= set(map(_squeezed, headings))

    return list(filter(belongs, records))


def _squeezed(heading: str) -> str:
    """A heading and the fragments that generators make of it are alike in their letters and digits."""
    return plain_words(heading).replace(" ", "")
