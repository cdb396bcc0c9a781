"""A true rate, from a detector's flags on every summary and people's labels on a random few.

The estimate is prediction-powered (Angelopoulos et al. 2023), with the weight on the detector
tuned as in PPI++ (Angelopoulos, Duchi and Zrnic 2023). Their normal interval falls short with few
labels or a rate near 0 or 1. So this is Clopper and Pearson's interval at the number of labels
that would give the same variance, as Korn and Graubard (1998) do for surveys.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from sumlens._support.kernels import Bools, Floats, Ints
from sumlens.stats.shares import clopper_pearson, effective_size

_UNSEEN = 1.0
"""Added to each cell of the table of flags by labels: a few labels can miss a detector's errors."""


class Proportion(NamedTuple):
    value: float
    low: float
    high: float


def labelled_rate(labels: Floats, sources: Ints) -> Proportion:
    """From the labels alone: 1, 0, or NaN where there is none."""
    known = ~np.isnan(labels)
    if not known.any():
        return Proportion(math.nan, math.nan, math.nan)
    return _proportion(float(labels[known].mean()), effective_size(sources[known]))


def powered_rate(labels: Floats, flags: Bools, sources: Ints) -> Proportion:
    """The labels' rate, corrected by how far the labelled part was flagged less than the whole."""
    known = ~np.isnan(labels)
    if not known.any():
        return Proportion(math.nan, math.nan, math.nan)
    size = effective_size(sources[known])
    cells = 2 * flags[known] + labels[known].astype(int)
    table = np.bincount(cells, minlength=4).reshape(2, 2) * size / len(cells)
    weight, explained = map(min, _fit(table), _fit(table + _UNSEEN), strict=True)
    value = labels[known].mean() + weight * (flags.mean() - flags[known].mean())
    # By chance alone a detector explains about one part in `size`, and fitting it costs another.
    explained = max(0.0, explained - 2 / size)
    unlabelled = max(0.0, 1 - size / effective_size(sources))
    return _proportion(float(np.clip(value, 0, 1)), size / (1 - explained * unlabelled))


def chance_of_draw(marked: Floats, expected: Floats, sources: Ints) -> float:
    """The two-sided p that a random draw holds so many marked summaries, or so few.

    For each drawn summary: whether it is marked, and the share of its system's that are.
    """
    size = effective_size(sources)
    hits, misses, share = marked.mean() * size, (1 - marked.mean()) * size, expected.mean()
    so_many = special.betainc(hits, misses + 1, share) if hits else 1.0
    so_few = special.betainc(misses, hits + 1, 1 - share) if misses else 1.0
    return float(min(1.0, 2 * so_many, 2 * so_few))


def _fit(table: Floats) -> tuple[float, float]:
    """The slope of the labels on the flags, and the share of their variance that it explains."""
    covariance = table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0]
    if covariance <= 0:
        return 0.0, 0.0
    slope = covariance / table.sum(axis=1).prod()
    return slope, slope * covariance / table.sum(axis=0).prod()


def _proportion(value: float, size: float) -> Proportion:
    return Proportion(value, *clopper_pearson(value * size, (1 - value) * size))
