"""Named columns of raw cells: what every tabular format is read into."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, Self

from sumlens.errors import InputError
from sumlens.readers import limits

MAPPING = dict, Mapping  # For `isinstance`, which is five times as fast where the first fits.


class Damaged(str):
    """Stands for a cell whose text is lost, and says how. It matters only in a column in use."""


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, list[Any]]
    numbers: Sequence[int]
    """Where the user finds each row, counted in `unit`s."""
    unit: str = "row"
    typed: bool = True
    """False where numbers and mappings are spelled out as text."""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    def length(self, column: str) -> float:
        """The mean number of characters in a column's first cells."""
        cells = self.columns[column][:100]
        return sum(len(str(cell)) for cell in cells) / max(len(cells), 1)

    def texts(self, column: str) -> list[str]:
        return [str(cell) for cell in self.columns[column]]

    def distinct(self, column: str) -> list[str]:
        return list(dict.fromkeys(self.texts(column)))

    def place(self, row: int) -> str:
        return f"{self.unit} {self.numbers[row]}"

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.place(row)}: {problem}")

    @classmethod
    def of_columns(cls, name: str, columns: Iterable[tuple[Any, list[Any]]]) -> Self:
        found = named(name, columns)
        count = max(map(len, found.values()), default=0)
        limits.check_table(count, len(found), name)
        return cls(name, found, range(1, count + 1))

    @classmethod
    def of_records(cls, name: str, records: Iterable[tuple[int, Any]], unit: str = "row") -> Self:
        """The table of numbered mappings. An absent key gives None."""
        rows, numbers = [], []
        for number, record in records:
            if not isinstance(record, MAPPING):
                raise InputError(
                    f"{name}, {unit} {number}: a row is {describe(record)}. Give each row "
                    'named fields, as in {"source": "...", "reference": "..."}.'
                )
            if record:
                rows.append(dict(record))  # A generator may yield one mapping, changed each time.
                numbers.append(number)
            limits.check_limit(len(rows), limits.MAX_DOCUMENTS, "rows", name)
        return cls(name, named(name, by_key(rows, name).items()), numbers, unit)


def row_numbers(count: int) -> list[str]:
    """The ids of documents that have none."""
    return [str(row) for row in range(1, count + 1)]


def by_key(rows: Sequence[Mapping[Any, Any]], name: str) -> dict[Any, list[Any]]:
    """A column for each key of any row."""
    keys = dict.fromkeys(chain.from_iterable(rows))
    limits.check_table(len(rows), len(keys), name)
    return {key: [row.get(key) for row in rows] for key in keys}


def named(name: str, columns: Iterable[tuple[Any, list[Any]]]) -> dict[str, list[Any]]:
    """Columns under their tidied names, which must differ."""
    result: dict[str, list[Any]] = {}
    for key, cells in columns:
        if (heading := tidy(str(key))) in result:
            raise InputError(f"{name}: two columns are named {heading!r}. Rename one.")
        result[heading] = cells
    return result


@lru_cache(maxsize=2 * limits.MAX_COLUMNS)
def tidy(name: str) -> str:
    """A heading or label without the differences that nobody can see."""
    return unicodedata.normalize("NFC", " ".join(name.strip("\ufeff\u200b").split()))


def describe(value: Any) -> str:
    """What a value is, for a message."""
    if isinstance(value, bool) or value is None:
        return str(value).lower().replace("none", "null")
    if isinstance(value, int | float):
        return f"the number {value}"
    if isinstance(value, str):
        return f"the text {value[:40]!r}"
    return "a mapping" if isinstance(value, Mapping) else f"of type {type(value).__name__}"
