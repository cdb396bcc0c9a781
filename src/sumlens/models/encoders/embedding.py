"""Sentence embeddings, as sentence-transformers (Reimers and Gurevych 2019) computes them.

One departure: a literal `[SEP]` or `</s>` in a text is read as text.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sumlens.errors import require
from sumlens.execution import map_batches
from sumlens.models.checkpoint import Checkpoint, resolve
from sumlens.models.device import Hardware, hardware_for
from sumlens.options import Running

_VERSION = 1
"""Raise it when a change here alters a vector: cached ones are then left behind."""


class Embedder:
    """Embeds texts with a hub model or a folder. Building one loads no weights."""

    def __init__(self, name: str, options: Running, keys: Mapping[str, str] | None = None) -> None:
        require("sentence_transformers", "neural", f"The encoder {name}")
        self.checkpoint = resolve(name)
        self.options = options
        self.hardware = hardware_for(options, keys or {})
        self.signature = f"{self.checkpoint},{self.hardware},v={_VERSION}"
        self._cut: set[str] = set()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row a text, as the model gives it: nothing is normalized here."""
        results: list[tuple[NDArray[np.float32], bool]] = map_batches(
            partial(_embed, self.checkpoint, self.hardware),
            [str(text) for text in texts],
            key=f"embedding:{self.signature}",
            returns=tuple[np.ndarray, bool],
            title="Embedding",
            options=self.options,
            batch_size=1024,
        )
        self._cut.update(text for text, (_, cut) in zip(texts, results, strict=True) if cut)
        return np.array([vector for vector, _ in results], np.float32)

    def truncated(self, texts: Sequence[str]) -> int:
        """How many of these texts, all embedded before, were longer than the model's input."""
        return sum(text in self._cut for text in texts)


def _embed(
    checkpoint: Checkpoint, hardware: Hardware, texts: list[str]
) -> list[tuple[NDArray[np.float32], bool]]:
    from sumlens.models.encoders.sentence_vectors import embed  # A cached run needs no torch.

    return embed(checkpoint, hardware, texts)
