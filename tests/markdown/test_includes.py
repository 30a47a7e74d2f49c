import pytest

from mdkc_action import api
from mdkc_action.errors import DocumentError
from tests.chunking.pages import REPOT, WATER, chunks, page, shown

FILES = {
    "docs/part.md": "---\ntitle: Part\n---\nFrost.\n",
    "docs/long.md": "## A\none\n## B\ntwo\n",
    "docs/code.py": "one\n# ANCHOR: a\n# #region a\n# --8<-- [start:a]\ntwo\n# --8<-- [end:a]\n",
    "docs/book.rs": "one\n// ANCHOR: a\ntwo\n// ANCHOR: b\n// ANCHOR_END: a\nthree\n",
    "docs/app.js": "one\n  // #region a\n  two\n  // #endregion a\n",
}


@pytest.mark.parametrize(
    ("directive", "expected"),
    [
        ('--8<-- "docs/part.md"', "Frost."),
        ('--8<-- "part.md"', "Frost."),
        ("--8<--\npart.md\n; skipped.md\nlong.md:2:2\n--8<--", "Frost.\none"),
        ('!!! note\n    --8<-- "long.md:2:4"', "!!! note\n    one\n    ## B\n    two"),
        ("{{#include part.md}}", "Frost."),
        ("- {{#include long.md:4}}", "- two"),
        ("<!--@include: ./part.md-->", "Frost."),
        ("<!-- @include: @/long.md{4,} -->", "two"),
        ("<!--@include: ./long.md#a-->", "one"),
        ("<<< @/app.js#a{2} [App]", "```js [App]\ntwo\n```"),
        ("```{include} part.md\n```", "Frost."),
        ("```{include} /long.md\n:start-after: one\n:heading-offset: 1\n```", "### B\ntwo"),
        (":::{literalinclude} book.rs\n:language: rust\n:lines: 1,6\n:::", "```rust\none\nthree\n```"),
        ("import Part from '@site/docs/part.md';\n\n<Part a=\"b\" />", "Frost."),
    ],
)
def test_included_text_stands_in_the_directives_place(directive, expected):
    found = page(f"{WATER}\n\n{directive}\n\n{REPOT}", "docs/page.md", FILES)
    assert "\n\n".join(chunk.text for chunk in found.chunks) == f"{WATER}\n\n{expected}\n\n{REPOT}"
    assert found.warnings == [] and set(found.includes) & set(FILES)


@pytest.mark.parametrize(
    ("site", "directive"), [("mkdocs", '--8<-- "code.py:a"'), ("mdbook", "{{#rustdoc_include book.rs:a}}")]
)
def test_a_site_that_obeys_an_include_in_code_has_it_there(site, directive):
    [chunk] = chunks(f"```\n{directive}\n```", "docs/page.md", FILES, site=site, docs_dir="docs")
    assert chunk.text == "```\ntwo\n```"


@pytest.mark.parametrize(
    "example",
    [
        '```py\n--8<-- "code.py:a"\n```',
        "```rs\n{{#rustdoc_include book.rs:a}}\n```",
        "```md\n<!--@include: ./part.md-->\n<<< ./app.js\n```",
        "````md\n```{include} part.md\n```\n````",
        "\\{{#include part.md}}",
        ';--8<-- "part.md"',
        "Write `{{#include part.md}}` to include a file.",
    ],
)
def test_examples_of_directives_are_left_alone(example):
    found = page(example, "docs/page.md", FILES)
    assert (found.chunks[0].text, found.includes) == (example, [])


def test_a_named_site_has_only_its_own_syntax():
    assert shown("{{#include part.md}}", "docs/page.md", FILES, site="hugo") == "{{#include part.md}}"


def test_included_headings_count_and_lie_on_the_directives_line():
    found = chunks(
        f"# A\n{WATER}\n\n{{{{#include b.md}}}}\n\n# D\n{WATER}", files={"b.md": f"# B\n{REPOT}\n# C\n{REPOT}"}
    )
    assert [(chunk.anchor, chunk.start_line, chunk.end_line) for chunk in found] == [
        ("a", 1, 2),
        ("b", 4, 4),
        ("c", 4, 4),
        ("d", 6, 7),
    ]


