"""A folder of documents, each named by its path there."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from sumlens._support.progress import progress
from sumlens._support.wording import quoted
from sumlens.corpus import Corpus
from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.columns import names
from sumlens.readers.documents.formats import DOCUMENTS, read_document
from sumlens.readers.files import open_file, suffix_of
from sumlens.readers.tables.formats import TABLES
from sumlens.readers.tables.table import tidy

_LITTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini", re.DOTALL)
# DUC's and TAC's summaries: topic, kind, length and selector; the writer; perhaps one article.
_DUC_SUMMARY = re.compile(r"(D\d+(?:-[A-Z])?\.[MP]\.\d+\.[A-Z])\.(\w+)((?:\..+)?)")
_DUC_CLUSTER = re.compile(r"(d\d{3,5}[a-z])/")
_DUC_TOPIC = re.compile(r"d(\d+)[a-z]?(?:\.M\.\d+\.[A-Z])?", re.IGNORECASE)


def is_folder(path: str | os.PathLike[str]) -> bool:
    return path != "-" and os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a long name)


def read_folder(folder: Path, encoding: str | None, apart: Sequence[Path] = ()) -> Corpus:
    """`apart` are the references' files or folders, which may lie inside this one."""
    paths, notes = _documents(folder, apart)
    if summaries := [path for path in paths.values() if _DUC_SUMMARY.fullmatch(path.name)]:
        raise InputError(
            f"{summaries[0]} is named as a summary is. Give the folder of the references with "
            "--reference, and that of the outputs with -s file:FOLDER."
        )
    texts = _read_all(folder, paths.values(), encoding)
    clusters: dict[str, list[str]] = {}
    for name, (text, _) in zip(paths, texts, strict=True):
        if cluster := _DUC_CLUSTER.match(name):
            clusters.setdefault(cluster[1], []).append(text)
    if sum(map(len, clusters.values())) < len(paths):
        return corpus_of_documents(list(paths), texts, notes)
    sources = ["\n\n".join(parts) for parts in clusters.values()]
    return Corpus(list(clusters), sources, parts=[*map(tuple, clusters.values())], notes=notes)


def read_summaries(folder: Path, encoding: str | None) -> dict[str, dict[str, str]]:
    """By id, then by writer: DUC's file names say who wrote each, and otherwise it is ""."""
    paths, _ = _documents(folder, ())
    found: dict[str, dict[str, str]] = {}
    for name, (text, _) in zip(paths, _read_all(folder, paths.values(), encoding), strict=True):
        duc = _DUC_SUMMARY.fullmatch(name)
        document, writer = (duc[1] + duc[3], duc[2]) if duc else (name, "")
        found.setdefault(document, {})[writer] = text
    return found


def bare_ids(ids: list[str]) -> list[str]:
    """Without what differs between the names of a document and of its summary."""
    bare = (names.ROLE_IN_FILE_NAME.sub("", name) for name in ids)
    return [duc[1] if (duc := _DUC_TOPIC.fullmatch(name)) else name for name in bare]


def _read_all(folder: Path, paths: Collection[Path], encoding: str | None) -> list[tuple[str, str]]:
    texts, size = [], 0
    with progress(f"Reading {folder}", len(paths)) as advance:
        for path in paths:
            texts.append(read_document(open_file(path, encoding)))
            size += sum(map(len, texts[-1]))
            limits.check_limit(size, limits.MAX_FILE_BYTES, "characters", str(folder))
            advance(1)
    return texts


def _documents(folder: Path, apart: Sequence[Path]) -> tuple[dict[str, Path], tuple[str, ...]]:
    """The files by id, and a note on the others."""
    found = files_in(folder, apart)
    limits.check_limit(len(found), limits.MAX_DOCUMENTS, "files", str(folder))
    suffixes = {path: _suffix(path) for path in found}
    # Research corpora name their files in all ways, such as `AP880911-0016` and `12.ref`.
    known = DOCUMENTS.intersection(suffixes.values())
    taken = {
        path
        for path in found
        if suffixes[path] in DOCUMENTS or not (known or suffixes[path] in TABLES)
    }
    if not taken:
        advice = f"Name one file, such as {found[0]}." if found else "Check the path."
        raise InputError(f"The folder {folder} holds no documents. {advice}")

    paths: dict[str, Path] = {}
    for path in filter(taken.__contains__, found):
        relative = path.relative_to(folder).as_posix().removesuffix(".gz")
        name = tidy(
            relative[: len(relative) - len(suffixes[path])].encode(errors="replace").decode()
        )
        if paths.setdefault(name, path) != path:
            raise InputError(
                f"{paths[name]} and {path} would both have the id {name!r}. Rename one, or move "
                "references and outputs to folders of their own."
            )
    _refuse_mixed(folder, paths)
    _refuse_folder_of_summaries(folder, paths)
    others = quoted((str(path.relative_to(folder)) for path in found if path not in taken), 5)
    notes = (f"Not read in {folder}, as they are not documents: {others}.",) if others else ()
    return paths, notes


