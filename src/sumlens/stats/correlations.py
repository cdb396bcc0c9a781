"""Pearson's r, Spearman's rho and Kendall's tau-b, with intervals from resamples of sources."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sumlens._support.kernels import Bools, Floats, Ints, kernel
from sumlens.stats.design import RESAMPLES, Design
from sumlens.stats.intervals import ALPHA, unseen
from sumlens.stats.ranks import rank_columns, rank_correlations

FEWEST = 3
"""Two points always lie on a line."""
FEWEST_SOURCES = 10
"""With fewer there is a correlation, but no interval."""
_CELLS = 1 << 22  # Weigh this many levels times resamples at once, so that memory stays flat.
_ROUNDING = 1e-12


class Correlations(NamedTuple):
    """Pearson's, Spearman's and Kendall's, over `n` points; NaN where undefined."""

    value: Floats
    low: Floats
    high: Floats
    n: int


def over_cells(x: Floats, y: Floats, design: Design) -> Correlations:
    """Over every cell of two documents-by-systems arrays in which both are defined."""
    both = ~np.isnan(x + y)
    if both.sum() < FEWEST:
        return _undefined(int(both.sum()))
    few, many = sorted((np.unique(z[both], return_inverse=True)[1] for z in (x, y)), key=np.max)
    order, levels = np.argsort(many, kind="stable"), int(few.max()) + 1
    groups = np.concatenate([[0], np.cumsum(np.bincount(many))])
    points = design.sources[np.nonzero(both)[0][order]], few[order], groups, levels
    step = min(512, max(16, _CELLS // max(levels, design.size // 8)))
    weights: list[Ints] = [np.ones((1, design.size), np.uint8)]
    weights += [design.resamples()[at : at + step] for at in range(0, RESAMPLES, step)]
    ranked = np.hstack([rank_correlations(*points, part.T.copy()) for part in weights])

    u, v = (np.where(both, z - z[both].mean(), 0) for z in (x, y))
    moments = np.stack([both, u, v, u * u, v * v, u * v]).sum(axis=-1)
    n, su, sv, uu, vv, uv = _totals(moments, design)
    with np.errstate(all="ignore"):
        pearson = (n * uv - su * sv) / np.sqrt((n * uu - su**2) * (n * vv - sv**2))
    # Ranks tell exactly where one side is constant; the sums of squares only nearly.
    pearson[np.isnan(ranked[0])] = np.nan
    return _summed_up(np.vstack([pearson, ranked]), len(order), _sizes(both, design))


def over_means(x: Floats, y: Floats, design: Design) -> Correlations:
    """Over the systems' means, each on the documents for which it has both values."""
    both = ~np.isnan(x + y)
    judged = both.any(axis=0)
    if judged.sum() < FEWEST:
        return _undefined(int(judged.sum()))
    columns = (np.where(both, z, 0).T[judged] for z in (x, y, 1.0))
    *sums, counts = np.split(_totals(np.vstack([*columns]), design), 3)
    with np.errstate(all="ignore"):
        u, v = (total / counts for total in sums)
        tolerances = (_ROUNDING * np.abs(z[both]).max() for z in (x, y))
        u_ranks, v_ranks, (net, u_pairs, v_pairs) = rank_columns(u, v, *tolerances)
        u, v = u - u.mean(axis=0), v - v.mean(axis=0)
        # Noise in the means pulls their correlation towards zero (Spearman 1904).
        attenuation = (_reliability(u) * _reliability(v)) ** 0.5
        found = np.stack(
            [
                _cosine(u, v),
                _cosine(u_ranks, v_ranks),
                net / np.sqrt(u_pairs * v_pairs),
            ]
        )
    found[:, np.isnan(found).any(axis=0)] = np.nan
    return _summed_up(found, len(counts), _sizes(both, design), attenuation)


def _sizes(both: Bools, design: Design) -> Floats:
    return np.bincount(design.sources, both.any(axis=1)).astype(float)


def _totals(series: Floats, design: Design) -> Floats:
    """Each row's sum over the documents in the data, and then in each resample."""
    by_source = np.array([np.bincount(design.sources, row, design.size) for row in series])
    resampled = np.zeros((len(series), RESAMPLES))
    for at in range(0, design.size, 256):
        weights = np.ascontiguousarray(design.resamples()[:, at : at + 256].T, float)
        _add_product(resampled, np.ascontiguousarray(by_source[:, at : at + 256]), weights)
    return np.column_stack([by_source.sum(axis=1), resampled])


@kernel
def _add_product(into: Floats, left: Floats, right: Floats) -> None:
    """`into += left @ right`, in an order that does not depend on the number of threads."""
    for source in range(len(right)):
        for row in range(len(left)):
            value, sums, weights = left[row, source], into[row], right[source]
            for resample in range(len(weights)):
                sums[resample] += value * weights[resample]


def _cosine(u: Floats, v: Floats) -> Floats:
    cosine: Floats = (u * v).sum(axis=0) / np.sqrt((u * u).sum(axis=0) * (v * v).sum(axis=0))
    return cosine


def _reliability(centred: Floats) -> float:
    """The share of the spread between the systems' means that is not the luck of the draw."""
    resampled = centred[:, 1:][:, ~np.isnan(centred[0, 1:])]
    noise = np.square(resampled - centred[:, :1]).sum() / resampled.shape[1]
    return max(_ROUNDING, float(1 - noise / np.square(centred[:, 0]).sum()))


def _summed_up(found: Floats, n: int, sizes: Floats, attenuation: float = 1.0) -> Correlations:
    """`found` has each correlation in the data, and then in each resample.

    `sizes` counts the documents of each source.
    """
    found = found.clip(-1, 1)
    value, resampled = found[:, 0], found[:, ~np.isnan(found).any(axis=0)][:, 1:]
    if np.count_nonzero(sizes) < FEWEST_SOURCES or not resampled.size:
        return _undefined(n)._replace(value=value)
    sources = max(2.0, sizes.sum() ** 2 / np.square(sizes).sum())
    # The error is taken about the value and not the resamples' mean, so that it holds their bias.
    error = np.sqrt(np.square(resampled - value[:, None]).mean(axis=1) * sources / (sources - 1))
    margin = special.stdtrit(sources - 1, 1 - ALPHA / 2) * error
    low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2], axis=1)
    low, high = np.minimum(low, value - margin), np.maximum(high, value + margin)
    low, high = np.minimum(low, low / attenuation), np.maximum(high, high / attenuation)
    # Even where all sources agree, some that the sample missed may disagree.
    surest = 1 - 2 * unseen(np.array(sources))
    return Correlations(value, low.clip(-1, surest), high.clip(-surest, 1), n)


def _undefined(n: int) -> Correlations:
    return Correlations(np.full(3, np.nan), np.full(3, np.nan), np.full(3, np.nan), n)
