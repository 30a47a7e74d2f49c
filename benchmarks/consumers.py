"""Time sync and hybrid search on Laravel and on astro four times over, and take their peak memory.

python -m benchmarks.consumers [--keep FOLDER]

It embeds at a stand-in server, so it measures us and not a model. It uses MDKC_TEST_POSTGRES if that is set.
"""

import os
import shutil
import uuid
from pathlib import Path

from benchmarks.bench import main, row, shown
from benchmarks.process import measure
from tests.fake_embedder import FakeEmbedder

QUERY = "how do I configure middleware"


def stores(bench):
    ours = (
        bench.environment(
            "extras", f"{Path(__file__).parents[1]}[eval,postgres,qdrant]", "--force-reinstall", "--no-deps"
        )
        / "mdkc-index"
    )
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
            timed(name, "search", QUERY, "--mode", "hybrid")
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
    main(__doc__, (stores,))
