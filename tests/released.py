"""Version 2.0.0 itself, taken from this repository's history."""

import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path

import pytest

COMMIT = "2a38411"


def run_version_2(repo, *arguments):
    code = repo.root.parent / "version-2"
    archive = subprocess.run(
        ["git", "archive", COMMIT, "mdkc_action"], cwd=Path(__file__).parents[1], capture_output=True
    )
    if archive.returncode:
        pytest.skip("needs this repository's history")
    with tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(code, filter="data")
    start = f"import sys; sys.path.insert(0, {str(code)!r}); from mdkc_action.cli import main; main()"
    return subprocess.run([sys.executable, "-c", start, *arguments], cwd=repo.root, capture_output=True, text=True)
