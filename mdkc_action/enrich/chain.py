"""One document's calls, in order. Chunks that are already known take their turn too, and feed the rolling keys."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mdkc_action.chunking.chunk import Chunk
from mdkc_action.config.settings import Settings
from mdkc_action.enrich.fields import known_fields
from mdkc_action.enrich.prompts import ContextPrompts, Prompt, fields_prompt, groups_prompt
from mdkc_action.enrich.replies import FieldsReply, GroupsReply
from mdkc_action.enrich.reuse import KnownReplies, consolidation_key, context_key, paid_fields
from mdkc_action.index.record import STRUCTURE, Enrichment, is_paid, wants_calls

_ROLLING_KEYS = 40


class ModelCall(NamedTuple):
    key: str
    """What its reply is kept under."""
    prompt: Prompt
    line: int | None
    """Where the chunk starts, for a call that is about one."""
    on_answer: Callable[[Any], Any]
    """From the model's answer to the value that is kept."""
    on_refusal: Callable[[str], Any]
    """From the cause of a refusal to the value that is kept."""
    stand_in: Any = None
    """A value of about the right size, for a forecast."""


Ask = Callable[[ModelCall], Any]
"""Gives a call's value, or None for a failure that a later run may retry."""


class RollingKeys:
    """The subtopics that one document has had so far, the least recently seen first."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def see(self, key: str) -> None:
        if key:
            self.names = [*(name for name in self.names if name != key), key][-_ROLLING_KEYS:]


def enrich_chunks(chunks: list[Chunk], known: KnownReplies, ask: Ask, settings: Settings) -> None:
    every = known_fields(chunks, known, settings)
    rolling, previous_summary = RollingKeys(), ""
    contexts = ContextPrompts(chunks if settings.contextual else [])
    for position, (chunk, fields) in enumerate(zip(chunks, every, strict=True)):
        if not wants_calls(fields):
            continue
        if not is_paid(fields):
            keys = rolling.names if settings.rolling_keys else []
            prompt = fields_prompt(chunks, position, previous_summary, keys)
            fields.update(ask(_fields_call(prompt, chunk, fields, keys, settings.model or "")) or {})
        previous_summary = ""  # a refused chunk's own words must not get the next one refused too
        if fields["enriched_by"] != STRUCTURE:
            previous_summary = fields["summary"]
            rolling.see(fields["key"])
            if settings.contextual and fields["context"] is None:
                key = context_key(fields["enrichment_key"])
                ask(
                    ModelCall(key, contexts.at(position), chunk.start_line, lambda answer: answer.context, lambda _: "")
                )

    every = list(filter(wants_calls, every))
    keys = list(dict.fromkeys(fields["key"] for fields in every))
    is_unsettled = any(fields["merge_key"] is None for fields in every)
    if settings.consolidate_keys and is_unsettled and len(keys) > 1 and all(map(is_paid, every)):
        ask(_groups_call(keys))


def _fields_call(prompt: Prompt, chunk: Chunk, structural: Enrichment, keys: list[str], model: str) -> ModelCall:
    def on_answer(answer: FieldsReply) -> dict[str, Any]:
        related = [key for key in answer.related_keys if key in keys and key != answer.key][:3]
        return paid_fields(structural) | answer.model_dump() | {"related_keys": related, "enriched_by": model}

    def on_refusal(cause: str) -> dict[str, Any]:
        return paid_fields(structural) | {"enrichment_error": cause}

    key = structural["enrichment_key"]
    stand_in = {"enriched_by": model, "key": f"{structural['key']} {key[:3]}"}
    return ModelCall(key, prompt, chunk.start_line, on_answer, on_refusal, stand_in)


def _groups_call(keys: list[str]) -> ModelCall:
    unchanged = {key: key for key in keys}

    def on_answer(answer: GroupsReply) -> dict[str, str]:
        groups = [[key for key in group if key in unchanged] for group in answer.groups]
        return unchanged | {key: group[0] for group in reversed(groups) for key in group}

    return ModelCall(
        consolidation_key(keys), groups_prompt([key for key in keys if key]), None, on_answer, lambda _: unchanged
    )
