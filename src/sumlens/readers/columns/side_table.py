"""Which column of a separate table holds the outputs, references or sources."""

import re
from dataclasses import dataclass
from typing import Literal

from sumlens._support.wording import quoted
from sumlens.corpus import Corpus
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers.columns import cells, metadata, names
from sumlens.readers.columns.assemble import read_rows
from sumlens.readers.columns.assign import around_source, source_columns
from sumlens.readers.columns.logs import choices, unnest
from sumlens.readers.columns.names import matching
from sumlens.readers.columns.roles import given_columns, id_column, reference_columns, without_ids
from sumlens.readers.order import moved_rows, numberings
from sumlens.readers.tables.table import Table

Role = Literal["outputs", "references", "sources"]
Texts = list[tuple[str, ...]]
"""For each document: no text where it is missing, and several only for references."""

_OPTIONS = {
    "outputs": "file:PATH,column=NAME",
    "references": "--reference-column NAME",
    "sources": "--source-column NAME",
}
_WORDS = re.compile(r"\S \S|[^\0-\x7f]")


@dataclass(frozen=True)
class Part:
    """A file's texts in its own order, with their ids if it has any."""

    texts: Texts
    ids: list[str] | None = None
    notes: tuple[str, ...] = ()
    documents: Corpus | None = None
    """Of a table of sources: its rows, with their queries, key facts and metadata."""


def pick(table: Table, corpus: Corpus, reading: Reading, role: Role, given: str | None) -> Part:
    table = unnest(table, given.split(",") if given else [], role == "outputs")
    if reading.no_id:
        table = without_ids(table)
    columns = given_columns(table, given, _OPTIONS[role], several=role == "references")
    others = [name for name in table.columns if names.key(name) not in names.ID]
    counters = [name for name in others if name not in columns and _counts(table, name, corpus)]
    free = [name for name in others if name not in counters and _may_be_texts(table, name)]
    free = free or others
    columns = columns or _usual(table, free, role, corpus)

    notes: tuple[str, ...] = ()
    documents = None
    if role == "references":
        texts, notes = cells.references(table, columns, presplit=False)
    elif role == "sources":
        roles = around_source(table, columns[0])
        if len(found := list(filter(_names_reference, free))) == 1 and not corpus.references:
            roles.references = [] if reading.reference or reading.no_reference else found
        documents = read_rows(table, roles)
        texts = [(text,) for text in documents.sources or []]
    else:
        outputs = cells.convert(table, columns[0], cells.output)
        texts = [() if text is None else (text,) for text in outputs]
    if len(free) > len(columns) and not (given or table.notes):
        notes += (f"{table.name}: took the {role} from {quoted(columns)} (see {_OPTIONS[role]}).",)
    if role == "outputs":
        _refuse_several_runs(table, corpus)
    identifier = id_column(table.columns)
    ids = cells.unique_ids(table, identifier) if identifier else None
    if not reading.allow_misaligned:
        _check_queries(table, ids, corpus)
    if ids is None and len(corpus) > 1:
        for name in [] if reading.allow_misaligned else counters:
            _check_order(table, name, corpus)
        notes += (f"{table.name} has no ids, so its rows were matched by order.",)
    return Part(texts, ids, table.notes + notes, documents)


def _may_be_texts(table: Table, name: str) -> bool:
    if names.key(name) in {"query", "seed", "language"}:
        return False
    if names.key(name) in names.SYSTEM and len(table.distinct(name)) <= len(table) / 2:
        return False
    if cells.holds_mappings(table, name):
        return False
    return not metadata.holds_numbers(metadata.read(table, name))


def _refuse_several_runs(table: Table, corpus: Corpus) -> None:
    """A file is the outputs of one system with one seed."""
    identifier = id_column(table.columns, long=True)
    if len(table) <= (len(table.distinct(identifier)) if identifier else len(corpus)):
        return
    for name in matching(table.columns, names.SYSTEM | {"seed"}):
        if len(found := table.distinct(name)) > 1:
            each = "-s ours=file:a.csv,seed=1" if names.key(name) == "seed" else "-s file:PATH"
            raise InputError(
                f"{table.name} has rows for each {name!r} ({quoted(found, 3)}), but file: reads "
                f"one. Give each a file of its own, as in {each}, or give this file as the data, "
                "with the sources and references as its columns."
            )


