"""A docs repository with the hook installed, in each of the ways that users install it."""

import json
import re
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from mdkc_action.pipeline.plan import Options
from mdkc_action.update import check
from mdkc_action.workspace import open_workspace
from tests.repository import Repo, page

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def published(tmp_path_factory, worker_id, monkeypatch):
    """This working tree as a repository tagged v1, and one cache of hook environments for the whole test run."""
    shared = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent
    if not (shared / "mdkc-index").exists():
        copy = Repo.create(tmp_path_factory.mktemp("published") / "copy")
        for name in ("mdkc_action", "hooks"):
            shutil.copytree(PROJECT / name, copy.root / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
            shutil.copy(PROJECT / name, copy.root)
        copy.commit()
        copy.git("tag", "v1.0.0")
        with suppress(OSError):  # another worker was quicker
            copy.root.rename(shared / "mdkc-index")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(shared / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(shared / "prek"))
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    return shared / "mdkc-index"


class Hooked(Repo):
    runner = "plain"

    def try_commit(self, *arguments, **options):
        time.sleep(0.03)  # as a person would: a run that ends in the very tick when git starts counts as a doubt
        return self.shell("git", "commit", "-m", "Change", *arguments, code=None, **options)

    def commit_at_once(self, *arguments, **options):
        result = self.try_commit(*arguments, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    def commit_as_told(self, *arguments):
        """Commit, following the hook's advice once if it gives any. Returns whether it did."""
        first = self.try_commit(*arguments)
        if first.returncode:
            advice = re.search(r"commit again:\s+(git .*)", first.stdout + first.stderr)
            assert advice, first.stdout + first.stderr
            self.shell("sh", "-c", advice[1])
            self.commit_at_once(*arguments)
        return bool(first.returncode)

    def committed(self):
        """HEAD's records, after checking in a fresh clone that they are exactly those of HEAD's documents."""
        clone = self.root.parent / "fresh"
        shutil.rmtree(clone, ignore_errors=True)
        subprocess.run(["git", "clone", "-q", self.root, clone], check=True)
        workspace = open_workspace(clone, read_only=True)
        assert check(workspace, Options(rebuild=True)).stale == []
        return json.dumps(Repo(clone).records(workspace.settings.index), ensure_ascii=False)

    def status(self):
        return self.git("status", "--porcelain").splitlines()


def install_plain(repo, request):
    repo.run("init", "--hook")


def install_framework(repo, request):
    repo.run("init", "--pre-commit", "--repo", str(request.getfixturevalue("published")), "--rev", "v1.0.0")
    repo.shell(repo.runner, "install")


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not on PATH (docs/development.md)")


def from_the_manual(language, mark):
    """Users copy these lines, so they are what is tested."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs/guides/hook.md").read_text("utf-8"), re.S)
    return next(block for block in blocks if mark in block)


def install_lefthook(repo, request):
    require("lefthook")
    repo.run("init")
    repo.write("lefthook.yml", from_the_manual("yaml", "jobs:"))
    repo.shell("lefthook", "install")


def install_husky(repo, request):
    require("husky")
    repo.run("init")
    repo.shell("husky")
    repo.shell("sh", "-c", from_the_manual("sh", ".husky"))


def install_lint_staged(repo, request):
    require("lint-staged")
    install_husky(repo, request)
    repo.write(".husky/pre-commit", "lint-staged\n")
    repo.write(".lintstagedrc.json", from_the_manual("json", "mdkc-index hook"))


INSTALLERS = {
    "plain": install_plain,
    "pre-commit": install_framework,
    "prek": install_framework,
    "lefthook": install_lefthook,
    "husky": install_husky,
    "lint-staged": install_lint_staged,
}


def for_release(runner):
    return pytest.param(runner, marks=pytest.mark.release)


def under(runner, *others):
    """Run a test under one runner, and for a release under the others too."""
    return pytest.mark.parametrize("unborn", [runner, *map(for_release, others)], indirect=True)


@pytest.fixture(params=["plain", for_release("prek"), for_release("pre-commit")])
def unborn(request, tmp_path):
    """The hook is installed, and nothing is committed yet."""
    repo = Hooked.create(tmp_path / "repo")
    repo.runner = request.param
    INSTALLERS[repo.runner](repo, request)
    repo.write("a.md", page("A", "One", "Two", "Three"))
    repo.write("docs/b.md", page("B", "One"))
    repo.write("notes.txt", "notes\n")
    repo.git("add", "-A")
    return repo


@pytest.fixture
def hooked(unborn):
    unborn.commit_at_once()
    return unborn
