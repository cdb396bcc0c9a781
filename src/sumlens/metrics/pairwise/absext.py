"""Kumar and Gangadharaiah (2022), section 5.3: AbsExtScore.

The share of summaries that lie nearer to an extractive summary than to the reference.
"""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from sumlens._support.kernels import Bools, Floats
from sumlens._support.spec import parse
from sumlens.models.device import HARDWARE_KEYS
from sumlens.models.encoders.embedding import Embedder
from sumlens.options import Options
from sumlens.results import REFERENCE
from sumlens.results.run import Pairs
from sumlens.text import tokenize, unmark

ENGLISH_ENCODER = "sentence-transformers/msmarco-distilbert-base-v4"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TITLE = "AbsExtScore"
DISTANCES: tuple[Literal["euclidean", "cosine"], ...] = ("euclidean", "cosine")
_TIE = 1e-5  # Above the rounding of float32 vectors, and far below any real margin.


class Distances:
    """Distances between summaries in an encoder's space."""

    def __init__(self, options: Options, english: bool) -> None:
        name = options.encoder or (ENGLISH_ENCODER if english else MULTILINGUAL_ENCODER)
        spec = parse(f"encoder:{name}", "encoder")
        name = str(spec.target)
        self.encoder = Embedder(name, options, spec.parse_keys(HARDWARE_KEYS))
        self.notes: list[str] = []
        if not english and not options.encoder:
            self.notes.append(f"Some texts are not English, so AbsExtScore uses {name}.")
        elif not english and name == ENGLISH_ENCODER:
            self.notes.append(f"Some texts are not English, but {name} knows only English.")

    def between(
        self, texts: Mapping[str, Sequence[str]], pairs: Sequence[tuple[str, str]]
    ) -> dict[str, Floats]:
        """By distance, an array of pairs by documents; undefined where a text has no word."""
        flat = [" ".join(unmark(text).split()) for column in texts.values() for text in column]
        worded = tokenize(flat).lengths > 0
        kept = [text for text, keep in zip(flat, worded, strict=True) if keep]
        embedded = self.encoder.embed(kept)
        if cut := self.encoder.truncated(kept):
            self.notes.append(f"AbsExtScore's encoder read only the start of {cut:,} long texts.")
        vectors = np.full((len(flat), embedded.shape[-1]), np.nan, np.float32)
        vectors[worded] = embedded
        by_label = dict(zip(texts, np.split(vectors, len(texts)), strict=True))
        measured = [
            _distances(by_label[a].astype(float), by_label[b].astype(float)) for a, b in pairs
        ]
        return dict(zip(DISTANCES, np.stack(measured, axis=1), strict=True))


def nearer_extractive(to_extractive: Floats, to_reference: Floats) -> tuple[Bools, Bools]:
    """Where a summary is nearer to the extractive one, and where the two distances tie."""
    tied = np.isclose(to_extractive, to_reference, rtol=_TIE, atol=_TIE)
    return (to_extractive < to_reference) & ~tied, tied


def verdicts(pairs: Pairs, system: str, extractive: str) -> dict[str, Floats]:
    """By distance, for each document: 1 where nearer to the extract, else 0; NaN if undefined."""
    to_extract, to_reference = (pairs.get((system, to), {}) for to in (extractive, REFERENCE))
    return {
        name: np.where(
            np.isnan(to_extract[name] + to_reference[name]),
            np.nan,
            nearer_extractive(to_extract[name], to_reference[name])[0],
        )
        for name in DISTANCES
        if name in to_extract and name in to_reference
    }


def _distances(first: Floats, second: Floats) -> Floats:
    norms = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return np.stack([np.linalg.norm(first - second, axis=1), 1 - np.vecdot(first, second) / norms])
