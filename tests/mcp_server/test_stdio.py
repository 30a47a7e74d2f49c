import asyncio
import shutil

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

from mdkc_action import api
from tests.mcp_server.serving import over_stdio
from tests.repository import page


def drive(repo, script):
    """The SDK's own client, over stdio to the real command."""

    async def session():
        async with over_stdio(repo.root) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content["result"]

            await script(client, call)

    asyncio.run(session())


def sections(results):
    return [result["section_title"].removeprefix("Garden > ") for result in results]


def test_a_client_searches_reads_and_outlines(repo):
    repo.write("docs/garden.md", page("Garden", "Beds", "Soil", "Roses", "Water", "Tools"))
    repo.write("docs/shed.md", page("Shed", "Tools"))
    api.update(repo.root)
    repo.commit()

    async def script(client, call):
        tools = (await client.list_tools()).tools
        assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
            ["search", "list_pages", "read_page", "read_chunk", "outline"], True
        )
        [found] = await call("search", query="What about my rose?")
        assert (found["path"], found["start_line"]) == ("docs/garden.md", 11)
        assert sections(await call("read_chunk", chunk_id=found["chunk_id"])) == ["Soil", "Roses", "Water"]
        [alone] = await call("read_chunk", chunk_id=found["chunk_id"], neighbours=0)
        assert alone["text"] == repo.records()[2]["text"]
        assert sections(await call("read_chunk", chunk_id=found["chunk_id"], neighbours=9))[::4] == ["Beds", "Tools"]
        assert sections(await call("outline", path="docs/garden.md")) == ["Beds", "Soil", "Roses", "Water", "Tools"]
        assert sections(await call("search", query="tools", path="docs/shed.md")) == ["Shed > Tools"]
        assert await asyncio.gather(*(call("search", query="rose") for _ in range(8))) == [[found]] * 8

        assert "Did you mean docs/garden.md?" in await call("outline", path="garden.md")
        assert "not in the index" in await call("outline", path="../.git/config")
        assert "No chunk has the id" in await call("read_chunk", chunk_id="' OR 1 --")
        assert "less than or equal to 50" in await call("search", query="rose", k=1000)

    drive(repo, script)
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_the_server_notices_when_the_index_changes(repo):
    async def script(client, call):
        assert "no index here" in await call("search", query="roses")
        repo.write("garden.md", page("Garden", "Roses"))
        api.update(repo.root)
        [found] = await call("search", query="roses")
        repo.write("garden.md", page("Garden", "Tulips"))
        shutil.rmtree(repo.root / ".git/mdkc")
        api.update(repo.root)
        assert await call("search", query="roses") == []
        assert sections(await call("search", query="tulips")) == ["Tulips"]
        assert "search again" in await call("read_chunk", chunk_id=found["chunk_id"])

    drive(repo, script)
