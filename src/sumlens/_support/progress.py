"""Progress bars for long work, on standard error and only where a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances the bar by a number of steps."""
    if total < 2 or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield lambda steps: None
        return

    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=_console(), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda steps: bar.advance(task, steps)


@cache
def _console() -> Console:
    """One for all bars, so that a bar opened within another stands below it."""
    from rich.console import Console

    return Console(stderr=True)
