"""The level of each system, the gap between every two, and that between a slice and the rest."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import accumulate, combinations, pairwise, starmap
from typing import NamedTuple

import numpy as np

from sumlens._support.kernels import Bools, Floats, Ints, kernel
from sumlens.stats.design import Design, Sample
from sumlens.stats.intervals import Estimates, gap_test, level_interval
from sumlens.stats.jackknife import Jackknife, System

_Row = tuple[float, ...]
"""One entry of each field of `Estimates`, and then the number of documents."""


class Levels(NamedTuple):
    """An entry a system. `std` is between documents, and `seed_std` between the runs' means."""

    mean: Floats
    std: Floats
    low: Floats
    high: Floats
    n: Ints
    seed_std: Floats


class Gaps(NamedTuple):
    """An entry a difference. `p` is not adjusted for their number."""

    difference: Floats
    low: Floats
    high: Floats
    p: Floats
    n: Ints
    detectable: Floats


class _Seeds(NamedTuple):
    """The mean of some runs, and the variances of a single run: NaN where there is only one."""

    mean: float
    pulls: Floats
    runs: int
    variance: float
    shared_variance: float


def compare(samples: Iterable[Sample], design: Design) -> list[tuple[Levels, Gaps]]:
    """For each sample: its systems, and their pairs in the order of `itertools.combinations`."""
    found = list(map(partial(_levels_and_pairs, design=design), samples))
    gaps = _gaps([pairs for _, pairs in found])
    return [(levels, one) for (levels, _), one in zip(found, gaps, strict=True)]


def against_rest(sample: Sample, slices: Iterable[Bools], design: Design) -> list[Gaps]:
    """For each slice: each system's score inside it less that on the other documents.

    `n` counts those inside.
    """
    systems = _systems(sample, design)
    return _gaps([_array([_slice(system, inside) for system in systems]) for inside in slices])


def _levels_and_pairs(sample: Sample, design: Design) -> tuple[Levels, Floats]:
    systems = _systems(sample, design)
    seeds = [_seeds(system.whole) for system in systems]
    sides = list(zip(systems, seeds, strict=True))
    found, n = _columns(_array([_level(*side) for side in sides]))
    std = np.array([system.std for system in systems])
    seed_std = np.sqrt([runs.variance for runs in seeds])
    levels = Levels(found.value, std, *level_interval(found), n, seed_std)
    return levels, _array([_pair(*a, *b) for a, b in combinations(sides, 2)])


def _systems(sample: Sample, design: Design) -> list[System]:
    edges = [0, *np.cumsum(np.bincount(sample.systems)).tolist()]
    return [System(sample, slice(*runs), design) for runs in pairwise(edges)]


def _level(system: System, seeds: _Seeds) -> _Row:
    return (
        seeds.mean,
        *_moments(seeds.pulls, np.zeros_like(seeds.pulls)),
        system.whole.sources,
        *_seed_variances(seeds),
        system.unusual,
        system.magnitude,
        *system.extent,
        *system.bounds,
        system.n,
    )


def _pair(a: System, a_seeds: _Seeds, b: System, b_seeds: _Seeds) -> _Row:
    n, differing = _shared(a.defined, b.defined, a.snapped, b.snapped)
    first, second = a.whole, b.whole
    if n < a.n:
        first = a.on(b.defined)
        a_seeds = _seeds(first)
    if n < b.n:
        second = b.on(a.defined)
        b_seeds = _seeds(second)
    return (
        a_seeds.mean - b_seeds.mean,
        *_moments(a_seeds.pulls, b_seeds.pulls),
        min(first.sources, second.sources),
        *_unpaired_seed_variances(a_seeds, b_seeds),
        differing / max(n, 1),
        *_limits(a, b),
        n,
    )


def _slice(system: System, inside: Bools) -> _Row:
    first, second = system.on(inside), system.on(~inside)
    # Each run is compared with itself, so it needs a score on both sides.
    undefined = np.isnan(first.runs + second.runs)
    first.runs[undefined] = second.runs[undefined] = np.nan
    sources = min(first.sources, second.sources)
    seeds = _seeds(Jackknife(first.runs - second.runs, first.pulls - second.pulls, sources))
    a, b = _seeds(first).pulls, _seeds(second).pulls
    variance, skewness = _moments(a, b)
    if sources >= 2:  # A small slice can look uniform by chance: let it vary as the rest does.
        a_variance, b_variance = np.square(a).sum(), np.square(b).sum()
        pooled = _pooled(
            a_variance * first.sources, first.sources, b_variance * second.sources, second.sources
        )
        variance += max(0.0, pooled - a_variance - b_variance)
    return (
        seeds.mean,
        variance,
        skewness,
        sources,
        *_seed_variances(seeds),
        system.unusual,
        *_limits(system, system),
        int(np.count_nonzero(system.defined & inside)),
    )


