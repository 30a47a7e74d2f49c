"""`eval`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from mdkc_action.cli.options import EditionOptions, Location, SearchOptions
from mdkc_action.cli.output import progress_bar, say, say_json, warn
from mdkc_action.errors import Exit, MdkcError
from mdkc_action.messages import count

if TYPE_CHECKING:
    from mdkc_action.evaluation.findings import Scoreboard
    from mdkc_action.evaluation.questions import Question
    from mdkc_action.pipeline.report import Spend
    from mdkc_action.search.scope import Filters
    from mdkc_action.workspace import Workspace

_ARMS = (
    "Also try no-prefix, section-path, max-chars=N, windows-512c, windows-256t or paragraphs; "
    "free for all of those; enriched or merged, which need a model."
)


def eval_command(
    location: Location,
    options: SearchOptions,
    edition: EditionOptions,
    file: Annotated[Path, typer.Argument(metavar="QUESTIONS", help="JSONL: each line has a question and its gold.")],
    arm: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_ARMS)] = None,
    pay: Annotated[bool, typer.Option("--pay", help="Let enriched and merged call the model.")] = False,
    draft: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Have the model write N questions to a new file.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="REV", help="Exit 1 if clearly worse than this revision or index file.")
    ] = None,
    fail_under: Annotated[float | None, typer.Option(metavar="POINTS", help="Exit 1 below this score.")] = None,
    metric: Annotated[str, typer.Option(metavar="NAME", help="What checks and comparisons go by.")] = "rec@512t",
    rankings: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each question's chunk ids.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as one JSON object.")] = False,
) -> None:
    """Score the index on questions with known answers."""
    from mdkc_action.extras import require

    require("eval", "eval", "numpy", "toktok")
    from mdkc_action.cli.diff import open_side
    from mdkc_action.cli.everyday import confirm_spend
    from mdkc_action.evaluation.arms import PAID, Paying, parse_arms
    from mdkc_action.evaluation.evaluate import Evaluation
    from mdkc_action.evaluation.findings import Scoreboard
    from mdkc_action.evaluation.metrics import METRICS
    from mdkc_action.evaluation.questions import read_questions
    from mdkc_action.evaluation.trial import set_exam
    from mdkc_action.pipeline.plan import Options
    from mdkc_action.pipeline.report import Spend
    from mdkc_action.search.scope import Filters
    from mdkc_action.search.searcher import Searcher

    filters = Filters(**vars(edition))
    if draft:
        _draft(location.open_to_read(**options.flags()), filters, file, draft)
        return
    if (chosen := next((name for name in METRICS if name == metric.lower()), None)) is None:
        raise MdkcError(f"--metric: {metric!r} should be one of {', '.join(METRICS)}.")
    if fail_under is not None and not (fail_under == 0 or 1 <= fail_under <= 100):
        raise MdkcError(f"--fail-under: {fail_under:g} should be points, from 1 to 100, such as 42.")
    arms, method, questions = parse_arms(arm or ()), options.method(), read_questions(file)
    if rankings:
        _check_rankings_file(rankings)
    workspace = location.open_to_read(**options.flags())
    if pay and not (workspace.settings.model and set(arms) & set(PAID)):
        raise MdkcError("--pay goes with a model (mdkc-index --model NAME eval ...), and --arm enriched or merged.")
    if pay:
        _refuse_own_questions(questions, workspace.settings.model or "")
    spent: list[Spend] = []

    def note_spend(spend: Spend) -> None:
        spent.append(spend)
        warn(f"--pay: {_describe(spend)}.")

    with progress_bar() as progress, Searcher(workspace, method, progress, all_cores=True) as searcher:
        exam = searcher.read(lambda catalog: set_exam(questions, catalog, filters))
        evaluation, base = Evaluation(workspace, searcher, exam, progress), None
        for warning in evaluation.check_questions():
            warn(warning)
        if baseline is not None:
            with open_side(workspace, baseline) as snapshot:
                base = evaluation.of_snapshot(baseline, snapshot)
        paying = Paying(Options(confirm=confirm_spend, progress=progress), note_spend)
        others = evaluation.of_arms(arms, paying if pay else None)
        current = evaluation.of_index()

    if rankings:
        ranked = zip(exam.questions, current.rankings, strict=True)
        lines = ({"id": question.id, "chunk_ids": ids} for question, ids in ranked)
        rankings.write_bytes(b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines))
    findings = Scoreboard(exam.questions, chosen, current, others, base)
    if as_json:
        say_json(findings.as_json() | {"spent": asdict(sum(spent, Spend()).priced(workspace.settings))})
    else:
        for line in findings.lines():
            say(line)
    _pass_or_fail(findings, chosen, fail_under)


def _draft(workspace: "Workspace", filters: "Filters", file: Path, wanted: int) -> None:
    from mdkc_action.evaluation.draft import draft_questions, sample_chunks
    from mdkc_action.search.method import Method
    from mdkc_action.search.searcher import Searcher

    if not workspace.settings.model:
        raise MdkcError("--draft needs a model: mdkc-index --model NAME eval FILE --draft N.")
    if file.exists():
        raise MdkcError(f"--draft: {file} exists. Name a new file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with Searcher(workspace, Method()) as searcher:
        chunks = searcher.read(lambda catalog: sample_chunks(catalog, filters, wanted))
    questions, spend, stopped = draft_questions(chunks, workspace.settings)
    if questions:
        file.write_bytes(b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in questions))
        say(
            f"{file}: {count(len(questions), 'model-written question')} ({_describe(spend)}). Read them, then run eval."
        )
    if len(questions) < len(chunks):
        warn(f"{count(len(chunks) - len(questions), 'question')} not written: {stopped or 'no usable reply came.'}")
        raise typer.Exit(Exit.PARTIAL)


def _describe(spend: "Spend") -> str:
    return f"{count(spend.calls, 'call')}, {spend.size()}"


def _refuse_own_questions(questions: list["Question"], model: str) -> None:
    from mdkc_action.evaluation.authorship import model_family

    if all(model_family(question.written_by or "") == model_family(model) for question in questions):
        raise MdkcError(
            f"--pay: {model} wrote these questions, so they cannot score its enrichment. "
            "Use questions that people or another model wrote."
        )


def _check_rankings_file(file: Path) -> None:
    """Before the work, which can be long."""
    if file.is_dir():
        raise MdkcError(f"--rankings: {file} is a folder. Name a file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.is_file():
        with file.open("rb") as existing:
            if (first := existing.readline(1 << 16)) and b'"chunk_ids"' not in first:
                raise MdkcError(f"--rankings: {file} exists, and holds something else. Choose another path.")


def _pass_or_fail(findings: "Scoreboard", metric: str, fail_under: float | None) -> None:
    failures = []
    if fail_under is not None and round(findings.score, 2) < fail_under:
        failures.append(f"{metric} is {findings.score:.2f}, under {fail_under:g}.")
    if findings.baseline and findings.baseline.verdict == "worse":
        failures.append(
            f"{metric} is {-findings.baseline.gap.mean:.1f} points worse than at {findings.baseline.against}."
        )
    for failure in failures:
        warn(failure)
    if failures:
        raise typer.Exit(Exit.STALE)
