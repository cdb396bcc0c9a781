"""A table's raw cells as ids, texts, references, outputs and scores, or an error naming the row."""

import math
import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

from sumlens._support.encodable import encodable
from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.columns import names
from sumlens.readers.tables import spelling
from sumlens.readers.tables.table import MAPPING, Damaged, Table, by_key, describe, tidy
from sumlens.readers.turns import as_lines, turns_in

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|\0")  # Colours from a terminal, padding from a database.
_NEXT_ARTICLE = re.compile(r"(?<!\|)\|{5}(?!\|)|story_separator_special_tag")
_LINE_BREAK = re.compile(" ?NEWLINE_CHAR ?")
_WHOLE = re.compile(r"\d+\.0")
_MISSING_AS_TEXT = {"nan", "NaN", "None", "<NA>"}
"""What `str` makes of a missing value, as in `astype(str)` or a file written line by line."""


class CellError(ValueError):
    """What is wrong with a cell; `convert` adds where it is."""


def clean(text: str) -> str:
    return _normalize(text).strip()


def _normalize(text: str, is_summary: bool = False) -> str:
    """A text without the differences that come from how it was saved.

    Half of a character is kept as U+FFFD in a summary, as a model may stop within one.
    """
    if len(text) > limits.MAX_CHARACTERS:
        raise CellError(f"is over the limit of {limits.MAX_CHARACTERS:,} characters. Split it")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text or "\0" in text:
        text = _UNSEEN.sub("", text)
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            if not is_summary:
                raise CellError("holds half of a character (a lone surrogate). Remove it") from None
            text = encodable(text)
        text = unicodedata.normalize("NFC", text.lstrip("\ufeff"))
    return text


def convert[T](table: Table, column: str, read: Callable[[Any], T]) -> list[T]:
    result: list[T] = []
    try:
        for cell in table.columns[column]:
            if isinstance(cell, Damaged):
                raise CellError(cell)
            result.append(read(cell))
    except CellError as error:
        raise table.error(len(result), f"{column!r} {error}.") from None
    return result


def attempt[T](table: Table, column: str, read: Callable[[Any], T]) -> list[T] | None:
    """As `convert`, but None for a column of another shape."""
    try:
        return convert(table, column, read)
    except InputError:
        return None


def ids(table: Table, column: str) -> list[str]:
    found = convert(table, column, identifier)
    if all(map(_WHOLE.fullmatch, found)):  # Whole numbers that passed through a float column.
        return [name.removesuffix(".0") for name in found]
    return found


def unique_ids(table: Table, column: str) -> list[str]:
    found = ids(table, column)
    first: dict[str, int] = {}
    for row, name in enumerate(found):
        if first.setdefault(name, row) != row:
            raise table.error(
                row,
                f"the id {name[:60]!r} is repeated from {table.place(first[name])}. Pass --no-id "
                "to number the rows or, if each is one system's output for a document, name those "
                "columns 'system' and 'output'.",
            )
    return found


def identifier(cell: Any) -> str:
    if is_missing(cell) or (isinstance(cell, str) and not cell.strip()):
        raise CellError("is empty. Fill it in on every row, or remove the column")
    if isinstance(cell, str):
        return clean(cell)
    if isinstance(cell, bool) or not isinstance(cell, Real | uuid.UUID):
        raise CellError(f"is {describe(cell)}. It must be text or a number")
    if isinstance(cell, Integral | uuid.UUID):
        return str(cell)
    if abs(float(cell)) >= 2**53:
        raise CellError("is a number too long to have kept its digits. Store it as text")
    return str(cell).removesuffix(".0")


def seed(cell: Any) -> str:
    """The empty text where there is none."""
    if _has_no_number(cell):
        return ""
    return identifier(cell).removesuffix(".0")


def sources(table: Table, column: str) -> tuple[list[str], list[tuple[str, ...]] | None]:
    """Each row's source and, where rows list several documents, those apart."""
    if names.key(column) not in names.SEVERAL_SOURCES:
        return split_at_marks(convert(table, column, source))
    parts = convert(table, column, _parts)
    joined = convert(replace(table, columns={column: parts}), column, _join)
    return joined, parts if holds_lists(table, column) or max(map(len, parts)) > 1 else None


