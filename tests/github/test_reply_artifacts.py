import json
import signal
import subprocess
import sys
import threading

import pytest

from tests.github.fake_github import FORK_ID, JOB_TOKEN
from tests.github.stand_ins import pack
from tests.github.under_act import also_under_act_for_release
from tests.repository import page


def test_replies_add_up_over_runs_that_deliver_nothing(hub, model, enrich):
    hub.protect("main", "GH013: Repository rule violations found")
    for paid in (1, 2, 3):
        run = hub.run(mode="commit", fails=True, max_calls=1, **enrich)
        assert (len(model.take()), run.outputs["pending"]) == (1, str(3 - paid))
        assert hub.uploaded()["mdkc-index-replies"].count(b"\n") == paid


def test_replies_that_the_index_holds_are_not_uploaded_again(hub, enrich):
    hub.run(mode="commit", **enrich)
    hub.pull()
    hub.author.write("docs/c.md", page("C", "Pots"))
    hub.push()
    hub.run(mode="commit", **enrich)
    assert hub.uploaded()["mdkc-index-replies"].count(b"\n") == 1


def test_contexts_and_consolidated_keys_are_carried_too(hub, model, enrich):
    hub.author.write("mdkc.toml", "contextual = true\nmerge_keys = true\nconsolidate_keys = true\n")
    hub.push()
    first = hub.run(mode="write", **enrich)
    assert len(model.take()) > 6
    second = hub.run(mode="write", **enrich)
    assert (model.take(), second.checkout.index_files()) == ([], first.checkout.index_files())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_cancelled_run_loses_only_the_call_in_flight(hub, model, enrich, stop):
    hub.author.write("mdkc.toml", "concurrency = 1\n")
    hub.push()
    third, stopped = threading.Event(), threading.Event()

    def hold_the_third(request):
        if len(model.requests) == 3 and not third.is_set():
            third.set()
            stopped.wait(60)

    model.respond = hold_the_third
    with hub.job({"mode": "commit", **enrich}) as job:
        command = [sys.executable, "-I", "-m", "mdkc_action.github", "index"]
        # A test run that was started in the background ignores SIGINT, and its children would too.
        with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            assert third.wait(60)
            process.send_signal(stop)
        stopped.set()
        assert process.returncode != 0
        hub.gather(job)
    model.take()
    assert hub.run(mode="commit", **enrich).outputs["pending"] == "0"
    assert len(model.take()) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda key, reply: [key, reply | {"questions": "one"}],
        lambda key, reply: [key, reply | {"text": "Not the document's"}],
        lambda key, reply: ["another", reply],
        lambda key, reply: [f"context:{key}", reply],
        lambda key, reply: key,
    ],
)
def test_what_is_not_a_reply_never_reaches_the_index(hub, model, enrich, spoil):
    hub.run(mode="write", **enrich)
    lines = [json.dumps(spoil(*json.loads(line)[:2])) for line in hub.uploaded()["mdkc-index-replies"].splitlines()]
    hub.github.artifacts.clear()
    hub.github.add_artifact("mdkc-index-replies", pack("replies.jsonl", "\n".join(lines)))
    model.take()
    (warning,) = hub.run(mode="write", **enrich).annotations("warning")
    assert ("not a reply" in warning, len(model.take())) == (True, 3)


def pay_in_a_pull_request(hub, model, enrich, **origin):
    """Two runs of one pull request, each of which pays for one edit."""
    hub.run(**enrich)
    hub.author.git("switch", "-qc", "topic")
    for section in ("Water", "Soil"):
        hub.author.edit("docs/a.md", f"about {section}", f"about wet {section}")
        hub.open_pull_request(**origin)
        hub.run(**enrich)
    assert len(model.take()) == 5


@also_under_act_for_release
def test_what_a_merged_pull_request_paid_for_is_not_paid_for_again(hub, model, enrich):
    pay_in_a_pull_request(hub, model, enrich)
    hub.close_pull_request()
    run = hub.run(**enrich)
    assert (model.take(), run.outputs["pending"], run.outputs["documents-changed"]) == ([], "0", "1")


def test_a_run_that_ended_after_the_merge_counts_only_if_it_was_for_the_merged_commit(hub, model, enrich):
    pay_in_a_pull_request(hub, model, enrich)
    hub.close_pull_request()
    for artifact in hub.github.artifacts:
        artifact["created_at"] = hub.github.now()
    hub.run(**enrich)
    (request,) = model.take()
    assert "about wet Water" in request["messages"][-1]["content"]


@pytest.mark.parametrize("why", ["not merged", "a fork's artifact", "a fork's branch of that name", "another base"])
def test_no_other_pull_request_is_trusted(hub, model, enrich, why):
    pay_in_a_pull_request(hub, model, enrich)
    hub.close_pull_request(merged=why != "not merged")
    (pull,) = hub.github.pulls
    if why == "a fork's artifact":
        for artifact in hub.github.artifacts[2:]:
            artifact["workflow_run"]["head_repository_id"] = FORK_ID
    if "fork" in why:
        pull["head"]["repo"] = {"id": FORK_ID}
    if why == "another base":
        pull["base"] = {"ref": "next"}
    hub.run(**enrich)
    assert len(model.take()) == 2


def test_the_permission_to_see_pull_requests_is_asked_for_only_when_it_would_help(hub, model, enrich):
    hub.github.permissions[JOB_TOKEN].remove("pull-requests: read")
    pay_in_a_pull_request(hub, model, enrich)
    assert not any("/pulls" in request for request in hub.github.api_requests)
    hub.close_pull_request()
    (warning,) = hub.run(**enrich).annotations("warning")
    assert ("Add pull-requests: read" in warning, len(model.take())) == (True, 2)


@also_under_act_for_release
def test_the_time_limit_ends_enrichment_and_the_index_and_replies_are_still_uploaded(hub, model, enrich):
    hub.author.write("mdkc.toml", "concurrency = 1\n")
    hub.author.write("docs/c.md", page("C", *(f"Pot {number}" for number in range(100))))
    hub.push()
    model.latency = 0.3
    run = hub.run(max_seconds=8, **enrich)
    assert "limit of 8 s" in run.annotations("warning")[0]
    assert 0 < int(run.outputs["calls"]) == hub.uploaded()["mdkc-index-replies"].count(b"\n") < 103
    assert hub.uploaded()["mdkc-index"].count(b"\n") == 103


def test_the_time_limit_is_the_input_or_the_setting_or_the_default(hub, model, enrich, monkeypatch):
    monkeypatch.setattr("mdkc_action.github.job.MAX_SECONDS", 0)
    assert hub.run(**enrich).outputs["calls"] == "0"
    hub.author.write("mdkc.toml", "max_seconds = 600\n")
    hub.push()
    assert [hub.run(**enrich, max_seconds=limit).outputs["calls"] for limit in (0, "")] == ["0", "3"]
