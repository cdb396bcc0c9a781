"""Data that is already in memory, known by its methods so that no library need be imported."""

from collections.abc import Collection, Iterable, Mapping, Set
from typing import Any

from sumlens._support.forking import check_polars
from sumlens.errors import InputError, unknown
from sumlens.readers.columns import names
from sumlens.readers.tables.json_files import table_of, uneven
from sumlens.readers.tables.table import Table, describe

NAME = "The data"


def table_in_memory(data: Any, split: str | None, wanted: Collection[str] = ()) -> Table:
    if isinstance(data, Mapping):
        if not any(hasattr(part, "column_names") for part in data.values()):
            return _of_mapping(data, wanted)
        if (split := split or "test") not in data:  # A Hugging Face DatasetDict.
            raise unknown("split", split, data)
        data = data[split]
    if hasattr(data, "collect_schema"):  # Polars, lazy or not.
        if hasattr(data, "collect"):
            check_polars("A lazy frame")
            data = data.collect()
        return Table.of_columns(NAME, data.to_dict(as_series=False).items())
    if hasattr(data, "iloc") and data.ndim == 2:  # pandas.
        indexes = [name for name in data.index.names if name and name not in data.columns]
        frame = data.reset_index(indexes) if indexes else data
        columns = frame.astype(object).where(frame.notna(), None).items()
        return Table.of_columns(NAME, ((name, cells.tolist()) for name, cells in columns))
    if hasattr(data, "to_pydict"):  # Arrow.
        return Table.of_columns(NAME, data.to_pydict().items())
    if hasattr(data, "with_format"):  # A Hugging Face Dataset.
        data = data.with_format(None)  # Plain rows, whatever tensors it was set to give.
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return table_of(NAME, as_list(data) if _is_array(data) else data)
    raise InputError(
        f"{NAME} is {describe(data)}. Give a path, a list of dicts, a frame or a Dataset."
    )


def as_list(values: Any) -> list[Any] | None:
    """The cells of a column of any kind; None for a single value, or for values in no order."""
    if getattr(values, "ndim", 1) == 0 or isinstance(values, str | bytes | Mapping | Set):
        return None
    if hasattr(type(values), "columns"):  # A frame yields its headings.
        return None
    if getattr(getattr(values, "dtype", None), "kind", "") == "M":  # Else NumPy gives nanoseconds.
        return list(values)
    for method in "tolist", "to_list", "to_pylist":  # NumPy and pandas, Polars, Arrow.
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values) if isinstance(values, Iterable) else None


def index_of(values: Any) -> list[str]:
    """The labels of a pandas Series, and none for any other column."""
    return [str(label) for label in values.index] if hasattr(values, "iloc") else []


def check_flat(outputs: Any, where: str) -> None:
    """The rows of an array would be joined as the sentences of one output."""
    if getattr(outputs, "ndim", 1) > 1 and outputs.shape[1:] != (1,):
        raise InputError(
            f"{where} is an array of shape {tuple(outputs.shape)}. Give one text for each "
            "document, such as its first column: array[:, 0]."
        )


def _is_array(values: Any) -> bool:
    return hasattr(values, "dtype") or hasattr(values, "to_pylist")


def _of_mapping(data: Mapping[Any, Any], wanted: Collection[str]) -> Table:
    columns = {key: found for key in data if (found := as_list(data[key])) is not None}
    arrays = [key for key in columns if not isinstance(data[key], list | tuple)]
    if not arrays:
        return table_of(NAME, {**data, **columns}, wanted)
    # Arrays, Series and generators are columns, never a part of one document.
    if len(columns) < len(data) or len(set(map(len, columns.values()))) > 1:
        raise uneven(NAME, {**data, **columns})
    for key in columns:
        if names.output_label(str(key)):
            check_flat(data[key], f"{NAME}: {key!r}")
    indexes = {key: index for key in data if (index := index_of(data[key]))}
    for key, index in indexes.items():
        first = next(iter(indexes))
        if index != indexes[first] and set(index) == set(indexes[first]):
            raise InputError(
                f"{NAME}: the Series {first!r} and {key!r} have their index in different orders. "
                "Call .sort_index() on each or, if they are right as they stand, .tolist()."
            )
    return Table.of_columns(NAME, columns.items())
