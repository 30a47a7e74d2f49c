"""Formulas as TeX between dollar signs, wherever the page has their TeX."""

import re
from html import unescape

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.furniture import is_unseen
from mdkc_action.built.tree import class_of, is_inside, words_in
from mdkc_action.built.writer import Writer

_BY_TAG = ":is(mjx-container, math, script[type^='math/tex'])"
# An equation's number may stand before it.
_DELIMITED = re.compile(r"(?s)(?:\([\w.]++\)\W?\s*+)?(?:\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\\?\$(.*?)\\?\$)")
_DISPLAY_CLASS = re.compile(r"(?i)display|dsp|block")
_TYPESETTER = re.compile(rb"katex|KaTeX|[Mm]ath[Jj]ax")
_IN_PROSE = re.compile(
    r"<code\b.*?</code>|<[^>]*+>|\\\((?P<inline>[^<]{1,2000}?)\\\)|\\\[(?P<display>[^<]{1,5000}?)\\\]"
    r"|\$\$(?P<dollars>[^<$]++)\$\$|\$(?P<dollar>(?=[^<$]*[\\^_{])[^\s<$][^<$]*+)(?<!\s)\$(?!\w)",
    re.S,
)


def write_formulas(content: Node, by_class: list[Node], writer: Writer) -> None:
    for node in [*by_class, *content.css(_BY_TAG)]:
        if is_inside(node, content) and not is_unseen(node) and (tex := _tex_of(node)):
            if _is_display(node):
                node.replace_with(writer.block(node, _display(tex), _inline(tex)), move=True)
            else:
                node.replace_with(writer.inline(_inline(tex)))


def write_formulas_in_prose(html: str, page: bytes, writer: Writer) -> str:
    """Protect the TeX that a script will typeset, which no element marks."""

    def protect(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        tex = _inline(unescape(found[found.lastgroup]))
        return writer.inline(tex if found.lastgroup in ("inline", "dollar") else f"${tex}$")

    has_signs = "\\(" in html or "\\[" in html or html.count("$") > 1
    may_be_typeset = has_signs and ("<span>$" in html or _TYPESETTER.search(page))
    return _IN_PROSE.sub(protect, html) if may_be_typeset else html


def _tex_of(node: Node) -> str:
    if source := node.css_first(":is(annotation[encoding*=tex i], script[type^='math/tex'])"):
        return source.text().strip()
    described = node.css_first(":is(math[alttext], img[alt], [data-latex])")
    if described and not (described.tag == "img" and node.text().strip()):
        attributes = described.attributes
        text = attributes.get("alttext") or attributes.get("data-latex") or attributes.get("alt") or ""
    else:
        text = node.text()
    if delimited := _DELIMITED.fullmatch(text.strip()):
        return delimited[delimited.lastindex or 0].strip()
    # Text with elements in it has been typeset already.
    return text.strip() if text != node.text() or not any(node.iter()) else ""


def _is_display(node: Node) -> bool:
    attributes = node.attributes
    is_marked = attributes.get("display") in ("block", "true") or "display" in (attributes.get("type") or "")
    return (
        is_marked
        or node.tag in ("div", "p")
        or bool(_DISPLAY_CLASS.search(class_of(node)))
        or (words_in(node).startswith("\\["))
    )


def _inline(tex: str) -> str:
    return f"${' '.join(tex.split())}$"


def _display(tex: str) -> str:
    """A line that could start another kind of block joins the line above, since TeX does not mind."""
    lines = "\n".join(filter(None, map(str.strip, tex.split("\n"))))
    lines = re.sub(r"\n(?=[-+*#>`:|])", " ", lines)
    return f"$${lines}$$" if lines[0] in "-+*#>`:|" else f"$$\n{lines}\n$$"
