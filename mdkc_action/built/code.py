"""Code blocks: their exact text, their language and their title."""

import re
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.conventions import class_names
from mdkc_action.built.furniture import UNSEARCHED
from mdkc_action.built.tree import (
    ancestors,
    class_of,
    contents,
    elements_before,
    new_element,
    remove,
    set_text,
    words_in,
)
from mdkc_action.built.writer import Writer
from mdkc_action.markdown.invisibility import UNSEARCHED_ATTRIBUTES
from mdkc_action.markdown.source import code_span, fenced

_NOT_CODE_CLASSES = (
    ".linenos, .lineno, .ln, .lnt, .line-number:not(.line), .linenumber, .gutter, .boring, .hidden, .sr-only, .ttc,"
    " .twoslash-popup-container, .headerlink"
)
_IN_CODE = (
    ":is(br, div, button, script, style, svg, [style*=none], [hidden], [data-nosnippet],"
    f" [class]:is({_NOT_CODE_CLASSES}), {UNSEARCHED})"
)
_LANGUAGE_CLASS = re.compile(r"(?:^| )(?:language-|lang-|highlight-(?:source-)?|sourceCode |brush: ?)([\w+#.-]+)")
_BARE_LANGUAGE = re.compile(
    r"bash|c|cpp|css?|go|html|java(?:script)?|js(?:on)?|julia|mermaid|python|r|ruby|rust|sh(?:ell)?|sql|toml|tsx?"
    r"|typescript|xml|yaml"
)
_NO_LANGUAGE = ("default", "none", "plaintext", "nohighlight", "undefined")
_TITLE_CLASS = re.compile(r"(?:.*-)?(?:title|filename|file-name|code-block-caption|code-with-filename-file)(?:-.*)?")
_CODE_WRAPPER = re.compile(r"(?i)code|highlight|language-|literal-block|listingblock|frame")


def flatten_code(content: Node) -> None:
    """Leave only its text in each `pre`. Most of a page's elements are there, so every later step is quicker."""
    _keep_only_code(content.css(f"pre {_IN_CODE}"))
    for pre in reversed(content.css("pre")):
        inner = next((child for child in pre.iter() if child.tag == "code"), None)
        if language := _own_language(inner) if inner else "":
            pre.attrs["data-language"] = language
        set_text(pre, _lines_of(pre))


def remove_gutters(content: Node) -> None:
    """Put the code in the place of a table that has its line numbers in one cell and the code in the next."""
    for pre in content.css("td pre"):
        if all(map(str.isdigit, pre.text().split())):
            _remove_gutter(pre)


def make_code_blocks(nodes: list[Node]) -> None:
    """Make a `pre` of each element that shows code without one."""
    for node in nodes:
        is_diagram = "mermaid" in class_of(node)
        lines = node.css("div.line")
        if is_diagram or lines:
            text = node.text() if is_diagram else "\n".join(_code_text(line).rstrip("\n") for line in lines)
            pre = new_element(node, "pre", text)
            pre.attrs["data-language"] = "mermaid" if is_diagram else ""
            node.replace_with(pre, move=True)


def _code_text(block: Node) -> str:
    _keep_only_code([node for node in block.css(_IN_CODE) if node.mem_id != block.mem_id])
    return _lines_of(block)


def _keep_only_code(nodes: list[Node]) -> None:
    """Remove line numbers and controls, and end each line with a line break."""
    for node in reversed(nodes):
        if node.tag == "br":
            node.replace_with("\n")
        elif _is_not_code(node):
            remove(node)
        elif node.tag == "div":
            _end_line(node)


def _lines_of(block: Node) -> str:
    text = block.text()
    # Some themes part the lines by style alone.
    if "\n" not in text.strip() and len(lines := block.css(":is(.line, [data-line])")) > 1:
        text = "\n".join(line.text() for line in lines if line.mem_id != block.mem_id)
    return text.replace("\xa0", " ").replace("\u200b", "")


