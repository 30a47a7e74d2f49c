"""Writes an HTML table as a Markdown one, in which each cell is in its own column."""

import re

from mdkc_action.components import properties
from mdkc_action.components.elements import Element, Node
from mdkc_action.components.lines import LineWriter
from mdkc_action.components.one_line import one_line

_MAX_COLUMNS = 100
_MAX_SPAN = 20


def rows_of(table: Element) -> list[Element]:
    return [node for node in _parts(table) if isinstance(node, Element) and node.name == "tr"]


def write_table(table: Element, writer: LineWriter, src: str) -> None:
    rows = rows_of(table)
    caption = [node for node in _parts(table) if not (isinstance(node, Element) and node.name == "tr")]
    writer.write_block([one_line(caption, src).strip()])
    writer.end_block()
    grid = _grid(rows, src)
    width = max(map(len, grid))
    delimiter = [_line(["---"] * width)]
    if not any(isinstance(cell, Element) and cell.name == "th" for cell in rows[0].children):
        writer.write_lines([_line([""] * width), delimiter.pop()])
    for row, cells in zip(rows, grid, strict=True):
        writer.move_to(row.start)
        writer.write_lines([_line(cells + [""] * (width - len(cells))), *delimiter], row.end)
        delimiter = []
    writer.end_block()


def escape_pipes(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text) if "|" in text else text


def _grid(rows: list[Element], src: str) -> list[list[str]]:
    """A merged cell has its text in its first column and row, and leaves the others empty."""
    grid: list[list[str]] = []
    covered_to: dict[int, int] = {}  # for each column, the first row that no merged cell reaches
    for number, row in enumerate(rows):
        cells: list[str] = []
        for node in row.children:
            text = escape_pipes(one_line([node], src).strip())
            if not text and not (isinstance(node, Element) and node.name in ("td", "th")):
                continue
            while covered_to.get(len(cells), 0) > number and len(cells) < _MAX_COLUMNS:
                cells.append("")
            for column in range(min(_span(node, "colspan"), _MAX_SPAN) or 1):
                covered_to[len(cells)] = number + (_span(node, "rowspan") or len(rows))
                cells.append("" if column else text)
        grid.append(cells or [""])
    return grid


def _span(cell: Node, key: str) -> int:
    span = properties.text_of(cell, key) if isinstance(cell, Element) else ""
    return int(span) if span.isdecimal() and len(span) < 9 else 1


def _parts(element: Element) -> list[Node]:
    parts: list[Node] = []
    for child in element.children:
        parts += _parts(child) if isinstance(child, Element) and child.name in ("thead", "tbody", "tfoot") else [child]
    return parts


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
