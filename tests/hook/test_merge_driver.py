import itertools
import shutil

import pytest

from tests.hook.conftest import Hooked
from tests.repository import Repo, page

LAYOUTS = pytest.mark.parametrize("index", [".mdkc/chunks", "out/the index.jsonl"])


@pytest.fixture
def diverge(tmp_path, model):
    """Two enriched branches, and no journal: the driver has only what git gives it."""

    def diverge(left, right, index=".mdkc/chunks"):
        repo = Hooked.create(tmp_path / "my repo")
        repo.write("mdkc.toml", f'index = "{index}"\n')
        repo.write("a.md", page("A", "One", "Two", "Three") + '\n--8<-- "part.txt"\n')
        repo.write("part.txt", "first\n\nmiddle\n\nlast\n")
        repo.write("b.md", page("B", "One"))
        repo.run("init")
        for branch, change in (("main", lambda _: None), ("left", left), ("right", right)):
            repo.git("checkout", "-qB", branch, *["main"] * (branch != "main"))
            change(repo)
            repo.run(*model.flags)
            repo.commit(branch)
        shutil.rmtree(repo.root / ".git/mdkc")
        model.take()
        return repo

    return diverge


def edit(old, new, path="a.md"):
    return lambda repo: repo.edit(path, old, new)


@LAYOUTS
@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
def test_edits_to_one_page_merge_into_a_fresh_index_with_no_call(diverge, model, index, command):
    repo = diverge(edit("about One", "leftword\n\nmore"), edit("about Three", "rightword"), index)
    repo.git(command, "left", env={"MDKC_MODEL": "fake", "MDKC_BASE_URL": model.url})
    committed = repo.committed()
    assert "leftword" in committed and "rightword" in committed and '"structure"' not in committed
    assert model.requests == repo.status() == []


@pytest.mark.parametrize("index", [".mdkc/chunks", "out/the index.jsonl", "out/[data]"])
@pytest.mark.parametrize("options", [[], ["--sparse-index"]])
def test_a_merge_is_clean_in_a_sparse_checkout_that_leaves_the_index_out(diverge, index, options):
    repo = diverge(edit("about One", "leftword"), edit("about Three", "rightword"), index)
    repo.git("sparse-checkout", "set", *options, "docs")
    assert not (repo.root / index).exists()
    repo.git("merge", "left")
    committed = repo.committed()
    assert "leftword" in committed and "rightword" in committed and '"structure"' not in committed


def test_a_rename_meets_an_edit(diverge):
    repo = diverge(lambda repo: repo.git("mv", "a.md", "c.md"), edit("about Three", "rightword"))
    repo.git("merge", "-X", "find-renames=20%", "left")
    assert "rightword" in repo.committed() and list(repo.index_files()) == ["b.md.jsonl", "c.md.jsonl"]


@LAYOUTS
def test_a_deletion_meets_an_edit_of_another_page(diverge, index):
    repo = diverge(lambda repo: repo.git("rm", "-q", "b.md"), edit("about Three", "rightword"), index)
    repo.git("merge", "left")
    assert "b.md" not in repo.committed()


def test_an_include_changed_on_one_side_merges(diverge):
    repo = diverge(edit("first", "leftword", "part.txt"), edit("about One", "rightword"))
    repo.git("merge", "left")
    assert "leftword" in repo.committed()


def unstaged_text_was_indexed(repo):
    repo.edit("a.md", "about One", "never stored", add=False)
    repo.run()
    repo.git("add", ".mdkc")
    repo.edit("a.md", "never stored", "leftword")
    repo.git("commit", "-qm", "Stale")
    repo.git("tag", "stale")


@pytest.mark.parametrize(
    ("left", "right", "target", "conflicts", "new_chunks"),
    [
        (edit("about One", "leftword"), edit("about One", "rightword"), "left", ["a.md"], 0),
        (edit("first", "leftword", "part.txt"), edit("last", "rightword", "part.txt"), "left", [], 1),
        (unstaged_text_was_indexed, edit("about Three", "rightword"), "stale", [], 1),
        (lambda repo: repo.write("mdkc.toml", "max_chars = 900\n"), edit("about Three", "rightword"), "left", [], 0),
    ],
    ids=["sources conflict", "includes changed", "blob missing", "settings changed"],
)
def test_what_cannot_be_merged_is_valid_stale_and_loses_no_reply(diverge, left, right, target, conflicts, new_chunks):
    repo = diverge(left, right)
    result = repo.shell("git", "merge", target, code=1 if conflicts else 0)
    assert "a.md: its records are stale" in result.stderr
    assert repo.git("diff", "--name-only", "--diff-filter=U").split() == conflicts
    merged = repo.run("export").stdout
    assert "All about Two" in merged and "leftword" not in merged and "rightword" not in merged
    assert len({record["chunk_id"] for record in repo.records()}) == len(repo.records())
    if conflicts:
        assert "a.md: has a merge conflict" in repo.run(code=3).stderr
        repo.git("checkout", "--theirs", "a.md")
    assert "a.md: " in repo.run("--check", code=1).stdout
    repo.run()
    repo.run("--check")
    # Only a chunk that joins an edit from each side, or that no branch had indexed, is new.
    assert [record["enriched_by"] for record in repo.records()].count("structure") == new_chunks


def real_pairs(history, scratch):
    """Consecutive edits of one page, made parallel: (base, left, right), where git merges the Markdown cleanly."""
    log = history.git("log", "--reverse", "--format=", "--raw", "--no-abbrev", "--diff-filter=M", "--", "*.md")
    edits = {}
    for line in log.splitlines():
        _, _, old, new, _, name = line.split()
        edits.setdefault(name, []).append((old, new))
    for name, steps in edits.items():
        for (base, left), (_, both) in itertools.pairwise(steps):
            texts = [history.git("cat-file", "blob", blob) for blob in (both, left, base)]
            for number, text in enumerate(texts):
                (scratch / str(number)).write_text(text)
            right = history.shell("git", "merge-file", "-p", *(scratch / str(n) for n in range(3)), code=None)
            if right.returncode == 0 and right.stdout not in texts:
                yield name, texts[2], texts[1], right.stdout


@pytest.mark.release
def test_real_pairs_of_laravel_edits_merge_cleanly_and_equal_a_rebuild(laravel, tmp_path, model):
    pairs = list(real_pairs(Repo(laravel), tmp_path))[::8]
    assert len(pairs) >= 34
    repo = Hooked.create(tmp_path / "repo")
    repo.run("init")
    for side, branch in enumerate(("main", "left", "right"), 1):
        repo.git("checkout", "-qB", branch, *["main"] * (branch != "main"))
        for number, pair in enumerate(pairs):
            repo.write(f"{number}/{pair[0]}", pair[side], add=False)
        repo.git("add", "-A")
        repo.run()
        repo.commit(branch)
    repo.git("merge", "left", env={"MDKC_MODEL": "fake", "MDKC_BASE_URL": model.url})
    repo.committed()
    assert model.requests == []
