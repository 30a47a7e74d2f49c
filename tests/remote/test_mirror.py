"""An index at a URL: how it is found, kept, revalidated and dropped, and what is refused."""

import gzip
import json
import os
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import httpx2
import pytest

from mdkc_action import api
from mdkc_action.remote import download, mirror, unpacking
from mdkc_action.remote.addresses import INDEX_FILE
from tests.loopback import LoopbackServer
from tests.repository import Repo, page
from tests.static_host import StaticHost


@pytest.fixture
def publish(repo, host):
    def publish(*sections):
        repo.write("mkdocs.yml", "site_name: Garden\n")
        repo.write("mdkc.toml", f'site_url = "{host.url}"')
        repo.write("docs/index.md", page("Welcome", "Start"))
        repo.write("docs/roses.md", page("Roses", *sections))
        repo.run()
        repo.run("publish", str(host.folder))
        return gzip.decompress((host.folder / INDEX_FILE).read_bytes())

    return publish


@pytest.fixture
def reader(tmp_path):
    """A folder with no clone in it."""
    (tmp_path / "reader").mkdir()
    return Repo(tmp_path / "reader")


def found(reader, url, query="roses"):
    return [hit.record["section_path"][-1] for hit in api.search(query, reader.root, index=url)]


def cached_bytes():
    return b"".join(file.read_bytes() for file in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if file.is_file())


def test_every_command_that_reads_takes_a_url(publish, host, reader):
    data = publish("Soil")
    url = ("--index", host.url)
    assert f"{host.url}roses/#soil" in reader.run("search", "soil", *url).stdout
    assert "All about Soil" in reader.run("show", "roses/index.md", env={"MDKC_INDEX": host.url}).stdout
    assert reader.run("export", *url).stdout == data.decode()
    assert reader.run("diff", host.url + "llms.txt", str(host.folder / INDEX_FILE)).stdout == ""
    assert "2 documents" in reader.run("diff", os.devnull, "--stat", *url).stdout
    assert len(list(api.read_index(reader.root, index=host.url + INDEX_FILE))) == 2
    assert list(reader.root.iterdir()) == []


def test_eval_and_sync_take_a_url(publish, host, reader):
    pytest.importorskip("toktok", reason="needs the eval extra")
    pytest.importorskip("qdrant_client", reason="needs the qdrant extra")
    publish("Soil")
    reader.write("q.jsonl", json.dumps({"question": "soil", "gold": f"{host.url}roses/#soil"}), add=False)
    reader.run("eval", "q.jsonl", "--index", host.url, "--baseline", host.url, "--fail-under", "100")
    synced = reader.run("sync", "qdrant:store", "--namespace", "a", "--dry-run", "--json", "--index", host.url)
    assert 2 in json.loads(synced.stdout).values()


def test_no_settings_file_can_name_a_url_and_no_run_writes_to_one(repo, host):
    assert "only for commands that read" in repo.run("--index", host.url, code=2).stderr
    repo.write("mdkc.toml", f'index = "{host.url}"')
    assert "only --index or MDKC_INDEX" in repo.run("search", "roses", code=2).stderr
    assert host.asked == []


def test_the_copy_is_revalidated_serves_offline_and_goes_with_a_404(publish, host, reader, caplog):
    publish("Soil")
    assert found(reader, host.url) == ["Soil"]
    publish("Secretword")  # perhaps within the same second
    assert found(reader, host.url) == ["Secretword"]
    host.answers[f"/{INDEX_FILE}"] = 503, {}
    assert found(reader, host.url + "llms.txt") == ["Secretword"]
    assert "answered 503" in caplog.text and "The copy from before" in caplog.text
    assert b"Secretword" in cached_bytes()

    host.answers = {f"/{INDEX_FILE}": (410, {}), "/llms.txt": (503, {})}
    with pytest.raises(api.MdkcError, match="503"):
        found(reader, host.url)
    assert b"ecretword" not in cached_bytes()


def test_the_copy_serves_when_the_host_is_gone(publish, host, reader):
    publish("Soil")
    with StaticHost(host.folder) as other:
        assert found(reader, other.url) == ["Soil"]
    assert "The copy from before is used" in reader.run("search", "soil", "--index", other.url).stderr


def test_an_index_that_has_not_changed_is_not_sent_again(publish, host, reader):
    publish("Soil")
    an_hour_ago = (time.time() - 3600,) * 2
    os.utime(host.folder / INDEX_FILE, an_hour_ago)
    assert found(reader, host.url) == ["Soil"]
    publish("Water")
    os.utime(host.folder / INDEX_FILE, an_hour_ago)  # so the host answers 304
    assert found(reader, host.url) == ["Soil"]
    assert host.asked == [f"/{INDEX_FILE}"] * 2


