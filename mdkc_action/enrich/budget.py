"""How much a run may spend, what it has spent, and whether it must stop."""

import threading
import time


class Stop(Exception):
    """No more calls in this run."""


class Budget:
    def __init__(self, max_calls: int | None, deadline: float | None) -> None:
        self.calls = self.input_tokens = self.output_tokens = 0
        self.limit: str | None = None
        """The setting that ran out."""
        self.fault: str | None = None
        """Why the model cannot be used."""
        self.deadline = deadline
        self._max_calls = max_calls
        self._in_flight = 0
        self._halted = threading.Event()
        self._change = threading.Condition()

    @property
    def halted(self) -> bool:
        return self._halted.is_set()

    def reserve(self) -> None:
        """Claim one call. The last ones wait for those in flight, since a request that fails costs nothing."""
        with self._change:
            while not self.halted and self._max_calls is not None and self.calls + self._in_flight >= self._max_calls:
                if self._in_flight:
                    self._change.wait()
                else:
                    self.halt(limit="max_calls")
            if self.deadline is not None and time.monotonic() >= self.deadline:
                self.halt(limit="max_seconds")
            if self.halted:
                raise Stop
            self._in_flight += 1

    def settle(self, usage: tuple[int, int] | None) -> None:
        """End a reserved call: with its input and output tokens, or None if it was not answered."""
        with self._change:
            self._in_flight -= 1
            if usage:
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
