import re
from pathlib import Path

import pytest

from mdkc_action import api
from tests.repository import page

MANUAL = (Path(__file__).parents[1] / "docs/reference/python.md").read_text()


@pytest.fixture
def garden(repo, monkeypatch):
    repo.write("docs/garden.md", page("Garden", "Soil", "Roses"))
    repo.write("shed.md", page("Shed", "Tools"))
    monkeypatch.chdir(repo.root)
    return repo


def example(containing):
    """Run the manual's example, and return its variables."""
    [code] = [code for code in re.findall(r"```python\n(.*?)```", MANUAL, re.S) if containing in code]
    exec(code, variables := {})
    return variables


def test_a_string_gets_the_records_that_its_file_would(garden):
    garden.run(env={"MDKC_MAX_CHARS": "120"})
    assert api.chunk(garden.read("docs/garden.md"), "docs/garden.md", max_chars=120) == garden.records()[:2]
    assert api.chunk("") == []


def test_update_read_and_search_agree_with_the_command(garden, tmp_path):
    assert api.update().changed == ["docs/garden.md", "shed.md"]
    garden.run("--check")
    assert list(api.read_index(garden.root / "docs")) == garden.records()
    assert [hit.record for hit in api.search("rose")] == garden.records()[1:2]
    api.update(index=tmp_path / "one.jsonl")
    assert list(api.read_index(tmp_path, index=tmp_path / "one.jsonl")) == garden.records()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.read_index(), "no index here"),
        (lambda: api.chunk("text", max_char=10), "Did you mean max_chars"),
        (lambda: api.chunk("text\0"), "NUL"),
        (lambda: api.chunk("text\ud800"), "not UTF-8"),
        (lambda: api.update(max_chars=1), "greater than or equal to 50"),
        (lambda: api.search("roses", mode="dense"), "should be lexical or hybrid"),
        (lambda: api.search("roses", k=0), "1 or more"),
    ],
)
def test_expected_failures_are_one_kind_of_error(garden, call, message):
    with pytest.raises(api.MdkcError, match=message):
        list(call())


def test_the_first_example_runs(garden, capsys):
    example("api.chunk")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Roses 1"
    assert lines[2].startswith("docs/garden.md All about Roses")


def test_the_langchain_recipe_fills_a_store(garden):
    pytest.importorskip("langchain_core", reason="needs the test-recipes extra")
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    api.update()
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=32))
    store.add_documents(example("langchain")["documents"])
    wanted = garden.records()[1]
    [found] = store.similarity_search(wanted["embed_text"], k=1)
    assert (found.id, found.metadata["section_title"]) == (wanted["chunk_id"], "Garden > Roses")


def test_the_llamaindex_recipe_fills_an_index(garden):
    core = pytest.importorskip("llama_index.core", reason="needs the test-recipes extra")
    api.update()
    nodes = example("llama_index")["nodes"]
    assert [node.get_content(core.schema.MetadataMode.EMBED) for node in nodes] == [
        record["embed_text"] for record in garden.records()
    ]
    index = core.VectorStoreIndex(nodes, embed_model=core.MockEmbedding(8), transformations=[lambda nodes: nodes])
    found = index.as_retriever(similarity_top_k=9).retrieve("roses")
    assert {one.id_ for one in found} == {record["chunk_id"] for record in garden.records()}


def test_the_duckdb_recipe_reads_the_files(garden):
    pytest.importorskip("duckdb", reason="needs the test-recipes extra")
    api.update()
    assert [row[:2] for row in example("duckdb")["largest"]] == [("docs/garden.md", 2), ("shed.md", 1)]
