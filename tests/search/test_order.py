"""What decides the order beside the words: titles, signatures, boosts, weights and near-copies."""

import pytest

from mdkc_action import api
from tests.repository import FILLER


def test_a_pages_title_beats_a_subsection_of_that_name(docs):
    docs.write("legacy.md", "# Legacy\n\n## `useKiln`\n\n`useKiln` is gone, so drop `useKiln`.\n")
    docs.write("own.md", f"---\ntitle: useKiln\n---\n\n{FILLER * 3}\n")
    assert docs.paths("useKiln") == ["own", "legacy"]


def test_a_guide_beats_a_bare_signature_for_a_question_but_not_for_its_name(docs):
    docs.add(guide=f"To schedule a firing with cron, pass five fields. {FILLER}")
    entry = "# Schedules\n\n## `cron_schedule`\n\n**Methods:**\n\n```python\ncron_schedule(firing) -> str\n```\n"
    docs.write("api.md", entry)
    assert docs.paths("schedule a firing with cron") == ["guide", "api"]
    assert docs.paths("cron_schedule")[0] == docs.paths("what cron_schedule gives for a firing")[0] == "api"
    docs.write("api.md", f"{entry}\nIt gives the next time as text.\n")
    assert docs.paths("schedule a firing with cron") == ["api", "guide"]


@pytest.mark.parametrize(("text", "first"), [("**Methods:**", "guide"), ("It starts firings.", "api")])
def test_a_guide_beats_a_class_that_has_only_a_label_above_its_members(docs, text, first):
    docs.add(guide=f"To schedule a firing with cron, pass five fields. {FILLER}")
    member = "### `valid_zone`\n\n```python\nvalid_zone(name) -> str\n```\n"
    docs.write("api.md", f"# Schedules\n\n## `CronSchedule`\n\n{text}\n\n{member}")
    assert docs.paths("schedule a firing with cron")[0] == first
    assert docs.paths("CronSchedule")[0] == "api"


@pytest.mark.parametrize(("boost", "first"), [("1", "b"), ("10", "a"), ("high", "b"), ("-3", "b"), ("[2]", "b")])
def test_a_pages_boost_counts(docs, boost, first):
    docs.add(b="Compost, and compost.")
    docs.write("a.md", f"---\nsearch:\n  boost: {boost}\n---\n# Guide\n\nCompost. {FILLER}\n")
    assert docs.paths("compost")[0] == first


def test_a_setting_weighs_paths_and_its_last_pattern_decides(docs):
    docs.add(guide="Compost.", **{"blog/new": "Compost, compost.", "blog/old": "Compost, compost, compost."})
    assert docs.paths("compost") == ["blog/old", "blog/new", "guide"]
    assert docs.paths("compost", path_weights={"blog/": 0.2, "new.md": 1}) == ["blog/new", "guide", "blog/old"]
    with pytest.raises(api.MdkcError, match="0 or more"):
        docs.search("compost", path_weights={"blog/": -1})


@pytest.mark.parametrize("language", ["en", "pl", "da"])
def test_stroked_letters_fold_as_accents_do(docs, language):
    (docs.root / "mdkc.toml").write_text(f'[[sites]]\ndocs_dir = "."\nlanguage = "{language}"\n')
    docs.add(stroked="Łódź, smørrebrød, Đakovo, Straße.", plain="Wroclaw.")
    for typed, written in {
        "lodz": "Łódź",
        "smorrebrod": "smørrebrød",
        "dakovo": "Đakovo",
        "strasse": "Straße",
        "Wrocław": "Wroclaw",
    }.items():
        [hit] = docs.search(typed)
        assert (hit.corrections, [hit.snippet[start:end] for start, end in hit.highlights]) == ({}, [written])


def write_in_each(docs, folders, name="upsert.md"):
    for folder in folders:
        text = f"# Writes\n\n{FILLER}\n\n## Upsert\n\nInsert a row, or update it. {FILLER}\n"
        docs.write(f"sql/{folder}/{name}", text)


@pytest.mark.parametrize("name", ["upsert.md", "upsert/index.md"])
def test_near_copies_in_sibling_folders_are_one_result(docs, name):
    write_in_each(docs, ["mysql", "postgres", "sqlite"], name)
    docs.write(f"sql/oracle/{name}", "# Writes\n\n## Upsert\n\nThere is no such statement, so merge a row by hand.\n")
    results = docs.search("update a row")
    assert [(hit.record["path"].split("/")[1], hit.also_in()) for hit in results] == [
        ("mysql", ["postgres/", "sqlite/"]),
        ("oracle", []),
    ]
    assert docs.paths("update a row in SQLite")[0].startswith("sql/sqlite/")
    assert docs.paths("update a row", paths=["postgres/"])[0].startswith("sql/postgres/")


def test_of_version_folders_the_newest_release_that_has_the_words_is_shown(docs):
    write_in_each(docs, ["next", "v1.9.x", "v1.10.x"])
    assert docs.paths("update a row") == ["sql/v1.10.x/upsert"]
    assert docs.paths("update a row in 1.9")[0] == "sql/v1.9.x/upsert"
    docs.write("sql/next/upsert.md", (docs.root / "sql/next/upsert.md").read_text() + "Or merge.\n")
    assert docs.paths("merge a row") == ["sql/next/upsert"]


def test_versions_are_told_from_the_other_folders_that_copies_differ_in(docs):
    write_in_each(docs, ["next/mysql", "next/sqlite", "v2/mysql", "v2/sqlite"])
    assert docs.paths("update a row")[0] == "sql/v2/mysql/upsert"


def test_an_exact_search_folds_only_copies_whose_lines_are_the_same(docs):
    for folder, port in {"mariadb": 3306, "mysql": 3306, "postgres": 5432}.items():
        docs.write(f"{folder}/connect.md", f"# Connect\n\n{FILLER}\n\nport = {port}\n")
    found = [(hit.lines, hit.also_in()) for hit in docs.search(r"port = \d+", regex=True)]
    assert found == [(("port = 3306",), ["mysql/"]), (("port = 5432",), [])]
