"""The study's own retriever, from the library whose defaults it has: its known score is the check on our metric."""

import re
from itertools import groupby
from statistics import fmean

from rank_bm25 import BM25Okapi

from mdkc_action.evaluation.gold import GoldPassage
from mdkc_action.evaluation.metrics import can_be_found, score


def words(text):
    return re.findall("[a-z0-9]+", text.lower())


def plain_bm25(records, questions):
    """Each question with its ranking. One index a paper, over section path and text; no stemming, no stop words."""
    papers = {path: list(own) for path, own in groupby(records, lambda record: record["path"])}
    indexes = {path: BM25Okapi([words(record["embed_text"]) for record in own]) for path, own in papers.items()}
    for question in questions:
        scores = indexes[question.scope].get_scores(words(question.question))
        yield question, [papers[question.scope][position] for position in (-scores).argsort(kind="stable")]


def answers(question):
    return [[GoldPassage(gold.path, gold.text)] for gold in question.gold]


def recall_in_tokens(question, ranking):
    return score(question.question, answers(question), ranking, [])["rec@512t"]


def recall_in_characters(question, ranking, budget=2400):
    """The known score, 30.9, took 512 tokens to be 2,400 characters. They are a little more."""
    taken = []
    for record in ranking:
        if budget > 0:
            taken.append(record | {"text": record["text"][:budget]})
            budget -= len(record["text"])
    return fmean(can_be_found(question.question, [answer], taken) for answer in answers(question))
