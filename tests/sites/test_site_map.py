"""Which sites a repository has, which files are their pages, and how settings correct both."""

from datetime import UTC, datetime

import pytest

from tests.sites.invented import SITES
from tests.sites.placing import HOST, page, placements, routes, site_map

MKDOCS = {"mkdocs.yml": f"site_url: {HOST}\nexclude_docs: x.md", "docs/a.md": "", "docs/x.md": "", "NOTES.md": ""}
BOOK = {"book/book.toml": "", "book/src/a.md": ""}


def test_with_no_site_every_file_is_a_document():
    files = {"conf.py": "", "config.toml": "a = [", "astro.config.mjs": "", "docs.json": "[]", "a.md": "", "b/c.md": ""}
    assert routes(files) == {"a.md": None, "b/c.md": None}
    assert site_map(files).faults == []


@pytest.mark.parametrize("folder", ["tests/x", "a/fixtures", "examples", "site_template", "themes/t", "{{name}}"])
def test_a_configuration_that_shows_or_tests_something_is_no_site(folder):
    assert site_map({f"{folder}/mkdocs.yml": "", f"{folder}/docs/a.md": ""}).sites == []


def test_a_configuration_without_pages_is_no_site():
    assert routes({"mkdocs.yml": "", "README.md": ""}) == {"README.md": None}


def test_each_site_has_its_own_name_and_borrows_no_address():
    placed = placements(MKDOCS | BOOK | {"CNAME": "other.example"})
    assert (placed["docs/a.md"].site, placed["docs/a.md"].url) == ("mkdocs", HOST + "a/")
    assert (placed["book/src/a.md"].site, placed["book/src/a.md"].url) == ("book", None)


def test_a_site_at_the_root_leaves_alone_the_files_of_a_site_inside_it():
    assert set(routes(BOOK | {"_config.yml": "", "a.md": "", "book/notes.md": ""})) == {"a.md", "book/src/a.md"}


def test_include_brings_in_other_files_but_no_hidden_page():
    assert routes(MKDOCS, include=["*"]) == {"docs/a.md": "a/", "NOTES.md": None}


def test_pages_that_an_unknown_list_may_exclude_stay_out_until_include_names_them():
    files = {".vitepress/config.js": "import list from 'x'; export default {srcExclude: [...list, 'b.md']}"}
    files |= {"a.md": "", "b.md": ""}
    assert "`srcExclude`" in placements(files)["a.md"].hidden
    assert routes(files, include=["a.md"]) == {"a.md": None}


@pytest.mark.parametrize(
    "source",
    [
        "module.exports = require('p')",
        "export default make({title: 'T'})",
        "export default {presets: [['classic', {docs: p()}]]}",
    ],
)
def test_a_configuration_that_a_package_supplies_still_has_its_usual_pages(source):
    files = {"docusaurus.config.js": source, "static/CNAME": "a.example", "docs/a.md": "", "NOTES.md": ""}
    assert routes(files) == {"docs/a.md": None}


@pytest.mark.parametrize(
    "front",
    [
        *["unlisted: true", "hidden: yes", "noindex: true", "noIndex: 'true'", "_noindex: true", "search: false"],
        *["pagefind: false", "searchable: false", "search_exclude: true", "exclude_search: true"],
        *["robots: noindex, nofollow", "params: {searchHidden: true}"],
    ],
)
def test_a_page_that_opts_out_of_search_is_left_out(front):
    assert routes({"a.md": page(front), "b.md": page("hidden: false", "search: {boost: 2}")}) == {"b.md": None}


@pytest.mark.parametrize(
    ("front", "is_left_out"),
    [("audience: Internal", True), ("audience: [all, staff]", True), ("audience: all", False), ("beta: true", True)],
)
def test_skip_when_hides_by_front_matter(front, is_left_out):
    found = routes({"a.md": page(front)}, skip_when={"audience": ["internal", "staff"], "beta": True})
    assert ("a.md" not in found) == is_left_out


def test_an_embargo_ends_at_its_moment_in_the_sites_time_zone():
    files = {
        "hugo.toml": "timeZone = 'Asia/Tokyo'",
        "content/a.md": page("publishDate: 2031-01-02", "expiryDate: 2032-01-01"),
    }
    start, end = datetime(2031, 1, 1, 15, tzinfo=UTC), datetime(2031, 12, 31, 15, tzinfo=UTC)
    seen = [placements(files, now)["content/a.md"] for now in (start.replace(hour=14), start, end)]
    assert [(bool(place.hidden), place.changes_at) for place in seen] == [(True, start), (False, end), (True, None)]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("mkdocs.yml", "a: [", "not valid YAML"),
        ("mkdocs.yml", "- a", "keys and values"),
        ("mkdocs.yml", "INHERIT: gone.yml", "gone.yml"),
        ("mkdocs.yml", "INHERIT: mkdocs.yml", "circle"),
        ("hugo.toml", "a = ", "not valid TOML"),
        ("hugo.toml", "ignoreFiles = ['(']", "regular expression"),
        ("docs.json", '{"navigation": ', "not valid JSON"),
        ("docs.json", '{"navigation": {"$ref": "docs.json"}}', "circle"),
        ("docusaurus.config.js", "module.exports = {\n\n a: ,}", "line 3"),
        ("conf.py", "myst_parser = (", "not valid Python"),
    ],
)
def test_an_unreadable_configuration_holds_its_pages_and_no_other_sites(path, text, cause):
    sites = site_map(BOOK | {path: text, "docs/a.md": ""})
    assert [(fault.path, cause in fault.cause) for fault in sites.faults] == [(path, True)]
    assert sites.is_unreadable("docs/a.md") and not sites.is_unreadable("book/src/a.md")


