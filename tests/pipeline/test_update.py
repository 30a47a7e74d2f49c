import os
import random
import subprocess
import sys
import time

import pytest

from mdkc_action.cache.state import LocalState
from mdkc_action.chunking import split
from mdkc_action.errors import MdkcError
from mdkc_action.pipeline import origin
from mdkc_action.pipeline.plan import Options
from mdkc_action.update import update
from mdkc_action.workspace import open_workspace
from tests.pipeline.rebuilding import rebuilt
from tests.repository import FILLER, Repo, page

LAYOUTS = pytest.mark.parametrize("index", [".mdkc/chunks", "index.jsonl"])


def exported(repo, *flags):
    return repo.run("export", *flags).stdout


def paths(repo, index=".mdkc/chunks"):
    return sorted({record["path"] for record in repo.records(index)})


@pytest.fixture
def parsed(monkeypatch):
    """The path of each document that this process parses."""
    paths, real = [], split.split_document
    monkeypatch.setattr(split, "split_document", lambda path, *rest: paths.append(path) or real(path, *rest))
    return paths


@pytest.mark.parametrize(("room", "parses"), [(10_000, 1), (10, 4)])
def test_a_page_is_parsed_once_a_run_while_there_is_room_to_hold_it(repo, model, parsed, monkeypatch, room, parses):
    monkeypatch.setattr(origin, "_HELD_CHARS", room)
    repo.write("a.md", page("A", "One", "Two"))
    report = update(open_workspace(repo.root, {"model": "fake", "base_url": model.url}), Options())
    assert (report.enriched, report.pending, len(parsed)) == (2, 0, parses)


def test_an_index_file_of_the_same_size_is_noticed_by_its_timestamp(repo):
    repo.write("a.md", page("A", "One", "Two"))
    repo.run()
    file = repo.root / ".mdkc/chunks/a.md.jsonl"
    whole, stat = file.read_bytes(), file.stat()
    time.sleep(0.02)  # past the tick of the file system's clock
    file.write_bytes(whole.replace(b'"position_index":1', b'"position_index":7'))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert repo.report()["changed"] == ["a.md"] and file.read_bytes() == whole


def test_a_run_says_when_it_waits_for_another(repo):
    repo.write("a.md", page("A", "One"))
    with LocalState(repo.root / ".git/mdkc") as state, state.lock("index"):
        run = subprocess.Popen([sys.executable, "-m", "mdkc_action"], cwd=repo.root, stderr=subprocess.PIPE, text=True)
        assert run.stderr.readline().startswith("Waiting for another mdkc-index") and not repo.records()
    assert run.communicate()[1] == "" and len(repo.records()) == 1


def test_first_run_writes_a_file_for_each_document(repo):
    repo.write("docs/a.md", page("Ash", "One", "Two"))
    repo.write("B.MD", page("B", "One"))
    assert repo.run().stdout.startswith("2 documents changed: 3 chunks in ")
    assert list(repo.index_files()) == ["B.MD.jsonl", "docs/a.md.jsonl"]
    first, second = repo.records()[1:]
    assert first["source_blob"] == repo.git("rev-parse", ":docs/a.md").strip()
    assert (first["section_title"], first["title"], first["summary"]) == ("Ash > One", "One", "All about One in Ash.")
    assert (first["previous_chunk_id"], first["next_chunk_id"]) == (None, second["chunk_id"])
    assert (second["previous_chunk_id"], second["next_chunk_id"]) == (first["chunk_id"], None)


def test_unaffected_documents_are_neither_parsed_nor_rewritten(repo, parsed):
    for name in "abc":
        repo.write(f"{name}.md", page(name, "One"))
    repo.run()
    before = {file.name: file.stat().st_mtime_ns for file in (repo.root / ".mdkc/chunks").iterdir()}
    repo.edit("b.md", "wind", "rain", add=False)
    parsed.clear()
    assert update(open_workspace(repo.root), Options()).changed == parsed == ["b.md"]
    after = {file.name: file.stat().st_mtime_ns for file in (repo.root / ".mdkc/chunks").iterdir()}
    assert [name for name in after if after[name] != before[name]] == ["b.md.jsonl"]


@LAYOUTS
def test_a_run_that_changes_nothing_writes_nothing(repo, index):
    repo.write("a.md", page("A", "One"))
    repo.run("--index", index)
    stats = lambda: {f: f.stat().st_mtime_ns for f in repo.root.rglob("*") if ".git" not in f.parts}  # noqa: E731
    before = stats()
    assert repo.report("--index", index)["changed"] == repo.report("--all", "--index", index)["changed"] == []
    assert stats() == before


