"""Tell whether staging a file could cost the user their unstaged work.

pre-commit and prek hide unstaged changes while hooks run, and put them back as a patch. If a hook stages a file that
is in the patch, the patch no longer applies, and every unstaged edit in the repository leaves the working tree. Hiding
a change rewrites the file, so a file last written before `git commit` started cannot be in the patch.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

_SECOND = 10**9


def may_be_stashing() -> bool:
    return "PRE_COMMIT" in os.environ  # prek sets it too


def last_written(file: Path) -> int | None:
    """The latest moment, in nanoseconds, at which the file can have been written."""
    try:
        stat = file.lstat()
    except OSError:
        return None
    moment = max(stat.st_mtime_ns, stat.st_ctime_ns)
    return moment if moment % _SECOND else moment + 2 * _SECOND  # some file systems keep whole or even seconds


def commit_started(folder: Path) -> int | None:
    """The earliest moment, by the clock of `folder`'s file system, at which the `git commit` above us started."""
    import psutil

    if "GIT_INDEX_FILE" not in os.environ:  # git sets it for its commit hooks; `pre-commit run` does not
        return None
    with tempfile.TemporaryFile(dir=folder) as probe:
        now = os.fstat(probe.fileno()).st_mtime_ns
    try:
        git = next(parent for parent in psutil.Process().parents() if parent.name().lower() in ("git", "git.exe"))
        if sys.platform == "linux":
            # Linux counts a process's start from boot, and psutil knows the time of boot only to a second.
            age = time.clock_gettime(time.CLOCK_BOOTTIME) - (git.create_time() - psutil.boot_time())
        else:
            age = time.time() - git.create_time()
    except (StopIteration, psutil.Error):
        return None
    return now - round(age * _SECOND) if age > 0 else None
