"""Score the arms' rankings, and compare them by the study's rules."""

from statistics import fmean

from benchmarks.study.retrieval import RETRIEVERS
from mdkc_action.evaluation.findings import interval
from mdkc_action.evaluation.metrics import precision_within, recall_within
from mdkc_action.evaluation.statistics import ENOUGH, compare_several, estimate

BUDGETS = (256, 512, 1024, 2048)
# Each metric's function, its main budget, and the margin in points within which two arms are equivalent.
METRICS = {"rec": (recall_within, 512, 5), "prec": (precision_within, 1024, 4)}
F1_MARGIN = 5
CONTRASTS = {
    "no-prefix": ("windows-512c", "windows-256t", "paragraphs", "median-windows"),
    "section-path": ("no-prefix", "placebo"),
    "two-stage": ("section-path",),
    "enriched": ("section-path", "contextual", "per-field", "no-rolling-keys"),
    "keys-indexed": ("enriched",),
    "by-section": ("enriched",),
    "merged": ("enriched", "random-merges", "similar-merges"),
    "late": ("late-control",),
}


def score_columns(metric, cases, variants):
    """Give each column's scores, a question at a time. `variants` has the rankings of each seed, which are averaged."""
    measure, main_budget, _ = METRICS[metric]

    def scores(retriever, budget):
        by_case = zip(cases, *(rankings[retriever] for rankings in variants), strict=True)
        return [fmean(measure(budget, case.question, case.gold, one) for one in own) for case, *own in by_case]

    by_budget = {f"hybrid@{budget}t": scores("hybrid", budget) for budget in BUDGETS if budget != main_budget}
    return {retriever: scores(retriever, main_budget) for retriever in RETRIEVERS} | by_budget


def verdict(differences, groups, margin):
    """The test of equivalence is two one-sided tests at 5%, which comes to a 90% interval within the margin."""
    narrow, wide = estimate(differences, groups, 90), estimate(differences, groups)
    if len(set(groups)) < ENOUGH:
        return "too few questions"
    if -margin < narrow.low and narrow.high < margin:
        return "equivalent"
    return "different" if wide.low > 0 or wide.high < 0 else "inconclusive"


def contrasts(scores, column, cases, margin):
    """Give a cell for each pair of arms that have this column."""
    pairs = [(arm, other) for arm, others in CONTRASTS.items() for other in others]
    pairs = [pair for pair in pairs if all(column in scores.get(arm, ()) for arm in pair)]
    groups = [case.scope or number for number, case in enumerate(cases)]
    both = [(scores[arm][column], scores[other][column]) for arm, other in pairs]
    cells = {}
    for pair, (ours, theirs), (gap, after_holm) in zip(pairs, both, compare_several(both, groups), strict=True):
        found = verdict([one - other for one, other in zip(ours, theirs, strict=True)], groups, margin)
        doubt = ", but not after Holm" if found == "different" and after_holm not in ("better", "worse") else ""
        cells[" less ".join(pair)] = f"{interval(gap, '+')} {found}{doubt}"
    return cells


def print_tables(metric, cases, scores, sizes):
    _, budget, margin = METRICS[metric]
    columns = {"chunks": {arm: f"{size:,}" for arm, size in sizes.items()}}
    for arm, own in scores.items():
        for column, values in own.items():
            columns.setdefault(column, {})[arm] = f"{100 * fmean(values):.1f}"
    _print_table(f"{metric}@{budget}t", columns)
    columns = {retriever: contrasts(scores, retriever, cases, margin) for retriever in RETRIEVERS}
    if answered := contrasts(scores, "answer F1", [case for case in cases if case.answers], F1_MARGIN):
        columns["answer F1"] = answered
    _print_table("Difference [95% interval]", columns)


def _print_table(corner, columns):
    names = next(iter(columns.values()))
    rows = [[name, *(cells.get(name, "") for cells in columns.values())] for name in names]
    print()
    for row in [[corner, *columns], ["---"] * (1 + len(columns)), *rows]:
        print(f"| {' | '.join(row)} |")
