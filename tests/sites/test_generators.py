"""Each chunk's URL leads to its own heading in a site built by the real generator.

A generator that is not installed is skipped. The Node ones are looked for in `$MDKC_TEST_NODE_SITES/<site>`.
"""

import html
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from mdkc_action.chunking.chunk import Sizes
from mdkc_action.chunking.split import split_document
from tests.chunking.pages import WATER
from tests.sites.placing import site_map

HOST = "https://docs.example.test/garden/"
HEADINGS = [
    "Care",
    "Care",
    "Care",
    "Care 1",
    "What's new?",
    "The `sow_seeds()` call",
    "`--dry-run` and -- dashes",
    "Roots & shoots",
    "**Bold** and _slanted_ [link](https://example.test/x)",
    "2. Numbered v1.2",
    "snake_case, a/b and C++",
    "Crème brûlée für Straße",
    "Полив растений",
    "浇水：方法",
    "한국어 제목",
    "हिन्दी शीर्षक",
    "Seeds 🌱",
    "Wide   gap - dash",
    "A &amp; B \\* C",
    "Trailing dots...",
    "Press <kbd>Enter</kbd>",
]
OWN_ID = "Pots {#repot}"
QUIET = {"DO_NOT_TRACK": "1", "ASTRO_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1", "CI": "1"}
PAGES = {
    "index.md": "",
    "guide/index.md": "",
    "guide/Seed Trays.md": "",
    "guide/полив.md": "",
    "02-beds/01-soil.md": "",
}

# For each: its command, its output folder, its configuration, its pages with their front matter, more headings.
SITES = {
    "mkdocs": (
        "mkdocs build -q",
        "site",
        {"mkdocs.yml": f"site_name: G\nsite_url: {HOST}\nmarkdown_extensions: [attr_list]\n"},
        {**PAGES, "shed/README.md": ""},
        [OWN_ID, "Repot", "Clay {: #clay-pots .wide }"],
    ),
    "sphinx": (
        "sphinx-build -q -b html docs out",
        "out",
        {"docs/conf.py": f'extensions = ["myst_parser"]\nhtml_baseurl = "{HOST}"\n'},
        PAGES,
        ["(Big_pots/clay)=\n## Pots"],
    ),
    "hugo": (
        "hugo --quiet",
        "public",
        {
            "hugo.toml": f'baseURL = "{HOST}"\n',
            "layouts/_default/single.html": "{{ .Content }}",
            "layouts/_default/list.html": "{{ .Content }}",
        },
        {
            **{path.replace("index", "_index"): front for path, front in PAGES.items()},
            "shed/index.md": "slug: hut",
            "guide/a.md": "slug: Other Name",
            "guide/b.md": "url: /far/away",
        },
        [OWN_ID, "???"],
    ),
    "jekyll": (
        "jekyll build -q -s docs -d out",
        "out",
        {"docs/_config.yml": "url: https://docs.example.test\nbaseurl: /garden\n"},
        PAGES,
        [OWN_ID, "## Clay\n{: #clay-pots}"],
    ),
    "rspress": (
        "node_modules/.bin/rspress build",
        "doc_build",
        {"rspress.config.mjs": "export default { base: '/garden/', siteOrigin: 'https://docs.example.test' }"},
        PAGES,
        [OWN_ID],
    ),
    "mdbook": (
        "mdbook build",
        "book",
        {"book.toml": '[book]\ntitle = "G"\n[output.html]\ncname = "docs.example.test"\nsite-url = "/garden/"\n'},
        {**PAGES, "shed/README.md": ""},
        [OWN_ID],
    ),
    "vitepress": (
        "node_modules/.bin/vitepress build docs",
        "docs/.vitepress/dist",
        {"docs/.vitepress/config.mjs": f"export default {{ base: '/garden/', sitemap: {{ hostname: '{HOST}' }} }}"},
        PAGES,
        [OWN_ID],
    ),
    "docusaurus": (
        "node_modules/.bin/docusaurus build --no-minify",
        "build",
        {
            "docusaurus.config.js": "module.exports = { title: 'G', url: 'https://docs.example.test',"
            " baseUrl: '/garden/', onBrokenLinks: 'ignore',"
            " presets: [['classic', { docs: { routeBasePath: '/' }, blog: false }]] }"
        },
        {
            **PAGES,
            "shed/shed.md": "",
            "hut/README.md": "",
            "guide/a.md": "slug: /far/away",
            "guide/b.md": "slug: near",
            "guide/c.md": "id: other",
            "2024-01-notes.md": "",
        },
        [OWN_ID],
    ),
    "starlight": (
        "node_modules/.bin/astro build",
        "dist",
        {
            "package.json": '{"type": "module", "dependencies": {"astro": "*", "@astrojs/starlight": "*"}}',
            "astro.config.mjs": "import starlight from '@astrojs/starlight';\nexport default {"
            " site: 'https://docs.example.test', base: '/garden',"
            " integrations: [starlight({ title: 'G', pagefind: false })] };",
            "src/content.config.ts": "import { defineCollection } from 'astro:content';\n"
            "import { docsLoader } from '@astrojs/starlight/loaders';\n"
            "import { docsSchema } from '@astrojs/starlight/schema';\n"
            "export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };",
        },
        {**PAGES, "guide/a.md": "slug: far/away", "guide/v1.2.mdx": ""},
        [],
    ),
}
DOCS_DIRS = {"hugo": "content", "mdbook": "src", "starlight": "src/content/docs"}


