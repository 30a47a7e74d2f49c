"""Removes what is not the page's content: what it keeps out of search, what nobody sees, and the theme's own parts."""

import re

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.conventions import Found, Purpose, class_names
from mdkc_action.built.tree import HEADINGS, LEVELS, ancestors, class_of, is_mostly_links, remove, words_in
from mdkc_action.markdown.invisibility import (
    HIDING_STYLE,
    UNSEARCHED_ATTRIBUTES,
    hiding_selectors,
    is_tab_panel,
    never_shown,
)

UNSEARCHED = ", ".join(["llm-exclude", *(f"[{name}]" for name in UNSEARCHED_ATTRIBUTES)])

_NEVER_TEXT = ":is(script:not([type^='math/tex']), style, svg, template, noscript, dialog, canvas, object, link)"
_CONTROLS = (
    ":is(nav, button, select, textarea, input, form, footer, [role=navigation], [role=search],"
    " [role=dialog], [role=tooltip], [role=toolbar], [role=contentinfo], [role=banner], [role=tablist],"
    " div.header > div.summary)"
)
_CONTENTS_BY_ID = ":is(div, section):is([id=toc i], [id^=table i][id$=contents i])"
_MAY_BE_UNSEEN = ":is([hidden], [style], [aria-hidden=true])"
_OUTSIDE_CONTENT = re.compile(
    r"(?:.*-)?(?:top|header|masthead|banner|footer|nav|navbar|navigation|sidebar|menu|toc|m?search)(?:-.*)?"
)
_SOURCE_LISTING = re.compile(r"(?i)(?:source code in |(?:expand|view|show) source)")
_MAY_HOLD_NOTE = ("div", "p", "article", "aside", "small", "address", "a")
_NOTE_ON_THE_PAGE = re.compile(
    r"(?i)\W*+(?:(?:(?:this )?(?:page )?(?:was )?last (?:updated|modified|edited)|generated on)\b.{0,30}\d{4}"
    r"|(?:edit|improve) this page|edit on git|was this (?:page |article )?(?:helpful|useful))"
)
_NUMBERS = re.compile(r"\s*+(?:In|Out)?[\W\d]*+")
_LETTER = re.compile(r"[^\W_]")


def remove_selected(tree: LexborHTMLParser, selectors: tuple[str, ...]) -> None:
    _remove_all(tree, [node for selector in selectors for node in tree.css(selector)])


def remove_unsearched(tree: LexborHTMLParser) -> None:
    """A marked heading takes its whole section with it, as it does in a page that is read from source."""
    marked = tree.css(UNSEARCHED)
    for heading in marked:
        level = LEVELS.get(heading.tag or "")
        while level and heading.next and LEVELS.get(heading.next.tag or "", level + 1) > level:
            remove(heading.next)
    _remove_all(tree, marked)


def remove_styled_away(tree: LexborHTMLParser, html: bytes) -> None:
    """A rule that hides the title too is there only until the page has loaded."""
    styles = [node for node in tree.css("style:not([media])") if node.parent and node.parent.tag != "noscript"]
    selectors = hiding_selectors("\n".join(node.text() for node in styles))
    if used := {selector for selector in selectors if tree.css_first(selector)}:
        hidden = [node for one in never_shown(used, html.decode(errors="replace")) for node in tree.css(one)]
        parts = [node for node in hidden if not node.css_first(":is(h1, main)")]
        _remove_all(tree, [node for node in parts if not is_tab_panel(node.attributes)])


def remove_scripts(content: Node) -> None:
    for node in content.css(_NEVER_TEXT):
        remove(node)


def remove_unseen(content: Node, found: Found) -> None:
    """What a control of the page can open is not unseen."""
    unseen = [*filter(is_unseen, content.css(_MAY_BE_UNSEEN)), *found[Purpose.UNSEEN]]
    if not unseen:
        return
    opened = {name for node in content.css("[aria-controls]") for name in node.attrs.sget("aria-controls").split()}
    near_lists = {node.mem_id for choice in content.css("select") for node in ancestors(choice, 5)}
    for node in unseen:
        if node.id not in opened and node.mem_id != content.mem_id and not _is_other_sample(node, near_lists):
            remove(node)


