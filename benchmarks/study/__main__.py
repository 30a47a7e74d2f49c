"""Run every arm of the study on a folder of docs and a file of questions. docs/study.md explains the tables."""

import argparse
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from benchmarks.study.arms import ARMS, Builder, variants_of
from benchmarks.study.corpus import read_corpus
from benchmarks.study.enrichment import key_reuse
from benchmarks.study.model import Model
from benchmarks.study.reader import answer_scores
from benchmarks.study.retrieval import Vectors, rank
from benchmarks.study.tables import METRICS, print_tables, score_columns
from mdkc_action.errors import MdkcError
from mdkc_action.search.vectors import Embeddings
from mdkc_action.workspace import open_workspace

READ_ARMS = ("windows-512c", "windows-256t", "no-prefix", "section-path", "enriched", "contextual")  # as in the paper
KEYED_ARMS = ("enriched", "no-rolling-keys")


def parse_options(arguments):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.study", description=__doc__)
    parser.add_argument("docs", type=Path, help="a folder or a repository, whose mdkc.toml counts")
    parser.add_argument("questions", type=Path, help='as for eval, with a list of "answers" for the reader')
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS, metavar="ARM", help=", ".join(ARMS))
    parser.add_argument("--sample", type=int, help="take only so many of the documents that hold gold")
    parser.add_argument("--metric", choices=METRICS, default="rec", help="rec@512t or prec@1024t")
    parser.add_argument("--model", help="enrich with this model, at seven calls a chunk for all arms")
    parser.add_argument("--base-url", help="its OpenAI-compatible endpoint")
    parser.add_argument("--reader", help="answer the questions with this model, if not with --model")
    parser.add_argument("--reader-base-url", help="its endpoint, if not --base-url")
    parser.add_argument("--late-model", help="an embedding model for late chunking, on Hugging Face or in a folder")
    parser.add_argument("--embedding-model", help="as the setting")
    parser.add_argument("--embedding-base-url", help="as the setting")
    return parser.parse_args(arguments)


def run(options, stack):
    flags = {name: getattr(options, name) for name in ("base_url", "embedding_model", "embedding_base_url")}
    workspace = open_workspace(options.docs, flags)
    documents, cases, left_out = read_corpus(workspace, options.questions, options.sample)
    print(f"Documents: {len(documents):,}. Questions: {len(cases):,}, with {left_out:,} left out.")

    def connect(name, url):
        settings = replace(open_workspace(options.docs, {"base_url": url}).settings, model=name)
        model = stack.enter_context(closing(Model(settings, workspace.state_dir)))
        stack.callback(lambda: print(model.spending(), file=sys.stderr))
        return model

    model = options.model and connect(options.model, options.base_url)
    reader = None
    if not (options.reader or options.model):
        print("Skipped answer F1, which needs --reader or --model.")
    elif not any(case.answers for case in cases):
        print('Skipped answer F1, which needs questions with "answers".')
    else:
        reader = connect(options.reader or options.model, options.reader_base_url or options.base_url)
    embeddings = stack.enter_context(closing(Embeddings(workspace.settings, workspace.root, workspace.state_dir)))
    builder = Builder(workspace, documents, Vectors(embeddings), model, options.late_model)

    scores, sizes = {}, {}
    for name in options.arms:
        arm = ARMS[name]
        if arm.needs and not getattr(options, arm.needs):
            print(f"Skipped {name}, which needs --{arm.needs.replace('_', '-')}.")
            continue
        print(f"Running {name}.", file=sys.stderr)
        variants = variants_of(arm, builder)
        rankings = [rank(records, cases, arm.vectors(builder), arm.reorder) for records in variants]
        scores[name], sizes[name] = score_columns(options.metric, cases, rankings), len(variants[0])
        if reader and name in READ_ARMS:
            scores[name]["answer F1"] = answer_scores(reader, cases, rankings[0]["hybrid"])
        if name in KEYED_ARMS:
            print(f"Key reuse in {name}: {key_reuse(variants[0]):.1%}.")
    print_tables(options.metric, cases, scores, sizes)


def main(arguments=None):
    try:
        with ExitStack() as stack:
            run(parse_options(arguments), stack)
    except (MdkcError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
