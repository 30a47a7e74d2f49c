"""Run mdkc-index beside its peers, as whole processes that take turns, and print the ratios.

python -m benchmarks.speed [--runs N] [--keep FOLDER] [edit] [build] [check] [model] [hybrid] [huge]
"""

import shutil
from pathlib import Path

from benchmarks import repositories
from benchmarks.bench import against, main, row, settle, shown
from benchmarks.process import measure
from tests.fake_model import FakeModel

PEERS = Path(__file__).parent / "peers"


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
        against(work, ours, "CocoIndex", theirs)
    site, bare = bench.compare(*(bench.after_edit(bench.repo(1, is_site), bench.ours) for is_site in (True, False)))
    against("One edit, astro", site, "the same with no configuration", bare)


def build(bench):
    """Six copies of Laravel's docs are plain Markdown, and as large as astro's."""
    python, out = _peers(bench)
    plain = repositories.copies_of(bench.repo(0), 6, bench.emptied("plain"))
    for name, repo in (("astro", bench.repo(1, True)), ("plain Markdown", plain)):
        peer = (python, PEERS / "with_mdkeychunker.py", repo.root, out / "chunks.jsonl"), out
        ours, theirs = bench.compare(bench.first_build(repo), lambda peer=peer: peer)
        against(f"First build, {name}", ours, "mdkeychunker", theirs)


def check(bench):
    released = bench.released("2.0.0")
    for copies, docs in ((0, "Laravel"), (4, "10,276 files")):
        old = bench.fresh_check(bench.repo(copies, True, released), released)
        ours, theirs = bench.compare(bench.fresh_check(bench.repo(copies)), old)
        against(f"`--check` in a fresh clone, {docs}", ours, "2.0.0", theirs)


def model(bench):
    """A whole `git commit` that changes one chunk of Laravel's enriched docs. The model answers at once."""

    def committing(command):
        repo = bench.repo(0, False, command)
        repo.write("mdkc.toml", f'model = "fake"\nbase_url = "{server.url}"\n')
        repo.shell(command, "init", "--hook")
        repo.shell(command)
        repo.commit()
        settle(repo)
        return bench.after_edit(repo, "git", "commit", "-qm", "Edit", add=True, pages=["encryption.md"])

    with FakeModel() as server:
        contenders = committing(bench.ours), committing(bench.released("2.0.0"))
        server.take()
        ours, theirs = bench.compare(*contenders)
        assert len(server.take()) == 2 * (bench.runs + 1)
    against("A commit with a model and one changed chunk", ours, "2.0.0", theirs)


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

    released = bench.released("1.0.0")
    ours, theirs = bench.compare(first_search("hybrid", bench.ours), first_search("hybrid-1", released))
    against("First hybrid search, Laravel", ours, "1.0.0", theirs)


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
    against("`diff HEAD`, 10,276 files", tenth, "102,760 files", whole)
    shutil.rmtree(repo.root)


if __name__ == "__main__":
    main(__doc__, (edit, build, check, model), hybrid, huge)
