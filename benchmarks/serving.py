"""Time the MCP server over HTTP with the SDK's own client, and take its peak memory.

python -m benchmarks.serving [--keep FOLDER] [latency] [crowd]

`latency` asks one question at a time of astro four times over. `crowd` has 50 clients work without a pause on astro for
a minute, while the index is replaced again and again. Both embed at a stand-in server, so they measure us, not a model.
"""

import asyncio
import random
import statistics
import time
from pathlib import Path

import psutil

from benchmarks.bench import main, row, shown
from benchmarks.process import measure
from tests.fake_embedder import FakeEmbedder
from tests.mcp_server.serving import HttpServer, call, results

CLIENTS = 50
SECONDS = 60
EDITED_PAGES = 100


def latency(bench):
    repo, command = bench.repo(4), _command(bench)
    queries = _queries(repo)

    async def one_at_a_time(server):
        times = []
        async with server.connect() as client:
            for query in queries[:201]:
                started = time.perf_counter()
                assert results(await call(client, "search", query=query))
                times.append(time.perf_counter() - started)
        return times[1:]

    with _embedder() as embedder:
        for mode in ("lexical", "hybrid"):
            started = time.perf_counter()
            with _serve(repo, command, mode, embedder) as server:
                ready = f"ready in {time.perf_counter() - started:.0f} s"
                embedder.take()
                row(mode, ready, _spread(asyncio.run(one_at_a_time(server))), f"{_megabytes(server):.0f} MB")
        search = (*command, "search", queries[0], "--mode", "hybrid", *embedder.flags)
        row("hybrid, by the command line", shown(measure(*search, cwd=repo.root)))


def crowd(bench):
    repo, command = bench.repo(1), _command(bench)
    with _embedder() as embedder:
        for mode in ("lexical", "hybrid"):
            with _serve(repo, command, mode, embedder) as server:
                asyncio.run(_crowd(server, repo, command, mode))


async def _crowd(server, repo, command, mode):
    queries, times, errors, peak = _queries(repo), [], [], 0.0
    started = time.monotonic()

    async def ask(client, tool, **arguments):
        asked = time.perf_counter()
        try:
            answer = await call(client, tool, **arguments)
        except Exception as error:
            answer = f"Error: {error!r}"
        times.append(time.perf_counter() - asked)
        if answer.startswith("Error: "):
            errors.append(answer)
        return answer

    async def work(chance):
        async with server.connect() as client:
            while time.monotonic() < started + SECONDS:
                found = await ask(client, "search", query=chance.choice(queries))
                for _, link in results(found)[:1]:
                    await ask(client, "read_page", path=link)

    workers = asyncio.gather(*(work(random.Random(number)) for number in range(CLIENTS)))
    swapping = asyncio.create_task(asyncio.to_thread(_keep_swapping, server, repo, command, started + SECONDS))
    while not workers.done():
        peak = max(peak, _megabytes(server))
        await asyncio.sleep(0.25)
    await workers
    rate, swaps = len(times) / (time.monotonic() - started), _swaps(server)
    await swapping
    counts = f"{len(times):,} calls, {len(errors)} errors, {swaps} swaps"
    row(mode, counts, f"{rate:.0f} a second", _spread(times), f"{peak:.0f} MB", *sorted(set(errors))[:3])


def _keep_swapping(server, repo, command, deadline):
    pages = repo.git("ls-files", "*.mdx").splitlines()
    while time.monotonic() < deadline - 10:
        before = _swaps(server)
        for page in random.sample(pages, EDITED_PAGES):
            repo.write(page, f"{repo.read(page)}\nOne more sentence, from {time.time()}.\n", add=False)
        repo.shell(*command)
        while _swaps(server) == before and time.monotonic() < deadline:
            time.sleep(0.2)


def _swaps(server):
    return server.log().count("serving a new index")


def _command(bench):
    folder = bench.environment("serving", f"{Path(__file__).parents[1]}[eval,mcp]", "--force-reinstall", "--no-deps")
    return [str(folder / "mdkc-index")]


def _embedder():
    embedder = FakeEmbedder()
    embedder.size = 384
    return embedder


def _serve(repo, command, mode, embedder):
    """Every client is at one address, so the limit on its rate is lifted."""
    return HttpServer(repo.root, "--mode", mode, "--rate-limit", 10**7, *embedder.flags, command=command)


def _queries(repo):
    """Make a question of each heading in the English pages, so that none is answered from a cache of queries."""
    lines = repo.git("grep", "-h", "^## ", "--", "copy-0/*en/*.mdx").splitlines()
    queries = sorted({f"how do I use {line.removeprefix('## ')}" for line in lines})
    random.Random(0).shuffle(queries)
    return queries


def _spread(times):
    return f"median {statistics.median(times) * 1000:.0f} ms, 95% {statistics.quantiles(times, n=20)[-1] * 1000:.0f} ms"


def _megabytes(server):
    """Count the process that prepares a new index too."""
    main_process, total = psutil.Process(server.process.pid), 0
    for process in (main_process, *main_process.children(recursive=True)):
        try:
            total += process.memory_info().rss
        except psutil.NoSuchProcess:
            continue
    return total / 1e6


if __name__ == "__main__":
    main(__doc__, (latency, crowd))
