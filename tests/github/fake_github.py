"""GitHub on loopback: a bare repository behind tokens, and the API for artifacts and pull requests."""

import base64
import hashlib
import json
import os
import re
import subprocess
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from tests.loopback import LoopbackServer

REPOSITORY, REPOSITORY_ID, FORK_ID = "garden/docs", 100, 200
JOB_TOKEN = "job-token"


class FakeGitHub(LoopbackServer):
    daemon_threads = True

    def __init__(self, root):
        super().__init__(_Handler)
        self.root = root
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.permissions = {JOB_TOKEN: {"contents: write", "actions: read", "pull-requests: read"}}
        self.run = {"id": 0}
        self.artifacts, self.pushers, self.api_requests, self.storage_tokens = [], [], [], []
        self.outage = None  # (status, headers) for every API request
        self.storage_faults = []  # for each of the next downloads, a status or "cut short"
        self.lists_newest_first = True  # as it is seen to do; no order is promised
        self.pulls = []
        self._minutes = 0
        self.before_push = lambda: None

    def now(self):
        self._minutes += 1
        return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=self._minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")

    def discard_this_runs_artifacts(self):
        """Re-run all jobs does this. Running only the failed jobs keeps them, beside new ones of the same names."""
        self.artifacts[:] = [one for one in self.artifacts if one["workflow_run"]["id"] != self.run["id"]]

    def add_artifact(self, name, archive, **run):
        number = len(self.artifacts) + 1
        artifact = {
            "id": number,
            "name": name,
            "expired": False,
            "created_at": self.now(),
            "digest": f"sha256:{hashlib.sha256(archive).hexdigest()}",
            "workflow_run": self.run | run,
            "archive": archive,
        }
        self.artifacts.append(artifact)
        return artifact


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path.startswith(f"/{REPOSITORY}/"):
            self._git(url)
        elif url.path.startswith("/storage/"):
            self._storage(url)
        elif url.path == "/this-run":  # for the stand-ins, as the next is
            own = [one for one in self.server.artifacts if one["workflow_run"]["id"] == self.server.run["id"]]
            self._send(200, json.dumps({one["name"]: one["id"] for one in own}).encode())
        elif url.path == "/upload":
            self.server.add_artifact(dict(parse_qsl(url.query))["name"], self._body())
            self._send(201)
        else:
            self._api(url)

    do_POST = do_GET

    def _storage(self, url):
        server = self.server
        server.storage_tokens.append(self.headers["Authorization"])
        archive = server.artifacts[int(url.path.split("/")[2]) - 1]["archive"]
        fault = server.storage_faults.pop(0) if server.storage_faults else None
        if fault == "cut short":
            return self._send(200, archive[:20], {"Content-Length": len(archive)})
        self._send(fault or 200, b"" if fault else archive)

    def _api(self, url):
        server, token = self.server, self.headers.get("Authorization", "").removeprefix("Bearer ")
        server.api_requests.append(self.path)
        if server.outage:
            return self._send(server.outage[0], b"<html>", server.outage[1])
        is_pulls, query = url.path == f"/repos/{REPOSITORY}/pulls", dict(parse_qsl(url.query))
        if ("pull-requests: read" if is_pulls else "actions: read") not in server.permissions.get(token, ()):
            return self._send(403, b'{"message": "Resource not accessible by integration"}')
        if is_pulls:
            wanted = (query.get("state", "open"), query.get("base"))
            pulls = [pull for pull in server.pulls if (pull["state"], pull["base"]["ref"]) == wanted]
            return self._send(200, json.dumps(pulls).encode())
        if match := re.fullmatch(rf"/repos/{REPOSITORY}/actions/artifacts/(\d+)/zip", url.path):
            if server.artifacts[int(match[1]) - 1]["expired"]:
                return self._send(410)
            return self._send(302, headers={"Location": f"{server.url}/storage/{match[1]}?signature=x"})
        if url.path != f"/repos/{REPOSITORY}/actions/artifacts":
            return self._send(404)
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        listed = server.artifacts[::-1] if server.lists_newest_first else server.artifacts
        named = [one | {"archive": None} for one in listed if query.get("name") in (None, one["name"])]
        body = {"total_count": len(named), "artifacts": named[(page - 1) * size : page * size]}
        link = f'<{server.url}{url.path}?{url.query}&page={page + 1}>; rel="next"'
        self._send(200, json.dumps(body).encode(), {"Link": link} if page * size < len(named) else {})

    def _git(self, url):
        server, body, given = self.server, self._body(), self.headers.get_all("Authorization", [])
        if len(given) != 1:
            return self._send(400 if given else 401, headers={"WWW-Authenticate": "Basic"})
        token = base64.b64decode(given[0].split()[1]).decode().removeprefix("x-access-token:")
        pushing = "git-receive-pack" in self.path
        if token not in server.permissions or (pushing and "contents: write" not in server.permissions[token]):
            return self._send(403)
        if pushing and body:
            server.pushers.append(token)
            server.before_push()
        cgi = {
            "GIT_PROJECT_ROOT": str(server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "REMOTE_USER": token,
            "PATH": os.environ["PATH"],
        }
        output = subprocess.run(["git", "http-backend"], input=body, env=cgi, capture_output=True).stdout
        head, _, data = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        self._send(int(headers.pop("Status", "200")[:3]), data, headers)

    def _body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pieces = []
        while piece := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
            pieces.append(piece)
        return b"".join(pieces)

    def _send(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
