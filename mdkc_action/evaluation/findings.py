"""What the trials show, for a program or a person."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from mdkc_action.evaluation.metrics import METRICS, Metric
from mdkc_action.evaluation.questions import Question
from mdkc_action.evaluation.statistics import ENOUGH, Estimate, Verdict, compare_several, estimate
from mdkc_action.evaluation.trial import Trial
from mdkc_action.index.record import Record
from mdkc_action.messages import count

_LISTED = 10  # questions


class ArmComparison(NamedTuple):
    arm: str
    against: str
    gap: Estimate
    verdict: Verdict
    lost: list[str | int]
    """The questions on which `arm` does worse."""


class Scoreboard:
    def __init__(self, questions: list[Question], metric: Metric, index: Trial, arms: list[Trial], base: Trial | None):
        self._questions, self._metric = questions, metric
        self._groups: list[Hashable] = [question.scope or number for number, question in enumerate(questions)]
        self._trials = [index, *([base] if base else []), *arms]
        self._figures = [{name: estimate(one.scores[name], self._groups) for name in METRICS} for one in self._trials]
        self.score = self._figures[0][metric].mean
        self.baseline = self._compare([(index, base)])[0] if base else None
        # The baseline is one question, asked beforehand, so trying more arms must not loosen that check.
        self._comparisons = [*filter(None, [self.baseline]), *self._compare([(arm, index) for arm in arms])]

    @property
    def too_few(self) -> bool:
        return len(set(self._groups)) < ENOUGH

    def as_json(self) -> dict[str, Any]:
        arms = [
            {"name": trial.name, "chunks": trial.chunks, **{name: _rounded(one) for name, one in figures.items()}}
            for trial, figures in zip(self._trials, self._figures, strict=True)
        ]
        comparisons = [one._asdict() | {"gap": _rounded(one.gap)} for one in self._comparisons]
        facts: dict[str, Any] = {
            "questions": len(self._questions),
            "too_few_questions": self.too_few,
            "metric": self._metric,
        }
        misses = [
            {"id": question.id, "question": question.question, "instead": list(map(_citation, instead))}
            for question, instead in self._trials[0].misses
        ]
        facts |= {"asked_without_own_enrichment": self._unflattered(), "not_relevant": self._doubts()}
        return facts | {"arms": arms, "comparisons": comparisons, "misses": misses}

    def lines(self) -> Iterator[str]:
        yield from self._miss_lines()
        others = [name for name in METRICS if name != self._metric]
        rows = [["", "chunks", f"{self._metric} [95% interval]", *others]]
        for trial, figures in zip(self._trials, self._figures, strict=True):
            cells = (f"{figures[name].mean:.1f}" for name in others)
            rows.append([trial.name, f"{trial.chunks:,}", interval(figures[self._metric]), *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        yield ""
        for one in self._comparisons:
            yield f"{one.arm} against {one.against}: {interval(one.gap, '+')} {self._metric}, {one.verdict}"
        if self.baseline and (lost := self.baseline.lost):
            listed = ", ".join(map(str, lost[:_LISTED])) + (", ..." if len(lost) > _LISTED else "")
            yield f"{count(len(lost), 'question')} did worse than at {self.baseline.against}: {listed}"
        if (doubts := self._doubts())["questions_with_no_answer"]:
            yield (
                f"relevant was false for {doubts['with_no_answer']:,} of the "
                f"{count(doubts['questions_with_no_answer'], 'question')} with no answer, "
                f"and for {doubts['with_answer']:,} of the other {len(self._questions):,}."
            )
        if written := sum(bool(question.written_by) for question in self._questions):
            fair = f", and {n:,} were asked without that model's own enrichment" if (n := self._unflattered()) else ""
            yield f"A model wrote {count(written, 'question')}{fair}."
        caution = f": too few questions to tell much. Intervals need {ENOUGH}, and those in one scope count as one"
        yield f"{count(len(self._questions), 'question')}{caution if self.too_few else ''}."

    def _miss_lines(self) -> Iterator[str]:
        if not (misses := self._trials[0].misses):
            return
        yield f"Not answered in the first ten results: {count(len(misses), 'question')}."
        for question, instead in misses[:_LISTED]:
            yield f"  {question.id}: {' '.join(question.question.split())[:200]}"
            for record in instead:
                yield f"      got {record['path']}:{record['start_line']}  {record['section_title']}".rstrip()
            if not instead:
                yield "      got nothing"
        if len(misses) > _LISTED:
            yield f"  --json lists the other {len(misses) - _LISTED:,}."
        yield ""

    def _doubts(self) -> dict[str, int]:
        """Count the questions whose results were marked as not relevant."""
        with_answer, with_no_answer = self._trials[0].doubted, self._trials[0].doubted_with_no_answer
        counts = {"with_answer": sum(with_answer), "with_no_answer": sum(with_no_answer)}
        return counts | {"questions_with_no_answer": len(with_no_answer)}

    def _unflattered(self) -> int:
        return max(len(trial.unflattered) for trial in self._trials)

    def _compare(self, pairs: list[tuple[Trial, Trial]]) -> list[ArmComparison]:
        scores = [(arm.scores[self._metric], against.scores[self._metric]) for arm, against in pairs]
        comparisons = []
        for (arm, against), both, outcome in zip(pairs, scores, compare_several(scores, self._groups), strict=True):
            lost = [question.id for question, one, other in zip(self._questions, *both, strict=True) if one < other]
            comparisons.append(ArmComparison(arm.name, against.name, *outcome, lost))
        return comparisons


def interval(figure: Estimate, sign: str = "") -> str:
    return f"{figure.mean:{sign}z.1f} [{figure.low:{sign}z.1f}, {figure.high:{sign}z.1f}]"


def _citation(record: Record) -> dict[str, object]:
    return {name: record.get(name) for name in ("chunk_id", "path", "start_line", "section_title", "url")}


def _rounded(figure: Estimate) -> dict[str, float]:
    return {name: round(value, 2) for name, value in figure._asdict().items()}
