"""What enrichment costs on the Laravel docs, counted by a loopback server.

python -m benchmarks.cost [--latency SECONDS]
"""

import argparse
import json
import re
import sys
import textwrap
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it import MarkdownIt

from benchmarks import repositories
from benchmarks.process import measure
from tests.fake_model import FakeModel, prompt_of
from tests.repository import Repo

# CocoIndex memoised on section path and text, with the paper's prompt, over the same commits.
PEER_CALLS, PEER_BESIDE = 286, 2600
CONCURRENCY = 8


def history(repo, model):
    commits = repo.git("rev-list", "--reverse", "--first-parent", "HEAD").split()[-101:]
    repo.git("checkout", "-q", commits[0])
    repo.run(*model.flags)
    model.take()
    for commit in commits[1:]:
        repo.git("checkout", "-q", commit)
        assert repo.report(*model.flags)["pending"] == 0
    requests = model.take()
    calls, total = len(requests), sum(len(prompt_of(request)) for request in requests)
    chunks = sum(len(re.search(r"<(passage\S*)>\n(.*)\n</\1>", prompt_of(r), re.DOTALL)[2]) for r in requests)
    schema = len(json.dumps(requests[0]["response_format"], separators=(",", ":")))
    peer = PEER_CALLS * (PEER_BESIDE + chunks / calls)
    print(f"Last 100 commits: {calls} calls, {(total - chunks) / calls:.0f} characters beside {chunks / calls:.0f}")
    print(f"  prompts: {total:,} characters, {total / peer:.2f} of the peer's {peer:,.0f}")
    print(f"  with the schema ({schema} characters a call) counted: {(total + schema * calls) / peer:.2f}")


def rewrap(text):
    """Every paragraph, in lists and quotes too, to 60 columns. Breaks that would change the page are not made."""
    parser, lines = MarkdownIt().enable("table"), text.split("\n")
    for token in reversed([token for token in parser.parse(text) if token.type == "inline"]):
        start, end = token.map
        lead = lines[start].partition(token.content.split("\n")[0])[0] if token.content else "#"
        if (
            re.fullmatch(r"[ >]*(?:[-*] |\d+\. )?", lead)
            and not re.match(r"<|\[!|\|", token.content)
            and "|" not in lead
        ):
            glued = re.sub(r"\s+(?=[-+*#>|<=]|\d+[.)]|```|:::)", "\0", token.content)
            wrapped = textwrap.fill(glued, 60, break_long_words=False, break_on_hyphens=False).replace("\0", " ")
            if " | " not in lines[start]:
                lines[start:end] = [lead + wrapped.replace("\n", "\n" + re.sub(r"[^>]", " ", lead))]
    return "\n".join(lines)


def free_changes(repo, model, folder):
    repo.commit()
    clone = repo.clone(folder / "clone", "--depth=1")
    print(f"A fresh clone, with --all: {clone.report('--all', *model.flags)['calls']} calls")
    pages = sorted(file.name for file in clone.root.glob("*.md"))
    (clone.root / "moved").mkdir()
    clone.git("mv", *pages, "moved")
    print(f"Renaming every page: {clone.report(*model.flags)['calls']} calls")
    clone = repo.clone(folder / "rewrapped", "--depth=1")
    for name in pages:
        clone.write(name, rewrap(clone.read(name)), add=False)
    report = clone.report(*model.flags)
    print(f"Re-wrapping every paragraph ({report['documents_changed']} pages changed): {report['calls']} calls")


def first_build(repo, latency):
    with FakeModel(latency) as model:
        seconds = measure(Path(sys.executable).with_name("mdkc-index"), *model.flags, cwd=repo.root).seconds
    calls, longest = len(model.requests), max(Counter(record["path"] for record in repo.records()).values())
    bound = latency * max(calls / CONCURRENCY, longest)
    print(f"First build at {latency} s a call: {calls} calls, longest chain {longest}, {seconds:.1f} s")
    print(f"  {seconds / bound:.3f} times the lower bound of {bound:.1f} s")


def growth(repo, folder):
    """The packed size of the whole history, without and with an index in each commit."""
    for indexed in (False, True):
        copy = Repo.create(folder / f"growth-{indexed}")
        copy.git("config", "user.name", "Benchmark")
        copy.git("config", "user.email", "benchmark@example.com")
        for commit in repo.git("rev-list", "--reverse", "--first-parent", "HEAD").split():
            repo.git("--work-tree", copy.root, "read-tree", "-u", "--reset", commit)
            copy.git("add", "-A")
            if indexed:
                copy.run()
            copy.commit()
        copy.git("repack", "-adq")
        size = sum(file.stat().st_size for file in (copy.root / ".git/objects/pack").glob("*.pack"))
        checked_out = sum(map(len, copy.index_files().values()))
        print(f"History packed: {size / 1e6:.1f} MB, with {checked_out / 1e6:.1f} MB of index checked out")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.25)
    parser.add_argument("parts", nargs="*", default=["calls", "build", "growth"])
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary, FakeModel() as model:
        folder = Path(temporary)
        if "calls" in arguments.parts:
            history(repo := repositories.laravel(folder / "history"), model)
            free_changes(repo, model, folder)
        if "build" in arguments.parts:
            first_build(repositories.laravel(folder / "first"), arguments.latency)
        if "growth" in arguments.parts:
            growth(repositories.laravel(folder / "source"), folder)


if __name__ == "__main__":
    main()
