"""Reads a file that someone else wrote, within limits that hold after decompression."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path

from mdkc_action.errors import MdkcError
from mdkc_action.index.record import Record
from mdkc_action.index.validation import valid_record

MAX_BYTES = 2_000_000_000

_LONGEST_LINE = 20_000_000  # bytes
_MOST_BLANK_LINES = 1000
_GZIP_START = b"\x1f\x8b"
_MOST_LAYERS = 2  # a server may compress a .gz file again


class NotAnIndexError(MdkcError):
    """An address gave something else, such as a web page."""


def check_size(size: int, limit: int | None = None) -> None:
    if size > (limit or MAX_BYTES):
        raise MdkcError(f"it is over the limit of {limit or MAX_BYTES:,} bytes. Use a local, uncompressed index.")


def is_compressed(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(_GZIP_START)) == _GZIP_START


def start_of(file: Path, size: int) -> bytes:
    """Give the first `size` bytes, decompressed."""
    with _decompressed(file) as stream:
        return stream.read(size)


def records_in(file: Path) -> Iterator[Record]:
    """Give the records of an index file, each held against the schema."""
    size = blank_lines = 0
    with _decompressed(file) as stream:
        while line := stream.readline(_LONGEST_LINE):
            check_size(size := size + len(line))
            if line.isspace() and blank_lines < _MOST_BLANK_LINES:
                blank_lines += 1
            elif record := valid_record(line, "its index"):
                yield record
            elif size == len(line):
                raise NotAnIndexError("it gives no index. Name a file that mdkc-index export or publish has written.")
            else:
                raise MdkcError("its index is cut short, or has a line that is not a record. Publish it again.")


@contextmanager
def _decompressed(file: Path) -> Iterator[BufferedReader | gzip.GzipFile]:
    with ExitStack() as stack:
        stream: BufferedReader | gzip.GzipFile = stack.enter_context(file.open("rb"))
        try:
            for _ in range(_MOST_LAYERS):
                if stream.peek(len(_GZIP_START)).startswith(_GZIP_START):
                    stream = stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
            yield stream
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise MdkcError("the compressed file is damaged or cut short. Publish it again.") from None
