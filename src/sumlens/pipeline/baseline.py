"""Each system against a baseline: one system of the run, or its namesake in another run."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np

from sumlens.corpus import Repeat
from sumlens.metrics.build import Measure
from sumlens.pipeline.documents import number_sources
from sumlens.pipeline.opponents import shared_rows
from sumlens.pipeline.score import score
from sumlens.pipeline.significance import Tested, differences, sample
from sumlens.results import Baseline, Change
from sumlens.results.results import plain_rows
from sumlens.results.run import Run
from sumlens.stats import Design, Sample, compare

_WORST = 5


@dataclass(frozen=True)
class Matchup:
    """The candidates beside their baselines, on the documents that both have."""

    name: str
    kind: Literal["system", "run"]
    run: Run | None
    """The outputs of both sides, with the keys that both have; None if they share no document."""
    opponents: dict[str, str]
    """Each candidate's label, and its baseline's."""
    absent: list[str]
    """The ids of the baseline's documents that the candidates lack."""
    vanished: Sequence[str] = ()
    """The baseline's systems that the data lacks, where the caller left the choice to the data."""


def against_system(run: Run, label: str) -> Matchup:
    opponents = {other: label for other in run.systems if other != label}
    return Matchup(label, "system", run, opponents, [])


def against_run(run: Run, earlier: Run, name: str, measures: Mapping[str, Measure]) -> Matchup:
    """The earlier run's summaries are scored again wherever a metric may have changed since."""
    opponents = {label: f"{label} (baseline)" for label in run.systems if label in earlier.systems}
    shared = shared_rows(run.corpus, earlier.corpus)
    held = set(shared.values())
    not_drawn = set(run.corpus.drawn_from) - set(run.corpus.ids)
    absent = [
        id for row, id in enumerate(earlier.corpus.ids) if row not in held and id not in not_drawn
    ]
    if not (shared and opponents):
        return Matchup(name, "run", None, opponents, absent)
    ours, theirs = run.take(list(shared)), earlier.take(list(shared.values()))
    current = {
        label: measure
        for label, measure in measures.items()
        if label in earlier.methods or measure.baseline
    }
    theirs = theirs.forget(label for label, one in current.items() if _is_stale(one, ours, theirs))
    theirs = replace(
        theirs,
        corpus=replace(
            theirs.corpus,
            languages=ours.corpus.languages,
            key_facts=ours.corpus.key_facts,
            metadata=ours.corpus.metadata,
        ),
        options=run.options,
        origins={
            name: earlier.origins[name] for label in opponents for name in earlier.systems[label]
        },
    )
    # Against the baseline, its own summaries tie.
    theirs = score(theirs, current, {}, with_reference=False, earlier=theirs)
    methods = {
        label: method
        for label, method in run.methods.items()
        if label in theirs.methods and theirs.methods[label].signature == method.signature
    }
    renamed = {name: f"\0{name}" for name in theirs.origins}
    repeats = {
        new: Repeat(opponents[theirs.corpus.system_of(old)], "") for old, new in renamed.items()
    }
    both = replace(
        ours,
        corpus=replace(ours.corpus, repeats=ours.corpus.repeats | repeats),
        origins=ours.origins | {new: theirs.origins[old] for old, new in renamed.items()},
        methods=methods,
        scores=ours.scores | {new: theirs.scores[old] for old, new in renamed.items()},
        evidence=ours.evidence | {new: theirs.evidence[old] for old, new in renamed.items()},
    )
    return Matchup(name, "run", both, opponents, absent)


def _is_stale(measure: Measure, ours: Run, theirs: Run) -> bool:
    """Whether a metric may score their summaries otherwise, though its signature is the same."""
    # No signature can name all that a function reads, such as a threshold in another module.
    if measure.spec.name == "py" or measure.baseline:
        return True
    fields = measure.metric.fields
    return any(ours.corpus.column(name) != theirs.corpus.column(name) for name in fields)


def test_changes(matchup: Matchup) -> Baseline:
    run = matchup.run
    if run is None:
        return Baseline(matchup.name, matchup.kind, 0, [])
    design = Design(number_sources(run.corpus), run.options.seed)
    tests = []
    details: list[dict[str, Any]] = []
    for key, pair in product(run.keys, matchup.opponents.items()):
        scores = _on_shared(sample(run, key, (sorted(run.systems[label]) for label in pair)))
        [(levels, gaps)] = compare([scores], design)
        [after], [before] = plain_rows([levels.mean])
        tests.append(Tested(key, [pair], gaps))
        details.append({"before": before, "after": after, "worst": _worst(run, key, scores)})
    changes = [
        Change(**asdict(test), **detail)
        for test, detail in zip(differences(tests), details, strict=True)
    ]
    return Baseline(matchup.name, matchup.kind, len(run.corpus), changes)


def _worst(run: Run, key: str, scores: Sample) -> list[str]:
    candidate, baseline = (scores.values[scores.systems == side].mean(axis=0) for side in (0, 1))
    gains = (candidate - baseline) * (run.keys[key].sense if run.keys[key].judges else 0)
    worst = [row for row in np.argsort(gains, kind="stable")[:_WORST] if gains[row] < 0]
    return [run.corpus.ids[row] for row in worst]


def _on_shared(scores: Sample) -> Sample:
    """So that the two means differ by just the difference that is tested."""
    if scores.counts is not None:
        return replace(scores, counts=scores.counts * scores.counts.any(axis=0).all(axis=0))
    defined = [~np.isnan(scores.values[scores.systems == side]).all(axis=0) for side in (0, 1)]
    return replace(scores, values=np.where(defined[0] & defined[1], scores.values, np.nan))
