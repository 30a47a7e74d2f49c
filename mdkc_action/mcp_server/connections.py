"""Drops the clients that keep the server waiting. uvicorn limits only the pause between two requests."""

import asyncio
import os
import sys
from operator import attrgetter

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

CLIENT_SECONDS = 10.0
"""The time that a client has to read its last answer and send its next request, headers and body."""

_MOST_CONNECTIONS = 1000


def connection_limit() -> int:
    """Leave half of the files that the process may open for its indexes."""
    if sys.platform == "win32":
        return _MOST_CONNECTIONS
    open_files = os.sysconf("SC_OPEN_MAX")
    return min(open_files // 2, _MOST_CONNECTIONS) if open_files > 0 else _MOST_CONNECTIONS


class TimedConnection(H11Protocol):
    _timer: asyncio.TimerHandle
    _deadline: float

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()
        if len(self.connections) > connection_limit():
            self._drop_slowest()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self) -> None:
        self._deadline = self.loop.time() + CLIENT_SECONDS
        self._timer = self.loop.call_at(self._deadline, self._time_is_up)

    def _time_is_up(self) -> None:
        if self._waits_for_client():
            self._drop()
        else:
            self._start_timer()

    def _waits_for_client(self) -> bool:
        has_whole_request = self.conn.their_state not in (h11.IDLE, h11.SEND_BODY)
        is_being_answered = has_whole_request and self.conn.our_state is h11.SEND_RESPONSE
        return self.flow.write_paused or not is_being_answered

    def _drop_slowest(self) -> None:
        """Refusing the newest client instead would let slow ones keep everyone else out."""
        waiting = (one for one in self.connections if isinstance(one, TimedConnection) and one._waits_for_client())
        min(waiting, key=attrgetter("_deadline"))._drop()

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()  # closing it would wait until the client has read what was sent
