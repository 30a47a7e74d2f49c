"""What today's servers do, as their own sources and users' reports show it, played on loopback."""

import json
import re
from pathlib import Path

import pytest
from openai.types.shared import chat_model

from mdkc_action.config.settings import SUGGESTED_MODEL, Settings
from mdkc_action.enrich import client
from mdkc_action.enrich.faults import was_truncated
from mdkc_action.enrich.prompts import CONTEXT, Prompt
from mdkc_action.enrich.request import RequestStyle
from mdkc_action.errors import MdkcError
from mdkc_action.pipeline.plan import Options
from mdkc_action.update import update
from mdkc_action.workspace import open_workspace
from tests.fake_model import completion, error
from tests.repository import FILLER, page

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(client.Budget, "wait", lambda _, wait: seconds.append(wait))
    return seconds


@pytest.fixture
def run(repo, model, waits):
    repo.write("a.md", page("A", "One", "Two", "Three"))
    return lambda **flags: update(
        open_workspace(repo.root, {"model": "fake", "base_url": model.url, **flags}), Options()
    )


def only_the_first(model, response):
    model.respond = lambda request: response if len(model.requests) == 1 else None


def test_one_current_model_is_named_everywhere():
    files = [*PROJECT.glob("*.*l"), *PROJECT.glob("docs/**/*.*"), *PROJECT.glob("examples/*/*"), PROJECT / "README.md"]
    assert {name for file in files for name in re.findall(r"gpt-[\w.-]*\w", file.read_text("utf-8"))} == {
        SUGGESTED_MODEL
    }
    known, _, retired = Path(chat_model.__file__).read_text("utf-8").partition("Deprecated values")
    assert f'"{SUGGESTED_MODEL}"' in known and '"gpt-4o"' in retired and f'"{SUGGESTED_MODEL}"' not in retired


@pytest.mark.parametrize(
    ("name", "response"),
    [
        ("gpt-4.1-mini", error(404, "The model does not exist or you do not have access to it.", "model_not_found")),
        ("old", error(404, "The model `old` has been deprecated, learn more here", "model_not_found")),
        ("old", error(400, "The model `old` has been decommissioned", "model_decommissioned")),
        ("old", error(410, "Gone")),
    ],
)
def test_a_retired_model_is_called_that(run, model, name, response):
    model.respond = lambda request: response
    (problem,) = run(model=name).problems
    assert "has been retired" in problem.message and SUGGESTED_MODEL in problem.message and len(model.requests) == 1


def test_reasoning_is_off_unless_asked_for(run, model, repo):
    def luna(request):
        if "max_tokens" in request:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if request.get("reasoning_effort") != "none" and "temperature" in request:
            return error(400, "Unsupported value: 'temperature' is not supported while reasoning.")

    model.respond = luna
    for effort, sent in ((None, ("none", 0)), ("low", ("low", None)), ("auto", (None, None))):
        repo.edit("a.md", "All", "Much")
        assert run(reasoning_effort=effort).pending == 0
        assert (model.requests[-1].get("reasoning_effort"), model.requests[-1].get("temperature")) == sent


@pytest.mark.parametrize("refusal", ["Unrecognized request argument supplied: reasoning_effort", "Bad request"])
def test_reasoning_effort_is_dropped_where_it_is_refused_and_the_schema_is_not(run, model, refusal):
    model.respond = lambda request: error(400, refusal) if "reasoning_effort" in request else None
    assert run().pending == 0 and "response_format" in model.requests[-1] and len(model.requests) <= 5


@pytest.mark.parametrize(
    ("offered", "refusal"),
    [
        (["minimal", "low"], "'reasoning_effort' does not support 'none'. Supported values are: 'low', 'minimal'."),
        (["low", "high"], "reasoning_effort: Input should be 'low' or 'high' [type=enum, input_value='none']"),
        (["low", "high"], "reasoning_effort must be one of minimal, low, high; this model allows fewer"),
    ],
)
def test_a_model_that_has_no_effort_none_gets_its_lowest(run, model, offered, refusal):
    model.respond = lambda request: error(400, refusal) if request.get("reasoning_effort") not in offered else None
    assert run().pending == 0 and len(model.requests) <= 5
    assert [request["reasoning_effort"] for request in model.requests[-3:]] == [offered[0]] * 3


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize("refused", [["minItems"], ["maxItems", "minItems"], ["additionalProperties"]])
def test_a_server_that_refuses_a_keyword_of_the_schema_keeps_the_rest(run, model, status, refused):
    def keywords(request):
        return set(re.findall(r'"(\w+)":', json.dumps(request.get("response_format"))))

    def respond(request):
        for keyword in keywords(request).intersection(refused):
            return error(status, f"Invalid schema for response_format 'fields': '{keyword}' is not permitted.")

    model.respond = respond
    assert run().pending == 0 and len(model.requests) == 3 + len(refused)
    assert keywords(model.requests[0]) - keywords(model.requests[-1]) == set(refused)


