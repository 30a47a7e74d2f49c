"""Records to bytes and back."""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import IO, NamedTuple, cast

import orjson

from mdkc_action.errors import MdkcError
from mdkc_action.index.record import FORMAT, LACKING_IN_FORMAT, Record

_FIELDS = frozenset(Record.__annotations__)
_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
_BOM = b"\xef\xbb\xbf"
_RECORD_START = re.compile(rb'\{\s*"format":\s*\d+,\s*"chunk_id"')
_UP_TO_PATH = re.compile(rb'\{"format":[123],"chunk_id":"\w+","content_hash":"\w+","path":"([ !#-\[\]-~]+)"')


class Parsed(NamedTuple):
    records: list[Record]
    """Every record that could be read, from both sides of a conflict."""
    damage: str | None


def encode(records: Iterable[Record]) -> bytes:
    return b"".join([orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records])


def parse_line(line: bytes, file: str) -> Record | None:
    """None for anything but a whole record."""
    try:
        record: Record = orjson.loads(line.removeprefix(_BOM))
        version: int = record["format"]
        if version > FORMAT and "chunk_id" in record:
            raise MdkcError(
                f"{file}: written in format {version}, and this mdkc-index knows format {FORMAT}. Upgrade mdkc-index."
            )
    except (ValueError, KeyError, TypeError):
        return None
    if version in LACKING_IN_FORMAT:
        record = cast(Record, {**record, **LACKING_IN_FORMAT[version]})
    return record if record.keys() >= _FIELDS and isinstance(record["path"], str) else None


def document_of(line: bytes, file: str) -> str | None:
    """Tell whose record a line is. One that starts as we write them is not parsed, so it may yet prove damaged."""
    if start := _UP_TO_PATH.match(line):
        return start[1].decode()
    return record["path"] if (record := parse_line(line, file)) else None


def parse_lines(data: bytes, file: str) -> Parsed:
    records, damage = [], None
    for line in BytesIO(data):
        if record := parse_line(line, file):
            records.append(record)
        elif line.startswith(_MARKERS):
            damage = "has merge conflict markers"
        elif line.strip():
            damage = damage or "is truncated, or has a line that is not a record"
    return Parsed(records, damage)


def parse_document(data: bytes, document: str, file: str) -> Parsed:
    """Read one document's records, and check that they are all there."""
    records, damage = parse_lines(data, file)
    if damage:
        return Parsed(records, damage)
    if not records or records[-1]["next_chunk_id"] is not None:
        return Parsed(records, "is truncated")
    blob = records[0]["source_blob"]
    for position, record in enumerate(records):
        if record["position_index"] != position or record["source_blob"] != blob or record["path"] != document:
            return Parsed(records, "has missing, repeated or misplaced records")
    return Parsed(records, None)


def is_ours(data: bytes) -> bool:
    """Whether a file that starts with these bytes is an index, however damaged."""
    lines = (line for line in data.removeprefix(_BOM).split(b"\n") if line.strip() and not line.startswith(_MARKERS))
    first = next(lines, b"")
    is_cut_short = b'{"format":0,"chunk_id"'.startswith(re.sub(rb"\d", b"0", first[:30]))
    return bool(_RECORD_START.match(first) or is_cut_short or parse_line(first, "index"))


def refuse_foreign(stream: IO[bytes], file: str) -> None:
    """We overwrite only our own files."""
    if not is_ours(stream.read(1 << 16)):
        raise MdkcError(f"{file}: exists, and is not an index. Choose another path, or move the file.")
