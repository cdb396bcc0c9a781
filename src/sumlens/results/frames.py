"""A run's tables, as users get them and as they are stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from itertools import zip_longest
from operator import attrgetter
from typing import Any

import numpy as np
import polars as pl

from sumlens._support.forking import check_polars
from sumlens._support.kernels import Floats
from sumlens.results.run import Run
from sumlens.results.score import Evidence, Passage, Score
from sumlens.text import Presplit

DETAILS: dict[str, Any] = {
    "read": pl.Float64,
    "capped": pl.Boolean,
    "seconds": pl.Float64,
    "tokens": pl.Int64,
    "tokens_in": pl.Int64,
    "tokens_out": pl.Int64,
    "note": pl.String,
    "uncut": pl.String,
}
_PLACE = pl.Struct({"begin": pl.Int64, "end": pl.Int64})
EVIDENCE: dict[str, Any] = {
    "explanation": pl.String,
    "marks": pl.List(pl.Struct({"text": pl.String, "label": pl.String})),
    "failure": pl.String,
    "note": pl.String,
    "sentences": pl.List(pl.Float64),
    "evidence": pl.List(pl.Struct({"sentence": pl.String, "passages": pl.List(_PLACE)})),
}
"""The fields of a `Score` that become a column KEY_FIELD, where any summary has them."""
ROWS = 10_000


def documents(run: Run) -> pl.DataFrame:
    corpus = run.corpus
    absent = [None] * len(corpus)
    sources = corpus.sources or absent
    return pl.DataFrame(
        {
            "id": pl.Series(corpus.ids, dtype=pl.String),
            "source": _strings(sources),
            "presplit": [isinstance(text, Presplit) for text in sources],
            "references": _lists(corpus.references)
            if corpus.references
            else pl.Series(absent, dtype=pl.List(pl.String)),
            "query": pl.Series(corpus.queries or absent, dtype=pl.String),
            "language": pl.Series(corpus.languages or absent, dtype=pl.String),
        }
    )


def summaries(run: Run) -> pl.DataFrame:
    """A system's rows stand together."""
    check_polars("The table of summaries")
    return pl.concat(summaries_in_parts(run))


def summaries_in_parts(run: Run) -> Iterator[pl.DataFrame]:
    """That table, a few rows at a time. Each part has all of its columns."""
    labels = _labels(run)
    evidence = [{column.name: column for column in _evidence(run, name)} for name in run.names]
    absent = {
        title: pl.lit(None, column.dtype) for told in evidence for title, column in told.items()
    }
    for at, name in enumerate(run.names):
        whose = {column: pl.lit(cells[at], pl.String) for column, cells in labels.items()}
        written, details = run.written(name), run.details.get(name)
        for first in range(0, len(written), ROWS):
            rows = slice(first, first + ROWS)
            yield (
                pl.DataFrame({"id": run.corpus.ids[rows]}, {"id": pl.String})
                .with_columns(**whose, **_texts(written[rows], run.bodies[name][rows]))
                .with_columns(
                    pl.Series("refusal", run.refusals[name][rows], pl.Boolean),
                    *(
                        pl.Series(field, [getattr(one, field) for one in details[rows]], kind)
                        if details
                        else pl.lit(None, kind).alias(field)
                        for field, kind in DETAILS.items()
                    ),
                    **absent | {title: column[rows] for title, column in evidence[at].items()},
                )
            )


def _texts(written: list[str], bodies: list[str]) -> dict[str, pl.Series]:
    text = _strings(written)
    return {"text": text, "body": text if bodies == written else _strings(bodies)}


def scores(run: Run) -> pl.DataFrame:
    """A document's rows stand together. The counts of pooled scores follow the keys."""
    counts = (column for key in run.keys.values() for column in key.counts)
    names = dict.fromkeys([*run.keys, *counts])
    return _by_document(run, run.corpus.ids, ((name, _numbers(run, name)) for name in names))


def explained_scores(run: Run, ids: list[str]) -> pl.DataFrame:
    """The keys and their explanations, null for those of `ids` that the run left out."""
    held = set(run.corpus.ids)
    present = np.array([name in held for name in ids])
    columns: dict[str, Any] = {}
    for key in run.keys:
        columns[key] = np.full((len(ids), len(run.names)), np.nan)
        columns[key][present] = _numbers(run, key)
        told = [run.evidence.get(name, {}).get(key, []) for name in run.names]
        if any(score.explanation for scores in told for score in scores):
            texts = columns[f"{key}_explanation"] = np.full(columns[key].shape, None)
            for at, column in enumerate(told):
                texts[present, at] = [score.explanation for score in column] or None
    return _by_document(run, ids, columns.items())


def _numbers(run: Run, column: str) -> Floats:
    absent = np.full(len(run.corpus), np.nan)
    return np.column_stack([run.scores[name].get(column, absent) for name in run.names])


