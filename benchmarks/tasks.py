"""Replay 20 model-written tasks through the MCP server and with ripgrep, and count the calls and the tokens.

python -m benchmarks.tasks POETRY TRAEFIK

The arguments are the `docs` folders of python-poetry/poetry at f467023 and of traefik/traefik at fd5a576. One model
wrote the tasks before it saw those pages, and made each way's calls until the answer showed. It knew both products.
"""

import asyncio
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.replies import tokens
from benchmarks.retrieval import row
from mdkc_action import api
from tests.mcp_server.serving import call, over_stdio

TASKS = [json.loads(line) for line in Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()]
# Each site's folder of pages, and its settings.
SITES = {
    "poetry": ("docs", 'site = "hugo"\ndocs_dir = "docs"\nsite_url = "https://python-poetry.org/docs/"\n'),
    "traefik": ("docs/content", 'site_url = "https://doc.traefik.io/traefik/"\n'),
}


async def replay(site, root):
    pages, settings = SITES[site]
    (root / "mdkc.toml").write_text(settings)
    api.update(root)
    totals = {"mcp": Counter(), "ripgrep": Counter()}
    async with over_stdio(root) as client:
        for task in (task for task in TASKS if task["site"] == site):
            outputs = {
                "mcp": [await call(client, tool, **arguments) for tool, arguments in task["mcp"]],
                "ripgrep": [_run(command, root / pages) for command in task["ripgrep"]],
            }
            for way, texts in outputs.items():
                totals[way].update(calls=len(texts), tokens=sum(map(tokens, texts)))
                if task["answer"] and task["answer"].lower() not in "".join(texts).lower():
                    print(f"Not answered by {way}: {task['task']}")
    row(site, *(f"{way}: {total['calls']} calls, {total['tokens']:,} tokens" for way, total in totals.items()))


def _run(command, folder):
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True).stdout


def main():
    for site, docs in zip(SITES, sys.argv[1:], strict=True):
        with TemporaryDirectory() as folder:
            shutil.copytree(docs, Path(folder, "docs"))
            asyncio.run(replay(site, Path(folder)))


if __name__ == "__main__":
    main()
