"""A real Gitea on loopback, and the hub with its repository there."""

import base64
import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import Request, urlopen

from tests.github.act import TOOLS
from tests.github.hub import Hub

USER, PASSWORD = "gardener", "only-for-these-tests"
_SETTINGS = """
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


class Gitea:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def ask(self, path, body=None):
        secret = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        headers = {"Authorization": f"Basic {secret}", "Content-Type": "application/json"}
        with urlopen(Request(f"{self.url}/api/v1/{path}", body and json.dumps(body).encode(), headers)) as answer:
            return json.load(answer)

    def token(self, name, scope):
        return self.ask(f"users/{USER}/tokens", {"name": name, "scopes": [scope]})["sha1"]


@contextmanager
def running_gitea(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (settings := folder / "app.ini").write_text(_SETTINGS.format(port=port))
    command = [f"{TOOLS}/gitea/bin/gitea", "--work-path", folder, "--config", settings]
    user = ["--username", USER, "--password", PASSWORD, "--email", "gardener@example.com"]
    for arguments in (["migrate"], ["admin", "user", "create", *user, "--must-change-password=false"]):
        subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)
    with subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL) as server:
        try:
            yield _once_it_answers(Gitea(port), server)
        finally:
            server.terminate()


def _once_it_answers(gitea, server):
    while server.poll() is None:
        with suppress(OSError):
            gitea.ask("version")
            return gitea
        time.sleep(0.05)
    raise AssertionError("Gitea did not start")


class GiteaHub(Hub):
    """Git talks to a private repository on Gitea. Only the API for artifacts is still the fake's."""

    def __init__(self, folder, github, author, gitea):
        super().__init__(folder, github, author)
        self.gitea, self.name = gitea, gitea.ask("user/repos", {"name": folder.name, "private": True})["full_name"]
        self.token = gitea.token(folder.name, "write:repository")
        self._address = f"{gitea.url.replace('//', f'//{USER}:{self.token}@')}/{self.name}"
        author.git("remote", "set-url", "origin", self._address)

    def tip(self, branch="main"):
        self.remote.git("fetch", "-q", self._address, "+refs/heads/*:refs/heads/*")
        return super().tip(branch)

    def clone(self, branch="main"):
        self.tip()
        clone = super().clone(branch)
        clone.git("remote", "set-url", "origin", self._address)
        return clone

    def protect(self, branch):
        self.gitea.ask(f"repos/{self.name}/branch_protections", {"rule_name": branch})

    def start(self, same_run=False):
        job, env = super().start(same_run)
        return job, env | {"GITHUB_SERVER_URL": self.gitea.url, "GITHUB_REPOSITORY": self.name}

    def run(self, checkout=None, **inputs):
        return super().run(checkout={"token": self.token} | (checkout or {}), **inputs)
