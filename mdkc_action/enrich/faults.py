"""Tell the ways a call can fail apart, by what each asks of us."""

import re
from enum import Enum, auto
from typing import Any, NamedTuple

import openai

from mdkc_action.config.endpoint import Endpoint
from mdkc_action.config.settings import SUGGESTED_MODEL
from mdkc_action.markdown.prose import estimate_tokens


class FaultKind(Enum):
    FATAL = auto()  # no call can work
    UNREACHABLE = auto()
    LIMITED = auto()
    SERVER = auto()
    REJECTED = auto()  # perhaps for a parameter that this server does not take
    CUT_OFF = auto()
    BAD_REPLY = auto()
    SLOW = auto()
    CHUNK = auto()  # this chunk cannot work, whenever it is sent


class CallFault(NamedTuple):
    kind: FaultKind
    cause: str
    fix: str = ""
    detail: str = ""
    """The server's own words, in lower case."""
    retry_after: float | None = None
    status: int | None = None


_OTHER_MODEL = "To try another model, run with --re-enrich --only on this page."
REFUSED = CallFault(FaultKind.CHUNK, "refused by the model", _OTHER_MODEL)
FILTERED = CallFault(FaultKind.CHUNK, "blocked by the content filter", _OTHER_MODEL)
TOO_LONG = CallFault(
    FaultKind.CHUNK,
    "too long for the model's context",
    "Lower max_block_chars; or raise the context (OLLAMA_CONTEXT_LENGTH in Ollama) and run with --re-enrich --only "
    "on this page.",
)
CUT_OFF = CallFault(FaultKind.CUT_OFF, "the reply was cut off at the token limit", "Try another model.")
THOUGHT_TOO_LONG = CallFault(
    FaultKind.CUT_OFF,
    "the model thought until it reached the token limit",
    "Try another model, or lower reasoning_effort.",
)
NOT_JSON = CallFault(FaultKind.BAD_REPLY, "the reply was not the JSON that was asked for", "Try a stronger model.")
NOT_A_COMPLETION = CallFault(
    FaultKind.BAD_REPLY, "the server's answer was not a chat completion", "Check base_url, which usually ends in /v1."
)

_SPENT_CODES = {"insufficient_quota", "billing_hard_limit_reached", "billing_not_active", "billing_error"}
_LIMIT_CODES = {"rate_limit_exceeded", "rate_limit_error", "resource_exhausted"}
# Version 1.0.0 suggested these. Once a model is gone, OpenAI says only that it does not exist.
_SHUT_DOWN = re.compile(r"(?:openai/)?gpt-4(?:o|\.1)(?:-mini)?(?:-20\d\d-\d\d-\d\d)?")
_RETIRED = re.compile(
    r"model.{0,120}(?:deprecated|decommissioned|retired|shut ?down|no longer (?:available|supported))"
)
_BAD_KEY = re.compile(r"api[ _]key[ _](?:not valid|invalid)|(?:invalid|incorrect)[ _]api[ _]key")
_NO_MODEL = re.compile(r"model_not_found|(?:unknown|invalid|not a valid) model|model.{0,80}(?:not found|not exist)")
_FILTER = re.compile(r"content[ _](?:filter|policy|management)|invalid_prompt|(?:input|prompt) was flagged")
_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|(?:prompt|input) is too long|too many tokens")
_PIECE = re.compile(r"[^\W\d]+|\d|[^\w\s]+")  # each takes a token or more in the models that Ollama serves
_APOLOGY = re.compile(r"\W*(?:(?:I['’]m |I am )?sorry\b|I (?:can['’]?t|cannot|won['’]t|am unable|['’]m unable))", re.I)


def is_apology(content: str) -> bool:
    """Most servers have no refusal field; the model just says no."""
    return bool(_APOLOGY.match(content))


def classify(error: openai.APIError, endpoint: Endpoint, model: str) -> CallFault:
    if isinstance(error, openai.APIStatusError):
        return classify_answer(
            error.status_code, error.body, error.response.headers.get("retry-after"), endpoint, model
        )
    if type(error.__cause__).__name__ == "ReadTimeout":
        fix = "Lower concurrency, or raise request_seconds."
        return CallFault(FaultKind.SLOW, f"{endpoint.host} did not answer in time", fix)
    return CallFault(
        FaultKind.UNREACHABLE, f"cannot reach {endpoint.host}", "Check base_url, the server and the network."
    )


