"""Score retrieval on Qasper and the AWS docs: each method, each arm, and the peers' chunks.

python -m benchmarks.retrieval [--keep FOLDER] [study] [lexical] [arms] [peers] [hybrid] [rerank] [aws_models]
"""

import argparse
import json
import subprocess
import sys
import tarfile
import zlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.repositories import data_file
from mdkc_action import api
from mdkc_action.evaluation.arms import FREE, build_arm
from mdkc_action.evaluation.controls import bare_records
from mdkc_action.evaluation.findings import interval
from mdkc_action.evaluation.questions import read_questions
from mdkc_action.evaluation.statistics import compare, estimate
from mdkc_action.evaluation.trial import run_trial, scratch_catalog, set_exam
from mdkc_action.workspace import open_workspace
from tests.repository import Repo

PEERS = Path(__file__).parent / "peers"
# Each column of a table: the documents, the questions, and the metric.
COLUMNS = [
    ("qasper", "questions", "rec@512t"),
    ("aws", "questions", "rec@512t"),
    ("aws", "questions-by-file", "mrr"),
]


class Sets:
    def __init__(self, folder):
        self.folder = folder
        self.docs = cache(self._docs)
        if not (folder / "retrieval").exists():
            with tarfile.open(data_file("retrieval.tar.xz")) as archive:
                archive.extractall(folder, filter="data")

    def _docs(self, name):
        """A repository, so that its vectors are kept with it."""
        repo = Repo(self.folder / "retrieval" / name / "docs")
        repo.git("init", "-q")
        repo.git("add", "*.md")
        api.update(repo.root, rebuild=True)
        return repo.root

    def questions(self, name, file="questions"):
        return read_questions(self.folder / "retrieval" / name / f"{file}.jsonl")

    def scores(self, name, documents=None, **method):
        """For each of a set's columns, its questions and their scores. `documents` stand in for the index."""
        with api.open_searcher(self.docs(name), **method) as searcher:

            def score(catalog, questions):
                return run_trial(name, catalog, searcher, set_exam(questions, catalog)).scores

            def run(catalog):
                asked = [(self.questions(name, file), metric) for docs, file, metric in COLUMNS if docs == name]
                return [(some, score(catalog, some)[metric]) for some, metric in asked]

            if documents is None:
                return searcher.read(run)
            with scratch_catalog(documents) as catalog:
                return run(catalog)


def is_held_out(question):
    """The defaults were chosen on the other half of the papers."""
    return zlib.crc32(question.scope.encode()) % 2 == 1


def groups(questions):
    return [question.scope or question.id for question in questions]


def figure(questions, scores):
    return interval(estimate(scores, groups(questions)))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def qasper_row(name, questions, scores):
    held_out = [pair for pair in zip(questions, scores, strict=True) if is_held_out(pair[0])]
    row(f"Qasper, {name}", f"all {figure(questions, scores)}", f"held out {figure(*zip(*held_out, strict=True))}")


def method_rows(sets, names, **method):
    label = " ".join(f"{name}={value}" for name, value in method.items())
    if "qasper" in names:
        qasper_row(label, *sets.scores("qasper", **method)[0])
    if "aws" in names:
        row(f"AWS, {label}", *(figure(*column) for column in sets.scores("aws", **method)))


def against_ours(sets, rivals):
    """`rivals` maps a name to a function from a set's name to documents."""
    ours = sets.scores("qasper") + sets.scores("aws")
    row("Chunks", *(f"{name} {file} {metric}" for name, file, metric in COLUMNS))
    row("mdkc-index", *(figure(*column) for column in ours))
    for rival, documents in rivals.items():
        theirs = sets.scores("qasper", documents("qasper")) + sets.scores("aws", documents("aws"))
        cells = []
        for (questions, own), (_, scores) in zip(ours, theirs, strict=True):
            gap, verdict = compare(scores, own, groups(questions))
            mark = "**" * (verdict in ("better", "worse"))
            cells.append(f"{100 * sum(scores) / len(scores):.1f}, {mark}{interval(gap, '+')}{mark}")
        row(rival, *cells)


def study(sets):
    from benchmarks.study.known import plain_bm25, recall_in_characters, recall_in_tokens

    questions = sets.questions("qasper")
    ranked = list(plain_bm25(api.read_index(sets.docs("qasper")), questions))
    for recall in (recall_in_tokens, recall_in_characters):
        qasper_row(f"plain BM25, {recall.__name__}", questions, [recall(*pair) for pair in ranked])


def lexical(sets):
    method_rows(sets, ["qasper", "aws"], mode="lexical")
    method_rows(sets, ["qasper", "aws"], expand="adjacent")


def hybrid(sets):
    method_rows(sets, ["qasper"], mode="hybrid")
    method_rows(sets, ["qasper"], mode="hybrid", fusion="ranks")


def rerank(sets):
    method_rows(sets, ["qasper"], mode="hybrid", rerank=True)


def aws_models(sets):
    method_rows(sets, ["aws"], mode="hybrid")
    method_rows(sets, ["aws"], mode="hybrid", fusion="ranks")
    method_rows(sets, ["aws"], mode="hybrid", rerank=True)


def arms(sets):
    def arm(name):
        return lambda docs: build_arm(name, open_workspace(sets.docs(docs)), None)

    against_ours(sets, {name: arm(name) for name in (*FREE, "max-chars=500") if name != "section-path"})


def peer_documents(folder, name, docs):
    python = folder / "peers/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "peers"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", PEERS / "retrieval.txt"], check=True)
    done = subprocess.run([python, "-I", PEERS / "split_with.py", name, docs], check=True, stdout=subprocess.PIPE)
    for path, pieces in map(json.loads, done.stdout.splitlines()):
        yield path, bare_records(path, ((text, tuple(sections)) for text, sections in pieces))


def peers(sets):
    def peer(name):
        return lambda docs: peer_documents(sets.folder, name, sets.docs(docs))

    names = ("mdkeychunker", "langchain", "llamaindex", "semantic_text_splitter")
    against_ours(sets, {name: peer(name) for name in names})


def main():
    every = (study, lexical, arms, peers, hybrid, rerank, aws_models)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["study", "lexical", "arms", "peers"], help=", ".join(parts))
    parser.add_argument("--keep", type=Path, help="work here, and keep the vectors for next time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (folder := (arguments.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        sets = Sets(folder)
        for name in arguments.parts:
            parts[name](sets)
            print()


if __name__ == "__main__":
    main()
