"""Time a whole process, and take its peak memory."""

import os
import statistics
import subprocess
import sys
from typing import NamedTuple

# A process starts with its parent's peak memory, so a small parent starts the one that is measured.
_LAUNCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(seconds, usage.ru_maxrss, usage.ru_utime + usage.ru_stime)
"""


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    processor: float
    """Seconds on all cores together. These still compare well on a busy machine."""


def measure(*command, cwd=None):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    result = subprocess.run([sys.executable, "-IS", "-c", _LAUNCH, *command], cwd=cwd, env=env, capture_output=True)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stderr.decode()}")
    seconds, peak, processor = map(float, result.stdout.split())
    return Measure(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), processor)


def summarised(runs):
    """The median times, and the highest peak."""
    seconds, megabytes, processor = zip(*runs, strict=True)
    return Measure(statistics.median(seconds), max(megabytes), statistics.median(processor))
