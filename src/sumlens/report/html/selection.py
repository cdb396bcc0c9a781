"""Which documents the explorer holds, where all would make the page too large."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from sumlens._support.kernels import Ints
from sumlens.report.ranking import Ranking
from sumlens.results.run import Run

BUDGET = 12_000_000
"""Bytes of the explorer's data before compression."""
_EXTREMES = 3
_A_SCORE, _A_DOCUMENT = 7, 1000
"""Bytes. The second also keeps the list of very short documents quick to sort and search."""


@dataclass(frozen=True)
class Selection:
    rows: Ints
    """Of `Run.corpus`, rising."""
    random: Ints
    """Those of the rows that are a fair sample of all."""
    description: str


def select(run: Run, ranking: Ranking) -> Selection:
    sizes, count = _sizes(run), run.results.documents
    if sizes.sum() <= BUDGET:
        every = np.arange(count)
        return Selection(every, every, f"all {count:,} documents" if count > 1 else "the document")

    def within(rows: Ints, budget: float) -> Ints:
        rows = rows[sizes[rows] <= budget]
        return rows[np.cumsum(sizes[rows]) <= budget]

    name = ranking.leading or [*ranking.shown("copying"), run.results.length_key][0]
    wanted = _extremes(run, name)
    extreme = within(wanted, BUDGET / 4)
    random = within(np.random.default_rng(0).permutation(count), BUDGET - int(sizes[extreme].sum()))
    rows = np.union1d(random, extreme)
    description = f"{len(rows):,} of the {count:,} documents: {len(random):,} drawn at random"
    if len(rows) > len(random):
        among = " from among those" if len(extreme) < len(wanted) else ""
        description += (
            f", and {len(rows) - len(random):,} more{among} where a system has its highest "
            f"or lowest {run.results.keys[name].title}, or two systems differ most in it"
        )
    if too_long := int(np.sum(sizes > BUDGET - sizes[extreme].sum())):
        description += f" ({too_long:,} too long for any page)"
    return Selection(rows, np.sort(random), description)


def _sizes(run: Run) -> Ints:
    corpus = run.corpus
    sizes = np.full(len(corpus), len(run.names) * len(run.keys) * _A_SCORE + _A_DOCUMENT)
    sizes += _bytes(corpus.ids) + _bytes(corpus.sources or [""])
    sizes += _bytes(map("".join, corpus.references or [()]))
    for name in run.names:
        # A summary's marks take about as much room as its text.
        sizes += 2 * _bytes(run.written(name))
        for scores in run.evidence.get(name, {}).values():
            sizes += _bytes(score.explanation or "" for score in scores)
    return sizes


def _bytes(texts: Iterable[str]) -> Ints:
    return np.array(
        [len(text if text.isascii() else text.encode(errors="replace")) for text in texts]
    )


def _extremes(run: Run, key: str) -> Ints:
    """Each system's best and worst rows, then each pair's widest gaps; no row twice."""
    columns = [run.scores[name][key] for name in run.origins]
    rows = []
    for scores in columns:
        rows += [*np.argsort(scores)[:_EXTREMES], *np.argsort(-scores)[:_EXTREMES]]
    for first, second in permutations(columns, 2):
        rows.append(np.nan_to_num(first - second, nan=-np.inf).argmax())
    return np.array(list(dict.fromkeys(rows)))
