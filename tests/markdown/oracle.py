"""Top-level blocks as we find them and as markdown-it-py does: (kind, first line, last line, heading)."""

from itertools import pairwise

from markdown_it import MarkdownIt

from mdkc_action.chunking.reading import read_page
from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown import block
from mdkc_action.markdown.parser import parse_blocks
from mdkc_action.markdown.source import normalise
from mdkc_action.sites.generators.plain import Plain

ORACLE = MarkdownIt("commonmark").enable(["table", "strikethrough"])
KINDS = {
    "blockquote_open": block.BLOCKQUOTE,
    "bullet_list_open": block.LIST,
    "code_block": block.CODE,
    "fence": block.CODE,
    "heading_open": block.HEADING,
    "hr": block.RULE,
    "html_block": block.HTML,
    "ordered_list_open": block.LIST,
    "paragraph_open": block.PARAGRAPH,
    "table_open": block.TABLE,
}


def their_blocks(text):
    text = normalise(text)
    lines, found = text.split("\n"), []
    for token in ORACLE.parse(text):
        if token.level == 0 and token.map:
            first, end = token.map
            while end > first + 1 and not lines[end - 1]:
                end -= 1
            found.append((KINDS[token.type], first, end))
    return found


def our_blocks(text):
    text = normalise(text)
    found, line, position = [], 0, 0
    for each in parse_blocks(text, Plain().syntax()).blocks:
        first = line + text.count("\n", position, each.start)
        line, position = first + text.count("\n", each.start, each.end), each.end
        if each.kind != block.DEFINITION:
            found.append((each.kind, first, line))
    return found


def their_items(text):
    """The first line of each item of a top-level list."""
    return [token.map[0] for token in ORACLE.parse(text) if token.type == "list_item_open" and token.level == 1]


def our_items(text):
    lists = [each for each in parse_blocks(text, Plain().syntax()).blocks if each.kind == block.LIST]
    return [text.count("\n", 0, item.start) for each in lists for item in each.children]


def their_headings(text):
    tokens = ORACLE.parse(text)
    return [
        (int(token.tag[1]), " ".join("".join(map(_text, inline.children)).split()))
        for token, inline in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0
    ]


def our_headings(text):
    document = read_page(normalise(text), 0, Plain().syntax(), IncludedFiles("page.md", {}.get), Filler())
    return [(each.level, each.title) for each in document.blocks if each.level]


def _text(token):
    return " " if token.type.endswith("break") else token.content if token.type in ("text", "code_inline") else ""