def _by_document(run: Run, ids: list[str], columns: Iterable[tuple[str, Any]]) -> pl.DataFrame:
    """From documents-by-outputs arrays, with none of Polars' threads: it works in a fork too."""
    labels = _labels(run)
    texts = {"id": [name for name in ids for _ in labels["system"]]}
    texts |= {name: cells * len(ids) for name, cells in labels.items()}
    series = [pl.Series(name, cells, pl.String) for name, cells in texts.items()]
    for name, values in columns:
        if values.dtype == object:
            series.append(pl.Series(name, values.ravel().tolist(), pl.String))
        else:
            series.append(pl.Series(name, values.ravel(), nan_to_null=True))
    return pl.DataFrame(series)


def pairs(run: Run) -> pl.DataFrame:
    parts = [
        pl.DataFrame(
            {"id": run.corpus.ids, "system": system, "against": against, **measures},
            nan_to_null=True,
        )
        for (system, against), measures in run.pairs.items()
    ]
    empty = pl.DataFrame(schema=dict.fromkeys(("id", "system", "against"), pl.String))
    return pl.concat([empty, *parts], how="diagonal")


def _labels(run: Run) -> dict[str, list[Any]]:
    """For each of the outputs: its system and, in a run with repeats, its seed."""
    repeats = [run.corpus.repeats.get(name) for name in run.names]
    labels: dict[str, list[Any]] = {"system": list(map(run.corpus.system_of, run.names))}
    if any(repeats):
        labels["seed"] = [repeat and repeat.seed for repeat in repeats]
    return labels


def _evidence(run: Run, name: str) -> Iterator[pl.Series]:
    for key in run.keys:
        found = run.evidence.get(name, {}).get(key, [])
        for field, kind in EVIDENCE.items():
            values = list(map(_CELLS.get(field) or attrgetter(field), found))
            if values.count(None) < len(values):
                yield pl.Series(f"{key}_{field}", values, kind)


def _marks_cell(score: Score) -> list[dict[str, str]] | None:
    if not score.marks:
        return None
    return [{"text": text, "label": label} for text, label in score.marks.items()]


def _evidence_cell(score: Score) -> list[dict[str, Any]] | None:
    if score.evidence is None:
        return None
    return [
        {"sentence": one.sentence, "passages": [{"begin": b, "end": e} for b, e in one.passages]}
        for one in score.evidence
    ]


_CELLS = {"marks": _marks_cell, "evidence": _evidence_cell}


def score_of(row: dict[str, Any]) -> Score:
    """From its value and its cells of the table of summaries, by the name of the field."""
    row["marks"] = {mark["text"]: mark["label"] for mark in row.get("marks") or ()}
    if row.get("evidence") is not None:
        row["evidence"] = [
            Evidence(one["sentence"], tuple((at["begin"], at["end"]) for at in one["passages"]))
            for one in row["evidence"]
        ]
    return Score(**row)


def as_json(run: Run) -> dict[str, Any]:
    """To encode: the results and, where a metric gave any, the evidence for each sentence."""
    members = {field.name: getattr(run.results, field.name) for field in fields(run.results)}
    if evidence := list(_evidence_rows(run)):
        members["evidence"] = evidence
    return members


def _evidence_rows(run: Run) -> Iterator[dict[str, Any]]:
    labels = _labels(run)
    for at, name in enumerate(run.names):
        whose = {column: cells[at] for column, cells in labels.items()}
        for key in run.keys:
            for row, score in enumerate(run.evidence.get(name, {}).get(key, ())):
                if score.evidence and run.corpus.sources:
                    sentences = _quoted(score, run.corpus.sources[row])
                    yield {"id": run.corpus.ids[row], **whose, "key": key, "sentences": sentences}


def _quoted(score: Score, source: str) -> list[dict[str, Any]]:
    return [
        {
            "text": one.sentence,
            "value": value,
            "evidence": [asdict(Passage.of(source, place)) for place in one.passages],
        }
        for one, value in zip_longest(score.evidence or (), score.sentences or ())
    ]


def _strings(texts: Sequence[str | None]) -> pl.Series:
    """Through bytes: else Python keeps a UTF-8 copy of every text for good."""
    encoded = [text if text is None else text.encode(errors="replace") for text in texts]
    return pl.Series(encoded, dtype=pl.Binary).cast(pl.String)


def _lists(references: Sequence[tuple[str, ...]]) -> pl.Series:
    """Grouped from one column: built row by row, each list would take a buffer of its own."""
    rows = np.arange(len(references)).repeat(list(map(len, references)))
    texts = _strings([text for row in references for text in row])
    flat = pl.DataFrame({"row": rows, "references": texts})
    return flat.group_by("row", maintain_order=True).agg("references")["references"]
