"""Entries of an API reference. Each becomes a heading with the documented name, and then its signature as code."""

import re

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.tree import (
    HEADINGS,
    LEVELS,
    ancestors,
    anywhere_in,
    class_of,
    elements_before,
    has_text,
    new_element,
    next_shown,
    opens,
    remove,
    rename,
    set_text,
    words_in,
)

# The attributes by which later steps know what this one has found.
ENTRY = "data-mdkc-entry"
"""It is on an entry's heading."""
SIGNATURE = "data-mdkc-signature"
NESTED = "data-mdkc-nested"
"""It is on an element that holds one entry, whose heading's level follows from where the element stands."""

_OTHER_TERMS = "dt:not(.sig):is([id]:has(> .descname), .option-term)"
# The compiler gives every type these. As entries they would be most of a reference, and crowd its own names out.
_DERIVED = ".code-header" + anywhere_in("#blanket-implementations-list", "#synthetic-implementations-list")
_USAGE = ":is(#ref-usage + div > pre, pre.usage)"
_NAMES_AN_OBJECT = f":is({HEADINGS}:is(.doc-heading:has(code, .doc-object-name), [data-uid]), li.blockList > h4)"
_NAMES = ":is(.sig-name, .descname, a.fn, a.constant, a.associatedtype)"
_HOLDERS = ("details", "article", "section", "div")
_BADGES = ":is(.doc-label, .tsd-tag, .tsd-flag)"
_LANGUAGES = {"py": "python", "js": "javascript", "c": "c", "cpp": "cpp", "code-header": "rust", "structfield": "rust"}
_DECLARED_NAME = re.compile(r"[\w.:$]++(?=\s*+[(=]|$|(?<=:) )")
# A call at the start of a line, with the comments above it and its other lines.
_CALL = re.compile(r"(?m)^(?:#.*+\n)*+([\w.]++)\(")
_LINE_BREAK = "\u2028"
_MAX_NAME = 200


def make_entries(content: Node, signatures: list[Node]) -> None:
    derived = {node.mem_id for node in content.css(_DERIVED)} if signatures else set()
    for signature in [*signatures, *content.css(_OTHER_TERMS)]:
        if signature.tag == "dt":
            _from_term(signature)
        elif signature.tag in (*LEVELS, "span") and signature.mem_id not in derived:
            _from_declaration(signature)
        elif signature.css_first("pre"):
            signature.attrs[SIGNATURE] = ""
        else:
            signature.replace_with(_signature_block(signature), move=True)
    for term in filter(_is_option, content.css("dt[id]")):
        _from_option(term)
    for binding in content.css(".docstring-binding"):
        _from_docstring(binding)
    for usage in content.css(_USAGE):
        _from_usage(usage)
    above_signatures = filter(_is_above_signature, content.css(HEADINGS)) if signatures else ()
    for heading in [*above_signatures, *content.css(_NAMES_AN_OBJECT)]:
        if ENTRY not in heading.attrs and "doc-heading-parameter" not in class_of(heading):
            _from_heading(heading)


def _from_term(term: Node) -> None:
    """A term and its description are one entry. Terms that follow each other, as overloads do, share theirs."""
    names = [words_in(name) for name in term.css(_NAMES)]
    block, following, above = _signature_block(term), next_shown(term), next(elements_before(term), None)
    if above and NESTED in above.attrs and above.last_child and above.last_child.tag == "pre":
        entry = above
        above.last_child.insert_child("\n" + block.text())
        remove(term)
    else:
        # An option has several spellings. In any other signature, the earlier names are those of a template's types.
        spellings = names if block.text().startswith("-") else names[-1:]
        name = ", ".join(spellings) or block.text()[:_MAX_NAME]
        entry = _nested_entry(term, _qualified(name, term.id), term.id, block)
        term.replace_with(entry, move=True)
    if following and following.tag == "dd":
        entry.insert_child(rename(following, "div"), move=True)


def _is_option(term: Node) -> bool:
    """A term that has its own anchor and starts with code or a dash documents a setting. A glossary's does not."""
    code = term.css_first("code")
    is_listed = any(node.tag in ("li", "td", "blockquote") for node in ancestors(term))
    return not is_listed and (words_in(term).startswith("-") or bool(code and has_text(code) and opens(code, term)))


def _from_option(term: Node) -> None:
    code = term.css_first("code")
    if code and opens(code, term) and not words_in(code).startswith("-"):
        code.attrs["class"] = "descname"
    _from_term(term)


