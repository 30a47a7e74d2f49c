import shutil

import pytest

from mdkc_action.github import job
from tests.fake_model import error
from tests.github import stand_ins
from tests.github.fake_github import FORK_ID
from tests.github.hub import Event
from tests.github.under_act import also_under_act_for_release
from tests.repository import page


@also_under_act_for_release
def test_check_marks_stale_documents_and_fails(hub):
    hub.author.run()
    hub.push()
    assert hub.run(mode="check").outputs["changed"] == "false"
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.push()
    run = hub.run(mode="check", fails=True)
    assert "::error title=mdkc-index,file=docs/a.md::docs/a.md: changed since it was indexed" in run.log
    assert (run.outputs["changed"], run.outputs["documents-changed"], hub.uploaded()) == ("true", "1", {})


@also_under_act_for_release
def test_the_last_annotation_that_github_shows_counts_the_rest(hub):
    for number in range(10):
        hub.author.write(f"docs/{number}.md", page("P", "Pots"), add=False)
    hub.push()
    run = hub.run(mode="check", fails=True)
    assert (len(run.annotations("error")), run.log.count(": not in the index")) == (10, 12)
    assert run.annotations("error")[-1].startswith("And 3 more errors")


def test_check_can_require_enrichment_but_not_of_a_fork(hub, model, enrich):
    hub.author.run()
    hub.push()
    assert "not enriched" in hub.run(mode="check", require_enriched=True, fails=True, **enrich).log
    hub.open_pull_request(fork=True)
    hub.run(mode="check", require_enriched=True, **enrich)
    assert model.take() == []


@also_under_act_for_release
def test_write_leaves_the_files_for_a_later_step(hub, enrich):
    refs = hub.refs()
    run = hub.run(mode="write", **enrich)
    assert (hub.refs(), list(hub.uploaded()), len(run.feed())) == (refs, ["mdkc-index-replies"], 3)
    assert run.outputs["changed"] == "true" and run.outputs["index-path"].endswith("/.mdkc/chunks")
    if run.checkout:
        assert (run.checkout.git("status", "--short"), len(run.checkout.records())) == ("?? .mdkc/\n", 3)


@also_under_act_for_release
def test_a_forks_pull_request_passes_without_secrets(hub, model):
    hub.author.write("json.py", "raise SystemExit('the docs repository ran')")
    hub.author.write("mdkc_action/__init__.py", "raise SystemExit('the docs repository ran')")
    hub.open_pull_request(fork=True)
    refs = hub.refs()
    run = hub.run(mode="commit", model="fake", api_key="")
    assert "comes from a fork" in run.log and not run.annotations("warning")
    assert (hub.refs(), hub.uploaded(), run.outputs["changed"], run.outputs["pending"]) == (refs, {}, "false", "3")


@pytest.mark.parametrize(
    ("outsider", "inputs"),
    [
        ("fork", {"mode": "artifact"}),
        ("fork", {"mode": "write"}),
        ("fork", {"shard": "1/2"}),
        ("fork", {"mode": "commit", "parts": "none-were-uploaded"}),
        ("deleted fork", {"mode": "commit"}),
        ("dependabot", {"mode": "commit"}),
        ("workflow_run", {"mode": "artifact"}),
        ("comment", {"mode": "artifact"}),
    ],
)
def test_outsiders_neither_spend_nor_write_even_when_there_are_secrets(hub, model, enrich, outsider, inputs):
    hub.author.git("switch", "-qc", "topic")
    hub.open_pull_request(fork="fork" in outsider, user="dependabot[bot]" if outsider == "dependabot" else "author")
    if outsider == "deleted fork":
        hub.event.payload["pull_request"]["head"]["repo"] = None
    if outsider == "workflow_run":
        payload = {"workflow_run": {"head_repository": {"id": FORK_ID}}}
        hub.event = Event("workflow_run", "refs/heads/main", hub.tip(), payload, "main")
    if outsider == "comment":
        payload = {"issue": {"number": 1, "pull_request": {"url": "pulls/1"}}}
        hub.event = Event("issue_comment", "refs/heads/main", hub.tip(), payload, "main")
    refs = hub.refs()
    run = hub.run(**inputs, **enrich)
    assert (hub.refs(), hub.uploaded(), model.take(), run.checkout.git("status", "--short")) == (refs, {}, [], "")
    assert run.outputs["changed"] == "false" and "A preview only" in run.summary


def test_the_limit_on_calls_is_the_input_or_the_setting_or_the_default(hub, model, enrich, monkeypatch):
    monkeypatch.setattr(job, "MAX_CALLS", 1)
    hub.author.write("docs/c.md", page("C", *"defghij"))
    hub.push()
    run = hub.run(**enrich)
    assert (len(model.take()), run.outputs["pending"]) == (1, "9")
    assert "**Pending:** 9 chunks, left for the next run" in run.summary
    hub.author.write("mdkc.toml", "max_calls = 2\n")
    hub.push()
    assert [hub.run(**enrich, max_calls=limit).outputs["calls"] for limit in ("", 3, 0)] == ["2", "3", "0"]


