"""Each generator's rules, on the invented sites."""

import random
import re
from contextlib import suppress
from dataclasses import replace

import orjson
import pytest

from mdkc_action.errors import DocumentError
from mdkc_action.sites.registry import GENERATORS, site_from_json
from tests.sites.invented import OUT, SITES, UNLISTED
from tests.sites.placing import HOST, page, place_all, placements, routes, site_map


@pytest.mark.parametrize("name", SITES)
def test_the_pages_and_their_addresses_are_the_generators(name):
    site = SITES[name]
    assert routes(site.files(), **site.settings) == site.routes()


def test_every_generator_has_an_invented_site():
    tried = {found.generator.name for site in SITES.values() for found in site_map(site.files()).sites}
    assert tried == {name for name, (_, configurations) in GENERATORS.items() if configurations}


@pytest.mark.parametrize("name", SITES)
def test_a_site_is_the_same_in_a_folder_of_a_larger_repository(name):
    site = SITES[name]
    # This file is read at the top of a repository, wherever the site is.
    moved = {f"web site/{path}": text for path, text in site.files().items() if path != ".readthedocs.yaml"}
    moved[".readthedocs.yaml"] = "sphinx: {builder: dirhtml}"
    expected = {f"web site/{path}": route for path, route in site.routes().items()}
    assert routes(moved | {"NOTES.md": page()}, **site.settings) == expected


@pytest.mark.parametrize("name", SITES)
def test_a_site_is_the_same_after_it_was_cached(name):
    files = SITES[name].files()
    fresh = site_map(files, **SITES[name].settings)
    cached = replace(fresh, sites=[site_from_json(site) for site in orjson.loads(orjson.dumps(fresh.sites))])
    assert place_all(files, cached) == place_all(files, fresh)


@pytest.mark.parametrize("name", SITES)
def test_a_byte_order_mark_and_other_line_ends_change_nothing(name):
    site = SITES[name]
    files = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in site.files().items()}
    assert routes(files, **site.settings) == site.routes()


@pytest.mark.parametrize("name", SITES)
def test_a_page_that_asks_to_be_indexed_has_an_address_only_if_it_is_served(name):
    site = SITES[name]
    hidden = {path: (front, route) for path, (front, route) in site.pages.items() if route in (OUT, UNLISTED)}
    asking = {path: (f"{front or ''}\nmdkc: true", route) for path, (front, route) in hidden.items()}
    found = routes(site._replace(pages=site.pages | asking).files(), **site.settings)
    for path, (_, route) in hidden.items():
        # Front matter is itself what makes a file a page of a Jekyll site.
        if path not in site.configuration and path not in ("plain.md", "docs/CONTRIBUTING.md"):
            assert (found[path] is not None) == (route == UNLISTED), path


@pytest.mark.parametrize(
    ("name", "path", "expected"),
    [
        ("docusaurus-versions", "docs/01-a/02-b.md", ("en", "next", False)),
        ("docusaurus-versions", "web/i18n/de/docusaurus-plugin-content-docs/version-3.0/a.md", ("de", "3.0", True)),
        ("docusaurus-versions", "web/api/a.md", ("en", None, True)),
        ("mkdocs-plugins", "docs/index.no.md", ("no", None, True)),
        ("mkdocs-exclusions", "docs/index.md", (None, None, True)),
        ("hugo-hiding", "content/_index.md", (None, None, True)),
        ("hugo-languages", "content/en/docs/a.md", ("en", None, True)),
        ("hugo-suffixes", "content/a.pt-br.md", ("pt-BR", None, True)),
        ("vitepress-rewrites", "docs/src/en/a/b.md", ("en", None, True)),
        ("vitepress-rewrites", "docs/src/zh/a/index.md", ("zh-CN", None, True)),
        ("starlight-locales", "src/content/docs/zh-cn/v1/a.md", ("zh-CN", "v1", False)),
        ("starlight-locales", "src/content/docs/zh-CN/index.mdx", ("zh-CN", "latest", True)),
        ("vuepress-locales", "docs/zh/a/b.md", ("zh-CN", None, True)),
        ("rspress-versions", "pages/v1/zh/a/b.md", ("zh", "v1", False)),
        ("mintlify-navigation", "index.mdx", ("en", "2", True)),
        ("mintlify-navigation", "v1/a.mdx", ("en", "1", False)),
        ("gitbook-spaces", "fr/a/b.md", ("fr", None, True)),
        ("nextra-pages", "pages/a.de.mdx", ("de", None, True)),
        ("fumadocs-loaders", "content/docs/(group)/a/b.cn.mdx", ("zh", None, True)),
    ],
)
def test_a_page_has_its_language_and_version(name, path, expected):
    place = placements(SITES[name].files())[path]
    assert (place.language, place.version, place.latest) == expected


