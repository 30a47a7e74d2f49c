"""Time the Action's steps as whole processes, with no model, against a GitHub on loopback.

python -m benchmarks.action [--docs REPOSITORY] [--runs N] [--beside VERSION]
"""

import argparse
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import repositories
from benchmarks.bench import against, row, shown
from benchmarks.process import measure, summarised
from mdkc_action import api
from tests.github import stand_ins
from tests.github.fake_github import FakeGitHub
from tests.github.hub import Hub, read_outputs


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


def install(folder, version):
    """Give the cost, and the environment's Python. No `version` means this working tree."""
    action = folder / "mdkc-index/action"
    action.mkdir(parents=True)
    if version:
        repositories.release(version, action)
    else:
        shutil.copytree(repositories.PROJECT / "mdkc_action", action / "mdkc_action")
        shutil.copy(repositories.PROJECT / "requirements.txt", action)
    os.environ.update(RUNNER_TEMP=str(folder), GITHUB_OUTPUT=str(folder / "installed"))
    cost = measure(sys.executable, "-I", action / "mdkc_action/github/install.py", "install")
    return cost, (folder / "installed").read_text().split("\n")[0].removeprefix("python=")


def time_rounds(docs, version, runs):
    """Yield the costs of one job at a time, so that two versions can take turns."""
    with TemporaryDirectory() as temporary, FakeGitHub((folder := Path(temporary)) / "github") as github:
        cost, python = install(folder, version)
        yield [("Install", cost)]

        author = repositories.clone(docs, folder / "docs") if docs else repositories.laravel(folder / "docs")
        author.git("switch", "-qC", "main")
        author.git("remote", "remove", "origin", code=None)
        api.update(author.root, index=folder / "pages")
        page = next(api.read_index(author.root, index=folder / "pages"))["path"]
        hub = Hub(folder, github, author)
        hub.remote.git("config", "gc.auto", "0")
        hub.push()
        for mode in ("artifact", "commit"):
            yield list(time_job(hub, python, mode, "first run"))
            for number in range(runs):
                hub.pull()
                author.write(page, f"{author.read(page)}\nOne more sentence, for {mode} run {number}.\n")
                hub.push()
                yield list(time_job(hub, python, mode, "one edit"))
        hub.pull()
        hub.push()
        for _ in range(runs):
            yield list(time_job(hub, python, "check", "up to date"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--docs", type=os.path.abspath, help="a git repository to time a clone of, instead of Laravel")
    parser.add_argument("--runs", type=int, default=3, help="report the median of this many edits and checks")
    parser.add_argument("--beside", choices=["2.0.0"], help="a release to take turns with")
    arguments = parser.parse_args()
    os.environ["MDKC_MODEL"] = ""
    versions = [None, arguments.beside] if arguments.beside else [None]
    costs = {version: {} for version in versions}
    for jobs in zip(*(time_rounds(arguments.docs, version, arguments.runs) for version in versions), strict=True):
        for version, steps in zip(versions, jobs, strict=True):
            for step, cost in steps:
                costs[version].setdefault(step, []).append(cost)
    for step, runs in costs[None].items():
        if theirs := arguments.beside and costs[arguments.beside].get(step):
            against(step, summarised(runs), arguments.beside, summarised(theirs))
        else:
            row(step, shown(summarised(runs)))


if __name__ == "__main__":
    main()