@pytest.mark.parametrize("strict", [False, True])
def test_problems_never_hold_the_index_back_and_fail_only_a_strict_run(hub, model, enrich, strict):
    model.respond = lambda request: error(401, "Incorrect API key provided: a-secret-key")
    hub.author.write("docs/latin.md", b"# Caf\xe9\n")
    hub.push()
    run = hub.run(strict=strict, fails=strict, **enrich)
    stopped, unreadable = run.annotations("error" if strict else "warning")
    assert "Enrichment stopped" in stopped and unreadable.startswith("docs/latin.md: not UTF-8")
    assert hub.uploaded()["mdkc-index"].count(b"\n") == 3
    assert "a-secret-key" not in run.log + run.summary


def test_the_key_never_goes_to_an_endpoint_that_only_a_file_names(hub, model):
    hub.author.write("mdkc.toml", f'model = "fake"\nbase_url = "{model.url}"\n')
    hub.push()
    hub.run(api_key="a-secret-key")
    assert len(model.headers) == 3 and "a-secret-key" not in str(model.headers)


def test_an_empty_input_is_unset(hub, model, monkeypatch):
    monkeypatch.setenv("MDKC_API_KEY", "from-the-job")
    hub.run(mode="", artifact_name=" ", working_directory="", strict="", api_key="", model="fake", base_url=model.url)
    assert ("mdkc-index" in hub.uploaded(), model.headers[0]["authorization"]) == (True, "Bearer from-the-job")


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"mode": "comit"}, "mode: comit is not a mode"),
        ({"max_calls": "many"}, "max-calls: should be a valid integer"),
        ({"max_seconds": "soon"}, "max-seconds: should be a valid number"),
        ({"base_url": "localhost"}, "base-url: should be a URL"),
        ({"strict": "yes"}, "strict: should be true or false"),
        ({"shard": "4/3"}, "shard: '4/3' should be I/N"),
        ({"shard": "1/2", "parts": "parts"}, "parts: belongs to the job that follows"),
        ({"parts": "parts"}, "parts: parts holds no part"),
        ({"branch": "index"}, "branch: goes with mode commit"),
        ({"mode": "commit", "branch": "a:b"}, "branch: a:b is not a name"),
        ({"commit_author": "Bot"}, "commit-author: should be a name and an address"),
        ({"artifact_name": "a/b"}, "artifact-name: GitHub refuses"),
        ({"working_directory": "nowhere"}, "no such folder"),
        ({"before": lambda work: shutil.rmtree(work.root / ".git")}, "Put actions/checkout before this step"),
    ],
)
def test_a_bad_input_fails_before_anything_is_spent(hub, model, enrich, inputs, message):
    (found,) = hub.run(fails=True, **enrich | inputs).annotations("error")
    assert message in found and not found.startswith("-")
    assert (model.take(), hub.uploaded()) == ([], {})


def run_matrix(hub, shards, total, **inputs):
    for shard in shards:
        hub.run(shard=f"{shard}/{total}", same_run=shard != shards[0], **inputs)


def run_last_job(hub, **inputs):
    def download(work):
        stand_ins.download_artifact({"pattern": "mdkc-index-part-*", "path": "parts"})

    return hub.run(parts="parts", before=download, same_run=True, **inputs)


def test_a_matrix_with_empty_shards_gives_one_runs_bytes(hub):
    run_matrix(hub, [1, 2, 3, 4], 4)
    assert b"" in hub.uploaded().values()
    run_last_job(hub)
    hub.author.run()
    assert hub.uploaded()["mdkc-index"].decode() == hub.author.run("export").stdout


def test_parts_are_committed_though_the_branch_moved_on(hub, model, enrich):
    run_matrix(hub, [1, 2], 2, mode="commit", **enrich)
    assert len(model.take()) == 3
    other = hub.clone()
    other.edit("docs/a.md", "about Water", "about rain")
    other.commit()
    other.git("push", "-q")
    run_last_job(hub, mode="commit", **enrich)
    assert len(model.take()) == 1
    hub.clone().run("--check", "--require-enriched")


def test_a_missing_part_is_refused_and_the_others_replies_are_kept(hub, model, enrich):
    for name in "cdefgh":
        hub.author.write(f"docs/{name}.md", page(name, "Pots"))
    hub.push()
    refs = hub.refs()
    run_matrix(hub, [1, 3], 3, mode="commit", **enrich)
    assert "Part 2 of 3 is missing" in run_last_job(hub, mode="commit", fails=True).annotations("error")[0]
    assert hub.refs() == refs
    hub.run(mode="commit", **enrich)
    assert len(model.take()) == 9


@also_under_act_for_release
def test_a_page_that_several_versions_share_is_paid_for_in_one_shard(hub, model, enrich):
    for version in range(4):
        for name in ("pots.md", "trays/index.md"):
            hub.author.write(f"version-{version}/{name}", page(name, "Sizes"), add=False)
    hub.push()
    for shard in (1, 2):
        hub.run(mode="commit", shard=f"{shard}/2", **enrich)
    assert len(model.take()) == 5
