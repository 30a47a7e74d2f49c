"""Run mdkc-index beside its peers, as whole processes that take turns, and print the ratios.

python -m benchmarks.speed [--runs N] [--keep FOLDER] [peers] [commands] [hooks] [huge]
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import repositories
from benchmarks.process import Measure, measure
from benchmarks.repositories import PROJECT
from tests.repository import Repo

PEERS = Path(__file__).parent / "peers"
_EDITS = itertools.count()


class Bench:
    def __init__(self, folder, runs):
        self.folder, self.runs = folder, runs
        self.ours = self.environment("ours", PROJECT, "--force-reinstall", "--no-deps") / "mdkc-index"
        self.repo = cache(self._repo)

    def environment(self, name, requirement, *again):
        """Installed by pip as a user would, so with compiled bytecode and nothing else on the path."""
        bin_folder = self.folder / name / "bin"
        fresh = not bin_folder.exists()
        if fresh:
            subprocess.run([sys.executable, "-m", "venv", bin_folder.parent], check=True)
        if fresh or again:
            subprocess.run([bin_folder / "pip", "install", "-q", *again * (not fresh), requirement], check=True)
        return bin_folder

    def _repo(self, copies):
        """Laravel, or so many copies of astro; indexed and committed."""
        folder = self.folder / f"docs-{copies}"
        shutil.rmtree(folder, ignore_errors=True)
        repo = repositories.corpus("astro", folder, copies) if copies else repositories.laravel(folder)
        repo.shell(self.ours)
        repo.commit()
        time.sleep(1.1)  # git re-reads every file that is as new as its index
        repo.git("update-index", "-q", "--really-refresh")
        return repo

    def compare(self, *contenders, runs=None):
        """Each contender prepares a turn and returns its command and folder. The first turn only warms up."""
        turns = [[] for _ in contenders]
        for _ in range((runs or self.runs) + 1):
            for results, prepare in zip(turns, contenders, strict=True):
                command, cwd = prepare()
                os.sync()
                results.append(measure(*command, cwd=cwd))
        return [
            Measure(statistics.median(m.seconds for m in results[1:]), max(m.megabytes for m in results[1:]))
            for results in turns
        ]

    def after_edit(self, repo, *command, add=False):
        pages = [path for path in repo.git("ls-files", "*.md", "*.mdx").splitlines() if "/_" not in path]

        def prepare():
            page = pages[(number := next(_EDITS)) * 7919 % len(pages)]
            repo.write(page, f"{repo.read(page)}\nOne more sentence, number {number}.\n", add)
            return command, repo.root

        return prepare

    def first_build(self, repo):
        def prepare():
            for made in (".mdkc", ".git/mdkc"):
                shutil.rmtree(repo.root / made, ignore_errors=True)
            if repo.git("ls-files", ".mdkc"):  # or its enrichment would be looked for in HEAD
                repo.commit()
            return [self.ours], repo.root

        return prepare

    def fresh_check(self, repo):
        repo.shell(self.ours)
        repo.commit()
        shutil.rmtree(self.folder / "clone", ignore_errors=True)
        repo.git("clone", "-q", ".", self.folder / "clone")
        return lambda: ([self.ours, "--check"], self.folder / "clone")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def shown(result):
    return f"{result.seconds:.2f} s, {result.megabytes:.0f} MB"


def peers(bench):
    python = bench.environment("peers", f"-r{PEERS / 'speed.txt'}") / "python"
    out = bench.folder / "out"

    def against(work, ours, name, theirs):
        row(work, shown(ours), f"{name}: {shown(theirs)}", f"{theirs.seconds / ours.seconds:.1f}x")

    row("Work", "mdkc-index", "Peer", "Ratio")
    for copies, work in ((0, "One edit, Laravel"), (4, "One edit, 10,276 files")):
        repo = bench.repo(copies)
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        coco = (python, PEERS / "with_cocoindex.py", repo.root, out / "coco")
        edit = bench.after_edit(repo, bench.ours)
        ours, theirs = bench.compare(edit, lambda coco=coco: (coco, out))  # both see the same edit
        assert len(list((out / "coco").rglob("*.jsonl"))) >= len(repo.index_files())
        against(work, ours, "CocoIndex", theirs)
    astro = bench.repo(1)
    ours, theirs, limit = bench.compare(
        bench.first_build(astro),
        lambda: ((python, PEERS / "with_mdkeychunker.py", astro.root, out / "chunks.jsonl"), out),
        lambda: ((python, PEERS / "with_text_splitter.py", astro.root), out),
    )
    against("First build, astro", ours, "mdkeychunker", theirs)
    against("The same", ours, "semantic-text-splitter", limit)
    large = bench.repo(4)
    check, build = bench.compare(bench.fresh_check(large), bench.first_build(large), runs=3)
    against("`--check` in a fresh clone, 10,276 files", check, "our first build", build)


def commands(bench):
    ours, results = bench.ours, {}
    for repo in map(bench.repo, (0, 4)):

        def fixed(*arguments, repo=repo):
            return lambda: ((ours, *arguments), repo.root)

        def timed(name, prepare, most=None):
            results.setdefault(name, []).extend(bench.compare(prepare, runs=most))

        timed("First build", bench.first_build(repo), 3)
        timed("`--check` in a fresh clone", bench.fresh_check(repo), 3)
        time.sleep(1.1)
        repo.git("update-index", "-q", "--really-refresh")
        timed("Nothing changed", fixed())
        timed("One edit", bench.after_edit(repo, ours))
        timed("`diff HEAD`", fixed("diff", "HEAD"))
        timed("`export -o`", fixed("export", "-o", bench.folder / "export.jsonl"), 3)
        timed("`search`, warm", fixed("search", "how do I configure middleware"))
        timed("`--version`", fixed("--version"))
    row("Command", "Laravel", "10,276 files")
    for name, measures in results.items():
        row(name, *map(shown, measures))


def hooks(bench):
    """A whole `git commit` of one edit, with the hook installed from this checkout's HEAD."""
    os.environ.update(PRE_COMMIT_HOME=str(bench.folder / "pre-commit"), PREK_HOME=str(bench.folder / "prek"))
    origin = ("--repo", PROJECT, "--rev", Repo(PROJECT).git("rev-parse", "HEAD").strip())
    row("Hook", "Laravel", "10,276 files")
    for runner in ("none", "plain", "prek", "pre-commit"):
        results = []
        for repo in map(bench.repo, (0, 4)):
            (repo.root / ".git/hooks/pre-commit").unlink(missing_ok=True)
            if runner != "none":
                repo.shell(bench.ours, "init", *(["--hook"] if runner == "plain" else ["--pre-commit", *origin]))
            if runner.startswith("pre"):
                repo.shell(Path(sys.executable).with_name(runner), "install")
            repo.shell(bench.ours)
            repo.commit()
            results += bench.compare(bench.after_edit(repo, "git", "commit", "-qm", "Edit", add=True))
        row(runner, *(f"{result.seconds:.2f} s" for result in results))


def huge(bench):
    """Each once. Deleting the local state stands in for a fresh clone."""
    repo = repositories.corpus("astro", bench.folder / "docs-40", copies=40)

    def timed(name, *arguments):
        row(name, shown(measure(bench.ours, *arguments, cwd=repo.root)))

    row("Command", "102,760 files")
    timed("First build")
    repo.commit()
    time.sleep(1.1)
    repo.git("update-index", "-q", "--really-refresh")
    timed("Nothing changed")
    bench.after_edit(repo)()
    timed("One edit")
    timed("`diff HEAD`", "diff", "HEAD")
    timed("`export -o`", "export", "-o", bench.folder / "export.jsonl")
    shutil.rmtree(repo.root / ".git/mdkc")
    timed("`--check` in a fresh clone", "--check")
    shutil.rmtree(repo.root)


def main(description, usual, *others):
    parts = {part.__name__: part for part in (*usual, *others)}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", default=list(parts)[: len(usual)], help=", ".join(parts))
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--keep", type=Path, help="work here, and keep the environments for next time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (folder := (arguments.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        bench = Bench(folder, arguments.runs)
        for name in arguments.parts:
            parts[name](bench)
            print()


if __name__ == "__main__":
    main(__doc__, (peers, commands, hooks), huge)
