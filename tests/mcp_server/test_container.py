"""The container recipe. There is no Docker here, so the test does what its lines say, on loopback."""

import asyncio
import json
import os
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

import yaml
from packaging.requirements import Requirement

from tests.mcp_server.serving import HttpServer, call, titles

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the recipe's commands are for a POSIX shell")

PROJECT = Path(__file__).parents[2]
TOKEN = "a-token-for-the-tests"


def instruction(name):
    return re.search(rf"(?m)^{name} (.*)", (PROJECT / "examples/server/Dockerfile").read_text())[1]


def test_it_installs_an_extra_that_we_have():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    wanted = Requirement(shlex.split(instruction("RUN"))[-1])
    assert (wanted.name, wanted.extras) == (project["name"], {"mcp"})
    assert "mcp" in project["optional-dependencies"]


def test_the_workflow_delivers_an_index_that_the_image_serves_with_no_clone_and_no_git(garden, tmp_path):
    garden.run("export", "-o", str(tmp_path / "artifact.jsonl"))
    garden.write("server/Dockerfile", "")
    docker = tmp_path / "bin/docker"
    docker.parent.mkdir()
    docker.write_text(f'#!/bin/sh\n[ "$1" != build ] || cp -r "$4" {shlex.quote(str(tmp_path / "context"))}\n')
    docker.chmod(0o755)
    step = yaml.safe_load((PROJECT / "examples/workflows/server.yml").read_text())["jobs"]["image"]["steps"][-1]
    given = {"INDEX": str(tmp_path / "artifact.jsonl"), "PATH": f"{docker.parent}:{os.environ['PATH']}"}
    garden.shell("sh", "-ec", step["run"], env=dict.fromkeys(step["env"], "example") | given)

    (home := tmp_path / "home").mkdir()
    source, target = instruction("COPY").split()[-2:]
    shutil.copy(tmp_path / "context" / source, home / target)
    program, command, flag, address, *rest = json.loads(instruction("ENTRYPOINT"))
    assert (command, flag, address) == ("mcp", "--http", f"0.0.0.0:{instruction('EXPOSE')}")
    env = {"MDKC_MCP_TOKEN": TOKEN, "PATH": str(Path(sys.executable).parent)}
    with HttpServer(home, *rest, "--allow-host", "mcp.example.com", env=env, command=[program]) as server:

        async def search():
            async with server.connect(TOKEN) as client:
                return await call(client, "search", query="pruning")

        assert titles(asyncio.run(search())) == ["Roses > Pruning"]
        port = re.search(r":(\d+)/", server.url)[1]
        garden.shell(*json.loads(instruction("HEALTHCHECK CMD").replace(":8000/", f":{port}/")))