def split_at_marks(texts: list[str]) -> tuple[list[str], list[tuple[str, ...]] | None]:
    """As `sources`. Multi-News has a cluster's articles in one text, with marks between them."""
    first = texts[:20]
    if 2 * sum(bool(_NEXT_ARTICLE.search(text)) for text in first) <= len(first):
        return texts, None
    lined = (_LINE_BREAK.sub("\n", text) for text in texts)
    parts = [_parts(_NEXT_ARTICLE.split(text)) for text in lined]
    return list(map(_join, parts)), parts


def _parts(cell: Any) -> tuple[str, ...]:
    items = [cell] if isinstance(cell, str) or is_missing(cell) else _items(cell)
    return tuple(filter(None, map(source, items)))


def _join(parts: tuple[str, ...]) -> str:
    return parts[0] if len(parts) == 1 else clean("\n\n".join(parts))


def source(cell: Any) -> str:
    if _has_no_text(cell):
        return ""
    if type(cell) is str:
        return clean(cell)
    from sumlens.text import Presplit

    if isinstance(cell, str):
        return Presplit(clean(cell)) if isinstance(cell, Presplit) else clean(cell)
    turns = turns_in(cell)
    return clean(as_lines(turns)) if turns else Presplit.of(_texts(cell))


def query(cell: Any) -> str | None:
    if _has_no_text(cell):
        return None
    if not isinstance(cell, str):
        raise CellError(f"is {describe(cell)}. It must be text")
    return clean(cell) or None


def facts(cell: Any) -> tuple[str, ...]:
    """A list, or a text with a fact on each line."""
    if _has_no_text(cell):
        return ()
    if isinstance(cell, str):
        from sumlens.text.layout import ITEM

        cell = [re.sub(rf"^\s*{ITEM.pattern}", "", line) for line in cell.splitlines()]
    return tuple(_texts(cell))


def output(cell: Any) -> str | None:
    """A list is the sentences of one output."""
    if not isinstance(cell, str):
        return None if is_missing(cell) else "\n".join(_texts(cell))
    if len(cell) < 5 and cell in _MISSING_AS_TEXT:  # The length spares hashing every text.
        return None
    # Not stripped: the package `rouge` counts a space after the last stop as a word.
    return "" if cell.isspace() else _normalize(str(cell), is_summary=True)


def references(
    table: Table, columns: list[str], presplit: bool
) -> tuple[list[tuple[str, ...]], tuple[str, ...]]:
    """Each row's references, and notes. `presplit` says that other texts come as sentences."""
    found = [_references(table, column, presplit) for column in columns]
    notes = tuple(
        f"The lists under {column!r} were read as up to {most} references a document. If they "
        "are the sentences of one, name the column 'highlights'."
        for column, rows in zip(columns, found, strict=True)
        if names.key(column) not in names.SEVERAL_REFERENCES and (most := max(map(len, rows))) > 1
    )
    joined = found[0] if len(found) == 1 else [sum(row, ()) for row in zip(*found, strict=True)]
    return joined, notes


def holds_lists(table: Table, column: str) -> bool:
    """Whether a column's first texts, or those in its mappings, are lists of sentences."""
    return any(
        (isinstance(text, list | tuple) or getattr(text, "ndim", 0)) and not turns_in(text)
        for cell in table.columns[column][:100]
        for text in (cell.values() if isinstance(cell, MAPPING) else [cell])
    )


def holds_turns(table: Table, column: str) -> bool:
    return any(turns_in(cell) for cell in table.columns[column][:1])


def holds_mappings(table: Table, column: str) -> bool:
    """Whether a column's first value is a mapping, or spells one."""
    found = (cell for cell in table.columns[column] if not is_missing(cell) and str(cell).strip())
    return isinstance(spelling.structure(next(found, None)), MAPPING)


