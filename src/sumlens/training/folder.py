"""The folder that a model is written to. Nothing that is already there is ever overwritten."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from safetensors import SafetensorError

from sumlens._support.destination import check_writable, is_taken
from sumlens.errors import InputError, SumlensError
from sumlens.execution.folders import model_files
from sumlens.models.unfinished import COMMAND, RUN, Command, how_to_resume


def check_free(out: Path, resumable: bool = False) -> None:
    if is_taken(out) and not (resumable and (out / RUN).exists()):
        raise InputError(f"{out} exists and is not an empty folder. Choose another --out.")
    check_writable(out)


@contextmanager
def writing(out: Path) -> Iterator[None]:
    try:
        out.resolve().mkdir(parents=True, exist_ok=True)
        yield
    except (OSError, SafetensorError) as error:
        raise SumlensError(f"Cannot write the model to {out}: {error}.") from error


@contextmanager
def claim(out: Path, run: str, command: Command | None) -> Iterator[None]:
    """Hold `out` for this run, or for what is left of it, and tidy up when it has finished."""
    with writing(out):
        (out / RUN).touch()
        if not (out / RUN).read_text():
            (out / RUN).write_text(run)
        elif (out / RUN).read_text() != run:
            raise InputError(
                f"{out} holds an unfinished run with other data or settings: choose another "
                f"--out. {how_to_resume(out)}"
            )
        if command:
            (out / COMMAND).touch(0o600)  # The data's address may hold a password.
            (out / COMMAND).write_bytes(msgspec.json.encode(command))
        yield
        for file in sorted(out.glob("checkpoint-state.*")):
            file.unlink()
        for file in out.rglob("*.safetensors"):
            shutil.copymode(out / RUN, file)  # The library lets only their owner read them.
        (out / COMMAND).unlink(missing_ok=True)
        (out / RUN).unlink()


def copy_model(source: Path, target: Path) -> None:
    for file in model_files(source):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
