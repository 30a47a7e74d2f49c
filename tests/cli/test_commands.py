import json

import pytest
from pydantic import TypeAdapter

from mdkc_action import __version__
from mdkc_action.cli.app import COMMANDS
from mdkc_action.index.record import Record
from tests.repository import Repo, page


@pytest.fixture
def indexed(repo, model):
    repo.write("docs/a.md", page("A", "One", "One") + "\n\x1b[2J\n")
    repo.write("docs.md", page("B", "One"))
    repo.run("--merge-keys", *model.flags)
    return repo


def test_version(repo):
    assert repo.run("--version").stdout == f"mdkc-index {__version__}\n"


def test_help_lists_every_command(repo):
    listed = repo.run("--help").stdout.partition("Commands:")[2]
    assert [line.split()[0] for line in listed.splitlines() if line[:3].strip()] == list(COMMANDS)


def test_export_is_the_single_file_layout(indexed):
    indexed.run("--merge-keys", "--index", "single.jsonl")
    indexed.run("export", "-o", "out/export.jsonl")
    assert indexed.run("export").stdout == indexed.read("single.jsonl") == indexed.read("out/export.jsonl")
    assert indexed.run("--index", "single.jsonl", "export").stdout == indexed.read("single.jsonl")


def test_records_have_the_schemas_fields_in_its_order(indexed):
    schema = json.loads(indexed.run("schema").stdout)
    assert "SHA-256" in schema["properties"]["chunk_id"]["description"]
    for record in indexed.records():
        assert list(record) == list(schema["properties"]) == schema["required"]
        assert TypeAdapter(Record).validate_python(record, strict=True) == record


def test_show_takes_a_path_from_here_or_from_the_root(indexed):
    shown = indexed.run("show", "docs/a.md").stdout
    assert "docs/a.md:1-5  A > One" in shown and "How are trays turned?" in shown and "\x1b" not in shown
    assert Repo(indexed.root / "docs").run("show", "./a.md").stdout == shown
    assert "Did you mean docs/a.md?" in indexed.run("show", "doc/a.md", code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export"], "no index here"),
        (["-C", "absent"], "no such folder"),
        (["--re-enrich"], "needs a model"),
        (["--require-enriched"], "goes with --check"),
        (["--shard", "0/2"], "such as 2/3"),
        (["--concurrency", "0"], "--concurrency: should be"),
        (["--check", "export"], "Only -C and settings"),
        (["exprot"], "export"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(repo, arguments, message):
    repo.write("a.md", page("A", "One"))
    assert message in repo.run(*arguments, code=2).stderr
    assert not (repo.root / ".mdkc").exists()


def test_every_relative_path_starts_in_the_folder_of_dash_c(indexed, tmp_path):
    outside = Repo(tmp_path)
    outside.run("export", "-C", "repo/docs", "-o", "old.jsonl")
    assert (indexed.root / "docs/old.jsonl").is_file()
    assert outside.run("-C", "repo/docs", "diff", "old.jsonl", "--stat").stdout == "No changes\n"
    assert "docs/a.md:1-5" in outside.run("-C", "repo", "show", "-C", "docs", "--index", "old.jsonl", "a.md").stdout


def test_a_message_keeps_its_slashes_wherever_it_is_run(repo):
    assert "http://localhost:11434/v1" in Repo("/").run("-C", repo.root, "--base-url", "nowhere", code=2).stderr


def test_a_reader_that_stops_early_causes_no_noise(repo):
    repo.write("a.md", page("A", *map(str, range(400))))
    repo.run()
    assert repo.shell("sh", "-c", "mdkc-index export | head -c 1; mdkc-index show a.md | head -c 1").stderr == ""


def test_a_hooks_everyday_work_loads_no_slow_library(repo):
    repo.write("mdkc.toml", "max_chars = 1200\n")
    repo.write("a.md", page("A", "One"))
    repo.run()
    repo.edit("a.md", "wind", "rain")
    for is_parsed in (True, False):
        imports = repo.shell("mdkc-index", "hook", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
        assert not {"git", "mistune", "openai", "pydantic", "rich", "typer", "yaml"}.intersection(imports)
        assert ("mdkc_action.chunking.split" in imports) == is_parsed


def test_one_page_does_not_crowd_out_the_warnings_of_the_others(repo):
    for name, missing in (("a", 30), ("b", 1)):
        repo.write(f"{name}.md", page(name, "Soil") + "".join(f"\n{{{{#include {n}.md}}}}\n" for n in range(missing)))
    lines = repo.run().stderr.splitlines()
    assert [line.partition(":")[0] for line in lines] == ["a.md", "a.md", "a.md", "b.md", "Warnings not shown"]
    assert "27" in lines[-1]
    assert len(repo.report("--all")["warnings"]) == 31