def _check_queries(table: Table, ids: list[str] | None, corpus: Corpus) -> None:
    """Rows on one source look alike by their words, but their queries tell if they were moved."""
    columns = matching(table.columns, {"query"})
    if not (columns and corpus.queries) or (ids is None and len(table) != len(corpus)):
        return
    expected = dict(zip(corpus.ids, corpus.queries, strict=True))
    queries = cells.attempt(table, columns[0], cells.query) or []
    for row, (name, query) in enumerate(zip(ids or corpus.ids, queries, strict=False)):
        if query and (wanted := expected.get(name)) and query != wanted:
            raise table.error(
                row,
                f"the query is {query[:40]!r}, but the document's is {wanted[:40]!r}. Give the "
                "rows the documents' ids or order, or pass --allow-misaligned.",
            )


def _usual(table: Table, free: list[str], role: Role, corpus: Corpus) -> list[str]:
    """The column with a usual name, or else the only one."""
    if role == "references" and (found := reference_columns(table, free)):
        return found
    if role == "outputs":
        found = _output_columns(table, free, corpus)
    else:
        found = (role == "sources" and source_columns(table, free)) or free
    if len(found) != 1:
        raise InputError(
            f"{table.name}: cannot tell which of the columns {choices(table)} holds "
            f"the {role}. Choose with {_OPTIONS[role]}."
        )
    return found


def _output_columns(table: Table, free: list[str], corpus: Corpus) -> list[str]:
    if usual := matching(free, names.OUTPUT):
        return usual
    if new := [name for name in matching(free, names.SUMMARY) if _is_new(table, name, corpus)]:
        return new
    sources = matching(free, names.SOURCE - {"text", "texts", "content"})
    return [] if sources or any(map(_names_reference, free)) else free


def _names_reference(name: str) -> bool:
    return names.is_reference(name) and names.key(name) not in names.SUMMARY


def _is_new(table: Table, summary: str, corpus: Corpus) -> bool:
    """Whether `summary` holds outputs. In a copy of a data set it is still the reference."""
    for name in table.columns:
        if name == summary or names.key(name) in names.ID | {"query"} or _names_reference(name):
            continue
        if names.key(name) in names.SOURCE:
            known = {text.strip() for texts in corpus.references or [] for text in texts}
            found = filter(None, cells.convert(table, summary, cells.output))
            if known and all(text.strip() in known for text in found):
                return False
        elif _holds_prose(table, name) and table.length(name) > table.length(summary) / 4:
            return False
    return True


def _holds_prose(table: Table, name: str) -> bool:
    """Unlike numbers, addresses, or one prompt on every row."""
    texts = [str(cell) for cell in table.columns[name] if isinstance(cell, str | list)]
    return len(set(texts)) >= min(2, len(table)) and any(map(_WORDS.search, texts))


def _labels(table: Table, name: str) -> list[str]:
    return [str(cell).strip().removesuffix(".0") for cell in table.columns[name]]


def _counts(table: Table, name: str, corpus: Corpus) -> bool:
    """Whether a column holds the documents' ids or row numbers, in any order."""
    labels = set(_labels(table, name))
    if names.INDEX.fullmatch(name) and all(map(str.isdecimal, labels)):
        return True
    return any(labels == set(order) for order in numberings(corpus.ids, len(table)))


def _check_order(table: Table, name: str, corpus: Corpus) -> None:
    """Too few rows to be judged by their words may still show that they were moved."""
    labels = _labels(table, name)
    if moved_rows(labels, corpus.ids, is_index=bool(names.INDEX.fullmatch(name))):
        raise InputError(
            f"{table.name}: the column {name!r} ({quoted(labels, 3)}) shows that the rows are "
            "not in the documents' order. Sort them, name it 'id' here and in the data, or pass "
            "--allow-misaligned."
        )
