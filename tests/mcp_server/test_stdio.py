import asyncio
import shutil

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

from mdkc_action import api
from tests.mcp_server.serving import call, over_stdio, results, titles
from tests.repository import FILLER, page


def test_a_client_searches_reads_and_outlines(repo):
    repo.write("docs/garden.md", page("Garden", "Beds", "Soil", "Roses", "Water", "Tools"))
    repo.write("docs/shed.md", page("Shed", "Tools"))
    api.update(repo.root)
    repo.commit()

    async def session():
        async with over_stdio(repo.root) as client:
            tools = (await client.list_tools()).tools
            assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
                ["search", "list_pages", "read_page", "outline"], True
            )
            found = await call(client, "search", query="What about my rose?", path=None)
            assert found == f"## Garden > Roses\ndocs/garden.md#roses\n\nAll about Roses in Garden. {FILLER}"
            section = await call(client, "read_page", path=results(found)[0][1])
            assert section == f"Garden: docs/garden.md\n\n## Roses\n\nAll about Roses in Garden. {FILLER}"
            outline = await call(client, "outline", path="docs/garden.md")
            assert outline == "# Garden\n## Beds\n## Soil\n## Roses\n## Water\n## Tools"
            assert titles(await call(client, "search", query="tools", path="docs/shed.md")) == ["Shed > Tools"]
            assert await asyncio.gather(*(call(client, "search", query="rose") for _ in range(8))) == [found] * 8

            assert "Did you mean docs/garden.md?" in await call(client, "outline", path="garden.md")
            assert "not in the index" in await call(client, "outline", path="../.git/config")
            assert "less than or equal to 50" in await call(client, "search", query="rose", k=1000)

    asyncio.run(session())
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_the_server_notices_when_the_index_changes(repo):
    async def session():
        async with over_stdio(repo.root) as client:
            assert "no index here" in await call(client, "search", query="roses")
            repo.write("garden.md", page("Garden", "Roses"))
            api.update(repo.root)
            [(_, link)] = results(await call(client, "search", query="roses"))
            repo.write("garden.md", page("Garden", "Tulips"))
            shutil.rmtree(repo.root / ".git/mdkc")
            api.update(repo.root)
            assert await call(client, "search", query="roses") == 'No page has "roses". Nothing was found.'
            assert titles(await call(client, "search", query="tulips")) == ["Garden > Tulips"]
            assert "no section #roses. Its headings are:\n# Garden\n## Tulips" in await call(
                client, "outline", path=link
            )

    asyncio.run(session())


def test_a_sites_address_is_all_that_a_reader_needs(garden, host, tmp_path):
    garden.run("publish", str(host.folder))
    (elsewhere := tmp_path / "elsewhere").mkdir()

    async def session():
        async with over_stdio(elsewhere, host.url) as client:
            [(title, link)] = results(await call(client, "search", query="pruning"))
            assert (title, link) == ("Roses > Pruning", "https://example.com/docs/roses#pruning")
            assert "All about Pruning" in await call(client, "read_page", path=link)

    asyncio.run(session())
    assert list(elsewhere.iterdir()) == []
