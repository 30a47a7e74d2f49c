"""What a built site takes from its source: what stays hidden, addresses, languages, versions and paid replies."""

import json
import os
import shutil

import pytest

from tests.fake_model import completion, fields_for
from tests.pipeline.built_sites import HOST, build, field, paths
from tests.repository import FILLER, page

pytest.importorskip("selectolax")

OPEN = ["index.html", "pots/index.html"]
HIDING = "---\nmdkc: false\n---\n"


@pytest.fixture
def site(repo):
    repo.write("mdkc.toml", 'built = "site"\n')
    repo.write("mkdocs.yml", f"site_url: {HOST}\n")
    repo.write("docs/index.md", page("index", "Clay"))
    repo.write("docs/pots.md", page("pots", "Clay"))
    build(repo, *OPEN)
    return repo


def add_settings(repo, text):
    repo.write("mdkc.toml", f"{repo.read('mdkc.toml')}{text}\n")


@pytest.mark.parametrize(
    "text",
    [HIDING, "---\ndraft: true\n---\n", "---\nfor: staff\n---\n", "---\nsearch: {exclude: true}\n---\n", b"caf\xe9"],
)
def test_a_page_goes_when_its_source_hides_it_with_no_new_build(site, text):
    add_settings(site, 'skip_when = {for = "staff"}')
    build(site, "rota/index.html")
    site.write("docs/rota.md", FILLER)
    site.run()
    site.write("docs/rota.md", text)
    assert site.report()["removed"] == ["rota/index.html"]


@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_source_that_git_does_not_track_still_hides_its_page(site, is_ignored):
    site.write(".gitignore", "rota.md" if is_ignored else "")
    site.write("docs/rota.md", HIDING, add=False)
    build(site, "rota/index.html")
    site.run()
    assert paths(site) == OPEN


@pytest.mark.parametrize("folders", [["1.0/", "2.0/"], ["", "fr/", "v1/de/"], ["manual/"], ["", "previews/new-look/"]])
def test_a_page_is_hidden_wherever_the_site_lies_in_the_build(site, folders):
    shutil.rmtree(site.root / "site")
    site.write("docs/rota.md", HIDING)
    build(site, *(folder + path for folder in folders for path in (*OPEN, "rota.html", "api/rota.html")))
    site.run()
    assert paths(site) == sorted(folder + path for folder in folders for path in (*OPEN, "api/rota.html"))


def test_a_page_is_hidden_in_a_language_that_has_no_other(site):
    site.write("docs/Staff Rota.md", HIDING)
    build(site, "pt-br/staff-rota/index.html")
    site.run()
    assert paths(site) == OPEN


def test_pages_outside_the_folder_that_the_settings_name_stay_out(site):
    add_settings(site, 'docs_dir = "docs/open"')
    site.write("docs/open/jars.md", FILLER)
    build(site, "open/jars/index.html")
    site.run()
    assert paths(site) == ["open/jars/index.html"]


def test_another_sites_unreadable_configuration_freezes_no_page_of_the_build(site):
    site.write("tools/book.toml", "a = ")
    site.write("tools/src/notes.md", FILLER)
    build(site, "api.html")
    site.run(code=3)
    assert paths(site) == ["api.html", *OPEN]


@pytest.mark.parametrize(
    ("source", "text", "hidden"),
    [
        ("src/01-Staff Rota.md", HIDING, "staff-rota/index.html"),
        ("src/a.md", "---\nmdkc: false\npermalink: /team/rota/\n---\n", "team/rota/index.html"),
        ("src/pots.fr.md", HIDING, "fr/pots/index.html"),
        ("src/plans/index.qmd", "---\ndraft: true\n---\n", "plans/index.html"),
    ],
)
def test_front_matter_hides_a_page_of_a_generator_that_is_not_known(repo, source, text, hidden):
    repo.write("src/index.md", FILLER)
    repo.write("src/pots.md", FILLER)
    repo.write("tests/data/pots.md", HIDING)
    repo.write(source, text)
    build(repo, *OPEN, hidden)
    repo.run("--built", "site")
    assert paths(repo) == OPEN


def test_a_page_that_includes_a_hidden_file_loses_that_text(site):
    site.write("mkdocs.yml", site.read("mkdocs.yml") + "\nmarkdown_extensions: [pymdownx.snippets]\n")
    site.write("docs/pots.md", page("pots", "Clay") + '\n--8<-- "docs/key.md"\n')
    site.write("docs/key.md", "The key is under the [mat](mat.md).\n")
    build(site, "pots/index.html", more='<p>The key is under the <a href="../mat/">mat</a>.</p><p>Lock up.</p>')
    site.run()
    site.write("docs/key.md", HIDING + site.read("docs/key.md"))
    site.run()
    assert field(site, "text")["pots/index.html"].split("\n")[-3:] == [
        f"All about Clay in pots. {FILLER}",
        "",
        "Lock up.",
    ]


