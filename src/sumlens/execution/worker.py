"""What runs on a Dask worker."""

import pickle
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from distributed import get_worker

from sumlens.errors import SumlensError
from sumlens.execution.folders import Folder, MissingFolderError, received
from sumlens.version import __version__

_busy = threading.Lock()
"""A worker's threads share one copy of a model, and a batch is sized to all of its memory."""


@dataclass(frozen=True)
class Needs:
    folder: Folder
    address: str


def run(version: str, task: bytes, batch: bytes) -> list[bytes] | Needs:
    if version != __version__:
        raise SumlensError(f"A worker has Sumlens {__version__}: install {version} there.")
    try:
        with _busy:
            return list(_unpickle(task)(pickle.loads(batch)))
    except MissingFolderError as error:
        return Needs(error.args[0], get_worker().address)


@lru_cache(maxsize=1)
def _unpickle(task: bytes) -> Any:
    try:
        return pickle.loads(task)
    except ModuleNotFoundError as error:
        raise SumlensError(
            f"A worker lacks the module {error.name}: install it there, or add its folder to the "
            "worker's PYTHONPATH."
        ) from error


def write(folder: Folder, name: str, start: int, part: bytes, dask_worker: Any) -> None:
    """Store a part of a file in the worker's own directory, which ends with the worker."""
    if folder not in received:
        path = Path(dask_worker.local_directory, folder.digest, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        with path.open("r+b") as file:
            file.seek(start)
            file.write(part)


def accept(folder: Folder, dask_worker: Any) -> None:
    path = Path(dask_worker.local_directory, folder.digest)
    if Folder.at(path).digest != folder.digest:
        raise MissingFolderError(folder)
    received[folder] = path
