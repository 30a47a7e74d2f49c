"""Versions that a Hugo or Jekyll site keeps in plain folders."""

import random

import pytest

from tests.repository import page as long_page
from tests.sites.placing import HOST, page, placements

PAGES = ("pots", "beds", "seeds", "tools/spade", "tools/rake")
OTHER_PAGES = ("pump", "hose", "timer", "valve", "tank")


def hugo(params, *folders, pages=PAGES):
    texts = {f"content/{folder}/{name}.md": page() for folder in folders for name in pages}
    return {"hugo.toml": f'baseURL = "{HOST}"\n[params]\n{params}\n', "content/about.md": page(), **texts}


def versions(texts, **settings):
    """Each version that some page has, with a star for the latest."""
    places = [place for place in placements(texts, **settings).values() if place.version or not place.latest]
    return " ".join(sorted({f"{place.version}{'*' if place.latest else ''}" for place in places}))


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ('latest = "1.9"', "1.10 1.11 1.9*"),
        ('latestVersion = "v1.10"', "1.10* 1.11 1.9"),
        ("current = 1.9", "1.10 1.11 1.9*"),
        ('versions = ["1.9", "1.10", "1.11-dev"]', "1.10* 1.11 1.9"),
        ('versions = [{version = "1.11"}, {version = "1.10"}]\nversion = "1.10"', "1.10* 1.11 1.9"),
        ('versions = {unstable = "1.11", stable = "1.9"}', "1.10 1.11 1.9*"),
    ],
)
def test_the_latest_version_is_the_one_that_the_site_names(params, expected):
    assert versions(hugo(params, "docs/1.9", "docs/1.10", "docs/1.11")) == expected


def test_a_folder_may_be_named_after_a_branch():
    assert versions(hugo('latest = "v2"', "v1", "v2", "main")) == "main v1 v2*"
    assert versions(hugo('versions = ["v1", "v2"]', "v1", "v2", "stable", "dev")) == "dev stable* v1 v2"


def test_a_jekyll_site_has_them_too():
    texts = {f"{folder}/{name}.md": page() for folder in ("v1.0", "v2.0") for name in PAGES}
    assert versions(texts | {"_config.yml": f"url: {HOST}\ntheme: minima\nlatest_version: v1.0\n"}) == "v1.0* v2.0"


@pytest.mark.parametrize(
    "texts",
    [
        hugo("", "course/1.1", "course/1.2"),
        hugo('version = "3.0"', "course/1.1", "course/1.2"),
        hugo('version = "1.2"', "releases/1.1", "releases/1.2", pages=("_index", "changes")),
        hugo('version = "1.2"', "releases/1.1") | hugo('version = "1.2"', "releases/1.2", pages=OTHER_PAGES),
        hugo('version = "v2"', "java/v1", "go/v2"),
        hugo('latest = "2024"', "blog/2023", "blog/2024"),
    ],
    ids=["unnamed", "another is named", "few pages", "other pages", "no siblings", "years"],
)
def test_other_numbered_folders_are_no_versions(texts):
    assert versions(texts) == ""


def test_an_archive_has_no_latest_version_of_its_own():
    params = 'versions = ["3.0", "4.0"]\narchived_versions = ["1.0", "2.0"]'
    assert versions(hugo(params, "docs/3.0", "docs/4.0", "docs/old/1.0", "docs/old/2.0")) == "1.0 2.0 3.0 4.0*"


def test_each_product_has_its_own_latest_version():
    params = 'latest = "2.0"\ncliLatest = "3.0"'
    assert versions(hugo(params, "1.0", "2.0", "cli/1.0", "cli/3.0")) == "1.0 2.0* 3.0*"
    assert versions(hugo(params, "1.0", "2.0") | hugo(params, "cli/0.1", "cli/3.0", pages=OTHER_PAGES)) == (
        "0.1 1.0 2.0* 3.0*"
    )


def test_the_folders_inside_a_version_are_all_of_that_version():
    folders = [f"docs/{outer}/api/{inner}" for outer in ("v2", "v3") for inner in ("v1", "v2")]
    assert versions(hugo('latest = "v2"', *folders)) == "v2* v3"


def test_settings_come_before_the_names_of_folders():
    texts = hugo('latest = "2.0"', "1.0", "2.0", "3.0")
    tables = [{"docs_dir": "content/2.0", "latest": False}, {"docs_dir": "content/3.0", "version": "three"}]
    assert versions(texts, sites=tables) == "1.0 2.0 three*"


@pytest.mark.parametrize("seed", range(40))
def test_a_page_is_only_ever_behind_a_folder_that_the_site_names(seed):
    chance = random.Random(seed)
    names = ["v1", "v2", "1.0", "1.1", "2.x", "main"]
    params, texts = f'latest = "{(named := chance.choice(names))}"', {}
    for parent in ("docs", "docs/old", "cli"):
        for name in chance.sample(names, chance.randrange(5)):
            texts |= hugo(params, f"{parent}/{name}", pages=chance.sample(PAGES + OTHER_PAGES, chance.randrange(5, 11)))
    places = placements(texts)
    latest = {place.version for place in places.values() if place.version and place.latest}
    assert latest == ({named} if any(not place.latest for place in places.values()) else set())
    assert places == placements(dict(reversed(texts.items())))


def test_a_release_moves_search_and_publishing_to_the_new_version_with_no_call(repo, model, tmp_path):
    for path, text in hugo('latest = "1.0"', "docs/1.0", "docs/2.0").items():
        repo.write(path, long_page(path.rpartition("/")[2], "Care") if path.endswith(".md") else text)
    repo.run(*model.flags)
    repo.commit()
    calls = len(model.requests)
    found = repo.run("search", "pots").stdout
    assert "content/docs/1.0/pots.md" in found and "/2.0/" not in found

    repo.edit("hugo.toml", '"1.0"', '"2.0"')
    assert len(repo.report(*model.flags)["changed"]) == 2 * len(PAGES) and len(model.requests) == calls
    repo.commit()
    repo.clone(tmp_path / "clone").run("--check")
    found = repo.run("search", "pots").stdout
    assert "content/docs/2.0/pots.md" in found and "/1.0/" not in found
    repo.run("publish", tmp_path / "public")
    text = (tmp_path / "public/llms-full.txt").read_text("utf-8")
    assert "/docs/2.0/pots/" in text and "/docs/1.0/" not in text
