"""Batches on a Dask cluster: one at a time on each worker, each result fetched as it ends."""

import io
import logging
import pickle
import sys
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import cloudpickle
import distributed
from distributed.comm.core import CommClosedError

from sumlens.errors import InputError, SumlensError
from sumlens.execution import worker
from sumlens.execution.folders import Folder, model_files
from sumlens.version import __version__

_CHUNK = 32 * 2**20


def as_finished_on(
    scheduler: Any, task: Callable[[Any], list[bytes]], batches: Sequence[object]
) -> Generator[tuple[int, list[bytes]]]:
    """Each batch's position and results. Dask runs a lost worker's batch again elsewhere."""
    waiting = deque(range(len(batches)))
    running: dict[Any, int] = {}
    pickled = _pickle(task)
    with _connect(scheduler) as client:
        _check_installed(client)
        if not client.nthreads():
            print("note: Waiting for a worker to join the cluster.", file=sys.stderr)
        try:
            while waiting or running:
                # Asking each time lets workers that join later take their share.
                while waiting and len(running) < max(1, len(client.nthreads())):
                    at = waiting.popleft()
                    arguments = __version__, pickled, _pickle(batches[at])
                    running[client.submit(worker.run, *arguments, pure=False)] = at
                with suppress(TimeoutError), client.as_current():
                    distributed.wait(list(running), timeout=1, return_when="FIRST_COMPLETED")
                done = [future for future in running if future.done()]
                for future in sorted(done, key=lambda future: future.status != "finished"):
                    at, result = running.pop(future), future.result()
                    if isinstance(result, worker.Needs):
                        _send(client, result.folder, result.address)
                        waiting.appendleft(at)
                    else:
                        yield at, result
        finally:
            for future in running:
                future.release()


@contextmanager
def _connect(scheduler: Any) -> Iterator[Any]:
    """Yield a client, and turn the cluster's own failures into one line. A caller's stays open."""
    if not isinstance(scheduler, str | distributed.Client):
        raise InputError("The scheduler must be an address or a dask.distributed.Client.")
    log = logging.getLogger("distributed")
    level, client = log.level, None
    log.setLevel(logging.CRITICAL)
    try:
        yield (client := _open(scheduler) if isinstance(scheduler, str) else scheduler)
    except distributed.KilledWorker as error:
        raise SumlensError(
            "One batch killed several workers in turn: give them more memory, and start them with "
            "--memory-limit 0. What was finished is cached."
        ) from error
    except Exception as error:
        # Which error a lost scheduler causes depends on what the client was doing just then.
        broken = isinstance(error, distributed.CancelledError | CommClosedError)
        if client is None or (client.status == "running" and not broken):
            raise
        raise SumlensError(
            "The Dask scheduler is gone. What was finished is cached: run the same command again."
        ) from error
    finally:
        if client is not None and client is not scheduler:
            client.close()
        log.setLevel(level)


def _open(address: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return distributed.Client(address, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{address} is not an address such as tcp://HOST:8786.") from error
    except OSError as error:
        raise SumlensError(f"No Dask scheduler answers at {address}: check it.") from error


def _check_installed(client: Any) -> None:
    found = client.get_versions(packages=["sumlens"])
    for name, versions in {"scheduler": found["scheduler"], **found["workers"]}.items():
        if not versions["packages"].get("sumlens"):
            raise SumlensError(f"Sumlens is missing on the cluster ({name}): install it there.")


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        # A task carries its run's options, and so the client, which is of no use to a worker.
        if isinstance(value, distributed.Client):
            return str, (value.scheduler_info()["address"],)
        return super().reducer_override(value)


def _pickle(value: object) -> bytes:
    """Dask gets only bytes, as it would search lists and tuples for its own keys and tasks."""
    try:
        _Pickler(buffer := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"A function holds something that cannot be sent to a worker ({error}). Create that "
            "inside the function, or drop --scheduler."
        ) from error
    return buffer.getvalue()


def _send(client: Any, folder: Folder, address: str) -> None:
    with suppress(OSError):  # If the worker is lost meanwhile, the next one asks anew.
        for file in model_files(folder.path):
            name = file.relative_to(folder.path).as_posix()
            with file.open("rb") as content:
                for start in range(0, file.stat().st_size or 1, _CHUNK):
                    part = content.read(_CHUNK)
                    client.run(worker.write, folder, name, start, part, workers=[address])
        client.run(worker.accept, folder, workers=[address])
        return
    if address in client.nthreads():
        raise SumlensError(f"Cannot send {folder.path} to the worker {address}: is its disk full?")
