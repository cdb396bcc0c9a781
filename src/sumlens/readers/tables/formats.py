"""Which files are tables, and the reader of each."""

import re
from collections.abc import Iterable

from sumlens._support.forking import check_polars
from sumlens.options import Reading
from sumlens.readers import limits
from sumlens.readers.files import File, parsing
from sumlens.readers.tables.delimited import LINE_END, has_rows, line_score, read_delimited
from sumlens.readers.tables.json_files import read_json
from sumlens.readers.tables.table import Table
from sumlens.readers.tables.workbooks import read_workbook

JSON = {".jsonl", ".json", ".ndjson", ".jsonlines"}
DELIMITED = {".csv", ".tsv", ".tab"}
WORKBOOK = {".xlsx", ".xlsm"}
PARQUET = {".parquet", ".pq"}
TABLES = JSON | DELIMITED | WORKBOOK | PARQUET

_TITLES = 6  # Lines in which to look for a header.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_table(file: File, reading: Reading, requested: Iterable[str] = ()) -> Table | None:
    """The file's table; or None, with the file unread, if it holds running text."""
    wanted = named_columns(reading, requested)
    suffix = file.suffix if file.suffix in TABLES else _sniff(file, wanted)
    if suffix in JSON:
        return read_json(file, wanted)
    if suffix in DELIMITED:
        return read_delimited(file, wanted)
    if suffix in WORKBOOK:
        return read_workbook(file, reading.sheet, wanted)
    return _read_parquet(file) if suffix in PARQUET else None


def named_columns(reading: Reading, requested: Iterable[str]) -> list[str]:
    """The columns that the call names, which help to find the header."""
    given = reading.source_column, *(reading.reference_column or "").split(","), *requested
    return [name for name in given if name]


def _sniff(file: File, wanted: list[str]) -> str | None:
    """Standard input has no suffix, and Excel saves a table as `.txt`."""
    if file.head.startswith(b"PAR1"):
        return ".parquet"
    if file.head.startswith(b"PK") and b"xl/" in file.head[:8192] and file.suffix != ".docx":
        return ".xlsx"
    if _JSON_START.match(file.start):
        return ".json"
    for titles, line in enumerate(LINE_END.split(file.start.lstrip())[:_TITLES]):
        for separator, least in ("\t", 2 if titles else 1), (",", 2), (";", 2):
            known, several = line_score(line, separator, wanted)
            if several and known >= least and has_rows(file, separator, titles):
                return ".csv"
    return None


def _read_parquet(file: File) -> Table:
    import polars as pl

    check_polars("Reading Parquet")
    with parsing(file, "Parquet"):
        frame = pl.scan_parquet(file.read(limits.MAX_FILE_BYTES))
        count = frame.select(pl.len()).collect().item()
        limits.check_table(count, len(frame.collect_schema()), file.name)
        whole = frame.collect()
        limits.check_limit(int(whole.estimated_size()), limits.MAX_FILE_BYTES, "bytes", file.name)
        return Table.of_columns(file.name, whole.to_dict(as_series=False).items())
