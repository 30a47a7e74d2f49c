"""One document's calls, in order. Chunks that are already known take their turn too, and feed the dictionary."""

from collections.abc import Collection
from typing import Any, Protocol

from mdkc_action.chunking.chunk import Chunk
from mdkc_action.enrich.fields import known_fields
from mdkc_action.enrich.prompt import ContextPrompts, Prompt, fields_prompt, groups_prompt
from mdkc_action.enrich.reuse import Replies, consolidation_key, context_key
from mdkc_action.enrich.rolling import RollingKeys
from mdkc_action.index.record import STRUCTURE, Enrichment, is_paid
from mdkc_action.settings import Settings


class Buyer(Protocol):
    """Gets replies: from a model, or in make-believe for a plan. None is a failure that a later run may retry."""

    def find(self, keys: Collection[str]) -> Replies: ...

    def fields(self, prompt: Prompt, structural: Enrichment, keys: list[str], line: int) -> dict[str, Any] | None: ...

    def context(self, name: str, prompt: Prompt, line: int) -> str | None: ...

    def merge_keys(self, name: str, prompt: Prompt, keys: list[str]) -> dict[str, str] | None: ...


def enrich_document(chunks: list[Chunk], buyer: Buyer, settings: Settings) -> None:
    every = known_fields(chunks, buyer.find, settings)
    dictionary, previous_summary = RollingKeys(), ""
    contexts = ContextPrompts(chunks)
    for position, (chunk, fields) in enumerate(zip(chunks, every, strict=True)):
        if not is_paid(fields):
            keys = dictionary.names() if settings.rolling_keys else []
            prompt = fields_prompt(chunks, position, previous_summary, keys)
            fields.update(buyer.fields(prompt, fields, keys, chunk.start_line) or {})  # type: ignore[typeddict-item]
        previous_summary = ""  # a refused chunk's own words must not get the next one refused too
        if fields["enriched_by"] != STRUCTURE:
            previous_summary = fields["summary"]
            dictionary.see(fields["key"], position)
            if settings.contextual and fields["context"] is None:
                buyer.context(context_key(fields["enrichment_key"]), contexts.at(position), chunk.start_line)

    keys = list(dict.fromkeys(fields["key"] for fields in every))
    if settings.consolidate_keys and len(keys) > 1 and all(map(is_paid, every)):
        buyer.merge_keys(consolidation_key(keys), groups_prompt([key for key in keys if key]), keys)
