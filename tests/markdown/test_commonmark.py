"""Top-level blocks and headings agree with markdown-it-py, but for HTML and attributes, which differ on purpose."""

import json
import random
import re

import pytest

from mdkc_action.errors import DocumentError
from mdkc_action.markdown.block import BLOCKQUOTE, CODE, CONTAINER, HEADING, HTML, LIST, PARAGRAPH, TABLE
from tests.chunking.pages import WATER, documents, paths, shown
from tests.markdown.oracle import our_blocks, our_headings, our_items, their_blocks, their_headings, their_items


def kinds(text):
    return [kind for kind, _, _ in our_blocks(text)]


def test_the_specs_examples_agree_unless_a_line_starts_with_a_tag(shared_data):
    examples = json.loads((shared_data / "commonmark-examples.json").read_text("utf-8"))
    differing = [
        text
        for text in examples
        if (our_blocks(text), our_headings(text)) != (their_blocks(text), their_headings(text))
    ]
    assert [text for text in differing if not re.search(r"^[ >]*<", text, re.M)] == []
    assert len(differing) <= 41


def test_laravel_agrees_outside_html(laravel):
    for text in documents(laravel).values():
        lines, ours, theirs = text.split("\n"), our_blocks(text), their_blocks(text)
        html = {line for _, first, end in ours + theirs if lines[first].startswith("<") for line in range(first, end)}
        assert [each for each in ours if each[1] not in html] == [each for each in theirs if each[1] not in html]
        assert our_headings(text) == [(level, title.partition(" {.")[0]) for level, title in their_headings(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> q\n## H\n", [BLOCKQUOTE, HEADING]),
        ("> q\n- a\n# H\n", [BLOCKQUOTE, LIST, HEADING]),
        ("- a\n  ```\n  b\n  ```\nc\n", [LIST, PARAGRAPH]),
        ("   - a\n\n    - b\n", [LIST, CODE]),
        ("- a\nlazy\n  b\nlazy\n", [LIST]),
        ("| a | b |\n|---|---|\n| 1 | 2\n| 1 | 2 | 3 |\n", [TABLE]),
        ("text\na | b\n:-|-:\n1 | 2\n", [PARAGRAPH, TABLE]),
        ("<Foo />\n", [HTML]),
        ("- a\n> b\n" * 150, [LIST, BLOCKQUOTE] * 150),
    ],
)
def test_the_faults_of_the_stock_rules_are_gone(text, expected):
    assert kinds(text) == expected
    assert our_blocks(text) == their_blocks(text)


LIST_LINES = [
    *["- a", "+ a", "* a", "1. a", "2. a", "1) a", "01. a", "0. a", "10. a", "-", "1.", "-a", "-   a", "-      a"],
    *[" - a", "  - a", "   - a", "    - a", "-\ta", "- - -", "* * *", "- # a", "- > a", "- ```", "  ```"],
    *["a", " a", "  a", "   a", "    a", "      a", "\ta", "# a", "> a", "", "", "", "", ""],
]


def test_lists_and_their_items_start_and_end_where_the_oracle_says():
    chance = random.Random(0)
    for _ in range(4000):
        text = "\n".join(chance.choices(LIST_LINES, k=chance.randint(2, 4))) + "\n"
        assert (our_blocks(text), our_items(text)) == (their_blocks(text), their_items(text)), text


def test_markdown_straight_after_a_tag_is_read():
    assert kinds("<hr>\n# Title\n```\ncode\n```\n") == [HTML, HEADING, CODE]


def test_an_element_is_one_block_across_blank_lines():
    assert kinds("<div>\n\ntext\n\n</div>\n") == [CONTAINER]


def test_a_line_of_nothing_but_tags_is_html():
    assert kinds('<a/><b\nc="d"/>\n') == [HTML]


def test_pre_is_code_and_an_html_heading_is_a_heading():
    assert kinds("<pre>\n# a\n</pre>\n<h2>B</h2>\n") == [CODE, HEADING]


def test_an_unclosed_comment_hides_the_rest_as_it_does_in_a_browser():
    assert paths(f"# Garden\n\n{WATER}\n\n<!-- slip\n\n## Pond\n\n{WATER}") == [("Garden",)]


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: "> " * depth + "deep",
        lambda depth: "- " * depth + "deep",
        lambda depth: "".join("  " * level + "- deep\n" for level in range(depth)),
        lambda depth: "".join("    " * level + "!!! deep\n" for level in range(depth)),
        lambda depth: "<div>\n" * depth + "deep\n" + "</div>\n" * depth,
    ],
)
def test_nesting_stops_past_100_levels(nest):
    assert "deep" in shown(nest(100))
    for depth in (101, 200):
        with pytest.raises(DocumentError, match="nested more than 100 levels"):
            shown(nest(depth))