@pytest.mark.parametrize("thoughts", ["", '<think>It wants {"title": '])
def test_a_model_that_thinks_regardless_gets_the_room(run, model, thoughts):
    model.respond = lambda request: completion(thoughts, "length") if request["max_tokens"] < 5000 else None
    assert run().pending == 0 and len(model.requests) == 4


def test_request_options_are_sent(run, model, monkeypatch):
    monkeypatch.setenv("MDKC_REQUEST_OPTIONS", '{"service_tier": "flex", "temperature": 1, "max_completion_tokens": 9}')
    run()
    sent = {name: model.requests[0].get(name) for name in ("service_tier", "temperature", "max_tokens")}
    assert sent == {"service_tier": "flex", "temperature": 1, "max_tokens": None}


@pytest.mark.parametrize("option", ['model = "x"', "messages = []", 'Model = "x"', 'models = ["x"]', "at = 2027-01-02"])
def test_request_options_replace_neither_the_model_nor_the_messages(run, repo, option):
    repo.write("mdkc.toml", f"[request_options]\n{option}\n")
    with pytest.raises(MdkcError, match=r"mdkc\.toml: request_options: may "):
        run()


def test_contextual_prompts_share_whole_messages(run, model):
    run(contextual=True)
    asked = [request["messages"] for request in model.requests if '"context"' in request["messages"][0]["content"]]
    assert len(asked) == 3 and asked[0][:2] == asked[1][:2] == asked[2][:2] and "about Three" in asked[0][1]["content"]
    marked = RequestStyle(marks_cache=True, reasoning_effort="none").parameters(
        Prompt(CONTEXT, "passage", "document"), Settings(), False
    )
    assert marked["messages"][1]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}


def test_a_chat_template_that_wants_roles_to_alternate_gets_one_message(run, model):
    model.respond = lambda request: error(400, "roles must alternate") if len(request["messages"]) > 2 else None
    assert run(contextual=True).pending == 0 and len(model.requests) == 7


def gemini_limit(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"@type": "google.rpc.RetryInfo", "retryDelay": "33s"}]
    message = "You exceeded your current quota, please check your plan and billing details."
    return 429, [{"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}}]


PASSING = {
    "Gemini, a minute's limit": (gemini_limit("GenerateRequestsPerMinutePerProjectPerModel"), 33),
    "OpenRouter, inside a 200": ((200, {"error": {"code": 429, "message": "Rate limited upstream"}}), 0.5),
    "OpenRouter, inside a choice": (
        (200, {"choices": [{"error": {"code": 502}, "message": {"content": "Sorry"}}]}),
        0.5,
    ),
    "OpenRouter, a 402 that passes": (error(402, "Too many requests in flight for your credit", retry_after=9), 9),
    "a context that parallel calls have filled": (error(500, "Context size has been exceeded."), 0.5),
}


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_limit_is_waited_out(run, repo, model, waits, fault):
    response, wait = PASSING[fault]
    only_the_first(model, response)
    assert (run().problems, waits) == ([], [pytest.approx(wait, rel=0.26)])
    assert [record["enriched_by"] for record in repo.records()] == ["fake"] * 3


@pytest.mark.parametrize(
    "response",
    [
        gemini_limit("GenerateRequestsPerDayPerProjectPerModel"),
        error(429, "Worded in some new way", "insufficient_quota"),
        error(402, "Insufficient credits"),
        (200, {"error": {"code": 402, "message": "Insufficient credits"}}),
    ],
)
def test_a_spent_quota_stops_the_run_at_once(run, model, response):
    model.respond = lambda request: response
    assert "quota is spent" in run().problems[0].message and len(model.requests) == 1


def test_groqs_limit_on_tokens_a_minute_counts_the_reply_and_is_no_fault_of_the_chunk(run, repo, model):
    limit = error(413, "Request too large on tokens per minute (TPM): Limit 1000", "rate_limit_exceeded")
    model.respond = lambda request: limit
    assert "rate limited" in run().problems[0].message
    assert not any(record["enrichment_error"] for record in repo.records())
    model.respond = lambda request: limit if request["max_tokens"] > 600 else None
    assert run().pending == 0


@pytest.mark.parametrize(
    "response", [(413, b"<html>Request Entity Too Large</html>"), error(403, "Your account was flagged")]
)
def test_no_chunk_is_marked_for_a_servers_fault(run, repo, model, response):
    model.respond = lambda request: response
    assert run().pending == 3 and not any(record["enrichment_error"] for record in repo.records())


@pytest.mark.parametrize("counted", [2048, 2050, 2051])
def test_ollamas_truncation_is_told_from_an_honest_count(counted):
    assert not was_truncated(f"{FILLER}\n" * 85, counted)
    assert was_truncated(json.dumps(list(range(10_000, 10_900))), counted)
    assert was_truncated("種をまいたら毎日水をやります。" * 250, counted)