def fence_code(content: Node, writer: Writer) -> None:
    for pre in content.css("pre"):
        code = pre.text().rstrip()
        code = code[code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1 :]
        if not code:
            remove(pre)
            continue
        language, title = _language(pre), _take_title(pre)
        info = f'{language or "text"} title="{title}"' if title else language
        block = writer.block(pre, "\n".join(fenced([code], info)), code_span(" ".join(code.split())))
        pre.replace_with(block, move=True)


def flatten_inline_code(content: Node) -> None:
    """Links inside a code span would cut it to pieces, so only one that covers all of it is kept."""
    for code in content.css(":is(code, tt, samp):has(*)"):
        link = code.css_first("a[href]")
        text = _code_text(code)
        is_link = link is not None and link.text() == text
        set_text(code, re.sub(r"\n\s*+", " ", text))
        if link and is_link:
            set_text(link, "")
            link.insert_child(new_element(code, "code", text), move=True)
            code.replace_with(link, move=True)


def _is_not_code(node: Node) -> bool:
    """Line numbers cannot be selected. Nor can a shell's prompt, which stays."""
    style = node.attrs.sget("style").replace(" ", "")
    if "display:none" in style or any(name in node.attrs for name in ("hidden", *UNSEARCHED_ATTRIBUTES)):
        return True
    if node.tag == "div":
        return not {"hidden", "gutter", "ttc", "ln", "twoslash-popup-container"}.isdisjoint(class_of(node).split())
    if "none" in style and node.tag != "button":
        return "user-select:none" in style and node.text().strip().isdigit()
    return True


def _end_line(line: Node) -> None:
    following = line.next.text() if line.next and line.next.is_text_node else ""
    if not line.text().endswith("\n") and not following.startswith("\n"):
        line.insert_child("\n")


def _remove_gutter(pre: Node) -> None:
    around = {node.tag: node for node in reversed(list(ancestors(pre, 7)))}
    cell, table = around.get("td"), around.get("table")
    if not cell or not table:
        return
    # A row with the file's name may come first.
    cells = list(islice((node for node in table.traverse() if node.tag in ("td", "th")), 4))
    if len(cells) in (2, 3) and cells[-2].mem_id == cell.mem_id and cells[-1].css_first("pre"):
        parts = [part for one in (*cells[:-2], cells[-1]) for part in contents(one)]
        table.replace_with(new_element(table, "div", *parts), move=True)


def _language(pre: Node) -> str:
    language = next(filter(None, map(_own_language, (pre, *ancestors(pre, 4)))), "")
    return "" if language in _NO_LANGUAGE else language


def _own_language(node: Node) -> str:
    attributes = node.attributes
    named = attributes.get("data-language") or attributes.get("data-lang")
    if named and re.fullmatch(r"[\w+#.-]+", named):
        return named
    return _language_in(attributes.get("class") or "", node.tag in ("pre", "code"))


@lru_cache(maxsize=1024)
def _language_in(classes: str, may_be_bare: bool) -> str:
    if named := _LANGUAGE_CLASS.search(classes):
        return named[1]
    return next((name for name in classes.split() if may_be_bare and _BARE_LANGUAGE.fullmatch(name)), "")


def _take_title(pre: Node) -> str:
    """Remove the title that stands above the code in its wrapper, and give it."""
    inner = pre
    for wrapper in ancestors(pre, 3):
        above = list(islice(elements_before(inner), 2))
        if above:
            if len(above) == 1 and _is_title(above[0]) and _CODE_WRAPPER.search(class_of(wrapper)):
                remove(above[0])
                return words_in(above[0]).replace("`", "").replace('"', "'")
            break
        inner = wrapper
    return ""


def _is_title(node: Node) -> bool:
    return node.tag == "figcaption" or any(map(_TITLE_CLASS.fullmatch, class_names(class_of(node))))