def test_a_partial_resolves_its_own_imports():
    files = {"a/_b.mdx": "import C from './_c.mdx'\n\n<C />", "a/_c.mdx": "Frost."}
    found = page("import B from './a/_b.mdx'\n\n<B />", "page.mdx", files)
    assert (found.chunks[0].text, found.includes) == ("Frost.", sorted(files))


def test_a_missing_file_is_a_warning_and_is_watched_for():
    found = page("{{#include gone.md}}", "docs/page.md")
    assert found.includes == ["docs/gone.md"]
    assert "gone.md" in found.warnings[0] and "no such tracked file" in found.warnings[0]


def test_a_missing_part_is_a_warning():
    assert "has no part 'z'" in page("{{#include book.rs:z}}", "docs/page.md", FILES).warnings[0]


def test_an_unreadable_file_is_a_warning():
    def read(path):
        raise DocumentError("not UTF-8. Save it as UTF-8")

    found = page("{{#include a.md}}", files=read)
    assert found.warnings == ["include a.md was left out: not UTF-8. Save it as UTF-8"]


@pytest.mark.parametrize("name", ["../../secret", "/etc/hostname", "https://example.test/a.md"])
def test_nothing_outside_the_repository_is_asked_for(name):
    found = page(f"{{{{#include {name}}}}}\n\n<<< {name}", "docs/page.md")
    assert found.warnings and not any(path.startswith(("/", "..")) or "://" in path for path in found.includes)


def test_a_cycle_is_a_warning():
    files = {"page.md": "One {{#include b.md}}", "b.md": "two {{#include page.md}}"}
    found = page(files["page.md"], files=files)
    assert found.chunks[0].text == "One two {{#include page.md}}"
    assert "includes itself" in found.warnings[0]


def test_includes_that_multiply_are_bounded():
    files = {f"{level}.md": f"{{{{#include {level + 1}.md}}}}\n\n" * 10 for level in range(9)} | {"9.md": WATER * 100}
    found = page(files["0.md"], "0.md", files)
    assert found.warnings and sum(len(chunk.text) for chunk in found.chunks) < 6_000_000


def mkdocs_page(repo, text, configuration):
    repo.write("mkdocs.yml", f"site_name: Garden\n{configuration}\n")
    repo.write("code/sow.py", "one\ntwo\nthree\nfour\n")
    repo.write("part.md", "Frost in {{ month }}.\n")
    repo.write("docs/index.md", f"# Sow\n\n{text}\n")
    api.update(repo.root)
    return repo.records()[0]["text"].removeprefix("# Sow\n\n")


@pytest.mark.parametrize(
    ("extension", "directive", "expected"),
    [
        ("mdx_include", "```py\n{!./code/sow.py[ln:1-2,4]!}\n```", "```py\none\ntwo\nfour\n```"),
        ("mdx_include", "```py\n{!> code/sow.py [ln:3-] | utf-8 !}\n```", "```py\nthree\nfour\n```"),
        ("mdx_include", "\\{!code/sow.py!}", "\\{!code/sow.py!}"),
        ("markdown_include.include", "```py\n{!code/sow.py!lines=1 3-4}\n```", "```py\none\nthree\nfour\n```"),
        ("markdown_include_variants", "{* ./code/sow.py hl[2] *}", "```py\none\ntwo\nthree\nfour\n```"),
        ("markdown_include_variants", '{* code/sow.py ln[1,3:4] title["a"] *}', "```py\none\nthree\nfour\n```"),
        ("admonition", "{* ./code/sow.py *}", "{* ./code/sow.py *}"),
    ],
)
def test_the_includes_of_mkdocs_extensions_choose_their_lines(repo, extension, directive, expected):
    assert mkdocs_page(repo, directive, f"markdown_extensions: [{extension}]") == expected


def test_a_page_can_use_a_value_and_an_include_together(repo):
    configuration = "plugins: [include-markdown, macros]\nextra: {month: May}"
    text = 'Sow in {{ month }}.\n\n{% include-markdown "../part.md" %}'
    assert mkdocs_page(repo, text, configuration) == "Sow in May.\n\nFrost in May."
