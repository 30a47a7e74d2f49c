"""Each generator's navigation gives the name, the order and the groups of llms.txt."""

import json
import re

import pytest

from mdkc_action import api
from mdkc_action.publish.publish import publish
from mdkc_action.workspace import open_workspace
from tests.repository import FILLER

# In each, the order is Start, then Sow and Harvest in the group Growing. By path it would be the reverse.
SITES = {
    "mkdocs": (
        "docs",
        {"mkdocs.yml": "site_name: Garden\nnav:\n- start.md\n- Growing:\n  - grow/sow.md\n  - H: grow/harvest.md\n"},
    ),
    "mkdocs-unnamed-groups": (
        "docs",
        {
            "mkdocs.yml": "site_name: Garden\nnav:\n- start.md\n- '': [grow/index.md, grow/sow.md, grow/harvest.md]\n",
            "docs/grow/index.md": f"# Growing\n\n{FILLER}\n",
        },
    ),
    "vitepress-by-route": (
        "docs",
        {
            "docs/.vitepress/config.js": "export default {title: 'Garden', themeConfig: {"
            "nav: [{text: 'S', link: '/start'}, {text: 'G', link: '/grow/sow'}], sidebar: {"
            "'/grow/': [{text: 'Growing', items: [{link: '/grow/sow'}, {link: '/grow/harvest'}]}], "
            "'/start': [{link: '/start'}]}}}"
        },
    ),
    "jekyll-collection": (
        ".",
        {
            "_config.yml": "title: Garden\nexclude: [grow]\ncollections: {growing: {output: true}}",
            "_growing/sow.md": f"---\ntitle: Sow\norder: 1\n---\n{FILLER}\n",
            "_growing/harvest.md": f"---\ntitle: Harvest\n---\n{FILLER}\n",
        },
    ),
    "docusaurus": (
        "docs",
        {
            "docusaurus.config.js": "export default {title: 'Garden', "
            "presets: [['classic', {docs: {sidebarPath: './sidebars.js'}}]]}",
            "sidebars.js": "export default {main: ['start', {type: 'category', label: 'Growing', "
            "link: {type: 'doc', id: 'grow/sow'}, items: [{type: 'doc', id: 'grow/harvest'}]}]}",
        },
    ),
    "docusaurus-generated": (
        "docs",
        {
            "docusaurus.config.js": "export default {title: 'Garden', presets: [['classic', {}]]}",
            "docs/grow/_category_.json": '{"label": "Growing", "position": 2}',
            "start": "sidebar_position: 1",
            "grow/sow": "sidebar_position: 1",
        },
    ),
    "vitepress": (
        "docs",
        {
            "docs/.vitepress/config.js": "export default {title: 'Garden', themeConfig: {sidebar: {'/': ["
            "{text: 'S', link: '/start'}, {text: 'Growing', base: '/grow/', items: ["
            "{text: 'S', link: 'sow'}, {text: 'H', link: 'harvest'}]}]}}}"
        },
    ),
    "starlight": (
        "src/content/docs",
        {
            "astro.config.mjs": "import starlight from '@astrojs/starlight'\nexport default {integrations: [starlight("
            "{title: 'Garden', sidebar: ['start', {label: 'Growing', autogenerate: {directory: 'grow'}}]})]}",
            "grow/sow": "sidebar: {order: 1}",
        },
    ),
    "mdbook": (
        "src",
        {
            "book.toml": '[book]\ntitle = "Garden"\n',
            "src/SUMMARY.md": "# Summary\n\n[S](start.md)\n\n# Growing\n\n- [S](grow/sow.md)\n- [H](grow/harvest.md)\n",
        },
    ),
    "mintlify": (
        ".",
        {
            "docs.json": json.dumps(
                {
                    "name": "Garden",
                    "navigation": {"pages": ["start", {"group": "Growing", "pages": ["grow/sow", "grow/harvest"]}]},
                }
            )
        },
    ),
    "sphinx": (
        "docs",
        {
            "docs/conf.py": "project = 'Garden'\nextensions = ['myst_parser']\n",
            "docs/index.rst": ".. toctree::\n\n   start\n\n.. toctree::\n   :caption: Growing\n\n"
            "   Sowing <grow/sow>\n   grow/harvest\n",
        },
    ),
    "nextra": (
        "content",
        {
            "next.config.mjs": "import nextra from 'nextra'\nexport default nextra({})({})",
            "content/index.md": "---\ntitle: Garden\n---\n\nHow to grow things from seed.\n",
            "content/_meta.js": "export default {index: 'Home', start: 'Start', grow: 'Growing'}",
            "content/grow/_meta.json": '{"sow": "Sow", "harvest": "Harvest"}',
        },
    ),
    "hugo": (
        "content",
        {
            "hugo.toml": 'baseURL = "https://example.com/"\ntitle = "Garden"\n',
            "content/grow/_index.md": "---\ntitle: Growing\nweight: 2\n---\n\nHow to grow things from seed.\n",
            "start": "weight: 1",
            "grow/sow": "weight: 1",
        },
    ),
}
PAGES = {"start": "Start", "grow/sow": "Sow", "grow/harvest": "Harvest"}


