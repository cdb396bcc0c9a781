"""From data and a recipe to a trained model's folder."""

import hashlib
import math
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from sumlens._support.progress import progress
from sumlens.errors import SumlensError
from sumlens.models.device import choose
from sumlens.models.extractive.card import Card, Record, find
from sumlens.models.workers import DoesNotFitError, fitting
from sumlens.options import LIKE, Reading
from sumlens.training import data as parts
from sumlens.training.command import command_of
from sumlens.training.extractive import Extracting, Matching
from sumlens.training.folder import check_free, claim
from sumlens.training.loop import Loop
from sumlens.training.recipe import T5, Recipe, Trainable
from sumlens.training.seq2seq import Generating, Origin
from sumlens.training.task import Task

_BLOCK = 200


def train(
    architecture: Trainable,
    data: Any,
    out: str | Path,
    recipe: Recipe = Recipe(),  # noqa: B008 (frozen)
    reading: Reading = Reading(),
    tell: Callable[[str], None] = lambda line: print(line, file=sys.stderr),
) -> Card | Origin:
    """Train a model into the folder `out`, or go on with the same run that was stopped there."""
    recipe.check_for(architecture)
    check_free(out := Path(out), resumable=True)
    device, given = choose(recipe.device), parts.read(data, reading, recipe)
    command = command_of(architecture, data, recipe, reading)
    recipe = replace(recipe, language=given.language)
    like, extractor, notes = recipe.like or given.like, None, given.notes
    sentences = recipe.sentences or LIKE.get(like or "")

    torch.manual_seed(recipe.seed)
    task: Generating | Matching | Extracting
    if architecture == "t5":
        task = Generating(recipe.model or T5, given.training, given.language, device)
        notes = notes + task.notes
    elif architecture == "matchsum":
        extractor = find(recipe.extractor or like or "cnndm").extractor()
        task = Matching(recipe, sentences, extractor, device)
    else:
        task = Extracting(recipe, sentences, device)
    for note in notes:
        tell(note)

    record = _record(task, recipe, given)
    run = task.card, record, extractor and extractor.files.revision
    named = f"{run}{given.training.digest()}{given.validation.digest()}"
    with claim(out, hashlib.sha256(named.encode()).hexdigest(), command):
        task.begin(out)
        loop = Loop(task, record, given.language, out)
        if loop.step:
            tell(f"Resuming after step {loop.step:,}.")
        training = _examples(task, given.language, given.training)
        validation = _examples(task, given.language, given.validation)
        references = [references for _, references in given.validation.pairs]
        try:
            with fitting(device):
                loop.run(training, validation, references, tell)
        except DoesNotFitError as error:
            raise SumlensError(
                f"Training does not fit on {device}. Resume it with another --device, or start "
                "over with a smaller model or --batch-size."
            ) from error
        task.finish(out)
        card = replace(task.card, training=loop.record)
        card.write(out)
    return card


def _record(task: Task[Any], recipe: Recipe, given: parts.Data) -> Record:
    batch_size = recipe.batch_size or task.batch_size
    return Record(
        data=given.training.name,
        documents=len(given.training.pairs),
        validation=given.validation.name,
        validation_documents=len(given.validation.pairs),
        seed=recipe.seed,
        epochs=recipe.epochs,
        batch_size=batch_size,
        learning_rate=recipe.learning_rate or task.learning_rate,
        steps=recipe.epochs * math.ceil(len(given.training.pairs) / batch_size),
    )


def _examples(task: Task[Any], language: str, part: parts.Split) -> list[Any]:
    examples = []
    with progress(f"Reading {part.name}", len(part.pairs)) as advance:
        for start in range(0, len(part.pairs), _BLOCK):
            documents = part.documents(start, _BLOCK, language)
            examples += task.examples(documents)
            advance(len(documents))
    return examples
