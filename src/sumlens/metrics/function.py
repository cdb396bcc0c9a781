"""A user's own function as a metric."""

import hashlib
import json
import math
import warnings
from collections.abc import Mapping
from functools import partial, update_wrapper
from types import CodeType
from typing import Any, Literal, Self

import numpy as np

from sumlens._support import functions
from sumlens._support.encodable import encodable
from sumlens._support.spec import Parsers, one_of
from sumlens._support.wording import quoted
from sumlens.corpus import Corpus
from sumlens.errors import InputError, SumlensError
from sumlens.execution import map_batches
from sumlens.metrics.base import Metric, Scores, Setup
from sumlens.metrics.block import Block
from sumlens.results import Key, Score
from sumlens.text import lines_of

Better = Literal["higher", "lower", "neither"]
_SENSES: dict[str, Literal[1, -1, 0]] = {"higher": 1, "lower": -1, "neither": 0}
BETTER: Parsers = {"better": one_of(*_SENSES)}
_OF_THE_SUMMARY = ("summary", "sentences", "written")
_RETURNS = "a number, a bool, None, a pair of that and an explanation, or a sumlens.Score"


def metric(function: functions.Function | None = None, *, better: Better = "higher") -> Any:
    """Say which direction of a function's scores is better. It also works as a decorator."""
    if better not in _SENSES:
        raise InputError(f"better must be higher, lower or neither, not {better!r}.")
    if function is None:
        return partial(metric, better=better)
    directed = update_wrapper(partial(function), function)
    vars(directed)["better"] = better
    return directed


def custom_key(label: str, better: str) -> dict[str, Key]:
    return {label: Key(label, "custom", _SENSES[better])}


class Function(Metric):
    """Called once for each distinct summary and document, and never cached."""

    needs = None
    settings = BETTER
    takes_target = costly = custom = True

    def __init__(self, setup: Setup, function: functions.Function | None = None) -> None:
        super().__init__(setup)
        if function is None:
            path, name = functions.locate(setup.target)
            function, self.version = functions.from_file(path, name), functions.file_hash(path)
        else:
            self.version = _code_hash(function)
        self.function = function
        better = setup.settings.get("better") or getattr(function, "better", "higher")
        self.keys = custom_key(setup.label, better)
        self.asked: list[str] = []
        self.reads_outputs = False

    def in_language(self, code: str) -> Self:
        return self

    @property
    def signature(self) -> str:
        return f"function={functions.name_of(self.function)}@{self.version[:12]}"

    @property
    def scores_reference(self) -> bool:
        return super().scores_reference and not self.reads_outputs

    def prepare(self, corpus: Corpus) -> None:
        def has(name: str) -> bool:
            return name in _OF_THE_SUMMARY or bool(
                corpus.column(name) or corpus.output_columns(name)
            )

        of_outputs = (name for columns in corpus.output_metadata.values() for name in columns)
        known = quoted(dict.fromkeys([*_OF_THE_SUMMARY, *corpus.fields, *of_outputs]), 40)
        label, parameters = f"The metric {self.setup.label}", functions.parameters(self.function)
        self.asked = functions.asked_for(label, parameters, has, known)
        if not self.asked:
            raise InputError(f"{label} names nothing to score. By keyword, it may take {known}.")
        self.fields = tuple(name for name in self.asked if name not in _OF_THE_SUMMARY)
        self.needs = "reference" if {"reference", "references"} & set(self.asked) else None
        self.reads_outputs = any(corpus.shared_column(name) is None for name in self.fields)

    def score(self, block: Block) -> Scores:
        columns = {name: self._column(block, name) for name in self.asked}
        # The source stays out of the JSON, which would copy it for every system.
        sources = columns.pop("source", [""] * len(block.summaries))
        items = [
            (source, json.dumps({name: column[at] for name, column in columns.items()}))
            for at, source in enumerate(sources)
        ]
        label = self.setup.label
        calls: list[tuple[Score, str]] = map_batches(
            partial(_call_all, self.function, label, "source" in self.asked),
            items,
            key=None,
            returns=tuple[Score, str],
            title=label,
            options=self.options,
            batch_size=8,
        )
        # An exception's own words may quote a key or a document, so they are shown but not stored.
        errors = {score.failure: error for score, error in calls if error}
        if errors and all(score.failure for score, _ in calls):
            raise SumlensError(f"The metric {label} failed on every summary: {calls[0][1]}")
        for error in errors.values():
            warnings.warn(f"The metric {label} raised {error}", stacklevel=2)
        return {label: [score for score, _ in calls]}

    def _column(self, block: Block, name: str) -> list[Any]:
        if name == "sentences":
            return list(map(lines_of, block.lined_summaries))
        return {"summary": block.summaries, "written": block.written}.get(name) or block.field(name)


def _call_all(
    function: functions.Function, label: str, takes_source: bool, items: list[tuple[str, str]]
) -> list[tuple[Score, str]]:
    """Each item's score, and the exception that it raised, if any."""
    calls = []
    for source, fields in items:
        arguments = json.loads(fields) | ({"source": source} if takes_source else {})
        try:
            returned = function(**arguments)
        except Exception as error:
            kind = type(error).__name__
            calls.append((Score(failure=f"it raised {kind}"), f"{kind}: {error}"))
        else:
            calls.append((_as_score(returned, label), ""))
    return calls


def _as_score(returned: Any, label: str) -> Score:
    try:
        if isinstance(returned, Mapping):
            score = Score(**returned)
        elif isinstance(returned, tuple):
            score = Score(*returned)
        else:
            score = returned if isinstance(returned, Score) else Score(returned)
        if isinstance(score.value, str) or not isinstance(score.explanation, str | None):
            raise TypeError
        value = math.nan if score.value is None else float(score.value)
        marks = {str(text): str(remark) for text, remark in score.marks.items()}
        each = None if score.sentences is None else np.array(score.sentences, float).tolist()
    except TypeError, ValueError, AttributeError:
        raise InputError(
            f"The metric {label} returned {repr(returned)[:60]}. It must return {_RETURNS}."
        ) from None
    failure = str(score.failure) if score.failure else None
    if math.isinf(value):
        failure = failure or "its value was infinite"
    defined = not (failure or math.isnan(value))
    note = score.note and str(score.note)
    return Score(
        value if defined else None,
        score.explanation and encodable(score.explanation),
        marks=marks,
        failure=failure,
        note=note,
        sentences=each,
    )


def _code_hash(function: functions.Function) -> str:
    """Of a function's own instructions, wherever it stands. What it calls is not in it."""

    def describe(value: object) -> object:
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, [*map(describe, value.co_consts)]
        return sorted(map(repr, value)) if isinstance(value, frozenset) else value

    code = getattr(getattr(function, "func", function), "__code__", None)
    return hashlib.sha256(repr(describe(code)).encode()).hexdigest()
