"""Score search on Slicer's forum questions: what enrichment adds, what a slip costs, and how other searches do.

python -m benchmarks.forum [--keep FOLDER] [enrichment] [reranked] [slips] [unanswerable] [peers]

MDKC_TEST_REPLAY_URL names a server that answers with the recorded replies. `peers` needs Node.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tarfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy

from benchmarks.repositories import data_file
from benchmarks.retrieval import PEERS, figure, peer_documents, row
from benchmarks.study.known import answers
from mdkc_action import api
from mdkc_action.evaluation.metrics import RANKS, score
from mdkc_action.evaluation.questions import read_questions
from mdkc_action.search.vectors import Embeddings
from mdkc_action.workspace import open_workspace
from tests.repository import Repo

PAGEFIND = "pagefind@1.6.0"


@cache
def slicer(folder):
    """A repository whose index is enriched, with a plain index beside it."""
    repo = Repo(folder / "slicer/docs")
    if not repo.root.exists():
        with tarfile.open(data_file("slicer.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
        repo.git("init", "-q")
        repo.git("add", "*.md")
        repo.run("--index", "../plain.jsonl")
    repo.run("--model", "recorded", "--base-url", os.environ["MDKC_TEST_REPLAY_URL"])
    return repo


def evaluate(folder, method, questions="questions.jsonl"):
    flags = ("--metric", "mrr", "--baseline", "../plain.jsonl", *method.split())
    lines = slicer(folder).run("eval", f"../{questions}", *flags).stdout.splitlines()
    print(f"{method} on {questions}", *(line for line in lines if line.startswith(("index", "../"))), sep="\n")


def enrichment(folder):
    evaluate(folder, "--mode lexical")
    evaluate(folder, "--mode hybrid")


def reranked(folder):
    data = slicer(folder).root.parent
    (data / "third.jsonl").write_bytes(b"".join((data / "questions.jsonl").read_bytes().splitlines(True)[2::3]))
    evaluate(folder, "--mode hybrid --rerank", "third.jsonl")


def slips(folder):
    """One letter, chosen at random, is dropped from each question's longest word."""
    data, rng = slicer(folder).root.parent, random.Random(0)
    with (data / "slips.jsonl").open("w") as file:
        for question in read_questions(data / "questions.jsonl"):
            word = max(re.findall(r"[^\W\d_]+", question.question), key=len)
            at = rng.randrange(len(word))
            typed = question.question.replace(word, word[:at] + word[at + 1 :], 1)
            print(question.model_copy(update={"question": typed}).model_dump_json(), file=file)
    evaluate(folder, "--mode lexical", "slips.jsonl")


def unanswerable(folder):
    """Half of the pages are removed, and the questions about those then have no answer."""
    data = slicer(folder).root.parent
    lines = (data / "plain.jsonl").read_bytes().splitlines(True)
    paths = sorted({json.loads(line)["path"] for line in lines})
    kept = set(random.Random(0).sample(paths, len(paths) // 2))
    (data / "half.jsonl").write_bytes(b"".join(line for line in lines if json.loads(line)["path"] in kept))
    with (data / "lost.jsonl").open("w") as file:
        for question in read_questions(data / "questions.jsonl"):
            gold = [one for one in question.gold if one.path in kept]
            print(question.model_copy(update={"gold": gold}).model_dump_json(), file=file)
    print(slicer(folder).run("eval", "../lost.jsonl", "--index", "../half.jsonl").stdout.splitlines()[-2])


def peers(folder):
    questions = read_questions(slicer(folder).root.parent / "questions.jsonl")
    texts = [question.question for question in questions]
    for search in (pagefind, langchain):
        rankings = zip(questions, search(folder, texts), strict=True)
        scores = [score(question.question, answers(question), found, [])["mrr"] for question, found in rankings]
        row(search.__name__, figure(questions, scores))


def pagefind(folder, questions):
    """It is given our sections as its pages, since the questions are labelled by section."""
    records, home = list(api.read_index(slicer(folder).root)), folder / "pagefind"
    home.mkdir(exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", home, PAGEFIND], check=True)
    script = shutil.copy(PEERS / "with_pagefind.mjs", home)
    sections = [{"title": record["section_title"], "text": record["text"]} for record in records]
    given = json.dumps({"sections": sections, "questions": questions})
    done = subprocess.run(
        ["node", "--no-warnings", script, home / "index"], input=given, text=True, stdout=subprocess.PIPE, check=True
    )
    return [[records[position] for position in ranking] for ranking in json.loads(done.stdout)]


def langchain(folder, questions):
    """Its default splitter, our default embedder, and the nearest vectors."""
    workspace = open_workspace(slicer(folder).root)
    records = [record for _, some in peer_documents(folder, "langchain_default", workspace.root) for record in some]
    embeddings = Embeddings(workspace.settings, workspace.root, workspace.state_dir)
    vectors = embeddings.of_records(records)
    matrix = numpy.stack([numpy.frombuffer(vectors[record["content_hash"]], numpy.float32) for record in records])
    for question in questions:
        cosines = matrix @ numpy.frombuffer(embeddings.of_query(question), numpy.float32)
        yield [records[position] for position in (-cosines).argsort()[:RANKS]]


def main():
    parts = {part.__name__: part for part in (enrichment, reranked, slips, unanswerable, peers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["enrichment", "slips", "peers"], help=", ".join(parts))
    parser.add_argument("--keep", type=Path, help="work here, and keep the vectors for next time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (folder := (arguments.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        for name in arguments.parts:
            parts[name](folder)
            print()


if __name__ == "__main__":
    main()
