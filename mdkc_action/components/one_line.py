"""Gives elements as Markdown that fits on one line, or as the bare text of code."""

import re
from html import unescape

from mdkc_action.components import names, properties
from mdkc_action.components.elements import Element, Node, Stretch, TextValue
from mdkc_action.markdown import inline
from mdkc_action.markdown.source import code_span
from mdkc_action.markdown.tags import unescape_entities

_LINE_BREAK = re.compile(r"\n(?:[ \t]*+>)*+\s*+")
_EXPONENT = re.compile(r"[-+−]?[0-9]++|[a-z]")
_STARTS_TAG = re.compile(r"<(?=[A-Za-z/!?])")


def is_unseen(element: Element) -> bool:
    is_picture = element.name.endswith("icon") and not element.children
    is_head = element.name == "head" or (element.is_html and element.name in names.UNSEEN_ELEMENTS)
    return is_picture or is_head


def decode(prose: str) -> str:
    """Write entities as their characters, which are escaped where Markdown would read them as markup."""
    if "&" not in prose:
        return prose
    return re.sub(r"(?<! ) ++\n", "\n", inline.replace(inline.ENTITY, _character, prose))


def as_prose(text: str) -> str:
    """Keep a value that is shown as text from being read as a tag."""
    return _STARTS_TAG.sub(r"\\<", " ".join(text.split("\n")))


def one_line(nodes: list[Node], src: str) -> str:
    """Join the nodes' Markdown. White space at either end is kept, as one space."""
    text = "".join([_node(node, src) for node in nodes])
    if "\n" in text:
        text = _LINE_BREAK.sub(" ", text)
    return inline.replace("   *+", " ", text) if "  " in text else text


def bare_text(nodes: list[Node], src: str) -> str:
    pieces = []
    for node in nodes:
        if isinstance(node, Stretch):
            pieces.append(unescape_entities(src[node.start : node.end]))
        elif isinstance(node, TextValue):
            pieces.append(node.text)
        elif not is_unseen(node):
            pieces.append("\n" if node.name == "br" else bare_text(node.children, src))
    return "".join(pieces)


def inline_element(element: Element, src: str) -> str:
    name = element.name
    if is_unseen(element):
        return ""
    if name in names.CODE_SPANS and not any(_is_link_or_key(child) for child in element.children):
        code = bare_text(element.children, src) or properties.text_of(element, "code")
        return _around(_LINE_BREAK.sub(" ", code), code_span(" ".join(code.split())))
    content = one_line(element.children, src)
    words = content.strip()
    if picture := properties.picture(element):
        return " ".join(filter(None, [picture, properties.text_of(element, "caption")]))
    if element.is_html and name in names.EMPHASIS:
        mark = names.EMPHASIS[name]
        return _around(content, f"{mark}{words}{mark}" if words and not words.startswith(mark) else words)
    if element.is_html and name == "abbr" and (meaning := properties.text_of(element, "title")):
        return _around(content, f"{words} ({meaning})")
    if element.is_html and name == "sup" and _EXPONENT.fullmatch(words):
        return f"^{words}"
    if element.is_html and (name in names.BLOCK_ELEMENTS or name == "br"):
        return f" {words} "
    if element.is_html:
        return _around(content, properties.link(words, properties.text_of(element, "href")))
    if name in names.PARAMETERS or properties.callout_kind(element):
        return f"{properties.heading_line(element)} {words}"
    shown = (
        words or properties.title_of(element) or " ".join(" ".join(lines) for lines in properties.more_blocks(element))
    )
    return _around(content, properties.link(shown, properties.target_of(element)))


def _node(node: Node, src: str) -> str:
    if isinstance(node, Stretch):
        return decode(src[node.start : node.end])
    return as_prose(node.text) if isinstance(node, TextValue) else inline_element(node, src)


def _is_link_or_key(node: Node) -> bool:
    return isinstance(node, Element) and node.name in ("a", "kbd")


def _around(content: str, markdown: str) -> str:
    """Put the spaces at the ends of an element's content outside its marks, where Markdown needs them."""
    before = " " if content[:1].isspace() else ""
    after = " " if content[-1:].isspace() and markdown else ""
    return before + markdown + after


def _character(found: re.Match[str]) -> str:
    character, following = unescape(found[0]), found.string[found.end() : found.end() + 1]
    if character.isspace():
        return " "
    starts_line = not found.string[max(found.start() - 40, 0) : found.start()].rpartition("\n")[2].strip()
    is_markup = (
        character in "*_`[]|\\~" or (character == "<" and following != " ") or (character in ">#" and starts_line)
    )
    return f"\\{character}" if is_markup else character
