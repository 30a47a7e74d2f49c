"""Expected errors. Each message says what happened, where, and what to do; none shows a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    STALE = 1
    USAGE = 2
    PARTIAL = 3


class MdkcError(Exception):
    """Bad usage, bad settings, or anything else that stops a command before it can do its job."""

    exit_code = Exit.USAGE


class SettingsError(MdkcError):
    """The user's settings are at fault, so even the hook stops: to go on could ignore an exclusion."""


class DamagedIndexError(MdkcError):
    """An index file is conflicted or truncated. An ordinary run repairs it."""

    exit_code = Exit.STALE


class BuiltIndexError(MdkcError):
    """The index comes from a built site, and this run has no build to compare it with."""


class DocumentError(MdkcError):
    """A document's content cannot be read. The message is the cause and the fix; whoever reports it adds the path."""

    exit_code = Exit.PARTIAL


class NotTextError(DocumentError):
    """Git stores ciphertext or a pointer in a file's place. The file is skipped, which is no failure."""


class UnavailableError(MdkcError):
    """Git, the disk or an unresolved merge keeps a file from us. Its content is not at fault, so its records stay."""

    exit_code = Exit.PARTIAL


@contextmanager
def page_errors() -> Iterator[None]:
    """Blame the page for whatever goes wrong while it is read, so that no one page ends a run.

    The message leaves out the exception's own, which may quote text that the page hides.
    """
    try:
        yield
    except (MdkcError, OSError):
        raise
    except UnicodeError:
        raise DocumentError("has an escape that stands for no character, such as \\ud800. Remove it") from None
    except RecursionError:
        raise DocumentError("nested too deeply. Simplify it") from None
    except Exception as error:
        raise DocumentError(f"reading it raised {type(error).__name__}. Report that as a bug") from error
