"""A run's folder. docs/formats.md describes its files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from sumlens._support.forking import check_polars
from sumlens.corpus import Corpus
from sumlens.errors import InputError, SumlensError
from sumlens.options import Options, Running, Scoring, as_list
from sumlens.results.folder import check_replaceable, reading, writing
from sumlens.results.results import FORMAT, Results
from sumlens.results.run import Method, Origin, PairMethod, Run

if TYPE_CHECKING:
    from sumlens.results.parquet import Tables

_RESULTS, _STATE, _DROPPED = "results.json", "run.json", "dropped.jsonl"
_OF_THIS_MACHINE = ("no_cache", "scheduler")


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


type Upgrade = Callable[[Results, Tables], tuple[Results, State, Tables]]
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
    from sumlens.results import parquet  # Polars is slow to import, and a comparison needs none.

    check_polars("Saving a run")
    check_destination(folder)
    results = replace(run.results, format=FORMAT)
    try:
        with writing(folder, _is_replaceable) as staged:
            parquet.write(run, staged)
            (staged / _STATE).write_bytes(msgspec.json.encode(_state(run), enc_hook=_plain))
            texts = {**extras, _DROPPED: "".join(run.dropped), _RESULTS: results.to_json()}
            for name, text in texts.items():
                (staged / name).write_text(text, "utf-8")
    except parquet.FAULTS as error:
        raise SumlensError(f"Could not save the run in {folder}: {error}") from error


def load(folder: Path, upgrade: Upgrade) -> Run:
    from sumlens.results import parquet

    check_polars("Opening a run")
    try:
        with reading(folder) as locate:
            results, tables = _results(folder, locate(_RESULTS)), parquet.scan(locate)
            if results.format == 1:
                results, state, made = upgrade(results, {n: t.collect() for n, t in tables.items()})
                return parquet.fill(_run(results, state), {n: t.lazy() for n, t in made.items()})
            state = msgspec.json.decode(locate(_STATE).read_bytes(), type=State)
            dropped = locate(_DROPPED).read_text("utf-8").splitlines(keepends=True)
            return replace(parquet.fill(_run(results, state), tables), dropped=tuple(dropped))
    except (*parquet.FAULTS, KeyError, msgspec.DecodeError) as error:
        raise InputError(f"The run in {folder} is damaged: {error}") from error


def _results(folder: Path, file: Path) -> Results:
    stamp = _stamp(file)
    if stamp is None:
        raise InputError(f"{folder} is not a saved run: make one with compare --out {folder}.")
    if stamp.format > FORMAT:
        raise InputError(f"{folder} has format {stamp.format}: it needs a newer Sumlens.")
    return msgspec.json.decode(file.read_bytes(), type=Results)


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


def _run(results: Results, state: State) -> Run:
    """Without what its tables hold."""
    return Run(
        state.corpus,
        Options(**state.options),
        state.origins,
        left_out=tuple(results.left_out),
        text_rules=state.text_rules,
        methods=state.methods,
        pair_method=state.pair_method,
        analysis=results,
    )
