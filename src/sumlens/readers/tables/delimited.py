"""CSV and TSV, with whichever separator the header uses."""

import csv
import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.files import File, limited
from sumlens.readers.tables.grid import HEADER_WITHIN, header_score, table_of_grid
from sumlens.readers.tables.table import Table

SEPARATORS = ",;\t|"
LINE_END = re.compile("\r*\n|\r")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def read_delimited(file: File, wanted: Collection[str]) -> Table:
    lines = file.lines()
    if "\r" in file.start.partition("\n")[0].rstrip():  # Excel's "CSV (Macintosh)".
        lines = (part for line in lines for part in line.split("\r"))
    top = list(itertools.islice(lines, HEADER_WITHIN))
    usual = "\t" if file.suffix in {".tsv", ".tab"} else ","
    scores = {
        (mark, index): line_score(line, mark, wanted)
        for index, line in enumerate(top)
        for mark in usual + SEPARATORS
    }
    separator, start = max(scores, key=scores.__getitem__, default=(usual, 0))
    if top and not all(scores[separator, start]):  # Prose has commas too: trust the first line.
        separator, start = max(usual + SEPARATORS, key=top[0].count), 0
    lines = itertools.chain(top[start:], lines)
    if separator == "\t":
        whole = limited(lines, limits.MAX_WHOLE_CHARACTERS, "characters of TSV", file.name)
        rows = _tabbed(list(whole), start, file.name)
    else:
        rows = _quoted(lines, separator, start, file.name)
    return table_of_grid(file.name, rows, "line", wanted)


def line_score(line: str, separator: str, wanted: Collection[str]) -> tuple[int, bool]:
    return header_score(next(_reader([line[:20_000].replace("\r", " ")], separator)), wanted)


def has_rows(file: File, separator: str, titles: int) -> bool:
    """Whether rows follow the line after the titles, as they do not follow a memo's heading."""
    text = file.head.decode(file.codec, "replace").lstrip("\ufeff").lstrip()
    lines = [line + "\n" for line in LINE_END.split(text)[titles:]]
    if ", " in lines[0] and lines[1:2] == ["\n"]:
        return False
    for quote in '"', None:
        rows = filter(None, _reader(lines, separator, quotechar=quote))
        width, *widths = map(len, itertools.islice(rows, HEADER_WITHIN))
        if len(text) > 10_000:
            widths = widths[:-1]  # The head may end within a row.
        if widths.count(width) >= len(widths) / 2:
            return True
    return False


def _reader(lines: Iterable[str], separator: str, **dialect: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CHARACTERS))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)


def _quoted(
    lines: Iterable[str], separator: str, skipped: int, name: str
) -> Iterator[tuple[int, list[str]]]:
    reader = _reader((line + "\n" for line in lines), separator, strict=True)
    number = skipped + 1
    try:
        for cells in reader:
            yield number, cells
            number = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: broken CSV ({str(error).partition(' - ')[0]}). Close each "
            "quoted text, and double the quotes inside it."
        ) from None


def _tabbed(lines: list[str], skipped: int, name: str) -> Iterable[tuple[int, list[str]]]:
    """Spreadsheets quote TSV as they do CSV; scripts join texts by tabs, quotes and all.

    Read as CSV, a script's lone quote would swallow the rows up to the next one.
    """
    tabs = {line.count("\t") for line in lines if line.strip()}
    if len(tabs) > 1 or tabs == {0}:
        return _quoted(lines, "\t", skipped, name)
    rows = [line.split("\t") for line in lines]
    if all(_QUOTED.fullmatch(cell) for cells in rows for cell in cells if '"' in cell):
        return _quoted(lines, "\t", skipped, name)
    if start := _spanning(lines, skipped, name, max(tabs) + 1):
        raise InputError(
            f"{name}, line {start}: a quote here may open a text of several lines, or be part of "
            "the text. Save the table as CSV or JSON Lines."
        )
    return enumerate(rows, skipped + 1)


def _spanning(lines: list[str], skipped: int, name: str, width: int) -> int | None:
    """The first row of several lines, if the file is also valid when read as quoted."""
    try:
        rows = [(number, cells) for number, cells in _quoted(lines, "\t", skipped, name) if cells]
    except InputError:
        return None
    if any(len(cells) != width for _, cells in rows):
        return None
    return next((number for number, cells in rows if "\n" in "".join(cells)), None)
