"""Spread a large job over every core."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LARGE = 200  # items; below this, starting processes costs more than it saves
_SMALLEST_BATCH, _LARGEST_BATCH = 16, 64
_function: Callable[[Any], Any]


def map_on_cores(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    allowed: bool,
    before_fork: Callable[[], None] = lambda: None,
    weight: int = 1,
) -> Iterator[Result]:
    """Like `map`. Only a few results wait at a time, so memory does not grow with the number of items.

    `before_fork` closes what must not be shared with a worker, such as a database's connection. Each item is as much
    work as `weight` Markdown files.
    """
    workers = min(count_cores(), len(items) * weight * 2 // _LARGE, 16)
    if not allowed or workers < 2 or threading.active_count() > 1:  # a fork can inherit another thread's lock
        yield from map(function, items)
        return

    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor

    batch = max(_SMALLEST_BATCH // weight, min(len(items) // (50 * workers), _LARGEST_BATCH // weight), 1)
    before_fork()
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(workers, context, _start_worker, (function,)) as pool:
        waiting: deque[Future[list[Result]]] = deque()
        for start in range(0, len(items), batch):
            waiting.append(pool.submit(_run_batch, items[start : start + batch]))
            if len(waiting) > 3 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()


def count_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_worker(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(items: Sequence[Any]) -> list[Any]:
    return [_function(item) for item in items]