def test_chunk_id_survives_edits_and_content_hash_follows_them(repo):
    repo.write("a.md", page("A", "One", "Two"))
    repo.run()
    one, two = repo.records()
    repo.write("a.md", page("A", "New", "One", "Two").replace("about Two", "regarding Two"))
    repo.run()
    _, _, later = repo.records()
    assert later["chunk_id"] == two["chunk_id"] != one["chunk_id"]
    assert later["content_hash"] != two["content_hash"]


@LAYOUTS
@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_changes_equals_a_rebuild(repo, tmp_path, index, seed):
    rng = random.Random(seed)
    names = ["a.md", "b.mdx", "d/a.md", "d/e/f.markdown", "d.md", "Ünï 文/c.MD"]
    flags = {}
    for step in range(25):
        present = [name for name in names if (repo.root / name).exists()]
        action, name = (
            rng.choice(["write", "write", "empty", "delete", "rename", "settings", "commit"]),
            rng.choice(names),
        )
        if action in ("write", "empty"):
            sections = rng.choices(["One", "Two", "Three"], k=rng.randint(1, 4))
            repo.write(name, page("T", *sections) * (action == "write"), add=rng.random() < 0.7)
        elif action == "delete" and present:
            (repo.root / rng.choice(present)).unlink()
        elif action == "rename" and present:
            (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
            (repo.root / rng.choice(present)).replace(repo.root / name)
        elif action == "settings":
            flags = {"max_chars": rng.choice([120, 1500]), "merge_keys": rng.random() < 0.5}
        else:
            repo.commit()
        update(open_workspace(repo.root, {"index": index, **flags}), Options())
        expected, actual = rebuilt(repo, tmp_path / str(step), **flags), repo.index_files(index)
        if index.endswith(".jsonl"):
            assert b"".join(actual.values()) == b"".join(expected[k] for k in sorted(expected, key=lambda f: f[:-6]))
        else:
            assert actual == expected
        ids = [record["chunk_id"] for record in repo.records(index)]
        assert len(ids) == len(set(ids))


def test_untracked_markdown_is_skipped_and_counted(repo):
    repo.write("a.md", page("A", "One"))
    repo.write("private.md", page("Private", "One"), add=False)
    assert repo.run().stdout.endswith("; 1 untracked Markdown file skipped\n")
    assert paths(repo) == ["a.md"]


def test_staged_reads_the_staging_area_and_its_settings(repo):
    repo.write("a.md", page("A", "Staged"))
    repo.write("mdkc.toml", "max_chars = 1000\n")
    repo.write("a.md", page("A", "Unstaged"), add=False)
    repo.write("mdkc.toml", 'exclude = ["a.md"]\n', add=False)
    repo.run("--staged")
    assert [record["title"] for record in repo.records()] == ["Staged"]


def test_symbolic_links_are_not_followed(repo, tmp_path):
    (tmp_path / "secret.md").write_text(page("Secret", "One"))
    repo.write("was-a-file.md", page("A", "One"))
    repo.write("folder/secret.md", page("B", "One"))
    repo.commit()
    for name in ("was-a-file.md", "folder/secret.md"):
        (repo.root / name).unlink()
    (repo.root / "folder").rmdir()
    (repo.root / "folder").symlink_to(tmp_path)
    for name in ("link.md", "was-a-file.md"):
        (repo.root / name).symlink_to(tmp_path / "secret.md")
    repo.git("add", "link.md")
    repo.run()
    assert repo.records() == []


def test_a_plain_folder_gives_the_same_index_as_a_repository(repo, tmp_path):
    folder = Repo(tmp_path / "plain")
    for place in (repo, folder):
        for name in ("a.md", "d/b.md", ".hidden/c.md", "node_modules/x/d.md"):
            place.write(name, page(name, "One"), add=place is repo)
        place.run()
    assert folder.index_files() == repo.index_files()
    assert paths(folder) == ["a.md", "d/b.md"]
    (folder.root / "d/b.md").unlink()
    assert folder.report()["removed"] == ["d/b.md"]
    assert [file.name for file in (folder.root / ".mdkc").rglob("*")] == ["chunks", "a.md.jsonl"]


def test_a_run_from_a_subfolder_or_elsewhere_indexes_the_repository(repo, tmp_path):
    repo.write("a.md", page("A", "One"))
    repo.write("d/b.md", page("B", "One"))
    Repo(repo.root / "d").run()
    assert paths(repo) == ["a.md", "d/b.md"]
    assert Repo(tmp_path).report("-C", "repo", "--check")["documents"] == 2


def test_sha256_repositories_work(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    repo.write("a.md", page("A", "One"))
    repo.run()
    assert repo.records()[0]["source_blob"] == repo.git("rev-parse", ":a.md").strip()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"# A\n\ncaf\xe9\n", "not UTF-8 (byte 0xE9 on line 3)"),
        ("# A\n".encode("utf-16"), "not UTF-8"),
        ("# A\n".encode("utf-16-le"), "not UTF-8"),
        (b"word " * 4_200_000, "over the limit of 20 MB"),
        (b">" * 101 + b" deep\n", "100 levels"),
    ],
    ids=["latin-1", "utf-16", "utf-16 without a mark", "huge", "deep"],
)
@pytest.mark.parametrize("staged", [False, True])
def test_an_unreadable_document_loses_its_records_and_not_its_replies_and_stops_nothing(
    repo, model, content, cause, staged
):
    repo.write("a.md", page("A", "One"))
    repo.run(*model.flags)
    before = repo.index_files()
    repo.write("a.md", content, add=staged)
    repo.write("b.md", page("B", "One"))
    message = repo.run(*["--staged"] * staged, code=3).stderr
    assert message.startswith("a.md: ") and cause in message and "left out of the index" in message
    assert paths(repo) == ["b.md"]
    repo.write("a.md", page("A", "One"))
    repo.run()
    assert repo.index_files()["a.md.jsonl"] == before["a.md.jsonl"]


