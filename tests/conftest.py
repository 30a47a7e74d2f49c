"""Fixtures for every test. No test sees the developer's keys, git settings or caches."""

import itertools
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from mdkc_action.parallel import count_cores
from tests.fake_model import FakeModel
from tests.repository import Repo
from tests.static_host import StaticHost

DATA = os.environ.get("MDKC_TEST_DATA")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests of time limits and locks mostly wait, so one more worker keeps the cores busy."""
    return count_cores() + 1


def pytest_runtest_setup(item):
    if item.get_closest_marker("release") and not os.environ.get("MDKC_TEST_RELEASE"):
        pytest.skip("set MDKC_TEST_RELEASE=1 for the cases that only a release needs")


@pytest.fixture(scope="session")
def caches(tmp_path_factory):
    """Gives a new folder's path each time. Having pytest number them would list every folder made so far."""
    parent = tmp_path_factory.mktemp("caches")
    return (parent / str(number) for number in itertools.count())


@pytest.fixture(scope="session")
def git_settings(tmp_path_factory):
    """A user's settings that spare git some work: sample hooks, upkeep after a commit, and waiting for the disk."""
    folder = tmp_path_factory.mktemp("git")
    for name in ("hooks", "info"):
        (folder / "template" / name).mkdir(parents=True)
    file, template = folder / "config", (folder / "template").as_posix()
    file.write_text(f"[init]\ntemplateDir = {template}\n[maintenance]\nauto = false\n[core]\nfsync = none\n")
    return file


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, caches, git_settings):
    (cache := next(caches)).mkdir()
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "GITHUB_", "PRE_COMMIT", "MDKC_", "GIT_")) and not name.startswith(
            ("MDKC_TEST_", "GIT_SSL")
        ):
            monkeypatch.delenv(name)
    values = {
        "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",  # nothing listens there, and nothing leaves the machine
        "GITHUB_API_URL": "http://127.0.0.1:9",
        "GIT_CONFIG_GLOBAL": str(git_settings),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
        "GIT_EDITOR": "true",
        "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache" / "huggingface")),
        "XDG_CACHE_HOME": str(cache),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(cache),  # platformdirs' name for it on Windows
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    for name, value in values.items():
        monkeypatch.setenv(name, value)


def _require_git():
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")


@pytest.fixture
def repo(tmp_path):
    _require_git()
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def model():
    with FakeModel() as server:
        yield server


@pytest.fixture
def host(tmp_path):
    with StaticHost(tmp_path / "host") as server:
        yield server


@pytest.fixture(scope="session")
def shared_data():
    if not DATA:
        pytest.skip("set MDKC_TEST_DATA to the folder of real test data (docs/development.md)")
    return Path(DATA).resolve()


@pytest.fixture(scope="session")
def laravel(shared_data, tmp_path_factory):
    """A clone to read. Clone it again to change it."""
    _require_git()
    folder = tmp_path_factory.mktemp("data") / "laravel"
    subprocess.run(["git", "clone", "-q", shared_data / "laravel-history.bundle", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def corpora(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    with tarfile.open(shared_data / "corpora.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "corpora"
