"""Index a built site beside Pagefind, as whole processes that take turns, and print the ratios.

python -m benchmarks.built --docs FOLDER [--runs N] [--keep FOLDER] [first] [rebuild] [large]
"""

import itertools
import math
import shutil

from benchmarks.bench import main, row, shown
from benchmarks.process import measure
from mdkc_action.index.layout import document_in
from tests.repository import Repo

PAGEFIND = "pagefind-bin==1.6.0"
_EDITS = itertools.count()


def _project(bench, site, copies=1):
    """Give the folder of a new repository whose `site` holds copies of a built site."""
    shutil.rmtree(root := bench.folder / "built", ignore_errors=True)
    repo = Repo.create(root)
    repo.write("mdkc.toml", 'built = "site"\nsite_url = "https://docs.example.com/"\n')
    for number in range(copies):
        shutil.copytree(site, root / "site" / (f"copy-{number}" if copies > 1 else ""), symlinks=True)
    return root


def _pages(site):
    return sorted(site.rglob("*.html"))


def _beside_pagefind(bench, work, site, root, prepare):
    [binary] = bench.environment("pagefind", PAGEFIND).parent.glob("lib/*/site-packages/pagefind_bin/pagefind")

    def pagefind():
        shutil.rmtree(root / "pagefind", ignore_errors=True)
        return (binary, "--site", "site", "--output-path", "pagefind"), root

    ours, theirs = bench.compare(prepare, pagefind)
    size = f"{len(_pages(site))} files, {sum(page.stat().st_size for page in _pages(site)) / 1e6:.0f} MB"
    row(f"{work}, {site.name} ({size})", shown(ours), shown(theirs), f"{theirs.seconds / ours.seconds:.2f}x")


def first(bench):
    for site in bench.docs:
        root = _project(bench, site)

        def prepare(root=root):
            for made in (".mdkc", ".git/mdkc"):
                shutil.rmtree(root / made, ignore_errors=True)
            return [bench.ours], root

        _beside_pagefind(bench, "First build", site, root, prepare)


def rebuild(bench):
    """The site's build has written every file again, and one page has another paragraph."""
    for site in bench.docs:
        root = _project(bench, site)
        measure(bench.ours, cwd=root)
        index = root / ".mdkc/chunks"
        indexed = [root / "site" / document_in(file.relative_to(index).as_posix()) for file in index.rglob("*.jsonl")]
        with_heading = sorted(page for page in indexed if b"</h2>" in page.read_bytes())
        edited = with_heading[len(with_heading) // 2]

        def prepare(root=root, edited=edited):
            for page in _pages(root / "site"):
                page.write_bytes(page.read_bytes())
            paragraph = b"<p>One more, number %d.</p>" % next(_EDITS)
            before, end, after = edited.read_bytes().rpartition(b"</h2>")
            edited.write_bytes(before + end + paragraph + after)
            return [bench.ours], root

        _beside_pagefind(bench, "Rebuild", site, root, prepare)


def large(bench):
    """A first build of as many copies of the first site as make 10,000 files."""
    site = bench.docs[0]
    root = _project(bench, site, copies=math.ceil(10_000 / len(_pages(site))))
    row(f"First build, {len(_pages(root / 'site')):,} files", shown(measure(bench.ours, cwd=root)))


if __name__ == "__main__":
    main(__doc__, (first, rebuild), large)