def test_a_site_of_the_whole_repository_does_not_take_the_pages_of_an_unreadable_one():
    broken = {"_config.yml": "", "web/docusaurus.config.js": "({path: '../docs'", "docs/a.md": ""}
    assert site_map(broken).is_unreadable("docs/a.md")


def test_settings_for_an_unreadable_site_go_to_no_other_and_declare_none():
    broken = BOOK | MKDOCS | {"mkdocs.yml": "a: ["}
    assert site_map(broken, site_url=HOST).is_unreadable("book/src/a.md")
    assert site_map(broken, site="mkdocs", docs_dir="docs").is_unreadable("docs/x.md")


def test_settings_describe_the_site_with_the_most_pages():
    files = MKDOCS | BOOK | {"book/src/b.md": "", "book/src/c.md": ""}
    found = routes(files, site_url="https://b.example")
    assert (found["book/src/a.md"], found["docs/a.md"]) == ("https://b.example/a.html", "a/")


@pytest.mark.parametrize("site_url", ["https://b.example/", "https://b.example/docs"])
def test_site_url_is_the_address_of_the_site_or_of_its_docs_folder(site_url):
    found = routes(SITES["docusaurus-versions"].files(), site="docusaurus", site_url=site_url, docs_dir="docs")
    assert found["docs/01-a/02-b.md"] == "https://b.example/docs/next/a/b/"
    assert found["web/api/a.md"] == "https://b.example/ref/a/"


def test_docs_dir_moves_a_site_with_its_exclusions():
    assert routes({"mkdocs.yml": MKDOCS["mkdocs.yml"], "d/a.md": "", "d/x.md": ""}, docs_dir="./d/") == {"d/a.md": "a/"}


def test_a_sites_table_describes_a_folder_of_a_site_and_lifts_none_of_its_exclusions():
    table = {"docs_dir": "docs/v1", "site_url": "https://old.example/", "version": "1", "latest": False}
    placed = placements(MKDOCS | {"docs/v1/a.md": "", "docs/v1/x.md": ""}, sites=[table])
    assert placed["docs/v1/a.md"][2:7] == ("mkdocs", None, "1", False, "https://old.example/a/")
    assert placed["docs/a.md"][2:7] == ("mkdocs", None, None, True, HOST + "a/")
    assert placed["docs/v1/x.md"].hidden


def test_a_sites_table_declares_a_site_that_has_no_configuration():
    table = {"docs_dir": "hand", "site_url": "https://h.example/", "name": "handbook", "language": "pt_br"}
    placed = placements(MKDOCS | {"hand/a.md": ""}, sites=[table])
    assert placed["hand/a.md"][2:7] == ("handbook", "pt-BR", None, True, "https://h.example/a")
    assert placed["NOTES.md"].hidden


def test_a_template_takes_the_place_of_a_sites_routes():
    assert routes(MKDOCS, url_template="{site_url}/v/{route}{name}.php") == {"docs/a.md": "v/a/a.php"}


def test_the_folder_of_a_site_with_no_known_generator_limits_the_index():
    files = dict.fromkeys(["docs/pots.md", "AGENTS.md", "test/sample.md"], page())
    assert routes(files, site_url=HOST, docs_dir="docs") == {"docs/pots.md": "pots"}


def test_with_only_an_address_notes_and_fixtures_get_none():
    notes = dict.fromkeys(["AGENTS.md", "CONTRIBUTING.md", "test/sample.md"])
    at_the_top = {"README.md": "", "pots.md": "pots"} | notes
    in_a_folder = {f"docs/{name}.md": f"docs/{name}" for name in "abcde"} | notes | {"README.md": None}
    for expected in (at_the_top, in_a_folder):
        assert routes(dict.fromkeys(expected, page()), site_url=HOST) == expected
    assert routes(dict.fromkeys(in_a_folder, page()), site_url=f"{HOST}docs/") == in_a_folder


@pytest.mark.parametrize(
    ("folders", "latest"), [("v9 v10 main", "v10"), ("1.0 stable", "stable"), ("1.1 1.2", "1.1 1.2")]
)
def test_a_site_with_no_known_generator_has_version_folders(folders, latest):
    files = {f"docs/{folder}/{name}.md": page() for folder in folders.split() for name in "abcde"}
    found = placements(files, docs_dir="docs")
    assert {path.split("/")[1] for path, place in found.items() if place.latest} == set(latest.split())


@pytest.mark.parametrize(("seo", "pages"), [("{}", []), ('{"indexing": "all"}', ["a.mdx"])])
def test_mintlify_searches_a_hidden_page_only_if_its_site_indexes_all(seo, pages):
    files = {"docs.json": f'{{"navigation": {{"pages": ["a"]}}, "seo": {seo}}}', "a.mdx": page("hidden: true")}
    assert list(routes(files)) == pages


def test_a_guessed_route_loses_the_numbers_that_only_order_pages():
    expected = {"1.grow/02.sow.md": "grow/sow", "3.x/1.2.md": "3.x/1.2", "v1.old.md": "v1.old"}
    assert routes(dict.fromkeys(expected, page()), site_url=HOST) == expected
