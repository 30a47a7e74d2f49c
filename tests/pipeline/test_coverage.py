"""A run from source says what it lacks, and which of its addresses are a guess."""

import json

import pytest

from tests.repository import FILLER, page

HOST = "https://garden.example/"


@pytest.fixture
def site(repo):
    repo.write("mkdocs.yml", f"site_url: {HOST}\n")
    repo.write("docs/index.md", page("Home", "Pots"))
    return repo


def coverage(repo):
    found = repo.report()["coverage"]
    return found["whole"], found["partial"], found["missing"]


def test_a_site_that_is_whole_is_not_remarked_on(site):
    site.write("docs/example.md", f"# Example\n\n{FILLER}\n\n```md\n::: garden.water\n```\n\n::: aside\nDig.\n:::\n")
    assert "built" not in site.run().stdout
    assert coverage(site) == (2, {}, {})


def test_pages_are_counted_by_cause_in_a_fresh_clone_too(site, tmp_path):
    site.write("docs/api.md", page("API", "Watering") + "\n::: garden.water\n")
    site.write("docs/rest.md", "---\nopenapi: GET /pots\n---\n")
    site.write("docs/prices.mdx", page("Prices", "Pots") + "\n<PriceTable />\n\n<Spacer />\n")
    site.write("docs/icons.mdx", page("Icons", "Pots") + "\n<Spacer />\n")
    site.write("docs/plot.ipynb", "{}")
    site.write("docs/secret.md", "---\ndraft: true\n---\n::: garden.secret\n")
    assert "2 of 6 pages whole, 2 partial (" in site.run().stdout
    site.commit()
    expected = 2, {"docstrings": 1, "components or templates": 1}, {"OpenAPI": 1, "notebooks": 1}
    assert coverage(site) == coverage(site.clone(tmp_path / "fresh")) == expected


def test_a_manual_in_another_format_is_missed_and_the_hook_keeps_quiet(repo):
    repo.write("README.md", page("Garden", "Pots"))
    for path in ("docs/conf.py", "docs/index.rst", "docs/pots.rst", "docs/_templates/class.rst", "CHANGES.rst"):
        repo.write(path, "project = 'Garden'\n")
    assert "built" not in repo.run("hook").stdout
    said = repo.run().stdout
    assert "Sphinx (docs/conf.py)" in said and "--built" in said
    assert "0 of 2 pages whole, 2 missing (reStructuredText)" in said
    repo.run(env={"MDKC_SITE_URL": HOST})
    assert {record["url"] for record in repo.records()} == {None}


def test_a_plugin_that_adds_pages_is_named(site):
    site.write("mkdocs.yml", f"site_url: {HOST}\nplugins: [api-autonav]\n")
    assert "The build adds more pages (docstrings)" in site.run().stdout


def test_a_guess_is_said_until_a_template_confirms_it(repo):
    repo.write("eleventy.config.js", "")
    repo.write("examples/blog/gatsby-config.js", "")
    repo.write("guide/pots.md", page("Pots", "Clay"))
    repo.write("mdkc.toml", f'site_url = "{HOST}"\n')
    for said in (repo.run().stdout, repo.run("doctor").stdout):
        assert f"a guess, so check {HOST}guide/pots " in said and "Eleventy" in said and "Gatsby" not in said
    assert "guess" not in repo.run(env={"MDKC_URL_TEMPLATE": "{site_url}/{route}"}).stdout


@pytest.mark.parametrize("name", ["garden.water", "garden"])
def test_doctor_fails_under_a_share_of_whole_pages(site, name):
    site.write("docs/api.md", f"::: {name}\n")
    site.run("doctor", "--fail-under", "50")
    assert "50.0% of the pages are whole" in site.run("doctor", "--fail-under", "51", code=1).stdout


def test_against_a_build_its_own_pages_and_words_are_the_measure(site, tmp_path):
    pytest.importorskip("selectolax")
    site.write("docs/api.md", f"# API\n\n{FILLER}\n")
    site.write("docs/staff.md", f"---\nmdkc: false\n---\n# Staff\n\n{FILLER}\n")
    more = " ".join(f"hose{number}" for number in range(100))
    for route, text in {"": "", "api": more, "made": more, "staff": more}.items():
        (tmp_path / "site" / route).mkdir(parents=True)
        html = f'<nav>{more}</nav><main><h1 id="{route or "home"}">Home</h1><p id="pots">{FILLER} {text}</p></main>'
        (tmp_path / "site" / route / "index.html").write_text(html)
    command = "doctor", "--json", "--built", str(tmp_path / "site"), "--fail-under"
    found = json.loads(site.run(*command, "33").stdout)["built_coverage"]
    lacking = [[finding["path"] for finding in found[kind]] for kind in ("partial", "missing")]
    assert (found["whole"], lacking) == (1, [["api/index.html"], ["made/index.html"]])
    site.run(*command, "34", code=1)