def fault_inside(answer: dict[str, Any], endpoint: Endpoint, model: str) -> CallFault | None:
    """A router that has already sent its 200 puts the provider's error in the body, or in the first choice."""
    for holder in (answer, *(answer.get("choices") or ())):
        if isinstance(error := holder.get("error"), dict):
            status = int(code) if (code := str(error.get("code"))).isdecimal() and len(code) == 3 else 502
            return classify_answer(status, error, None, endpoint, model)
    return None


def classify_answer(status: int, body: Any, retry_after: str | None, endpoint: Endpoint, model: str) -> CallFault:
    """Codes decide where a server gives them, since a passing limit and a spent quota can be worded alike."""
    error = _error_in(body)
    codes = {str(error.get(name)).lower() for name in ("code", "type", "status")}
    detail = str(body).lower()[:5000]
    said = " ".join(endpoint.redact(str(error.get("message", body))).split())[:200]
    cause, wait = f"{endpoint.host} answered {status} ({said})", _seconds_to_wait(retry_after, error)

    # Anthropic has no code for an empty balance.
    if codes & _SPENT_CODES or (status == 402 and wait is None) or (status == 400 and "credit balance" in detail):
        return CallFault(FaultKind.FATAL, f"the quota is spent: {cause}", "Add credit, or raise the limit.")
    if any("perday" in str(quota).lower() for quota in _details(error, "violations")):
        return CallFault(FaultKind.FATAL, f"today's quota is spent: {cause}", "Run again tomorrow, or raise the limit.")
    if status in (402, 429) or codes & _LIMIT_CODES:
        return CallFault(FaultKind.LIMITED, f"rate limited: {cause}", "Lower concurrency.", detail, wait, status)
    if status in (400, 403, 422) and _FILTER.search(detail):
        return FILTERED
    if status in (401, 403) or _BAD_KEY.search(detail):
        # Not in the server's words: they quote the key, or a part of it.
        refusal = "refused the key" if endpoint.key else "wants a key"
        return CallFault(FaultKind.FATAL, f"{endpoint.host} {refusal} ({status})", endpoint.key_advice, status=status)
    if status >= 500 or status in (408, 409):
        return CallFault(FaultKind.SERVER, cause, "Try again later.", detail, wait)
    if _OVERFLOW.search(detail):
        return TOO_LONG._replace(detail=detail)
    is_missing = status in (404, 405) or _NO_MODEL.search(detail)
    if status == 410 or _RETIRED.search(detail) or (is_missing and _SHUT_DOWN.fullmatch(model)):
        fix = f"Name a current model; OpenAI has {SUGGESTED_MODEL}. What the old one wrote is kept."
        return CallFault(FaultKind.FATAL, f"the model {model!r} has been retired: {cause}", fix)
    if is_missing:
        return CallFault(FaultKind.FATAL, f"no model {model!r} there: {cause}", "Check model and base_url.")
    fix = "Check that the model and base_url offer chat completions, and check any request_options."
    return CallFault(FaultKind.REJECTED, cause, fix, detail)


def _error_in(body: Any) -> dict[str, Any]:
    """Gemini wraps its error in a list."""
    error = body[0] if isinstance(body, list) and body else body
    error = error.get("error", error) if isinstance(error, dict) else error
    return error if isinstance(error, dict) else {"message": error}


def _details(error: dict[str, Any], name: str) -> list[Any]:
    details = error.get("details")
    return [one[name] for one in details if isinstance(one, dict) and name in one] if isinstance(details, list) else []


def _seconds_to_wait(retry_after: str | None, error: dict[str, Any]) -> float | None:
    for value in (retry_after, *_details(error, "retryDelay")):
        if seconds := re.fullmatch(r"(\d+(?:\.\d+)?)s?", str(value)):
            return min(float(seconds[1]), 120)
    return None


def was_truncated(prompt: str, counted: int) -> bool:
    """Ollama drops what does not fit its context and says nothing. Only its count of the prompt's tokens tells.

    It stops at the size of the context, or in newer versions just past half of it. An honest count can land there
    too, so the prompt must also be clearly longer.
    """
    at_ceiling = counted >= 2047 and counted % 1024 in (1023, 0, 2, 3)
    if at_ceiling and (len(_PIECE.findall(prompt)) > counted or estimate_tokens(prompt) > 1.25 * counted):
        return True
    # No tokenizer makes far fewer tokens than there are words. A count that is tiny is a proxy's placeholder.
    return 400 <= counted < 0.8 * len(re.findall(r"\w+", prompt))