def _suffix(path: Path) -> str:
    """The last part of a name such as `APW19981016.0240` or `D30001.M.100.T.A` is none."""
    suffix = suffix_of(path)
    is_name = suffix[1:].isdecimal() or _DUC_SUMMARY.fullmatch(path.name)
    return "" if is_name and suffix not in DOCUMENTS else suffix


def corpus_of_documents(
    ids: list[str], texts: list[tuple[str, str]], notes: tuple[str, ...] = ()
) -> Corpus:
    references: list[tuple[str, ...]] = [
        (reference,) if reference else () for _, reference in texts
    ]
    sources = [source for source, _ in texts]
    return Corpus(ids, sources, references if any(references) else None, notes=notes)


def _refuse_mixed(folder: Path, paths: dict[str, Path]) -> None:
    """`0.ref.txt` beside `0.txt` is no second document. One such pair among many is chance."""
    stems = Counter(names.ROLE_IN_FILE_NAME.sub("", name) for name in paths)
    summaries = [
        path
        for name, path in paths.items()
        if (role := names.ROLE_IN_FILE_NAME.search(name))
        and role[1].lower() not in names.SOURCE
        and stems[name[: role.start()]] > 1
    ]
    if len(summaries) > len(paths) / 4:
        raise InputError(
            f"{folder} holds several files for each document, such as {summaries[0].name}. Move "
            "references and outputs to folders of their own, for --reference and -s file:FOLDER."
        )


def _refuse_folder_of_summaries(folder: Path, paths: Collection[str]) -> None:
    """`Summaries/1.txt` is no document if `Articles/1.txt` or `1.txt` lies beside its folder."""
    inner = {parent for name in paths for parent in PurePosixPath(name).parents}

    def within(parent: PurePosixPath) -> set[str]:
        start = f"{parent}/" if parent.name else ""
        return {name.removeprefix(start) for name in paths if name.startswith(start)}

    for summaries in sorted(parent for parent in inner if names.are_summaries(parent.name)):
        held = within(summaries)
        beside = (other for other in inner if summaries.parent in (other, other.parent))
        for sources in sorted(beside):
            is_mirrored = 2 * len(held & within(sources)) > len(held)
            if is_mirrored and not names.are_summaries(sources.name):
                raise _summaries_inside(folder / summaries, folder / sources)


def _summaries_inside(summaries: Path, sources: Path) -> InputError:
    inner, outer = shlex.quote(str(summaries)), shlex.quote(str(sources))
    if names.key(summaries.name).removesuffix("s") not in names.OUTPUT:
        advice = f"Give {outer} --reference {inner}"
    elif summaries.parent != sources:
        advice = f"Give {outer} -s file:{inner}"
    else:
        advice = "Move that folder out, and give it with -s file:FOLDER."
    return InputError(f"The files in {inner} seem to be summaries of those in {outer}. {advice}")


def files_in(folder: Path, apart: Sequence[Path] = ()) -> list[Path]:
    """Without the litter of other programs, and in counting order: `2.txt` before `10.txt`."""
    try:
        entries = [path for path in folder.iterdir() if not _LITTER.fullmatch(path.name)]
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}. Check the path.") from None
    entries.sort(key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(40), path.name), path.name))
    found = []
    for path in entries:
        if any(path.name == other.name and path.resolve() == other.resolve() for other in apart):
            continue
        if path.is_dir():
            if not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
                found += files_in(path, apart)
        elif path.is_file() or not path.exists():  # A broken link is reported on reading.
            found.append(path)
    return found
