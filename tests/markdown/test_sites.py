"""What the real generators in test_generators.py do not cover, or cover only where they are installed."""

import subprocess
import sys

import pytest

from mdkc_action.markdown.pages import is_page
from mdkc_action.markdown.sites import recognise_site
from mdkc_action.settings import Settings
from tests.chunking.pages import WATER, chunks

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
    ("files", "expected"),
    [
        ({"README.md": "", "conf.py": "", "config.toml": "a = 1", "astro.config.mjs": ""}, {}),
        ({"mkdocs.yml": "site_url: !ENV URL\n", "docs/a.md": ""}, {"site": "mkdocs", "docs_dir": "docs"}),
        (
            {"mkdocs.yml": f"site_url: {HOST} # live\r\ndocs_dir: 'd'\r\nuse_directory_urls: false\r\n", "d/a.md": ""},
            {"site": "mkdocs", "site_url": HOST + "/", "docs_dir": "d", "url_template": "{site_url}/{stem}.html"},
        ),
        (
            {
                "web/docusaurus.config.ts": f"// url: 'https://old.test'\nurl: '{HOST}', baseUrl: '/',"
                " blog: { path: 'news' }, docs: { path: '../docs' }",
                "docs/a.md": "",
            },
            {"site": "docusaurus", "site_url": HOST + "/docs/", "docs_dir": "docs"},
        ),
        ({".vitepress/config.ts": "", "a.md": ""}, {"site": "vitepress", "docs_dir": "."}),
    ],
)
def test_a_site_is_recognised_from_its_configuration(files, expected):
    assert recognise_site(list(files), files.get) == expected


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
    assert is_page(path, Settings(site=site)) is expected


def test_libraries_are_loaded_only_when_needed():
    program = """
import sys, mdkc_action.markdown.pages
assert "mistune" not in sys.modules
from mdkc_action.chunking.split import Settings, split_document
split_document("a.md", "# A\\n\\nText", Settings(), {}.get)
assert not {"yaml", "tomllib"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
