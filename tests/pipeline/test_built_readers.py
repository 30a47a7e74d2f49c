"""What reads a built index from outside: a store, an assistant, and the previous release."""

import asyncio

import pytest

from tests.fake_embedder import FakeEmbedder
from tests.pipeline.built_sites import HOST, build
from tests.released import run_version_2
from tests.repository import page

pytest.importorskip("selectolax")


@pytest.fixture
def built(repo):
    repo.write("beds.md", page("Beds", "Clay"))
    repo.write("mdkc.toml", f'site_url = "{HOST}"\n')
    build(repo, "beds.html", "pots/index.html")
    repo.run("--built", "site")
    return repo


def test_a_store_embeds_only_the_page_that_changed(built, tmp_path):
    pytest.importorskip("qdrant_client")
    with FakeEmbedder() as embedder:
        sync = ("sync", f"qdrant:{tmp_path / 'store'}", "--namespace", "a", "--embedding-base-url", embedder.url)
        assert "2 rows written" in built.run(*sync).stdout
        built.edit("site/beds.html", "wind", "rain", add=False)
        built.run("--built", "site")
        assert "1 unchanged; 1 text embedded" in built.run(*sync).stdout


def test_an_assistant_finds_a_page_and_reads_it(built):
    pytest.importorskip("mcp")
    from tests.mcp_server.serving import call, over_stdio

    async def ask():
        async with over_stdio(built.root) as client:
            link = (await call(client, "search", query="pots")).split("\n")[1]
            assert link == f"{HOST}pots/#clay"
            assert "All about Clay in pots." in await call(client, "read_page", path=link)

    asyncio.run(ask())


def test_version_2_leaves_it_alone(built):
    before = built.index_files()
    old = run_version_2(built)
    assert old.returncode and "format 3" in old.stderr
    assert built.index_files() == before
