"""A parsed document to its chunks, whether it comes from source or from a built page."""

from mdkc_action.chunking.chunk import Chunk, Sizes
from mdkc_action.chunking.packing import Packer
from mdkc_action.chunking.sections import group_units
from mdkc_action.chunking.tabs import mark_tab_sections
from mdkc_action.chunking.units import Cutter
from mdkc_action.index.record import PLAIN_CUT, Cut
from mdkc_action.markdown import inline
from mdkc_action.markdown.block import CODE, HEADING, Block, content_types, kinds_in
from mdkc_action.markdown.document import Document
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
    previous_end = 0
    for group in group_units(units, title, packer):
        start, end = document.trim(group.units[0].start, group.units[-1].end)
        parts = document.prose_and_code(start, end)
        if len(parts) == 1 and not inline.compiled(_UP_TO_WORD).match(parts[0]):
            continue
        gap = _gap(document.visible(previous_end, start), group.units[0]) if chunks else PLAIN_CUT["gap"]
        text, cut = _text(group.units, start, end, gap, parts, document, retarget)
        link, lines = url and deep_link(url, group.anchor), document.lines(start, end)
        kinds, is_short = content_types(kinds_in(group.units)), packer.is_short(group.units)
        chunks.append(Chunk(text, group.path, group.anchor, link, *lines, kinds, tuple(parts), is_short, cut))
        previous_end = end
    return chunks, bool(title) or any(unit.kind == HEADING and unit.level == 1 and unit.title for unit in units)


def _gap(between: str, first: Block) -> str:
    """Only in code does the number of blank lines count. What is not blank has been left out of every chunk."""
    is_plain = between.strip(" \t\n>") or (between.startswith("\n\n") and not first.head)
    return PLAIN_CUT["gap"] if is_plain else between


def _text(
    units: list[Block], start: int, end: int, gap: str, parts: list[str], document: Document, retarget: Retarget | None
) -> tuple[str, Cut | None]:
    """Give a chunk's text with what it needs to read alone, and add the same to its `parts`."""
    first, head, tail, margin, margin_lines = units[0], units[0].head, units[-1].tail, "", 0
    text = document.visible(start, end)
    if retarget and "](" in head + text:
        head, text = retarget_links(head, retarget), document.retargeted(start, end, retarget)
    text, parts[0] = head + text + tail, first.head_prose + parts[0]
    if text.startswith(("    ", "\t")) and (first.kind != CODE or first.fence or head):
        (text, margin, margin_lines), parts[0] = _without_margin(text), _without_margin(parts[0])[0]
    if definitions := document.definitions_for(parts[::2]):
        parts[-1] = "\n".join([parts[-1], "", *definitions])
        definitions = [retarget_definition(line, retarget) for line in definitions] if retarget else definitions
        text = "\n".join([text, "", *definitions])
    cut = Cut(gap=gap, head=head, tail=tail, definitions=definitions, margin=margin, margin_lines=margin_lines)
    return text, None if cut == PLAIN_CUT else cut


def _without_margin(text: str) -> tuple[str, str, int]:
    """Away from their container, indented lines would read as code. Also give the margin, and how many lost it."""
    lines = text.split("\n")
    margin = lines[0][: len(lines[0]) - len(lines[0].lstrip(" \t"))]
    count = next((index for index, line in enumerate(lines) if line and not line.startswith(margin)), len(lines))
    return "\n".join([line[len(margin) :] for line in lines[:count]] + lines[count:]), margin, count
