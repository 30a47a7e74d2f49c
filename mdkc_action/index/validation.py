"""Holds records that come from another machine against the schema, before anything in them is used."""

from pydantic import TypeAdapter, ValidationError

from mdkc_action.index.jsonl import parse_line
from mdkc_action.index.record import Record

_SCHEMA = TypeAdapter(Record)


def valid_record(line: bytes, file: str) -> Record | None:
    """None for anything but a whole record with values of the right types. A newer format raises MdkcError."""
    record = parse_line(line, file)
    try:
        if record and record["parts"] and record["format"] == 1:
            record["parts"] = [part | {"need": None} for part in record["parts"]]
        _SCHEMA.validate_python(record, strict=True)
    except (ValidationError, TypeError):
        return None
    return record