def _limits(a: System, b: System) -> _Row:
    """A difference's magnitude, extent and bounds."""
    extent = max(a.extent[1], b.extent[1]) - min(a.extent[0], b.extent[0])
    bound = max(a.bounds[1], b.bounds[1]) - min(a.bounds[0], b.bounds[0])
    return max(a.magnitude, b.magnitude), -extent, extent, -bound, bound


def _seeds(found: Jackknife) -> _Seeds:
    scored = [run for run, score in enumerate(found.runs.tolist()) if not math.isnan(score)]
    if len(scored) < 2:
        run = scored[0] if scored else 0
        return _Seeds(found.runs[run], found.pulls[run], 1, math.nan, math.nan)
    runs, pulls = found.runs[scored], found.pulls[scored]
    mean_pulls = pulls.mean(axis=0)
    shared = np.square(pulls - mean_pulls).sum() / (len(runs) - 1)
    variance = (runs - runs[0]).var(ddof=1)  # From the first run, so that equal runs give 0.
    return _Seeds(runs.mean(), mean_pulls, len(runs), variance, shared)


def _seed_variances(seeds: _Seeds) -> _Row:
    """The variance that seeds give a mean, its degrees of freedom, and the part of it shared."""
    if seeds.runs < 2:
        return 0.0, 1.0, 0.0
    return seeds.variance / seeds.runs, seeds.runs - 1, seeds.shared_variance / seeds.runs


def _unpaired_seed_variances(a: _Seeds, b: _Seeds) -> _Row:
    """The same for the difference of two systems."""
    if a.runs < 2 and b.runs < 2:
        return 0.0, 1.0, 0.0
    if a.runs < 2 or b.runs < 2:  # A single run is taken to vary as one of the other side does.
        repeated = a if a.runs > 1 else b
        variance, freedom, shared = _seed_variances(repeated)
        return variance + repeated.variance, freedom, shared + repeated.shared_variance
    a_variance, a_freedom, a_shared = _seed_variances(a)
    b_variance, b_freedom, b_shared = _seed_variances(b)
    variance = a_variance + b_variance
    if not variance:
        return 0.0, 1.0, 0.0
    # Welch's (1947) test. Two runs may agree by chance, so the variance is at least Student's.
    freedom = 1 / (
        (a_variance / variance) ** 2 / a_freedom + (b_variance / variance) ** 2 / b_freedom
    )
    pooled = _pooled(a.variance, a.runs, b.variance, b.runs)
    return max(variance, pooled), freedom, a_shared + b_shared


def _pooled(a_variance: float, a_count: float, b_variance: float, b_count: float) -> float:
    """The variance of a difference of two means, if the units of both vary alike."""
    unit = (a_variance * (a_count - 1) + b_variance * (b_count - 1)) / (a_count + b_count - 2)
    return unit * (1 / a_count + 1 / b_count)


def _array(rows: list[_Row]) -> Floats:
    return np.array(rows, float).reshape(-1, len(Estimates._fields) + 1)


def _columns(rows: Floats) -> tuple[Estimates, Ints]:
    *columns, n = rows.T.copy()
    return Estimates(*columns), n.astype(int)


def _gaps(tables: list[Floats]) -> list[Gaps]:
    """All are tested in one call, which takes about as long for a few rows as for a hundred."""
    found, n = _columns(np.concatenate([_array([]), *tables]))
    difference, low, high, p, detectable = gap_test(found)
    edges = pairwise(accumulate(map(len, tables), initial=0))
    return [
        Gaps(difference[rows], low[rows], high[rows], p[rows], n[rows], detectable[rows])
        for rows in starmap(slice, edges)
    ]


@kernel
def _moments(first: Floats, second: Floats) -> tuple[float, float]:
    """The variance and skewness of a difference, from the pulls of each source on its two sides."""
    squares = cubes = 0.0
    for source in range(len(first)):
        pull = first[source] - second[source]
        squares += pull * pull
        cubes += pull * pull * pull
    return squares, cubes / squares**1.5 if cubes else 0.0


@kernel
def _shared(a_defined: Bools, b_defined: Bools, a: Floats, b: Floats) -> tuple[int, int]:
    """The number of documents defined for both, and of those on which the two differ."""
    n = differing = 0
    for at in range(len(a)):
        n += a_defined[at] & b_defined[at]
        differing += abs(a[at] - b[at]) > 0
    return n, differing
