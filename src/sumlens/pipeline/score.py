"""The second step: each summary's body, and its scores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from sumlens.execution.blocks import map_blocks
from sumlens.metrics.base import Scores
from sumlens.metrics.block import Block, interleave
from sumlens.metrics.build import Measure, in_order
from sumlens.metrics.presets import preset
from sumlens.pipeline.budgets import score_budgets
from sumlens.pipeline.by_language import by_language
from sumlens.pipeline.equal_length import cut_to_equal_length
from sumlens.pipeline.opponents import baseline_bodies
from sumlens.pipeline.summarize import documents, field_columns, time_alone
from sumlens.results import REFERENCE
from sumlens.results.run import Run
from sumlens.summarizers.base import Summarizer
from sumlens.text import SPLITTER, body

TEXT_RULES = f"{SPLITTER},{body.VERSION}"
Columns = dict[tuple[str, str], Any]
"""By the name of the outputs and by key: an array or a list, with an entry for each document."""
_WRITTEN, _BODY, _REFUSAL = "\0written", "\0body", "\0refusal"


def score(
    run: Run,
    measures: Mapping[str, Measure],
    quick: Mapping[str, Summarizer],
    with_reference: bool = True,
    earlier: Run | None = None,
) -> Run:
    """The run with every score that it lacks.

    Cheap metrics score all outputs anew, a block of documents at a time, and the `quick`
    summarizers run within those blocks, so that each source is analysed once. A costly metric
    keeps the scores that it gave to the same bodies. `earlier` is the baseline, if that is a run.
    """
    names = [*run.origins, *([REFERENCE] if with_reference and run.corpus.references else [])]
    cheap = [measure for measure in measures.values() if not measure.metric.costly]
    cut = cut_to_equal_length(run) if run.options.equal_length else None
    columns = by_language(run.corpus, partial(_score_blocks, run, names, cheap, quick, cut))
    before, run = run, _with_texts(run, names, quick, columns)
    run = _with_scores(run, cheap, columns)
    for language, rows in run.corpus.by_language().items():
        sample = _block(run.take(rows[:200]), names, language, ())
        for measure in measures.values():
            measure.by_language[language].check(sample)
    for measure in (measure for measure in measures.values() if measure.metric.costly):
        if due := _due(before, run, measure):
            columns = by_language(run.corpus, partial(_score_whole, run, due, measure, earlier))
            run = _with_scores(run, [measure], columns)
    methods = run.methods | {label: measure.remember() for label, measure in measures.items()}
    run = replace(run, methods=in_order(methods), text_rules=TEXT_RULES, analysis=None)
    return score_budgets(run)


def unscored_blocks(
    before: Run, now: Run, measure: Measure, earlier: Run | None
) -> Iterator[Block]:
    """What `score` would give a costly metric, where `now` has the bodies."""
    if due := _due(before, now, measure):
        for language, rows in now.corpus.by_language().items():
            yield _whole_block(now.take(rows), due, measure, earlier, language)


def _due(before: Run, now: Run, measure: Measure) -> list[str]:
    names = [name for name in now.names if name != REFERENCE or measure.metric.scores_reference]
    return [name for name in names if not _is_scored(before, now, measure, name)]


def _is_scored(before: Run, now: Run, measure: Measure, name: str) -> bool:
    earlier = before.methods.get(measure.spec.label)
    return (
        earlier is not None
        and earlier.signature == measure.remember().signature
        and before.text_rules == TEXT_RULES
        and before.bodies.get(name) == now.bodies[name]
        and measure.keys.keys() <= before.scores[name].keys()
        and not (measure.baseline and _has_new_seed(before, now))
    )


def _has_new_seed(before: Run, now: Run) -> bool:
    """It may change which of the baseline's summaries each one meets."""
    return any(len({name in before.bodies for name in names}) > 1 for names in now.systems.values())


