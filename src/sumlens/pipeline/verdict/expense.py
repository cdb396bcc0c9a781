"""Whether two systems really differ in length, time, tokens and cost."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sumlens._support.kernels import Floats
from sumlens.pipeline.significance import Tested, differences
from sumlens.results import Difference
from sumlens.results.results import plain_rows
from sumlens.results.run import Run
from sumlens.stats import Design, Sample, compare
from sumlens.stats.significance import holm


def test_expense(run: Run, pair: tuple[str, str], design: Design) -> list[Difference]:
    """On whatever is known for each summary of both, with Holm's correction over those."""
    systems = [sorted(run.systems[label]) for label in pair]
    owners = np.arange(2).repeat(list(map(len, systems)))
    known = [dict(_expenses(run, name)) for names in systems for name in names]
    tests = []
    for measure in (measure for measure in known[0] if all(measure in one for one in known)):
        [(_, gaps)] = compare([Sample(np.array([one[measure] for one in known]), owners)], design)
        tests += differences([Tested(measure, [pair], gaps)])
    adjusted = plain_rows([holm(np.array([test.p for test in tests], float))])
    return [replace(test, p_adjusted=p) for test, [p] in zip(tests, adjusted, strict=True)]


def _expenses(run: Run, name: str) -> Iterator[tuple[str, Floats]]:
    def column(field: str) -> Floats:
        return np.array([getattr(detail, field) for detail in run.details.get(name, ())], float)

    length = run.key_for("length")
    columns = {length: run.scores[name][length]}
    columns |= {"seconds": column("seconds"), "tokens": column("tokens")}
    if price := run.origins[name].price:
        columns["cost"] = (column("tokens_in") * price[0] + column("tokens_out") * price[1]) / 1e6
    return ((measure, values) for measure, values in columns.items() if not np.isnan(values).all())
