"""A parsed document to its chunks, whether it comes from source or from a built page."""

from mdkc_action.chunking.chunk import Chunk, Sizes
from mdkc_action.chunking.packing import Packer
from mdkc_action.chunking.sections import Group, group_units
from mdkc_action.chunking.tabs import mark_tab_sections
from mdkc_action.chunking.units import Cutter
from mdkc_action.markdown.block import CODE, HEADING, content_types, kinds_in
from mdkc_action.markdown.document import Document
from mdkc_action.markdown.links import Retarget, retarget_definition, retarget_links
from mdkc_action.sites.addresses import deep_link


def chunk_document(
    document: Document, title: str, sizes: Sizes, url: str | None, retarget: Retarget | None = None
) -> tuple[list[Chunk], bool]:
    """Give the chunks, and say whether the document has a title of its own."""
    mark_tab_sections(document.blocks, document, sizes)
    units = Cutter(document, sizes).units(document.blocks)
    packer = Packer(document, sizes)
    chunks = [
        chunk._replace(is_short=packer.is_short(group.units))
        for group in group_units(units, title, packer)
        if (chunk := _chunk(group, document, url, retarget))
    ]
    return chunks, bool(title) or any(unit.kind == HEADING and unit.level == 1 and unit.title for unit in units)


def _chunk(group: Group, document: Document, url: str | None, retarget: Retarget | None) -> Chunk | None:
    units, path, anchor = group
    first, last = units[0], units[-1]
    start, end = document.trim(first.start, last.end)
    text = document.visible(start, end)
    if not text or text.isspace():
        return None
    head = first.head
    if retarget and "](" in head + text:
        head, text = retarget_links(head, retarget), document.retargeted(start, end, retarget)
    text = head + text + last.tail
    parts = document.prose_and_code(start, end)
    parts[0] = first.head_prose + parts[0]
    if text.startswith(("    ", "\t")) and (first.kind != CODE or first.fence or first.head):
        text, parts[0] = _without_margin(text), _without_margin(parts[0])
    if used := document.definitions_for(parts[::2]):
        parts[-1] = "\n".join([parts[-1], "", *used])
        text = "\n".join([text, "", *(retarget_definition(line, retarget) if retarget else line for line in used)])
    link = url and deep_link(url, anchor)
    return Chunk(text, path, anchor, link, *document.lines(start, end), content_types(kinds_in(units)), tuple(parts))


def _without_margin(text: str) -> str:
    """Away from the container that indents them, a chunk's first lines would read as code."""
    lines = text.split("\n")
    margin = lines[0][: len(lines[0]) - len(lines[0].lstrip(" \t"))]
    for index, line in enumerate(lines):
        if line and not line.startswith(margin):
            break
        lines[index] = line[len(margin) :]
    return "\n".join(lines)
