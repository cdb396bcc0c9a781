"""A system's outputs that come apart from the data: in a file, or in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sumlens._support.wording import counted, quoted
from sumlens.corpus import Corpus
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import side_files
from sumlens.readers.columns import cells
from sumlens.readers.order import check_order, moved_rows
from sumlens.readers.tables.frames import as_list, check_flat, index_of
from sumlens.readers.tables.table import Table, describe


@dataclass(frozen=True)
class Outputs:
    texts: list[str | None]
    """For each document of the whole corpus; None where the system has no output."""
    notes: tuple[str, ...] = ()


def outputs_in(
    path: str | Path, corpus: Corpus, reading: Reading, column: str | None = None
) -> Outputs:
    """The outputs in a file or folder."""
    part = side_files.read(path, corpus, reading, "outputs", column, len(corpus) == 1)
    texts = side_files.first_texts(part.texts)
    check_alignment(texts, Path(path), corpus, reading)
    return Outputs(texts, part.notes)


def outputs_from(values: Any, name: str, corpus: Corpus, reading: Reading) -> Outputs:
    """The outputs in a list, tuple, Series or array, which has one for each document in order."""
    where = f"The system {name!r}"
    found = as_list(values)
    if found is None:
        raise InputError(
            f"{where} is {describe(values)}. Give a list with one output for each document."
        )
    check_flat(values, where)
    if len(found) != len(corpus):
        raise InputError(
            f"{where} has {counted(len(found), 'output')} for {counted(len(corpus), 'document')}. "
            "Give one for each document of the whole data, and None where there is none."
        )
    texts = cells.convert(Table.of_columns(where, [("output", found)]), "output", cells.output)
    if not reading.allow_misaligned:
        _check_index(index_of(values), texts, where, corpus)
    check_alignment(texts, name, corpus, reading)
    return Outputs(texts)


def check_alignment(
    texts: Sequence[str | None], name: str | Path, corpus: Corpus, reading: Reading
) -> None:
    """Refuse the outputs of a system or file if they seem to stand beside the wrong documents.

    The work on the documents is shared between calls in a row on one corpus.
    """
    where = name if isinstance(name, Path) else f"The system {name!r}"
    what = "sources" if corpus.sources else "references"
    check_order(where, texts, _documents(corpus), what, reading)


def _documents(corpus: Corpus) -> list[str]:
    return corpus.sources or ["\n".join(texts) for texts in corpus.references or []]


def _check_index(index: list[str], texts: list[str | None], where: str, corpus: Corpus) -> None:
    """A shuffled index is right if the data was shuffled with it, as the words then show."""
    rows = moved_rows(index, corpus.ids, is_index=True)
    if rows is None:
        return
    words = [set(text.lower().split()) for text in _documents(corpus)]
    if words:
        outputs = [(text or "").lower().split() for text in texts]
        as_given, by_index = (
            sum(len(words[row].intersection(outputs[at])) for at, row in enumerate(order))
            for order in (range(len(texts)), rows)
        )
        if as_given > by_index:
            return
    raise InputError(
        f"{where} has an index ({quoted(index, 3)}) that is not in the documents' order. Sort it "
        "into their order or, if it is right as it stands, give its .tolist()."
    )
