"""Expected errors. Each message says what happened, where, and what to do; none shows a traceback."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    STALE = 1
    USAGE = 2
    PARTIAL = 3


class MdkcError(Exception):
    """Bad usage, bad settings, or anything else that stops a command before it can do its job."""

    exit_code = Exit.USAGE


class DamagedIndexError(MdkcError):
    """An index file is conflicted or truncated. An ordinary run repairs it."""

    exit_code = Exit.STALE


class DocumentError(MdkcError):
    """One document cannot be read. The message is the cause and the fix; whoever reports it adds the path."""

    exit_code = Exit.PARTIAL
