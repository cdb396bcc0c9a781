"""A run's tables as Parquet files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from sumlens._support.kernels import Floats
from sumlens.corpus import Corpus
from sumlens.results import frames
from sumlens.results.results import REFERENCE
from sumlens.results.run import Detail, Run
from sumlens.text import Presplit

_TABLES = ("documents", "summaries", "scores", "pairs")
_PART = 4_000_000
"""A table is written in parts of about so many bytes, so that none is held twice."""
FAULTS = OSError, pl.exceptions.PolarsError
Tables = dict[str, pl.DataFrame]


def write(run: Run, folder: Path) -> None:
    for name, parts in zip(_TABLES, _tables(run), strict=True):
        _write(iter(parts), folder / f"{name}.parquet")


def scan(locate: Callable[[str], Path]) -> dict[str, pl.LazyFrame]:
    return {name: pl.scan_parquet(locate(f"{name}.parquet"), glob=False) for name in _TABLES}


def _tables(run: Run) -> Iterator[Iterable[pl.DataFrame]]:
    def parts(size: int) -> Iterator[Run]:
        rows = range(len(run.corpus))
        step = max(1, _PART * len(rows) // size)
        return (run.take(rows[at : at + step]) for at in rows[::step])

    numbers = sum(column.nbytes for columns in run.scores.values() for column in columns.values())
    yield map(frames.documents, parts(sum(map(len, run.corpus.sources or run.corpus.ids)) + 1))
    yield map(_as_stored, frames.summaries_in_parts(run))
    yield map(frames.scores, parts(numbers))
    yield [frames.pairs(run)]


def _write(parts: Iterator[pl.DataFrame], path: Path) -> None:
    first = next(parts)
    table = register_io_source(lambda *query: chain([first], parts), schema=first.schema)
    rows = min(frames.ROWS, 1 + _PART * len(first) // (1 + int(first.estimated_size())))
    table.sink_parquet(path, compression="lz4", row_group_size=rows)


def _as_stored(table: pl.DataFrame) -> pl.DataFrame:
    """A body that is the whole text is stored as null, or most runs would be twice the size."""
    return table.with_columns(body=pl.when(pl.col("body") != pl.col("text")).then("body"))


def fill(run: Run, tables: Mapping[str, pl.LazyFrame]) -> Run:
    """The run with the documents, summaries and scores of its tables."""
    run = replace(run, corpus=_corpus(tables["documents"], run.corpus))
    names = [*run.origins, *([REFERENCE] if run.corpus.references else [])]
    count = len(run.corpus)
    if {_length(tables["summaries"]), _length(tables["scores"])} != {len(names) * count}:
        raise KeyError("its tables differ in length")
    scores = _scores(tables["scores"], len(names))
    for at, name in enumerate(names):
        summaries = tables["summaries"].slice(at * count, count).collect()
        _restore(run, name, summaries, {column: values[at] for column, values in scores.items()})
    pairs = tables["pairs"].collect().partition_by("system", "against", as_dict=True)
    for (system, against), rows in pairs.items():
        run.pairs[str(system), str(against)] = {
            column.name: column.to_numpy()
            for column in rows.drop("id", "system", "against")
            if column.count()
        }
    return run


def _length(table: pl.LazyFrame) -> int:
    return int(table.select(pl.len()).collect().item())


def _parts(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    return (table.slice(at, frames.ROWS).collect() for at in range(0, _length(table), frames.ROWS))


def _scores(table: pl.LazyFrame, outputs: int) -> dict[str, Floats]:
    """By column: outputs by documents."""
    numbers = table.select(pl.selectors.numeric().cast(pl.Float64))
    return {
        name: numbers.select(name).collect().to_numpy().reshape(-1, outputs).T.copy()
        for name in numbers.collect_schema()
    }


def _corpus(table: pl.LazyFrame, rest: Corpus) -> Corpus:
    documents: dict[str, list[Any]] = {name: [] for name in table.collect_schema()}
    for part in _parts(table):
        for cells in part:
            documents[cells.name] += cells.to_list()

    def column(name: str) -> list[Any] | None:
        return documents[name] if any(cell is not None for cell in documents[name]) else None

    sources, references = column("source"), column("references")
    if sources:
        given = zip(sources, documents["presplit"], strict=True)
        sources = [Presplit(source) if presplit else source for source, presplit in given]
    return replace(
        rest,
        ids=documents["id"],
        sources=sources,
        references=references and list(map(tuple, references)),
        queries=column("query"),
        languages=column("language"),
    )


def _restore(run: Run, name: str, summaries: pl.DataFrame, scores: dict[str, Floats]) -> None:
    """Put one system's rows of the two tables into the run."""
    texts = summaries["text"].to_list()
    if name != REFERENCE:
        run.corpus.systems[name] = texts
    bodies = zip(texts, summaries["body"].to_list(), strict=True)
    run.bodies[name] = [text if body is None else body for text, body in bodies]
    run.refusals[name] = summaries["refusal"].to_list()
    if summaries["read"].count():
        details = summaries.select(field for field in frames.DETAILS if field in summaries)
        run.details[name] = [Detail(**row) for row in details.iter_rows(named=True)]
    run.scores[name], run.evidence[name] = {}, {}
    for label, key in run.keys.items():
        if label not in run.results.systems[run.corpus.system_of(name)]:
            continue
        for column in (label, *key.counts):
            run.scores[name][column] = scores[column]
        stored = {field: f"{label}_{field}" for field in frames.EVIDENCE}
        told = {field: column for field, column in stored.items() if column in summaries}
        if told:
            values = pl.Series(scores[label], nan_to_null=True)
            rows = summaries.select(value=values, **told).iter_rows(named=True)
            run.evidence[name][label] = list(map(frames.score_of, rows))
