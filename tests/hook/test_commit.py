import pytest

from tests.hook.conftest import INSTALLERS, Hooked, under
from tests.repository import page

PLAIN = under("plain")
STASHING = under("prek", "pre-commit")


@pytest.mark.parametrize("unborn", INSTALLERS, indirect=True)
def test_every_ordinary_way_to_commit_holds_a_fresh_index_in_one_go(hooked):
    assert "All about Three" in hooked.committed()  # the first commit
    for word, staged, arguments in [
        ("plain", True, []),
        ("all", False, ["-a"]),
        ("amended", True, ["--amend"]),
        ("named", False, ["a.md"]),
        ("after", True, []),
    ]:
        hooked.edit("a.md", "All about", f"{word}word about" if word == "plain" else f"All about {word}word", staged)
        hooked.commit_at_once(*arguments)
        assert f"{word}word" in hooked.committed()
        assert hooked.status() == []


def test_deletions_renames_and_odd_names(hooked):
    hooked.git("rm", "-q", "docs/b.md")
    hooked.commit_at_once()
    assert "b.md" not in hooked.committed()
    for old, new in (("a.md", "c.md"), ("c.md", "C.MD")):
        hooked.git("mv", old, new)
        hooked.commit_at_once()
        assert f'"{new}"' in hooked.committed() and f'"{old}"' not in hooked.committed()
    for name in ["-rf.md", "sp ace/ü 文.md", '"quo\\te.md', "new\nline.md", "*.md", ":(glob).md", "$(touch x).md"]:
        hooked.write(name, page("Odd", "One"))
    hooked.commit_at_once()
    assert hooked.committed().count('"section_title": "Odd > One"') == 7
    assert hooked.status() == []


@under("pre-commit", "plain", "prek", "husky")  # lefthook itself fails on a file added with -N
def test_only_staged_text_reaches_the_commit(hooked):
    hooked.edit("a.md", "about One", "about stagedword")
    hooked.edit("a.md", "about Three", "about secret", add=False)
    hooked.edit("docs/b.md", "about One", "about secret", add=False)
    hooked.write("secret.md", page("secret", "One"), add=False)
    hooked.write("intended.md", page("secret", "One"), add=False)
    hooked.git("add", "-N", "intended.md")
    hooked.commit_at_once()
    assert "stagedword" in hooked.committed() and "secret" not in hooked.committed()
    assert hooked.status() == [" M a.md", " M docs/b.md", " A intended.md", "?? secret.md"]


def test_a_commit_of_one_path_leaves_other_staged_work_for_the_next(hooked):
    hooked.edit("docs/b.md", "about One", "about laterword")
    hooked.edit("a.md", "about One", "about nowword", add=False)
    hooked.commit_at_once("a.md")
    assert "nowword" in hooked.committed() and "laterword" not in hooked.committed()
    assert hooked.status() == ["M  docs/b.md"]
    hooked.commit_at_once()
    assert "laterword" in hooked.committed()


def test_linked_worktree(hooked):
    hooked.git("worktree", "add", "-q", "../linked")
    linked = Hooked(hooked.root.parent / "linked")
    linked.edit("a.md", "about One", "about linkedword", add=False)
    linked.commit_at_once("a.md")
    assert "linkedword" in linked.committed()
    assert linked.status() == hooked.status() == []


def test_sparse_checkout_that_leaves_out_the_index(hooked):
    hooked.write("other/c.md", page("C", "One"))
    hooked.commit_at_once()
    hooked.git("sparse-checkout", "set", "docs")
    assert not (hooked.root / ".mdkc").exists()
    hooked.edit("docs/b.md", "about One", "about sparseword")
    hooked.git("rm", "-q", "a.md")
    hooked.commit_at_once()
    committed = hooked.committed()
    assert "sparseword" in committed and "other/c.md" in committed and '"a.md"' not in committed
    assert hooked.status() == []


def test_autocrlf(hooked):
    hooked.git("config", "core.autocrlf", "true")
    hooked.write("a.md", page("A", "Windows").replace("\n", "\r\n"), add=False)
    assert hooked.report()["changed"] == ["a.md"]
    hooked.commit_at_once("-a")
    assert "Windows" in hooked.committed() and "\\r" not in hooked.committed()
    assert hooked.report()["changed"] == hooked.status() == []


def test_an_ignored_index_is_kept_fresh_and_out_of_the_commit(unborn):
    unborn.git("rm", "-rq", "--cached", ".mdkc")
    unborn.write(".gitignore", ".mdkc/\n")
    result = unborn.commit_at_once()
    assert "ignored by git" in result.stdout + result.stderr
    assert ".mdkc" not in unborn.git("ls-files")
    unborn.run("--check")