def _references(table: Table, column: str, presplit: bool) -> list[tuple[str, ...]]:
    """A list may be several references or the sentences of one: the column's name must tell."""
    name = names.key(column)
    several = name in names.SEVERAL_REFERENCES or (name in {"reference", "ref"} and not presplit)

    def read(cell: Any) -> tuple[str, ...]:
        if isinstance(cell, str) or is_missing(cell) or name in names.REFERENCE_SENTENCES:
            return (text,) if (text := output(cell)) else ()
        texts = [output(item) for item in _items(cell)]
        if len(texts) > 1 and not several:
            raise CellError(
                "is a list, which may be several references or the sentences of one. Name "
                "the column 'references' for the first, or 'highlights' for the second"
            )
        return tuple(filter(None, texts))

    return convert(table, column, read)


def outputs_by_label(table: Table, column: str) -> dict[str, list[str | None]]:
    """A column of mappings from labels to texts, as a column for each label."""
    by_row = convert(table, column, lambda cell: mapping(cell, output, "labels to texts"))
    return by_key(by_row, table.name)


def scores(cell: Any) -> dict[str, float | None]:
    return mapping(cell, number, "measures to numbers")


def number(cell: Any) -> float | None:
    if _has_no_number(cell):
        return None
    try:
        value = float(cell)
    except TypeError, ValueError, OverflowError:
        value = math.inf
    if math.isinf(value):
        raise CellError(f"is {describe(cell)}. It must be a number, such as 4.5")
    return None if math.isnan(value) else value


def check_label(label: str, where: str) -> None:
    if label.casefold() == "reference":
        raise InputError(
            f"{where}: a system is labelled {label!r}, as the references' own row is. Rename it."
        )
    if not (0 < len(label) <= 100 and label.isprintable()):
        raise InputError(
            f"{where}: {label[:40]!r} cannot label a system. Use 1 to 100 printable characters."
        )


def mapping[T](cell: Any, read: Callable[[Any], T], shape: str) -> dict[str, T]:
    if isinstance(cell, str):
        cell = spelling.parse(cell) if cell.strip() else None
    if not isinstance(cell, MAPPING):
        if is_missing(cell):
            return {}
        raise CellError(f"is {describe(cell)}. It must map {shape}")
    result: dict[str, T] = {}
    labels = _labels(tuple(map(str, cell)))
    try:
        for label, value in zip(labels, cell.values(), strict=True):
            result[label] = read(value)
    except CellError as error:
        raise CellError(f"at {labels[len(result)]!r} {error}") from None
    return result


@lru_cache(maxsize=100)  # Most rows have the same keys.
def _labels(keys: tuple[str, ...]) -> list[str]:
    labels = list(map(tidy, keys))
    if twice := [label for label, count in Counter(labels).items() if count > 1]:
        raise CellError(f"holds {twice[0]!r} twice. Rename one")
    return labels


def is_missing(cell: Any) -> bool:
    """None, NaN, or pandas's NA or NaT."""
    if isinstance(cell, float):
        return math.isnan(cell)
    return cell is None or type(cell).__name__ in {"NAType", "NaTType"}


def _has_no_text(cell: Any) -> bool:
    return cell in _MISSING_AS_TEXT if isinstance(cell, str) else is_missing(cell)


def _has_no_number(cell: Any) -> bool:
    return cell.strip().lower() in spelling.NO_NUMBER if isinstance(cell, str) else is_missing(cell)


def _items(cell: Any) -> list[Any]:
    if getattr(cell, "ndim", 0):  # pandas holds lists as arrays.
        return list(cell.tolist())
    if not isinstance(cell, list | tuple):
        raise CellError(f"is {describe(cell)}. It must be text, or a list of texts")
    return list(cell)


def _texts(cell: Any) -> list[str]:
    items = _items(cell)
    for item in items:
        if not isinstance(item, str):
            raise CellError(f"is a list in which one item is {describe(item)}. Use texts only")
    clean("\n".join(items))  # The limit is on the whole.
    return [text for text in map(clean, items) if text]
