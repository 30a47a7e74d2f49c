"""Real papers and their annotators' evidence (Dasigi et al. 2021)."""

import tarfile
from statistics import fmean

import pytest

pytest.importorskip("toktok", reason="needs the eval extra")
pytest.importorskip("rank_bm25", reason="needs the test-recipes extra")

from benchmarks.study.known import plain_bm25, recall_in_characters
from mdkc_action import api
from mdkc_action.evaluation.questions import read_questions
from mdkc_action.evaluation.trial import run_trial, set_exam


@pytest.mark.release
def test_the_metric_matches_the_studys_and_lexical_search_beats_its_paid_bm25(shared_data, tmp_path):
    with tarfile.open(shared_data / "retrieval.tar.xz") as archive:
        archive.extractall(tmp_path, (one for one in archive if "/qasper/" in one.name), filter="data")
    docs = tmp_path / "retrieval/qasper/docs"
    questions = read_questions(docs.parent / "questions.jsonl")
    api.update(docs)
    ranked = plain_bm25(api.read_index(docs), questions)
    assert 100 * fmean(recall_in_characters(*pair) for pair in ranked) == pytest.approx(30.9, abs=1.5)
    with api.open_searcher(docs) as searcher:
        trial = searcher.read(lambda catalog: run_trial("index", catalog, searcher, set_exam(questions, catalog)))
    assert 100 * fmean(trial.scores["rec@512t"]) >= 42
