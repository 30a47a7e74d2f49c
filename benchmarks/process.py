"""Time a whole process, and take its peak memory."""

import os
import subprocess
import sys
from typing import NamedTuple

# A process starts with its parent's peak memory, so a small parent starts the one that is measured.
_LAUNCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def measure(*command, cwd=None):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    result = subprocess.run([sys.executable, "-IS", "-c", _LAUNCH, *command], cwd=cwd, env=env, capture_output=True)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stderr.decode()}")
    seconds, peak = map(float, result.stdout.split())
    return Measure(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))
