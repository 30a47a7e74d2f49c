"""The real command as a server, and the SDK's own client to it."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

COMMAND = [sys.executable, "-I", "-m", "mdkc_action"]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


class HttpServer:
    def __init__(self, folder, *arguments, env=None, command=COMMAND):
        self._scratch = tempfile.TemporaryDirectory()
        self.temporary = Path(self._scratch.name)
        self._log = self.temporary / "log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*command, "mcp", "--http", "0", *map(str, arguments)],
                cwd=folder,
                stderr=log,
                env=os.environ | {"TMPDIR": self._scratch.name} | (env or {}),
            )

    def __enter__(self):
        try:
            wait_for(lambda: "Serving at" in self.log() or self.process.poll() is not None, 1200)
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.__exit__()
            raise
        self.url = re.search(r"Serving at (\S+)", self.log())[1]
        return self

    def __exit__(self, *_):
        self.stop()
        self._scratch.cleanup()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def log(self):
        return self._log.read_text()

    def health(self):
        return httpx2.get(self.url.removesuffix("mcp") + "health").json()["status"]

    @asynccontextmanager
    async def connect(self, token=None, **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            mcp.Client(streamable_http_client(self.url, http_client=http), **options) as client,
        ):
            yield client

    def ask(self, tool, **arguments):
        async def once():
            async with self.connect() as client:
                return await call(client, tool, **arguments)

        return asyncio.run(once())


def over_stdio(folder, *arguments, command=COMMAND, **options):
    arguments = [*command[1:], "mcp", "-C", str(folder), *arguments]
    return mcp.Client(mcp.StdioServerParameters(command=command[0], args=arguments, env=os.environ), **options)


async def call(client, tool, **arguments):
    """Give the answer, or the message of an error after the word Error."""
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert result.structured_content is None
    return f"Error: {content.text}" if result.is_error else content.text


def results(answer):
    """Give each result of a search as its title and its link."""
    found = re.findall(r"(?m)^## (.*)\n(\S+)|^- (.*): (\S+\.md(?:#\S*)?|https?://\S+)(?: \(the best.*)?$", answer)
    return [(title or listed, link or listed_link) for title, link, listed, listed_link in found]


def titles(answer):
    return [title for title, _ in results(answer)]
