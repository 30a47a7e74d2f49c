"""A parsed document to its chunks, whether it comes from source or from a built page."""

from mdkc_action.chunking.chunk import Chunk, Sizes
from mdkc_action.chunking.packing import Packer
from mdkc_action.chunking.sections import Group, group_units
from mdkc_action.chunking.tabs import mark_tab_sections
from mdkc_action.chunking.units import Cutter
from mdkc_action.index.record import PLAIN_GAP, Cut
from mdkc_action.markdown import inline
from mdkc_action.markdown.block import CODE, HEADING, content_types, kinds_in
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.hidden import Span
from mdkc_action.markdown.links import Retarget, retarget_definition, retarget_links
from mdkc_action.sites.addresses import deep_link

_UP_TO_WORD = rf"(?:[^\w&\]]++|{inline.ENTITY}|\]\([^()]*+\)|[&\]_])*+\w"


def chunk_document(
    document: Document, title: str, sizes: Sizes, url: str | None, retarget: Retarget | None = None
) -> tuple[list[Chunk], bool]:
    """Give the chunks, and say whether the document has a title of its own."""
    mark_tab_sections(document.blocks, document, sizes)
    units = Cutter(document, sizes).units(document.blocks)
    packer = Packer(document, sizes)
    chunks: list[Chunk] = []
    previous_end = None
    for group in group_units(units, title, packer):
        span = document.trim(group.units[0].start, group.units[-1].end)
        if chunk := _chunk(group, span, previous_end, document, packer, url, retarget):
            chunks.append(chunk)
            previous_end = span[1]
    return chunks, bool(title) or any(unit.kind == HEADING and unit.level == 1 and unit.title for unit in units)


def _chunk(
    group: Group,
    span: Span,
    previous_end: int | None,
    document: Document,
    packer: Packer,
    url: str | None,
    retarget: Retarget | None,
) -> Chunk | None:
    """Give a stretch of the page with what it needs to read alone, or None if it has neither a word nor code."""
    units, path, anchor = group
    parts = document.prose_and_code(*span)
    if len(parts) == 1 and not inline.compiled(_UP_TO_WORD).match(parts[0]):
        return None
    first, head, tail, margin, margin_lines = units[0], units[0].head, units[-1].tail, "", 0
    text = document.visible(*span)
    if retarget and "](" in head + text:
        head, text = retarget_links(head, retarget), document.retargeted(*span, retarget)
    text, parts[0] = head + text + tail, first.head_prose + parts[0]
    if text.startswith(("    ", "\t")) and (first.kind != CODE or first.fence or head):
        text, margin, margin_lines = _without_margin(text)
        parts[0] = _without_margin(parts[0])[0]
    if definitions := document.definitions_for(parts):
        parts[-1] = "\n".join([parts[-1], "", *definitions])
        definitions = [retarget_definition(line, retarget) for line in definitions] if retarget else definitions
        text = "\n".join([text, "", *definitions])
    gap = PLAIN_GAP if previous_end is None else _gap(document.visible(previous_end, span[0]), head)
    cut = None
    if gap != PLAIN_GAP or head or tail or definitions or margin:
        cut = Cut(gap=gap, head=head, tail=tail, definitions=definitions, margin=margin, margin_lines=margin_lines)
    link, kinds = url and deep_link(url, anchor), content_types(kinds_in(units))
    return Chunk(text, path, anchor, link, *document.lines(*span), kinds, tuple(parts), packer.is_short(units), cut)


def _gap(between: str, head: str) -> str:
    """Only in code does the number of blank lines count. What is not blank has been left out of every chunk."""
    is_plain = (between.startswith(PLAIN_GAP) and not head) or between.strip(" \t\n>")
    return PLAIN_GAP if is_plain else between


def _without_margin(text: str) -> tuple[str, str, int]:
    """Away from their container, indented lines would read as code. Also give the margin, and how many lost it."""
    lines = text.split("\n")
    margin = lines[0][: len(lines[0]) - len(lines[0].lstrip(" \t"))]
    count = next((index for index, line in enumerate(lines) if line and not line.startswith(margin)), len(lines))
    return "\n".join([line[len(margin) :] for line in lines[:count]] + lines[count:]), margin, count
