"""The lists, mappings and numbers that the cells of a CSV file or a sheet spell."""

import ast
import json
import re
from collections.abc import Iterable
from typing import Any

from sumlens.readers.tables.table import Damaged, Table
from sumlens.readers.turns import turns_in

NO_NUMBER = {"", "nan", "none", "null", "na", "n/a", "<na>", "#n/a", "#div/0!", "#value!"}
"""What programs write, in any letter case, where they have no number."""

_LITERAL = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_LIST = re.compile(rf"\[\s*(?:{_LITERAL}[,\s]*+)*+\]")
# A leading zero or a great length marks a code, such as 007 or an account number.
_NUMBER = re.compile(r"-?(?:(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?")
_COMMA = re.compile(r"-?[0-9]+,[0-9]+")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}[,.][0-9]{3}")
_BOOLS = {"true": True, "false": False}


def meaning(text: str) -> Any:
    """What a cell stands for in any column. CSV has only the blank for a missing value."""
    if text == "#NAME?":
        return Damaged("is what a spreadsheet makes of a text that starts with - or =. Restore it")
    if text.startswith("[{") and turns_in(turns := parse(text)):
        return turns
    if (texts := text_list(text)) is not None:
        return texts
    return text if text.strip() else None


def values(table: Table, column: str) -> list[Any]:
    """Numbers or bools if all cells plainly are; otherwise texts, lists and mappings."""
    cells = [None if isinstance(cell, Damaged) else cell for cell in table.columns[column]]
    if numbers := _numbers(table, list(map(str, cells))):
        return [numbers.get(str(cell)) for cell in cells]
    return list(map(structure, cells))


def structure(cell: Any) -> Any:
    """The list or mapping that a text spells; otherwise the cell."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        value = parse(cell.strip())
        return value if isinstance(value, list | dict) else cell
    return cell


def text_list(text: str) -> list[str] | None:
    """The list of texts that a text spells, as JSON, Python or NumPy does."""
    if text.startswith("[") and _LIST.fullmatch(text.rstrip()):
        return [parse(literal) for literal in re.findall(_LITERAL, text)]
    return None


def parse(text: str) -> Any:
    """The value that a text spells in JSON or Python; otherwise the text."""
    for read in json.loads, ast.literal_eval:
        try:
            return read(text)
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            continue
    return text


def _numbers(table: Table, texts: list[str]) -> dict[str, float]:
    """The number or bool of each text that has one, unless any other text is more than a gap."""
    commas = _has_decimal_commas(texts)
    found: dict[str, float] = {}
    for text in dict.fromkeys(texts):
        word = text.strip().lower().replace("−", "-")
        if commas and _COMMA.fullmatch(word):
            word = word.replace(",", ".")
        if _NUMBER.fullmatch(word):
            found[text] = int(word) if word.lstrip("-").isdecimal() else float(word)
        elif word in _BOOLS:
            found[text] = _BOOLS[word]
        elif word not in NO_NUMBER and word not in {"inf", "-inf"}:
            return {}
    # Beside a column of 0,5 the points of 1.200 may separate thousands.
    dotted = [text for text in found if "." in text]
    if dotted and all(map(_THOUSANDS.fullmatch, dotted)):
        columns = table.columns.values()
        ambiguous = any(_has_decimal_commas(map(str, cells[:100])) for cells in columns)
        return {} if ambiguous else found
    return found


def _has_decimal_commas(texts: Iterable[str]) -> bool:
    """As 0,5 shows, and 1,200 does not."""
    return any(_COMMA.fullmatch(text) and not _THOUSANDS.fullmatch(text) for text in texts)
