"""One version in one language by default, and copies collapsed."""

import json

import pytest

from mdkc_action import api

EDITIONS = {
    "v2": ("en", "2.1", True, "/"),
    "v1": ("en", "1.9", False, "/v1/"),
    "de": ("de", "2.1", True, "/de/"),
    "ja": ("ja", "2.1", True, "/ja/"),
    "es": ("es", "1.9", False, "/es/v1/"),
}
PAGES = {
    "v2": ("Installing", "How you install the kiln: run the Kiln installer.", "Firing", "How you fire the pots."),
    "v1": ("Installing", "How you install the kiln: install Tiller, install it.", "Firing", "How you fire the pots."),
    "de": ("Einrichtung", "Wie man den Kiln einrichtet.", "Brennen", "Wie man die Töpfe in Häusern brennt."),
    "ja": ("インストール", "Kiln をインストールする方法です。", "焼成", "鉢を焼く方法です。"),
    "es": ("Instalación", "Cómo se instala el Kiln.", "Cocción", "Cómo se cuecen las macetas y su configuración."),
}


def table(folder, language, version, latest, address, url="https://kiln.example", name="kiln"):
    link = f'site_url = "{url}{address}"\n' if url else ""
    return (
        f'[[sites]]\ndocs_dir = "{folder}"\nname = "{name}"\n{link}'
        f'language = "{language}"\nversion = "{version}"\nlatest = {json.dumps(latest)}\n'
    )


@pytest.fixture(params=["https://kiln.example", None], ids=["with addresses", "without"])
def kiln(repo, request):
    tables = (table(folder, *edition, url=request.param) for folder, edition in EDITIONS.items())
    repo.write("mdkc.toml", "min_chars = 0\n" + "".join(tables))
    for folder, (first, one, second, two) in PAGES.items():
        repo.write(f"{folder}/guide.md", f"## {first}\n\n{one}\n\n## {second}\n\n{two}\n")
    api.update(repo.root)
    return repo


def found(repo, query, **options):
    return [hit.record["path"].split("/")[0] for hit in api.search(query, repo.root, **options)]


@pytest.mark.parametrize(
    ("query", "options", "folders"),
    [
        ("how do I install kiln", {}, {"v2"}),
        ("Kiln", {}, {"v2"}),
        ("Wie brennt man Töpfe", {}, {"de"}),
        ("Kiln のインストール", {}, {"ja"}),
        ("Kiln", {"language": "de"}, {"de"}),
        ("Kiln", {"language": "DE-at"}, {"de"}),
        ("Kiln", {"language": "es"}, {"es"}),
        ("install", {"version": "v1"}, {"v1"}),
        ("Kiln", {"version": "latest", "site": "kiln"}, {"v2"}),
        ("Tiller", {}, set()),
        ("Tiller", {"version": "all"}, {"v1"}),
        ("Töpfe pots", {"language": "all", "version": "all", "k": 1}, {"v2"}),
        ("Kiln", {"paths": ["v1/"]}, {"v1"}),
    ],
)
def test_the_scope(kiln, query, options, folders):
    assert set(found(kiln, query, **options)) == folders


def test_copies_collapse_into_the_latest_and_are_named(kiln):
    for options in ({}, {"version": "all", "language": "all"}):
        [hit] = api.search("fire pots", kiln.root, **options)
        assert hit.record["path"] == "v2/guide.md"
        assert hit.also_in() == ["version 1.9", "de", "es", "ja"]
        headings = {r["section_path"][-1] for r in kiln.records() if r["chunk_id"] in {c.chunk_id for c in hit.copies}}
        assert headings == {"Firing", "Brennen", "焼成", "Cocción"}
    assert "Also in: version 1.9, de, es, ja" in kiln.run("search", "fire pots").stdout


def test_pages_of_one_name_in_two_folders_are_no_copies(kiln):
    for folder in ("v2/ruby", "v2/python", "v1/ruby", "v1/python"):
        kiln.write(f"{folder}/export.md", "## Usage\n\nExport the glazes. " + f"{folder[3:]} " * 30)
    api.update(kiln.root)
    hits = api.search("glazes", kiln.root, version="all")
    assert {hit.record["path"]: [copy.path for copy in hit.copies] for hit in hits} == {
        "v2/ruby/export.md": ["v1/ruby/export.md"],
        "v2/python/export.md": ["v1/python/export.md"],
    }


@pytest.mark.parametrize(
    ("query", "language", "marked"), [("Haus", "de", "Häusern"), ("configuracion maceta", "es", "macetas")]
)
def test_words_are_stemmed_in_the_pages_language(kiln, query, language, marked):
    [hit] = api.search(query, kiln.root, language=language)
    assert not hit.corrections
    assert marked in [hit.snippet[start:end] for start, end in hit.highlights]


def test_a_tab_is_paired_with_the_same_tab(kiln):
    tabs = "".join(f'=== "{name}"\n\n    {f"Glaze it in {name}. " * 50}\n\n' for name in ("Java", "Ruby"))
    for folder in ("v1", "v2"):
        kiln.write(f"{folder}/tabs.md", f"# Clients\n\n## Set-up\n\n{tabs}")
    api.update(kiln.root)
    headings = {record["chunk_id"]: record["section_path"][-1] for record in kiln.records()}
    [hit] = api.search("Ruby", kiln.root, version="all")
    assert [headings[copy.chunk_id] for copy in hit.copies] == ["Ruby"]


def test_a_word_of_another_version_is_no_misspelling(kiln):
    kiln.edit("v2/guide.md", "installer", "filler")
    api.update(kiln.root)
    assert found(kiln, "Tiller") == []


def test_what_the_defaults_kept_out_is_said(kiln):
    assert "set the version or the language to all" in api.search("Tiller", kiln.root).notes[0]
    assert "no pages in es. For those, search version 1.9" in api.search("Cómo se instala", kiln.root).notes[-1]


@pytest.mark.parametrize(
    ("flag", "known"), [("--language", "de, en, es, ja"), ("--version", "2.1, 1.9"), ("--site", "kiln")]
)
def test_an_unknown_edition_is_an_error_that_lists_the_known(kiln, flag, known):
    assert f"Choose from {known} and all" in kiln.run("search", "kiln", flag, "xx", code=2).stderr


def test_hybrid_search_embeds_only_what_is_in_scope(kiln, embedder):
    assert set(found(kiln, "how do I fire pots", mode="hybrid", **embedder.settings)) == {"v2"}
    texts = " ".join(embedder.texts())
    assert "Kiln installer" in texts
    assert not any(word in texts for word in ("Tiller", "Töpfe", "鉢", "macetas"))


def test_a_page_that_changes_its_language_leaves_nothing_behind(kiln):
    assert found(kiln, "Töpfe") == ["de"]
    kiln.edit("mdkc.toml", 'language = "de"', 'language = "nl"')
    kiln.edit("de/guide.md", "Töpfe", "potten")
    api.update(kiln.root)
    assert found(kiln, "Töpfe", language="all") == []
    assert found(kiln, "potten") == ["de"]
