"""The calls on a corpus, and the `Comparison` that prints and saves itself."""

import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sumlens._support.printable import printable
from sumlens.errors import InputError
from sumlens.metrics.build import ALWAYS, Metrics, requests
from sumlens.metrics.pairwise.measure import is_pairwise
from sumlens.options import Analysis, Options
from sumlens.pipeline import notes
from sumlens.pipeline.plan import Plan
from sumlens.pipeline.saved import open_run
from sumlens.pipeline.systems import Systems
from sumlens.report import render
from sumlens.results import Results, stored
from sumlens.results.run import Run

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found."""

    run: Run

    @property
    def results(self) -> Results:
        return self.run.results

    @cached_property
    def scores(self) -> pl.DataFrame:
        """A row for each document and system."""
        from sumlens.results import frames

        return frames.scores(self.run)

    @cached_property
    def summaries(self) -> pl.DataFrame:
        """The texts as written and as scored, with what systems and metrics told of each."""
        from sumlens.results import frames

        return frames.summaries(self.run)

    @property
    def passed(self) -> bool:
        """Whether every system met `fail_if_worse` and `require`."""
        if self.results.gate is None:
            raise InputError("This run has no gate to pass: give fail_if_worse= or require=.")
        return self.results.gate.passed

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return dict(json.loads(self.render("json")))

    def render(self, format: str = "table", columns: Sequence[str] | None = None) -> str:
        """As table, json, csv, markdown, latex, html or gate; `columns` are score keys."""
        return render({"": self.run}, format, columns)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Store the run and its `report.html`. A folder that is not empty must be a run."""
        stored.save(self.run, Path(folder), {"report.html": self.render("html")})

    def __repr__(self) -> str:
        return self.render() + "".join(f"\nNote: {printable(note)}" for note in self.results.notes)

    def _repr_html_(self) -> str:
        from sumlens.report.html import render_notebook

        return render_notebook(self.results)


def compare(
    data: Any = None,
    systems: Systems = None,
    *,
    metrics: Metrics = None,
    extractive: Systems = None,
    **options: Any,
) -> Comparison:
    """Run the systems, score them, and test their differences.

    `data` is a path, a list of dicts, a pandas or Polars frame, or a Hugging Face `Dataset`; or
    a `Comparison` or a saved run, to continue. `systems`, `extractive` and `metrics` hold specs or
    functions, as a list or by label. The options are the command's, as in `sumlens.options`.
    """
    return Comparison(_plan(data, systems, metrics, extractive, options).compare())


def score(
    data: Any = None, metrics: Metrics = None, *, systems: Systems = None, **options: Any
) -> pl.DataFrame:
    """The scores of each document and system, with no statistics.

    A document that lacks a reference or any output has nulls for every system. That, and
    whatever else `compare` would note about the texts, comes as a warning.
    """
    from sumlens.results import frames

    plan = _plan(data, systems, metrics, None, options)
    if any(is_pairwise(request, plan.run.corpus) for request in requests(metrics)):
        raise InputError(
            "That metric compares two summaries with each other: ask compare() for it."
        )
    if any(options.get(field.name) for field in fields(Analysis)):
        raise InputError("score() makes no tests: ask compare() for slices, baselines and gates.")
    run = plan.score()
    for note in notes.on_run(replace(run, corpus=replace(run.corpus, notes=()))):
        warnings.warn(note, stacklevel=2)
    return frames.explained_scores(run, plan.ids)


def estimate(
    data: Any = None, systems: Systems = None, *, metrics: Metrics = None, **options: Any
) -> pl.DataFrame:
    """The seconds, tokens and cost that each model would take, projected from a few documents.

    A judge among the `metrics` has a row too, for which nothing is sent.
    """
    return _plan(data, systems, metrics or ALWAYS, None, options).estimate()


def load(folder: str | os.PathLike[str]) -> Comparison:
    """Open a saved run."""
    return Comparison(open_run(Path(folder)))


def _plan(
    data: Any, systems: Systems, metrics: Metrics, extractive: Systems, options: dict[str, Any]
) -> Plan:
    def unwrapped(value: Any) -> Any:
        return value.run if isinstance(value, Comparison) else value

    given = Options(**{name: unwrapped(value) for name, value in options.items()})
    plan = Plan.of(unwrapped(data), systems, metrics, extractive, given)
    for warning in plan.warnings:
        warnings.warn(warning, stacklevel=3)
    return plan
