"""Liu and Lapata (2019): a trained score for each sentence, and trigram blocking.

models/extractive/bertsumext.py has the model and its departures from the paper.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from sumlens.errors import InputError
from sumlens.models.device import HARDWARE_KEYS, Hardware, hardware_for
from sumlens.models.extractive.card import Architecture, Stored, find
from sumlens.options import LIKE
from sumlens.summarizers.base import Setup, Summarizer, Summary
from sumlens.summarizers.budget import Budget
from sumlens.summarizers.selection import Candidates
from sumlens.text import SPLITTER, Documents, prose

if TYPE_CHECKING:
    from sumlens.models.extractive.bertsumext import Extractor
    from sumlens.models.extractive.network import Network
    from sumlens.models.extractive.ranking import ScoredSentence

_VERSION = 1
"""Raise it when a change to our code alters a summary: cached ones are then left behind."""
_AS_NEEDED = "as-needed"
"""Read the first window, and the rest only of a source whose budget that window cannot fill."""
_UNREAD = "the budget was filled with unread sentences, which long=chunk scores"


@lru_cache(maxsize=2)
def loaded[N: "Network"](kind: type[N], stored: Stored, hardware: Hardware) -> N:
    return kind.load(stored, *hardware)


class BertSumExt(Summarizer):
    architecture: ClassVar[Architecture] = "bertsumext"
    keys: ClassVar[Mapping[str, Callable[[str], Any]]] = {"long": str, **HARDWARE_KEYS}
    takes_target = True
    costly = True
    batch_size = 32

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        options, self.long = setup.options, setup.long
        if self.long == "truncate" and setup.budget and "long" not in setup.keys:
            self.long = _AS_NEEDED
        self.weights = setup.target or options.like or "cnndm"
        found = find(self.weights)
        self.extractor = found.extractor()
        self.model = self.extractor if self.architecture == "bertsumext" else found
        card = self.model.card
        if card.architecture != self.architecture:
            raise InputError(f"{self.weights} holds a BertSumExt: write bertsumext:{self.weights}.")
        self.sentences = LIKE.get(options.like or "", card.sentences)
        self.hardware = hardware_for(options, setup.keys)
        if self.weights in LIKE and card.training:
            self.notes = (
                f"{self.architecture} runs Sumlens's own small weights for English news "
                f"({card.training.documents:,} {self.weights} documents, a frozen "
                f"{card.encoder.rpartition('/')[2]}), not the published model.",
            )
        elif (
            card.converted_from and self.model is not self.extractor and self.extractor.card.frozen
        ):
            self.notes = (f"{self.weights} takes its candidates from a small BertSumExt.",)

    @property
    def length(self) -> str:
        return str(self.setup.budget or Budget(self.sentences))

    @property
    def signature(self) -> str:
        card = self.model.card
        name = self.weights if self.weights in LIKE else self.model.files.name
        if card.frozen:
            name = f"small-{name}"
        return (
            f"{self.architecture}:{name}@{self.model.files.revision[:12]},"
            f"encoder={card.encoder}@{card.revision[:12]},{self.length},long={self.long},"
            f"{self.hardware},split={SPLITTER}-{self.setup.options.language},"
            f"{prose.VERSION},v={_VERSION}"
        )

    def summarize(self, documents: Documents) -> list[Summary]:
        from sumlens.models.extractive.bertsumext import Extractor

        extractor = loaded(Extractor, self.extractor, self.hardware)
        start = time.perf_counter() + extractor.encoder.saved
        documents = documents.main
        summaries = self._summarize(extractor, documents, whole=self.long == "chunk")
        for at, summary in enumerate(summaries):
            if self.long == _AS_NEEDED and summary.note == _UNREAD:
                document = Documents([documents.sources[at]], documents.language)
                [summaries[at]] = self._summarize(extractor, document, whole=True)
        if documents.language != (language := self.model.card.language):
            note = f"the source is not in the language that it was trained on ({language})"
            summaries = [replace(one, note=note) if one.sentences else one for one in summaries]
        seconds = (time.perf_counter() + extractor.encoder.saved - start) / len(summaries)
        return [replace(summary, seconds=seconds) for summary in summaries]

    def _summarize(self, extractor: Extractor, documents: Documents, whole: bool) -> list[Summary]:
        """From the whole of each source, or else from its first window."""
        limit = None if whole else 2  # The second window shows where reading stopped.
        all_windows = [extractor.windows(sentences, limit) for sentences in _prose(documents)]
        all_read = [windows if whole else windows[:1] for windows in all_windows]
        use_cache = not self.setup.options.no_cache
        passages = iter(extractor.prepare(list(chain.from_iterable(all_read)), use_cache))
        summaries = []
        for source, read, windows in zip(documents.sources, all_read, all_windows, strict=True):
            if not read:
                summaries.append(Summary())
                continue
            document = Documents([source], documents.language)
            summary = self.choose(document, extractor.read([next(passages) for _ in read]))
            if len(windows) > len(read):
                [sentences] = document.sentences
                seen = sentences[: windows[1].positions[windows[1].context]]
                summary = replace(summary, read=sum(map(len, seen)) / sum(map(len, sentences)))
                if not set(summary.sentences) <= set(seen):
                    summary = replace(summary, note=_UNREAD)
            summaries.append(summary)
        return summaries

    def choose(self, document: Documents, ranked: Sequence[ScoredSentence]) -> Summary:
        from sumlens.models.extractive.ranking import block_trigrams

        budget = self.setup.budget or Budget(self.sentences)
        return take(document, block_trigrams(ranked, document.language), budget)


def take(document: Documents, order: Sequence[int], budget: Budget) -> Summary:
    """The sentences in this order, then those without a score from the top, up to the budget."""
    scores = -np.arange(len(document.sentences[0]), dtype=float)
    scores[list(order)] = np.arange(len(order), 0, -1)
    return Candidates(document, budget, document.is_prose).select(scores)[0]


def _prose(documents: Documents) -> list[list[str]]:
    """Each document's sentences, with "" in the place of each that is not prose."""
    flags = iter(documents.is_prose.tolist())
    return [[text if next(flags) else "" for text in texts] for texts in documents.sentences]
