"""Replacing a run's files all at once, in a folder that may hold the user's files too.

A save writes its files to a hidden staging folder inside the run's folder, commits them by
renaming that folder, and then moves each file to its place. Readers prefer a committed file to
the one in place. So a save that is killed leaves the old run before the rename and the new run
after it, and the next save clears up.

`writing` and `reading` lock the folder: do not open one within another on the same folder.
"""

import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from sumlens._support.destination import check_writable
from sumlens._support.locking import locked
from sumlens.errors import InputError, SumlensError

RESULTS = "results.json"
_STAGING = ".sumlens-staging-"
_COMMITTED = ".sumlens-committed"


def check_replaceable(folder: Path, is_ours: Callable[[Path], bool]) -> None:
    """Refuse a folder that cannot be written to, or that is neither empty nor a run.

    `is_ours` is given the path of `results.json`, if there is one.
    """
    check_writable(folder)
    if folder.exists():
        with _saving_errors(folder), locked(folder, shared=True):
            _check_content(folder, is_ours)


@contextmanager
def writing(folder: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """Yield an empty folder whose files then replace their namesakes in `folder`, all or none."""
    check_writable(folder)
    with _saving_errors(folder):
        folder.resolve().mkdir(parents=True, exist_ok=True)
        with locked(folder, shared=False):
            _check_content(folder, is_ours)
            _move_into_place(folder)
            for abandoned in folder.glob(f"{_STAGING}*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            staging = folder / f"{_STAGING}{uuid.uuid4().hex}"
            try:
                staging.mkdir()
                yield staging
                _commit(staging, folder)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
            _move_into_place(folder)


@contextmanager
def reading(folder: Path) -> Iterator[Callable[[str], Path]]:
    """Yield a function from a file's name to its path. Saves wait until the block ends."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder, shared=True))
        except FileNotFoundError, NotADirectoryError:
            raise InputError(
                f"{folder} is not a saved run: make one with compare --out {folder}."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot read {folder}: {error.strerror}.") from None
        yield partial(_locate, folder)


def _locate(folder: Path, name: str) -> Path:
    committed = folder / _COMMITTED / name
    return committed if committed.exists() else folder / name


def _check_content(folder: Path, is_ours: Callable[[Path], bool]) -> None:
    if all(path.name.startswith(_STAGING) for path in folder.iterdir()):
        return
    results = _locate(folder, RESULTS)
    if (folder / _COMMITTED).is_symlink() or not (results.is_file() and is_ours(results)):
        raise InputError(f"{folder} exists and is not a run of this Sumlens: name another.")


def _commit(staging: Path, folder: Path) -> None:
    for file in staging.iterdir():
        if (place := folder / file.name).is_dir():
            raise InputError(f"Cannot save the run: {place} is a folder. Rename it.")
    staging.rename(folder / _COMMITTED)


def _move_into_place(folder: Path) -> None:
    committed = folder / _COMMITTED
    if committed.exists():
        for file in list(committed.iterdir()):
            file.replace(folder / file.name)
        committed.rmdir()


@contextmanager
def _saving_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SumlensError(f"Could not save the run in {folder}: {error}") from error
