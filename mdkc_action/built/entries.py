"""Entries of an API reference. Each becomes a heading with the documented name, and then its signature as code."""

import re

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.code import code_text
from mdkc_action.built.tree import (
    HEADINGS,
    LEVELS,
    ancestors,
    class_of,
    elements_before,
    is_inside,
    new_element,
    next_shown,
    remove,
    rename,
    set_text,
    words_in,
)

ENTRY = "data-mdkc-entry"
"""Marks an entry's heading."""
SIGNATURE = "data-mdkc-signature"
NESTED = "data-mdkc-nested"
"""Marks an element that holds one entry. Its heading's level is not known yet: it follows from where it stands."""

_OTHER_TERMS = "dt:not(.sig):is([id]:has(> .descname), .option-term)"
# The compiler gives every type these. As entries they would be most of a reference, and crowd its own names out.
_DERIVED = ":is(#blanket-implementations-list, #synthetic-implementations-list) .code-header"
_NAMES = ":is(.sig-name, .descname, a.fn, a.constant, a.associatedtype)"
_NAMES_AN_OBJECT = f"{HEADINGS}:is(.doc-heading, [data-uid])"
_DOMAINS = {"py": "python", "js": "javascript", "c": "c", "cpp": "cpp"}
_DECLARED_NAME = re.compile(r"[\w.:$]+(?=\s*[(:=]|$)")
_MAX_NAME = 200


def make_entries(content: Node, signatures: list[Node]) -> None:
    terms = [node for node in signatures if node.tag == "dt"] + content.css(_OTHER_TERMS)
    for term in terms:
        _from_term(term)
    derived = {node.mem_id for node in content.css(_DERIVED)}
    for signature in signatures:
        if signature.mem_id in derived:
            signature.replace_with(_signature_block(signature, "rust"), move=True)
        elif signature.tag in LEVELS or signature.tag == "span":
            _from_signature_as_heading(signature)
        elif signature.tag != "dt" and not signature.css_first("pre"):
            signature.replace_with(_signature_block(signature), move=True)
        elif signature.tag != "dt":
            signature.attrs[SIGNATURE] = ""
    for binding in content.css(".docstring-binding"):
        _from_docstring(binding)
    for heading in content.css(HEADINGS if signatures else _NAMES_AN_OBJECT):
        _mark_heading(heading)


def _from_term(term: Node) -> None:
    """A term and its description are one entry. Terms that follow each other, as overloads do, share theirs."""
    names = [words_in(name) for name in term.css(_NAMES)]
    language = next(
        (_DOMAINS[name] for node in (term, *ancestors(term, 1)) for name in class_of(node).split() if name in _DOMAINS),
        "",
    )
    block = _signature_block(term, language)
    name = ", ".join(names) if names else block.text()[:_MAX_NAME]
    following = next_shown(term)
    above = next(elements_before(term), None)
    if above and NESTED in above.attrs and above.last_child and above.last_child.tag == "pre":
        entry = above
        above.last_child.insert_child("\n" + block.text())
        remove(term)
    else:
        entry = new_element(term, "div", _heading(term, "h6", _qualified(name, term.id), term.id), block)
        entry.attrs[NESTED] = ""
        term.replace_with(entry, move=True)
    if following and following.tag == "dd":
        entry.insert_child(rename(following, "div"), move=True)


def _from_signature_as_heading(signature: Node) -> None:
    """The heading is a whole declaration, and its id is on it or on the element around it."""
    block = _signature_block(signature, "rust")
    first_line = block.text().partition("\n")[0]
    named, declared = signature.css_first(_NAMES), _DECLARED_NAME.match(first_line)
    name = words_in(named) if named else declared[0].rstrip(":") if declared else first_line[:_MAX_NAME]
    anchor = signature.id or (signature.parent.id if signature.parent else None)
    heading = _heading(signature, signature.tag if signature.tag in LEVELS else "h3", name, anchor)
    # What stands above the declaration in its element, such as the version that added it, belongs to the entry.
    above = [] if signature.id else list(elements_before(signature))[::-1]
    is_only_name = name == block.text()
    signature.replace_with(
        new_element(signature, "div", heading, *([] if is_only_name else [block]), *above), move=True
    )


def _from_docstring(binding: Node) -> None:
    """A docstring's header has the name, and its kind after that. The signature is the author's first code block."""
    header = binding.parent
    if not header or not header.parent:
        return
    anchor = header.id or binding.id or binding.attrs.sget("href").partition("#")[2]
    entry = rename(header.parent, "div")
    entry.attrs[NESTED] = ""
    header.replace_with(_heading(header, "h6", words_in(header), anchor), move=True)


def _mark_heading(heading: Node) -> None:
    """Mark a heading that has a signature in it or just below it, or that says which object it documents."""
    if ENTRY in heading.attrs or "doc-heading-parameter" in class_of(heading):
        return
    if "doc-heading" in class_of(heading) and (code := heading.css_first("code.highlight")):
        signature = code_text(code).strip()
        name = signature.partition("(")[0].partition(":")[0].partition(" =")[0].strip()
        if name != signature:
            block = new_element(code, "pre", signature)
            block.attrs["data-language"] = "python"
            heading.insert_after(block, move=True)
        set_text(code, name)
    elif (
        "data-uid" not in heading.attrs
        and not heading.css_first(".doc-object-name")
        and not _is_above_signature(heading)
    ):
        return
    heading.attrs[ENTRY] = ""
    for label in reversed(heading.css(".doc-labels")):
        following = next_shown(heading)
        labels = new_element(label, "p", " ".join(label.text(separator=" ").split()))
        (following if following and following.tag == "pre" else heading).insert_after(labels, move=True)
        remove(label)
    if heading.id and (name := words_in(heading)) and _qualified(name, heading.id) != name:
        set_text(heading, heading.id)


def _is_above_signature(heading: Node) -> bool:
    node = next_shown(heading)
    for _ in range(4):
        if node is None or not node.is_element_node:
            return False
        if SIGNATURE in node.attrs:
            return True
        node = next((child for child in node.iter() if child.text().strip()), None)
    return False


def _qualified(name: str, anchor: str | None) -> str:
    """An anchor such as `kiln.Kiln.fire` is the whole name, which tells one `fire` from another."""
    return anchor if anchor and anchor.endswith(f".{name}") and anchor.replace(".", "_").isidentifier() else name


def _heading(beside: Node, tag: str, name: str, anchor: str | None) -> Node:
    heading = new_element(beside, tag, name)
    heading.attrs[ENTRY] = ""
    if anchor:
        heading.attrs["id"] = anchor
    return heading


def _signature_block(signature: Node, language: str = "") -> Node:
    """A signature's white space is HTML's, so only its own line breaks and those of its rows count."""
    for node in signature.css(":is(br, div, tr, dd, td, .mlabel, .annotations)"):
        if node.mem_id != signature.mem_id and is_inside(node, signature):
            is_line = node.tag in ("br", "div", "dd") or class_of(node) == "annotations"
            node.insert_after("\u2028" if is_line else " ")
            if node.tag == "div":
                node.insert_before("\u2028")
    lines = [" ".join(line.split()) for line in signature.text().replace("\u200b", "").split("\u2028")]
    text = "\n".join(filter(None, lines))
    if signature.css_first("table"):
        text = re.sub(r" (?=[(),])|(?<=\() ", "", text)
    block = new_element(signature, "pre", text)
    block.attrs[SIGNATURE] = ""
    block.attrs["data-language"] = language
    return block
