import asyncio
import random

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

import httpx2

from mdkc_action import api
from mdkc_action.errors import MdkcError
from mdkc_action.mcp_server.access import choose_access
from mdkc_action.mcp_server.guard import RateLimit
from tests.fake_embedder import FakeEmbedder
from tests.fake_model import error
from tests.mcp_server.serving import HttpServer, call, titles, wait_for
from tests.repository import page
from tests.static_host import StaticHost

TOKEN = "a-token-for-the-tests"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture
def files(tmp_path):
    """A folder, and the address at which it is served."""
    with StaticHost(tmp_path / "files") as server:
        yield server.folder, f"127.0.0.1:{server.server_port}"


def test_each_refusal_says_what_to_do(garden):
    flags = ("--allow-host", "docs.example.com", "--allow-origin", "https://app.example.com")
    with HttpServer(garden.root, *flags, env={"MDKC_MCP_TOKEN": TOKEN}) as server:
        assert server.url.startswith("http://127.0.0.1:")

        def post(body=PING, **headers):
            usual = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/json, text/event-stream"}
            return httpx2.post(server.url, json=body, headers=usual | headers)

        for answer, status, advice in [
            (post(Authorization=""), 401, "Bearer TOKEN"),
            (post(Authorization=f"Bearer {TOKEN}x"), 401, "Bearer TOKEN"),
            (post(Host="other.example.com"), 421, "--allow-host"),
            (post(Origin="https://other.example.com"), 403, "--allow-origin"),
            (post(PING | {"params": {"text": "x" * 100_000}}), 413, "100,000 bytes"),
            (httpx2.get(server.url, headers={"Authorization": f"Bearer {TOKEN}"}), 405, "POST"),
        ]:
            assert answer.status_code == status
            assert advice in answer.json()["error"]["message"]
        in_chunks = iter([b" " * 60_000] * 2)
        assert (
            httpx2.post(server.url, content=in_chunks, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 413
        )
        allowed = post(Host="docs.example.com", Origin="https://app.example.com")
        assert allowed.json()["result"] == {}
        assert allowed.headers["access-control-allow-origin"] == "https://app.example.com"
        assert server.health() == "ok"

        async def search():
            async with server.connect(TOKEN) as client:
                return await call(client, "search", query="pruning")

        assert titles(asyncio.run(search())) == ["Roses > Pruning"]
        assert server.stop() == 0
        assert [file.name for file in server.temporary.iterdir()] == ["log"]
        assert TOKEN not in server.log()


def test_a_client_over_its_rate_is_told_when_to_come_back(garden):
    with HttpServer(garden.root, "--rate-limit", "2") as server:
        answers = [httpx2.post(server.url, json=PING, headers={"Accept": "application/json"}) for _ in range(3)]
        assert [answer.status_code for answer in answers] == [200, 200, 429]
        assert 0 < int(answers[2].headers["Retry-After"]) <= 30
        assert "2 requests a minute" in answers[2].text
        assert server.health() == "ok"


@pytest.mark.parametrize("seed", range(5))
def test_no_client_gets_more_than_its_rate_or_waits_for_another(seed):
    chance, limit, now, served = random.Random(seed), RateLimit(30), 0.0, 0
    for _ in range(2000):
        now += chance.expovariate(5)
        served += not (wait := limit.wait(f"2001:db8::{chance.randrange(999)}", now))
        assert wait <= 2
        assert served <= 30 + now / 2
    assert served >= 28 + now / 2
    assert limit.wait("2001:db8:0:1::1", now) == 0


@pytest.mark.parametrize(
    ("address", "hosts", "token", "message"),
    [
        ("0.0.0.0:8000", [], None, "MDKC_MCP_TOKEN.*--public"),
        ("8000", ["docs.example.com"], None, "MDKC_MCP_TOKEN.*--public"),
        ("8000", [], "", "16 or more"),
        ("8000", ["https://docs.example.com"], TOKEN, "a name with no port"),
        ("localhost", [], None, "HOST:PORT"),
        ("99999", [], None, "HOST:PORT"),
    ],
)
def test_an_unsafe_or_mistyped_start_is_refused(address, hosts, token, message, monkeypatch):
    if token is not None:
        monkeypatch.setenv("MDKC_MCP_TOKEN", token)
    with pytest.raises(MdkcError, match=message):
        choose_access(address, hosts, [], 600, is_public=False)


def test_indexes_from_a_repository_a_file_and_a_url_follow_their_sources(repo, files, tmp_path):
    folder, host = files

    def release(section):
        repo.write("garden.md", page("Garden", section))
        api.update(repo.root)
        repo.run("export", "-o", str(folder / "index.jsonl"))

    def serves(section):
        answers = [server.ask("search", query="trays", index=name) for name in ("clone", "file", "web")]
        return all(titles(found) == [f"Garden > {section}"] for found in answers)

    release("Roses")
    sources = f"clone={repo.root}", f"file={folder}/index.jsonl", f"web=http://me:hunter2@{host}/index.jsonl?k=hunter2"
    with HttpServer(tmp_path, *sources, "--refresh", "0.2", "--rate-limit", "100000") as server:
        assert serves("Roses")
        assert len(titles(server.ask("search", query="trays"))) == 3
        release("Tulips")
        wait_for(lambda: serves("Tulips"))

        for file in (folder / "index.jsonl", repo.root / ".mdkc/chunks/garden.md.jsonl"):
            file.write_bytes(file.read_bytes().replace(b"Tulips", b"Weeds")[:-50])
        wait_for(lambda: all(f"{name}: still serving" in server.log() for name in ("clone", "file", "web")))
        assert serves("Tulips")
        assert server.health() == "stale"
        (folder / "index.jsonl").unlink()
        wait_for(lambda: "answered 404" in server.log())
        assert "no longer publishes" in server.ask("search", query="trays", index="web")
        assert server.ask("search", query="trays").startswith("web was not searched")

        release("Herbs")
        wait_for(lambda: serves("Herbs") and server.health() == "ok")
        assert "hunter2" not in server.log()
        assert "Traceback" not in server.log()


def test_a_hybrid_server_embeds_an_index_before_it_serves_it(repo):
    repo.write("travel.md", page("Travel", "Car", "Train"))
    api.update(repo.root)
    with FakeEmbedder() as embedder, HttpServer(repo.root, "--mode", "hybrid", *embedder.flags) as server:
        embedder.take()
        assert titles(server.ask("search", query="automobile"))[0] == "Travel > Car"
        assert embedder.texts() == ["automobile"]
        embedder.respond = lambda request: error(400, "no")
        repo.write("travel.md", page("Travel", "Doctor"))
        api.update(repo.root)
        wait_for(lambda: server.health() == "stale")
        embedder.respond = lambda request: None
        assert titles(server.ask("search", query="automobile"))[0] == "Travel > Car"
        repo.write("travel.md", page("Travel", "Boat", "Doctor"))
        repo.write("mdkc.toml", 'embedding_document_prefix = "new:"\n')  # settings wait for a restart
        api.update(repo.root)
        wait_for(lambda: server.health() == "ok")
        assert titles(server.ask("search", query="physician"))[0] == "Travel > Doctor"
        assert not any(text.startswith("new:") for text in embedder.texts())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--http 0", "no index here"),
        ("--http 0 docs=missing.jsonl", "docs: missing.jsonl: no index here"),
        ("--public", "need --http"),
        ("ftp://me:hunter2@127.0.0.1/index.jsonl", "NAME=SOURCE"),
        ("http://me:hunter2@127.0.0.1:9/", "127.0.0.1: the download failed"),
        ("a=. a=.", "two indexes"),
        ("a=nowhere", "no folder"),
    ],
)
def test_a_server_that_cannot_start_says_why(repo, arguments, message):
    said = repo.run("mcp", *arguments.split(), code=2, timeout=120).stderr
    assert message in said
    assert "hunter2" not in said