@pytest.mark.parametrize(
    ("configuration", "path"),
    [
        ({"mkdocs.yml": "nav: [{Part: [{Big pots: a/b.md}]}]"}, "docs/a/b.md"),
        ({"book.toml": "", "src/SUMMARY.md": "- [Big *pots*](a.md)"}, "src/a.md"),
        ({".gitbook.yaml": "", "SUMMARY.md": "* [Big pots](a.md)"}, "a.md"),
        ({"docfx.json": '{"build": {"content": "**/*.md"}}', "a/toc.yml": "- {name: Big pots, href: b.md}"}, "a/b.md"),
        (
            {"rspress.config.js": "export default {}", "docs/_meta.json": '[{"name": "a", "label": "Big pots"}]'},
            "docs/a.md",
        ),
        ({"next.config.js": "require('nextra')", "pages/_meta.json": '{"a": "Big pots"}'}, "pages/a/index.md"),
        (
            {
                ".vitepress/config.js": "export default {themeConfig: {sidebar: {'/a/': {base: '/a/',"
                " items: [{text: 'Big pots', link: 'b'}]}}}}"
            },
            "a/b.md",
        ),
        (
            {
                "docusaurus.config.js": "module.exports = {presets: [['classic', {docs: {sidebarPath: './s.js'}}]]}",
                "s.js": "module.exports = {main: [{type: 'doc', id: 'a/b', label: 'Big pots'}]}",
            },
            "docs/01-a/b.md",
        ),
        ({}, "guide/02-big_pots.md"),
        ({}, "big-pots/README.md"),
    ],
)
def test_a_page_is_offered_its_navigations_title_or_its_files_name(configuration, path):
    assert placements(configuration | {path: "Text"})[path].title == "Big pots"


@pytest.mark.parametrize(
    ("configuration", "path"),
    [
        ({"_config.yml": "url: https://someone.github.io"}, "a.md"),
        ({"mkdocs.yml": "site_url: !ENV URL"}, "docs/a.md"),
        ({"mkdocs.yml": "site_url: http://localhost:8000"}, "docs/a.md"),
        (
            {
                "docusaurus.config.js": f"module.exports = {{url: '{HOST}', baseUrl: process.env.BASE,"
                " presets: ['classic']}"
            },
            "docs/a.md",
        ),
        ({".vitepress/config.js": f"export default {{sitemap: {{hostname: '{HOST}'}}, rewrites: id => id}}"}, "a.md"),
        ({".vitepress/config.js": "export default {base: process.env.X ? '/a/' : '/'}", "CNAME": "a.example"}, "a.md"),
        ({"hugo.toml": f"baseURL = '{HOST}'\npermalinks = {{a = '/:year/:slug'}}"}, "content/a/b.md"),
        (
            {"en/mkdocs.yml": f"site_url: {HOST}", "en/docs/a.md": "", "de/mkdocs.yml": "INHERIT: ../en/mkdocs.yml"},
            "de/docs/a.md",
        ),
    ],
)
def test_an_address_in_doubt_stays_null(configuration, path):
    assert routes(configuration | {path: page()})[path] is None


STRANGE = ["''", '""', "[]", "{}", "[[1]]", "1", "false", "null", '"../.."', '"/"', '"(["', '"\\\\"', '":a:b"', "x()"]


@pytest.mark.parametrize("name", SITES)
def test_a_strange_value_in_a_configuration_is_at_worst_a_named_fault(name):
    chance, files = random.Random(name), SITES[name].files()
    tokens = [
        (path, token)
        for path, text in SITES[name].configuration.items()
        for token in re.finditer(r"""'[^'\n]*'|"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|(?<=: )[^\s,{}[\]]+""", text)
    ]
    for path, token in chance.choices(tokens, k=60):
        text = token.string[: token.start()] + chance.choice(STRANGE) + token.string[token.end() :]
        sites = site_map(files | {path: text}, **SITES[name].settings)
        assert orjson.dumps(sites.sites)
        with suppress(DocumentError):
            for place in place_all(files, sites).values():
                assert place.url is None or re.fullmatch(r"https://\S+", place.url)
