import os

import pytest

from mdkc_action.github.commit import ATTEMPTS
from tests.github.fake_github import JOB_TOKEN
from tests.github.hub import Event
from tests.github.under_act import also_under_act, also_under_act_for_release
from tests.repository import page

FILES = [".mdkc/.gitattributes", ".mdkc/chunks/docs/a.md.jsonl", ".mdkc/chunks/docs/b.md.jsonl"]


def touched(hub, branch="main"):
    return hub.remote.git("show", "--format=", "--name-only", "--no-renames", branch).split()


def assert_fresh(hub, *options, branch="main"):
    hub.clone(branch).run("--check", *options)


def once(action):
    waiting = [action]

    def call(*_):
        if waiting:
            waiting.pop()()

    return call


def push_another_page(hub, name="c"):
    """From a clone of its own and past the job's git settings, since this happens while the Action runs."""
    other = hub.clone()

    def push():
        other.write(f"docs/{name}.md", page(name, "Pots"))
        other.commit("Meanwhile")
        other.git("push", "-q")

    return push


@also_under_act
def test_a_first_push_commits_the_index_and_a_second_pays_only_for_its_change(hub, model, enrich):
    pushed = hub.tip()
    first = hub.run(mode="commit", **enrich)
    assert (touched(hub), hub.tip("main^"), len(model.take())) == (FILES, pushed, 3)
    assert {headers["authorization"] for headers in model.headers} == {"Bearer a-secret-key"}
    expected = {"changed": "true", "documents-changed": "2", "chunks": "3", "pending": "0", "calls": "3"}
    assert first.outputs.items() >= (expected | {"commit-sha": hub.tip()}).items()
    assert int(first.outputs["tokens"]) > 300

    hub.pull()
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.author.git("rm", "-q", "docs/b.md")
    hub.push()
    hub.github.artifacts.clear()  # the index alone is enough
    second = hub.run(mode="commit", **enrich)
    assert (touched(hub), len(model.take())) == (FILES[1:], 1)
    assert [change["op"] for change in second.feed()] == ["upsert", "update", "delete"]
    assert_fresh(hub, "--require-enriched")


def test_nothing_is_committed_uploaded_or_looked_up_when_nothing_changed(hub, enrich):
    hub.run(mode="commit", **enrich)
    refs = hub.refs()
    hub.github.api_requests.clear()
    run = hub.run(mode="commit", **enrich)
    assert (hub.refs(), hub.uploaded(), hub.github.api_requests, run.feed()) == (refs, {}, [], [])
    assert (run.outputs["changed"], run.outputs["commit-sha"], run.outputs["chunks"]) == ("false", "", "3")


def test_only_the_index_is_committed_and_the_checkout_keeps_its_work(hub):
    def earlier_step(work):
        work.write("built.txt", "staged")
        work.edit("docs/a.md", "about Soil", "about secrets", add=False)
        for hook in ("pre-push", "pre-commit", "post-merge", "post-checkout", "reference-transaction"):
            work.write(f"hooks/{hook}", f"#!/bin/sh\ntouch {work.root}/ran\n", add=False)
            (work.root / "hooks" / hook).chmod(0o755)
        for name, value in {"auto": "true", "loose-objects.enabled": "true", "loose-objects.auto": "1"}.items():
            work.git("config", f"maintenance.{name}", value)
        work.git("config", "core.hooksPath", str(work.root / "hooks"))

    message, author = 'Index $(it) "now"\n\n# [skip ci]', "Docs Bot <bot@example.com>"
    work = hub.run(mode="commit", before=earlier_step, commit_message=message, commit_author=author).checkout
    assert touched(hub) == FILES
    assert hub.remote.git("log", "-1", "--format=%an <%ae>|%cn <%ce>|%B").strip() == f"{author}|{author}|{message}"
    assert_fresh(hub)
    assert not list(work.root.glob(".git/objects/pack/loose-*"))
    assert work.git("status", "--short") == "A  built.txt\n M docs/a.md\n?? hooks/\n"
    assert (work.git("rev-parse", "HEAD").strip(), work.git("worktree", "list").count("\n")) == (hub.tip(), 1)


