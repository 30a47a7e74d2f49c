"""The record's JSON Schema."""

from typing import Any

from pydantic import TypeAdapter, with_config
from typing_extensions import get_original_bases

from mdkc_action.index.record import Record


def record_schema() -> dict[str, Any]:
    schema = _described(Record)
    for base in get_original_bases(Record):  # pydantic finds only the docstrings in a class's own body
        schema["properties"] |= _described(base)["properties"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _described(shape: Any) -> dict[str, Any]:
    return TypeAdapter(with_config({"use_attribute_docstrings": True})(shape)).json_schema()
