"""It installs with no compiler on each Python that the manual names. uv only asks the package index."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.repository import page

PROJECT = Path(__file__).parents[1]
# On Python 3.15, orjson's wheel for x86-64 needs glibc 2.39.
PLATFORMS = ["x86_64-manylinux_2_39", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
BETWEEN = [pytest.param(python, marks=pytest.mark.release) for python in ("3.12", "3.13", "3.14")]


@pytest.mark.parametrize("python", ["3.11", *BETWEEN, "3.15"])
def test_every_dependency_has_a_wheel(python, tmp_path_factory):
    cache = tmp_path_factory.getbasetemp() / "uv"
    for platform in PLATFORMS:
        command = ["uv", "pip", "compile", "pyproject.toml", "--only-binary=:all:", "--cache-dir", cache]
        target = ["--python", sys.executable, "--python-version", python, "--python-platform", platform]
        done = subprocess.run([*command, *target], cwd=PROJECT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


def test_words_are_stemmed_without_pystemmer(repo):
    repo.write("mdkc.toml", '[[sites]]\ndocs_dir = "."\nlanguage = "fr"\n')
    repo.write("a.md", page("Écurie", "Les chevaux"))
    repo.run()
    start = "import sys; sys.modules['Stemmer'] = None; from mdkc_action.cli import main; main()"
    assert "«chevaux»" in repo.shell(sys.executable, "-c", start, "search", "cheval").stdout
