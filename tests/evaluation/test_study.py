"""Each of the study's controls has the property that defines it."""

import json
import random
import re
from collections import Counter

import pytest

pytest.importorskip("toktok", reason="needs the eval extra")
pytest.importorskip("rank_bm25", reason="needs the test-recipes extra")

import numpy

from benchmarks.study import arms
from benchmarks.study.__main__ import main
from benchmarks.study.chunks import placebo_paths
from benchmarks.study.corpus import Case, read_corpus
from benchmarks.study.enrichment import key_reuse
from benchmarks.study.late import PooledTokens, Tokens
from benchmarks.study.model import Model
from benchmarks.study.reader import answer_scores, token_f1
from benchmarks.study.retrieval import Vectors, expand_by_section, in_two_stages, rank
from benchmarks.study.tables import contrasts, score_columns, verdict
from mdkc_action.evaluation.controls import bare_records
from mdkc_action.evaluation.gold import GoldPassage
from mdkc_action.evaluation.metrics import cut
from mdkc_action.search.vectors import Embeddings
from mdkc_action.workspace import open_workspace
from tests.fake_embedder import FakeEmbedder, vector_of
from tests.fake_model import completion, error, fields_for, prompt_of

# Each section's subject is its key. The first and third share one, and the last two are most alike.
SECTIONS = {"One": "clay", "Two": "seeds", "Three": "clay", "Four": "rain", "Five": "rain wind"}


def text_about(subject):
    return f"On {subject}: " + f"{subject} " * 40


def read_words(text):
    """A model whose vector for a word has some of all that it read with it."""
    words = list(re.finditer(r"\w+", text))
    vectors = numpy.array([vector_of(word[0]) for word in words])
    return Tokens(numpy.array([word.end() for word in words]), vectors + vectors.mean(axis=0) / 2)


@pytest.fixture
def embedder():
    with FakeEmbedder() as server:
        yield server


@pytest.fixture
def docs(tmp_path, model):
    def respond(request):
        subject = re.findall(r"On ([\w ]+):", prompt_of(request))[-1]
        return completion(json.dumps(fields_for(request) | {"key": subject, "context": "Placed.", "answer": "Clay."}))

    model.respond = respond
    (docs := tmp_path / "docs").mkdir()
    sections = "".join(f"## {heading}\n\n{text_about(subject)}\n\n" for heading, subject in SECTIONS.items())
    (docs / "a.md").write_text(f"# Pots\n\n{sections}")
    (docs / "b.md").write_text(f"# Soil\n\n{text_about('clay')}")
    questions = [{"question": "Is it clay?", "gold": path, "answers": ["No", "red clay"]} for path in ("a.md", "b.md")]
    (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, questions)))
    return docs


@pytest.fixture
def workspace(docs, model, embedder):
    return open_workspace(docs, {"model": "fake", "base_url": model.url, **embedder.settings})


@pytest.fixture
def vectors(workspace):
    embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
    yield Vectors(embeddings)
    embeddings.close()


@pytest.fixture
def study_model(workspace):
    model = Model(workspace.settings, workspace.state_dir)
    yield model
    model.close()


@pytest.fixture
def build(workspace, vectors, study_model):
    corpus = read_corpus(workspace, workspace.root.parent / "questions.jsonl")
    builder = arms.Builder(workspace, corpus.documents, vectors, study_model)
    return lambda name: arms.variants_of(arms.ARMS[name], builder)


def headings(records):
    return [re.findall(r"## (\w+)", record["text"]) for record in records if record["path"] == "a.md"]


def test_median_windows_have_the_sections_middle_length_and_do_not_overlap(build, docs):
    [sections], [windows] = build("no-prefix"), build("median-windows")
    middle = sorted(cut(record["text"], 1)[1] for record in sections)[2]
    texts = [record["text"] for record in windows if record["path"] == "a.md"]
    assert {cut(text, 1)[1] for text in texts[:-1]} == {middle}
    assert "".join(texts) == (docs / "a.md").read_text()


@pytest.mark.parametrize("seed", range(5))
def test_placebo_paths_are_the_real_ones_each_in_another_document(seed):
    sizes = {f"{number}.md": random.Random(seed * 9 + number).randint(3, 6) for number in range(4)}
    pieces = {path: [("Text", (path, str(number))) for number in range(size)] for path, size in sizes.items()}
    records = [record for path, own in pieces.items() for record in bare_records(path, own)]
    placebo = placebo_paths(records)
    assert not any(record["embed_text"].startswith(record["path"]) for record in placebo)
    assert Counter(record["embed_text"] for record in placebo) == Counter(record["embed_text"] for record in records)


