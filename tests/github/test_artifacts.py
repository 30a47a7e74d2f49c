import json

import pytest

from mdkc_action.github import api
from tests.github.fake_github import FORK_ID, JOB_TOKEN
from tests.github.stand_ins import pack
from tests.github.under_act import also_under_act, also_under_act_for_release
from tests.repository import page


def index_of(hub):
    return [json.loads(line) for line in hub.uploaded()["mdkc-index"].splitlines()]


@pytest.fixture
def first(hub, model, enrich):
    """An earlier run's index artifact, with no artifact of replies to fall back on."""
    hub.run(**enrich)
    model.take()
    replies, index = hub.github.artifacts
    replies["expired"] = True
    return index


@also_under_act
def test_the_index_is_uploaded_and_the_next_run_pays_only_for_its_change(hub, model, enrich):
    refs = hub.refs()
    run = hub.run(**enrich)
    assert "This is the first run" in run.log
    assert ([record["enriched_by"] for record in index_of(hub)], len(model.take())) == (["fake"] * 3, 3)
    assert (hub.refs(), sorted(hub.uploaded())) == (refs, ["mdkc-index", "mdkc-index-replies"])

    hub.github.artifacts[0]["expired"] = True
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.push()
    run = hub.run(**enrich)
    assert (len(model.take()), run.outputs["documents-changed"], run.outputs["pending"]) == (1, "1", "0")
    assert [change["op"] for change in run.feed()] == ["upsert", "update"]
    assert hub.github.storage_tokens == [None]


def test_the_artifact_is_the_export_of_a_plain_run_and_the_checkout_is_untouched(hub):
    hub.run()
    hub.author.git("mv", "docs/b.md", "docs/c.md")
    hub.push()
    run = hub.run()
    hub.author.run()
    assert hub.uploaded()["mdkc-index"].decode() == hub.author.run("export").stdout
    assert run.checkout.git("status", "--short", "--ignored") == ""
    assert (run.outputs["changed"], hub.run().outputs["changed"]) == ("true", "false")


def test_the_committed_index_and_the_earlier_artifact_are_both_reused(hub, first, model, enrich):
    hub.author.write("docs/c.md", page("C", "Pots"))
    hub.author.run(*model.flags, "--only", "c.md")
    hub.author.run()  # up to date for the others too, but not enriched
    hub.push()
    model.take()
    hub.run()  # with no model at all
    assert ([record["enriched_by"] for record in index_of(hub)], model.take()) == (["fake"] * 4, [])


def test_a_branch_reuses_its_own_artifact_and_the_default_branchs(hub, first, model, enrich):
    hub.author.git("switch", "-qc", "topic")
    for section in ("Water", "Soil"):
        hub.author.edit("docs/a.md", f"about {section}", "about rain")
        hub.open_pull_request()
        run = hub.run(**enrich)
        assert (len(model.take()), [change["op"] for change in run.feed()]) == (1, ["upsert", "update"])
        hub.github.artifacts[-2]["expired"] = True


@pytest.mark.parametrize("run", [{"head_repository_id": FORK_ID}, {"head_branch": "other"}, {"repository_id": None}])
def test_artifacts_of_forks_and_other_branches_are_never_used(hub, model, enrich, run):
    hub.run(**enrich)
    for artifact in hub.github.artifacts:
        artifact["workflow_run"] = artifact["workflow_run"] | run
    model.take()
    hub.run(**enrich)
    assert (len(model.take()), hub.github.storage_tokens) == (3, [])


def test_the_newest_live_artifact_is_found_on_a_later_page(hub, first, model, enrich):
    hub.github.add_artifact("mdkc-index", first["archive"])
    first["archive"] = b"older"
    hub.github.add_artifact("mdkc-index", b"expired")["expired"] = True
    for _ in range(150):
        hub.github.add_artifact("mdkc-index", b"a fork's", head_repository_id=FORK_ID)
    run = hub.run(**enrich)
    assert (model.take(), run.annotations("warning")) == ([], [])


