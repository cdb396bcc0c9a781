"""BertSumExt and MatchSum as tasks: their cards, examples, losses and summaries."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from torch import Tensor

from sumlens._support.kernels import Bools, Ints
from sumlens.errors import InputError
from sumlens.models.checkpoint import Checkpoint, resolve
from sumlens.models.extractive.bertsumext import Extractor, Passage
from sumlens.models.extractive.card import (
    ENCODER,
    EXTRACTOR,
    FORMAT,
    Architecture,
    Card,
    Shape,
    Stored,
)
from sumlens.models.extractive.encoder import measure
from sumlens.models.extractive.matchsum import Contest, Matcher, default_sizes
from sumlens.models.extractive.ranking import block_trigrams
from sumlens.text import Documents, unmark
from sumlens.training import labels
from sumlens.training.folder import copy_model
from sumlens.training.losses import cross_entropy, ranking_loss
from sumlens.training.recipe import SMALL_ENCODER, Recipe
from sumlens.training.task import Task

_WORD_WEIGHT = 10.0
_FROZEN_WINDOW, _FROZEN_HEAD = 1024, Shape(128, 256)


@dataclass(frozen=True, eq=False)
class Labelled:
    passage: Passage
    sentences: Bools
    words: Bools | None


class Extracting(Task[Labelled]):
    network: Extractor

    def __init__(self, recipe: Recipe, sentences: int | None, device: str) -> None:
        self.card, self.encoder = _card(recipe, sentences, None)
        self.network = Extractor(self.card, self.encoder, device)
        self.use_cache = not recipe.no_cache
        self.batch_size, self.learning_rate = (32, 3e-3) if self.card.frozen else (8, 2e-5)

    def examples(self, documents: Documents) -> list[Labelled]:
        references, language = documents.references or [], documents.language
        windows = [self.network.windows(sentences, 1)[0] for sentences in documents.sentences]
        if self.card.frozen:
            passages = self.network.prepare(windows, self.use_cache)
        else:
            passages = [Passage(window) for window in windows]
        texts, most = (
            [window.sentences for window in windows],
            max(default_sizes(self.card.sentences)),
        )
        taken = labels.oracle_labels(texts, references, most, language)
        words = [
            labels.word_labels(passage.lexical.stems, first, language) if passage.lexical else None
            for passage, (first, *_) in zip(passages, references, strict=True)
        ]
        return list(map(Labelled, passages, taken, words, strict=True))

    def losses(self, batch: Sequence[Labelled]) -> Iterator[Tensor]:
        if self.card.frozen or self.network.device.type != "cpu":
            yield self._loss(batch)
            return
        # A processor runs an encoder faster a document at a time, without padding.
        total = sum(len(example.sentences) for example in batch)
        for example in batch:
            yield self._loss([example]) * len(example.sentences) / total

    def summaries(self, examples: Sequence[Labelled]) -> list[str]:
        return list(map(self._summary, examples))

    def begin(self, out: Path) -> None:
        if self.card.frozen and self.encoder.path:  # A hub's is only named; a folder might move.
            copy_model(self.encoder.path, out / ENCODER)

    def keep(self, out: Path) -> None:
        self.network.save(out)

    def _loss(self, batch: Sequence[Labelled]) -> Tensor:
        output = self.network([example.passage for example in batch])
        loss = cross_entropy(output.logits, [example.sentences for example in batch])
        if words := [example.words for example in batch if example.words is not None]:
            loss = loss + _WORD_WEIGHT * cross_entropy(output.words, words)
        return loss

    def _summary(self, example: Labelled) -> str:
        ranked = self.network.read([example.passage])
        taken = block_trigrams(ranked, self.card.language)[: self.card.sentences]
        texts = {sentence.position: sentence.text for sentence in ranked}
        return "\n".join(texts[position] for position in sorted(taken))


@dataclass(frozen=True, eq=False)
class Ranked:
    contest: Contest
    order: Ints
    """The candidates by falling mean ROUGE."""
    sentences: Sequence[str]
    reference: str


class Matching(Task[Ranked]):
    network: Matcher

    def __init__(self, recipe: Recipe, sentences: int | None, stored: Stored, device: str) -> None:
        self.card, encoder = _card(recipe, sentences, stored)
        self.stored, self.extractor = stored, Extractor.load(stored, device)
        self.network = Matcher(self.card, encoder, device)
        self.use_cache = not recipe.no_cache
        self.batch_size, self.learning_rate = (32, 3e-3) if self.card.frozen else (2, 2e-5)

    def examples(self, documents: Documents) -> list[Ranked]:
        references, sizes = documents.references or [], default_sizes(self.card.sentences)
        windows = [self.extractor.windows(sentences, 1)[0] for sentences in documents.sentences]
        passages = self.extractor.prepare(windows, self.use_cache)
        contests = [
            self.network.contest(sentences, self.extractor.read([passage]), sizes)
            for sentences, passage in zip(documents.sentences, passages, strict=True)
        ]
        texts = [
            [_joined(sentences, candidate) for candidate in contest.candidates]
            for sentences, contest in zip(documents.sentences, contests, strict=True)
        ]
        scores = labels.rouge(texts, references, documents.language)
        return [
            Ranked(contest, np.argsort(-rows.mean(1), kind="stable"), sentences, unmark(first))
            for contest, rows, sentences, (first, *_) in zip(
                contests, scores, documents.sentences, references, strict=True
            )
        ]

    def losses(self, batch: Sequence[Ranked]) -> Iterator[Tensor]:
        scores, gold = self.network(
            [example.contest for example in batch], [example.reference for example in batch]
        )
        by_rouge = [row[example.order] for row, example in zip(scores, batch, strict=True)]
        yield ranking_loss(by_rouge, gold)

    def summaries(self, examples: Sequence[Ranked]) -> list[str]:
        return [_joined(one.sentences, self.network.choose(one.contest)) for one in examples]

    def begin(self, out: Path) -> None:
        copy_model(self.stored.files.folder(), out / EXTRACTOR)

    def keep(self, out: Path) -> None:
        self.network.save(out)


def _joined(sentences: Sequence[str], positions: Sequence[int]) -> str:
    return "\n".join(sentences[position] for position in positions)


def _card(
    recipe: Recipe, sentences: int | None, extractor: Stored | None
) -> tuple[Card, Checkpoint]:
    architecture: Architecture = "matchsum" if extractor else "bertsumext"
    card = partial(Card, architecture=architecture, language=recipe.language)
    sentences = sentences or (extractor.card.sentences if extractor else 3)
    if extractor and extractor.card.language != recipe.language:
        raise InputError(
            f"The extractor is for the language {extractor.card.language}, not {recipe.language}. "
            "Train a bertsumext on this data, and name it with --extractor."
        )
    if extractor and not recipe.fine_tune:
        base = extractor.card
        if not (base.frozen and base.shape):
            raise InputError("The extractor's encoder is fine-tuned, so add --fine-tune here too.")
        shape = Shape(base.shape.width, 64, heads=0, layers=0)
        made = replace(base, architecture=architecture, shape=shape, training=None)
        return replace(made, sentences=sentences), extractor.encoder
    encoder = resolve(recipe.encoder or SMALL_ENCODER)
    if recipe.fine_tune:
        width, window = measure(encoder)
        head = None if extractor else Shape(width, 2048, math.gcd(8, width))
    else:
        window, head = _FROZEN_WINDOW, _FROZEN_HEAD
    return card(
        format=FORMAT if recipe.fine_tune and not extractor else 1,
        encoder=encoder.name,
        revision=encoder.revision,
        frozen=not recipe.fine_tune,
        window=window,
        shape=head,
        sentences=sentences,
    ), encoder