def test_a_locked_staging_area_does_not_stop_the_commit(hub):
    def earlier_step(work):
        os.utime(work.root / "docs/a.md", (0, 0))  # git would like to note that the file is unchanged
        (work.root / ".git/index.lock").touch()

    hub.run(mode="commit", before=earlier_step)
    assert touched(hub) == FILES


@also_under_act_for_release
def test_a_force_push_that_drops_the_index_costs_only_its_change(hub, model, enrich):
    hub.run(mode="commit", **enrich)
    model.take()
    hub.author.edit("docs/b.md", "about Seeds", "about bulbs")
    hub.author.git("commit", "-qa", "--amend", "-m", "Rewritten")
    hub.push("--force")
    hub.run(mode="commit", **enrich)
    assert len(model.take()) == 1
    assert_fresh(hub, "--require-enriched")


@also_under_act_for_release
def test_a_lost_race_is_run_again_without_paying_again(hub, model, enrich):
    hub.github.before_push = once(push_another_page(hub))
    run = hub.run(mode="commit", **enrich)
    assert hub.remote.git("log", "--format=%s").split("\n")[:3] == ["Update the docs index", "Meanwhile", "Change"]
    assert (len(model.take()), run.outputs["calls"], run.outputs["documents-changed"]) == (4, "4", "3")
    assert len(hub.github.pushers) == 2
    assert_fresh(hub, "--require-enriched")


def test_one_budget_covers_every_attempt(hub, model, enrich):
    hub.github.before_push = once(push_another_page(hub))
    run = hub.run(mode="commit", max_calls=2, **enrich)
    assert (len(model.take()), run.outputs["pending"]) == (2, "2")
    assert ["limit of 2 calls" in warning for warning in run.annotations("warning")] == [True]


def test_a_retry_follows_settings_that_changed_meanwhile(hub):
    other = hub.clone()
    other.write("mdkc.toml", 'index = "search/all.jsonl"\n')
    other.commit()
    hub.github.before_push = once(lambda: other.git("push", "-q"))
    hub.run(mode="commit")
    assert [path for path in touched(hub) if path.endswith(".jsonl")] == ["search/all.jsonl"]
    assert_fresh(hub)


