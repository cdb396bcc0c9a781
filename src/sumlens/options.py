"""Every option, once: each field is a keyword in Python and a flag on the command line.

The docstrings are the command's help. Nothing heavy may be imported here.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sumlens.errors import InputError, unknown

LIKE = {"cnndm": 3, "xsum": 1}
"""The data sets whose checkpoints Sumlens knows, and how many sentences their summaries have."""
AUTO = "auto"


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read the data."""

    source: Path | None = None
    """A file with one source a line, or a folder of documents."""
    reference: list[Path] | None = None
    """The references: one text, a file with one a line, or a folder. Repeat it for several."""
    source_column: str | None = None
    """The column that holds the sources, or a path into nested rows such as doc.article."""
    reference_column: str | None = None
    """The column that holds the references."""
    human: list[str] | None = None
    """A column of human scores, in a table with a row for each summary; repeatable."""
    no_reference: bool = False
    """Take no column as the reference."""
    no_id: bool = False
    """Take no column as the id: number the rows, and match tables by their order."""
    encoding: str | None = None
    """The encoding of the text files that are not UTF-8 or UTF-16."""
    sheet: str | None = None
    """The sheet of a workbook that holds several tables."""
    split: str | None = None
    """The split of a hub data set; test unless given, or train for training."""
    allow_misaligned: bool = False
    """Accept a line-aligned file whose rows do not seem to match their documents."""

    @property
    def reference_paths(self) -> list[Path]:
        """In Python, `reference` may also be one path."""
        return [Path(path) for path in as_list(self.reference)]


@dataclass(frozen=True, kw_only=True)
class Running:
    """How to run the systems."""

    sentences: int | None = None
    """Length budget in sentences; 3 unless a budget is given, or up to 10 from summarize."""
    words: int | None = None
    """Length budget in words."""
    ratio: float | None = None
    """Length budget as a share of the source's sentences."""
    language: str = AUTO
    """The language code, for sentence rules, stop words and stems; else told from each text."""
    query: str | None = None
    """What to summarize for, where a document has no query of its own."""
    like: str | None = None
    """Take the lengths and checkpoints of a data set: cnndm or xsum."""
    seed: int = 0
    """The seed of --sample, the random system and the resampling."""
    no_cache: bool = False
    """Neither read nor write the cache of model outputs."""
    scheduler: str | None = None
    """The address of a Dask scheduler to run on (in Python, also a Client)."""

    def __post_init__(self) -> None:
        if self.like not in (None, *LIKE):
            raise unknown("data set", str(self.like), LIKE)
        if not 0 <= self.seed < 2**63:
            raise InputError(f"The seed must be from 0 to 2**63 - 1, not {self.seed}.")


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """How to score the summaries."""

    preset: str = "standard"
    """Whose definitions to follow: standard, rouge-score, rouge-score-split, pltrdy or paper."""
    no_stem: bool = False
    """Do not stem words for ROUGE."""
    no_split: bool = False
    """Take line breaks as the only sentence ends for ROUGE-Lsum."""
    encoder: str | None = None
    """The sentence encoder for --extractive: a hub name or a folder, then any keys, as for -m."""
    equal_length: bool = False
    """Cut each document's summaries to the length of the shortest before scoring."""
    limit: int | None = None
    """Use the first N documents."""
    sample: int | None = None
    """Use a seeded random N documents."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """What to ask of the scores."""

    by: list[str] | None = None
    """Also give the results for each value of this column, or by length; repeatable."""
    baseline: str | None = None
    """Test every system against the one of this label, or against its namesake in this run."""
    fail_if_worse: list[str] | None = None
    """Exit with 3 where a system is significantly worse than the baseline on this score key."""
    require: list[str] | None = None
    """Exit with 3 where a system's mean misses a bound, such as 'rouge1>=0.4'; repeatable."""


@dataclass(frozen=True, kw_only=True)
class Options(Reading, Running, Scoring, Analysis):
    """All options of a run."""

    def __new__(cls, **given: Any) -> Self:
        options = super().__new__(cls)
        options.__dict__["_given"] = given
        return options

    @property
    def given(self) -> dict[str, Any]:
        """The options that the caller named, which win over those of a saved run."""
        return dict(self.__dict__["_given"])

    def __post_init__(self) -> None:
        super().__post_init__()
        sizes = [size for size in (self.limit, self.sample) if size is not None]
        if len(sizes) > 1 or not all(hasattr(size, "__index__") and size >= 1 for size in sizes):
            raise InputError("Give either --limit or --sample, as a whole number from 1 up.")


def as_list(value: object) -> list[Any]:
    """In Python, a repeatable option may also be one value."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]
