"""JSON Lines and JSON, told apart by content because the suffixes are used for each other."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sized
from typing import Any

from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.columns import names
from sumlens.readers.files import File, limited
from sumlens.readers.tables.table import Table
from sumlens.readers.turns import turns_in

_WRAPPERS = {"data", "rows", "records", "items", "examples", "documents", "articles", "results"}
"""Keys that hold the rows, as in {"version": 1, "data": [...]}."""
_SPACE = re.compile(r"\s*")


def read_json(file: File, wanted: Collection[str]) -> Table:
    values = _values(file)
    first = list(itertools.islice(values, 2))
    if len(first) == 1:
        value = first[0][1]
        if file.suffix == ".json" or not _is_row(value, wanted):
            return table_of(file.name, value, wanted)
    return Table.of_records(file.name, _records(itertools.chain(first, values)), "line")


def table_of(name: str, value: Any, wanted: Collection[str] = ()) -> Table:
    """The table in rows, a mapping of columns, a mapping by id, or one row."""
    if not isinstance(value, dict):
        rows = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        return Table.of_records(name, _records(enumerate(rows, 1)))
    if value.keys() - {"index"} == {"columns", "data"} and _is_grid(value):  # pandas's "split".
        columns = [
            (key, [row[at] for row in value["data"]]) for at, key in enumerate(value["columns"])
        ]
        return _indexed(name, columns, value.get("index", []))
    cells = list(value.values())
    known = _has_fields(value, wanted)
    lists = [value[key] for key in value if key in _WRAPPERS or not known]
    wrapped = [cell for cell in lists if isinstance(cell, list) and cell and type(cell[0]) is dict]
    if len(wrapped) == 1 and not turns_in(value.get("messages") or value.get("conversations")):
        return table_of(name, wrapped[0])
    if any(map(turns_in, cells)):
        return table_of(name, [value])
    if not known:
        rows = (cell if isinstance(cell, dict) else {"text": cell} for cell in cells)
        return table_of(name, [{"id": key, **row} for key, row in zip(value, rows, strict=True)])
    if all(isinstance(cell, list) for cell in cells):
        if len(set(map(len, cells))) > 1:
            raise uneven(name, value)
        return Table.of_columns(name, value.items())
    if all(isinstance(cell, dict) for cell in cells):  # As pandas writes by default.
        index = list(dict.fromkeys(row for cell in cells for row in cell))
        return _indexed(name, [(key, list(map(value[key].get, index))) for key in value], index)
    if _may_be_columns(value):
        raise uneven(name, value)
    return table_of(name, [value])


def uneven(name: str, columns: dict[Any, Any]) -> InputError:
    lengths = {key: _length(cells) for key, cells in columns.items()}
    return InputError(
        f"{name}: the columns differ in length ({lengths}). Give each a list with one entry a "
        "document, or put a single document's row in a list."
    )


def _length(cells: Any) -> int:
    return len(cells) if isinstance(cells, Sized) and not isinstance(cells, str | dict) else 1


def _is_row(value: Any, wanted: Collection[str]) -> bool:
    """Whether the only line of a file is one document, and not the columns of several."""
    if not isinstance(value, dict):
        return False
    plural = any(isinstance(value.get(key), list) for key in ("predictions", "outputs"))
    return _has_fields(value, wanted) and not plural


def _has_fields(value: dict[Any, Any], wanted: Collection[str]) -> bool:
    """Whether the keys name columns, and are not ids."""
    roots = {*wanted, *(path.partition(".")[0] for path in wanted)}
    return any(names.is_known(str(key)) or key in roots for key in value)


def _may_be_columns(row: dict[Any, Any]) -> bool:
    """Lists of one length beside a single value, such as a language, are hardly one document."""
    lengths = set()
    for key, field in row.items():
        if names.is_known(str(key)):
            cells = field.values() if isinstance(field, dict) else [field]
            lengths |= set(map(_length, cells))
    return len(lengths) == 1 and lengths != {1}


def _is_grid(value: dict[str, Any]) -> bool:
    return (
        all(isinstance(part, list) for part in value.values())
        and all(type(row) is list and len(row) == len(value["columns"]) for row in value["data"])
        and len(value.get("index", value["data"])) == len(value["data"])
    )


def _indexed(name: str, columns: list[tuple[Any, list[Any]]], index: list[Any]) -> Table:
    """A frame's index is kept where it shows that the rows were moved."""
    moved = any(str(label) != str(row) for row, label in enumerate(index))
    return Table.of_columns(name, [*columns, ("(index)", index)] if moved else columns)


def _records(values: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    for number, value in values:
        yield number, {"text": value} if isinstance(value, str) else value


def _values(file: File) -> Iterator[tuple[int, Any]]:
    """Each top-level value with its line: a line at a time, unless the first spans several."""
    counted = limited(file.lines(), limits.MAX_CELLS, "cells", file.name, _count_fields)
    lines = enumerate(counted, 1)
    started = False
    for number, line in lines:
        if not line or line.isspace():
            continue
        if not started and not line.rstrip().endswith(("}", '"', "]")):
            whole = itertools.chain([line], (rest for _, rest in lines))
            unit = "characters in one JSON value"
            line = "\n".join(limited(whole, limits.MAX_WHOLE_CHARACTERS, unit, file.name))
        started = True
        yield from _decode(line, number, file.name)


def _count_fields(line: str) -> int:
    return line.count('":')


def _decode(text: str, line: int, name: str) -> Iterator[tuple[int, Any]]:
    position = previous = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", previous, position)
        previous = position
        try:
            value, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            line += text.count("\n", position, error.pos)
            raise InputError(
                f"{name}, line {line}: broken JSON ({error.msg.removesuffix(' at')} at column "
                f"{error.colno}). Fix or remove that row."
            ) from None
        except RecursionError:
            raise InputError(f"{name}, line {line}: JSON nested too deeply. Flatten it.") from None
        except ValueError as error:
            raise InputError(f"{name}, line {line}: {error}. Fix that row.") from None
        yield line, value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key[:60]!r} occurs twice in one object")
    return result


# Faster decoders let a repeated key replace the first in silence, and refuse Python's NaN.
_DECODER = json.JSONDecoder(object_pairs_hook=_unique)
