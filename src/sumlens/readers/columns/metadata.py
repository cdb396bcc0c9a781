"""The columns that have no role, as plain JSON values. Nothing in them stops a run."""

import math
from collections.abc import Collection
from typing import Any

from sumlens.corpus import Columns
from sumlens.readers.columns import cells
from sumlens.readers.tables import spelling
from sumlens.readers.tables.table import Table, tidy


def read(table: Table, column: str) -> list[Any]:
    """A column as values that come back equal from JSON."""
    found = table.columns[column] if table.typed else spelling.values(table, column)
    if all(map(_is_plain, found)):
        return found
    return [cell if _is_plain(cell) else _plain(cell) for cell in found]


def holds_numbers(values: list[Any]) -> bool:
    """Whether a column has numbers or bools, and otherwise only gaps."""
    kinds = set(map(type, values)) - {type(None)}
    return bool(kinds) and kinds <= {bool, int, float}


def of_outputs(metadata: Columns, labels: Collection[str], only: str | None) -> dict[str, Columns]:
    """What the columns say of each system. Plain numbers describe the `only` column of outputs."""
    found: dict[str, Columns] = {}
    for name, values in metadata.items():
        mappings = [cell for cell in values if isinstance(cell, dict)]
        inner = [value for cell in mappings for value in cell.values()]
        keys = {key for cell in mappings for key in cell}
        inner_keys = {key for value in inner if isinstance(value, dict) for key in value}
        if named := [key for key in sorted(keys) if tidy(key) in labels]:
            for key in named:
                found.setdefault(tidy(key), {})[name] = [_at(cell, key) for cell in values]
        elif named := [key for key in sorted(inner_keys) if tidy(key) in labels]:
            for key in named:
                found.setdefault(tidy(key), {})[name] = [_within(cell, key) for cell in values]
        elif only and (holds_numbers(values) or any(holds_numbers([value]) for value in inner)):
            found.setdefault(only, {})[name] = values
    return found


def _at(cell: Any, key: str) -> Any:
    return cell.get(key) if isinstance(cell, dict) else None


def _within(cell: Any, key: str) -> Any:
    """For the key "bart", {"nli": {"bart": 0.3}} gives {"nli": 0.3}."""
    return {name: _at(cell[name], key) for name in cell} if isinstance(cell, dict) else None


def _is_plain(cell: Any) -> bool:
    kind = type(cell)
    if kind is str:
        return bool(cell.isascii())
    return cell is None or kind is int or kind is bool or (kind is float and math.isfinite(cell))


def _plain(cell: Any) -> Any:
    from msgspec import json

    try:
        return json.decode(json.Encoder(enc_hook=_simpler, decimal_format="number").encode(cell))
    except TypeError, ValueError, OverflowError, RecursionError:  # JSON has no such value.
        return None if cell != cell else str(cell).encode(errors="replace").decode()


def _simpler(value: Any) -> Any:
    """A stand-in for a value of a type that msgspec does not know."""
    if cells.is_missing(value):
        return None
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if getattr(getattr(value, "dtype", None), "kind", "") in {"M", "m"}:  # NumPy's times.
        return value.astype(str).tolist()
    return value.tolist() if hasattr(value, "tolist") else str(value)
