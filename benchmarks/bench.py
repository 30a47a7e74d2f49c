"""What the timings share: an installed copy, repositories to work on, and processes that take turns."""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import repositories
from benchmarks.process import measure, summarised
from benchmarks.repositories import PROJECT

_EDITS = itertools.count()


class Bench:
    def __init__(self, folder, runs, docs):
        self.folder, self.runs, self.docs = folder, runs, docs
        self.ours = (
            self.environment("ours", f"{PROJECT}[built,mcp,semantic]", "--force-reinstall", "--no-deps") / "mdkc-index"
        )
        self.repo, self.chosen = cache(self._repo), cache(self._chosen)

    def environment(self, name, requirement, *again):
        """Installed by pip as a user would, so with compiled bytecode and nothing else on the path."""
        bin_folder = self.folder / name / "bin"
        fresh = not bin_folder.exists()
        if fresh:
            subprocess.run([sys.executable, "-m", "venv", bin_folder.parent], check=True)
        if fresh or again:
            subprocess.run([bin_folder / "pip", "install", "-q", *again * (not fresh), requirement], check=True)
        return bin_folder

    def released(self, version):
        """The command of an earlier release, with the extras that ours has."""
        source = repositories.release(version, self.folder / f"source-{version}")
        return self.environment(version, f"{source}[mcp,semantic]") / "mdkc-index"

    def _repo(self, copies, configured=True, command=None):
        """Laravel, or so many copies of astro, indexed by `command`."""
        folder = self.emptied(f"docs-{copies}-{configured}-{command and command.parents[1].name}")
        repo = repositories.astro(folder, copies, configured) if copies else repositories.laravel(folder)
        return self._indexed(repo, command)

    def _chosen(self):
        """The repositories that `--docs` names, or else a small and a large one, by name."""
        if not self.docs:
            return {"Laravel": self.repo(0), "10,276 files": self.repo(4)}
        return {docs.name: self._indexed(repositories.clone(docs, self.emptied(docs.name))) for docs in self.docs}

    def emptied(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    def _indexed(self, repo, command=None):
        repo.shell(command or self.ours)
        repo.commit()
        settle(repo)
        return repo

    def compare(self, *contenders, runs=None):
        """Each contender prepares a turn and returns its command and folder. The first turn only warms up."""
        turns = [[] for _ in contenders]
        for _ in range((runs or self.runs) + 1):
            for results, prepare in zip(turns, contenders, strict=True):
                command, cwd = prepare()
                os.sync()
                results.append(measure(*command, cwd=cwd))
        return [summarised(results[1:]) for results in turns]

    def after_edit(self, repo, *command, add=False, pages=None):
        pages = pages or repositories.indexed_pages(repo)

        def prepare():
            page = pages[(number := next(_EDITS)) * 7919 % len(pages)]
            repo.write(page, f"{repo.read(page)}\nOne more sentence, number {number}.\n", add)
            return command, repo.root

        return prepare

    def first_build(self, repo):
        def prepare():
            first_index = repo.git("rev-list", "--reverse", "HEAD", "--", ".mdkc").split()[:1]
            if first_index:  # or replies would be looked for in history
                repo.git("reset", "-q", "--hard", f"{first_index[0]}~")
            for made in (".mdkc", ".git/mdkc"):
                shutil.rmtree(repo.root / made, ignore_errors=True)
            return [self.ours], repo.root

        return prepare

    def fresh_check(self, repo, command=None):
        self._indexed(repo, command)
        clone = repositories.clone(repo.root, self.emptied(f"{repo.root.name}-clone"))
        return lambda: ([command or self.ours, "--check"], clone.root)


def settle(repo):
    """Git reads every file again that is as new as its staging area."""
    time.sleep(1.1)
    repo.git("update-index", "-q", "--really-refresh", code=None)


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def shown(result):
    return f"{result.seconds:.2f} s, {result.megabytes:.0f} MB"


def against(work, ours, name, theirs):
    ratios = f"{theirs.seconds / ours.seconds:.2f}x", f"{theirs.processor / ours.processor:.2f}x in processor time"
    row(work, shown(ours), f"{name}: {shown(theirs)}", *ratios)


def main(description, usual, *others):
    parts = {part.__name__: part for part in (*usual, *others)}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", default=list(parts)[: len(usual)], help=", ".join(parts))
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--keep", type=Path, help="work here, and keep the environments for next time")
    parser.add_argument(
        "--docs", type=Path, action="append", default=[], help="a git repository or a built site to time"
    )
    arguments = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)  # or it could stand in for the copy that is installed to be timed
    with TemporaryDirectory() as temporary:
        (folder := (arguments.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        bench = Bench(folder, arguments.runs, [docs.resolve() for docs in arguments.docs])
        for name in arguments.parts:
            parts[name](bench)
            print()