def test_merge_controls_join_neighbours_as_often_as_keys_do(build):
    assert headings(*build("merged")) == [["One", "Three"], ["Two"], ["Four"], ["Five"]]
    assert headings(*build("similar-merges")) == [["One"], ["Two"], ["Three"], ["Four", "Five"]]
    seeds = build("random-merges")
    for merged in map(headings, seeds):
        assert len(merged) == 4
        assert [heading for chunk in merged for heading in chunk] == list(SECTIONS)
    assert len(seeds) == 5
    assert len({str(headings(records)) for records in seeds}) > 1
    assert build("similar-merges")[0][3]["embed_text"].count("Summary") == 2


def test_merge_controls_keep_to_the_largest_size(docs, request):
    (docs / "mdkc.toml").write_text("max_merged_chars = 600")
    build = request.getfixturevalue("build")
    assert headings(*build("similar-merges"))[-1] == ["Five"]
    assert len(headings(*build("similar-merges"))) == 4


def test_each_field_has_a_call_that_sees_the_previous_summary_and_no_keys(build, model):
    [records] = build("per-field")
    requests = model.take()
    asked = Counter(tuple(one["response_format"]["json_schema"]["schema"]["required"]) for one in requests)
    assert asked == {("title",): 6, ("summary",): 6, ("keywords",): 6, ("need", "questions"): 6}
    assert sum("summary:" in one["messages"][0]["content"] for one in requests) == 6
    second = [prompt for prompt in map(prompt_of, requests) if "On seeds" in prompt]
    assert [records[0]["summary"] in prompt and "Earlier keys" not in prompt for prompt in second] == [True] * 4
    assert records[0]["embed_text"] == build("enriched")[0][0]["embed_text"]


def test_each_paid_arm_indexes_what_it_names(build, model):
    [contextual] = build("contextual")
    assert len(model.take()) == 6
    assert contextual[0]["embed_text"] == f"Placed.\n\n{contextual[0]['text']}"
    build("no-rolling-keys")
    assert not any("Earlier keys" in prompt_of(request) for request in model.take())
    [enriched], [keyed] = build("enriched"), build("keys-indexed")
    assert any("Earlier keys" in prompt_of(request) for request in model.take())
    assert keyed[0]["embed_text"] == f"clay, Garden\n{enriched[0]['embed_text']}"
    assert key_reuse(enriched) == pytest.approx(1 / 6)  # the other document's "clay" is its first


def ranked(pieces, query, vectors, reorder=None):
    records = bare_records("a.md", pieces) + bare_records("b.md", [(query, ())])
    rankings = rank(records, [Case(query, "a.md", [], [])], vectors, reorder)
    return {retriever: [record["text"] for record in ranking] for retriever, [ranking] in rankings.items()}


def test_hybrid_fuses_the_ranks_of_words_and_meaning_within_the_scope(vectors):
    texts = ["automobile and many more words than others", "car", "automobile car cart", "rain", "wind", "snow"]
    found = ranked([(text, ()) for text in texts], "automobile", vectors)
    assert found["bm25"][:3] == [texts[2], texts[0], texts[1]]
    assert found["dense"][:3] == [texts[1], texts[2], texts[0]]
    assert found["hybrid"][:3] == [texts[2], texts[1], texts[0]]


def test_two_stages_lose_a_good_chunk_in_a_poor_section(vectors):
    poor = [(text, ("T", "Poor", str(number))) for number, text in enumerate(["clay clay", *["rain"] * 9])]
    pieces = poor + [(f"clay {name}", ("T", name)) for name in ("red", "grey", "blue")]
    assert ranked(pieces, "clay", vectors)["dense"][0] == "clay clay"
    assert set(ranked(pieces, "clay", vectors, in_two_stages)["dense"]) == {"clay red", "clay grey", "clay blue"}


def test_expansion_follows_a_result_with_its_section_in_order(vectors):
    pieces = [("rain", ("A",)), ("clay clay", ("A",)), ("wind", ("A",)), ("clay pot", ("A", "B"))]
    assert ranked(pieces, "clay", vectors, expand_by_section)["dense"] == ["clay clay", "rain", "wind", "clay pot"]


def test_a_late_vector_is_of_its_own_tokens_read_with_their_document():
    records = bare_records("a.md", [("clay", ()), ("rain rain", ())]) + bare_records("b.md", [("clay", ())])
    late, alone = (PooledTokens(read_words, is_late) for is_late in (True, False))
    own = read_words("clay rain rain").vectors[0]
    assert late.of_records(records)[0] == pytest.approx(own / numpy.linalg.norm(own))
    assert late.of_records(records)[2] == pytest.approx(late.of_query("clay"))
    assert alone.of_records(records)[0] == pytest.approx(alone.of_query("clay"))


