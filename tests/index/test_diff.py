import io
import json

import pytest

from mdkc_action.index import reader
from mdkc_action.index.diff import diff_indexes
from mdkc_action.index.snapshot import Snapshot, open_revision
from mdkc_action.pipeline.plan import Options
from mdkc_action.update import update
from mdkc_action.workspace import open_workspace
from tests.pipeline.rebuilding import rebuilt
from tests.repository import Repo, page

INDEX = ".mdkc/chunks"


def follow(store, diffs):
    """Apply a feed, as a consumer that knows only its JSON does."""
    stream = io.BytesIO()
    for diff in diffs:
        diff.write_feed(stream)
    for change in map(json.loads, stream.getvalue().split(b"\n")[:-1]):
        held = store.pop(change["chunk_id"], None)
        if change["op"] == "delete":
            assert held
            continue
        store[change["chunk_id"]] = record = change["record"]
        assert record != held
        assert (change["op"] == "update") == bool(held and held["embed_text"] == record["embed_text"])


@pytest.mark.parametrize("latest", [31, pytest.param(301, marks=pytest.mark.release)])
def test_over_real_history_the_feed_gives_the_new_index_and_each_tenth_equals_a_rebuild(laravel, tmp_path, latest):
    repo = Repo(laravel).clone(tmp_path / "docs")
    workspace = open_workspace(repo.root)
    store, files, expected = {}, {}, {}
    previous = repo.git("hash-object", "-w", "-t", "tree", "--stdin", input="").strip()
    commits = repo.git("rev-list", "--reverse", "--first-parent", "HEAD").split()[-latest:]
    assert len(commits) == latest
    for number, commit in enumerate(commits):
        repo.git("checkout", "-q", commit)
        assert not update(open_workspace(repo.root), Options()).problems
        with open_revision(workspace.repository, previous, INDEX) as old:
            follow(store, diff_indexes(old, Snapshot(workspace.store())))

        before, files = files, repo.index_files()
        if number % 10 == 0:
            assert files == rebuilt(repo, tmp_path / commit), commit
        expected = {
            name: expected[name] if before.get(name) == data else list(map(json.loads, data.split(b"\n")[:-1]))
            for name, data in files.items()
        }
        assert store == {record["chunk_id"]: record for records in expected.values() for record in records}, commit

        aside = {"GIT_INDEX_FILE": str(tmp_path / "staging")}
        repo.git("add", "-A", INDEX, env=aside)
        previous = repo.git("write-tree", env=aside).strip()
    assert len(files) == 98


def test_unchanged_documents_are_neither_fetched_nor_parsed(repo, monkeypatch):
    for name in "abc":
        repo.write(f"{name}.md", page(name, "Soil"))
    repo.run()
    repo.commit()
    repo.edit("b.md", "about Soil", "about sand")
    repo.run()
    for name in "ac":  # git could not give these if it were asked
        blob = repo.git("rev-parse", f"HEAD:{INDEX}/{name}.md.jsonl").strip()
        (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    parsed, parse = [], reader.parse_document
    monkeypatch.setattr(reader, "parse_document", lambda *given: parsed.append(given[1]) or parse(*given))
    workspace = open_workspace(repo.root)
    with open_revision(workspace.repository, "HEAD", INDEX) as old:
        assert [diff.path for diff in diff_indexes(old, Snapshot(workspace.store()))] == ["b.md"]
    assert parsed == ["b.md", "b.md"]


def test_after_a_repair_every_record_of_the_document_is_sent(repo):
    repo.write("a.md", page("A", "Soil", "Water"))
    repo.run()
    soil, water = repo.records()
    repo.write(f"{INDEX}/a.md.jsonl", "<<<<<<< ours\n" + repo.read(f"{INDEX}/a.md.jsonl"))
    repo.commit()
    repo.write("a.md", page("A", "Soil"))
    repo.run()
    workspace = open_workspace(repo.root)
    with open_revision(workspace.repository, "HEAD", INDEX) as old:
        (diff,) = diff_indexes(old, Snapshot(workspace.store()), old_may_be_damaged=True)
    changes = [(change["op"], change["chunk_id"]) for change in diff.changes()]
    assert changes == [("upsert", soil["chunk_id"]), ("delete", water["chunk_id"])]
