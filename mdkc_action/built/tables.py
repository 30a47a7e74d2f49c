"""Tables and lists of terms, in the shapes that Markdown can show."""

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.tree import (
    HEADINGS,
    contents,
    has_text,
    new_element,
    new_label,
    prepend,
    remove,
    rename,
    words_in,
)

_MAX_COLUMNS = 100


def make_tables(grids: list[Node]) -> None:
    """Make a table of each grid of cells. It has as many columns as header cells."""
    for grid in grids:
        cells = list(grid.iter())
        width = sum("table-header" in cell.attrs.sget("class") for cell in cells)
        if width:
            cells = [rename(cell, "th" if index < width else "td") for index, cell in enumerate(cells)]
            rows = [new_element(grid, "tr", *cells[start : start + width]) for start in range(0, len(cells), width)]
            grid.replace_with(new_element(grid, "table", *rows), move=True)


def shape_tables(content: Node) -> None:
    for table in reversed(content.css("table")):
        for caption in table.css("caption"):
            table.insert_before(rename(caption, "div"), move=True)
        rows = [row for row in table.css("tr") if has_text(row) or row.css_first(":is(img, [rowspan])")]
        kept = {row.mem_id for row in rows}
        for row in table.css("tr"):
            if row.mem_id not in kept:
                remove(row)
        cells = [list(row.iter()) for row in rows]
        if cells and len(cells[0]) == 1 and cells[0][0].css_first(HEADINGS):
            table.insert_before(new_element(table, "div", *contents(cells.pop(0)[0])), move=True)
            remove(rows.pop(0))
        width = max((sum(map(_span, row)) for row in cells), default=0)
        has_header = bool(cells) and all(cell.tag == "th" or not has_text(cell) for cell in cells[0])
        if (width < 2 and not has_header) or width > _MAX_COLUMNS or _needs_lines(table):
            _write_out(table, cells, has_header)
        elif not has_header and not table.css_first("thead"):
            header = new_element(table, "tr", *(new_element(table, "th") for _ in range(width)))
            rows[0].insert_before(header, move=True)


def shape_terms(content: Node) -> None:
    for term in content.css("dt"):
        if has_text(term) and not term.css_first(f":is(p, div, pre, strong, b, {HEADINGS})"):
            term.replace_with(new_label(term, *contents(term)), move=True)
    for node in content.css(":is(dl, dt, dd)"):
        rename(node, "div")


def _span(cell: Node) -> int:
    span = cell.attrs.sget("colspan").strip()
    columns = int(span) if span.isdecimal() and len(span) < 9 else 1
    if columns >= _MAX_COLUMNS:  # Authors write a large number to mean the whole row.
        del cell.attrs["colspan"]
        return 1
    return columns


def _needs_lines(table: Node) -> bool:
    """A cell of a Markdown table is one line, which would spoil code, a section or another table."""
    blocks = table.css(":is(pre, table, h1, h2, h3)")[1:]  # The first match is the table itself.
    return any(block.tag != "pre" or "\n" in block.text().strip() for block in blocks)


def _write_out(table: Node, cells: list[list[Node]], has_header: bool) -> None:
    """Put each cell's content in the table's place, after the name of its column."""
    names = [words_in(cell) for cell in cells[0]] if has_header and len(cells) > 1 else []
    blocks = []
    for row in cells[1:] if names else cells:
        for column, cell in enumerate(row):
            block = new_element(cell, "div", *contents(cell))
            if len(row) == len(names) and names[column] and has_text(block):
                prepend(block, " ")
                prepend(block, new_element(cell, "strong", f"{names[column]}:"))
            blocks.append(block)
    table.replace_with(new_element(table, "div", *blocks), move=True)
