"""From scores to summaries: budgets, duplicates and document order, for every extractive method."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from sumlens._support.kernels import Bools, Floats, Ints
from sumlens.summarizers.base import Summarizer, Summary
from sumlens.summarizers.budget import Budget
from sumlens.text import Documents
from sumlens.text.hashing import hash_lines, number
from sumlens.text.tokens import sums


class Candidates:
    """The sentences of a batch, end to end, and how much of each document a summary may take."""

    def __init__(self, documents: Documents, budget: Budget, offered: Bools | None = None) -> None:
        """Only `offered` sentences are taken: all, unless it is given."""
        self.documents, self.budget, self.tokens = documents, budget, documents.tokens
        self.first = self.tokens.first_line
        """Where each document starts among the sentences."""
        self.lengths = np.diff(self.tokens.lines)
        self.owner = np.repeat(np.arange(len(documents)), np.diff(self.first))
        """The document of each sentence."""
        self.position = np.arange(len(self.owner)) - self.first[self.owner]
        self.hashes = hash_lines(self.tokens.words, self.tokens.lines)
        self.costs = self.lengths if budget.words else np.ones_like(self.lengths)
        self.offered = self.lengths > 0 if offered is None else offered & (self.lengths > 0)
        self.sizes = sums(self.offered, self.first)
        """How many sentences each document offers."""

    @cached_property
    def eligible(self) -> Bools:
        """Offered sentences whose words are not those of an earlier one."""
        # Distinct sentences are numbered in order of appearance, so a new one raises the maximum.
        hashes = np.where(self.offered, self.hashes, np.uint64(0))
        kinds = number(hashes, self.first).first + self.first[self.owner]
        new = np.diff(np.maximum.accumulate(kinds), prepend=-1) > 0
        return new & self.offered

    @cached_property
    def allowances(self) -> Ints:
        """Each document's budget, in the unit of `costs`."""
        available = sums(self.lengths > 0, self.first)
        words = min(int(self.budget.words or 0), len(self.tokens.words) + 1)
        return np.array([words or self.budget.count(n) for n in available.tolist()])

    def choose(self, scores: Floats) -> Ints:
        """The sentences taken by falling score, in document order. -inf is never taken.

        Ties go to the earlier sentence. Taking stops at the sentence that would move the total
        further from the budget, but the best one is always taken.
        """
        pool = np.flatnonzero(self.eligible & (scores > -np.inf))
        # Single precision, so that the rounding of a sum does not break a true tie.
        ranked = pool[np.lexsort((-scores[pool].astype(np.float32), self.owner[pool]))]
        owner, costs = self.owner[ranked], self.costs[ranked]
        # What the better sentences of the same document have cost.
        spent = np.cumsum(costs) - costs
        spent -= spent[np.searchsorted(owner, owner)]
        taken: Ints = ranked[(spent == 0) | (2 * spent + costs <= 2 * self.allowances[owner])]
        return np.sort(taken)

    def select(self, scores: Floats) -> list[Summary]:
        chosen = self.choose(scores)
        cuts = np.searchsorted(chosen, self.first).tolist()
        positions = self.position[chosen].tolist()
        return [
            Summary(tuple(dict.fromkeys([sentences[at] for at in positions[begin:end]])))
            for sentences, begin, end in zip(self.documents.sentences, cuts, cuts[1:], strict=False)
        ]


class Extractive(Summarizer):
    """A summarizer that only scores sentences."""

    @property
    def signature(self) -> str:
        keys = (f"{key}={value}" for key, value in sorted(self.setup.keys.items()))
        return ",".join([self.setup.name, str(self.setup.length), *keys])

    def summarize(self, documents: Documents) -> list[Summary]:
        candidates = self.candidates(documents)
        return candidates.select(self.score(candidates))

    def candidates(self, documents: Documents) -> Candidates:
        """The prose."""
        return Candidates(documents.main, self.setup.length, documents.main.is_prose)

    @abstractmethod
    def score(self, candidates: Candidates) -> Floats:
        """A score for each sentence of the batch; higher is better."""
