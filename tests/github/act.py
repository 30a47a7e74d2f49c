"""The same hub, with action.yml itself run by act."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import yaml

from mdkc_action.setup.workflow import CHECKOUT
from tests.github import stand_ins
from tests.github.fake_github import JOB_TOKEN
from tests.github.hub import PROJECT, Hub, Run

USES = "OWNER/mdkc-index@v3"
TOOLS = os.environ.get("MDKC_TEST_ACTION_TOOLS")
_STAND_IN_INPUTS = {
    "checkout": ["persist-credentials", "token", "path"],
    "setup-python": ["python-version", "update-environment"],
    "upload-artifact": ["name", "path", "if-no-files-found", "overwrite"],
    "download-artifact": ["pattern", "path"],
}


def why_not_act():
    """Every start of act opens a socket toward the internet, so it starts only where there is no way out."""
    if not TOOLS or [name for _, name in socket.if_nameindex()] != ["lo"]:
        return "act runs only in a loopback-only network namespace: use .ci/action-tools"
    return None


class ActHub(Hub):
    python_on_path = True
    """If false, the job's python3 and python are too old, as in some containers."""

    def run(self, fails=False, **inputs):
        step = {"id": "index", "uses": USES, "with": {name.replace("_", "-"): value for name, value in inputs.items()}}
        record = 'echo "$OUTPUTS" > "$RESULT"; cp "$FEED" "$RESULT.feed" || true'
        env = {"OUTPUTS": "${{ toJSON(steps.index.outputs) }}", "FEED": "${{ steps.index.outputs.feed-path }}"}
        steps = [{"uses": CHECKOUT.split()[0]}, step, {"if": "always()", "env": env, "run": record}]
        workflow = {"on": self.event.name, "jobs": {"index": {"runs-on": "ubuntu-latest", "steps": steps}}}
        return self.run_workflow(yaml.safe_dump(workflow), fails)

    def run_workflow(self, workflow, fails=False, **variables):
        assert not why_not_act()
        job, env = self.start()
        (job / "workflow.yml").write_text(workflow)
        env |= variables | {"SHA_REF": self.event.sha, "RESULT": str(job / "result.json")}
        env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{TOOLS}/wheels", "MDKC_TEST_PYTHON": sys._base_executable}
        if not self.python_on_path:
            env["PATH"] = f"{_write_unfit_pythons(job / 'bin')}{os.pathsep}{os.environ['PATH']}"
        command = [
            *(f"{TOOLS}/bin/act", self.event.name, "-e", job / "event.json", "-W", job / "workflow.yml"),
            *("-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server", "--no-skip-checkout"),
            *("--container-daemon-socket", "-", "--artifact-server-addr", "127.0.0.1", "--cache-server-addr=127.0.0.1"),
            *("--action-cache-path", job / "cache", "--actor", self.event.actor, "-s", f"GITHUB_TOKEN={JOB_TOKEN}"),
            *("-s", "MDKC_API_KEY=a-secret-key"),
            *(f"--env={name}={value}" for name, value in env.items()),
            *(f"--local-repository={name}={folder}" for name, folder in self._actions(job, workflow).items()),
        ]
        quiet = {"ACT_DISABLE_VERSION_CHECK": "1", "HOME": str(job), "XDG_CONFIG_HOME": str(job)}
        done = subprocess.run(command, cwd=self.author.root, env=os.environ | quiet, capture_output=True, text=True)
        log = done.stdout + done.stderr
        assert bool(done.returncode) == fails and "Traceback" not in log, log
        outputs = json.loads(result.read_text()) if (result := job / "result.json").exists() else {}
        return Run(log, outputs | {"feed-path": f"{result}.feed"})

    def _actions(self, job, workflow):
        ours = job / "action"
        shutil.copytree(PROJECT / "mdkc_action", ours / "mdkc_action", ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("action.yml", "requirements.txt"):
            shutil.copy(PROJECT / name, ours)
        actions = {USES: ours}
        for uses, name in set(re.findall(r"(actions/([\w-]+)@\w+)", workflow + (ours / "action.yml").read_text())):
            actions[uses] = _write_stand_in(job / name, name)
        return actions


def _write_unfit_pythons(folder: Path):
    folder.mkdir()
    for name in ("python", "python3"):
        (folder / name).write_text("#!/bin/sh\nexit 1\n")
        (folder / name).chmod(0o755)
    return folder


def _write_stand_in(folder: Path, name):
    names = _STAND_IN_INPUTS[name]
    step = {"id": "only", "shell": "bash", "run": f"'{sys.executable}' -I '{stand_ins.__file__}' {name}"}
    action = {
        "name": name,
        "description": "A stand-in",
        "inputs": {one: {"description": one} for one in names},
        "outputs": {"python-path": {"description": "-", "value": "${{ steps.only.outputs.python-path }}"}},
        "runs": {"using": "composite", "steps": [step | {"env": {"WITH": "${{ toJSON(inputs) }}"}}]},
    }
    folder.mkdir()
    (folder / "action.yml").write_text(yaml.safe_dump(action))
    return folder
