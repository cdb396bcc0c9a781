"""The findings of a run: what `results.json` holds. What is undefined is None."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from sumlens._support.wording import name_documents
from sumlens.results.estimates import Difference, Estimate
from sumlens.results.key import Key, Role
from sumlens.results.verdict import Rate, Verdict

FORMAT = 2
REFERENCE = "reference"
"""The label of the reference's own row, the human level."""


@dataclass(frozen=True)
class Slice:
    """The results on some of the documents. Each p is adjusted for the tests of all slices."""

    documents: int
    systems: dict[str, dict[str, Estimate]]
    tests: list[Difference]
    against_rest: list[Difference]
    """Each system here, less the same system on the other documents."""


@dataclass(frozen=True)
class Change(Difference):
    """A system, `a`, against its baseline, `b`, on the documents that both have a score for."""

    before: float | None
    after: float | None
    worst: list[str]
    """The ids of the few documents that lost most."""


@dataclass(frozen=True)
class Baseline:
    name: str
    kind: Literal["system", "run"]
    """One system of this run, or each system's namesake in another."""
    documents: int
    """How many documents the two sides share."""
    tests: list[Change]


@dataclass(frozen=True)
class Check:
    """One rule of a gate, for one system."""

    system: str
    rule: str
    passed: bool
    reason: str
    """Why it failed; or, if it passed, how large a loss could have been missed."""


@dataclass(frozen=True)
class Gate:
    passed: bool
    checks: list[Check]


@dataclass(frozen=True)
class LeftOut:
    """Documents that no system is scored on. Each is listed under its first cause alone."""

    system: str | None
    """The system that lacks a summary for them, or None where they lack a reference."""
    failure: str | None
    """Why it could not make them, where it was run."""
    ids: list[str]

    def __str__(self) -> str:
        if self.system is None:
            cause = "for want of a reference"
        elif self.failure is None:
            cause = f"for want of an output of {self.system}"
        else:
            cause = f"as {self.system} failed ({self.failure}); the same command tries them again"
        return f"Left out for all systems, {cause}: {name_documents(self.ids)}."


@dataclass(frozen=True)
class PairOverlap:
    """The share of a system's distinct words that another summary holds."""

    system: str
    against: str
    mean: float | None
    std: float | None
    low: float | None
    high: float | None
    n: int


@dataclass(frozen=True)
class NearerShare:
    """The share of summaries nearer to the extractive summary than to the reference."""

    system: str
    extractive: str
    distance: Literal["euclidean", "cosine"]
    score: float | None
    low: float | None
    high: float | None
    p: float | None
    ties: int
    n: int
    margin: Estimate
    """The distance to the reference less that to the extractive summary."""
    role: Literal["system", "copying", "human"] = "system"
    """Who is scored: a system, another extractive system, or a further human reference."""


@dataclass(frozen=True)
class Agreement:
    """How well a score correlates with a human measure."""

    metric: str
    measure: str
    level: Literal["system", "summary"]
    method: Literal["pearson", "spearman", "kendall"]
    value: float | None
    low: float | None
    high: float | None
    n: int


@dataclass(frozen=True)
class About:
    """Where a system's summaries came from, and what befell them."""

    origin: Literal["stored", "run"]
    signature: str
    extractive: bool = False
    """Whether the others were compared with it as the extractive system."""
    seconds: float | None = None
    """Seconds a document; for a cached summary, the time that it first took."""
    tokens: float | None = None
    read: float = 1.0
    """The mean share of a source that it read."""
    truncated: int = 0
    capped: int = 0
    empty: int = 0
    failed: int = 0
    refused: int = 0
    """Of the empty summaries, those that were a refusal."""
    oracle: bool = False
    """Whether it sees the reference, and so does not compete."""
    seeds: list[str] = field(default_factory=list)
    tokens_in: float | None = None
    tokens_out: float | None = None
    cost: float | None = None
    """Of one document, at the system's price."""
    total_cost: float | None = None
    budget: dict[str, Any] | None = None
    """The length that it is held to, such as {"words": 50}."""


@dataclass(frozen=True, kw_only=True)
class Results:
    format: int = FORMAT
    signature: str
    settings: dict[str, str] = field(default_factory=dict)
    """The parts of the signature, but for the systems', which `about` has."""
    documents: int
    sources: int = 0
    """How many different ones the documents have: these are the units of every test."""
    data: str = ""
    """A fingerprint of the sources, references and queries."""
    references: tuple[int, int] = (0, 0)
    """The fewest and the most references that a document has."""
    systems: dict[str, dict[str, Estimate]]
    """Label, then score key. The reference's row lacks the keys that need a reference."""
    tests: list[Difference]
    pairwise_overlap: list[PairOverlap] = field(default_factory=list)
    absext: list[NearerShare] = field(default_factory=list)
    absext_controls: list[NearerShare] = field(default_factory=list)
    """The rows that `absext` must be read beside: other roles, and another extractive system."""
    agreement: list[Agreement] = field(default_factory=list)
    groups: dict[str, dict[str, Slice]] = field(default_factory=dict)
    """By column, then by value."""
    baseline: Baseline | None = None
    gate: Gate | None = None
    verdict: Verdict | None = None
    rates: dict[str, Rate] = field(default_factory=dict)
    """By label, where people labelled summaries as faithful or not."""
    left_out: list[LeftOut] = field(default_factory=list)
    unscored: dict[str, int] = field(default_factory=dict)
    """By key: the documents that its metric failed on, where there are any."""
    about: dict[str, About]
    keys: dict[str, Key]
    preset: str
    language: str
    """That of the most documents."""
    languages: dict[str, int] = field(default_factory=dict)
    notes: list[str]

    def key_for(self, role: Role) -> str | None:
        return next((name for name, key in self.keys.items() if key.role == role), None)

    @property
    def length_key(self) -> str:
        """Every run has one."""
        return next(name for name, key in self.keys.items() if key.role == "length")

    @property
    def leading_key(self) -> str | None:
        """What ranks the systems: the first score against the reference, or else the user's."""
        ranking = (
            name
            for group in ("quality", "custom")
            for name, key in self.keys.items()
            if key.group == group and key.shown and key.sense
        )
        return next(ranking, None)

    def to_dict(self) -> dict[str, Any]:
        built: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return built

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=1).decode() + "\n"


def plain_rows(columns: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    """The rows across NumPy arrays as a record's fields: Python's numbers, and None for NaN."""
    plain = ([None if value != value else value for value in one.tolist()] for one in columns)
    return zip(*plain, strict=True)
