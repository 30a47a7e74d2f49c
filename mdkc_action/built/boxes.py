"""Tabs, callouts and closed boxes, each as a label in bold and then its content, as they are from source."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode as Node

from mdkc_action.built.conventions import CALLOUT_KINDS, class_names
from mdkc_action.built.tree import (
    HEADINGS,
    ancestors,
    class_of,
    contents,
    elements_before,
    has_text,
    new_element,
    new_label,
    opens,
    prepend,
    remove,
    rename,
    words_in,
)
from mdkc_action.built.writer import Writer

_PANELS = ":is([role=tabpanel], .vp-code-group > .blocks > div, label + .tabbed-content, label + .tab-content)"
_TAB_LABELS = ":is([role=tab], label, .nav-link, [class*=tabs__label__item], li.tab, .ulist.tabs li, [data-toggle=tab])"
_TITLES = ":is([class*=title i], [class*=heading i], [class*=callout-header], .admonition-header, td.icon, h5)"
_KINDS = CALLOUT_KINDS.split()
_MAX_LABEL = 300


def label_tabs(content: Node, by_class: list[Node]) -> None:
    """Make each panel a plain element that starts with its label, so that a closed one is no longer hidden."""
    groups: dict[int, dict[int, Node]] = {}
    for panel in [*by_class, *content.css(_PANELS)]:
        if panel.parent and panel.mem_id != content.mem_id and not _holds_panels(panel):
            groups.setdefault(panel.parent.mem_id, {})[panel.mem_id] = panel
    for group in groups.values():
        panels = list(group.values())
        for panel, label in zip(panels, _take_tab_labels(panels), strict=True):
            if label and (first := next(filter(has_text, panel.iter()), None)) and _is_print_label(first, label):
                remove(first)
            _box(rename(panel, "div"), "tab", label)


def label_callouts(callouts: list[Node]) -> None:
    for callout in callouts:
        words = [word for name in class_names(class_of(callout)) for word in name.split("-")]
        kind = next((word.capitalize() for word in words if word in _KINDS), "")
        if callout.tag == "details" and "alert" in words:  # The class only gives every closed box its colour.
            kind = ""
        title = callout.css_first("summary" if callout.tag == "details" else _TITLES)
        has_title = title is not None and title.mem_id != callout.mem_id and opens(title, callout)
        label = words_in(title) if title and has_title else ""
        if title and has_title and len(label) <= _MAX_LABEL and not title.css_first(":is(pre, h1, h2[id], h3[id])"):
            remove(title)
        else:
            label = ""
        said = (label or words_in(callout)).casefold()
        if kind and not said.startswith(kind.casefold()):
            label = f"{kind}: {label}" if label else kind
        for table in callout.css(".admonitionblock > table"):
            table.replace_with(new_element(table, "div", *map(_as_block, table.css("td.content")[:1])), move=True)
        _box(callout if callout.tag == "div" else rename(callout, "div"), "callout", label)


def label_details(content: Node) -> None:
    for details in content.css("details"):
        summary = next((child for child in details.iter() if child.tag == "summary"), None)
        box = rename(details, "div")
        if summary and summary.css_first(f":is({HEADINGS}, pre)"):
            rename(summary, "div")
        elif summary:
            summary.unwrap_tags(["p", "div", "b", "strong"])
            summary.replace_with(new_label(summary, *contents(summary)), move=True)
            _box(box, "details", "")


def embolden_labels(labels: list[Node]) -> None:
    for label in labels:
        if not label.css_first(f":is(strong, b, pre, {HEADINGS})"):
            label.insert_child(new_element(label, "strong", *contents(label)), move=True)


def mark_boxes(content: Node, writer: Writer) -> None:
    """Write the lines that tell the chunker where each box starts and ends. One in a list or a table needs none."""
    for box in content.css("[data-mdkc-box]"):
        is_free = all(node.tag not in ("li", "blockquote", "td", "th", "a") for node in ancestors(box))
        if is_free and has_text(box):
            prepend(box, writer.block(box, f":::{box.attrs['data-mdkc-box']}"))
            box.insert_child(writer.block(box, ":::"), move=True)


def _box(node: Node, kind: str, label: str) -> None:
    node.attrs["data-mdkc-box"] = kind if label or kind != "tab" else "details"
    if label:
        prepend(node, new_label(node, label))


def _as_block(cell: Node) -> Node:
    return new_element(cell, "div", *contents(cell))


def _holds_panels(node: Node) -> bool:
    return any("tabbed-block" in class_of(child) for child in islice(node.iter(), 1))


def _is_print_label(node: Node, label: str) -> bool:
    return "title" in class_of(node) and words_in(node) == label


def _take_tab_labels(panels: list[Node]) -> list[str]:
    """Remove the labels of a group of panels, and give their texts in the panels' order."""
    beside = [next(elements_before(panel), None) for panel in panels]
    labels = [node for node in beside if node and node.tag == "label"]
    if len(labels) != len(panels):
        labels = _labels_above(panels[0])
    for label in labels:
        remove(label)
    if len(labels) == len(panels):
        return [words_in(label)[:_MAX_LABEL] for label in labels]
    by_id = {label.id: words_in(label) for label in labels if label.id}
    return [_own_label(panel, by_id)[:_MAX_LABEL] for panel in panels]


def _labels_above(first_panel: Node) -> list[Node]:
    """The labels are in a row just above the panels, or above an element that wraps them."""
    for node in (first_panel, *ancestors(first_panel, 2)):
        for above in islice(elements_before(node), 2):
            if labels := above.css(_TAB_LABELS):
                inner = {label.mem_id for label in labels}
                return [label for label in labels if not any(one.mem_id in inner for one in ancestors(label, 2))]
    return []


def _own_label(panel: Node, by_id: dict[str, str]) -> str:
    attributes = panel.attributes
    named = (attributes.get(name) for name in ("data-title", "data-label", "aria-label", "title"))
    return by_id.get(attributes.get("aria-labelledby") or "") or re.sub(r"\s+", " ", next(filter(None, named), ""))
