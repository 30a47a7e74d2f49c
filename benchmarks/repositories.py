"""Repositories of real docs to measure on, made from the folder that MDKC_TEST_DATA names."""

import os
import shutil
import tarfile
from pathlib import Path

from tests.repository import Repo

PROJECT = Path(__file__).parents[1]


def data_file(name):
    if not os.environ.get("MDKC_TEST_DATA"):
        raise SystemExit("Set MDKC_TEST_DATA to the folder of real test data (docs/development.md).")
    return Path(os.environ["MDKC_TEST_DATA"], name).resolve()


def _quiet(repo):
    """No background packing while we measure."""
    for setting in (("gc.auto", "0"), ("user.name", "Benchmark"), ("user.email", "benchmark@example.com")):
        repo.git("config", *setting)
    return repo


def laravel(folder):
    Repo(folder.parent).git("clone", "-q", data_file("laravel-history.bundle"), folder)
    return _quiet(Repo(folder))


def corpus(name, folder, copies=1):
    unpacked = folder.parent / "corpora"
    if not unpacked.exists():
        with tarfile.open(data_file("corpora.tar.xz")) as archive:
            archive.extractall(folder.parent, filter="data")
    repo = _quiet(Repo.create(folder))
    for copy in range(copies):
        shutil.copytree(unpacked / name, folder / f"copy-{copy}")
    repo.commit()
    return repo
