"""Time the Action's steps as whole processes, with no model, against a GitHub on loopback.

python -m benchmarks.action [--docs REPOSITORY] [--runs N]
"""

import argparse
import os
import resource
import shutil
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import process, repositories
from mdkc_action import api
from tests.github import stand_ins
from tests.github.fake_github import FakeGitHub
from tests.github.hub import Hub, read_outputs


def measure(*command):
    """Give wall time, peak memory and processor time. The last still compares well on a busy machine."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return *process.measure(*command), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def time_job(hub, python, mode, case):
    with hub.job({"mode": mode}) as job:
        for cache in list(hub.folder.glob("mdkc-index/**/__pycache__")):
            shutil.rmtree(cache)  # each job installs afresh, and compiles what it imports
        yield f"Index: `{mode}`, {case}", measure(python, "-I", "-m", "mdkc_action.github", "index")
        outputs = read_outputs(job / "outputs")
        if outputs["upload-name"]:
            stand_ins.upload_artifact({"name": outputs["upload-name"], "path": outputs["index-path"]})
        if "ledger" in outputs:
            os.environ["MDKC_LEDGER"] = outputs["ledger"]
            yield "Gather paid replies", measure(python, "-I", "-m", "mdkc_action.github", "gather")
    shutil.rmtree(job)


def time_steps(folder, docs):
    os.environ.update(RUNNER_TEMP=str(folder), GITHUB_OUTPUT=str(folder / "installed"))
    yield "Install", measure(sys.executable, "-I", repositories.PROJECT / "mdkc_action/github/install.py", "install")
    python = (folder / "installed").read_text().split("\n")[0].removeprefix("python=")

    author = repositories.clone(docs, folder / "docs") if docs else repositories.laravel(folder / "docs")
    author.git("switch", "-qC", "main")
    author.git("remote", "remove", "origin", code=None)
    api.update(author.root, index=folder / "pages")
    page = next(api.read_index(author.root, index=folder / "pages"))["path"]
    with FakeGitHub(folder / "github") as github:
        hub = Hub(folder, github, author)
        hub.remote.git("config", "gc.auto", "0")
        hub.push()
        for mode in ("artifact", "commit"):
            yield from time_job(hub, python, mode, "first run")
            hub.pull()
            author.write(page, f"{author.read(page)}\nOne more sentence, for the {mode} run.\n")
            hub.push()
            yield from time_job(hub, python, mode, "one edit")
        hub.pull()
        hub.push()
        yield from time_job(hub, python, "check", "up to date")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=os.path.abspath, help="a git repository to time a clone of, instead of Laravel")
    parser.add_argument("--runs", type=int, default=3, help="report the median of this many")
    arguments = parser.parse_args()
    os.environ["MDKC_MODEL"] = ""
    costs = {}
    for _ in range(arguments.runs):
        with TemporaryDirectory() as folder:
            for step, cost in time_steps(Path(folder), arguments.docs):
                costs.setdefault(step, []).append(cost)
    print("| Step | Wall time | Processor time | Peak memory |\n|---|---|---|---|")
    for step, runs in costs.items():
        seconds, megabytes, processor = zip(*runs, strict=True)
        times = " | ".join(f"{statistics.median(values):.1f} s" for values in (seconds, processor))
        print(f"| {step} | {times} | {max(megabytes):.0f} MB |")


if __name__ == "__main__":
    main()
