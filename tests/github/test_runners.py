"""The Action on runners other than GitHub's own: containers, and GitHub Enterprise Server."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from mdkc_action.github import install
from tests.github.act import TOOLS
from tests.github.under_act import ACT_FOR_RELEASE, also_under_act_for_release

only_under_act = pytest.mark.parametrize("hub", [ACT_FOR_RELEASE], indirect=True)


@only_under_act
def test_setup_python_runs_only_when_no_python_that_fits_is_there(hub):
    assert "setup-python ran" not in hub.run().log
    hub.python_on_path = False
    assert "setup-python ran" in hub.run().log


@only_under_act
def test_the_python_that_is_named_is_used_or_refused(hub):
    hub.python_on_path = False
    run = hub.run(python=sys._base_executable)
    assert ("setup-python ran" in run.log, run.outputs["chunks"]) == (False, "3")
    run = hub.run(python="python3; echo injected", fails=True)
    assert "should name CPython" in run.log and "| injected" not in run.log and "setup-python ran" not in run.log


def test_a_python_without_pip_does_not_fit(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    pythons = (sys.executable, tmp_path / "bin" / "python")
    assert [subprocess.run([python, "-I", install.__file__, "fits"]).returncode for python in pythons] == [0, 1]


@pytest.mark.parametrize(("count", "is_built"), [(1, False), (4, False), (4, True)])
def test_every_pin_that_is_needed_goes_to_one_pip_with_its_hashes(count, is_built):
    pins = [pin for share in install.share_out(count, is_built) for pin in share]
    locked = [line.partition("==")[0] for line in install.REQUIREMENTS.read_text().splitlines() if "==" in line]
    left_out = install.LEFT_OUT + (() if is_built else install.FOR_BUILT_SITES)
    assert sorted([*(pin.partition("==")[0] for pin in pins), *left_out]) == sorted(locked)
    assert all("--hash=sha256:" in pin for pin in pins)


@pytest.mark.action_tools
@pytest.mark.skipif(not TOOLS, reason="needs root and the old git of .ci/action-tools")
@pytest.mark.parametrize("global_file", ["GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME"])
def test_an_old_git_works_in_a_checkout_of_another_users_and_keeps_its_settings(hub, monkeypatch, global_file):
    (file := hub.folder / "home/git/config").parent.mkdir(parents=True)
    file.write_text("[i18n]\ncommitEncoding = ISO-8859-1\n")
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    monkeypatch.setenv("HOME", str(hub.folder / "home"))
    monkeypatch.setenv(global_file, str(file if global_file == "GIT_CONFIG_GLOBAL" else hub.folder / "home"))

    def as_in_a_container(work):
        os.chown(work.root, 1001, 1001)
        os.environ["PATH"] = f"{Path(TOOLS, 'old-git/bin')}{os.pathsep}{os.environ['PATH']}"
        assert "safe.directory" in work.shell("git", "status", code=128).stderr

    assert hub.run(mode="commit", before=as_in_a_container).outputs["changed"] == "true"
    assert "encoding ISO-8859-1" in hub.remote.git("cat-file", "commit", "main")
    assert "safe" not in file.read_text()


@also_under_act_for_release
def test_enterprise_server_commits_and_refuses_what_needs_artifacts_before_paying(hub, model, enrich):
    hub.api_path = "/api/v3"
    for inputs in ({}, {"mode": "commit", "shard": "1/2"}):
        assert "Enterprise Server" in hub.run(fails=True, **inputs, **enrich).annotations("error")[0]
    assert model.take() == []
    run = hub.run(mode="commit", **enrich)
    assert (run.outputs["changed"], run.annotations("warning"), hub.github.api_requests) == ("true", [], [])
