"""Turns a page's HTML and components into the blocks that they show."""

from mdkc_action.components.elements import read_tree
from mdkc_action.components.hidden_elements import HiddenElements
from mdkc_action.components.rewriting import rewrite
from mdkc_action.expansion.filler import Filler
from mdkc_action.markdown.document import Document, read_document
from mdkc_action.markdown.edits import edited, traced
from mdkc_action.markdown.parser import parse_blocks


def show_components(document: Document, start: int, filler: Filler) -> Document:
    tree = read_tree(document, start)
    hidden = HiddenElements(tree.nodes, document.state, filler)
    if hidden.edits:  # what they held, such as a heading or a link definition, must leave no trace
        passages = [*document.not_for_assistants, *hidden.not_for_assistants]
        text, source_lines = edited(document.text, hidden.edits, document.source_lines)
        state = parse_blocks(text, document.state.syntax, start, document.state.is_mdx)
        document = read_document(state, start, source_lines)
        document.not_for_assistants = [*passages, *document.not_for_assistants]
        tree = read_tree(document, start)
    filler.unresolved += tree.unresolved
    if not tree.nodes:
        return document
    shown = rewrite(tree.nodes, document.state)
    filler.filled += shown.tags
    filler.unresolved += shown.unfilled
    source_lines = traced(shown.source_lines, document.source_lines)
    return Document(shown.state, [], document.anchors, document.definitions, source_lines, document.not_for_assistants)
