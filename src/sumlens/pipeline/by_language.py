"""Work that takes one language at a time."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np

from sumlens.corpus import Corpus


def by_language[K](
    corpus: Corpus, work: Callable[[str, list[int] | None], dict[K, Any]]
) -> dict[K, Any]:
    """The columns that `work` gives for each language's rows (None for all), joined in order."""
    languages = corpus.by_language()
    if len(languages) == 1:
        return work(next(iter(languages)), None)
    parts = [work(code, rows) for code, rows in languages.items()]
    order = np.argsort(np.concatenate(list(languages.values())))
    joined: dict[K, Any] = {}
    for name in list(parts[0]):
        pieces = [part.pop(name) for part in parts]
        if isinstance(pieces[0], np.ndarray):
            joined[name] = np.concatenate(pieces)[order]
        else:
            column = list(chain.from_iterable(pieces))
            joined[name] = [column[at] for at in order]
    return joined
