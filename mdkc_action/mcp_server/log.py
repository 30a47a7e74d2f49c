"""The HTTP server's log. No client can fill it, whatever it sends."""

import errno
import logging
import time

_OURS = "mdkc_action"
_QUIET_SECONDS = 60


def start_log() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_Repeats())
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=[handler])
    logging.getLogger(_OURS).setLevel(logging.INFO)


class _Repeats(logging.Filter):
    """Lets each of a library's messages through once a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == _OURS:
            return True
        error = record.exc_info[1] if record.exc_info else None
        place, now = (record.pathname, record.lineno), time.monotonic()
        if now < self._quiet_until.get(place, now):
            return False
        self._quiet_until[place] = now + _QUIET_SECONDS
        if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
            record.msg = "Too many files are open, so new clients wait a moment. If this repeats, raise ulimit -n."
            record.args = record.exc_info = None
        return True
