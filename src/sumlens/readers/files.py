"""A file, pipe or download, read once from start to end as bytes, text or lines."""

import codecs
import gzip
import io
import itertools
import json
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sumlens.errors import InputError
from sumlens.readers import limits

BLOCK = 1 << 18
_UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16"


class File:
    """`head` shows the first bytes; each of the methods consumes the whole."""

    def __init__(self, name: str, suffix: str, blocks: Iterator[bytes], encoding: str | None):
        self.name, self.suffix, self.encoding = name, suffix, encoding
        self.head = next(blocks, b"")
        self._blocks = itertools.chain([self.head], blocks)
        try:
            "".encode(encoding or "utf-8")
        except LookupError, UnicodeError:
            raise InputError(
                f"Unknown encoding {encoding!r}. Common ones are cp1252, utf-16 and gb18030."
            ) from None

    @cached_property
    def codec(self) -> str:
        """`encoding` is for the files that are not in Unicode, as a folder may have both kinds."""
        if self.encoding is None:
            return json.detect_encoding(self.head)  # Any text's; and chardet is slow to load.
        import chardet

        # Without the spaces, a last byte such as cp1252's é would pass for UTF-8 cut short.
        found = chardet.detect(
            self.head + b"  ", include_encodings=_UNICODE, no_match_encoding=None
        )
        return self.encoding if found["encoding"] in (None, "ascii") else str(found["encoding"])

    @property
    def start(self) -> str:
        """The first lines, for telling what kind of file this is."""
        return self.head[:8192].decode(self.codec, "replace").lstrip("\ufeff")

    def read(self, limit: int) -> bytes:
        data = io.BytesIO()
        data.writelines(limited(self._blocks, limit, "bytes", self.name))
        return data.getvalue()

    def archive(self, limit: int) -> bytes:
        """The bytes of a zip archive, such as an Office file, that its reader will unpack."""
        data = self.read(limit)
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_inflation(len(data), unpacked, self.name)
            limits.check_limit(unpacked, limit, "bytes", self.name)
        return data

    def text(self, limit: int = limits.MAX_CHARACTERS) -> str:
        """The whole file as one text."""
        chunks = limited(self._chunks(), limit, "characters in one text", self.name)
        return "".join(chunks).lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        """Lines without their ends. U+2028, a form feed or a stray carriage return ends none."""
        pending: list[str] = []
        count = 0
        for chunk in self._chunks():
            *ended, rest = chunk.split("\n")
            for line in ended:
                pending.append(line)
                yield _drain(pending).rstrip("\r")
            pending.append(rest)
            count += len(ended)
            limits.check_limit(count, limits.MAX_LINES, "lines", self.name)
            size = sum(map(len, pending))
            limits.check_limit(size, limits.MAX_WHOLE_CHARACTERS, "characters in a line", self.name)
        if last := _drain(pending):
            last = last.removesuffix("\r")
            yield from [last] if count else last.split("\r")  # Old Macs end lines so.

    def _chunks(self) -> Iterator[str]:
        line = 1
        try:
            for chunk in codecs.iterdecode(self._blocks, self.codec):
                line += chunk.partition("\0")[0].count("\n")
                if "\0" in chunk:
                    raise InputError(
                        f"{self.name}, line {line}: a NUL character. Either the file is binary, or "
                        "it needs --encoding utf-16-le, or to be cleaned with: tr -d '\\000'"
                    )
                yield chunk
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{self.name}, line {line}: not {self.codec.upper()} text. Either the file is "
                "binary, or it needs another --encoding, such as cp1252 or gb18030."
            ) from None


def open_file(path: str | Path, encoding: str | None) -> File:
    """A local file, unpacked if it is gzipped, or standard input for `-`."""
    name = "standard input" if str(path) == "-" else str(path)
    blocks = limited(_blocks(path, name), limits.MAX_FILE_BYTES, "bytes", name)
    return File(name, suffix_of(path), blocks, encoding)


def suffix_of(path: str | Path) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def _drain(pieces: list[str]) -> str:
    """Empty the pieces into one line. Joining files with `cat` leaves byte-order marks on lines."""
    line = "".join(pieces).lstrip("\ufeff")
    pieces.clear()
    return line


def limited[T](
    pieces: Iterable[T], limit: int, unit: str, name: str, size: Callable[[Any], int] = len
) -> Iterator[T]:
    """The pieces, until their sizes add up to more than the limit."""
    total = 0
    for piece in pieces:
        total += size(piece)
        limits.check_limit(total, limit, unit, name)
        yield piece


@contextmanager
def parsing(file: File, kind: str) -> Iterator[None]:
    """Turn whatever a format's library raises on a damaged file into one line."""
    try:
        yield
    except InputError, ImportError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit:
        raise
    except BaseException as error:  # A library in Rust panics with no Exception.
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise InputError(
            f"{file.name}: not a readable {kind} file ({cause}). Save it again, with no password."
        ) from None


def _blocks(path: str | Path, name: str) -> Iterator[bytes]:
    try:
        if str(path) == "-":
            yield from iter(partial(sys.stdin.buffer.read, BLOCK), b"")
        else:
            yield from _unpacked(Path(path))
    except EOFError, zlib.error, gzip.BadGzipFile:
        raise InputError(f"{name}: the gzip file is damaged or cut short. Copy it again.") from None
    except OSError as error:
        shown = " ".join(name[:200].split())  # It may be a text, given in place of a path.
        raise InputError(f"Cannot read {shown}: {error.strerror}. Check the path.") from None


def _unpacked(path: Path) -> Iterator[bytes]:
    with path.open("rb") as raw:
        if raw.seekable():
            limits.check_limit(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes", str(path))
        if not (raw.seekable() and raw.peek(2).startswith(b"\x1f\x8b")):
            yield from iter(partial(raw.read, BLOCK), b"")
            return
        with gzip.open(raw) as unpacked:
            while block := unpacked.read(BLOCK):
                limits.check_inflation(raw.tell(), unpacked.tell(), str(path))
                yield block
