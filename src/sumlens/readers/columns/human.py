"""Human scores: mappings by system, or columns of numbers beside one column of outputs."""

from dataclasses import replace
from typing import Any

from sumlens.errors import InputError
from sumlens.readers.columns import cells, metadata, names
from sumlens.readers.columns.roles import Roles
from sumlens.readers.tables.table import MAPPING, Table, by_key

Scores = dict[str, dict[str, float | None]]
"""One row's, by system and measure."""
_ANSWERS = {"yes": 1, "no": 0}


def read(table: Table, roles: Roles) -> dict[str, dict[str, list[float | None]]]:
    """By system and measure, a score for each row."""
    if not roles.human:
        return {}
    rows: list[Scores] = [{} for _ in table.numbers]
    for column in roles.human:
        for at, scores in enumerate(_column(table, roles, column)):
            for label, measures in scores.items():
                known = rows[at].setdefault(label, {})
                if twice := known.keys() & measures.keys():
                    raise table.error(at, f"two columns score {min(twice)!r}. Rename one.")
                known.update(measures)
    return {
        label: columns
        for label, scores in by_key(rows, table.name).items()
        if (columns := by_key([row or {} for row in scores], table.name))
    }


def _numbers(table: Table, column: str) -> list[float | None]:
    scores = replace(table, columns={column: metadata.read(table, column)})
    return cells.convert(scores, column, _score)


def _score(cell: Any) -> float | None:
    return cells.number(_ANSWERS.get(cell.strip().lower(), cell) if isinstance(cell, str) else cell)


def _column(table: Table, roles: Roles, column: str) -> list[Scores]:
    label, measure = roles.only_output, names.measure(column)
    if not roles.system and (flat := names.HUMAN.fullmatch(column)):
        return [{flat[1]: {flat[2]: score}} for score in _numbers(table, column)]
    if not cells.holds_mappings(table, column):
        if label is None:
            raise InputError(
                f"{table.name}: cannot tell whose outputs the column {column!r} scores. Give a row "
                "for each summary, with the columns system and output."
            )
        return [{label: {measure: score}} for score in _numbers(table, column)]

    def by_system(cell: Any) -> Scores:
        found = cells.mapping(cell, lambda value: value, "labels to measures to numbers")
        if any(isinstance(value, MAPPING) for value in found.values()):
            return cells.mapping(found, cells.scores, "labels to measures to numbers")
        if label is None or label in found:  # One score for each system.
            return {name: {measure: score} for name, score in cells.scores(found).items()}
        return {label: cells.scores(found)}

    return cells.convert(table, column, by_system)