def _score_blocks(
    run: Run,
    names: list[str],
    measures: list[Measure],
    quick: Mapping[str, Summarizer],
    cut: Run | None,
    language: str,
    rows: list[int] | None,
) -> Columns:
    """`cut` is the run with its outputs at equal length, where that is asked for."""
    part = cut or run
    part = part if rows is None else part.take(rows)
    corpus = part.corpus
    ready = {name: part.written(name) for name in names if name not in quick}
    summarizers = {name: summarizer.in_language(language) for name, summarizer in quick.items()}
    wanted = [name for summarizer in summarizers.values() for name in summarizer.fields]
    fields = field_columns(corpus, wanted + [name for m in measures for name in m.metric.fields])

    def work(rows: slice) -> Scores:
        batch = documents(corpus, rows, language, fields)
        texts = {name: column[rows] for name, column in ready.items()}
        for name, summarizer in summarizers.items():
            texts[name] = [summary.text for summary in summarizer.summarize(batch)]
        written = interleave(texts[name] for name in names)
        block = Block(batch, names, written, _splits(run), written if cut else None)
        refusals = np.zeros(len(written), bool)
        refusals[block.refusals] = True
        found: dict[str, Any] = {_BODY: block.summaries, _REFUSAL: refusals.reshape(block.shape)}
        if quick:
            found[_WRITTEN] = written
        for measure in measures:
            found |= measure.score(block)
        return found

    texts = list(ready.values())
    if corpus.sources and (quick or any(m.metric.needs == "source" for m in measures)):
        texts.append(corpus.sources)
    if corpus.references:
        texts.append(part.written(REFERENCE))
    columns = _by_name(names, _gather(map_blocks(work, texts, "Scoring"), len(corpus)))
    return columns | {(name, _REFUSAL): np.array(part.refusals[name]) for name in names if cut}


def _gather(blocks: Iterable[Scores], documents: int) -> Scores:
    """Each block goes into its place as it comes: to join them at the end takes twice the room."""
    whole: dict[str, Any] = {}
    filled = Counter[str]()
    for scores in blocks:
        for key, values in scores.items():
            if not isinstance(values, np.ndarray):
                whole.setdefault(key, []).extend(values)
                continue
            if key not in whole:
                whole[key] = np.empty((documents, values.shape[1]), order="F")
            whole[key][filled[key] : filled[key] + len(values)] = values
            filled[key] += len(values)
    return whole


def _score_whole(
    run: Run,
    names: list[str],
    measure: Measure,
    earlier: Run | None,
    language: str,
    rows: list[int] | None,
) -> Columns:
    part = run if rows is None else run.take(rows)
    return _by_name(names, measure.score(_whole_block(part, names, measure, earlier, language)))


def _whole_block(
    run: Run, names: list[str], measure: Measure, earlier: Run | None, language: str
) -> Block:
    block = _block(run, names, language, measure.metric.fields)
    if measure.baseline:
        block.baselines = interleave(baseline_bodies(run, name, earlier) for name in names)
    return block


def _block(run: Run, names: list[str], language: str, fields: Sequence[str]) -> Block:
    corpus = run.corpus
    bodies = interleave(run.bodies[name] for name in names)
    return Block(
        documents(corpus, slice(None), language, field_columns(corpus, fields)),
        names,
        bodies if run.options.equal_length else interleave(map(run.written, names)),
        _splits(run),
        bodies,
        {field: corpus.output_columns(field) for field in fields},
    )


def _splits(run: Run) -> bool:
    """Whether ROUGE takes sentences. Other metrics that need them split for themselves."""
    return not run.options.no_split and preset(run.options.preset).rouge.takes == "sentences"


def _by_name(names: list[str], scores: Scores) -> Columns:
    return {
        (name, key): values[:, at] if isinstance(values, np.ndarray) else values[at :: len(names)]
        for key, values in scores.items()
        for at, name in enumerate(names)
    }


def _with_texts(
    run: Run, names: list[str], quick: Mapping[str, Summarizer], columns: Columns
) -> Run:
    """Moves the texts out of `columns`."""
    written = {name: columns.pop((name, _WRITTEN), []) for name in names}
    texts = run.corpus.systems | {name: written[name] for name in quick}
    origins = dict(run.origins)
    for name, summarizer in quick.items():
        # Timed only beside a costly system, so that runs without one are equal to the byte.
        seconds = time_alone(summarizer, run.corpus) if run.details else None
        origins[name] = replace(origins[name], notes=summarizer.notes, seconds=seconds)
    return replace(
        run,
        corpus=replace(run.corpus, systems=texts),
        origins=origins,
        bodies={name: columns.pop((name, _BODY)) for name in names},
        refusals={name: columns.pop((name, _REFUSAL)).astype(bool).tolist() for name in names},
    )


def _with_scores(run: Run, measures: Iterable[Measure], columns: Columns) -> Run:
    scores = {name: dict(run.scores.get(name, {})) for name in run.bodies}
    evidence = {name: dict(run.evidence.get(name, {})) for name in run.bodies}
    skipped = {key for m in measures if not m.metric.scores_reference for key in m.keys}
    for (name, key), column in columns.items():
        if name == REFERENCE and key in skipped:  # It cannot be scored against itself.
            continue
        if isinstance(column, list):
            evidence[name][key] = column
            column = np.array([None if one.failure else one.value for one in column], float)
        scores[name][key] = column.astype(float, copy=False)
    return replace(run, scores=scores, evidence=evidence)