def test_a_folder_that_cannot_be_listed_does_not_pass_for_deleted(tmp_path, monkeypatch):
    folder = Repo(tmp_path / "plain")
    folder.write("docs/a.md", page("A", "One"), add=False)
    folder.run()

    def scandir(place, real=os.scandir):
        if place == folder.root / "docs":
            raise OSError(5, "Input/output error")
        return real(place)

    monkeypatch.setattr(os, "scandir", scandir)
    with pytest.raises(MdkcError, match="docs/: cannot be read"):
        update(open_workspace(folder.root), Options())
    assert paths(folder) == ["docs/a.md"]


def test_the_index_grows_in_step_with_a_pages_includes(repo):
    sizes = []
    for includes in (30, 300):
        for number in range(includes):
            repo.write(f"_snippets/{number}.md", f"## Part {number}\n\n{FILLER}\n", add=False)
        repo.write("a.md", "".join(f'--8<-- "_snippets/{number}.md"\n\n' for number in range(includes)))
        repo.git("add", "_snippets")
        repo.run()
        sizes.append(len(repo.index_files()["a.md.jsonl"]))
    assert sizes[1] < 11 * sizes[0]
    repo.edit("_snippets/299.md", "wind", "rain")
    assert repo.report()["changed"] == ["a.md"]


def test_names_that_cannot_be_indexed_are_reported_as_text(repo):
    for name in (os.fsdecode(b"caf\xe9.md"), "x" * 250 + ".md", "ok.md"):
        repo.write(name, page("A", "One"))
    repo.write("\x1b[2J.md", b"\xff")
    result = repo.run(code=3)
    assert len(result.stderr.splitlines()) == 3 and "\x1b" not in result.stderr
    assert len(repo.report(code=3)["problems"]) == 3
    assert paths(repo) == ["ok.md"]


def test_only_our_own_files_are_deleted_or_overwritten(repo):
    theirs = {".mdkc/chunks/notes.txt": "mine", ".mdkc/chunks/data.jsonl": "{}\n"}
    theirs |= {".mdkc/chunks/gone.md.jsonl": '{"a": 1}\n', ".mdkc/chunks/a.md.jsonl": "mine\n", "data.jsonl": "{}\n"}
    for name, content in theirs.items():
        repo.write(name, content, add=False)
    repo.write("a.md", page("A", "One"))
    repo.write("b.md", page("B", "One"))
    assert "a.md.jsonl is not an index file" in repo.run(code=3).stderr
    assert "data.jsonl: exists, and is not an index" in repo.run("--index", "data.jsonl", code=2).stderr
    assert "exists, and is not an index" in repo.run("export", "-o", "b.md", code=2).stderr
    assert {name: repo.read(name) for name in theirs} == theirs
    assert exported(repo).count("\n") == 1


