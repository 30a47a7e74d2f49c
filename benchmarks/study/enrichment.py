"""Ways to enrich one document. As in an index, a short chunk gets no call, and one whose call fails stays as it is."""

from pydantic import create_model

from mdkc_action.chunking.merge import EnrichedChunk
from mdkc_action.config.settings import Settings
from mdkc_action.enrich.chain import enrich_chunks
from mdkc_action.enrich.fields import reuse_key, structural_fields
from mdkc_action.enrich.prompts import FIELDS, ContextPrompts, fields_prompt
from mdkc_action.enrich.replies import FieldsReply
from mdkc_action.enrich.reuse import KnownReplies
from mdkc_action.index.record import STRUCTURE

_MODEL = "the study's model"


def _task_for(*names):
    """Keep only these fields of the usual instructions and reply."""
    opening, *lines = FIELDS.instructions.split("\n")
    instructions = "\n".join([opening, *(line for line in lines if line.partition(":")[0] in names)])
    fields = {name: (field.annotation, field) for name, field in FieldsReply.model_fields.items() if name in names}
    return FIELDS._replace(name=names[-1], instructions=instructions, reply=create_model("Reply", **fields))


# How many questions are asked for depends on `need`.
_FIELD_TASKS = [_task_for("title"), _task_for("summary"), _task_for("keywords"), _task_for("need", "questions")]


def in_one_call(model, chunks, rolling_keys=True):
    generated = {}

    def ask(call):
        if reply := model.ask(call.prompt):
            generated[call.key] = call.on_answer(reply)
        return generated.get(call.key)

    enrich_chunks(chunks, KnownReplies(), ask, Settings(model=_MODEL, rolling_keys=rolling_keys))
    return [_enriched(chunk, generated.get(reuse_key(chunk), {})) for chunk in chunks]


def in_a_call_for_each_field(model, chunks):
    enriched, summary = [], ""
    for position, chunk in enumerate(chunks):
        generated = {}
        if not chunk.is_short:
            prompt = fields_prompt(chunks, position, summary, [])
            for reply in filter(None, (model.ask(prompt._replace(task=task)) for task in _FIELD_TASKS)):
                generated |= reply.model_dump() | {"enriched_by": _MODEL}
            summary = generated.get("summary", "")
        enriched.append(_enriched(chunk, generated))
    return enriched


def with_context(model, chunks):
    prompts = ContextPrompts(chunks)
    replies = [None if chunk.is_short else model.ask(prompts.at(position)) for position, chunk in enumerate(chunks)]
    return [
        _enriched(chunk, {"context": reply and reply.context}) for chunk, reply in zip(chunks, replies, strict=True)
    ]


def _enriched(chunk, generated):
    return EnrichedChunk(chunk, structural_fields(chunk, reuse_key(chunk)) | generated)


def with_keys_and_entities(record):
    if record["enriched_by"] == STRUCTURE:
        return record
    names = ", ".join([record["key"], *(entity["name"] for entity in record["entities"])])
    return record | {"embed_text": f"{names}\n{record['embed_text']}"}


def key_reuse(records):
    """Give the share of the model's keys that an earlier chunk of the same document has too."""
    keys = [
        (record["path"], record["key"]) for record in records if record["enriched_by"] != STRUCTURE and record["key"]
    ]
    return 1 - len(set(keys)) / len(keys) if keys else 0
