"""Outputs, references or sources that come in a file or folder of their own."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sumlens._support.wording import quoted
from sumlens.corpus import Corpus
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import limits
from sumlens.readers.columns import cells, side_table
from sumlens.readers.columns.side_table import Part, Role, Texts
from sumlens.readers.documents.formats import format_of, read_document
from sumlens.readers.files import File, open_file, suffix_of
from sumlens.readers.folders import bare_ids, is_folder, read_folder, read_summaries
from sumlens.readers.order import check_order
from sumlens.readers.tables.formats import TABLES, read_table
from sumlens.readers.tables.table import row_numbers

_FAIRSEQ = re.compile(r"[STHD]-\d+\t")


def with_references(path: Path, corpus: Corpus, reading: Reading, whole: bool) -> Corpus:
    """The corpus with these references added to its own."""
    part = read(path, corpus, reading, "references", reading.reference_column, whole)
    references = [tuple(filter(None, texts)) for texts in part.texts]
    if not any(references):
        raise InputError(f"{path} holds no reference for any document. Check the path.")
    check_order(path, first_texts(references), corpus.sources or [], "sources", reading)
    if corpus.references:
        references = [old + new for old, new in zip(corpus.references, references, strict=True)]
    return replace(corpus, references=references, notes=corpus.notes + part.notes)


def with_sources(path: Path, corpus: Corpus, reading: Reading) -> Corpus:
    """The corpus with these sources, and with what their table says of them and it does not."""
    part = read(path, corpus, reading, "sources", reading.source_column, len(corpus) == 1)
    if () in part.texts:
        absent = corpus.ids[part.texts.index(())]
        raise InputError(f"{path} has no source for the id {absent!r}. Add it.")
    sources = [text for (text,) in part.texts]
    stored = next(iter(corpus.systems.values()), [])
    check_order(path, first_texts(corpus.references or []) or stored, sources, "rows", reading)
    documents = part.documents or Corpus([])
    return replace(
        corpus,
        sources=sources,
        parts=documents.parts,
        references=corpus.references or documents.references,
        queries=corpus.queries or documents.queries,
        key_facts=corpus.key_facts or documents.key_facts,
        metadata=documents.metadata | corpus.metadata,
        notes=corpus.notes + part.notes,
    )


def first_texts(found: Texts) -> list[str | None]:
    return [texts[0] if texts else None for texts in found]


def read_alone(path: str | Path, reading: Reading) -> Corpus:
    """The corpus of references that come without sources."""
    part = _unmatched(path, Corpus([]), reading, "references", reading.reference_column, False)
    found = part.texts if part.ids else _without_last_blanks(part.texts, 0)
    references = [tuple(filter(None, texts)) for texts in found]
    if not any(references):
        raise InputError(f"{path} holds no reference. Check the path.")
    return Corpus(part.ids or row_numbers(len(found)), references=references, notes=part.notes)


def read_lines(file: File) -> list[str]:
    """The sources of a line-aligned corpus."""
    return ["".join(texts) for texts in _without_last_blanks(_lines(file), 0)]


def read(
    path: str | Path, corpus: Corpus, reading: Reading, role: Role, column: str | None, whole: bool
) -> Part:
    """The file's texts in the documents' order, with notes on how they were found."""
    part = _unmatched(path, corpus, reading, role, column, whole)
    if part.ids is not None:
        rows, notes = _join(path, part.ids, corpus)
        return Part(
            [() if row is None else part.texts[row] for row in rows],
            notes=part.notes + notes,
            documents=part.documents and part.documents.take([r for r in rows if r is not None]),
        )
    found = _without_last_blanks(part.texts, len(corpus))
    if len(found) != len(corpus):
        if suffix_of(path) in TABLES:
            unit, advice = "rows", "below any header, or a column of ids"
        else:
            unit, advice = "lines", "with no line break inside a text, or use JSON Lines with ids"
        counts = f"{len(found)} {unit} for {len(corpus)} documents"
        raise InputError(f"{path} has {counts}. Give one a document, {advice}.")
    return replace(part, texts=found)


def _unmatched(
    path: str | Path, corpus: Corpus, reading: Reading, role: Role, column: str | None, whole: bool
) -> Part:
    if is_folder(path):
        return _folder(Path(path), reading, role, column)
    file = open_file(path, reading.encoding)
    # The columns of --source-column and --reference-column may be those of the data.
    requested = [column] if column and role == "outputs" else []
    if (table := read_table(file, reading, requested)) is not None:
        return side_table.pick(table, corpus, reading, role, column) if table else Part([])
    if requested:
        raise InputError(f"{path} is not a table. Drop column={column}, or name it .csv.")
    if not whole and format_of(file) in (None, ".md"):
        return Part(_lines(file))
    found = _whole(read_document(file)[:1], role)
    if len(corpus) > 1:
        raise InputError(
            f"{path} is one text, but there are {len(corpus)} documents. Give a folder with a "
            "file for each, a table, or plain text with one a line."
        )
    if corpus.sources and not reading.allow_misaligned:
        _refuse_line_aligned(corpus.sources[0], found[0][0], f"{corpus.ids[0]} and {path}")
    return Part(found)


def _folder(path: Path, reading: Reading, role: Role, column: str | None) -> Part:
    if role == "sources":
        documents = read_folder(path, reading.encoding)
        return Part(_whole(documents.sources or [], role), documents.ids, documents=documents)
    found = read_summaries(path, reading.encoding)
    writers = sorted({writer for texts in found.values() for writer in texts} - {""})
    if role == "references":
        return Part(
            [sum(_whole([*texts.values()], role), ()) for texts in found.values()], [*found]
        )
    if column and not writers:
        raise InputError(f"{path} is not a table. Drop column={column}.")
    if column not in writers and (column or len(writers) > 1):
        raise InputError(
            f"{path} holds the outputs of {quoted(writers)}. Choose one with "
            f"-s {shlex.quote(f'file:{path},column={writers[0]}')}"
        )
    writer = column or "".join(writers)
    outputs = {name: texts[writer] for name, texts in found.items() if writer in texts}
    return Part(_whole([*outputs.values()], role), [*outputs])


def _refuse_line_aligned(source: str, summary: str, both: str) -> None:
    """A line-aligned pair given as one document would get a plausible, wrong score."""
    lines = source.count("\n") + 1
    # Unwrapping may have joined a few of the summary's lines.
    alike = 0.85 * lines <= summary.count("\n") + 1 <= lines
    if lines >= 5 and alike and len(source) / lines > 150 and "\n\n" not in source:
        raise InputError(
            f"{both} both have about {lines} lines. If each line is a document, give the first "
            "as --source; if not, put a blank line between paragraphs."
        )


def _whole(texts: Sequence[str], role: Role) -> Texts:
    """In a summary every line break ends a sentence, so a file's margin must not make any."""
    from sumlens.text.layout import unwrap

    return [(text if role == "sources" else unwrap(text),) for text in texts]


