"""A page's one way from its source to the blocks that readers see."""

from mdkc_action.expansion.files import IncludedFiles
from mdkc_action.expansion.filler import Filler
from mdkc_action.expansion.passes import SourceText, expand
from mdkc_action.markdown.document import Document, read_document
from mdkc_action.markdown.syntax import Syntax
from mdkc_action.markdown.tabs import label_tabs


def read_page(text: str, start: int, syntax: Syntax, files: IncludedFiles, filler: Filler) -> Document:
    """`start` is where the front matter ends. `files` and `filler` note what the page drew on, and what it left out."""
    source = expand(SourceText(text, start, syntax, files, filler))
    document = read_document(source.state, start, source.source_lines)
    if document.may_have_tags(start):
        from mdkc_action.components.showing import show_components  # most pages of plain Markdown never load this

        document = show_components(document, start, filler)
    label_tabs(document.blocks, document.state)
    return document
