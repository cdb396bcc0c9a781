"""The study of Kumar and Gangadharaiah (2022), as one call."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sumlens._support.spec import parse
from sumlens.api.comparison import Comparison
from sumlens.options import Options
from sumlens.pipeline.plan import Plan

# The paper's T5 was fine-tuned for each data set; the label says that this one is not.
ABSTRACTIVE = ("bart", "pegasus", "t5-base-untuned=t5")
EXTRACTIVE = ("matchsum", "bertsumext")


def reproduce(
    data: Mapping[str, Any], systems: Sequence[str], extractive: Sequence[str], options: Options
) -> Iterator[tuple[str, Comparison]]:
    """The comparison on each data set, cnndm or xsum. All are checked before any runs."""
    plans = {
        name: Plan.of(
            given,
            [_for_data(name, system) for system in systems or ABSTRACTIVE],
            None,
            [_for_data(name, system) for system in extractive or EXTRACTIVE],
            replace(options, like=name),
        )
        for name, given in data.items()
    }
    for name, plan in plans.items():
        yield name, Comparison(plan.compare())


def _for_data(name: str, system: str) -> str:
    """The spec with the data set's name for `{data}` in its target. A prompt keeps its own."""
    if "{data}" in system and (target := parse(system).target):
        return system.replace(f":{target}", f":{target.replace('{data}', name)}", 1)
    return system
