"""Time search and sync on astro four times over, and take their peak memory.

python -m benchmarks.consumers [--keep FOLDER] [search] [stores]

`stores` embeds at a stand-in server, so it measures us and not a model. It uses MDKC_TEST_POSTGRES if that is set.
"""

import os
import shutil
import uuid
from pathlib import Path

from benchmarks.process import measure
from benchmarks.speed import main, row, shown
from tests.fake_embedder import FakeEmbedder

QUERIES = [
    "getStaticPaths",
    "how do I configure middleware",
    "环境变量",
    "How can I use an image component in the content of my Astro pages?",
]


def search(bench):
    repo, ours = bench.repo(4), bench.ours

    def fixed(*arguments):
        return lambda: ((ours, *arguments), repo.root)

    repo.shell(ours, "export", "-o", bench.folder / "artifact.jsonl")
    for layout, flags in (("folder", ()), ("one file", ("--index", bench.folder / "artifact.jsonl"))):
        row(f"First search, {layout}", shown(measure(ours, "search", "astro", *flags, cwd=repo.root)))
        version, *searches = bench.compare(fixed("--version"), *(fixed("search", query, *flags) for query in QUERIES))
        for query, result in zip(QUERIES, searches, strict=True):
            row(query, shown(result), f"{result.seconds / version.seconds:.2f}x --version ({version.seconds:.3f} s)")
    _, after = bench.compare(bench.after_edit(repo, ours), fixed("search", QUERIES[1]))
    row("After one edit", shown(after))


def stores(bench):
    ours = bench.environment("extras", f"{Path(__file__).parents[1]}[eval,postgres,qdrant]") / "mdkc-index"
    for copies in (0, 4):
        row(f"{copies * 2569:,} files" if copies else "Laravel")
        _time_stores(bench, ours, bench.repo(copies), embedded=not copies)


def _time_stores(bench, ours, repo, embedded):
    """Embedded Qdrant is meant for up to 20,000 points, so it gets only the small index."""
    shutil.rmtree(bench.folder / "qdrant", ignore_errors=True)
    with FakeEmbedder() as embedder:
        embedder.size = 384

        def timed(name, *arguments):
            row(
                name,
                shown(measure(ours, *arguments, *embedder.flags, cwd=repo.root)),
                f"{len(embedder.texts()):,} texts",
            )

        for name in ("First hybrid search", "Hybrid search"):
            timed(name, "search", QUERIES[1], "--mode", "hybrid")
        for store, url in (
            ("PostgreSQL", os.environ.get("MDKC_TEST_POSTGRES")),
            ("Qdrant", embedded and "qdrant:../qdrant"),
        ):
            if url:
                sync = ("sync", url, "--namespace", uuid.uuid4().hex, "--collection", "mdkc_benchmark")
                timed(f"First sync, {store}", *sync)
                repo.shell(*bench.after_edit(repo, ours)()[0])
                timed(f"Sync after one edit, {store}", *sync)


if __name__ == "__main__":
    main(__doc__, (search,), stores)