def remove_furniture(content: Node, found: Found) -> None:
    for heading in filter(_is_site_name, content.css("header h1") if content.tag == "body" else ()):
        remove(heading)
    title = content.css_first("h1")
    # A class such as `content-with-sidebar` is on an element that holds the content too.
    around_title = {node.mem_id for node in (title, *ancestors(title))} if title else set()
    furniture = [
        *filter(_is_control, content.css(_CONTROLS)),
        *(node for node in found[Purpose.FURNITURE] if node.tag == "details" or not node.css_first("pre")),
        *(node for node in found[Purpose.GUTTER] if _NUMBERS.fullmatch(node.text())),
        *filter(is_mostly_links, found[Purpose.NAVIGATION]),
        *filter(_leads_only_into_the_page, content.css(_CONTENTS_BY_ID)),
        *_notes_on_the_page(content),
        *filter(_is_source_listing, content.css("details")),
        *(filter(_is_outside_content, content.css(":is(header, aside, div)")) if content.tag == "body" else ()),
    ]
    for node in furniture:
        if node.mem_id != content.mem_id and (node.mem_id not in around_title or node.tag == "nav"):
            remove(node)


def is_unseen(node: Node) -> bool:
    attributes = node.attributes
    if "hidden" in attributes:
        return attributes["hidden"] != "until-found"
    if re.search(HIDING_STYLE, attributes.get("style") or ""):
        return True
    # This hides nothing from the eye, but with no letters in it the element is only an ornament.
    return attributes.get("aria-hidden") == "true" and not _LETTER.search(node.text())


def _remove_all(tree: LexborHTMLParser, nodes: list[Node]) -> None:
    for node in nodes:
        # The root cannot be removed, but its body can.
        if removable := tree.body if node.tag == "html" else node:
            remove(removable)


def _is_other_sample(node: Node, near_lists: set[int]) -> bool:
    """A drop-down list may choose among code samples, as tabs do."""
    is_near_list = any(ancestor.mem_id in near_lists for ancestor in ancestors(node, 2))
    beside = [sibling for sibling in (node.prev, node.next) if sibling and sibling.is_element_node]
    return is_near_list and class_of(node) in filter(None, map(class_of, beside)) and bool(node.css_first("pre"))


def _is_control(node: Node) -> bool:
    """The exceptions are an accordion's heading, a task's tick, and a footer with a quotation's source or footnotes."""
    if node.tag == "button":
        return not (node.parent and node.parent.tag in LEVELS and words_in(node) == words_in(node.parent))
    if node.tag == "input":
        return node.attrs.get("type") != "checkbox" or all(one.tag != "li" for one in ancestors(node, 3))
    if node.tag == "footer":
        return not (node.parent and node.parent.tag == "blockquote") and not node.css_first("[class*=footnote]")
    return True


def _notes_on_the_page(content: Node) -> list[Node]:
    """Find a date or a plea for feedback that no class gives away, among the last elements of the content."""
    notes, closing = [], [content]
    while closing:
        last = [child for child in closing.pop().iter() if child.tag in _MAY_HOLD_NOTE][-3:]
        for node in last:
            is_note = _NOTE_ON_THE_PAGE.match(text := node.text()) and len(text.strip()) < 200
            if is_note and not node.css_first(HEADINGS):
                notes.append(node)
        closing += [node for node in last[-2:] if node.tag != "p"]
    return notes


def _leads_only_into_the_page(node: Node) -> bool:
    return is_mostly_links(node) and not node.css_first("a[href]:not([href^='#'])")


def _is_site_name(heading: Node) -> bool:
    """A first-level heading in the site's own header is no title if it only leads to another page."""
    link = heading.css_first("a[href]:not([href^='#'])")
    is_in_article = any(ancestor.tag == "article" for ancestor in ancestors(heading))
    return link is not None and words_in(link) == words_in(heading) and not is_in_article


def _is_source_listing(details: Node) -> bool:
    summary = details.css_first("summary")
    return bool(summary and _SOURCE_LISTING.match(words_in(summary)) and details.css_first("pre"))


def _is_outside_content(node: Node) -> bool:
    """On a page with no main landmark, the parts around the content go by their tags and names."""
    if any(ancestor.tag in ("article", "section") for ancestor in ancestors(node)):
        return False
    if node.tag != "div":
        return node.tag == "header" or is_mostly_links(node)
    is_named = any(map(_OUTSIDE_CONTENT.fullmatch, class_names(node.id or "")))
    is_named = is_named or not {"header", "footer", "site-header", "site-footer"}.isdisjoint(class_of(node).split())
    return is_named and not node.css_first(":is(pre, h2, h3)")
