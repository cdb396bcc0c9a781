"""Telling a folder in which training has not finished from a model."""

import shlex
from contextlib import suppress
from pathlib import Path

import msgspec

from sumlens.errors import InputError

RUN = "checkpoint-run.txt"
"""Names an unfinished run by a hash of its data and settings."""
COMMAND = "checkpoint-command.json"


class Command(msgspec.Struct):
    """What started a run, and so resumes it."""

    directory: str
    arguments: list[str]
    """All but `--out`, as the folder may be moved."""


def check_finished(folder: Path) -> None:
    if (folder / RUN).exists():
        raise InputError(f"Training in {folder} has not finished. {how_to_resume(folder)}")


def how_to_resume(folder: Path) -> str:
    with suppress(OSError, msgspec.DecodeError):
        command = msgspec.json.decode((folder / COMMAND).read_bytes(), type=Command)
        line = shlex.join(["sumlens", "train", *command.arguments, "--out", str(folder.absolute())])
        if Path(command.directory) != Path.cwd():
            line = f"cd {shlex.quote(command.directory)} && {line}"
        return f"To resume it, run: {line}"
    return "To resume it, repeat the `sumlens train` command or the train() call that started it."
