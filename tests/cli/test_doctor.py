"""`doctor` explains what is indexed and what is not."""

import json

import pytest

from tests.repository import FILLER, page

HOST = "https://garden.example/g/"


@pytest.fixture
def site(repo):
    repo.write("mkdocs.yml", f"site_url: {HOST}\ndraft_docs: plan.md\nnav: [index.md, api.md]\n")
    repo.write("docs/index.md", page("Home", "Pots", "Beds"))
    repo.write("docs/plan.md", page("Plan", "One"))
    repo.write("NOTES.md", page("Notes", "One"))
    return repo


def doctor(repo, *arguments, code=0):
    return json.loads(repo.run("doctor", "--json", *arguments, code=code).stdout)


def reasons(findings):
    return {finding["path"]: finding["reason"] for finding in findings}


def test_each_site_and_each_file_left_out_is_explained_and_nothing_is_written(site):
    site.write("book/book.toml", "")
    site.write("book/src/a.md", FILLER)
    site.write("docs/old.md", FILLER)
    found = doctor(site, code=0)
    assert [(one["name"], one["url"], one["pages"]) for one in found["sites"]] == [
        ("mkdocs", HOST, 2),
        ("book", None, 1),
    ]
    left_out = reasons(found["left_out"])
    assert "`draft_docs`" in left_out["docs/plan.md"] and "outside every site" in left_out["NOTES.md"]
    assert list(reasons(found["without_address"])) == ["book/src/a.md"]
    assert "`exclude`" in site.run("doctor", env={"MDKC_EXCLUDE": "old.md"}).stdout
    assert not (site.root / ".mdkc").exists() and not (site.root / ".git/mdkc").exists()


def test_show_gives_the_reason_for_a_file_that_is_left_out(site):
    site.run()
    assert "docs/plan.md: not in the index: `draft_docs`" in site.run("show", "docs/plan.md", code=2).stderr


def test_pages_that_cannot_be_read_are_counted(site):
    for path in ("docs/a.rst", "docs/b.ipynb", "src/other.rst"):
        site.write(path, "x")
    site.write(".gitignore", "made/\n")
    site.write("docs/made/c.md", "x", add=False)
    site.write("docs/d.md", "x", add=False)
    assert set(reasons(doctor(site)["not_read"])) == {
        "docs/b.ipynb",
        "docs/made/c.md",
        "docs/d.md",
        "docs/api",
    }


def test_broken_links_and_template_syntax_are_listed_but_not_from_code(site):
    good = "[a](index.md#pots) [b](#own) [c](https://x.example/a.md) `[d](code.md) {{ e }}` [f](../g/)"
    site.write(
        "docs/links.md",
        f"# Links\n\n{good} [g](gone.md) [h](index.md#urns) [i][r]\n\n## Own\n\n{FILLER}\n\n[r]: plan.md\n",
    )
    site.write("docs/values.md", "# Values\n\nVersion {{ release }}.\n")
    found = doctor(site)
    assert {finding["detail"] for finding in found["broken_links"]} == {"gone.md", "index.md#urns", "plan.md"}
    assert [finding["detail"] for finding in found["template_syntax"]] == ["{{ release }}"]


def test_links_are_checked_against_a_built_site(site):
    site.write("docs/a b.md", page("A", "One"))
    site.write("out/index.html", "<h2 id=pots>Pots</h2><h2 id='borders'>", add=False)
    site.write("out/api/index.html", "<h1>API</h1>", add=False)
    site.write("out/moved/index.html", '<meta http-equiv="refresh" content="0; url=/">', add=False)
    built = doctor(site, "--built", "out", code=1)["built"]
    assert [finding["detail"] for finding in built["missing"]] == [HOST + "a%20b/#one", HOST + "#beds"]
    assert list(reasons(built["without_record"])) == ["api/index.html"]

    site.edit("out/index.html", "borders", "beds", add=False)
    site.write("out/a b/index.html", '<a name="one">', add=False)
    assert "Checked 3 links" in site.run("doctor", "--built", "out").stdout
    assert "holds no HTML files" in site.run("doctor", "--built", "nowhere", code=2).stderr


def test_an_unreadable_configuration_is_named(site):
    site.write("mkdocs.yml", "a: [")
    assert list(reasons(doctor(site, code=3)["problems"])) == ["mkdocs.yml"]


def test_a_latest_version_that_the_build_copies_waits_for_include(repo):
    options = "{docs: {includeCurrentVersion: false}}"
    repo.write("docusaurus.config.js", f"export default {{url: '{HOST}', presets: [['classic', {options}]]}}")
    repo.write("versions.json", '["2", "1"]')
    for folder in ("docs", "versioned_docs/version-1"):
        repo.write(f"{folder}/pots.md", page("Pots", "Clay"))
    assert "its build may copy them" in reasons(doctor(repo)["left_out"])["docs/pots.md"]
    repo.run(env={"MDKC_INCLUDE": "docs/,versioned_docs/"})
    assert [(record["version"], record["latest"]) for record in repo.records()] == [("2", True), ("1", False)]
