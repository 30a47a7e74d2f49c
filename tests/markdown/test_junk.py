"""What only instructs a site, or only decorates a page, is in no chunk and no title."""

import pytest

from mdkc_action.markdown import parser
from tests.chunking.pages import REPOT, WATER, chunks, paths, shown


@pytest.mark.parametrize("spacer", ["&nbsp;", "<br/>", "![](line.png)", "\u200b", "🌱 🌱"])
def test_no_chunk_is_without_a_word(spacer):
    assert [chunk.text for chunk in chunks(f"---\ntitle: Sow\n---\n\n{spacer}\n\n# Sow\n\n{WATER}")] == [
        f"# Sow\n\n{WATER}"
    ]


def test_code_needs_no_word():
    assert shown("```\n+[-->-]\n```") == "```\n+[-->-]\n```"


@pytest.mark.parametrize(("heading", "path"), [("🌱", ()), ("&nbsp;", ()), ("* * *", ()), ("`?.`", ("?.",))])
def test_a_section_is_named_by_words_or_by_code(heading, path):
    assert paths(f"# Sow\n\n{WATER}\n\n## {heading}\n\n{REPOT}")[-1] == ("Sow", *path)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("::: garden.sow\n    options:\n      show_source: false\n\n      members: [a]", "::: garden.sow"),
        ("::: garden.sow\n\n    handler: python", "::: garden.sow"),
        ("::: mkdocs-click\n    :module: garden\n    :command: sow", "::: mkdocs-click"),
        ("/// tab | Clay\n    select: true\n\nWet it.\n///", "/// tab | Clay\n\nWet it.\n///"),
        ("```{note}\n:class: dropdown\n:name: frost\nCover it.\n```", "```{note}\nCover it.\n```"),
        (":::{note}\n---\nclass: dropdown\n---\nCover it.\n:::", ":::{note}\nCover it.\n:::"),
        (
            "```{code} py\n---\ncaption: |\n  Sow\nname: a\n---\nsow()\n```",
            "```{code} py\ncaption: |\n  Sow\nsow()\n```",
        ),
        ("```{code-block} py\n:linenos:\n:caption: Sow\nsow()\n```", "```{code-block} py\n:caption: Sow\nsow()\n```"),
        ("Read on.\n\n```{toctree}\n:maxdepth: 2\n\nsow\n```\n\nThat is all.", "Read on.\n\nThat is all."),
        ("[](){#frost}Cover it.", "Cover it."),
        ("[Cover](#it){ .md-button } it. {#frost}", "[Cover](#it) it."),
    ],
)
def test_options_and_anchors_are_left_out(written, expected):
    assert shown(f"{written}\n\n{WATER}") == f"{expected}\n\n{WATER}"


@pytest.mark.parametrize(
    "text",
    [
        "````md\n```{note}\n:class: dropdown\n```\n````",
        "```yaml\n::: garden.sow\n    options:\n      members: [a]\n```",
        "::: tip\n    Remember: cover it.\n:::",
        "Use the path `/users/`{id} and the set {.5}.",
    ],
)
def test_what_only_looks_like_options_stays(text):
    assert shown(text) == text


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("// highlight-next-line\nsow()", "sow()"),
        ("  # highlight-start\nsow()\n  # highlight-end", "sow()"),
        ("{/* highlight-next-line */}\n<Sow />", "<Sow />"),
        ("sow() // [!code highlight]", "sow()"),
        ("<p>sow</p> <!-- [!code focus:2] -->", "<p>sow</p>"),
        ("sow() // in spring [!code warning] [!code focus]", "sow() // in spring"),
        ("sow(1) // [!code --]\nsow(2) // [!code ++]", "- sow(1)\n+ sow(2)"),
        ("style('highlight-start') // highlight-start it", "style('highlight-start') // highlight-start it"),
    ],
)
@pytest.mark.parametrize("site", ["docusaurus", "vitepress"])
def test_a_highlighters_comments_are_left_out(site, code, expected):
    assert shown(f"```js\n{code}\n```", "docs/a.md", site=site, docs_dir="docs") == f"```js\n{expected}\n```"


@pytest.mark.parametrize(("site", "language"), [("vitepress", "md"), ("mkdocs", "js")])
def test_a_highlighters_comments_stay_where_readers_see_them(site, language):
    text = f"```{language}\nsow() // [!code highlight]\n```"
    assert shown(text, "docs/a.md", site=site, docs_dir="docs") == text


@pytest.mark.parametrize(
    "badge", ['<span class="version-badge">4.0</span>', "<Badge>4.0</Badge>", "<small>4.0</small>"]
)
def test_a_badge_is_set_apart_from_its_heading(badge):
    [chunk] = chunks(f"## Sowing{badge}\n\n{WATER}")
    assert (chunk.section_path, chunk.anchor) == (("Sowing 4.0",), "sowing40")
    assert chunk.text.startswith("## Sowing 4.0\n")


def test_other_markup_parts_no_word():
    assert paths(f"## Re<span class='new'>pot</span>\n\n{WATER}") == [("Repot",)]


def test_a_demos_title_is_not_the_pages():
    text = f'# Sow\n\n{WATER}\n\n<div class="demo">\n  <h1>Too dry!</h1>\n</div>\n\n## Repot\n\n{REPOT}'
    assert paths(text) == [("Sow",), ("Sow", "Repot")]
    assert "**Too dry!**" in shown(text)


def test_a_title_in_a_box_under_some_badges_is_the_pages():
    text = f'[![Build](b.svg)](https://ci.test)\n\n<div align="center">\n  <h1>Sow</h1>\n</div>\n\n## Repot\n\n{REPOT}'
    assert paths(text)[-1] == ("Sow", "Repot")


def test_a_heading_with_no_id_links_to_the_one_that_it_is_under():
    text = f"# Sow\n\n## Beans\n\n{WATER}\n\n<h3>Depth</h3>\n\n{REPOT}"
    assert [chunk.anchor for chunk in chunks(text, "docs/a.md", site="mkdocs", docs_dir="docs")] == ["beans", "beans"]


def test_each_cell_is_in_its_column_under_a_merged_one():
    rows = [
        "<th>Bed</th><th>Plant</th><th>Depth</th>",
        '<td rowspan="2">North</td><td>Bean</td><td>2</td>',
        "<td>Pea</td><td>1</td>",
        '<td>South</td><td colspan="2" rowspan="2">Fallow</td>',
        "<td>East</td>",
        "<td>West</td><td>Leek</td><td>3</td>",
    ]
    table = shown("<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>")
    assert [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.split("\n")[2:]] == [
        ["North", "Bean", "2"],
        ["", "Pea", "1"],
        ["South", "Fallow", ""],
        ["East", "", ""],
        ["West", "Leek", "3"],
    ]


def test_what_no_tag_changes_is_parsed_once(monkeypatch):
    read, read_blocks = [], parser._read_blocks

    def note(state):
        read.append(state.src[state.cursor : state.end])
        read_blocks(state)

    monkeypatch.setattr(parser, "_read_blocks", note)
    assert "**Tip**" in shown(f'# Sow\n\n{WATER}\n\n<Aside type="tip">\nCover it.\n</Aside>\n\n{REPOT}', "a.mdx")
    assert ["".join(read).count(text) for text in (WATER, REPOT)] == [1, 1]
