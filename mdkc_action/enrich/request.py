"""The parameters that a server takes. We start with those that work most widely, and learn from its refusals."""

import re
from typing import Any, NamedTuple

from mdkc_action.config.settings import Settings
from mdkc_action.enrich.faults import THOUGHT_TOO_LONG, TOO_LONG, CallFault, FaultKind
from mdkc_action.enrich.prompts import Prompt
from mdkc_action.enrich.replies import SCHEMA_KEYWORDS, strict_schema

_ABOUT_SCHEMA = re.compile(r"response_format|schema|grammar|structured output|\bformat\b")
_ABOUT_LIMIT = re.compile(r"max_(?:completion_)?tokens")
_ABOUT_REASONING = re.compile(r"reasoning|\bthink")
_EFFORTS = ("none", "minimal", "low", "medium", "high")
_ROOM_TO_THINK = 16
_LEAST_TOKENS = 500


class RequestStyle(NamedTuple):
    marks_cache: bool
    """Whether to mark where the shared part of a prompt ends. Only OpenAI's newer models need that."""
    reasoning_effort: str
    """With "auto", none is sent."""
    splits_data: bool = True
    """Whether the shared part is a message of its own. Some chat templates refuse two from the user in a row."""
    schema: bool = True
    schema_keywords: tuple[str, ...] = SCHEMA_KEYWORDS
    temperature: bool = True
    limit_name: str = "max_tokens"  # Ollama ignores the newer name in silence; OpenAI refuses the older one aloud
    room: int = 1
    """A multiple of the task's token limit. Reasoning counts against it."""
    most_tokens: int = 16_000
    guesses: int = 0
    """How many changes were made for refusals that named no cause."""

    def parameters(self, prompt: Prompt, settings: Settings, again: bool) -> dict[str, Any]:
        """`again` follows a broken reply. Backslashes, as in PHP names, make small models loop in JSON."""
        task, options = prompt.task, settings.request_options or {}
        data = prompt.data.replace("\\", "/") if again else prompt.data
        messages = [{"role": "system", "content": task.instructions}]
        messages += [{"role": "user", "content": content} for content in self._contents(prompt.shared, data)]
        parameters: dict[str, Any] = {"messages": messages}
        if not any(map(_ABOUT_LIMIT.fullmatch, options)):
            parameters[self.limit_name] = self._limit(prompt)
        if self.reasoning_effort != "auto":
            parameters["reasoning_effort"] = self.reasoning_effort
        if self.temperature:
            parameters["temperature"] = 0.7 if again else 0  # at 0, a model that looped would loop again
        if self.schema:
            schema = {"name": task.name, "strict": True, "schema": strict_schema(task.reply, self.schema_keywords)}
            parameters["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {**parameters, **options}

    def after(self, fault: CallFault, prompt: Prompt) -> "RequestStyle | None":
        """Another way to ask that this fault suggests."""
        limit = self._limit(prompt)
        # The limit on the reply counts toward a model's context, and toward Groq's tokens a minute.
        limit_may_count = fault.status == 413 or (fault.cause == TOO_LONG.cause and "completion" in fault.detail)
        if limit_may_count and limit > _LEAST_TOKENS:
            return self._replace(most_tokens=max(limit // 2, _LEAST_TOKENS))
        if fault is THOUGHT_TOO_LONG and self.room < _ROOM_TO_THINK and limit < self.most_tokens:
            return self._replace(room=_ROOM_TO_THINK)
        if fault.kind in (FaultKind.REJECTED, FaultKind.SERVER) and self.splits_data and "alternate" in fault.detail:
            return self._replace(splits_data=False)
        if fault.kind is FaultKind.SERVER and self.schema and _ABOUT_SCHEMA.search(fault.detail):
            # Ollama answers a schema that it cannot use with a 500.
            return self._without_keywords(fault.detail) or self._replace(schema=False)
        return self._without_named(fault.detail) or self._guess() if fault.kind is FaultKind.REJECTED else None

    def _without_named(self, detail: str) -> "RequestStyle | None":
        if self.marks_cache and "cache" in detail:
            return self._replace(marks_cache=False)
        if self.limit_name == "max_tokens" and _ABOUT_LIMIT.search(detail):
            return self._replace(limit_name="max_completion_tokens", room=8)
        if self.temperature and "temperature" in detail:
            return self._replace(temperature=False)
        if self.reasoning_effort != "auto" and _ABOUT_REASONING.search(detail):
            return self._replace(reasoning_effort=_lowest_offered(detail, self.reasoning_effort))
        return self._without_keywords(detail)

    def _without_keywords(self, detail: str) -> "RequestStyle | None":
        """Keep the schema, less the keywords that a refusal names."""
        kept = tuple(word for word in self.schema_keywords if not re.search(rf"\b{word.lower()}\b", detail))
        return self._replace(schema_keywords=kept) if self.schema and kept != self.schema_keywords else None

    def _guess(self) -> "RequestStyle | None":
        """Try without the schema, then with it and without `reasoning_effort`, then with nothing optional."""
        guesses = [
            self._replace(schema=False),
            self._replace(schema=True, reasoning_effort="auto"),
            self._replace(schema=False, temperature=False, marks_cache=False, splits_data=False),
        ]
        return guesses[self.guesses]._replace(guesses=self.guesses + 1) if self.guesses < len(guesses) else None

    def _limit(self, prompt: Prompt) -> int:
        return min(prompt.task.max_tokens * self.room, self.most_tokens)

    def _contents(self, shared: str, data: str) -> list[Any]:
        if not shared or not self.splits_data:
            return [f"{shared}\n{data}" if shared else data]
        marked = [{"type": "text", "text": shared, "prompt_cache_breakpoint": {"mode": "explicit"}}]
        return [marked if self.marks_cache else shared, data]


def _lowest_offered(detail: str, refused: str) -> str:
    """Find the least effort that a refusal lists above the refused one. With none listed, the server is to choose."""
    above = _EFFORTS[_EFFORTS.index(refused) + 1 :] if refused in _EFFORTS else ()
    return next((effort for effort in above if re.search(rf"\b{effort}\b", detail)), "auto")
