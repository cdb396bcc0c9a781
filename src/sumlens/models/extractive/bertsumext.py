"""Liu and Lapata (2019), "Text summarization with pretrained encoders": the extractive model.

Departures: a window ends with the last sentence that fits whole, and sentences are measured in
our words and cut in the encoder's tokens. A model that we train averages a sentence's tokens (see
`Card.reads_marks`). With a frozen encoder, each sentence is encoded alone, the head adds
lexical features (`LexicalHead`), and a score counts the words that are new (`by_new_words`).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sumlens.models.checkpoint import Checkpoint
from sumlens.models.extractive.card import Card
from sumlens.models.extractive.encoder import Encoder
from sumlens.models.extractive.heads import Head, LexicalHead, Output
from sumlens.models.extractive.lexical import Lexical, describe
from sumlens.models.extractive.network import Network
from sumlens.models.extractive.ranking import ScoredSentence, by_new_words
from sumlens.models.extractive.windows import Window, windows


@dataclass(frozen=True, eq=False)
class Passage:
    """A window, with all of the head's input that training cannot change."""

    window: Window
    vectors: Tensor | None = None
    lexical: Lexical | None = None


class Extractor(Network):
    def __init__(
        self, card: Card, encoder: Checkpoint, device: str, precision: str | None = None
    ) -> None:
        super().__init__(card, encoder, device)
        assert card.shape
        self.encoder = Encoder(encoder, card, device, precision)
        head = LexicalHead(card.shape, self.encoder.width) if card.frozen else Head(card.shape)
        self.head = head.to(device)

    def windows(self, sentences: Sequence[str], limit: int | None) -> list[Window]:
        every = windows(sentences, self.card.language, self.encoder.pieces, self.card.window)
        return list(islice(every, limit))

    def prepare(self, windows: Sequence[Window], use_cache: bool) -> list[Passage]:
        """Encode the windows once and keep the vectors. Not for an encoder in training."""
        vectors = self.encoder.stored([window.pieces for window in windows], use_cache)
        language, frozen = self.card.language, self.card.frozen
        return [
            Passage(window, rows, describe(window.sentences, language) if frozen else None)
            for window, rows in zip(windows, vectors, strict=True)
        ]

    def forward(self, passages: Sequence[Passage]) -> Output:
        vectors = [
            one.vectors.to(self.device).float() for one in passages if one.vectors is not None
        ]
        vectors = vectors or self.encoder.sentences([one.window.pieces for one in passages])
        output: Output = self.head(vectors, [one.lexical for one in passages if one.lexical])
        return output

    @torch.no_grad()
    def read(self, passages: Sequence[Passage]) -> list[ScoredSentence]:
        """One document's sentences, best first. Each window runs alone, with no padding."""
        scored: list[ScoredSentence] = []
        for passage in passages:
            window, lexical, output = passage.window, passage.lexical, self([passage])
            logits, states = output.logits.tolist(), output.states.cpu().numpy()
            columns: list[Iterable[Any]] = [window.positions, window.sentences, logits, states]
            if lexical:
                cuts, chances = lexical.lengths.cumsum()[:-1], output.words.sigmoid().cpu().numpy()
                columns += [np.split(lexical.stems, cuts), np.split(chances, cuts)]
            scored += [ScoredSentence(*row) for row in zip(*columns, strict=True)][window.context :]
        scored.sort(key=lambda sentence: -sentence.logit)
        return by_new_words(scored) if self.card.frozen else scored