def _from_declaration(declaration: Node) -> None:
    """The heading is a whole declaration, and its id is on it or on the element around it."""
    block = _signature_block(declaration)
    first_line = block.text().partition("\n")[0]
    named, declared = declaration.css_first(_NAMES), _DECLARED_NAME.match(first_line)
    name = words_in(named) if named else declared[0].rstrip(":") if declared else first_line[:_MAX_NAME]
    anchor = declaration.id or (declaration.parent.id if declaration.parent else None)
    parts = [_heading(declaration, declaration.tag if declaration.tag in LEVELS else "h3", name, anchor)]
    if name != block.text():
        parts.append(block)
    # The version that added it stands above it in the page, and belongs to it.
    above = next(filter(has_text, elements_before(declaration)), None)
    if above and "rightside" in class_of(above):
        parts.append(above)
    declaration.replace_with(new_element(declaration, "div", *parts), move=True)


def _from_docstring(binding: Node) -> None:
    """A docstring's header has the name, and its kind after that. The signature is the author's first code block."""
    header = binding.parent
    if not header or not header.parent or header.parent.tag not in _HOLDERS or any(elements_before(header)):
        return
    anchor = header.id or binding.id or binding.attrs.sget("href").partition("#")[2]
    name = words_in(binding)
    kind = words_in(header).removeprefix(name).strip(" —")
    rename(header.parent, "div").attrs[NESTED] = ""
    header.insert_after(_badges(header, [kind]), move=True)
    header.replace_with(_heading(header, "h6", name, anchor), move=True)


def _from_usage(usage: Node) -> None:
    """A topic of R's help has one block with the calls of all its functions."""
    text = usage.text()
    calls = list(_CALL.finditer(text))
    starts = [0, *(call.start() for call in calls[1:])]
    anchor = "ref-usage" if "usage" not in class_of(usage).split() else None
    for call, start, end in zip(calls, starts, [*starts[1:], len(text)], strict=False):
        usage.insert_before(_nested_entry(usage, call[1], anchor, _code(usage, text[start:end], "r")), move=True)
    if calls:
        remove(usage)


def _from_heading(heading: Node) -> None:
    """Leave only the name in a heading. Its signature and its badges, such as "static", go below it."""
    if "memtitle" in class_of(heading):  # It has the same tag as the heading of its group.
        heading = rename(heading, "h3")
    heading.attrs[ENTRY] = ""
    badges = heading.css(_BADGES)
    if badges:
        heading.insert_after(_badges(heading, list(map(words_in, badges))), move=True)
    for badge in badges:
        remove(badge)
    if code := heading.css_first("code.highlight"):
        signature = words_in(code)
        name = re.split(r"[(:]| =", signature)[0]
        if name != signature:
            heading.insert_after(_code(heading, signature, "python"), move=True)
        set_text(code, name)
    name = words_in(heading)
    if _qualified(name, heading.id) != name:
        set_text(heading, _qualified(name, heading.id))


def _is_above_signature(heading: Node) -> bool:
    node = next_shown(heading)
    while node and node.is_element_node and SIGNATURE not in node.attrs:
        node = next(filter(has_text, node.iter(include_text=True)), None)
    return bool(node and node.is_element_node)


def _qualified(name: str, anchor: str | None) -> str:
    """An anchor such as `kiln.Kiln.fire` is the whole name, which tells one `fire` from another."""
    return anchor if anchor and anchor.endswith(f".{name}") and anchor.replace(".", "_").isidentifier() else name


def _nested_entry(beside: Node, name: str, anchor: str | None, signature: Node) -> Node:
    entry = new_element(beside, "div", _heading(beside, "h6", name, anchor), signature)
    entry.attrs[NESTED] = ""
    return entry


def _heading(beside: Node, tag: str, name: str, anchor: str | None) -> Node:
    heading = new_element(beside, tag, name)
    heading.attrs[ENTRY] = ""
    if anchor:
        heading.attrs["id"] = anchor
    return heading


def _badges(beside: Node, words: list[str]) -> Node:
    return new_element(beside, "p", *(part for word in words for part in (new_element(beside, "code", word), " ")))


def _code(beside: Node, text: str, language: str) -> Node:
    block = new_element(beside, "pre", text)
    block.attrs[SIGNATURE], block.attrs["data-language"] = "", language
    return block


def _signature_block(signature: Node) -> Node:
    """A signature's white space is HTML's, so only its own line breaks count, and indentation that cannot collapse."""
    for node in signature.css(":is(br, div, dd, td, .mlabel, .annotations)"):
        if node.mem_id != signature.mem_id:
            node.insert_after(" " if node.tag == "td" or "mlabel" in class_of(node) else _LINE_BREAK)
            if node.tag == "div":
                node.insert_before(_LINE_BREAK)
    lines = [line for line in signature.text().replace("\u200b", "").split(_LINE_BREAK) if line.strip()]
    text = "\n".join(" " * (len(line) - len(line.lstrip("\xa0"))) + " ".join(line.split()) for line in lines)
    if signature.css_first("table"):
        text = re.sub(r" (?=[(),])|(?<=\() ", "", text)
    classes = [name for node in (signature, *ancestors(signature, 1)) for name in class_of(node).split()]
    return _code(signature, text, next((_LANGUAGES[name] for name in classes if name in _LANGUAGES), ""))
