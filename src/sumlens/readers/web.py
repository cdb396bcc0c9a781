"""An http(s) address that the user gives."""

from pathlib import PurePosixPath

from sumlens.errors import InputError, SumlensError
from sumlens.readers import limits
from sumlens.readers.files import BLOCK, File, limited

TIMEOUT = 30
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/markdown": ".md",
    "text/csv": ".csv",
    "application/pdf": ".pdf",
}


def is_address(name: object) -> bool:
    return isinstance(name, str) and name.lower().startswith(("http://", "https://"))


def download(address: str, encoding: str | None) -> File:
    import httpx2

    try:
        url = httpx2.URL(address)
    except httpx2.InvalidURL as error:
        raise InputError(f"Not a valid address ({error}). Check its spelling.") from None
    name = str(url.copy_with(userinfo=b""))  # It becomes an id, and a password must not.
    headers = {"User-Agent": "sumlens"}
    try:
        with httpx2.stream(
            "GET", url, headers=headers, timeout=TIMEOUT, follow_redirects=True
        ) as reply:
            if not reply.is_success:
                error_type = InputError if reply.is_client_error else SumlensError
                raise error_type(
                    f"{name} answered {reply.status_code}. Check the address, or save the page "
                    "from a browser and give the file."
                )
            blocks = [*limited(reply.iter_bytes(BLOCK), limits.MAX_DOCUMENT_BYTES, "bytes", name)]
    except (httpx2.HTTPError, UnicodeError) as error:
        raise SumlensError(f"Could not fetch {name} ({error}). Check the connection.") from None
    kind = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    suffix = _SUFFIXES.get(kind) or PurePosixPath(reply.url.path).suffix.lower()
    return File(name, suffix, iter(blocks), encoding or reply.charset_encoding)
