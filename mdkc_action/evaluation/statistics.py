"""How sure a figure is. Questions about one document rise and fall together, so they are resampled together."""

from collections.abc import Hashable, Sequence
from typing import Literal, NamedTuple

import numpy
from numpy.typing import NDArray

Verdict = Literal["better", "worse", "about the same", "too few questions to tell"]

ENOUGH = 30  # groups; with fewer, a bootstrap interval is narrower than it should be
_ROUNDS, _AT_ONCE = 4000, 100
_SEED = 0
_LEVEL = 0.05
_MARGIN = 3.0  # points; a difference known to be smaller is "about the same"


class Estimate(NamedTuple):
    """In points, with an interval."""

    mean: float
    low: float
    high: float


def estimate(values: Sequence[float], groups: Sequence[Hashable], percent: float = 95) -> Estimate:
    sums, sizes = _by_group(values, groups)
    random = numpy.random.default_rng(_SEED)
    draws = (random.integers(len(sums), size=(_AT_ONCE, len(sums))) for _ in range(_ROUNDS // _AT_ONCE))
    means = [sums[draw].sum(axis=1) / sizes[draw].sum(axis=1) for draw in draws]
    low, high = numpy.percentile(means, [50 - percent / 2, 50 + percent / 2])
    return Estimate(float(sums.sum() / sizes.sum()), float(low), float(high))


def compare(ours: Sequence[float], theirs: Sequence[float], groups: Sequence[Hashable]) -> tuple[Estimate, Verdict]:
    """`ours` less `theirs`, question by question."""
    return compare_several([(ours, theirs)], groups)[0]


def compare_several(
    pairs: Sequence[tuple[Sequence[float], Sequence[float]]], groups: Sequence[Hashable]
) -> list[tuple[Estimate, Verdict]]:
    """Compare each pair. Of many, one would differ by luck, so their tests are corrected by Holm's method."""
    differences = [[one - other for one, other in zip(*pair, strict=True)] for pair in pairs]
    gaps = [estimate(own, groups) for own in differences]
    passed = holm([_chance_of(_by_group(own, groups)[0]) for own in differences])
    return [(gap, _verdict(gap, is_sure, len(set(groups)))) for gap, is_sure in zip(gaps, passed, strict=True)]


def holm(chances: Sequence[float]) -> list[bool]:
    """Say which tests pass, with a chance of 5% that any does by luck."""
    passed = [False] * len(chances)
    for rank, test in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        if chances[test] >= _LEVEL / (len(chances) - rank):
            break
        passed[test] = True
    return passed


def _verdict(gap: Estimate, has_passed: bool, groups: int) -> Verdict:
    if has_passed and (gap.low > 0 or gap.high < 0):
        return "better" if gap.mean > 0 else "worse"
    if groups >= ENOUGH and max(-gap.low, gap.high) < _MARGIN:
        return "about the same"
    return "too few questions to tell"


def _chance_of(sums: NDArray[numpy.float64]) -> float:
    """A sign-flip test. Unlike the interval it holds for a handful of questions: three wins out of three is luck."""
    random = numpy.random.default_rng(_SEED)
    signs = (random.choice((-1.0, 1.0), (_AT_ONCE, len(sums))) for _ in range(_ROUNDS // _AT_ONCE))
    flipped = numpy.array([(some * sums).sum(axis=1) for some in signs])
    return float(numpy.mean(abs(flipped) >= abs(sums.sum()) - 1e-9))


def _by_group(
    values: Sequence[float], groups: Sequence[Hashable]
) -> tuple[NDArray[numpy.float64], NDArray[numpy.float64]]:
    numbers: dict[Hashable, int] = {}
    members = [numbers.setdefault(group, len(numbers)) for group in groups]
    return 100.0 * numpy.bincount(members, values).astype(float), numpy.bincount(members).astype(float)
