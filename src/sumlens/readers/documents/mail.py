"""The body of a mail."""

import re
from typing import Any

from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.files import File, parsing

_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_SIGNATURE = re.compile(r"^-- \n(?:[^>\n].*\n?|\n(?!\n))*", re.MULTILINE)
_ATTRIBUTION = re.compile(r"^(?:On .*\n)?.*\d.*:\n+(?=>)", re.MULTILINE)
_QUOTED_HEADERS = re.compile(
    r"^(?:-{2,}.*\n+|_{5,}\n+)?From: .*\n(?:(?:[A-Z][\w-]+:|[ \t]).*\n){2,}", re.MULTILINE
)


def mail_body(file: File) -> File:
    """As a file of plain text or, if the mail has none, of HTML. Quoted mails stay as prose."""
    from email import message_from_bytes, policy

    with parsing(file, "mail"):
        mail = message_from_bytes(file.read(limits.MAX_DOCUMENT_BYTES), policy=policy.default)
        for part in mail.walk():  # With a space after "base64", the library would not decode it.
            if transfer := part["Content-Transfer-Encoding"]:
                part.replace_header("Content-Transfer-Encoding", transfer.strip())
        bodies = filter(None, (mail.get_body((kind,)) for kind in ("plain", "html")))
        body = next((part for part in bodies if _bytes(part).strip()), None)
        if body is None:
            raise InputError(f"{file.name} has no text. Save its attachments, and give those.")
        if body.get_content_charset():
            text = body.get_content()
        else:
            text = File(file.name, "", iter([_bytes(body)]), file.encoding).text()
    if body.get_content_subtype() == "html":
        return File(file.name, ".html", iter([text.encode()]), "utf-8")
    text = "".join(f"{line if line == '-- ' else line.rstrip()}\n" for line in text.splitlines())
    text = _SIGNATURE.sub("\n", _ATTRIBUTION.sub("\n", text))
    text = _QUOTED_HEADERS.sub("\n", _QUOTE_MARKS.sub("", text))
    return File(file.name, ".txt", iter([text.encode()]), None)


def _bytes(part: Any) -> bytes:
    return bytes(part.get_payload(decode=True))