def test_the_newest_artifact_is_found_in_whatever_order_they_are_listed(hub, first, model, enrich):
    for _ in range(120):
        hub.github.add_artifact("mdkc-index", b"older")
    hub.github.add_artifact("mdkc-index", first["archive"])
    hub.github.lists_newest_first = False
    run = hub.run(**enrich)
    assert (model.take(), run.annotations("warning")) == ([], [])


@pytest.mark.parametrize("fault", [503, "cut short"])
def test_a_download_that_fails_once_is_tried_again(hub, first, model, enrich, fault, monkeypatch):
    monkeypatch.setattr(api, "_PAUSES", (0, 0))
    hub.github.storage_faults.append(fault)
    run = hub.run(**enrich)
    assert (model.take(), run.annotations("warning"), hub.github.storage_faults) == ([], [], [])


def test_a_refusal_by_storage_is_not_blamed_on_the_jobs_permissions(hub, first):
    hub.github.storage_faults.append(403)
    (warning,) = hub.run().annotations("warning")
    assert "storage answered 403" in warning and "permissions" not in warning


@also_under_act_for_release
def test_an_expired_artifact_is_named_with_what_it_cost_and_what_prevents_it(hub, first, enrich):
    first["expired"] = True
    (warning,) = hub.run(max_calls=2, **enrich).annotations("warning")[:1]
    assert "of run 1 on main has expired. Starting over cost 2 calls (" in warning
    assert "1 chunk still to pay for" in warning and "mode: commit, with branch" in warning


def test_an_expired_artifact_that_cost_nothing_is_no_warning(hub, first):
    first["expired"] = True
    run = hub.run()
    assert run.annotations("warning") == [] and "has expired" in run.summary


def test_running_all_jobs_again_starts_from_the_run_before(hub, first, model, enrich):
    hub.author.edit("docs/a.md", "about Water", "about rain")
    hub.push()
    feed = hub.run(**enrich).feed()
    model.take()
    hub.github.discard_this_runs_artifacts()
    assert (hub.run(same_run=True, **enrich).feed(), len(model.take())) == (feed, 1)


def test_a_second_attempt_gives_the_same_feed_for_nothing(hub, model, enrich):
    feed = hub.run(**enrich).feed()
    model.take()
    assert (hub.run(same_run=True, **enrich).feed(), model.take()) == (feed, [])


@pytest.mark.parametrize(
    ("outage", "reason"),
    [
        (None, "Add actions: read"),
        ((403, {"X-RateLimit-Remaining": 0}), "rate limit"),
        ((502, {}), "GitHub answered 502"),
        ((200, {}), "not the list that was asked for"),
    ],
)
def test_without_the_api_the_run_says_why_and_goes_on(hub, outage, reason, monkeypatch):
    monkeypatch.setattr(api, "_PAUSES", (0, 0))
    hub.github.permissions[JOB_TOKEN].remove("actions: read")
    hub.github.outage = outage
    (warning,) = hub.run().annotations("warning")
    assert warning.startswith("No earlier artifact was reused") and reason in warning
    assert len(index_of(hub)) == 3


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda index: b"no zip", "not a whole zip"),
        (lambda index: pack("../index.jsonl", index), "holds no index.jsonl"),
        (lambda index: pack("index.jsonl", index[:-50]), "a line that is not a record"),
        (lambda index: pack("index.jsonl", index.replace(b'"parts":null', b'"parts":7')), "not a record"),
        (lambda index: pack("index.jsonl", index.replace(b'"format":', b'"format":9')), "this version knows"),
        (lambda index: pack("index.jsonl", index.replace(b"\n", b"\n{}\n", 1)), "a line that is not a record"),
    ],
)
def test_a_bad_artifact_is_named_and_left_out(hub, spoil, reason):
    hub.run()
    index = hub.uploaded()["mdkc-index"]
    hub.github.add_artifact("mdkc-index", spoil(index))
    (warning,) = hub.run().annotations("warning")
    assert "of run 1 on main" in warning and reason in warning
    assert hub.uploaded()["mdkc-index"] == index


def test_an_artifact_with_the_wrong_checksum_is_left_out(hub):
    hub.run()
    hub.github.artifacts[0]["digest"] = "sha256:00"
    assert "checksum is wrong" in hub.run().annotations("warning")[0]
