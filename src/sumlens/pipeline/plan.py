"""A call, checked before any work is spent on it; and its steps, in order."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sumlens._support.spec import parse
from sumlens._support.wording import quoted
from sumlens.errors import InputError
from sumlens.metrics import build as building
from sumlens.metrics.build import Measure, Metrics, Request
from sumlens.metrics.pairwise.measure import Pairwise, implied_extractive, is_pairwise
from sumlens.options import AUTO, Options, as_list
from sumlens.pipeline import systems as resolving
from sumlens.pipeline.analyze import analyze
from sumlens.pipeline.baseline import Matchup, against_run, against_system
from sumlens.pipeline.budgets import with_budget_key
from sumlens.pipeline.documents import complete, subset, with_languages, with_query
from sumlens.pipeline.gate import Rule, read_rules
from sumlens.pipeline.opponents import name_baseline
from sumlens.pipeline.saved import open_run, request_again, resume
from sumlens.pipeline.score import TEXT_RULES, score
from sumlens.pipeline.slices import split
from sumlens.pipeline.summarize import summarize, summarize_all
from sumlens.pipeline.systems import Systems
from sumlens.readers import limits, load
from sumlens.results import Key
from sumlens.results.run import Run
from sumlens.results.stored import is_run
from sumlens.summarizers.base import Summarizer
from sumlens.summarizers.build import build, run_budget
from sumlens.text import languages

if TYPE_CHECKING:
    import polars as pl

_CONTROLS = ("textrank", "lexrank", "lsa", "luhn", "kl", "pacsum", "lead", "random")


@dataclass(frozen=True)
class Plan:
    run: Run
    """Its documents and stored outputs; if it is continued, also all that it has done."""
    summarizers: dict[str, Summarizer]
    measures: dict[str, Measure]
    """The metrics that may have something to score."""
    pairwise: Pairwise | None
    earlier: Run | None
    """The baseline, where that is another run."""
    rules: list[Rule]
    warnings: list[str]
    """What the caller must hear at once."""
    ids: list[str]
    """Of all the documents asked for, with those that are left out."""
    vanished: list[str]
    """The baseline run's stored systems that the data lacks, where the caller named none."""
    slices: int

    @classmethod
    def of(
        cls, data: Any, systems: Systems, metrics: Metrics, extractive: Systems, options: Options
    ) -> Self:
        """`data` may be a `Run`, or the folder of one, which is then continued."""
        if options.language != AUTO:
            languages.language(options.language)
        run_budget(options)
        asked, wanted = resolving.requests(systems), building.requests(metrics)
        folder = Path(data) if isinstance(data, str | os.PathLike) and is_run(data) else None
        saved = open_run(folder) if folder else data if isinstance(data, Run) else None
        anchors = resolving.requests(extractive)
        if not (anchors or (saved and _has_extractive(saved))):
            anchors = resolving.requests(implied_extractive(wanted))
        if saved:
            run, summarizers = resolving.add_systems(resume(saved, options), asked, anchors)
        else:
            run, summarizers = _start(data, asked, anchors, options)
        ids, run = run.corpus.ids, complete(run)
        _check_size(run)

        # What a saved run's costly metrics scored stands, unless there is more or other text.
        changed = not saved or run.origins != saved.origins or run.text_rules != TEXT_RULES
        paired = [request for request in wanted if is_pairwise(request, run.corpus)]
        single = [request for request in wanted if request not in paired]
        if not (wanted or saved):
            single = building.defaults(run.corpus)
        earlier = _earlier_run(run)
        run, measures = _choose_measures(run, single, changed, folder, earlier)
        sourceless = not (wanted or saved or run.corpus.sources) and run.corpus.references
        pairwise = None
        if paired or (changed and (_has_extractive(run) or run.pair_method or sourceless)):
            pairwise = Pairwise.of(run.corpus, run.options, _has_extractive(run))

        slices = sum(len(split(run.corpus, column)) for column in as_list(run.options.by))
        warnings = [measures[request.spec.label].metric.warning for request in single if wanted]
        vanished = []
        if earlier and not (asked or saved):
            stored = (name for name, origin in earlier.origins.items() if origin.kind == "stored")
            vanished = sorted(set(map(earlier.corpus.system_of, stored)) - run.systems.keys())
        warnings = list(filter(None, warnings))
        plan = cls(
            run, summarizers, measures, pairwise, earlier, [], warnings, ids, vanished, slices
        )
        return replace(plan, rules=read_rules(run.options, plan.keys, earlier))

    @property
    def keys(self) -> dict[str, Key]:
        methods = {label: measure.remember() for label, measure in self.measures.items()}
        run = replace(self.run, methods=building.in_order(self.run.methods | methods))
        return with_budget_key(run).keys

    def estimate(self) -> pl.DataFrame:
        from sumlens.pipeline.estimate import project

        return project(self.run, self.summarizers, self.measures, self.earlier)

    def score(self, with_reference: bool = False) -> Run:
        quick = {
            name: summarizer
            for name, summarizer in self.summarizers.items()
            if not (summarizer.costly or self.run.options.equal_length)
        }
        slow = {name: one for name, one in self.summarizers.items() if name not in quick}
        return score(summarize(self.run, slow), self.measures, quick, with_reference, self.earlier)

    def compare(self) -> Run:
        tests = math.comb(len(self.run.systems) + 1, 2) * len(self.keys) * (1 + self.slices)
        if tests > limits.MAX_TESTS:
            raise InputError(
                f"Each pair of systems on each key and slice makes {tests:,} tests, over the limit "
                f"of {limits.MAX_TESTS:,}. Name fewer systems or metrics, or drop a --by."
            )
        run = self.score(with_reference=True)
        if self.pairwise:
            run = self.pairwise.measure(run, _extracts(run))
        return analyze(run, self._matchup(run), self.rules)

    def _matchup(self, run: Run) -> Matchup | None:
        baseline = run.options.baseline
        if self.earlier:
            name = Path(baseline).resolve().name if isinstance(baseline, str | Path) else "baseline"
            matchup = against_run(run, self.earlier, name, self.measures)
            return replace(matchup, vanished=self.vanished)
        return against_system(run, baseline) if baseline else None


