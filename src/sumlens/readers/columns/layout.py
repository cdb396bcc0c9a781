"""Whether a table is long: whether its documents have a row for each system or seed."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sumlens._support.wording import quoted
from sumlens.errors import InputError
from sumlens.readers.columns import cells, names
from sumlens.readers.tables.table import Table

LABEL_LENGTH = 100
"""A longer text under `system` is a prompt."""


@dataclass(frozen=True)
class Layout:
    table: Table
    free: list[str]
    """The columns that have no role so far."""
    id: str | None
    contents: list[str]
    """The columns that tell documents apart where ids do not: source, query and references."""

    @cached_property
    def documents(self) -> Sequence[Hashable]:
        """For each row, a key that it shares with the other rows of its document."""
        if self.id and len(self.table.distinct(self.id)) < len(self.table):
            return self.table.texts(self.id)
        return list(zip(*map(self.table.texts, self.contents), strict=True)) or self.table.numbers

    @property
    def repeats_documents(self) -> bool:
        return len(set(self.documents)) < len(self.table)

    def system_columns(self) -> list[str]:
        """The columns that may say whose output a row holds."""
        short = [name for name in self.free if self.table.length(name) <= LABEL_LENGTH]
        return names.matching(short, names.SYSTEM) or [
            name
            for name in short
            if names.LIKELY_SYSTEM.fullmatch(names.key(name)) and self.varies(name)
        ]

    def seed_column(self, system: str | None) -> str | None:
        """The column `seed`, unless it only records a different one for each document."""
        for name in names.matching(self.free, {"seed"}):
            seeds = cells.attempt(self.table, name, cells.seed)
            if not seeds or not any(seeds):
                continue
            if system is None:
                return name if self._fills_grid(seeds) else None
            systems = self.table.texts(system)
            one_each = len(set(zip(systems, seeds, strict=True))) == len(set(systems))
            repeated = len(set(zip(systems, self.documents, strict=True))) < len(self.table)
            return name if one_each or repeated else None
        return None

    def varies(self, column: str) -> bool:
        """Whether many documents have rows that differ in this column."""
        return self._pairs(self.table.texts(column)) >= 1.25 * len(set(self.documents))

    def refuse_unnamed_systems(self, outputs: str, otherwise: str) -> None:
        """A few names that each document has once may be systems, whatever their heading."""
        for name in self.free:
            if name == outputs or names.ANNOTATOR.search(names.key(name)):
                continue
            if self.table.length(name) > LABEL_LENGTH:
                continue
            labels = self.table.texts(name)
            if len(set(labels)) > len(labels) / 2 or all(map(names.COUNTER.fullmatch, labels)):
                continue
            if self._fills_grid(labels) and self._pairs(labels) >= 0.9 * len(labels):
                raise InputError(
                    f"{self.table.name}: each source has a row for each {name!r} "
                    f"({quoted(self.table.distinct(name), 3)}). If those are the systems that "
                    f"wrote {outputs!r}, name that column 'system'; if not, pass {otherwise}."
                )

    def _pairs(self, labels: Sequence[str]) -> int:
        return len(set(zip(self.documents, labels, strict=True)))

    def _fills_grid(self, labels: Sequence[str]) -> bool:
        """Whether documents repeat by these labels, and most have most of them."""
        documents, pairs = len(set(self.documents)), self._pairs(labels)
        return pairs >= max(1.25 * documents, documents * len(set(labels)) / 2)


def pooled(table: Table, system: str, column: str) -> InputError:
    """A long table's column of outputs, asked for by name, would mix its systems into one."""
    usual = names.key(column) in names.OUTPUT | names.SUMMARY
    return InputError(
        f"{table.name} has a row a document and system, so {column!r} holds the outputs of "
        f"{quoted(table.distinct(system), 5)}. Give -s those names, or leave it out"
        + ("." if usual else ", and name the column 'output'.")
    )