@pytest.mark.parametrize("name", SITES)
def test_pages_are_listed_as_the_site_shows_them(name, repo, tmp_path):
    folder, files = SITES[name]
    for path in files.keys() - PAGES.keys():
        repo.write(path, files[path])
    for stem, title in PAGES.items():
        repo.write(f"{folder}/{stem}.md", f"---\ntitle: {title}\n{files.get(stem, '')}\n---\n\n{FILLER}\n")
    repo.write("mdkc.toml", 'site_url = "https://example.com/"\n')
    api.update(repo.root)
    publish(open_workspace(repo.root), tmp_path / "site")
    outline = re.findall(r"^(#.*|- \[\w+)", (tmp_path / "site/llms.txt").read_text(), re.M)
    expected = ["# Garden", "## Pages", "- [Start", "## Growing", "- [Sow", "- [Harvest"]
    assert [line for line in outline if line not in ("- [Growing", "- [Garden")] == expected


def listing_of(repo, site, navigation, pages):
    repo.write("mkdocs.yml", f"site_name: Garden\nsite_url: https://example.com/\nnav: {json.dumps(navigation)}\n")
    for stem, first_sentence in pages.items():
        repo.write(f"docs/{stem}.md", f"# {stem}\n\n{first_sentence}\n\n- {FILLER}\n")
    api.update(repo.root)
    publish(open_workspace(repo.root), site)
    return (site / "llms.txt").read_text("utf-8")


def test_guides_come_before_posts_and_each_section_comes_once(repo, tmp_path):
    navigation = [{"News": ["spring.md"]}, {"Grow": ["sow.md"]}, {"Cook": ["soup.md"]}, {"Grow": ["weed.md"]}]
    pages = dict.fromkeys(["spring", "sow", "soup", "weed", "2020-05-01-frost", "other"], FILLER)
    outline = re.findall(r"^(?:## |- \[)([-\w ]+)", listing_of(repo, tmp_path / "site", navigation, pages), re.M)
    guides = ["Grow", "sow", "weed", "Cook", "soup", "More pages", "other"]
    assert outline == [*guides, "News", "spring", "Posts", "2020-05-01-frost"]


def test_a_greeting_or_the_way_into_a_list_is_no_description(repo, tmp_path):
    pages = {"a": "Hey!", "b": "Sowing is as simple as:", "c": "Hello to all our growers.", "d": "Sow in early May."}
    listing = listing_of(repo, tmp_path / "site", [], pages | {"e": "五月の初めに種をまいてください。"})
    assert re.findall(r"^- \[.*?\): (.*)", listing, re.M) == ["Sow in early May.", "五月の初めに種をまいてください。"]
