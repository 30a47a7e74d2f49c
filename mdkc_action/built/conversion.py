"""The steps from a page's tree to its Markdown: find the content, clean it, reshape it, and write it."""

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from mdkc_action.built import boxes, code, entries, formulas, furniture, headings, kinds, links, tables
from mdkc_action.built.content import gather, main_landmark, narrow
from mdkc_action.built.conventions import Found, Purpose, find_purposes
from mdkc_action.built.left_out import LeftOut
from mdkc_action.built.limits import check_depth
from mdkc_action.built.selectors import Selectors
from mdkc_action.built.tree import is_inside
from mdkc_action.built.writer import Writer


def convert_content(
    path: str, html: bytes, tree: LexborHTMLParser, base: str | None, selectors: Selectors
) -> tuple[str, LeftOut | None]:
    """Give the Markdown, or the reason why there is none. The tree is used up. `base` is that of `<base>`."""
    furniture.remove_selected(tree, selectors.drop)
    if b"<style" in html:
        furniture.remove_styled_away(tree, html)
    if tree.body:
        code.flatten_code(tree.body)
        furniture.remove_unsearched(tree)
    if tree.body is None:
        return "", LeftOut.EMPTY
    chosen = _choose(tree.body, html, selectors.keep)
    if selectors.keep and not chosen:
        return "", LeftOut.NOT_SELECTED

    content, writer = chosen or main_landmark(tree.body), Writer()
    check_depth(content)
    needs_script = kinds.has_mount_point(path, content)
    found = _clean(content, writer)
    content = chosen or narrow(content, found[Purpose.CONTENT])
    if reason := kinds.left_out_by_content(path, html, content, needs_script):
        return "", reason

    _reshape(content, found, writer)
    links.tidy_links(content, path.rpartition("/")[2], base)
    markdown = writer.write(formulas.write_formulas_in_prose(content.inner_html or "", html, writer))
    return markdown, None if markdown else LeftOut.EMPTY


def _choose(body: Node, html: bytes, keep: str | None) -> Node | None:
    """Give the content, if the user or the page says where it is."""
    return gather(body, keep or "[data-pagefind-body]") if keep or b"data-pagefind-body" in html else None


def _clean(content: Node, writer: Writer) -> Found:
    """Remove all that is not content. Formulas and tabs come first, since their hidden parts are needed."""
    furniture.remove_scripts(content)
    found = find_purposes(content)
    formulas.write_formulas(content, found[Purpose.FORMULA], writer)
    boxes.label_tabs(content, found[Purpose.TAB_PANEL])
    furniture.remove_unseen(content, found)
    code.remove_gutters(content)
    code.make_code_blocks(found[Purpose.CODE])
    headings.make_title(content, found[Purpose.TITLE])
    links.remove_permalinks(content)
    furniture.remove_furniture(content, found)
    return found


def _reshape(content: Node, found: Found, writer: Writer) -> None:
    """Turn what is left into the few elements that Markdown has."""

    def still_there(purpose: Purpose) -> list[Node]:
        return [node for node in found[purpose] if is_inside(node, content)]

    entries.make_entries(content, still_there(Purpose.SIGNATURE))
    boxes.label_callouts(still_there(Purpose.CALLOUT))
    boxes.label_details(content)
    boxes.embolden_labels(still_there(Purpose.LABEL))
    links.open_cards(content)
    tables.make_tables(still_there(Purpose.GRID))
    tables.shape_tables(content)
    tables.shape_terms(content)
    code.flatten_inline_code(content)
    headings.mark_headings(content, writer)
    code.fence_code(content, writer)
    boxes.mark_boxes(content, writer)
