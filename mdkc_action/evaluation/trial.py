"""Put every question to one set of chunks."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mdkc_action.evaluation.authorship import has_enrichment_by, model_family, without_enrichment_by
from mdkc_action.evaluation.gold import Answer, GoldFinder
from mdkc_action.evaluation.metrics import METRICS, RANKS, WIDEST_BUDGET, Metric, fill, score
from mdkc_action.evaluation.questions import Question
from mdkc_action.index.record import Record
from mdkc_action.messages import Progress, no_progress
from mdkc_action.search.catalog import Catalog
from mdkc_action.search.fusion import POOL
from mdkc_action.search.hit import Hit
from mdkc_action.search.scope import Filters
from mdkc_action.search.searcher import Searcher

_SHOWN_FOR_A_MISS = 3  # results


class Exam(NamedTuple):
    """The questions, with what counts as finding each."""

    questions: list[Question]
    answers: list[list[Answer]]
    filters: Filters
    unanswerable: list[Question]
    """The questions that the docs do not answer. They are not among `questions`, and score only `relevant`."""


class Miss(NamedTuple):
    question: Question
    instead: list[Record]


class Trial(NamedTuple):
    name: str
    chunks: int
    scores: dict[Metric, list[float]]
    """In the order of the questions, as `rankings` are."""
    rankings: list[list[str]]
    misses: list[Miss]
    """The questions with no right result in the first ten."""
    unflattered: list[Question]
    """The questions that were asked without the enrichment that their own author wrote."""
    doubted: list[bool]
    """For each question, whether the search found nothing relevant."""
    doubted_with_no_answer: list[bool]


def set_exam(questions: list[Question], catalog: Catalog, filters: Filters | None = None) -> Exam:
    """URLs and headings are looked up in this catalog, whichever chunks are then searched."""
    answered = [question for question in questions if question.gold]
    answers = list(map(GoldFinder(catalog).answers, answered))
    return Exam(answered, answers, filters or Filters(), [question for question in questions if not question.gold])


def run_trial(name: str, catalog: Catalog, searcher: Searcher, exam: Exam, progress: Progress = no_progress) -> Trial:
    trial = Trial(name, catalog.size(), {metric: [] for metric in METRICS}, [], [], [], [], [])
    documents = catalog.documents()

    def ask(question: Question, searched: Catalog) -> tuple[list[str], list[Hit]]:
        """Give the documents in the question's scope, and its results."""
        paths = documents_in(question.scope, documents) if question.scope else []
        if question.scope and not paths:
            return [], []
        return paths, searcher.rank(searched, question.question, POOL, exam.filters._replace(paths=paths))

    trial.doubted_with_no_answer.extend(_is_doubted(ask(question, catalog)[1]) for question in exam.unanswerable)
    with _catalogs_by_author(catalog, exam.questions) as fair:
        for done, (question, answers) in enumerate(zip(exam.questions, exam.answers, strict=True), 1):
            searched = fair.get(model_family(question.written_by or ""), catalog)
            paths, hits = ask(question, searched)
            results = [hit.record for hit in hits]
            trial.doubted.append(_is_doubted(hits))
            filler = _filler(results, paths, searched)
            for metric, value in score(question.question, answers, results, filler).items():
                trial.scores[metric].append(value)
            ranking = results + filler
            trial.rankings.append([record["chunk_id"] for record in ranking[: max(_filling(ranking), RANKS)]])
            if not trial.scores["mrr"][-1]:
                trial.misses.append(Miss(question, results[:_SHOWN_FOR_A_MISS]))
            if searched is not catalog:
                trial.unflattered.append(question)
            progress(f"Asking {name}", done, len(exam.questions))
    return trial


def _is_doubted(hits: list[Hit]) -> bool:
    return not (hits and hits[0].relevant)


@contextmanager
def _catalogs_by_author(catalog: Catalog, questions: list[Question]) -> Iterator[dict[str, Catalog]]:
    """For each model that wrote both questions and enrichment, the catalog without that enrichment."""
    authors = {model_family(question.written_by) for question in questions if question.written_by}
    with ExitStack() as stack:
        yield {
            author: stack.enter_context(scratch_catalog(without_enrichment_by(catalog, author)))
            for author in authors
            if has_enrichment_by(catalog, author)
        }


def documents_in(scope: str, documents: dict[str, int]) -> list[str]:
    return [scope] if scope in documents else [path for path in documents if path.startswith(f"{scope}/")]


@contextmanager
def scratch_catalog(documents: Iterable[tuple[str, list[Record]]]) -> Iterator[Catalog]:
    with TemporaryDirectory(prefix="mdkc-") as folder:
        catalog = Catalog(Path(folder), Path(folder))
        with closing(catalog):
            catalog.load(documents)
            yield catalog


def _filler(results: list[Record], paths: list[str], catalog: Catalog) -> list[Record]:
    """The study ranks a scope's every chunk, so those with none of the question's words follow, in order."""
    filler: list[Record] = []
    seen = {record["chunk_id"] for record in results}
    for path in paths:
        if _filling(results + filler) < len(results + filler):
            break
        filler += [record for record in catalog.document(path) if record["chunk_id"] not in seen]
    return filler


def _filling(ranking: list[Record]) -> int:
    """How many chunks the widest budget takes."""
    return len(fill([record["text"] for record in ranking], WIDEST_BUDGET))