def test_budgets_cut_the_ranking_and_seeds_are_averaged():
    gold = "one two three four five six"
    far, near = (bare_records("a.md", [(" pad" * tokens, ()), (gold, ())]) for tokens in (1500, 300))
    seeds = [dict.fromkeys(("bm25", "dense", "hybrid"), (ranking,)) for ranking in (far, near)]
    scores = score_columns("rec", [Case("Why?", None, [[GoldPassage("a.md", gold)]], [])], seeds)
    assert [scores[name] for name in ("hybrid@256t", "hybrid", "hybrid@2048t")] == [[0], [0.5], [1]]


def test_the_reader_gets_512_tokens_and_is_scored_against_the_best_answer(study_model, model):
    ranking = bare_records("a.md", [("On clay:" + " pad" * 600, ())])
    cases = [Case("What?", None, [], answers) for answers in (["No", "the red clay"], [])]
    assert answer_scores(study_model, cases, [ranking, ranking]) == [pytest.approx(2 / 3)]
    assert prompt_of(*model.take()).count("pad") == 509
    assert token_f1("clay clay", "clay") == pytest.approx(2 / 3)
    assert 0 < token_f1("粘土の鉢", "粘土") < 1


@pytest.mark.parametrize(
    ("mean", "spread", "questions", "expected"),
    [
        (0.02, 0.01, 100, "equivalent"),  # although it is surely above zero
        (0, 0.27, 100, "equivalent"),  # by the 90% interval, and not by the 95% one
        (0, 0.4, 100, "inconclusive"),
        (0.07, 0.4, 100, "inconclusive"),  # the 90% interval is above zero, and the 95% one is not
        (-0.1, 0.1, 100, "different"),
        (0, 0, 10, "too few questions"),
    ],
)
def test_equivalence_follows_the_plans_rule(mean, spread, questions, expected):
    assert verdict([mean - spread, mean + spread] * (questions // 2), range(questions), margin=5) == expected


def test_a_difference_that_holms_correction_undoes_is_marked():
    cases, nothing = [Case("Why?", None, [], [])] * 40, {"hybrid": [0] * 40}
    scores = {"enriched": {"hybrid": [1] * 6 + [0] * 34}, "section-path": nothing}
    assert contrasts(scores, "hybrid", cases, 5)["enriched less section-path"].endswith("] different")
    scores |= {"placebo": nothing, "no-prefix": nothing}
    assert contrasts(scores, "hybrid", cases, 5)["enriched less section-path"].endswith("not after Holm")


@pytest.fixture
def command(docs, embedder, capsys, monkeypatch):
    def run(*options):
        main([str(docs), str(docs.parent / "questions.jsonl"), *embedder.flags, *options])
        return capsys.readouterr().out

    monkeypatch.setattr(arms, "load_token_reader", lambda name: read_words)
    return run


def test_one_command_runs_every_arm_and_a_second_run_pays_nothing(command, model, embedder, docs):
    first = command(*model.flags, "--late-model", "fake")
    assert all(re.search(rf"(?m)^\| {arm} \| \d", first) for arm in arms.ARMS)
    assert re.search(r"(?m)^\| enriched \| 6 .* 66\.7 \|$", first)
    assert model.take() and embedder.take()
    assert command(*model.flags, "--late-model", "fake") == first
    assert not model.take()
    assert set(embedder.texts()) == {"Is it clay?"}
    assert sorted(file.name for file in docs.iterdir()) == ["a.md", "b.md"]
    command(*model.flags, "--model", "another", "--arms", "enriched")
    assert {request["model"] for request in model.take()} == {"another"}


def test_only_a_model_on_the_command_line_is_paid(command, model, docs):
    (docs / "mdkc.toml").write_text(f'model = "fake"\nbase_url = "{model.url}"')
    output = command("--sample", "1", "--arms", "placebo", "enriched", "late")
    assert "Documents: 1. Questions: 1, with 1 left out." in output
    assert "Skipped enriched, which needs --model.\nSkipped late, which needs --late-model." in output
    assert not model.take()


def test_a_server_that_fails_stops_the_run_and_leaves_no_table(command, model):
    model.respond = lambda request: error(401, "No such key")
    with pytest.raises(SystemExit, match="Calls stopped"):
        command(*model.flags, "--arms", "enriched")
