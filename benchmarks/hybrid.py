"""Choose hybrid search's weights with each set of questions left out in turn, and compare embedding models.

python -m benchmarks.hybrid [--keep FOLDER] weights
python -m benchmarks.hybrid [--keep FOLDER] models MODEL... [--sets NAME...]
"""

import argparse
from functools import cache
from itertools import accumulate, product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy

from benchmarks.question_sets import open_set
from benchmarks.retrieval import groups, row
from mdkc_action.evaluation.findings import interval
from mdkc_action.evaluation.metrics import RANKS, cut, score
from mdkc_action.evaluation.statistics import compare
from mdkc_action.evaluation.trial import run_trial, set_exam
from mdkc_action.search import fusion, ranker
from mdkc_action.search.method import Method
from mdkc_action.search.scope import Filters
from mdkc_action.search.searcher import Searcher
from mdkc_action.search.words import parse_query
from mdkc_action.workspace import open_workspace

SETS = ("slicer", "ord-qa", "aws", "qasper")
SAMPLES = ("slicer", "ord-qa", "aws-sample", "qasper-sample")
METRICS = ("mrr", "rec@512t")
# The share of words for a query of the usual length, and what each doubling of its length adds.
GRID = list(product((0.3, 0.4, 0.5, 0.6, 0.7), (0, 0.1, 0.2)))


def scores_of(docs, questions, mode, **settings):
    with Searcher(open_workspace(docs, settings), Method(mode), holds_vectors=True) as searcher:
        return searcher.read(lambda catalog: run_trial("", catalog, searcher, set_exam(questions, catalog)).scores)


def scores_on_grid(docs, questions):
    """Give an array by weights, metric and question. Each question is searched once, and its scores are mixed anew."""
    found = []
    with Searcher(open_workspace(docs), Method("hybrid"), holds_vectors=True) as searcher:
        catalog = searcher.read(lambda catalog: catalog)
        for question, answers in zip(questions, set_exam(questions, catalog).answers, strict=True):
            with patch.object(ranker, "fuse_scores", wraps=fusion.fuse_scores) as fuse:
                searcher.rank(catalog, question.question, 1, Filters([question.scope] if question.scope else []))
            found.append(list(_mixed_anew(catalog, question.question, answers, fuse.call_args.args[:3])))
    return numpy.array(found).transpose(1, 2, 0)


def _mixed_anew(catalog, question, answers, sides):
    score_rows = cache(lambda rows: score(question, answers, list(map(catalog.record, rows)), []))
    tokens = cache(lambda number: cut(catalog.record(number)["text"], 1)[1])
    for share, per_doubling in GRID:
        with patch.multiple(fusion, _WORDS_SHARE=share, _PER_DOUBLING=per_doubling):
            mixed = fusion.fuse_scores(*sides, fusion.share_of_words(len(parse_query(question).words)))
        best = list(catalog.best_first(mixed))[:RANKS]
        fitting = 1 + sum(total < 512 for total in accumulate(map(tokens, best)))
        rank = next((rank for rank, number in enumerate(best, 1) if score_rows((number,))["mrr"]), None)
        yield 1 / rank if rank else 0, score_rows(tuple(best[:fitting]))["rec@512t"]


def weights(folder, _):
    """The weights with the best mean of both metrics are chosen, and each set counts the same."""
    sets = {name: open_set(folder, name) for name in SETS}
    grids = {name: scores_on_grid(*sets[name]) for name in SETS}

    def best_on(names):
        return int(numpy.argmax(sum(grids[name].mean(axis=(1, 2)) for name in names)))

    print(f"Chosen on all: {GRID[best_on(SETS)]}")
    row("Left out", "Chosen on the others", *(f"{metric}: words, hybrid, gain" for metric in METRICS))
    for name, (docs, questions) in sets.items():
        chosen, words = best_on(set(SETS) - {name}), scores_of(docs, questions, "lexical")
        cells = []
        for metric, scores in zip(METRICS, grids[name][chosen], strict=True):
            gap, _ = compare(list(scores), words[metric], groups(questions))
            cells.append(f"{100 * numpy.mean(words[metric]):.1f}, {100 * scores.mean():.1f}, {interval(gap, '+')}")
        row(name, str(GRID[chosen]), *cells)


def models(folder, arguments):
    """Give each model's hybrid `mrr`, and its gain over the default model's."""
    row("Model", *arguments.sets)
    sets = [open_set(folder, name) for name in arguments.sets]
    defaults = [scores_of(*one, "hybrid")["mrr"] for one in sets]
    row("The default", *(f"{100 * numpy.mean(scores):.1f}" for scores in defaults))
    for model in arguments.models:
        prefixes = {"embedding_query_prefix": "query:", "embedding_document_prefix": "passage:"}
        settings = {"embedding_model": model} | (prefixes if "e5-" in model else {})
        cells = []
        for one, default in zip(sets, defaults, strict=True):
            scores = scores_of(*one, "hybrid", **settings)["mrr"]
            gap, _ = compare(scores, default, groups(one.questions))
            cells.append(f"{100 * numpy.mean(scores):.1f}, {interval(gap, '+')}")
        row(Path(model).name, *cells)


def main():
    parts = {part.__name__: part for part in (weights, models)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("models", nargs="*", help="what embedding_model takes")
    parser.add_argument("--sets", nargs="+", default=SAMPLES)
    parser.add_argument("--keep", type=Path, help="work here, and keep the vectors for next time")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        (folder := (arguments.keep or Path(temporary)).resolve()).mkdir(exist_ok=True)
        parts[arguments.part](folder, arguments)


if __name__ == "__main__":
    main()
