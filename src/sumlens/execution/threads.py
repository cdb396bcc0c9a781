"""Local threads, for work that releases the interpreter's lock or waits for a server."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from itertools import chain, islice
from queue import Empty, SimpleQueue
from threading import Event, Thread

_callers_left: ContextVar[tuple[Event, ...]] = ContextVar("callers_left", default=())
"""For each `as_finished` that this thread works for, whether it has stopped waiting."""


def cores() -> int:
    """The cores that this process may use, which under SLURM are not all of the machine's."""
    return os.process_cpu_count() or 1


def map_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on every core. It reads only a few items ahead, so memory stays flat."""
    waiting = iter(items)
    first = list(islice(waiting, cores() + 1))
    if len(first) < 2 or cores() == 1:
        yield from map(function, chain(first, waiting))
        return
    with ThreadPoolExecutor(cores()) as pool:
        running = deque(pool.submit(function, item) for item in first)
        del first
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(function, item) for item in islice(waiting, 1))
            yield result


def as_finished[T, R](
    function: Callable[[T], R], items: Iterable[T], threads: int, daemon: bool = False
) -> Generator[tuple[int, R]]:
    """Each item's position and result as soon as it is ready, with `threads` running at most.

    After Ctrl-C, the process does not wait for `daemon` threads. That suits a request to a
    server, but torch may crash when it is cut off.
    """
    waiting = enumerate(items)
    if threads == 1 and not daemon:
        yield from ((position, function(item)) for position, item in waiting)
        return
    finished: SimpleQueue[tuple[int, Future[R]]] = SimpleQueue()
    left = Event()
    callers_left = (*_callers_left.get(), left)

    def run(position: int, item: T) -> None:
        _callers_left.set(callers_left)
        outcome: Future[R] = Future()
        try:
            stop_if_abandoned()
            outcome.set_result(function(item))
        except BaseException as error:
            outcome.set_exception(error)
        finished.put((position, outcome))

    def start(count: int) -> int:
        jobs = list(islice(waiting, count))
        for job in jobs:
            Thread(target=run, args=job, daemon=daemon).start()
        return len(jobs)

    failure = None
    try:
        running = start(threads)
        while running:
            position, outcome = _next(finished)
            running -= 1
            failure = failure or outcome.exception()
            if not outcome.exception():
                yield position, outcome.result()
            # After a failure nothing new starts, but what is under way is still delivered.
            if not failure:
                running += start(1)
    finally:
        left.set()
    if failure:
        raise failure


def stop_if_abandoned() -> None:
    """End a thread of `as_finished` that nobody waits for, as after Ctrl-C in a notebook."""
    if any(left.is_set() for left in _callers_left.get()):
        raise CancelledError


def _next[T](queue: SimpleQueue[T]) -> T:
    """A wait without a timeout misses Ctrl-C on Windows, and wherever Polars has been imported."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=0.1)
