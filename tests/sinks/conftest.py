"""Each real store, read back through its own client."""

import json
import os
import shutil
import uuid
from contextlib import closing

import pytest
from typer.testing import CliRunner

from mdkc_action import api
from mdkc_action.cli.app import make_app
from tests.fake_embedder import FakeEmbedder
from tests.repository import page


class Qdrant:
    def __init__(self, folder):
        self.module = pytest.importorskip("qdrant_client", reason="needs the qdrant extra")
        self.folder, self.url = folder, f"qdrant:{folder}"

    def exists(self):
        return self.folder.exists()

    def client(self):
        return closing(self.module.QdrantClient(path=str(self.folder)))

    def rows(self, namespace):
        """Each chunk id's record and vector."""
        with self.client() as client:
            points, _ = client.scroll("mdkc_chunks", limit=100_000, with_vectors=True)
        own = [point for point in points if point.payload.pop("namespace", None) == namespace]
        for point in own:
            for key in ("embedding_model", "record_hash", "page_content", "citation", "_node_type", "_node_content"):
                del point.payload[key]
        assert len({point.payload["chunk_id"] for point in own}) == len(own)
        return {point.payload["chunk_id"]: (point.payload, point.vector) for point in own}


class Postgres:
    def __init__(self, url):
        self.url = url

    def execute(self, query, values=None):
        import psycopg

        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(query, values)
            return cursor.fetchall() if cursor.description else None

    def exists(self):
        return self.execute("SELECT to_regclass('mdkc_chunks')") != [(None,)]

    def rows(self, namespace):
        query = "SELECT chunk_id, record, embedding::real[] FROM mdkc_chunks WHERE namespace = %s"
        return {chunk_id: (record, vector) for chunk_id, record, vector in self.execute(query, (namespace,))}


@pytest.fixture
def qdrant(tmp_path):
    return Qdrant(tmp_path / "qdrant")


@pytest.fixture
def postgres():
    """A new database, which does not have the extension yet."""
    pytest.importorskip("psycopg", reason="needs the postgres extra")
    if not (url := os.environ.get("MDKC_TEST_POSTGRES")):
        pytest.skip("set MDKC_TEST_POSTGRES to the URL that .ci/postgres prints")
    server, name = Postgres(url), f"test_{uuid.uuid4().hex}"
    server.execute(f"CREATE DATABASE {name}")
    yield Postgres(f"{url.rpartition('/')[0]}/{name}")
    server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["qdrant", "postgres"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def embedder():
    with FakeEmbedder() as server:
        yield server


@pytest.fixture
def garden(repo):
    for name in ("Roses", "Tulips", "Herbs", "Trees"):
        repo.write(f"{name.lower()}.md", page(name, "Soil", "Water", "Light"))
    return repo


@pytest.fixture
def sync(garden, embedder):
    """Index, then sync in this process: the clients take seconds to import. Like CI, it starts with no cache."""

    def run(store, *flags, namespace="garden"):
        shutil.rmtree(garden.root / ".git/mdkc", ignore_errors=True)
        api.update(garden.root)
        url = getattr(store, "url", store)
        arguments = ["sync", url, "-C", str(garden.root), "--namespace", namespace, "--json", *embedder.flags, *flags]
        result = CliRunner().invoke(make_app(arguments), arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run
