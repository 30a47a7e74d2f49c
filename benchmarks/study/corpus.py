"""The documents and questions that every arm shares."""

import random
from typing import NamedTuple

from mdkc_action.config.settings import Settings
from mdkc_action.errors import MdkcError
from mdkc_action.evaluation.arms import read_documents
from mdkc_action.evaluation.questions import Question, read_questions
from mdkc_action.evaluation.trial import documents_in, scratch_catalog, set_exam
from mdkc_action.pipeline.document import build_document


class AnsweredQuestion(Question, frozen=True):
    answers: list[str] = []  # noqa: RUF012
    """Each is a right answer, in words."""


class Case(NamedTuple):
    question: str
    scope: str | None
    gold: list
    """The passages to find."""
    answers: list[str]


class Corpus(NamedTuple):
    documents: dict
    cases: list[Case]
    left_out: int
    """How many questions have no gold, or need a document that is missing or not in the sample."""


def read_corpus(workspace, file, sample=None):
    """A sample is of the documents that hold gold."""
    documents = {document.parsed.provenance.path: document for document in read_documents(workspace)}
    questions = read_questions(file, AnsweredQuestion)
    with scratch_catalog((path, build_document(one.parsed, Settings())) for path, one in documents.items()) as catalog:
        exam = set_exam(questions, catalog)
    cases = [
        Case(question.question, question.scope, gold, question.answers)
        for question, gold in zip(exam.questions, exam.answers, strict=True)
    ]
    if sample:
        named = sorted({passage.path for case in cases for gold in case.gold for passage in gold} & documents.keys())
        chosen = random.Random(0).sample(named, len(named))[:sample]
        documents = {path: documents[path] for path in sorted(chosen)}
    if not (cases := [case for case in cases if _can_be_asked(case, documents)]):
        raise MdkcError(f"{file}: no question has its gold in the documents. Paths start at {workspace.root}.")
    return Corpus(documents, cases, len(questions) - len(cases))


def _can_be_asked(case, documents):
    has_gold = all(any(passage.path in documents for passage in gold) for gold in case.gold)
    return has_gold and (not case.scope or documents_in(case.scope, documents))