@pytest.mark.parametrize(
    ("marked", "shown", "left"),
    [
        (
            "Sow. <llm-exclude>Ask [Zed](a.md).</llm-exclude> Reap.",
            '<p>Sow. Ask <a href="a">Zed</a>. Reap.</p>',
            "Sow. Reap.",
        ),
        (
            "<llm-exclude>\n\n```sh\nzed\n```\n\n1. Ask\n\n</llm-exclude>\n\nReap.",
            "<pre>zed</pre><ol><li>Ask</ol><p>Reap.",
            "Reap.",
        ),
        (
            "## Zed {data-search-exclude}\n\nAsk.\n\n## Crops\n\nReap.",
            '<h2 id="zed">Zed</h2><p>Ask.<h2>Crops</h2><p>Reap.',
            "Reap.",
        ),
        ("<p data-pagefind-ignore>Ask Zed.</p>\n\nReap.", "<p data-pagefind-ignore>Ask Zed.<p>Reap.", "Reap."),
        ("<llm-exclude>Psst.\n\nAsk Zed at noon.</llm-exclude>", "<p hidden>Psst.<p>Ask Zed at noon.", None),
        ("<llm-exclude>Ask :star: Zed.</llm-exclude>", "<p>Ask ⭐ Zed.</p>", None),
    ],
)
def test_a_passage_that_is_marked_against_assistants_stays_out_or_else_its_page(site, marked, shown, left):
    build(site, "pots/index.html", more=shown)
    site.run()
    site.write("docs/pots.md", f"{page('pots', 'Clay')}\n{marked}\n")
    site.run()
    text = field(site, "text").get("pots/index.html")
    assert text is None if left is None else " ".join(text.split()).endswith(left)
    assert "zed" not in str(site.records()).lower() and "```" not in str(site.records())


def test_a_page_in_doubt_stays_out_of_the_build_too(site):
    site.write("mkdocs.yml", "exclude_docs: !ENV HIDDEN\n")
    report = site.report()
    assert (report["documents"], report["in_doubt"]) == (0, 2)
    assert "The index is empty" in report["warnings"][0]["message"]


def test_an_excerpt_of_a_hidden_page_stays_out_of_the_page_that_lists_it(site):
    site.write("docs/plans.md", f"# Big Plans\n\nWe buy the *quarry* in the spring, and nobody may know. {FILLER}\n")
    excerpt = '<h3><a href="../plans/">Big Plans</a></h3><p>We buy the quarry in the spr…</p><p>Lock up.</p>'
    build(site, "pots/index.html", more=excerpt)
    build(site, "plans/index.html")
    site.run()
    site.write("docs/plans.md", HIDING + site.read("docs/plans.md"))
    site.run()
    assert field(site, "text")["pots/index.html"].endswith(f"{FILLER}\n\nLock up.")


def test_an_unreadable_configuration_gains_no_page_and_keeps_no_old_text(site, tmp_path):
    site.run()
    site.write("mkdocs.yml", "exclude_docs: [")
    build(site, "rota.html")
    site.edit("site/pots/index.html", "wind", "rain", add=False)
    site.commit()
    for repo in (site.clone(tmp_path / "clone"), site):
        assert "mkdocs.yml" in repo.run(code=3).stderr
        assert paths(repo) == ["index.html"]


@pytest.mark.parametrize("pattern", ["pots/", "/pots/index.html", "docs/pots.md", "pots.*"])
def test_exclude_matches_the_page_or_its_source(site, pattern):
    add_settings(site, f'exclude = ["{pattern}", "README.md", "docs/unbuilt.md"]')
    site.write("README.md", FILLER)
    site.write("docs/unbuilt.md", FILLER)
    site.run()
    assert paths(site) == ["index.html"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('exclude = ["manual/staff.rst"]', "which built page comes from that is not known"),
        ('exclude = ["site/pots/"]', "without that folder"),
        ('exclude = ["Pots/"]', "was perhaps meant for"),
        ('include = ["handbook/"]', "chooses no built page"),
    ],
)
def test_a_pattern_that_would_miss_in_silence_is_an_error(repo, settings, message):
    repo.write("mdkc.toml", f'built = "site"\n{settings}\n')
    repo.write("manual/staff.rst", "Staff\n=====\n")
    build(repo, *OPEN, "team.html")
    assert message in repo.run(code=2).stderr


def test_include_matches_the_page_or_its_source(site):
    add_settings(site, 'include = ["docs/pots.md", "api/"]')
    build(site, "api/a.html", "other.html")
    site.run()
    assert paths(site) == ["api/a.html", "pots/index.html"]


