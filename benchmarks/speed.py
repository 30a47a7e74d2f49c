"""Run mdkc-index beside its peers, as whole processes that take turns, and print the ratios.

python -m benchmarks.speed [--runs N] [--keep FOLDER] [edit] [build] [hybrid] [huge]
"""

import shutil
from pathlib import Path

from benchmarks import repositories
from benchmarks.bench import main, row, settle, shown
from benchmarks.process import measure

PEERS = Path(__file__).parent / "peers"
VERSION_1 = "7141494"


def _against(work, ours, name, theirs):
    row(work, shown(ours), f"{name}: {shown(theirs)}", f"{theirs.seconds / ours.seconds:.2f}x")


def _peers(bench):
    """Give their Python, and an empty folder for what they write."""
    shutil.rmtree(out := bench.folder / "out", ignore_errors=True)
    out.mkdir()
    return bench.environment("peers", f"-r{PEERS / 'speed.txt'}") / "python", out


def edit(bench):
    for copies, work in ((0, "One edit, Laravel"), (4, "One edit, 10,276 files")):
        repo, (python, out) = bench.repo(copies), _peers(bench)
        coco = (python, PEERS / "with_cocoindex.py", repo.root, out / "coco"), out
        ours, theirs = bench.compare(bench.after_edit(repo, bench.ours), lambda coco=coco: coco)  # of the same edit
        assert len(list((out / "coco").rglob("*.jsonl"))) >= len(repo.index_files())
        _against(work, ours, "CocoIndex", theirs)
    site, bare = bench.compare(*(bench.after_edit(bench.repo(1, is_site), bench.ours) for is_site in (True, False)))
    _against("One edit, astro", site, "the same with no configuration", bare)


def build(bench):
    astro, large, (python, out) = bench.repo(1, True), bench.repo(4), _peers(bench)
    ours, theirs = bench.compare(
        bench.first_build(astro),
        lambda: ((python, PEERS / "with_mdkeychunker.py", astro.root, out / "chunks.jsonl"), out),
    )
    _against("First build, astro", ours, "mdkeychunker", theirs)
    check, first = bench.compare(bench.fresh_check(large), bench.first_build(large), runs=3)
    _against("`--check` in a fresh clone, 10,276 files", check, "our first build", first)


def hybrid(bench):
    """The model is downloaded, if it has to be, in the turn that only warms up."""

    def first_search(name, command):
        shutil.rmtree(bench.folder / name, ignore_errors=True)
        repo = repositories.laravel(bench.folder / name)
        repo.shell(command)

        def prepare():
            for pattern in ("search-*", "vectors-*"):
                for file in (repo.root / ".git/mdkc").glob(pattern):
                    file.unlink()
            return (command, "search", "--mode", "hybrid", "retry a failed batch"), repo.root

        return prepare

    shutil.rmtree(source := bench.folder / "version-1-source", ignore_errors=True)
    repositories.clone(repositories.PROJECT, source).git("checkout", "-q", VERSION_1)
    released = bench.environment("version-1", f"{source}[semantic]") / "mdkc-index"
    ours, theirs = bench.compare(first_search("hybrid", bench.ours), first_search("hybrid-1", released))
    _against("First hybrid search, Laravel", ours, "1.0.0", theirs)


def huge(bench):
    """`diff HEAD` after one edit at 10,276 files and at ten times as many, and other commands once at that size."""
    repo = repositories.astro(bench.folder / "docs-40", copies=40)

    def timed(name, *arguments):
        row(f"{name}, 102,760 files", shown(measure(bench.ours, *arguments, cwd=repo.root)))

    timed("First build")
    repo.commit()
    settle(repo)
    timed("Nothing changed")
    bench.after_edit(repo)()
    timed("One edit")
    small = bench.repo(4)
    small.commit()
    bench.after_edit(small)()
    small.shell(bench.ours)
    settle(small)
    tenth, whole = bench.compare(*(lambda one=one: ((bench.ours, "diff", "HEAD"), one.root) for one in (small, repo)))
    _against("`diff HEAD`, 10,276 files", tenth, "102,760 files", whole)
    shutil.rmtree(repo.root)


if __name__ == "__main__":
    main(__doc__, (edit, build), hybrid, huge)