@pytest.mark.parametrize("link", [".mdkc", ".mdkc/chunks/docs"])
def test_a_link_in_the_repository_cannot_send_writes_elsewhere(repo, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    repo.write("docs/a.md", page("A", "One"))
    (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / link).symlink_to(outside)
    assert "symbolic link" in repo.run(code=2).stderr
    assert list(outside.iterdir()) == []


@LAYOUTS
def test_runs_at_once_on_every_core_agree_with_one_run(repo, tmp_path, index):
    for number in range(300):
        repo.write(f"d{number % 7}/{number}.md", page(str(number), "One", "Two"), add=False)
    repo.commit()
    command = [sys.executable, "-m", "mdkc_action", "--index", index]
    runs = [subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    summaries = sorted(run.communicate()[0].split(":")[0] for run in runs)
    assert summaries == ["300 documents changed", "Up to date", "Up to date"]
    assert exported(repo, "--index", index) == b"".join(rebuilt(repo, tmp_path).values()).decode()


def test_local_state_can_be_deleted_or_ruined(repo):
    repo.write("a.md", page("A", "One"))
    repo.run("--max-calls", "1")
    for file in (repo.root / ".git/mdkc").glob("s*.[js][sq]*"):
        file.write_text(FILLER * 20)
    repo.run("--check")
    assert repo.run("--max-calls", "1").stdout.startswith("Up to date")


def test_a_changed_include_refreshes_the_page(repo):
    repo.write("a.md", f'# A\n\n{FILLER}\n\n--8<-- "snippet.txt"\n')
    assert "snippet.txt" in repo.run().stderr
    for text in ("First words.", "Other words."):
        repo.write("snippet.txt", text)
        assert "includes snippet.txt" in repo.run("--check", code=1).stdout
        repo.run()
        assert text in repo.records()[0]["text"]


def test_a_page_that_becomes_a_draft_leaves_the_index(repo):
    repo.write("a.md", page("A", "One"))
    repo.run()
    repo.write("a.md", "---\ndraft: true\n---\n" + page("A", "One"))
    assert repo.report()["removed"] == ["a.md"]
    repo.commit()
    assert repo.clone(repo.root.parent / "clone").report("--check")["stale"] == []


def test_only_and_shard_touch_nothing_else(repo):
    names = [f"{number}.md" for number in range(8)]
    for name in names:
        repo.write(name, page(name, "One"))
    assert repo.report("--only", "3.md")["changed"] == paths(repo) == ["3.md"]
    shares = [repo.report("--shard", f"{number}/3") for number in (1, 2, 3)]
    assert sorted(["3.md", *(name for share in shares for name in share["changed"])]) == paths(repo) == names
    assert not any(share["removed"] for share in shares)


@LAYOUTS
def test_a_write_that_dies_leaves_the_old_records_whole(repo, index):
    repo.write("a.md", page("A", "One"))
    repo.run("--index", index)
    before, files = repo.index_files(index), repo.git("ls-files", "--others")
    repo.edit("a.md", "wind", "rain")
    dying = "import os; os.replace = lambda *_: os._exit(9); from mdkc_action.cli import main; main()"
    repo.shell(sys.executable, "-c", dying, "--index", index, code=9)
    assert repo.index_files(index) == before
    repo.edit("a.md", "rain", "wind")
    repo.run("--index", index)
    assert repo.git("ls-files", "--others") == files


@LAYOUTS
def test_workers_that_are_spawned_as_on_macos_and_windows_give_the_same_index(repo, tmp_path, index):
    for number in range(201):
        repo.write(f"{number}.md", page(str(number), "One"), add=False)
    repo.commit()
    repo.run("--index", index)
    repo.git("rm", "-q", "0.md")
    spawning = (
        "import multiprocessing as m; spawn = m.get_context('spawn'); m.get_context = lambda _=None: spawn;"
        "from mdkc_action.cli import main; main()"
    )
    repo.shell(sys.executable, "-c", spawning, "--index", index, "--merge-keys")
    expected = rebuilt(repo, tmp_path, merge_keys=True)
    assert exported(repo, "--index", index) == b"".join(expected.values()).decode()


def test_a_repository_that_git_refuses_is_not_indexed_as_a_folder(repo):
    repo.write("private.md", page("Private", "One"), add=False)
    (repo.root / ".git/HEAD").write_text("broken")
    assert "not a git repository" in repo.run(code=2).stderr
    assert not (repo.root / ".mdkc").exists()


def test_a_working_tree_that_git_is_told_is_elsewhere(repo):
    (apart := Repo(repo.root / "apart")).write("a.md", page("A", "One"), add=False)
    repo.git("config", "core.worktree", str(apart.root))
    repo.git("add", "-A")
    repo.run()
    assert paths(apart) == ["a.md"]
