"""The study's own retriever, from the library whose defaults it has: its known score is the check on our metric."""

import re
from itertools import groupby

from rank_bm25 import BM25Okapi

from mdkc_action.evaluation.metrics import score


def words(text):
    return re.findall("[a-z0-9]+", text.lower())


def plain_bm25_recall(records, questions):
    """One index a paper, over section path and text, with no stemming and no stop words."""
    papers = {path: list(own) for path, own in groupby(records, lambda record: record["path"])}
    indexes = {path: BM25Okapi([words(record["embed_text"]) for record in own]) for path, own in papers.items()}
    for question in questions:
        scores = indexes[question.scope].get_scores(words(question.question))
        ranking = [papers[question.scope][position] for position in (-scores).argsort(kind="stable")]
        yield score(question, ranking, [])["rec@512t"]
