"""sumlens reproduce"""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sumlens.cli.console import note
from sumlens.cli.flags import FLAT, Format
from sumlens.errors import InputError
from sumlens.options import LIKE, Options


@dataclass(frozen=True, kw_only=True)
class _Options(Options):
    preset: str = "paper"
    """Whose definitions to follow; paper unless given."""


def reproduce(
    *data: str,
    out: Path,
    system: Annotated[list[str] | None, Parameter(alias="-s")] = None,
    extractive: list[str] | None = None,
    format: Format = "table",
    options: Annotated[_Options, FLAT] = _Options(),
) -> None:
    """Run the study of Kumar and Gangadharaiah (2022): its Tables 2 to 4, tests and plots.

    Parameters
    ----------
    data
        cnndm and xsum from the hub unless given; cnndm=FILE and xsum=FILE for local copies.
    out
        Each data set's run and report.html go to a folder of its name in this one.
    system
        In place of bart, pegasus and t5; repeatable. In a path, {data} stands for cnndm or xsum,
        so that t5:t5-{data} is the model that you trained for each.
    extractive
        In place of matchsum and bertsumext; repeatable, and likewise.
    """
    from sumlens.api import paper
    from sumlens.metrics.presets import PRESETS
    from sumlens.report import render
    from sumlens.results.stored import check_destination

    given = [entry.partition("=") for entry in data or LIKE]
    sets = {name: path or name for name, _, path in given}
    if len(sets) < len(given) or not sets.keys() <= set(LIKE):
        raise InputError("Name each data set once: cnndm or cnndm=FILE, xsum or xsum=FILE.")
    for name in sets:
        check_destination(out / name)
    runs = {}
    for name, comparison in paper.reproduce(sets, system or (), extractive or (), options):
        comparison.save(out / name)
        runs[name] = comparison.run
        note(f"{name}: {message}" for message in comparison.results.notes)
    print(
        render(
            runs,
            format,
            [
                key
                for key in PRESETS["paper"].columns
                if all(key in run.results.keys for run in runs.values())
            ],
        ),
        end="",
    )
    note(f"The plots are in {out / name / 'report.html'}." for name in runs)
