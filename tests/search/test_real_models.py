"""The default models, which are downloaded on first use."""

import os
from importlib.util import find_spec

import pytest

from mdkc_action import api

pytestmark = pytest.mark.skipif(not os.environ.get("MDKC_TEST_MODELS"), reason="set MDKC_TEST_MODELS=1 to download")
semantic = pytest.mark.skipif(not find_spec("fastembed"), reason="needs the semantic extra")
rerank = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the rerank extra")


@semantic
def test_the_local_model_finds_meaning_without_torch(repo):
    repo.write("cars.md", "# Motoring\n\nChange the oil and check the tyres of your car twice a year.\n")
    repo.write("soup.md", "# Cooking\n\nSimmer the leeks and potatoes for twenty minutes.\n")
    repo.run()
    result = repo.run("search", "vehicle maintenance", "--mode", "hybrid")
    assert result.stdout.startswith("1.  cars.md:1")
    code = "import sys; from mdkc_action import api; api.search('a', mode='hybrid'); print('torch' in sys.modules)"
    assert repo.shell("python", "-c", code).stdout == "False\n"


@semantic
def test_a_folder_can_hold_the_model(docs):
    from huggingface_hub import hf_hub_download

    docs.add(cars="Change the oil of your car.")
    by_name = docs.search("vehicle maintenance", mode="hybrid")
    folder = os.path.dirname(hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json", local_files_only=True))
    assert docs.search("vehicle maintenance", mode="hybrid", embedding_model=folder) == by_name
    with pytest.raises(api.MdkcError, match=r"embedding_model: cannot load \.mdkc .*no tokenizer"):
        docs.search("vehicle", mode="hybrid", embedding_model=".mdkc")


@rerank
def test_the_reranker_lifts_the_chunk_that_answers(docs):
    docs.add(
        answer="Berlin has a population of 3.6 million people.",
        noise="People ask: do people live well? Live music, Berlin posters and live shows please many people.",
        third="A bus runs to Berlin.",
    )
    query = "How many people live in Berlin?"
    assert docs.paths(query) == ["noise", "answer", "third"]
    before, after = docs.search(query), docs.search(query, rerank=True)
    assert after[0].record == before[1].record
