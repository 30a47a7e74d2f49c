"""Ask the model one question: retry what may pass, and stop the run when nothing will."""

import random
import threading
from collections import Counter
from typing import Any

import openai
from pydantic import BaseModel

from mdkc_action.config.endpoint import OPENAI, Endpoint
from mdkc_action.config.settings import Settings
from mdkc_action.enrich import faults
from mdkc_action.enrich.budget import Budget, Stop
from mdkc_action.enrich.faults import CallFault, FaultKind
from mdkc_action.enrich.prompts import Prompt
from mdkc_action.enrich.replies import parse_reply
from mdkc_action.enrich.request import RequestStyle
from mdkc_action.markdown.prose import estimate_tokens

_ATTEMPTS = {
    FaultKind.UNREACHABLE: 3,
    FaultKind.LIMITED: 7,
    FaultKind.SERVER: 4,
    FaultKind.CUT_OFF: 2,
    FaultKind.BAD_REPLY: 2,
}
_FIRST_WAIT = 0.5  # seconds, then doubling
# Each question that fails for good adds its weight; a good answer clears the sum; at _GIVE_UP the run stops.
_GIVE_UP = 30
_WEIGHTS = {
    FaultKind.FATAL: 30,
    FaultKind.UNREACHABLE: 30,
    FaultKind.LIMITED: 30,
    FaultKind.SERVER: 10,
    FaultKind.REJECTED: 10,
    FaultKind.SLOW: 15,
    FaultKind.CHUNK: 2,
}
_USUAL_WEIGHT = 5


class Client:
    def __init__(self, endpoint: Endpoint, settings: Settings, budget: Budget) -> None:
        self._endpoint, self._model, self._budget = endpoint, settings.model or "", budget
        self._settings = settings
        # The SDK's own retries cannot tell a spent quota from a rate limit, and know nothing of our budget.
        self._openai = endpoint.connect(settings.request_seconds, max_retries=0)
        self._style = RequestStyle(marks_cache=endpoint.url == OPENAI, reasoning_effort=settings.reasoning_effort)
        self._answers = self._trouble = 0
        self._turn = threading.Lock()

    def close(self) -> None:
        """An abandoned call keeps its socket.

        If that were closed, a pipe to git could get its number, and the waiting thread would hold that pipe open.
        """
        if not self._budget.has_calls_in_flight():
            self._openai.close()

    def ask(self, prompt: Prompt) -> BaseModel | CallFault:
        """Raises `Stop` when the run may make no more calls."""
        style, answers_before = self._style, self._answers
        attempts: Counter[FaultKind] = Counter()
        again = False
        while isinstance(result := self._call(prompt, style.parameters(prompt, self._settings, again)), CallFault):
            if other := style.after(result, prompt):
                style = other
                continue
            attempts[result.kind] += 1
            if attempts[result.kind] >= _ATTEMPTS.get(result.kind, 1):
                self._note_failure(result, others_answered=self._answers > answers_before)
                return result
            if result.kind in (FaultKind.CUT_OFF, FaultKind.BAD_REPLY):
                again = True
                style = style._replace(room=style.room * (4 if result.kind is FaultKind.CUT_OFF else 1))
            else:
                self._budget.wait(pause_after(result, attempts[result.kind]))
        with self._turn:
            self._style, self._trouble = style, 0
            self._answers += 1
        return result

    def _note_failure(self, fault: CallFault, others_answered: bool) -> None:
        if others_answered and fault.kind is not FaultKind.FATAL:
            return
        with self._turn:
            self._trouble += _WEIGHTS.get(fault.kind, _USUAL_WEIGHT)
            if self._trouble < _GIVE_UP:
                return
        if fault.kind is FaultKind.CHUNK:  # paid for, so it is still recorded
            self._budget.halt(fault=f"chunk after chunk was {fault.cause}. Check the model.")
        else:
            self._budget.halt(fault=f"{fault.cause}. {fault.fix}")
            raise Stop

    def _call(self, prompt: Prompt, parameters: dict[str, Any]) -> BaseModel | CallFault:
        started = self._budget.reserve()
        usage = None
        try:
            # As plain JSON, since loading the SDK's classes for a chat would add a tenth to a commit's time.
            body = {"model": self._model, **parameters}
            completion: Any = self._openai.post("/chat/completions", body=body, cast_to=object)
            if fault := faults.fault_inside(completion, self._endpoint, self._model):
                return fault
            choice = completion["choices"][0]
            content, ending = _text_of(choice["message"].get("content")), choice.get("finish_reason")
            counted = _tokens(completion, "prompt_tokens")
            usage = (counted or prompt.tokens(), _tokens(completion, "completion_tokens") or estimate_tokens(content))
        except openai.APIError as error:
            return faults.classify(error, self._endpoint, self._model)
        except (ValueError, TypeError, AttributeError, LookupError):  # a 200 that holds a page, an error or nothing
            usage = (0, 0)
            return faults.NOT_A_COMPLETION
        finally:
            self._budget.settle(started, usage)

        if faults.was_truncated(prompt.text(), counted):
            return faults.TOO_LONG
        if reply := parse_reply(self._endpoint.redact(content), prompt.task.reply):
            return reply
        if ending == "content_filter":
            return faults.FILTERED
        if choice["message"].get("refusal") or ending == "refusal" or faults.is_apology(content):
            return faults.REFUSED
        if ending != "length":
            return faults.NOT_JSON
        is_thinking = "{" not in content or ("<think>" in content and "</think>" not in content)
        return faults.THOUGHT_TOO_LONG if is_thinking else faults.CUT_OFF


def pause_after(fault: CallFault, attempt: int) -> float:
    """How many seconds to wait before the next attempt."""
    backoff: float = _FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(0.75, 1.25)
    return backoff if fault.retry_after is None else fault.retry_after


def _text_of(content: Any) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _tokens(completion: Any, name: str) -> int:
    number = usage.get(name) if isinstance(usage := completion.get("usage"), dict) else None
    return number if isinstance(number, int) else 0
