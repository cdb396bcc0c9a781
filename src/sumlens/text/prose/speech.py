"""The words of a dialogue that say something, and so its turns that do."""

from collections.abc import Sequence

import numpy as np

from sumlens._support.kernels import Bools
from sumlens.text.prose.words import is_listed
from sumlens.text.tokens import Tokens, tokenize

FEWEST_WORDS = 2
"""A turn with fewer words of substance is filler."""


def empty_words(tokens: Tokens, spoken: Bools, labels: Sequence[str]) -> Bools:
    """For each word, whether it is a speaker's label or filler.

    `spoken` says which lines are of a dialogue, and `labels` what each of those starts with.
    """
    distinct = list(set(labels))
    sizes = dict(zip(distinct, tokenize(distinct).lengths.tolist(), strict=True))
    lengths = np.diff(tokens.lines)
    speech_starts = tokens.lines[:-1].copy()
    speech_starts[spoken] += [sizes[label] for label in labels]
    in_label = np.arange(len(tokens.words)) < np.repeat(speech_starts, lengths)
    lists = "filler", "hesitations", "gaps", "noises"
    filler = is_listed(tokens.words, tokens.language.code, *lists)
    return in_label | (filler & np.repeat(spoken, lengths))
