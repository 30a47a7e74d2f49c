"""Finds the element that holds a page's content."""

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.tree import ancestors, count_outside_links, is_inside, new_element, opens, prepend

_INNER_LANDMARKS = ":is(main, [role=main], article, [itemprop=articleBody], #content, #main-content)"
_PROSE = ":is(h1, h2, h3, p, pre, table, dl)"


def gather(body: Node, selector: str) -> Node | None:
    """Move all that a selector matches into one new element."""
    parts: dict[int, Node] = {}
    for node in body.css(selector):
        if not any(ancestor.mem_id in parts for ancestor in ancestors(node)):
            parts[node.mem_id] = node
    if not parts:
        return None
    gathered = new_element(body, "main")
    for part in parts.values():
        is_body = part.mem_id == body.mem_id
        gathered.insert_child(new_element(body, "div", *(list(part.iter(True)) if is_body else [part])), move=True)
    body.insert_child(gathered, move=True)
    return gathered


def main_landmark(body: Node) -> Node:
    """Give the page's main landmark. A landing page may leave that empty, and have its words elsewhere in the body."""
    landmarks = body.css(":is(main, [role=main])")
    if not landmarks:
        return body
    main = max(landmarks, key=lambda one: len(one.text(strip=True))) if len(landmarks) > 1 else landmarks[0]
    return body if not main.css_first(_PROSE) and body.css_first("h1 + p") else main


def _opens_with_title(content: Node) -> bool:
    title = content.css_first("h1")
    return title is not None and opens(title, content)


def narrow(outer: Node, by_class: list[Node]) -> Node:
    """Give the innermost likely element that holds most of the text outside links. The title goes with it."""
    content, size = outer, None
    title = outer.css_first("h1")
    for candidate in [*outer.css(_INNER_LANDMARKS), *by_class]:
        has_title = title is not None and is_inside(title, candidate)
        # Without the title, an element may be only one part of the content, such as a card or a long listing.
        if not (has_title or content.tag == "body") or not is_inside(candidate, content):
            continue
        size = count_outside_links(content) if size is None else size
        own_size = count_outside_links(candidate)
        if own_size > size * (0.5 if content.tag == "body" else 0.75):
            content, size = candidate, own_size
    if title and not is_inside(title, content) and not _opens_with_title(content):
        prepend(content, title)
    return content
