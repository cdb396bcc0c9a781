"""Rows of text cells, as in CSV or a sheet: find the header, then check every row against it."""

import itertools
import re
from collections.abc import Collection, Iterable, Sequence

from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.columns import names
from sumlens.readers.tables.spelling import meaning
from sumlens.readers.tables.table import Table, named, tidy

HEADER_WITHIN = 50
"""How many rows of titles and remarks may stand above the header."""
_TOTAL = re.compile(r"\s*((grand |sub)?totals?|sum|mean|average|summe|gesamt|合计|合計)\W*", re.I)


def header_score(cells: Sequence[str], wanted: Collection[str]) -> tuple[int, bool]:
    """How many column names a row holds, usual or `wanted`, and whether it has several cells."""
    filled = [cell for cell in cells if cell.strip()]
    keys = {names.key(name) for name in wanted}
    # A row of data may hold a word such as "article", but it has long cells too.
    short = [] if any(len(cell) > 100 for cell in filled) else map(tidy, filled)
    # pandas leaves the heading of its index empty.
    several = len(filled) > 1 or [bool(cell.strip()) for cell in cells[:2]] == [False, True]
    return sum(names.is_known(cell) or names.key(cell) in keys for cell in short), several


def _is_title(cells: Sequence[str], below: Sequence[str]) -> bool:
    """Whether a row is a remark, or stands above a gap or above a wider row of short names."""
    if not ("".join(cells).strip() and "".join(below).strip()) or cells[0].startswith(
        ("#", "sep=")
    ):
        return True
    return len(below) > len(cells) and all(len(cell) < 30 and cell[-1:] != "." for cell in below)


def _is_no_data(cells: Sequence[str]) -> bool:
    """A spreadsheet's row of totals, with a label and only numbers, or of dashes for units."""
    label, *others = filter(None, cells)
    if len(label) < 20 and _TOTAL.fullmatch(label):
        return bool(others) and not any(map(str.isalpha, "".join(others)))
    return len(cells) > 1 and {label, *others} == {"-"}


def table_of_grid(
    name: str,
    rows: Iterable[tuple[int, Sequence[str]]],
    unit: str,
    wanted: Collection[str],
    ragged: bool = False,
) -> Table:
    """In a sheet, `ragged` rows are harmless; in CSV they mean that cells have slipped."""
    rest = itertools.dropwhile(lambda row: not any(map(str.strip, row[1])), rows)
    top = list(itertools.islice(rest, HEADER_WITHIN))
    if not top:
        return Table(name, {}, [])
    scores = [header_score(cells, wanted) for _, cells in top]
    at = scores.index(max(scores))
    if not scores[at][0]:  # With no usual name, a row of data may look best.
        pairs = enumerate(itertools.pairwise(cells for _, cells in top))
        at = next((index for index, pair in pairs if not _is_title(*pair)), 0)
    header = [tidy(cell) for cell in top[at][1]]
    width = max(index for index, heading in enumerate(header, 1) if heading)
    limits.check_table(0, len(header), name)

    columns: list[list[str]] = [[] for _ in header]
    numbers: list[int] = []
    for number, cells in itertools.chain(top[at + 1 :], rest):
        # In CSV of one column, `""` is an empty text; any other blank row is only a gap.
        if not any(map(str.strip, cells)) and (ragged or len(header) > 1 or not cells):
            continue
        if cells == top[at][1]:  # Files joined end to end repeat their header.
            continue
        if any(cells) and _is_no_data(cells):
            continue
        if not ragged and (len(cells) < width or any(map(str.strip, cells[len(header) :]))):
            raise InputError(
                f"{name}, {unit} {number}: the header has {width} cells, this row {len(cells)}. "
                "Fill in the row, or quote the texts that hold separators or line breaks."
            )
        for column, cell in zip(
            columns, itertools.chain(cells, itertools.repeat("")), strict=False
        ):
            column.append(cell)
        numbers.append(number)
        limits.check_table(len(numbers), len(header), name)

    kept = [
        (heading or f"column {index}", list(map(meaning, column)))
        for index, (heading, column) in enumerate(zip(header, columns, strict=True), 1)
        if heading or any(map(str.strip, column))
    ]
    return Table(name, named(name, kept), numbers, unit, typed=False)
