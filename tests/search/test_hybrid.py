import pytest

from mdkc_action import api
from mdkc_action.search.fusion import fuse_ranks, fuse_reranked, fuse_scores, share_of_words
from tests.fake_model import error
from tests.repository import page


@pytest.mark.parametrize("fusion", ["scores", "ranks"])
def test_hybrid_finds_a_synonym(docs, embedder, fusion):
    docs.add(cars="Wash the car. Park the car.", health="See a doctor.")
    assert docs.paths("automobile") == []
    assert docs.paths("automobile", mode="hybrid", fusion=fusion, **embedder.settings)[0] == "cars"


def test_lexical_search_calls_nothing(docs, embedder):
    assert docs.paths("number3", **embedder.settings) == ["other3"]
    assert embedder.texts() == []


def test_each_text_is_embedded_once(docs, embedder):
    def embedded_by_a_search():
        docs.search("query", mode="hybrid", **embedder.settings)
        return sorted(set(embedder.texts()) - {"query"})

    docs.write("a.md", page("Garden", "Soil", "Roses"))
    texts = [record["embed_text"] for record in api.read_index(docs.root)]
    assert embedded_by_a_search() == sorted([*texts, "Guide", "Soil", "Roses"])
    assert embedded_by_a_search() == []
    (docs.root / "a.md").unlink()
    docs.write("moved.md", page("Garden", "Soil", "Roses") + "\nA new line.\n")
    [text] = embedded_by_a_search()
    assert text.endswith("A new line.")


def test_another_model_or_prefix_shares_no_vectors(docs, embedder):
    docs.search("trays", mode="hybrid", **embedder.settings)
    first = embedder.texts()
    docs.search("trays", mode="hybrid", **embedder.settings | {"embedding_model": "other"})
    assert embedder.texts() == first
    prefixes = {"embedding_query_prefix": "query: ", "embedding_document_prefix": "passage:"}
    docs.search("trays", mode="hybrid", **embedder.settings, **prefixes)
    assert embedder.texts() == ["query: trays", *(f"passage: {text}" for text in first[1:])]


def test_a_model_that_changes_under_its_name_is_noticed(docs, embedder):
    docs.search("trays", mode="hybrid", **embedder.settings)
    embedder.size = 64
    with pytest.raises(api.MdkcError, match="64 and of 128 dimensions"):
        docs.search("trays", mode="hybrid", **embedder.settings)


@pytest.mark.parametrize(
    "too_long",
    [
        error(400, "This model's maximum context length is 512 tokens"),
        error(400, "Invalid 'input': maximum input length is 8192 tokens"),
        error(500, "input is too large to process. increase the physical batch size"),
        error(422, "Words that no server has used yet"),
    ],
)
def test_a_text_too_long_for_the_model_loses_its_tail(docs, embedder, too_long):
    docs.add(cars="Wash the car. " * 80)
    embedder.respond = lambda request: too_long if max(map(len, request["input"])) > 600 else None
    assert docs.paths("automobile", mode="hybrid", **embedder.settings)[0] == "cars"


def test_a_fault_that_passes_costs_no_text_its_tail(docs, embedder):
    docs.add(cars="Wash the car. " * 80 + "Tail.")
    embedder.respond = lambda request: error(500, "oops") if len(embedder.requests) in (2, 3) else None
    docs.search("automobile", mode="hybrid", **embedder.settings)
    assert all("Tail." in text for text in embedder.texts() if "Wash" in text)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(401, "Incorrect API key provided: sk-secret-key"), "refused the key .*MDKC_API_KEY"),
        (error(404, "model not found"), "no model 'fake' there.*embedding_model"),
        (error(400, "bad request by sk-secret-key"), r"bad request by \*\*\*"),
        ((200, b"<html>", {"content_type": "text/html"}), "did not answer with a vector"),
        ((200, {"data": [{"index": 0, "embedding": [None]}]}), "did not answer with a vector"),
        ((200, {"data": []}), "did not answer with a vector"),
    ],
)
def test_a_failing_server_is_explained(docs, embedder, monkeypatch, reply, message):
    monkeypatch.setenv("MDKC_API_KEY", "sk-secret-key")
    embedder.respond = lambda request: reply
    with pytest.raises(api.MdkcError, match=message) as caught:
        docs.search("trays", mode="hybrid", **embedder.settings)
    assert "secret" not in str(caught.value)


def test_an_endpoint_named_only_in_the_settings_file_gets_no_key(docs, embedder, monkeypatch):
    monkeypatch.setenv("MDKC_API_KEY", "sk-secret-key")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-too")
    (docs.root / "mdkc.toml").write_text(f'embedding_base_url = "{embedder.url}"\n')
    assert docs.search("trays", mode="hybrid")
    assert "secret" not in str(embedder.headers)


def test_fusing_by_scores_keeps_how_far_ahead_a_chunk_is():
    lexical, dense = {1: 9.0, 2: 1.1, 3: 1.0}, {2: 0.51, 1: 0.50, 3: 0.1}
    by_ranks, by_scores = fuse_ranks([list(lexical), list(dense)]), fuse_scores(lexical, dense, {}, 0.4)
    assert by_ranks[1] == by_ranks[2]
    assert by_scores[1] > by_scores[2] > by_scores[3]
    assert fuse_scores({row: 100 * score for row, score in lexical.items()}, dense, {}, 0.4) == pytest.approx(by_scores)


def test_the_longer_a_query_the_more_its_words_count():
    lexical, dense = {1: 9.0, 2: 1.0}, {1: 0.1, 2: 0.9}
    short, long = (fuse_scores(lexical, dense, dense, share_of_words(words)) for words in (3, 20))
    assert short[2] > short[1] and long[1] > long[2]


def test_voyages_embeddings_work(docs, embedder):
    refusal = 400, {"detail": "Value 'float' supplied for argument 'encoding_format' is not valid."}
    embedder.respond = lambda request: refusal if request.get("encoding_format") == "float" else None
    assert docs.add(cars="Wash the car, the car.").paths("automobile", mode="hybrid", **embedder.settings)[0] == "cars"


def test_reranked_chunks_stay_above_the_rest():
    fused = fuse_reranked({1: 5.0, 2: 4.9, 3: 4.0, 4: 3.9}, {1: -9.0, 2: 8.0, 3: -9.0}, {})
    assert sorted(fused, key=fused.get, reverse=True) == [2, 1, 3, 4]