def test_the_address_comes_from_the_setting_then_the_site_then_canonical_links_then_the_sitemap(site):
    def address(**env):
        site.run(env=env)
        return field(site, "url")["api/a b.html"]

    build(site, "api/a b.html")
    build(site, "pots/index.html", head='<link rel="canonical" href="https://canonical.example/x/pots/">')
    site.write("site/sitemap.xml", "<url><loc>https://map.example/y/pots/</loc></url>", add=False)
    assert address(MDKC_SITE_URL="https://set.example/z") == "https://set.example/z/api/a%20b.html#clay"
    assert address() == f"{HOST}api/a%20b.html#clay"
    site.write("mkdocs.yml", "")
    assert address() == "https://canonical.example/x/api/a%20b.html#clay"
    build(site, "pots/index.html")
    assert address() == "https://map.example/y/api/a%20b.html#clay"
    (site.root / "site/sitemap.xml").unlink()
    assert address() is None and "3 pages with no address" in site.run().stdout


def test_a_page_keeps_the_address_language_and_version_that_its_site_gives_it(repo):
    config = "{url: 'https://kiln.example', presets: ['classic'], i18n: {defaultLocale: 'de', locales: ['de']}}"
    repo.write("docusaurus.config.js", f"export default {config}")
    repo.write("versions.json", '["1.0"]')
    for path in ("docs/pots.md", "versioned_docs/version-1.0/pots.md"):
        repo.write(path, page("pots", "Clay"))
    repo.run()
    names = ("url", "site", "language", "version", "latest")
    from_source = {tuple(record[name] for name in names) for record in repo.records()}
    build(repo, "docs/pots/index.html", "docs/next/pots/index.html", "docs/next/api.html")
    repo.run("--built", "site")
    assert {tuple(record[name] for name in names) for record in repo.records()} > from_source
    assert field(repo, "latest")["docs/next/api.html"] is False


@pytest.mark.parametrize("sign", ["link", "list", "redirect", None])
def test_versions_side_by_side_are_told_apart(repo, sign):
    build(repo, *(f"{version}/{name}.html" for version in ("1.0", "2.0") for name in "abcde"))
    if sign == "link" and os.name == "nt":
        pytest.skip("making a symbolic link takes a privilege")
    if sign == "link":
        (repo.root / "site/latest").symlink_to("1.0")
    elif sign == "list":
        repo.write("site/versions.json", '[{"version": "2.0"}, {"version": "1.0", "aliases": ["latest"]}]', add=False)
    elif sign == "redirect":
        repo.write("site/index.html", '<meta http-equiv="refresh" content="0; url=1.0/">', add=False)
    repo.run("--built", "site")
    assert {(record["version"], record["latest"]) for record in repo.records()} == {("1.0", True), ("2.0", not sign)}


def test_versions_beside_the_pages_with_no_version_are_not_the_latest(repo):
    build(repo, *(f"docs/{folder}{name}.html" for folder in ("", "next/", "archive/1.x/") for name in "abcde"))
    build(repo, *(f"blog/2031/{name}.html" for name in "abcdef"))
    repo.run("--built", "site")
    assert {(one["version"], one["latest"]) for one in repo.records()} == {
        (None, True),
        ("next", False),
        ("1.x", False),
    }


@pytest.mark.parametrize("how", ["in place", "in a shard"])
def test_going_to_the_build_and_back_pays_only_for_new_text(site, model, tmp_path, how):
    site.write("mdkc.toml", "")
    site.write("docs/pots.md", page("Jars", "Clay") + "\n!!! note\n    Dry them *first*.\n")
    build(site, "pots/index.html", more='<div class="admonition"><p>Note</p><p>Dry them first, slowly.</p></div>')
    build(site, "api.html")
    assert site.report(*model.flags)["calls"] == 2
    site.commit()
    clone = site.clone(tmp_path / "clone", "--depth=1")
    flags = ["--shard", "1/1", "--index", "part.jsonl"] if how == "in a shard" else []
    assert clone.report("--built", "site", *flags, *model.flags)["calls"] == 1
    if not flags:
        clone.commit()
        report = clone.clone(tmp_path / "again", "--depth=1").report("--from-source", *model.flags)
        assert (report["documents"], report["calls"], report["pending"]) == (2, 0, 0)


def test_a_reply_may_quote_a_themes_label_and_go_back_to_the_source(site, model):
    build(site, "pots/index.html", more="<p><b>Warning</b></p>")
    model.respond = lambda request: completion(json.dumps(fields_for(request) | {"summary": "A warning."}))
    site.run(*model.flags)
    assert site.report("--from-source", *model.flags)["calls"] == 0


def test_a_reply_that_quotes_what_the_built_page_lacks_is_not_kept(site, model):
    site.write("docs/pots.md", page("pots", "Clay") + "\nAsk Zebedee.\n")
    model.respond = lambda request: completion(json.dumps(fields_for(request) | {"summary": "Zebedee knows."}))
    site.run("--from-source", *model.flags)
    site.run()
    assert field(site, "enriched_by") == {"index.html": "fake", "pots/index.html": "structure"}