def site_files(site):
    _, _, files, pages, more = SITES[site]
    files, docs_dir = {"package.json": "{}", **files}, DOCS_DIRS.get(site, "docs")
    for number, (path, front) in enumerate(pages.items()):
        text = "# Garden\n\n" if site in ("mdbook", "sphinx") else f"---\ntitle: Garden\n{front}\n---\n\n"
        for place, heading in enumerate(HEADINGS + more if "soil" in path else HEADINGS[:1]):
            text += f"{heading if '## ' in heading else '## ' + heading}\n\nmark{number}x{place}x {WATER}\n\n"
        files[f"{docs_dir}/{path}"] = text
    if site == "mdbook":
        files["src/SUMMARY.md"] = "".join(f"- [Page](<{path}>)\n" for path in pages)
    return files


def built_page(output, route):
    for candidate in (output / route, output / route / "index.html"):
        if candidate.is_file():
            return candidate.read_text("utf-8")
    return ""


@pytest.mark.parametrize("site", SITES)
def test_urls_and_anchors_are_the_generators_own(site, tmp_path):
    program, *arguments = SITES[site][0].split()
    if "/" in program:
        installed = Path(os.environ.get("MDKC_TEST_NODE_SITES", tmp_path)) / site
        if not (installed / program).exists():
            pytest.skip(f"install {site} in $MDKC_TEST_NODE_SITES/{site}")
        shutil.copytree(installed / "node_modules", tmp_path / "node_modules", symlinks=True, copy_function=os.link)
    elif not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    files = site_files(site)
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, "utf-8")
    subprocess.run([program, *arguments], cwd=tmp_path, env=os.environ | QUIET, check=True)

    sites = site_map(files)
    assert [found.generator.name for found in sites.sites] == [site]
    pages = [path for path in files if ".md" in path and not sites.hidden_by_path(path)]
    split = (split_document(path, files[path], sites, Sizes(100, 1500, 6000), (), files.get) for path in pages)
    found = [chunk for page in split for chunk in page.chunks]
    assert len(found) >= len(HEADINGS) + len(pages) - 1
    wrong = []
    for chunk in found:
        route, _, anchor = map(unquote, chunk.url.removeprefix(HOST).partition("#"))
        mark = re.search(r"mark\d+x\d+x", chunk.text)[0]
        above = built_page(tmp_path / SITES[site][1], route).rpartition(f"<p>{mark}")[0].rpartition("<p>mark")[2]
        ids = [html.unescape(name) for name in re.findall(r'<(?:h2|section|span)[^>]* id="([^"]*)"', above)]
        # The id of a heading with a link in it depends on the version of Hugo, so none is given.
        if anchor not in ids[-2:] and not (site == "hugo" and not anchor and "](" in chunk.text):
            wrong.append((route, anchor, ids[-2:]))
    assert wrong == []
