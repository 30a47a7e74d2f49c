import json
import os
import sys

import pytest

from tests.repository import FILLER, Repo, page


@pytest.fixture
def garden(repo):
    repo.write("mdkc.toml", 'site_url = "https://example.com/"\n')
    repo.write("docs/garden.md", page("Garden", "Soil", "Roses", "Tools"))
    repo.run()
    return repo


def test_a_result_shows_place_section_link_and_snippet(garden):
    record = garden.records()[1]
    assert garden.run("search", "about", "my", "rose").stdout.split("\n")[:3] == [
        "1.  docs/garden.md:7  Garden > Roses",
        f"    {record['url']}",
        f"    All about «Roses» in Garden. {FILLER}",
    ]


def test_json_holds_whole_records_best_first(garden):
    hits = json.loads(garden.run("search", "roses trays", "--json", "-k", "2", "--path", "docs/").stdout)
    assert len(hits) == 2
    assert hits[0].items() >= garden.records()[1].items()
    assert hits[0]["score"] > hits[1]["score"]


def test_no_result_is_not_an_error(garden):
    result = garden.run("search", "--", "--zebra")
    assert (result.stdout, result.stderr) == ("", 'No page has "zebra".\nNothing was found.\n')
    assert garden.run("search", "zebra", "--json").stdout == "[]\n"


def test_searching_leaves_the_working_tree_alone(garden):
    garden.commit()
    garden.run("search", "roses")
    assert garden.git("status", "--porcelain", "--ignored") == ""


def test_a_downloaded_artifact_needs_no_repository(garden, tmp_path):
    garden.run("export", "-o", str(tmp_path / "downloads/artifact/chunks.jsonl"))
    elsewhere = Repo(tmp_path / "downloads")
    assert "docs/garden.md:7" in elsewhere.run("search", "roses", "--index", "artifact/chunks.jsonl").stdout
    assert "give --index its .jsonl file" in elsewhere.run("search", "roses", "--index", "artifact", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "The query is empty"),
        (["roses", "-k", "0"], "-k"),
        (["roses", "--mode", "dense"], "hybrid"),
        (["roses", "--fusion", "ranks"], "goes with --mode hybrid"),
        (["roses", "--index", "nowhere"], "no index here"),
    ],
)
def test_bad_usage_is_explained(garden, arguments, message):
    assert message in garden.run("search", *arguments, code=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_our_bold_and_none_of_a_documents_codes(repo):
    import pty
    import subprocess

    repo.write("a.md", f"# Title\n\nRoses \x1b[2J \x9b2J are red. {FILLER}\n")
    repo.run()
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-m", "mdkc_action", "search", "roses"], cwd=repo.root, stdout=theirs, check=True)
    os.close(theirs)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    assert "\x1b[1mRoses\x1b[0m" in shown
    assert shown.count("\x1b") == 2
    assert "\x9b" not in shown