def _lines(file: File) -> Texts:
    found: Texts = []
    for number, line in enumerate(file.lines(), 1):
        limits.check_limit(number, limits.MAX_DOCUMENTS, "rows", file.name)
        if _FAIRSEQ.match(line):
            raise InputError(
                f"{file.name}, line {number}: this is fairseq's log, not one text a line. Take "
                "the outputs from it with: grep ^D- LOG | sort -V | cut -f3-"
            )
        try:
            text = cells.output(line.strip())
        except cells.CellError as error:
            raise InputError(f"{file.name}, line {number} {error}.") from None
        found.append(() if text is None else (text.strip(),))
    return found


def _without_last_blanks(found: Texts, least: int) -> Texts:
    end = len(found)
    while end > least and not any(found[end - 1]):
        end -= 1
    return found[:end]


def _join(
    path: str | Path, ids: list[str], corpus: Corpus
) -> tuple[list[int | None], tuple[str, ...]]:
    """Each document's row in the file, and a note on the rows that are left over."""
    known = corpus.ids
    if set(known).isdisjoint(ids):
        bare = bare_ids(known), bare_ids(ids)
        if all(len(set(side)) == len(side) for side in bare):
            known, ids = bare
    by_id = {name: row for row, name in enumerate(ids)}
    # Ids from 0 against row numbers from 1 would join, each to its neighbour's document.
    shifted = "0" in by_id and known == row_numbers(len(known)) and known[-1] not in by_id
    if shifted or by_id.keys().isdisjoint(known):
        by_order = "" if is_folder(path) else ", or pass --no-id to match the rows by order"
        raise InputError(
            f"{path}: its ids ({quoted(ids, 3)}) are not the documents' ({quoted(known, 3)}). "
            f"Give both the same ids{by_order}."
        )
    rows = [by_id.pop(name, None) for name in known]
    note = f"{path}: {len(by_id):,} of its {len(ids):,} ids match no document: {quoted(by_id, 3)}."
    return rows, (note,) if by_id else ()