def _start(
    data: Any, asked: list[resolving.Request], anchors: list[resolving.Request], options: Options
) -> tuple[Run, dict[str, Summarizer]]:
    corpus = with_query(load(data, options, resolving.wanted_columns(asked + anchors)), options)
    options = replace(options, like=options.like or corpus.like)
    if corpus.sources or corpus.references or corpus.systems:
        corpus = with_languages(corpus, options)
    run, summarizers = resolving.add_systems(Run(corpus, options), asked, anchors)
    return subset(run, options), summarizers


def _check_size(run: Run) -> None:
    documents = len(run.corpus)
    for count, limit, unit in (
        (documents, limits.MAX_RUN_DOCUMENTS, "documents"),
        (documents * len(run.origins), limits.MAX_RUN_SUMMARIES, "summaries"),
    ):
        if count > limit:
            raise InputError(
                f"The run has {count:,} {unit}, over the limit of {limit:,}. Take a --sample."
            )


def _has_extractive(run: Run) -> bool:
    return any(origin.extractive for origin in run.origins.values())


def _choose_measures(
    run: Run, asked: list[Request], changed: bool, folder: Path | None, earlier: Run | None
) -> tuple[Run, dict[str, Measure]]:
    """A metric that is named again scores everything anew, so the run forgets what it gave."""
    requests = {request.spec.label: request for request in asked}
    baseline = name_baseline(run, earlier)
    for label, method in run.methods.items():
        stale = changed or (baseline and method.baseline not in (None, baseline))
        if label not in requests and (stale or not building.is_costly(method)):
            requests[label] = request_again(label, method, folder)
    requests.setdefault(building.ALWAYS, *building.requests(building.ALWAYS))
    corpus = run.corpus
    compared = {
        name: corpus.output_metadata[name] for name in run.origins.keys() & corpus.output_metadata
    }
    corpus = replace(corpus, output_metadata=compared)
    measures = {}
    for label, request in requests.items():
        remembered = [one.methods[label] for one in (earlier, run) if one and label in one.methods]
        measures[label] = building.build(request, corpus, run.options, baseline, remembered)
    return run.forget(request.spec.label for request in asked), measures


def _earlier_run(run: Run) -> Run | None:
    baseline: Any = run.options.baseline
    if baseline is None or (isinstance(baseline, str) and baseline in run.systems):
        return None
    if not (isinstance(baseline, Run) or is_run(baseline)):
        raise InputError(
            f"The baseline {str(baseline)!r} is neither a saved run nor one of the systems, "
            f"{quoted(run.systems)}."
        )
    earlier = baseline if isinstance(baseline, Run) else open_run(Path(baseline))
    if run.options.equal_length or earlier.options.equal_length:
        raise InputError("--equal-length cuts within one run: add both systems to one run instead.")
    if run.systems.keys().isdisjoint(earlier.systems) and not run.options.fail_if_worse:
        raise InputError(
            f"The baseline run has {quoted(earlier.systems)}, and this one {quoted(run.systems)}: "
            "give the systems to compare the same label, as in -s LABEL=SPEC."
        )
    return earlier


def _extracts(run: Run) -> Iterator[tuple[str, list[str]]]:
    for name in _CONTROLS if run.corpus.sources else ():
        summaries = summarize_all(build(parse(name), run.options, "truncate"), run.corpus, name)
        yield name, [summary.text for summary in summaries]