@PLAIN
def test_an_ignore_rule_meant_for_other_files_leaves_no_hole(hooked):
    hooked.write("build/c.md", page("C", "One"))
    hooked.write(".gitignore", "build/\n")
    hooked.commit_at_once()
    assert "build/c.md" in hooked.committed()


def test_the_single_file_layout(hooked):
    hooked.git("rm", "-rq", ".mdkc")
    hooked.write("mdkc.toml", 'index = "index.jsonl"\n')
    hooked.commit_at_once()
    hooked.git("rm", "-q", "a.md")
    hooked.commit_at_once()
    assert "b.md" in hooked.committed() and hooked.status() == []


@PLAIN
def test_a_change_to_an_included_file_refreshes_its_page(hooked):
    hooked.write("docs/b.md", page("B", "One") + '\n--8<-- "notes.txt"\n')
    hooked.commit_at_once()
    hooked.write("notes.txt", "includedword\n")
    hooked.write("notes.txt", "secret\n", add=False)
    hooked.commit_at_once()
    assert "includedword" in hooked.committed()


def test_an_unreadable_document_blocks_nothing_and_leaks_nothing(hooked):
    hooked.write("a.md", b"caf\xe9")
    hooked.write("a.md", page("secret", "One"), add=False)
    hooked.run()
    hooked.commit_as_told()
    assert "a.md: not UTF-8" in hooked.run("--staged", code=3).stderr
    assert "All about One in B" in hooked.committed() and '"a.md"' not in hooked.committed()


@PLAIN
def test_the_hook_enriches_what_changed_and_never_waits_long(hooked, model):
    env = {"MDKC_MODEL": "fake", "MDKC_BASE_URL": model.url}
    hooked.edit("docs/b.md", "about One", "about paidword")
    hooked.commit_at_once(env=env)
    assert hooked.committed().count('"enriched_by": "fake"') == len(model.take()) == 1
    assert hooked.status() == []
    hooked.write("notes.txt", "nothing is stale, so the backlog in a.md is left alone\n")
    hooked.commit_at_once(env=env)
    assert model.requests == []
    model.latency = 600
    for word, trouble in (("slow", {"MDKC_HOOK_SECONDS": "2"}), ("offline", {"MDKC_BASE_URL": "http://127.0.0.1:9"})):
        hooked.edit("a.md", "All about", f"All {word}word")
        hooked.commit_at_once(env=env | trouble, timeout=60)
        assert f"{word}word" in hooked.committed()


@PLAIN
def test_an_aborted_commit_loses_no_paid_reply(hooked, model):
    env = {"MDKC_MODEL": "fake", "MDKC_BASE_URL": model.url}
    for message, code in (("", 1), ("Again", 0)):
        hooked.git("reset", "-q", "--hard")
        hooked.edit("docs/b.md", "about One", "about paidword")
        hooked.git("commit", "-m", message, env=env, code=code)
    assert hooked.committed().count('"enriched_by": "fake"') == len(model.requests) == 1


@STASHING
@pytest.mark.parametrize("order", ["before", "after"])
def test_a_formatter_beside_us(hooked, order):
    formatter = (
        "  - repo: local\n    hooks:\n      - {id: tidy, name: tidy, language: system, files: md$, "
        "entry: perl -pi -e s/messy/tidy/}\n"
    )
    config = hooked.read(".pre-commit-config.yaml")
    config = config + formatter if order == "after" else config.replace("repos:\n", "repos:\n" + formatter)
    hooked.write(".pre-commit-config.yaml", config)
    hooked.edit("a.md", "about One", "about messyword")
    hooked.write("notes.txt", "precious\n", add=False)
    assert hooked.try_commit().returncode == 1
    hooked.git("add", "a.md")
    hooked.commit_at_once()
    assert "tidyword" in hooked.committed()
    assert hooked.status() == [" M notes.txt"]


@STASHING
def test_run_all_files_fails_on_a_stale_index(hooked):
    hooked.shell(hooked.runner, "run", "--all-files")
    hooked.write("new.md", page("New", "One"))
    hooked.commit()
    assert "git add .mdkc" in hooked.shell(hooked.runner, "run", "--all-files", code=1).stdout
    assert hooked.status() == ["?? .mdkc/chunks/new.md.jsonl"]


@STASHING
def test_the_check_hook_only_checks(hooked):
    hooked.edit(".pre-commit-config.yaml", "id: mdkc-index", "id: mdkc-index-check")
    hooked.write("new.md", page("New", "One"))
    assert "new.md: not in the index" in hooked.try_commit().stderr
    assert len(hooked.index_files()) == 2
    hooked.run()
    assert "new.md.jsonl: not staged" in hooked.try_commit().stderr
    hooked.git("add", ".mdkc")
    hooked.commit_at_once()
