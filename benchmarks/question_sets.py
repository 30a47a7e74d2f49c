"""The four public sets of questions, each with its docs indexed."""

import json
import random
import shutil
import tarfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.repositories import data_file
from mdkc_action import api
from mdkc_action.evaluation.questions import read_questions
from tests.repository import Repo

SAMPLED_PAPERS = 90
SAMPLED_AWS_PAGES = 200  # beside those that answer a question


class QuestionSet(NamedTuple):
    docs: Path
    questions: list


def open_set(folder, name):
    """`name` is slicer, ord-qa, qasper, aws, qasper-sample or aws-sample. It is a repository, to keep its vectors."""
    home = folder / name
    if not home.exists():
        _unpack(folder, name)
    if not (home / "docs/.git").exists():
        repo = Repo(home / "docs")
        repo.git("init", "-q")
        repo.git("add", "*.md")
        api.update(repo.root)
    file = "questions-by-file.jsonl" if name == "aws" else "questions.jsonl"
    return QuestionSet(home / "docs", read_questions(home / file))


def _unpack(folder, name):
    if name == "ord-qa":
        _join_passages(data_file("RAG-EDA") / "benchmark", folder / name)
    elif name.endswith("-sample"):
        _sample(open_set(folder, name.removesuffix("-sample")), folder / name)
    else:
        with tarfile.open(data_file("slicer.tar.xz" if name == "slicer" else "retrieval.tar.xz")) as archive:
            archive.extractall(folder / "unpacked", filter="data")
        next((folder / "unpacked").rglob(name)).rename(folder / name)
        shutil.rmtree(folder / "unpacked")


def _join_passages(source, home):
    """ORD-QA comes as passages, each under a line with its id. Those of one source make a page."""
    (home / "docs").mkdir(parents=True)
    gold = {}
    for page in json.loads((source / "openroad_documentation.json").read_bytes()):
        path = f"{page['source']}.md"
        texts = {passage["id"]: passage["content"].partition("\n")[2] for passage in page["knowledge"]}
        gold |= {name: {"path": path, "text": text.strip()} for name, text in texts.items()}
        (home / "docs" / path).write_text("\n\n".join(texts.values()), "utf-8")
    with (home / "questions.jsonl").open("w") as file:
        for asked in map(json.loads, (source / "ORD-QA.jsonl").read_bytes().splitlines()):
            answers = [gold[name] for name in asked["reference"]]
            print(json.dumps({"question": asked["question"].strip(), "gold": answers}), file=file)


def _sample(whole, home):
    chance, questions = random.Random(0), whole.questions
    if questions[0].scope:
        paths = set(chance.sample(sorted({question.scope for question in questions}), SAMPLED_PAPERS))
        questions = [question for question in questions if question.scope in paths]
    else:
        every = sorted(file.relative_to(whole.docs).as_posix() for file in whole.docs.rglob("*.md"))
        paths = {gold.path for question in questions for gold in question.gold}.intersection(every)
        paths.update(chance.sample(every, SAMPLED_AWS_PAGES))
    for path in paths:
        (home / "docs" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(whole.docs / path, home / "docs" / path)
    (home / "questions.jsonl").write_text("".join(f"{one.model_dump_json()}\n" for one in questions), "utf-8")
