"""Hook runners hide unstaged changes, and must be able to put all of them back."""

import pytest

from tests.hook.conftest import INSTALLERS, under


def run_by_hand(repo):
    repo.run()


def reset_the_last_commit(repo):
    repo.commit_at_once("-a")
    repo.git("reset", "-q", "HEAD~1")


def abort_a_commit_of_everything(repo):
    repo.git("commit", "-a", "-m", "", code=1)


def abort_a_commit_of_one_path(repo):
    repo.git("commit", "-m", "", "a.md", code=1)


def delete_the_index_file(repo):
    (repo.root / ".mdkc/chunks/a.md.jsonl").unlink()


@under("prek", "pre-commit")
@pytest.mark.parametrize(
    "way_in",
    [
        run_by_hand,
        reset_the_last_commit,
        abort_a_commit_of_everything,
        abort_a_commit_of_one_path,
        delete_the_index_file,
    ],
)
def test_unstaged_changes_to_the_index_cost_no_unstaged_edit(hooked, way_in):
    hooked.edit("a.md", "about One", "about firstword", add=False)
    way_in(hooked)
    hooked.edit("a.md", "about Two", "about secondword")
    hooked.edit("a.md", "about Three", "about secret", add=False)
    hooked.write("notes.txt", "precious\n", add=False)
    assert hooked.commit_as_told()
    assert hooked.read("notes.txt") == "precious\n" and "secret" in hooked.read("a.md")
    assert "secondword" in hooked.committed() and "secret" not in hooked.committed()


def stage_the_index_in_part(repo):
    repo.edit("a.md", "about One", "about firstword")
    repo.edit("docs/b.md", "about One", "about stagedword")
    repo.run()
    repo.git("add", "-A")
    repo.edit("a.md", "about Two", "about secondword")
    repo.run()
    repo.edit("docs/b.md", "# B\n", "# B\n\nprecious\n", add=False)


@under("prek", *(runner for runner in INSTALLERS if runner != "prek"))
def test_a_partly_staged_index_file_costs_no_unstaged_edit_and_commits_none(hooked):
    stage_the_index_in_part(hooked)
    assert hooked.commit_as_told() == (hooked.runner not in ("plain", "husky"))
    assert "precious" in hooked.read("docs/b.md") and "precious" not in hooked.git("show", "HEAD")
    assert "secondword" in hooked.committed() and hooked.status() == [" M docs/b.md"]


@under("plain")
def test_a_runner_that_we_have_never_heard_of_is_not_trusted_even_with_our_script(hooked):
    (hooked.root / ".git/hooks/pre-commit").rename(hooked.root / ".git/hooks/ours")
    hide = "git diff --binary > .git/patch; git checkout -q ."  # without --binary, a patch holds no index file
    wrapper = f"{hide}; .git/hooks/ours; code=$?; git apply .git/patch; exit $code"
    hooked.write(".git/hooks/pre-commit", f"#!/bin/sh\n{wrapper}\n", add=False)
    (hooked.root / ".git/hooks/pre-commit").chmod(0o755)
    stage_the_index_in_part(hooked)
    assert hooked.commit_as_told()
    assert "precious" in hooked.read("docs/b.md") and "secondword" in hooked.committed()


@under("prek", "lefthook")
def test_a_commit_straight_after_a_checkout_goes_through(hooked):
    hooked.git("checkout", "-qb", "side")
    for branch in ["side", "main"] * 4:
        hooked.shell("sh", "-c", f"git checkout -q {branch} && echo {branch} >> a.md && git commit -qam More")
    hooked.committed()


@under("pre-commit", "prek")
def test_a_run_by_hand_and_then_a_commit_of_one_path(hooked):
    hooked.edit("a.md", "about One", "about firstword", add=False)
    hooked.edit("docs/b.md", "about One", "about secret", add=False)
    hooked.run()
    assert hooked.commit_as_told("a.md")
    assert "firstword" in hooked.committed() and "secret" not in hooked.committed()
    assert hooked.status() == [" M docs/b.md"]


@under("prek")
@pytest.mark.parametrize("arguments", [[], ["a.md"]])
def test_the_advised_command_spares_the_users_own_files_beside_the_index(hooked, arguments):
    hooked.git("rm", "-rq", ".mdkc")
    hooked.write("mdkc.toml", 'index = "data"\n')
    hooked.write("data/own.jsonl", "{}\n")
    hooked.commit_at_once()
    hooked.write("data/own.jsonl", "precious\n", add=False)
    hooked.edit("a.md", "about One", "about firstword")
    hooked.run()
    assert hooked.commit_as_told(*arguments)
    assert hooked.status() == [" M data/own.jsonl"] and hooked.read("data/own.jsonl") == "precious\n"
    hooked.run("--check")
