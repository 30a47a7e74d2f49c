"""Sites that only settings declare, and the ids that each generator gives its headings."""

import pickle
import posixpath

import pytest

from mdkc_action.sites.registry import GENERATORS, generator_class
from tests.chunking.pages import WATER, chunks
from tests.sites.placing import site_map

HOST = "https://example.test/x"


def url(path, front="a: b", **settings):
    return chunks(f"---\n{front}\n---\n## 1. Pots & pans\n{WATER}", path, **settings)[0].url


@pytest.mark.parametrize(
    ("site", "path", "front", "expected"),
    [
        ("github", "docs/сад 1.md", "a: b", "docs/%D1%81%D0%B0%D0%B4%201.md#1-pots--pans"),
        (None, "guide/beds.MD", "a: b", "guide/beds#1-pots--pans"),
        ("mkdocs", "docs/a/README.md", "a: b", "a/#1-pots-pans"),
        ("docusaurus", "docs/01-a/02-b.mdx", "a: b", "a/b#1-pots--pans"),
        ("docusaurus", "docs/a/b.md", "slug: ../c", "c#1-pots--pans"),
        ("vitepress", "docs/a/b.md", "a: b", "a/b.html#_1-pots-pans"),
        ("starlight", "src/content/docs/A b/index.mdx", "a: b", "a-b/#1-pots--pans"),
        ("hugo", "content/A/_index.md", "slug: c", "a/#1-pots--pans"),
        ("mdbook", "src/a/README.md", "a: b", "a/index.html#1-pots--pans"),
        ("sphinx", "docs/source/a.md", "a: b", "a.html#pots-pans"),
    ],
)
def test_each_site_has_its_own_addresses(site, path, front, expected):
    assert url(path, front, site=site, site_url=HOST + "/") == f"{HOST}/{expected}"


def test_there_is_no_url_without_an_address_or_outside_the_docs_folder():
    assert url("docs/a.md", site="mkdocs") is None
    assert url("docs2/a.md", site="mkdocs", site_url=HOST, docs_dir="./docs/") is None


def test_a_template_serves_other_sites():
    found = url("d/a/b.md", "slug: c", site_url=HOST, docs_dir="d", url_template="{site_url}/{stem}/{slug}.php")
    assert found == f"{HOST}/a/b/c.php#1-pots--pans"


@pytest.mark.parametrize(
    ("path", "site", "expected"),
    [
        ("docs/_frost.MDX", None, False),
        ("_includes/a.md", None, False),
        ("content/_index.md", None, True),
        ("_posts/a_b.md", None, True),
        ("docs/_parts/a.md", "docusaurus", False),
        ("src/SUMMARY.md", "mdbook", False),
        ("src/SUMMARY.md", None, True),
    ],
)
def test_partials_are_not_pages(path, site, expected):
    assert bool(chunks(WATER, path, site=site)) is expected


@pytest.mark.parametrize("docs_dir", ["docs", "./docs/", "_site/docs"])
def test_only_the_docs_folder_itself_is_taken_off_a_path(docs_dir):
    paths = ["docs_v2/a.md", posixpath.normpath(f"{docs_dir}/a.md"), posixpath.normpath(f"{docs_dir}/_a.md")]
    assert [bool(chunks(WATER, path, site="docusaurus", docs_dir=docs_dir)) for path in paths] == [True, True, False]


@pytest.mark.parametrize("generator", GENERATORS)
def test_a_site_and_its_syntax_can_go_to_a_worker(generator):
    sent = site_map({}, site=generator, docs_dir="d"), generator_class(generator)().syntax()
    assert pickle.loads(pickle.dumps(sent)) == sent


def test_an_unknown_generator_is_refused_with_the_known_ones(repo):
    repo.write("mdkc.toml", 'site = "mkdoc"\n')
    assert ", ".join(filter(None, GENERATORS)) in repo.run(code=2).stderr


@pytest.mark.parametrize(
    ("site", "source", "anchors"),
    [
        (
            "mintlify",
            "## What's new?\n|## Config.json (old)\n|## Read/write\n|## Read/write\n|##### Deep",
            ["what’s-new", "config-json-old", "read/write", "read/write-2", "read/write-2"],
        ),
        ("gitbook", "# Title\n|## 1. Pots & pans\n|## v1.2", [None, "id-1.-pots-and-pans", "v1.2"]),
        ("jekyll", "## Pots\n{: #own .wide}\n|## Since {{ site.version }}\n|## Beds", ["own", None, "beds"]),
        ("hugo", "## See [this](https://example.test)\n|## For {{% param a %}}\n|## Beds", [None, None, "beds"]),
        ("nextra", "## Pots [#own]\n|## Beds", ["own", "beds"]),
        ("nextra", "# Pots\n|## Pots", [None, "pots"]),
        ("fumadocs", "## Pots [!toc] [#own]\n|## Beds [toc]", ["own", "beds"]),
        ("starlight", "## Pots {% #own %}", ["own"]),
        ("docfx", "## Fixed [#12]", ["fixed-12"]),
    ],
)
def test_each_site_has_its_own_anchors(site, source, anchors):
    found = chunks("".join(f"{heading}\n\n{WATER}\n\n" for heading in f"---\n---\n{source}".split("|")), site=site)
    assert [chunk.anchor for chunk in found] == anchors
    assert not any("own" in chunk.text or "toc" in chunk.text for chunk in found)


@pytest.mark.parametrize(
    "hidden",
    [
        "{{< comment >}}\n\n## Secret\n\n```\nSecret\n```\n\n{{< /comment >}}",
        "Text {{% comment %}} Secret {{% /comment %}} and more.",
        "## Secret { data-search-exclude }\n\nSecret.\n\n### Secret too\n\n- Secret",
        "## Secret {#id data-search-exclude}\n\nSecret.",
        "A Secret paragraph.\n{ data-search-exclude }",
        '<div class="a" data-pagefind-ignore>\n\n## Secret\n\nSecret.\n\n</div>',
        "!!! note\n\n    Shown.\n\n    Secret.\n    { data-search-exclude }",
    ],
)
def test_comments_and_sections_that_opt_out_of_search_are_left_out(hidden):
    found = chunks(f"# Title\n\n{WATER}\n\n{hidden}\n\n## After\n\n{WATER}")
    assert "Secret" not in str(found) and found[-1].section_path == ("Title", "After")


def test_an_opt_out_that_is_only_shown_as_code_hides_nothing():
    text = "Add `{ data-search-exclude }`\n\n```md\n## Kept { data-search-exclude }\n```"
    assert chunks(text)[0].text == text
