"""A long table, with a row for each document and system or seed, becomes a row a document."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from sumlens.corpus import Columns, Corpus, Repeat
from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.columns import cells, layout
from sumlens.readers.columns.roles import Roles
from sumlens.readers.tables.table import Table, row_numbers, tidy

Group = dict[Repeat, int]
"""A document's rows, by system and seed. Either is "" where the table does not give it."""


def pivot(rows: Corpus, table: Table, roles: Roles) -> Corpus:
    """`rows` has each of the table's rows as a document."""
    runs = _runs(table, roles)
    ids, groups = _documents(rows, table, roles, runs)
    _refuse_misspelled(table, groups)

    def shared(column: list[Any] | None, what: str) -> list[Any] | None:
        return column and [_shared(table, column, group, what) for group in groups]

    constant = {
        name: values
        for name, column in rows.metadata.items()
        if (values := _constant(column, groups)) is not None
    }
    varying = {name: column for name, column in rows.metadata.items() if name not in constant}
    corpus = replace(
        rows,
        ids=ids,
        sources=shared(rows.sources, "source"),
        parts=shared(rows.parts, "source"),
        references=shared(rows.references, "reference"),
        queries=shared(rows.queries, "query"),
        key_facts=shared(rows.key_facts, "list of key facts"),
        metadata=constant,
        systems={},
        human={},
        output_metadata={},
        repeats={},
    )
    for label, texts in rows.systems.items():
        if label != roles.only_output and (same := _constant(texts, groups)) is not None:
            corpus.systems[label] = same
            continue
        if label != roles.only_output and roles.system:
            raise layout.pooled(table, roles.system, roles.outputs[label])
        described = varying | rows.output_metadata.get(label, {})
        for run in dict.fromkeys(runs):
            repeat = Repeat(run.system or label, run.seed)
            name = str(repeat) if repeat.seed else repeat.system
            places = [group.get(run) for group in groups]
            corpus.systems[name] = _pick(texts, places)
            if repeat.seed:
                corpus.repeats[name] = repeat
            scores = _pick_all(rows.human.get(label, {}), places)
            if scores := {key: scores[key] for key in scores if set(scores[key]) != {None}}:
                corpus.human[name] = scores
            if described:
                corpus.output_metadata[name] = _pick_all(described, places)
    return corpus


def _runs(table: Table, roles: Roles) -> list[Repeat]:
    """Each row's system and seed."""
    blank = [""] * len(table)
    systems = map(tidy, cells.ids(table, roles.system)) if roles.system else blank
    seeds = cells.convert(table, roles.seed, cells.seed) if roles.seed else blank
    runs = list(map(Repeat, systems, seeds, strict=True))
    limits.check_limit(len(set(runs)), limits.MAX_COLUMNS, "columns", table.name)
    seeded = {run.system for run in runs if run.seed}
    for row, run in enumerate(runs):
        if run.system in seeded and not run.seed:
            raise table.error(row, "the seed is empty, but not on all this system's rows. Add it.")
    return runs


def _documents(
    rows: Corpus, table: Table, roles: Roles, runs: list[Repeat]
) -> tuple[list[str], list[Group]]:
    ids = cells.ids(table, roles.id) if roles.id else None
    if len(set(runs)) == 1:
        keys: Sequence[Any] = ids or rows.ids
    elif ids and len(set(ids)) < len(ids):
        keys = ids
    else:
        ids = None  # If there are any, they number the rows and not the documents.
        keys = _contents(rows, table, runs)
    documents: dict[Any, Group] = {}
    for row, (key, run) in enumerate(zip(keys, runs, strict=True)):
        if (first := documents.setdefault(key, {}).setdefault(run, row)) != row:
            whose = repr(run.system[:60]) if run.system else f"the seed {run.seed}"
            raise table.error(
                row,
                f"{whose} has an output for this document at {table.place(first)} already. "
                "Remove one, or give them different ids, system names or seeds.",
            )
    return list(documents) if ids else row_numbers(len(documents)), list(documents.values())


def _refuse_misspelled(table: Table, groups: list[Group]) -> None:
    """`BART` and `bart.` are one system, unless a document has both with one seed."""
    first: dict[str, str] = {}
    for name, seed in dict.fromkeys(run for group in groups for run in group):
        other = first.setdefault(re.sub(r"\W", "", normalize("NFKC", name).casefold()), name)
        both = {Repeat(name, seed), Repeat(other, seed)}
        if other != name and not any(both <= group.keys() for group in groups):
            raise InputError(f"{table.name}: {other!r} is also spelled {name!r}. Make them equal.")


def _contents(rows: Corpus, table: Table, runs: list[Repeat]) -> Sequence[Any]:
    """Documents without ids differ by source and query, or else have a row for each reference."""
    texts = rows.sources or rows.references
    if texts is None:
        raise InputError(f"{table.name}: nothing tells the documents apart. Add an 'id' column.")
    keys = list(zip(texts, rows.queries or texts, strict=True))
    if rows.references and len(set(zip(keys, runs, strict=True))) < len(keys):
        return list(zip(keys, rows.references, strict=True))
    return keys


def _shared(table: Table, column: list[Any], group: Group, what: str) -> Any:
    """A document's value, which may be given on one of its rows only."""
    first, *others = [row for row in group.values() if column[row]] or group.values()
    for row in others:
        if column[row] != column[first]:
            raise table.error(
                row,
                f"the {what} differs from that of the same document at {table.place(first)}. "
                "Make them equal, or give them different ids.",
            )
    return column[first]


def _constant(column: list[Any], groups: list[Group]) -> list[Any] | None:
    """Each document's value, unless one's rows differ. A text may be on one of its rows only."""
    found = []
    for group in groups:
        values = [column[row] for row in group.values()]
        given = [value for value in values if value is not None and value != ""]
        if len(given) == 1 and isinstance(given[0], str):
            values = given
        if values.count(values[0]) < len(values):
            return None
        found.append(values[0])
    return found


def _pick(column: list[Any], places: list[int | None]) -> list[Any]:
    return [None if row is None else column[row] for row in places]


def _pick_all(columns: Columns, places: list[int | None]) -> Columns:
    return {name: _pick(column, places) for name, column in columns.items()}