def test_a_race_that_is_always_lost_ends_with_advice(hub, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    other = hub.clone()
    hub.github.before_push = lambda: (other.commit(), other.git("push", "-q"))
    run = hub.run(mode="commit", fails=True)
    assert len(hub.github.pushers) == ATTEMPTS
    assert "concurrency group" in run.annotations("error")[0]


def test_commits_that_were_pushed_away_are_not_brought_back(hub, model, enrich):
    start = hub.tip()
    hub.author.write("docs/secret.md", page("Secret", "Plans"))
    hub.push()
    model.respond = once(lambda: hub.remote.git("update-ref", "refs/heads/main", start))
    hub.run(mode="commit", **enrich)
    assert (hub.tip("main^"), touched(hub)) == (start, FILES)


def test_a_branch_that_was_deleted_stays_deleted(hub, model, enrich):
    hub.author.git("switch", "-qc", "topic")
    hub.push()
    model.respond = once(lambda: hub.remote.git("branch", "-D", "topic"))
    run = hub.run(mode="commit", **enrich)
    assert "topic" not in hub.refs()
    assert ("origin has no branch topic" in run.log, run.outputs["calls"]) == (True, "3")


@also_under_act_for_release
def test_a_refused_push_says_what_to_change_and_the_next_run_pays_nothing(hub, model, enrich):
    hub.protect("main")
    refs = hub.refs()
    refused = hub.run(mode="commit", fails=True, **enrich)
    (error,) = refused.annotations("error")
    assert "Set branch: docs-index" in error and "GH006" in error
    assert "paid for are kept" in refused.annotations("notice")[0]
    assert (hub.refs(), list(hub.uploaded()), len(model.take())) == (refs, ["mdkc-index-replies"], 3)
    assert (refused.outputs["changed"], refused.outputs["calls"]) == ("false", "3")

    hub.run(mode="commit", branch="docs-index", **enrich)
    assert model.take() == []
    assert [record["enriched_by"] for record in hub.clone("docs-index").records()] == ["fake"] * 3


@also_under_act_for_release
def test_a_secret_that_push_protection_finds_is_not_called_a_protected_branch(hub):
    hub.protect("main", "GH013: Repository rule violations found. GITHUB PUSH PROTECTION: Push cannot contain secrets")
    (error,) = hub.run(mode="commit", fails=True).annotations("error")
    assert "found a secret" in error and "is protected" not in error


def test_a_token_that_may_not_push_is_named_as_the_cause(hub):
    hub.github.permissions[JOB_TOKEN].remove("contents: write")
    assert "Add contents: write" in hub.run(mode="commit", fails=True).annotations("error")[0]


@pytest.mark.parametrize(
    ("checkout", "token", "pusher"),
    [({"persist-credentials": False}, "", JOB_TOKEN), ({"token": "own"}, "", "own"), ({}, "own", "own")],
)
def test_the_push_uses_the_token_that_the_workflow_chose(hub, checkout, token, pusher):
    hub.github.permissions["own"] = {"contents: write"}
    configs = []
    run = hub.run(mode="commit", checkout=checkout, token=token, before=lambda w: configs.append(w.read(".git/config")))
    assert hub.github.pushers == [pusher]
    assert [run.checkout.read(".git/config")] == configs


def test_a_pull_request_gets_the_index_on_its_head_not_on_the_merge(hub):
    hub.author.git("switch", "-qc", "topic")
    hub.author.edit("docs/a.md", "about Water", "about rain")
    push_another_page(hub)()
    hub.open_pull_request()
    head, main = hub.tip("topic"), hub.tip()
    hub.run(mode="commit")
    assert (hub.tip("topic^"), hub.tip(), touched(hub, "topic")) == (head, main, FILES)
    assert_fresh(hub, branch="topic")


def test_a_branch_of_its_own_holds_the_index_alone_and_is_reused(hub, model, enrich):
    main = hub.tip()
    hub.run(mode="commit", branch="docs-index", **enrich)
    assert (hub.tip(), hub.remote.git("ls-tree", "-r", "--name-only", "docs-index").split()) == (main, FILES)
    model.take()
    hub.github.artifacts.clear()
    hub.author.edit("docs/a.md", "about Water", "about rain")
    main = hub.push()
    run = hub.run(mode="commit", branch="docs-index", **enrich)
    assert (len(model.take()), touched(hub, "docs-index"), run.outputs["documents-changed"]) == (1, FILES[1:2], "1")
    assert f"Indexed-Commit: {main}" in hub.remote.git("log", "-1", "docs-index")
    assert hub.run(mode="commit", branch="docs-index", **enrich).outputs["changed"] == "false"


def test_a_branch_of_its_own_starts_from_the_committed_index_and_keeps_other_files(hub, model, enrich):
    hub.author.git("push", "-q", "origin", "main:site")
    hub.author.run(*model.flags)
    hub.push()
    model.take()
    hub.run(mode="commit", branch="site", **enrich)
    assert (model.take(), touched(hub, "site")) == ([], FILES)
    assert_fresh(hub, "--require-enriched", branch="site")


def test_other_branches_and_pull_requests_never_overwrite_the_index_branch(hub, model, enrich):
    hub.run(mode="commit", branch="docs-index", **enrich)
    model.take()
    index = hub.tip("docs-index")
    hub.author.git("switch", "-qc", "v2")
    hub.author.edit("docs/a.md", "about Water", "about rain")
    for start in (hub.open_pull_request, hub.push):
        start()
        run = hub.run(mode="commit", branch="docs-index", **enrich)
        assert (hub.tip("docs-index"), model.take(), run.outputs["changed"]) == (index, [], "false")
        assert (run.outputs["documents-changed"], run.outputs["pending"]) == ("1", "1")
    for word in ("snow", "hail"):  # but a branch may have an index branch to itself
        hub.author.write("docs/b.md", page("B", word))
        hub.push()
        assert hub.run(mode="commit", branch="v2-index").outputs["changed"] == "true"


@pytest.mark.parametrize(
    ("name", "ref", "commits"),
    [
        ("schedule", "refs/heads/main", True),
        ("release", "refs/tags/v1", False),
        ("merge_group", "refs/heads/gh-readonly-queue/main/pr-1", False),
    ],
)
def test_every_event_passes_and_only_a_branch_gets_a_commit(hub, name, ref, commits):
    hub.remote.git("update-ref", ref, "main")
    hub.event = Event(name, ref, hub.tip(), {}, ref.split("/", 2)[2])
    refs = hub.refs()
    run = hub.run(mode="commit")
    assert (hub.refs() != refs, run.outputs["chunks"]) == (commits, "3")


def test_a_full_clone_stays_full_when_the_branch_is_ahead(hub):
    push_another_page(hub)()
    run = hub.run(mode="commit", checkout={"fetch-depth": 0, "path": "site"}, working_directory="site")
    assert run.checkout.git("rev-parse", "--is-shallow-repository") == "false\n"
    assert_fresh(hub)


def test_a_sparse_partial_checkout_loses_no_document_and_fetches_no_history(hub):
    hub.author.write("guide/c.md", page("C", "Pots"))
    hub.author.run()
    hub.author.edit("guide/c.md", "about Pots", "about trays")
    hub.push()
    hub.author.commit("Skipped")
    hub.author.commit("Newest")
    hub.author.git("push", "-q", "origin", "main")
    work = hub.run(mode="commit", checkout={"sparse-checkout": "docs"}).checkout
    assert hub.tip("main~2") not in work.git("cat-file", "--batch-all-objects", "--batch-check")
    assert touched(hub) == [".mdkc/chunks/guide/c.md.jsonl"]
    assert_fresh(hub)


def test_a_conflicted_index_is_repaired(hub):
    hub.author.run()
    hub.author.write(FILES[1], f"<<<<<<< ours\n{hub.author.read(FILES[1])}=======\n>>>>>>> theirs\n")
    hub.push()
    assert [change["op"] for change in hub.run(mode="commit").feed()] == ["upsert", "upsert"]
    assert_fresh(hub)


@pytest.mark.parametrize("branch", ["", "docs-index"])
def test_a_single_ignored_file_is_committed_until_the_last_document_goes(hub, branch):
    hub.author.write("mdkc.toml", 'index = "search/all.jsonl"\n')
    hub.author.write(".gitignore", "search/\n")
    for removed, lines in ((None, 3), ("docs/a.md", 1), ("docs/b.md", 0)):
        hub.pull()
        if removed:
            hub.author.git("rm", "-q", removed)
        hub.push()
        assert hub.run(mode="commit", branch=branch).outputs["changed"] == "true"
        assert hub.remote.git("show", f"{branch or 'main'}:search/all.jsonl").count("\n") == lines


@pytest.mark.parametrize("index", [".mdkc/chunks", "all.jsonl"])
@pytest.mark.parametrize("earlier_step", ["nothing", "edit", "delete", "hide an edit", "run"])
def test_one_edit_gives_a_whole_index_whatever_became_of_the_checkouts_copy(hub, index, earlier_step):
    hub.author.write("mdkc.toml", f'index = "{index}"\n')
    hub.author.write("docs/c.md", page("C", "Pots"))
    hub.author.run()
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.author.git("rm", "-qf", "docs/c.md")
    hub.push()
    file = FILES[2] if index == ".mdkc/chunks" else index

    def before(work):
        if "edit" in earlier_step:
            work.edit(file, "about Seeds", "about weeds", add=False)
        if earlier_step == "hide an edit":
            work.git("update-index", "--assume-unchanged", file)
        if earlier_step == "delete":
            (work.root / file).unlink()
        if earlier_step == "run":
            work.run()

    run = hub.run(mode="commit", before=before)
    hub.author.run()
    assert hub.clone().index_files(index) == hub.author.index_files(index)
    assert hub.author.records(run.outputs["index-path"]) == hub.author.records(index)
    assert run.outputs["documents-changed"] == "2"


def test_one_edit_writes_no_other_index_file_anywhere(hub):
    hub.author.run()
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.push()
    temporary = hub.run(mode="commit").checkout.root.parent / "temp"
    assert [file.name for file in temporary.rglob("*.md.jsonl")] == ["a.md.jsonl"]


@also_under_act_for_release
def test_the_attributes_of_version_1_are_brought_along_and_a_users_are_kept(hub):
    hub.author.run()
    current = hub.author.read(FILES[0])
    outdated = current.replace(" -diff", "")
    for committed, expected in {outdated: current, outdated + "# Ours\n": outdated + "# Ours\n"}.items():
        hub.author.write(FILES[0], committed)
        hub.push()
        hub.run(mode="commit")
        hub.pull()
        assert hub.author.read(FILES[0]) == expected != outdated
