"""From the scores of each document to means, intervals and paired tests."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from sumlens._support.kernels import Floats
from sumlens.metrics import METRICS
from sumlens.results import REFERENCE, Difference, Estimate
from sumlens.results.results import plain_rows
from sumlens.results.run import Run
from sumlens.stats import Design, Gaps, Sample, compare
from sumlens.stats.significance import holm

Levels = dict[str, dict[str, Estimate]]
"""By label, then by key."""


class Tested(NamedTuple):
    """Some pairs of systems on one key, before the correction for the number of tests."""

    key: str
    pairs: Iterable[tuple[str, str]]
    gaps: Gaps


def members(run: Run, key: str) -> dict[str, list[str]]:
    """The systems that have a key, each with its outputs' names.

    In alphabetical order, so that not even a last digit hangs on the order that they came in.
    """
    systems = {label: sorted(names) for label, names in sorted(run.systems.items())}
    if key in run.scores.get(REFERENCE, ()):
        systems[REFERENCE] = [REFERENCE]
    return systems


def failures(run: Run, key: str, names: Iterable[str]) -> list[int]:
    """The documents on which a key's metric failed for any of these outputs."""
    told = (run.evidence.get(name, {}).get(key, ()) for name in names)
    return sorted({row for scores in told for row, score in enumerate(scores) if score.failure})


def sample(run: Run, key: str, systems: Iterable[Sequence[str]]) -> Sample:
    """One key's scores. Where its metric failed for any system, none has a score."""
    systems = list(systems)
    names = [name for repeats in systems for name in repeats]
    failed = failures(run, key, run.origins)

    def stack(column: str) -> Floats:
        values = np.stack([run.scores[name][column] for name in names])
        values[:, failed] = np.nan
        return values

    about = run.keys[key]
    low, high = about.bounds
    found = Sample(
        stack(key),
        np.arange(len(systems)).repeat(list(map(len, systems))),
        (-np.inf if low is None else low, np.inf if high is None else high),
    )
    if about.covariate:
        return replace(found, covariate=stack(about.covariate))
    if not about.counts:
        return found
    [method] = (method for method in run.methods.values() if key in method.keys)
    counts = np.array([[run.scores[name][column] for name in names] for column in about.counts])
    counts[..., failed] = 0
    return replace(found, counts=counts, pool=METRICS[method.name].pool)


def test_systems(run: Run, design: Design) -> tuple[Levels, list[Tested]]:
    """Each system's level on each key, and the tests of all pairs."""
    levels: Levels = {run.corpus.system_of(name): {} for name in run.names}
    systems, tests = {key: members(run, key) for key in run.keys}, []
    samples = (sample(run, key, held.values()) for key, held in systems.items())
    for key, (means, gaps) in zip(systems, compare(samples, design), strict=True):
        for label, figures in zip(systems[key], plain_rows(means), strict=True):
            levels[label][key] = Estimate(*figures)
        tests.append(Tested(key, combinations(systems[key], 2), gaps))
    return levels, tests


def differences(tests: list[Tested]) -> list[Difference]:
    """With Holm's correction over all the tests of each key."""
    return differences_together({"": tests})[""]


def differences_together[K](families: Mapping[K, list[Tested]]) -> dict[K, list[Difference]]:
    """The same, over the tests of all these lists at once."""
    p_values = defaultdict(list)
    for test in chain.from_iterable(families.values()):
        p_values[test.key].append(test.gaps.p)
    adjusted = {key: plain_rows([holm(np.concatenate(p))]) for key, p in p_values.items()}
    return {
        name: [
            Difference(a, b, key, difference, low, high, p, next(adjusted[key])[0], n, detectable)
            for key, pairs, gaps in tests
            for (a, b), (difference, low, high, p, n, detectable) in zip(
                pairs, plain_rows(gaps), strict=True
            )
        ]
        for name, tests in families.items()
    }
