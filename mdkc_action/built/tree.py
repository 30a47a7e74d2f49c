"""Small operations on an HTML tree."""

from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode as Node

HEADINGS = ":is(h1, h2, h3, h4, h5, h6)"
LEVELS = {f"h{level}": level for level in range(1, 7)}


def anywhere_in(*selectors: str) -> str:
    """Give a pseudo-class for what is inside any of these. The parser looks only one level up for `:is(a, b) c`."""
    return f":is({', '.join(f'{selector} *' for selector in selectors)})"


def words_in(node: Node) -> str:
    """Give an element's text on one line."""
    return " ".join(node.text().replace("\u200b", "").split())


def class_of(node: Node) -> str:
    return node.attrs.sget("class")


def ancestors(node: Node, most: int | None = None) -> Iterator[Node]:
    return islice(_follow(node, "parent"), most)


def elements_before(node: Node) -> Iterator[Node]:
    """Yield the earlier siblings, the nearest first."""
    return (sibling for sibling in _follow(node, "prev") if sibling.is_element_node)


def next_shown(node: Node) -> Node | None:
    """Give the next sibling that has any text."""
    return next((sibling for sibling in _follow(node, "next") if has_text(sibling)), None)


def has_text(node: Node) -> bool:
    return not node.is_comment_node and bool(node.text().strip())


def is_inside(node: Node, outer: Node) -> bool:
    """Nodes are compared by `mem_id` throughout, because `==` compares their HTML."""
    return any(ancestor.mem_id == outer.mem_id for ancestor in ancestors(node))


def opens(node: Node, outer: Node) -> bool:
    """Say whether nothing with text comes before a node in an element that is around it."""
    while node.mem_id != outer.mem_id:
        if node.parent is None or any(map(has_text, _follow(node, "prev"))):
            return False
        node = node.parent
    return True


def count_outside_links(node: Node) -> int:
    """Count the characters of an element's text that are in no link, leaving out white space."""
    return _count_letters(node) - sum(map(_count_letters, node.css("a[href]")))


def is_mostly_links(node: Node) -> bool:
    return 2 * count_outside_links(node) <= _count_letters(node)


def remove(node: Node) -> None:
    node.decompose(recursive=False)


def new_element(beside: Node, tag: str, *children: Node | str) -> Node:
    """Make an element for the same page as `beside`, and move the children into it."""
    element = beside.parser.create_node(tag)
    for child in children:
        element.insert_child(child, move=True)
    return element


def contents(node: Node) -> list[Node]:
    return list(node.iter(include_text=True))


def set_text(node: Node, text: str) -> None:
    for child in contents(node):
        remove(child)
    node.insert_child(text)


def prepend(node: Node, child: Node | str) -> None:
    if node.first_child:
        node.first_child.insert_before(child, move=True)
    else:
        node.insert_child(child, move=True)


def rename(node: Node, tag: str) -> Node:
    """Put an element with another tag, and the same content and id, in a node's place."""
    renamed = new_element(node, tag, *contents(node))
    if node.id:
        renamed.attrs["id"] = node.id
    node.replace_with(renamed, move=True)
    return renamed


def new_label(beside: Node, *children: Node | str) -> Node:
    """Make a paragraph in bold."""
    return new_element(beside, "p", new_element(beside, "strong", *children))


def _count_letters(node: Node) -> int:
    return len(node.text(strip=True))


def _follow(node: Node, direction: str) -> Iterator[Node]:
    while node := getattr(node, direction):
        yield node
