"""The manual's recipes, run with the frameworks' own classes against each real store."""

import re
import uuid
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import orjson
import pytest

from mdkc_action import api
from tests.repository import FILLER
from tests.sinks.conftest import Qdrant

MANUAL = (Path(__file__).parents[2] / "docs/guides/stores.md").read_text()
TEXT = f"# Pruning\n\nWhen do I prune roses? Prune roses in March. {FILLER}"
SHOWN = f"title: Pruning\nurl: https://example.com/pruning/#pruning\n\n{TEXT}"


def recipe(*marks):
    blocks = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    return "\n".join(next(block for block in blocks if mark in block) for mark in marks)


@pytest.fixture
def run_recipe(garden, store, embedder, sync, monkeypatch):
    """Another namespace has the same page, at another address."""
    garden.write("pruning.md", f"---\ntags: [private]\n---\n{TEXT}\n")
    embedder.size = 384
    for namespace, host in (("other", "other.example"), ("acme/docs", "example.com")):
        garden.write("mkdocs.yml", f"site_name: G\ndocs_dir: .\nsite_url: https://{host}/\n")
        sync(store.url.replace("postgresql:", "postgresql+psycopg:"), namespace=namespace)
    monkeypatch.chdir(garden.root)
    monkeypatch.setenv("DATABASE_URL", store.url.replace("postgresql:", "postgresql+psycopg:"))
    for name, value in embedder.settings.items():
        monkeypatch.setenv(f"MDKC_{name.upper()}", value)
    variables = {}

    def run(code):
        folder = repr(store.url.removeprefix("qdrant:"))
        exec(code.replace('QdrantClient(os.environ["QDRANT_URL"])', f"QdrantClient(path={folder})"), variables)
        return variables

    yield run
    if "client" in variables:
        variables["client"].close()


def test_langchain_gets_the_text_with_its_title_and_link(store, run_recipe):
    module = "langchain_qdrant" if isinstance(store, Qdrant) else "langchain_postgres"
    pytest.importorskip(module, reason="needs the test-recipes extra")
    documents = run_recipe(recipe("class DocsEmbeddings(", f"from {module}"))["documents"]
    assert documents[0].page_content == SHOWN
    assert SHOWN.startswith("title: {title}\nurl: {url}\n\n".format(**documents[0].metadata))
    assert len(documents) == 4
    assert not re.search("other.example|private|embed_text", repr(documents))


def test_llamaindex_gets_the_text_with_its_title_and_link(store, run_recipe):
    module = "llama_index.vector_stores." + ("qdrant" if isinstance(store, Qdrant) else "postgres")
    pytest.importorskip(module, reason="needs the test-recipes extra")
    nodes = run_recipe(recipe(f"from {module}", "class DocsEmbedding("))["nodes"]
    assert sorted(nodes[0].node.get_content("llm").split("\n")) == sorted(SHOWN.split("\n"))
    assert nodes[0].node_id == next(one["chunk_id"] for one in api.read_index() if one["path"] == "pruning.md")
    assert len(nodes) == 2
    assert "other.example" not in repr(nodes)


def test_a_query_is_embedded_as_the_rows_were(garden, qdrant, embedder, sync):
    garden.write("mdkc.toml", 'embedding_query_prefix = "query:"\nembedding_document_prefix = "passage:"\n')
    sync(qdrant)
    record, vector = next(iter(qdrant.rows("garden").values()))
    ours = api.open_embedder(garden.root, **embedder.settings)
    embedder.take()
    assert ours.embed_documents([record["embed_text"]]) == [pytest.approx(vector, abs=1e-6)]
    assert sum(number**2 for number in ours.embed_query("roses")) == pytest.approx(1)
    assert embedder.texts() == ["query: roses"]


def test_points_in_the_first_layout_gain_their_keys_and_keep_their_vectors(garden, qdrant, embedder, sync):
    api.update(garden.root)
    models, vector = qdrant.module.models, [1.0] + [0.0] * 127
    with closing(qdrant.module.QdrantClient(path=str(qdrant.folder))) as client:
        client.create_collection("mdkc_chunks", models.VectorParams(size=128, distance=models.Distance.COSINE))
        for record in api.read_index(garden.root):
            name = uuid.UUID(bytes=sha256(orjson.dumps(("garden", record["chunk_id"]))).digest()[:16])
            digest = sha256(orjson.dumps(record)).hexdigest()[:32]
            payload = {**record, "namespace": "garden", "embedding_model": "fake", "record_hash": digest}
            client.upsert("mdkc_chunks", [models.PointStruct(id=str(name), vector=vector, payload=payload)])
    assert sync(qdrant)["updated"] == 12
    assert embedder.texts() == []
    assert [held for _, held in qdrant.rows("garden").values()] == [vector] * 12


def test_a_table_with_no_view_gains_one_although_no_row_changes(postgres, sync):
    sync(postgres)
    postgres.execute("DROP VIEW data_mdkc_chunks")
    assert sync(postgres)["unchanged"] == 12
    assert postgres.execute("SELECT count(*) FROM data_mdkc_chunks") == [(12,)]


def test_somebodys_own_table_keeps_the_views_name(postgres, sync, caplog):
    postgres.execute("CREATE TABLE data_mdkc_chunks (name text); INSERT INTO data_mdkc_chunks VALUES ('fern')")
    assert sync(postgres)["upserted"] == 12
    assert "another --collection" in caplog.text
    assert postgres.execute("SELECT * FROM data_mdkc_chunks") == [("fern",)]


def test_the_view_uses_the_tables_vector_index(postgres, sync):
    sync(postgres)
    postgres.execute("CREATE INDEX nearest ON mdkc_chunks USING hnsw (embedding vector_cosine_ops)")
    postgres.execute(f"ALTER DATABASE {postgres.url.rpartition('/')[2]} SET enable_sort = off")
    query = f"EXPLAIN SELECT content, metadata_ FROM data_mdkc_chunks ORDER BY embedding <=> '{[1] * 128}' LIMIT 3"
    assert "Index Scan using nearest" in repr(postgres.execute(query))
