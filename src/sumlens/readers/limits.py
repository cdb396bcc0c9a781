"""The sizes beyond which input is refused, so that a run fits in 16 GB."""

from sumlens.errors import InputError

MAX_CHARACTERS = 20_000_000
"""Of one text: about three million English words, six times War and Peace."""
MAX_DOCUMENTS = 5_000_000
"""Rows of one table, or texts of one line-aligned file."""
MAX_COLUMNS = 1_000
"""Of one table, and systems of one corpus."""
MAX_CELLS = 40_000_000
"""Of one table. In JSON, each field counts, at any depth."""
MAX_LINES = 50_000_000
"""Of one file, blank ones included."""
MAX_FILE_BYTES = 2_000_000_000
"""Of one corpus file, unpacked; and the characters of a folder or a hub data set."""
MAX_WHOLE_CHARACTERS = 1_000_000_000
"""Of what is parsed whole: a line, a JSON value or a TSV file."""
MAX_DOCUMENT_BYTES = 200_000_000
"""Of one PDF, Word, EPUB or mail file, unpacked, and of one download."""
MAX_PAGE_BYTES = 50_000_000
"""Of one HTML file: finding its article takes up to a hundred times as much memory."""
MAX_RUN_DOCUMENTS = 1_000_000
MAX_RUN_SUMMARIES = 5_000_000
MAX_TESTS = 5_000_000
"""Of one run: a test for each pair of systems, key and slice."""
MAX_INFLATION = 200
"""How many times its size a file may unpack to, once past `FREE_BYTES`. Prose reaches 3 to 10."""
FREE_BYTES = 100_000_000


def check_size(text: str, where: str) -> None:
    """Refuse a text that is too long; `where` names it."""
    check_limit(len(text), MAX_CHARACTERS, "characters in one text", where)


def check_table(rows: int, columns: int, where: str) -> None:
    check_limit(rows, MAX_DOCUMENTS, "rows", where)
    check_limit(columns, MAX_COLUMNS, "columns", where)
    check_limit(rows * columns, MAX_CELLS, "cells", where)


def check_limit(size: int, limit: int, unit: str, where: str) -> None:
    if size > limit:
        raise InputError(f"{where}: over the limit of {limit:,} {unit}. Split it into parts.")


def check_inflation(packed: int, unpacked: int, where: str) -> None:
    if unpacked > max(FREE_BYTES, MAX_INFLATION * packed):
        raise InputError(
            f"{where}: unpacks to over the limit of {MAX_INFLATION} times its size. "
            "If you trust it, unpack it first."
        )