def test_a_listing_leads_to_the_index_only_on_its_own_origin(publish, host, reader, tmp_path):
    publish("Soil")
    (host.folder / "fr").mkdir()
    (host.folder / "fr/llms.txt").write_text(f"# Jardin\n\n[Index](../{INDEX_FILE})")
    assert found(reader, host.url + "fr/llms.txt") == ["Soil"]
    with StaticHost(tmp_path / "other") as other:
        (other.folder / "llms.txt").write_text(f"See {host.url}{INDEX_FILE} and [all]({host.url}llms-full.txt).")
        host.asked.clear()
        with pytest.raises(api.MdkcError, match="found no index"):
            found(reader, other.url)
    assert host.asked == []


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-50], "cut short"),
        (lambda data: b"".join(data.splitlines(True)[:-1]), "not whole"),
        (lambda data: data + data, "not whole"),
        (lambda data: data.replace(b'"path":"roses', b'"path":"../roses'), "not that of a document"),
        (lambda data: data.replace(b'"keywords":[', b'"keywords":[1,'), "no index"),
        (lambda data: gzip.compress(data)[:-9], "cut short"),
        (lambda data: b"<html>Sign in</html>", "no index"),
        (lambda data: b"", "nothing to search"),
    ],
)
def test_a_spoilt_index_never_replaces_the_copy(publish, host, reader, caplog, spoil, cause):
    data, url = publish("Soil", "Water"), host.url.replace("//", "//me:hunter2@") + "index.jsonl?key=hunter2"
    (host.folder / "index.jsonl").write_bytes(data)
    assert len(found(reader, url)) == 2
    (host.folder / "index.jsonl").write_bytes(spoil(data))
    assert len(found(reader, url)) == 2
    assert cause in caplog.text
    assert "hunter2" not in caplog.text and b"hunter2" not in cached_bytes()


def test_no_hash_or_link_is_taken_on_trust(publish, host, reader):
    records = [json.loads(line) for line in publish("Soil").splitlines()]
    forged = (json.dumps(record | {"content_hash": "0" * 32, "url": "javascript:x"}) for record in records)
    (host.folder / "index.jsonl").write_text("\n".join(forged))
    taken = [(one["content_hash"], one["url"]) for one in api.read_index(reader.root, index=host.url + "index.jsonl")]
    assert taken == [(record["content_hash"], None) for record in records]


@pytest.mark.parametrize("ending", ["a length", "gzip", "none"])
def test_a_download_that_is_cut_between_two_pages_is_not_taken_for_whole(publish, reader, ending):
    data = publish("Soil")
    first_page = data.splitlines(True)[0]

    class Cutting(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200)
            if ending != "none":
                self.send_header(
                    *("Content-Length", len(data)) if ending == "a length" else ("Content-Encoding", "gzip")
                )
            self.end_headers()
            self.wfile.write(gzip.compress(first_page)[:-8] if ending == "gzip" else first_page)

    with (
        LoopbackServer(Cutting) as server,
        pytest.raises(api.MdkcError, match=r"failed|cut short|where its answer ends"),
    ):
        found(reader, f"http://127.0.0.1:{server.server_port}/index.jsonl", "start")


def test_the_limits_on_size_hold_after_decompression(host, reader, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 100_000)
    monkeypatch.setattr(mirror, "_MAX_FULL_TEXT", 100_000)
    for name in ("big.gz", "llms-full.txt"):
        (host.folder / name).write_bytes(gzip.compress(gzip.compress(b" " * 3_000_000)))
        with pytest.raises(api.MdkcError, match="over the limit of 100,000 bytes"):
            found(reader, host.url + name)
    assert cached_bytes() == b""


def test_a_public_address_cannot_redirect_to_a_private_one(host, reader, monkeypatch):
    """Both are this test's own server. Under the name localhost it is taken to be public."""
    judge = download._which_are_private
    monkeypatch.setattr(download, "_which_are_private", lambda name: [False] if name == "localhost" else judge(name))
    host.answers["/a.gz"] = 302, {"Location": host.url + "b"}
    with pytest.raises(api.MdkcError, match="private address"):
        found(reader, host.url.replace("127.0.0.1", "localhost") + "a.gz")
    assert host.asked == ["/a.gz"]


def test_https_cannot_redirect_to_http(reader, monkeypatch):
    asked = []

    def redirect(_, request):
        asked.append(request.url.scheme)
        return httpx2.Response(302, headers={"Location": "http://127.0.0.1:9/"})

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", redirect)
    with pytest.raises(api.MdkcError, match="from https to http"):
        found(reader, "https://127.0.0.1:9/")
    assert asked == ["https"]
