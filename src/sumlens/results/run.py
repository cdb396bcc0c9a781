"""A run: the working data that `summarize`, `score` and `analyze` each take and give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, cast

from sumlens._support.kernels import Floats
from sumlens.corpus import Corpus
from sumlens.errors import SumlensError
from sumlens.options import Options
from sumlens.results.key import Key, Role
from sumlens.results.results import REFERENCE, LeftOut, Results
from sumlens.results.score import Score

Pairs = dict[tuple[str, str], dict[str, Floats]]
"""By the names of two outputs, then by measure: a value for each document."""


@dataclass(frozen=True)
class Origin:
    """Where one system's outputs, or one seed's, came from."""

    kind: Literal["stored", "run"]
    signature: str
    extractive: bool = False
    oracle: bool = False
    notes: tuple[str, ...] = ()
    seconds: float | None = None
    """A document, for a system whose summaries are not timed one by one."""
    price: tuple[float, float] | None = None
    listed: bool = True
    """False where it is in the run only as the extractive system."""
    asked_as: str | None = None
    """The signature before it ran, by which the same spec is known again."""
    budget: dict[str, Any] | None = None
    """The one that it was given, such as {"words": 50}."""


@dataclass(frozen=True)
class Detail:
    """What a model or a function told of making one summary; `Summary` explains the fields."""

    read: float = 1.0
    capped: bool = False
    seconds: float | None = None
    tokens: int | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    note: str | None = None
    uncut: str | None = None


@dataclass(frozen=True)
class Method:
    """A metric as a run remembers it."""

    name: str
    """In the table of metrics."""
    spec: str | None
    """What builds it again; None for a function that was passed in Python."""
    signature: str | None
    keys: dict[str, Key]
    notes: tuple[str, ...] = ()
    file_hash: str | None = None
    """Of the file that a function came from."""
    baseline: str | None = None
    """What it compared the summaries with, if it does that."""
    memory: dict[str, list[str]] = field(default_factory=dict)
    """`Setup.memory`, as the metric left it."""


@dataclass(frozen=True)
class PairMethod:
    """How `Run.pairs` was measured."""

    settings: dict[str, str] = field(default_factory=dict)
    controls: dict[str, Literal["copying", "human"]] = field(default_factory=dict)
    """The names in the pairs that are no outputs of the run, and what each stands for."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Run:
    """Every list and array has one entry a document of `corpus`.

    Outputs go by name: a system's label, or a `Repeat`'s. The first reference is `REFERENCE`.
    """

    corpus: Corpus
    """The documents that every system has a summary for. `systems` has the texts as written."""
    options: Options
    origins: dict[str, Origin] = field(default_factory=dict)
    """The outputs that are compared. The corpus may hold others."""
    details: dict[str, list[Detail]] = field(default_factory=dict)
    left_out: tuple[LeftOut, ...] = ()
    dropped: tuple[str, ...] = ()
    """The documents that left the run, with their outputs, as lines of JSON: nothing is lost."""
    bodies: dict[str, list[str]] = field(default_factory=dict)
    """What was scored of each text."""
    refusals: dict[str, list[bool]] = field(default_factory=dict)
    text_rules: str = ""
    """The versions of the code that found the bodies and their sentences."""
    methods: dict[str, Method] = field(default_factory=dict)
    """By the metric's label."""
    scores: dict[str, dict[str, Floats]] = field(default_factory=dict)
    """By name, then by key or count; NaN is undefined."""
    evidence: dict[str, dict[str, list[Score]]] = field(default_factory=dict)
    """By name, then by key, for the metrics that give more than a number."""
    pairs: Pairs = field(default_factory=dict)
    pair_method: PairMethod | None = None
    analysis: Results | None = None

    @property
    def results(self) -> Results:
        if self.analysis is None:
            raise SumlensError("This run has not been analyzed.")
        return self.analysis

    @property
    def keys(self) -> dict[str, Key]:
        return {name: key for method in self.methods.values() for name, key in method.keys.items()}

    def key_for(self, role: Role) -> str:
        return next(name for name, key in self.keys.items() if key.role == role)

    def keys_for(self, *roles: Role) -> list[str]:
        """All that have one of these roles, in the roles' order."""
        return [name for role in roles for name, key in self.keys.items() if key.role == role]

    @property
    def systems(self) -> dict[str, list[str]]:
        """Each system's label, with the names of its outputs: one, or one a seed."""
        systems: dict[str, list[str]] = {}
        for name in self.origins:
            systems.setdefault(self.corpus.system_of(name), []).append(name)
        return systems

    @property
    def names(self) -> list[str]:
        """The outputs that were scored, the reference last."""
        return [name for name in (*self.origins, REFERENCE) if name in self.bodies]

    def written(self, name: str) -> list[str]:
        if name == REFERENCE:
            return [references[0] for references in self.corpus.references or ()]
        return cast(list[str], self.corpus.systems[name])  # A run has left out what is missing.

    def forget(self, labels: Iterable[str]) -> Self:
        """The run without the scores of these metrics, which must then give them again."""
        keys = {
            key for label in labels if label in self.methods for key in self.methods[label].keys
        }

        def without[T](by_name: dict[str, dict[str, T]]) -> dict[str, dict[str, T]]:
            return {
                name: {key: column for key, column in columns.items() if key not in keys}
                for name, columns in by_name.items()
            }

        return replace(self, scores=without(self.scores), evidence=without(self.evidence))

    def take(self, rows: Sequence[int]) -> Self:
        """The run on these documents alone, without the results of the whole."""
        rows = list(rows)

        def pick[T](columns: dict[str, list[T]]) -> dict[str, list[T]]:
            return {name: [column[row] for row in rows] for name, column in columns.items()}

        def pick_numbers(columns: dict[str, Floats]) -> dict[str, Floats]:
            return {name: column[rows] for name, column in columns.items()}

        return replace(
            self,
            corpus=self.corpus.take(rows),
            details=pick(self.details),
            bodies=pick(self.bodies),
            refusals=pick(self.refusals),
            scores={name: pick_numbers(columns) for name, columns in self.scores.items()},
            evidence={name: pick(columns) for name, columns in self.evidence.items()},
            pairs={pair: pick_numbers(measures) for pair, measures in self.pairs.items()},
            analysis=None,
        )
