"""Zhong et al. (2020), "Extractive summarization as text matching".

A candidate summary scores the cosine of its vector and the document's. With a frozen encoder
those vectors are learned projections of BertSumExt's sentence states, and a small network adds
what it makes of the candidate's length, repetition and expected overlap with a reference.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from sumlens.models.checkpoint import Checkpoint
from sumlens.models.extractive.card import Card
from sumlens.models.extractive.encoder import Encoder
from sumlens.models.extractive.network import Network
from sumlens.models.extractive.overlap import FEATURES, describe_candidates
from sumlens.models.extractive.ranking import ScoredSentence

POOL, _MOST_FREE = 5, 3
CANDIDATE_TOKENS = 180


@dataclass(frozen=True, eq=False)
class Contest:
    """A document's candidates, and what a matcher reads of them."""

    candidates: list[tuple[int, ...]]
    """Positions of sentences, in document order."""
    texts: list[str]
    """The document, then each candidate."""
    states: NDArray[np.float32] | None = None
    """The document's mean sentence state, then each candidate's."""
    features: NDArray[np.float32] | None = None


def default_sizes(sentences: int) -> tuple[int, int]:
    """The lengths to choose between: 2 or 3 for CNN/DM's 3, and 1 or 2 for XSum's 1."""
    longest = max(sentences, 2)
    return longest - 1, longest


def subsets(available: int, sizes: Sequence[int]) -> list[tuple[int, ...]]:
    """The candidates, as ranks: every subset of these sizes among the best five sentences.

    A longer summary always holds the very best, and chooses its last three among the next five.
    """
    sizes = sorted({min(size, available) for size in sizes})
    fixed = max(0, sizes[-1] - _MOST_FREE)
    pool = range(fixed, min(fixed + POOL, available))
    return [(*range(fixed), *free) for size in sizes for free in combinations(pool, size - fixed)]


class MatchHead(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.document, self.candidate = nn.Linear(width, hidden), nn.Linear(width, hidden)
        self.features = nn.Sequential(nn.Linear(FEATURES, hidden), nn.GELU(), nn.Linear(hidden, 1))

    def forward(self, documents: Tensor, candidates: Tensor, features: Tensor) -> Tensor:
        match = cosine_similarity(self.document(documents), self.candidate(candidates))
        # The loss's margins are hundredths, so scores start out about as close together.
        scores: Tensor = 0.1 * (match + self.features(features)[:, 0])
        return scores


class Matcher(Network):
    def __init__(
        self, card: Card, encoder: Checkpoint, device: str, precision: str | None = None
    ) -> None:
        super().__init__(card, encoder, device)
        if card.shape:
            self.head = MatchHead(card.shape.width, card.shape.feed_forward).to(device)
        else:
            self.encoder, self.head = Encoder(encoder, card, device, precision), nn.Identity()

    def contest(
        self, sentences: Sequence[str], ranked: Sequence[ScoredSentence], sizes: Sequence[int]
    ) -> Contest:
        ranks = subsets(len(ranked), sizes)
        candidates = [tuple(sorted(ranked[at].position for at in subset)) for subset in ranks]
        if not self.card.frozen:
            texts = [" ".join(sentences[at] for at in candidate) for candidate in candidates]
            return Contest(candidates, [" ".join(sentences), *texts])
        states = np.stack([sentence.state for sentence in ranked])
        means = [states.mean(0), *(states[list(subset)].mean(0) for subset in ranks)]
        return Contest(candidates, [], np.stack(means), describe_candidates(ranked, ranks))

    def forward(
        self, contests: Sequence[Contest], references: Sequence[str] = ()
    ) -> tuple[list[Tensor], Tensor | None]:
        """Each document's candidates' scores; with a trained encoder, each reference's too."""
        counts = [len(contest.candidates) for contest in contests]
        owner = torch.repeat_interleave(torch.tensor(counts, device=self.device))
        if self.card.frozen:
            states = [one.states for one in contests if one.states is not None]
            arrays = (
                [rows[:1] for rows in states],
                [rows[1:] for rows in states],
                [one.features for one in contests if one.features is not None],
            )
            documents, *rest = (torch.tensor(np.concatenate(a), device=self.device) for a in arrays)
            return list(self.head(documents[owner], *rest).split(counts)), None
        documents = self._encode([one.texts[0] for one in contests], self.card.window)
        texts = [text for one in contests for text in one.texts[1:]]
        vectors = self._encode([*texts, *references], CANDIDATE_TOKENS)
        scores = cosine_similarity(documents[owner], vectors[: len(texts)])
        gold = cosine_similarity(documents, vectors[len(texts) :]) if references else None
        return list(scores.split(counts)), gold

    @torch.no_grad()
    def choose(self, contest: Contest) -> tuple[int, ...]:
        (scores,), _ = self([contest])
        return contest.candidates[int(scores.argmax())]

    def _encode(self, texts: list[str], tokens: int) -> Tensor:
        return self.encoder.texts([ids[: tokens - 2] for ids in self.encoder.pieces(texts)])
