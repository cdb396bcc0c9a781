"""sumlens check"""

import json
import os
import re
from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

from sumlens.cli.console import note
from sumlens.errors import InputError
from sumlens.options import AUTO

_LIKE_A_PATH = re.compile(r"[!-~]+(?<![.!?])|(?:\.{0,2}|~)/.*|.*\.[A-Za-z]\w{1,7}")
"""One word that does not end as a sentence does, or what begins or ends as a path does."""


@dataclass(frozen=True)
class _File:
    """A path as it was typed: `Path` would spoil a web address."""

    name: str

    def __fspath__(self) -> str:
        return self.name


def check(
    source: Annotated[str, Parameter(allow_leading_hyphen=True)],
    summary: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    model: str | None = None,
    language: str = AUTO,
    encoding: str | None = None,
    device: str | None = None,
    precision: Literal["float32", "bfloat16"] | None = None,
    format: Literal["text", "json"] = "text",
) -> None:
    """Check one summary against its source, sentence by sentence.

    Parameters
    ----------
    source
        A file of any kind that summarize reads, a web address, - for standard input, or the text.
    summary
        A file, - for standard input, or the text.
    model
        The model for natural language inference, as in -m support:MODEL.
    language
        The source's language code; else told from its text.
    encoding
        The encoding of text files, where it is not UTF-8.
    device
        cpu, cuda, cuda:1 or mps; a GPU where there is one, unless given.
    precision
        As for -m support.
    format
        What to print on standard output; text unless given.
    """
    from sumlens.api.check import check

    if source == summary == "-":
        raise InputError("Only one of the two can be standard input. Give the other as a file.")
    found = check(
        source=_file_or_text(source),
        summary=_file_or_text(summary),
        model=model,
        language=language,
        encoding=encoding,
        device=device,
        precision=precision,
    )
    if format == "json":
        print(json.dumps(found.to_dict(), indent=1))
    else:
        print(found.render(), end="")
    note(found.notes)


def _file_or_text(argument: str) -> _File | str:
    """What looks like a path is one even if it is missing, so that a typo is never judged."""
    if os.path.exists(argument):  # noqa: PTH110
        return _File(argument)
    if not _LIKE_A_PATH.fullmatch(argument):
        return argument
    if " " in argument:
        raise InputError(
            f"Cannot read {argument}: there is no such file. If that is the text itself, give it "
            "in a file, or on standard input with -."
        )
    return _File(argument)
