"""A run's folder. docs/formats.md describes its files."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import polars as pl
from polars.io.plugins import register_io_source

from sumlens._support.forking import check_polars
from sumlens._support.kernels import Floats
from sumlens.corpus import Corpus
from sumlens.errors import InputError, SumlensError
from sumlens.options import Options, Running, Scoring, as_list
from sumlens.results import frames
from sumlens.results.folder import check_replaceable, reading, writing
from sumlens.results.results import FORMAT, REFERENCE, Results
from sumlens.results.run import Detail, Method, Origin, PairMethod, Run
from sumlens.text import Presplit

_RESULTS, _STATE, _DROPPED = "results.json", "run.json", "dropped.jsonl"
_TABLES = ("documents", "summaries", "scores", "pairs")
_PART = 4_000_000
"""A table is written in parts of about so many bytes, so that none is held twice."""
_OF_THIS_MACHINE = ("no_cache", "scheduler")
Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class State:
    """`run.json`: all that is needed to go on from a run, besides its tables."""

    options: dict[str, Any]
    origins: dict[str, Origin]
    methods: dict[str, Method]
    pair_method: PairMethod | None
    text_rules: str
    corpus: Corpus
    """Less the columns that the tables hold."""


Upgrade = Callable[[Results, Tables], tuple[Results, State, Tables]]
"""Makes the current format from what format 1 stored."""


@dataclass(frozen=True)
class _Stamp:
    """The part of `results.json` that every format has, and other programs' files lack."""

    format: int
    signature: str
    documents: int
    preset: str


def save(run: Run, folder: Path, extras: Mapping[str, str]) -> None:
    """Write the run and the texts in `extras`: all of it, or nothing."""
    check_polars("Saving a run")
    check_destination(folder)
    results = replace(run.results, format=FORMAT)
    try:
        with writing(folder, _is_replaceable) as staged:
            for name, parts in zip(_TABLES, _tables(run), strict=True):
                _write(iter(parts), staged / f"{name}.parquet")
            (staged / _STATE).write_bytes(msgspec.json.encode(_state(run), enc_hook=_plain))
            texts = {**extras, _DROPPED: "".join(run.dropped), _RESULTS: results.to_json()}
            for name, text in texts.items():
                (staged / name).write_text(text, "utf-8")
    except (OSError, pl.exceptions.PolarsError) as error:
        raise SumlensError(f"Could not save the run in {folder}: {error}") from error


def load(folder: Path, upgrade: Upgrade) -> Run:
    check_polars("Opening a run")
    with _refusing_damage(folder), reading(folder) as locate:
        stamp = _stamp(locate(_RESULTS))
        if stamp is None:
            raise InputError(f"{folder} is not a saved run: make one with compare --out {folder}.")
        if stamp.format > FORMAT:
            raise InputError(f"{folder} has format {stamp.format}: it needs a newer Sumlens.")
        results = msgspec.json.decode(locate(_RESULTS).read_bytes(), type=Results)
        tables = {name: pl.scan_parquet(locate(f"{name}.parquet"), glob=False) for name in _TABLES}
        if stamp.format == 1:
            results, state, made = upgrade(results, {n: t.collect() for n, t in tables.items()})
            return _assemble(results, state, {name: table.lazy() for name, table in made.items()})
        state = msgspec.json.decode(locate(_STATE).read_bytes(), type=State)
        dropped = locate(_DROPPED).read_text("utf-8").splitlines(keepends=True)
        return replace(_assemble(results, state, tables), dropped=tuple(dropped))


def is_run(folder: str | os.PathLike[str]) -> bool:
    """Whether it holds a run, of any format and even a damaged one."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a long name)
        return False
    with reading(Path(folder)) as locate:
        return _stamp(locate(_RESULTS)) is not None or locate("summaries.parquet").exists()


def check_destination(folder: Path) -> None:
    """Refuse, before any work is spent, a folder that a run may not or cannot go to."""
    check_replaceable(folder, _is_replaceable)


def _is_replaceable(results: Path) -> bool:
    stamp = _stamp(results)
    return stamp is not None and stamp.format <= FORMAT


def _stamp(results: Path) -> _Stamp | None:
    try:
        return msgspec.json.decode(results.read_bytes(), type=_Stamp)
    except OSError, msgspec.DecodeError:
        return None


@contextmanager
def _refusing_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, msgspec.DecodeError, pl.exceptions.PolarsError) as error:
        raise InputError(f"The run in {folder} is damaged: {error}") from error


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


def _plain(value: object) -> object:
    """Options may be NumPy's numbers, and a source's parts a subclass of str."""
    return str(value) if isinstance(value, str) else value.item()  # type: ignore[attr-defined]


def _state(run: Run) -> State:
    names = [field.name for kind in (Running, Scoring) for field in fields(kind)]
    options = {name: getattr(run.options, name) for name in names if name not in _OF_THIS_MACHINE}
    options["by"] = as_list(run.options.by)
    if (baseline := run.results.baseline) and baseline.kind == "system":
        options["baseline"] = baseline.name
    unused = {name: texts for name, texts in run.corpus.systems.items() if name not in run.origins}
    rest = replace(
        run.corpus,
        ids=[],
        sources=None,
        references=None,
        queries=None,
        languages=None,
        systems=unused,
    )
    return State(options, run.origins, run.methods, run.pair_method, run.text_rules, rest)


def _assemble(results: Results, state: State, tables: dict[str, pl.LazyFrame]) -> Run:
    run = Run(
        _corpus(tables["documents"], state.corpus),
        Options(**state.options),
        state.origins,
        left_out=tuple(results.left_out),
        text_rules=state.text_rules,
        methods=state.methods,
        pair_method=state.pair_method,
        analysis=results,
    )
    names = [*state.origins, *([REFERENCE] if run.corpus.references else [])]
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
