import json

import pytest

from tests.repository import page

LAYOUTS = pytest.mark.parametrize(
    ("index", "file"), [(".mdkc/chunks", ".mdkc/chunks/a.md.jsonl"), ("i.jsonl", "i.jsonl")]
)
DAMAGE = {
    "cut in a line": lambda text: text[:-40],
    "cut at a line": lambda text: text[: text.index("\n") + 1],
    "first line lost": lambda text: text[text.index("\n") + 1 :],
    "union merge": lambda text: text + text,
    "conflict": lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> other\n",
    "junk in the middle": lambda text: text.replace("\n", "\njunk\n", 1),
}


def test_check_lists_what_is_stale_and_writes_nothing(repo, model):
    for name in ("edited.md", "gone.md", "same.md"):
        repo.write(name, page(name, "One"))
    repo.run()
    repo.commit()
    clone = repo.clone(repo.root.parent / "clone")
    clone.run("--check")
    clone.edit("edited.md", "wind", "rain")
    clone.git("rm", "-q", "gone.md")
    clone.write("new.md", page("New", "One"))
    before = {file: file.read_bytes() for file in clone.root.rglob("*") if file.is_file()}
    assert clone.run("--check", *model.flags, code=1).stdout.splitlines()[:3] == [
        "edited.md: changed since it was indexed",
        "gone.md: no longer a document",
        "new.md: not in the index",
    ]
    assert {file: file.read_bytes() for file in clone.root.rglob("*") if file.is_file()} == before
    assert model.requests == []


def test_settings_that_shape_records_make_them_stale_and_the_model_does_not(repo):
    repo.write("a.md", page("A", "One"))
    repo.run()
    repo.write("mdkc.toml", 'model = "any"\nconcurrency = 2\nmax_chars = 1500\n')
    repo.run("--check")
    assert "a.md: 1 chunk not enriched" in repo.run("--check", "--require-enriched", code=1).stdout
    repo.write("mdkc.toml", "max_chars = 900\n")
    assert "other settings" in repo.run("--check", code=1).stdout


@LAYOUTS
@pytest.mark.parametrize("damage", DAMAGE)
def test_readers_refuse_a_damaged_index_by_name_and_a_run_repairs_it(repo, index, file, damage):
    repo.write("mdkc.toml", f'index = "{index}"\n')
    repo.write("a.md", page("A", "One", "Two", "Three"))
    repo.run()
    whole = repo.read(file)
    repo.write(file, DAMAGE[damage](whole), add=False)
    assert file in repo.run("--check", code=1).stdout
    result = repo.run("export", code=1)
    assert result.stderr.startswith(f"{file}: ") and result.stdout == ""
    repo.run()
    assert repo.read(file) == whole


@LAYOUTS
def test_an_index_saved_with_a_bom_and_crlf_reads_as_the_clean_one(repo, index, file):
    repo.write("mdkc.toml", f'index = "{index}"\n')
    repo.write("a.md", page("A", "One", "Two\u2028Three"))
    repo.run()
    clean = repo.run("export").stdout
    repo.write(file, "\ufeff" + repo.read(file).replace("\n", "\r\n"), add=False)
    repo.run("--check")
    assert repo.run("export").stdout == clean


@LAYOUTS
def test_a_newer_format_is_refused_and_never_overwritten(repo, index, file):
    repo.write("mdkc.toml", f'index = "{index}"\n')
    repo.write("a.md", page("A", "One"))
    repo.write(file, newer := '{"format":4,"chunk_id":"1","other":true}\n')
    for arguments in ([], ["--all"], ["--check"], ["export"]):
        assert "Upgrade mdkc-index" in repo.run(*arguments, code=2).stderr
    assert repo.read(file) == newer


@pytest.mark.parametrize(("step", "kept"), [(1, True), (-1, False)])
def test_a_newer_chunkers_records_are_left_alone_until_their_source_changes(repo, model, step, kept):
    repo.write("a.md", page("A", "One"))
    repo.run()
    (record,) = repo.records()
    other = record | {"chunker": record["chunker"] + step, "fingerprint": "other"}
    repo.write(".mdkc/chunks/a.md.jsonl", json.dumps(other) + "\n")
    repo.run("--all", *model.flags)
    assert (repo.records() == [other]) is kept
    repo.edit("a.md", "wind", "rain")
    repo.run()
    assert repo.records()[0]["chunker"] == record["chunker"]
