"""One document's file becomes plain prose, with a blank line between paragraphs."""

import re
from collections.abc import Callable, Iterable

from sumlens.errors import InputError
from sumlens.readers.columns.cells import CellError, clean
from sumlens.readers.documents.epub import epub_paragraphs
from sumlens.readers.documents.html import article_paragraphs, markup_paragraphs
from sumlens.readers.documents.mail import mail_body
from sumlens.readers.documents.markdown import markdown_paragraphs
from sumlens.readers.documents.pdf import pdf_paragraphs
from sumlens.readers.documents.transcripts import read_subtitles, without_times
from sumlens.readers.documents.word import word_paragraphs
from sumlens.readers.files import File

READERS: dict[str, Callable[[File], Iterable[str]]] = {
    **dict.fromkeys([".md", ".markdown"], markdown_paragraphs),
    **dict.fromkeys([".html", ".htm", ".xhtml"], article_paragraphs),
    ".pdf": pdf_paragraphs,
    ".docx": word_paragraphs,
    ".epub": epub_paragraphs,
}
SUBTITLES, MAIL = {".vtt", ".srt"}, {".eml", ".mht", ".mhtml"}
_OFFICE = {".doc", ".rtf", ".odt", ".pages", ".ppt", ".pptx"}
DOCUMENTS = {*READERS, *SUBTITLES, *MAIL, *_OFFICE, ".txt", ".text", ".story", ".summary"}
UNSUPPORTED = {
    **dict.fromkeys([*_OFFICE, ".odp", ".tex", ".ps", ".xml"], "Save it as .docx, PDF or text"),
    **dict.fromkeys([".ass", ".ssa", ".sbv", ".smi", ".ttml", ".dfxp"], "Save it as .srt or .vtt"),
    **dict.fromkeys([".msg", ".mbox", ".pst", ".emlx"], "Save each mail as .eml"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "Save it as .xlsx or CSV"),
    **dict.fromkeys([".yaml", ".yml"], "Save it as JSON"),
    **dict.fromkeys([".mobi", ".azw3", ".fb2"], "Save it as .epub"),
    **dict.fromkeys([".zip", ".tar", ".tgz", ".7z", ".bz2", ".xz"], "Unpack it first"),
}
_MAIL_HEADERS = r"(?:[\w-]+:.*\n|[ \t].*\n)*"
_STARTS = {
    ".pdf": "%PDF-",
    ".epub": r"(?s)PK\x03\x04.{0,60}application/epub",
    ".docx": r"(?s)PK\x03\x04.*word/",
    ".zip": r"PK\x03\x04",
    ".html": r"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)",
    ".vtt": r"\s*WEBVTT\b",
    ".srt": r"\s*\d+ *\r?\n[\d:]+,\d+ --> ",
    ".eml": rf"(?i)(?={_MAIL_HEADERS}from:){_MAIL_HEADERS}(mime-version|message-id|content-type):",
    ".mbox": r"From \S+ .*\d{4}\r?\n[\w-]+:",
    ".rtf": r"\{\\rtf",
    ".tex": r"\s*(%.*\n\s*)*\\documentclass",
    ".ps": "%!PS",
    ".ass": r"\[Script Info\]",
    ".xml": r"\s*<\?xml",
}
"""How each format starts, as standard input has no suffix and other files may have a wrong one."""
_HIGHLIGHT = re.compile(r"^@highlight[ \t]*$", re.MULTILINE)
_XSUM_PART = re.compile(r"\[(?:SN|XSUM)\]([A-Z-]+)\[(?:SN|XSUM)\]")
_DUC_TEXT = re.compile(r"<TEXT>(.*?)</TEXT>", re.DOTALL)


def format_of(file: File) -> str | None:
    """The usual suffix of the file's format, or None for plain text."""
    if file.suffix in {*READERS, *SUBTITLES, *MAIL}:
        return file.suffix
    start = file.start
    found = next((suffix for suffix in _STARTS if re.match(_STARTS[suffix], start)), None)
    is_refused = file.suffix in UNSUPPORTED and found not in READERS
    return file.suffix if is_refused else found


def read_document(file: File) -> tuple[str, str]:
    """The text, and its reference where the file carries one, as CNN/DM's and XSum's do."""
    kind = format_of(file)
    if kind in UNSUPPORTED:
        raise InputError(f"{file.name}: the {kind} format is not read. {UNSUPPORTED[kind]}.")
    if kind in MAIL:
        return read_document(mail_body(file))
    if kind in SUBTITLES:
        return _cleaned(read_subtitles(file), file), ""
    if kind in READERS:
        paragraphs = list(READERS[kind](file))
        speech = without_times("\n".join(paragraphs)) if kind == ".docx" else None
        return _cleaned(speech or _prose(paragraphs), file), ""
    text = _cleaned(file.text(), file)
    if text.startswith("<DOC>"):
        return _prose(markup_paragraphs("<p>".join(_DUC_TEXT.findall(text)))), ""
    if file.suffix == ".story":
        story, *highlights = _HIGHLIGHT.split(text)
        return story.strip(), "\n".join(map(_one_line, highlights))
    if _XSUM_PART.match(text):
        pieces = [piece.strip() for piece in _XSUM_PART.split(text)]
        parts = dict(zip(pieces[1::2], pieces[2::2], strict=True))
        reference = parts.get("FIRST-SENTENCE") or parts.get("INTRODUCTION", "")
        return parts.get("RESTBODY", ""), reference
    return without_times(text) or text, ""


def _prose(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map(_one_line, paragraphs)))


def _one_line(text: str) -> str:
    return " ".join(text.replace("\xad", "").split())


def _cleaned(text: str, file: File) -> str:
    try:
        return clean(text)
    except CellError as error:
        raise InputError(f"{file.name} {error}.") from None
