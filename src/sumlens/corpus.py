"""Documents with all that the data says of them, and the outputs that came with them."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from sumlens._support.wording import name_documents

Columns = dict[str, list[Any]]
"""By name, a value for each document: None, a bool, number or text, or lists and dicts of them."""


class Repeat(NamedTuple):
    """One of several runs of a system that differ only by seed."""

    system: str
    seed: str

    def __str__(self) -> str:
        """The name of its outputs."""
        return f"{self.system} (seed {self.seed})"


@dataclass(frozen=True)
class Corpus:
    """A document is one row across the lists: every list has one entry a document."""

    ids: list[str]
    sources: list[str] | None = None
    """A source given as a list of sentences is a `Presplit`. Several are joined by blank lines."""
    references: list[tuple[str, ...]] | None = None
    """Blank references are dropped, so a document may have none."""
    systems: dict[str, list[str | None]] = field(default_factory=dict)
    """Outputs as written, by name: None is a missing output, and "" an empty one."""
    human: dict[str, dict[str, list[float | None]]] = field(default_factory=dict)
    """By the name of the outputs, then by measure."""
    like: str | None = None
    """The data set whose defaults apply, where it was loaded by name."""
    notes: tuple[str, ...] = ()
    parts: list[tuple[str, ...]] | None = None
    """Where documents have several sources: each one's, apart."""
    queries: list[str | None] | None = None
    key_facts: list[tuple[str, ...]] | None = None
    languages: list[str] | None = None
    """Language codes. Readers leave them to the pipeline, which also reads a `language` column."""
    metadata: Columns = field(default_factory=dict)
    """The other columns."""
    output_metadata: dict[str, Columns] = field(default_factory=dict)
    """By the name of the outputs: the other columns of a long table, which has a row for each."""
    repeats: dict[str, Repeat] = field(default_factory=dict)
    """Which of the names in `systems` are one seed of a system. Any other name is the system's."""
    drawn_from: tuple[str, ...] = ()
    """Where these documents are a part of the data: the ids of all, in order."""

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int]) -> Self:
        """The corpus of these rows alone."""

        def pick[T](column: list[T]) -> list[T]:
            return [column[row] for row in rows]

        def pick_all(columns: Columns) -> Columns:
            return {name: pick(column) for name, column in columns.items()}

        return replace(
            self,
            ids=pick(self.ids),
            sources=self.sources and pick(self.sources),
            references=self.references and pick(self.references),
            parts=self.parts and pick(self.parts),
            queries=self.queries and pick(self.queries),
            key_facts=self.key_facts and pick(self.key_facts),
            languages=self.languages and pick(self.languages),
            metadata=pick_all(self.metadata),
            systems=pick_all(self.systems),
            human={name: pick_all(measures) for name, measures in self.human.items()},
            output_metadata={
                name: pick_all(columns) for name, columns in self.output_metadata.items()
            },
        )

    @property
    def fields(self) -> list[str]:
        """What a function, a prompt or a slice may name."""
        present = {
            "id": self.ids,
            "source": self.sources,
            "sources": self.sources,
            "reference": self.references,
            "references": self.references,
            "query": self.queries,
            "key_facts": self.key_facts,
            "language": self.languages,
        }
        return [*dict.fromkeys([*(name for name in present if present[name]), *self.metadata])]

    def column(self, name: str) -> list[Any] | None:
        """Each document's value of one of the `fields`, or None where the data lacks it."""
        if name == "sources" and self.sources:
            return [list(parts) for parts in self.parts or zip(self.sources, strict=True)]
        if name == "reference" and self.references:
            return [texts[0] if texts else None for texts in self.references]
        if lists := {"references": self.references, "key_facts": self.key_facts}.get(name):
            return [list(texts) for texts in lists]
        plain: dict[str, list[Any] | None] = {
            "id": self.ids,
            "source": self.sources,
            "query": self.queries,
        }
        found = plain.get(name) or look_up(self.metadata, name)
        return found or (self.languages if name == "language" else None)

    def output_columns(self, name: str) -> Columns:
        """A column that has a value for each summary, by the name of the outputs that have it."""
        found = {held: look_up(columns, name) for held, columns in self.output_metadata.items()}
        return {held: column for held, column in found.items() if column is not None}

    def shared_column(self, name: str) -> list[Any] | None:
        """The `column`, unless its cells map each system to a value of its own."""
        column = self.column(name)
        if column and self.output_columns(name) and any(isinstance(cell, dict) for cell in column):
            return None
        return column

    def name_rows(self, rows: Sequence[int]) -> str:
        return name_documents([self.ids[row] for row in rows])

    def system_of(self, name: str) -> str:
        """The system whose outputs have that name."""
        return self.repeats[name].system if name in self.repeats else name

    def by_language(self) -> dict[str, list[int]]:
        """The rows of each language, from the most common down."""
        languages = self.languages or ["en"] * len(self)
        if len(set(languages)) == 1:
            return {languages[0]: list(range(len(self)))}
        counts = Counter(languages)
        return {
            code: [row for row, language in enumerate(languages) if language == code]
            for code in sorted(counts, key=lambda code: (-counts[code], code))
        }

    @property
    def reference_counts(self) -> tuple[int, int]:
        """The fewest and the most that a document has."""
        counts = list(map(len, self.references or [()]))
        return min(counts), max(counts)

    def fingerprint(self) -> str:
        """A hash of the sources, references and queries, whatever form they came in."""
        digest = hashlib.sha256()
        for texts in (self.sources, self.queries):
            for text in texts or ():
                digest.update((text or "").encode(errors="replace"))
                digest.update(b"\0")
        for references in self.references or ():
            digest.update("\1".join(references).encode(errors="replace") + b"\0")
        return digest.hexdigest()[:10]


def look_up(columns: Mapping[str, list[Any]], name: str) -> list[Any] | None:
    """The column of that name, as written or as Python would spell it; `a.b.0` looks inside `a`."""
    if name in columns:
        return columns[name]
    alike = [heading for heading in columns if _identifier(heading) == _identifier(name)]
    if len(alike) == 1:
        return columns[alike[0]]
    for heading, cells in columns.items():
        if name.startswith(f"{heading}."):
            path = name.removeprefix(f"{heading}.")
            mappings = [_fields(cell, path.partition(".")[0]) for cell in cells]
            fields = dict.fromkeys(field for mapping in mappings for field in mapping)
            inner = {field: [mapping.get(field) for mapping in mappings] for field in fields}
            if found := look_up(inner, path):
                return found
    return None


def _fields(cell: Any, step: str) -> Mapping[str, Any]:
    """In a list, a step is a position, or the role or type of the last message that has it."""
    if isinstance(cell, dict):
        return cell
    is_array = getattr(cell, "ndim", 0) > 0
    items = list(cell) if is_array or isinstance(cell, list | tuple) else []
    if re.fullmatch(r"-?\d+", step):
        return {step: items[int(step)]} if -len(items) <= int(step) < len(items) else {}
    for item in reversed(items):
        labels = map(item.get, ("role", "from", "type")) if isinstance(item, dict) else ()
        if step in (str(label).strip().lower() for label in labels):
            return {step: item}
    return {}


def _identifier(name: str) -> str:
    return re.sub(r"\W+", "_", str(name).casefold()).strip("_")
