"""How much a run may spend, what it has spent, and whether it must stop."""

import threading
import time
from collections import deque

from mdkc_action.config.settings import Settings

_TIMED_CALLS = 15


class Stop(Exception):
    """No more calls are to be made for this document."""


class Budget:
    def __init__(self, settings: Settings, call_seconds: float) -> None:
        """`call_seconds` is how long a call is expected to take, until one has been timed."""
        self.calls = self.input_tokens = self.output_tokens = 0
        self.limit: str | None = None
        """The setting that ran out."""
        self.fault: str | None = None
        """Why the model cannot be used."""
        seconds = float("inf") if settings.max_seconds is None else settings.max_seconds
        self.deadline = time.monotonic() + seconds
        self.leave_at = self.deadline + min(seconds, settings.hook_seconds)
        """Calls in flight are already paid for, so they get until then to land."""
        self._max_calls = settings.max_calls
        self._durations = deque([call_seconds], maxlen=_TIMED_CALLS)
        self._in_flight: list[float] = []  # when each call started
        self._halted = threading.Event()
        self._change = threading.Condition()

    @property
    def halted(self) -> bool:
        return self._halted.is_set()

    def has_calls_in_flight(self) -> bool:
        with self._change:
            return bool(self._in_flight)

    def call_seconds(self) -> float:
        """How long a call takes: the median of the latest, or the age of one that is in flight with none answered."""
        with self._change:
            if self._in_flight and not self.calls:
                return max(self._durations[0], time.monotonic() - min(self._in_flight))
            return sorted(self._durations)[len(self._durations) // 2]

    def reserve(self) -> float:
        """Claim one call, and return its start. The last ones wait for those in flight, which may fail at no cost."""
        with self._change:
            while not self.halted and self._is_fully_claimed():
                if self._in_flight:
                    self._change.wait()
                else:
                    self.halt(limit="max_calls")
            if time.monotonic() + self.call_seconds() >= self.deadline:
                self.halt(limit="max_seconds")
            if self.halted:
                raise Stop
            self._in_flight.append(started := time.monotonic())
            return started

    def _is_fully_claimed(self) -> bool:
        return self._max_calls is not None and self.calls + len(self._in_flight) >= self._max_calls

    def settle(self, started: float, usage: tuple[int, int] | None) -> None:
        """End a reserved call: with its input and output tokens, or None if it was not answered."""
        with self._change:
            self._in_flight.remove(started)
            if usage:
                if not self.calls:
                    self._durations.clear()
                self._durations.append(time.monotonic() - started)
                self.calls += 1
                self.input_tokens += usage[0]
                self.output_tokens += usage[1]
            self._change.notify_all()

    def halt(self, limit: str | None = None, fault: str | None = None) -> None:
        """The first reason is the one reported."""
        with self._change:
            if not self.halted:
                self.limit, self.fault = limit, fault
                self._halted.set()
            self._change.notify_all()

    def wait(self, seconds: float) -> None:
        if self._halted.wait(seconds):
            raise Stop
