"""What `compare` and `summarize` are given becomes a corpus."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sumlens.corpus import Corpus
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import hub, side_files
from sumlens.readers.columns.assemble import Assemble, assemble, assemble_sources
from sumlens.readers.columns.cells import clean, split_at_marks
from sumlens.readers.documents.formats import UNSUPPORTED, format_of, read_document
from sumlens.readers.files import open_file
from sumlens.readers.folders import corpus_of_documents, is_folder, read_folder
from sumlens.readers.order import check_order
from sumlens.readers.tables.formats import named_columns, read_table
from sumlens.readers.tables.frames import table_in_memory
from sumlens.readers.tables.table import row_numbers
from sumlens.readers.turns import as_lines, turns_of_table
from sumlens.readers.web import download, is_address

DEFAULTS = Reading()
LINE_ALIGNED = {".source", ".src"}


def load(data: Any, reading: Reading = DEFAULTS, columns: Iterable[str] = ()) -> Corpus:
    """The corpus in a path, a hub data set, rows or a frame, or in `reading`'s own files.

    Those of `columns` that exist become stored systems.
    """
    corpus, _ = _load(data, reading, list(columns), assemble)
    if corpus.references and corpus.sources and not reading.reference:  # Files are checked as read.
        references = side_files.first_texts(corpus.references)
        check_order("The column of references", references, corpus.sources, "sources", reading)
    if reading.human and not corpus.human:
        raise InputError("--human found no scores. Name a column of numbers in a table of outputs.")
    return corpus


def load_for_summarizing(inputs: Sequence[str], reading: Reading = DEFAULTS) -> tuple[Corpus, bool]:
    """The documents of all inputs, and whether they are one text rather than a corpus."""
    names: list[str | None] = [*dict.fromkeys(inputs)] or [None if reading.source else "-"]
    if len(names) > 1 and (reading.source or reading.reference):
        raise InputError("--source and --reference go with one input. Give a folder instead.")
    loaded = [_load(name, reading, [], assemble_sources) for name in names]
    for name, (corpus, _) in zip(names, loaded, strict=True):
        if corpus.sources is None:
            raise InputError(f"{name} has no sources. Name their column with --source-column.")
    if len(loaded) == 1:
        return loaded[0]
    corpora = [corpus for corpus, _ in loaded]
    ids = [name for corpus in corpora for name in corpus.ids]
    if len(set(ids)) < len(ids):
        ids = [
            document if single else f"{name}:{document}"
            for name, (corpus, single) in zip(names, loaded, strict=True)
            for document in corpus.ids
        ]
    return _joined(corpora, ids), False


def _joined(corpora: list[Corpus], ids: list[str]) -> Corpus:
    """The documents of all, one after another, without stored outputs."""

    def join(read: Callable[[Corpus], list[Any] | None], absent: Any = None) -> list[Any]:
        return [cell for corpus in corpora for cell in read(corpus) or [absent] * len(corpus)]

    def if_any(column: list[Any]) -> list[Any] | None:
        return column if any(column) else None

    def metadata(name: str) -> list[Any]:
        return join(lambda corpus: corpus.metadata.get(name))

    columns = dict.fromkeys(name for corpus in corpora for name in corpus.metadata)
    several = any(corpus.parts for corpus in corpora)
    return Corpus(
        ids,
        sources=join(lambda corpus: corpus.sources),
        parts=[*map(tuple, join(lambda corpus: corpus.column("sources")))] if several else None,
        references=if_any(join(lambda corpus: corpus.references, ())),
        queries=if_any(join(lambda corpus: corpus.queries)),
        key_facts=if_any(join(lambda corpus: corpus.key_facts, ())),
        metadata={name: metadata(name) for name in columns},
        notes=tuple(dict.fromkeys(note for corpus in corpora for note in corpus.notes)),
    )


def _load(data: Any, reading: Reading, columns: list[str], build: Assemble) -> tuple[Corpus, bool]:
    if reading.no_reference and (reading.reference or reading.reference_column):
        raise InputError("--no-reference contradicts the reference given. Drop one of the two.")
    single, references = False, reading.reference_paths
    if data is None and reading.source:
        path = Path(reading.source)
        corpus, single = _read(path, replace(reading, source=None), columns, build, by_line=True)
    elif data is None and references:
        corpus = side_files.read_alone(references.pop(0), reading)
    elif data is None:
        raise InputError("No data. Give a file or folder, or --source and --reference.")
    else:
        corpus, single = _read(data, reading, columns, build, by_line=False)
        if reading.source:
            if corpus.sources:
                raise InputError("Both the data and --source give the sources. Drop one.")
            corpus = side_files.with_sources(Path(reading.source), corpus, reading)
    if references and (data is not None or reading.source):
        corpus = replace(corpus, references=None)  # The files replace the data's own.
    for path in references:
        whole = single or (data is not None and len(corpus) == 1)
        corpus = side_files.with_references(path, corpus, reading, whole)
    return replace(corpus, references=None) if reading.no_reference else corpus, single


def _read(
    data: Any, reading: Reading, columns: list[str], build: Assemble, by_line: bool
) -> tuple[Corpus, bool]:
    if not isinstance(data, str | os.PathLike):
        rows = table_in_memory(data, reading.split, named_columns(reading, columns))
        return build(rows, reading, columns), False
    if hub.is_data_set(data):
        return hub.read_data_set(str(data), reading, columns, build), False
    if reading.split:
        raise InputError("--split is for hub data sets. Drop it, and give the file of that split.")
    if not os.fspath(data):
        raise InputError("The path of the data is empty. Give a file or folder.")
    if is_address(data):
        file = download(str(data), reading.encoding)
    elif is_folder(data):
        return read_folder(Path(data), reading.encoding, reading.reference_paths), False
    else:
        file = open_file(os.fspath(data), reading.encoding)

    name = file.name.encode(errors="replace").decode()
    if (table := read_table(file, reading, columns)) is not None:
        if reading.source_column or not (turns := turns_of_table(table)):
            return build(table, reading, columns), False
        note = (
            f"Read {name} as one conversation. If each row is a document, name the column of its "
            "text with --source-column."
        )
        return Corpus([name], [clean(as_lines(turns))], notes=(note,)), True
    if reading.source_column and format_of(file) not in UNSUPPORTED:
        raise InputError(f"{file.name} is not a table. Drop --source-column, or name it .csv.")
    if (by_line and not format_of(file)) or file.suffix in LINE_ALIGNED:
        sources, parts = split_at_marks(side_files.read_lines(file))
        corpus, single = Corpus(row_numbers(len(sources)), sources, parts=parts), False
    else:
        corpus, single = corpus_of_documents([name], [read_document(file)]), True
    if not any(corpus.sources or []):
        raise InputError(f"{file.name} holds no text. Check that it is the right input.")
    return corpus, single
