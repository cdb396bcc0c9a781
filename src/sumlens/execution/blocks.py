"""Quick work over a corpus: a block of rows on each core."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from sumlens._support.progress import progress
from sumlens.execution.threads import map_threads

_BLOCK = 600_000  # Characters: enough to hide Python's overhead, few enough to stay in cache.


def map_blocks[T](
    work: Callable[[slice], T], columns: Sequence[Sequence[str]], title: str
) -> Iterator[T]:
    """Call `work` on ranges of rows that hold about equal amounts of text, on every core."""
    count = len(columns[0])
    sizes = 100 + np.sum([np.fromiter(map(len, column), int, count) for column in columns], axis=0)
    blocks = (np.cumsum(sizes) - sizes) // _BLOCK
    cuts = [*np.flatnonzero(np.diff(blocks, prepend=-1)).tolist(), count]
    ranges = [slice(begin, end) for begin, end in pairwise(cuts)]
    with progress(title, count if len(ranges) > 1 else 0) as advance:
        for rows, result in zip(ranges, map_threads(work, ranges), strict=True):
            advance(rows.stop - rows.start)
            yield result
