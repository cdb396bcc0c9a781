"""Compiling on two cores: the first comparison after an install spends its time on that.

Numba compiles one kernel at a time in a process. So a second process makes small calls, which
leave their kernels in the cache before the comparison comes to them.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from subprocess import DEVNULL, PIPE
from threading import Thread

import numpy as np

from sumlens._support import kernel_cache
from sumlens.execution import cores
from sumlens.metrics.build import defaults
from sumlens.options import Options
from sumlens.pipeline.plan import Plan
from sumlens.readers import load
from sumlens.stats import Design, Sample, compare
from sumlens.text import tokenize
from sumlens.text.body import find_body

_TEXT = "The old dam broke on Monday. Some 40 homes in Avon were flooded."


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Start the second process if a kernel is missing from the cache, and end it afterwards."""
    with ExitStack() as afterwards:

        def start() -> None:
            with suppress(OSError):
                # With -P, it imports nothing from the current folder.
                command = [sys.executable, "-P", "-m", __name__]
                process = subprocess.Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL)
                afterwards.enter_context(process)
                afterwards.callback(process.kill)

        if cores() > 1:
            kernel_cache.on_first_miss.append(start)
            afterwards.callback(kernel_cache.on_first_miss.clear)
        yield


def warm_up() -> None:
    """First what needs no sentences, which the comparison is busy with; then from its end back."""
    compare([Sample(np.eye(2), np.arange(2))], Design(np.arange(2), 0))
    find_body(_TEXT)
    tokenize([_TEXT]).texts(stem=True)
    data = [{"source": _TEXT, "reference": _TEXT, "output": _TEXT}]
    for metric in reversed(defaults(load(data))):
        Plan.of(data, None, metric.spec.name, None, Options(language="en")).score()


def _end_with_parent() -> None:
    """Standard input closes when the parent ends, even if it is killed."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_parent, daemon=True).start()
    warm_up()
