"""Time each way in that users have, with no model, and take its peak memory.

python -m benchmarks.interfaces [--runs N] [--keep FOLDER] [--docs REPOSITORY]... [commands] [hooks] [python] [mcp]
"""

import asyncio
import os
import random
import shutil
import statistics
import sys
import time
from pathlib import Path

import psutil

from benchmarks import repositories
from benchmarks.bench import main, row, settle, shown
from benchmarks.repositories import PROJECT
from mdkc_action import api
from tests.mcp_server.serving import HttpServer, call, over_stdio
from tests.repository import Repo
from tests.static_host import StaticHost

QUERY = "how do I change the default settings"
AT_A_URL = ("First `search --index URL`", "Later `search --index URL`")
FEW_RUNS = 3  # for what takes seconds


def _table(bench, cells_of):
    """`cells_of` yields each row's name and its cell for one repository."""
    rows = {}
    for repo in bench.chosen().values():
        for name, cell in cells_of(bench, repo):
            rows.setdefault(name, []).append(cell)
    row("Work", *bench.chosen())
    for name, cells in rows.items():
        row(name, *cells)


def _timed(bench, prepare, runs=None):
    return shown(bench.compare(prepare, runs=runs)[0])


def _removing(pattern, repo, *command):
    def prepare():
        for found in repo.root.glob(pattern):
            shutil.rmtree(found) if found.is_dir() else found.unlink()
        return command, repo.root

    return prepare


def commands(bench):
    _table(bench, _commands)


def _commands(bench, repo):
    def timed(*arguments, runs=None):
        return _timed(bench, lambda: ((bench.ours, *arguments), repo.root), runs)

    page, exported = repositories.indexed_pages(repo)[0], bench.folder / "export.jsonl"
    yield "First build", _timed(bench, bench.first_build(repo), FEW_RUNS)
    yield "`--check` in a fresh clone", _timed(bench, bench.fresh_check(repo), FEW_RUNS)
    yield "Nothing changed", timed()
    yield "One edit", _timed(bench, bench.after_edit(repo, bench.ours))
    yield "`diff HEAD`", timed("diff", "HEAD")
    yield "`show`", timed("show", page)
    yield "`export -o`", timed("export", "-o", exported, runs=FEW_RUNS)
    yield "`combine`", timed("combine", exported, runs=1)
    yield "`doctor`", timed("doctor", runs=1)
    if next(api.read_index(repo.root))["url"]:
        yield "`publish`", _timed(bench, _removing(".git/site", repo, bench.ours, "publish", ".git/site"), 1)
        yield from _published(bench, repo)
    else:
        yield from ((name, "no address") for name in ("`publish`", *AT_A_URL))
    yield "First `search`", _timed(bench, _removing(".git/mdkc/search-*", repo, bench.ours, "search", QUERY), 1)
    yield "Later `search`", timed("search", QUERY)


def _published(bench, repo):
    """What `publish` wrote is served on loopback. A later search asks whether it has changed."""
    with StaticHost(repo.root / ".git/site") as host:
        search = ("env", f"XDG_CACHE_HOME={repo.root}/.git/cache", bench.ours, "search", "--index", host.url, QUERY)
        first = _timed(bench, _removing(".git/cache", repo, *search), 1)
        return zip(AT_A_URL, (first, _timed(bench, lambda: (search, repo.root))), strict=True)


def hooks(bench):
    """A whole `git commit` of one edit, with the hook installed from this checkout's HEAD."""
    os.environ.update(PRE_COMMIT_HOME=str(bench.folder / "pre-commit"), PREK_HOME=str(bench.folder / "prek"))
    _table(bench, _hooks)


def _hooks(bench, repo):
    origin = ("--repo", PROJECT, "--rev", Repo(PROJECT).git("rev-parse", "HEAD").strip())
    (repo.root / ".pre-commit-config.yaml").unlink(missing_ok=True)  # a project's own hooks are not ours to time
    for runner in ("no hook", "plain", "prek", "pre-commit"):
        (repo.root / ".git/hooks/pre-commit").unlink(missing_ok=True)
        if runner != "no hook":
            repo.shell(bench.ours, "init", *(["--hook"] if runner == "plain" else ["--pre-commit", *origin]))
        if runner.startswith("pre"):
            repo.shell(Path(sys.executable).with_name(runner), "install")
        repo.shell(bench.ours)
        repo.commit()
        settle(repo)
        yield f"`git commit`, {runner}", _timed(bench, bench.after_edit(repo, "git", "commit", "-qm", "Edit", add=True))


def python(bench):
    """A new interpreter each time, so that the import counts."""
    _table(bench, _python)


def _python(bench, repo):
    def program(statement):
        return bench.ours.with_name("python"), "-I", "-c", f"from mdkc_action import api; {statement}"

    yield "`api.update`, one edit", _timed(bench, bench.after_edit(repo, *program("api.update()")))
    yield "`api.search`", _timed(bench, lambda: (program(f"api.search({QUERY!r})"), repo.root))
    yield "`api.read_index`", _timed(bench, lambda: (program("all(api.read_index())"), repo.root), FEW_RUNS)


def mcp(bench):
    """The SDK's client asks for 100 of the docs' headings, one at a time."""
    _table(bench, _mcp)


def _mcp(bench, repo):
    headings = sorted({record["section_path"][-1] for record in api.read_index(repo.root) if record["section_path"]})
    queries, command = random.Random(0).sample(headings, 100), [str(bench.ours)]
    repo.shell(bench.ours, "search", QUERY)

    async def ask(connection, started):
        async with connection as client:
            await call(client, "search", query=QUERY)
            ready, times = time.perf_counter() - started, []
            for query in queries:
                asked = time.perf_counter()
                assert not (await call(client, "search", query=query)).startswith("Error: ")
                times.append(time.perf_counter() - asked)
            megabytes = max(child.memory_info().rss for child in psutil.Process().children(recursive=True)) / 1e6
        return f"{ready:.1f} s", f"{statistics.median(times) * 1000:.0f} ms, {megabytes:.0f} MB"

    names = ("MCP over {}, first answer", "MCP over {}, later searches")
    results = {"stdio": asyncio.run(ask(over_stdio(repo.root, command=command), time.perf_counter()))}
    started = time.perf_counter()
    with HttpServer(repo.root, command=command) as server:
        results["HTTP"] = asyncio.run(ask(server.connect(), started))
    for transport, cells in results.items():
        yield from zip((name.format(transport) for name in names), cells, strict=True)


if __name__ == "__main__":
    main(__doc__, (commands, hooks, python, mcp))
