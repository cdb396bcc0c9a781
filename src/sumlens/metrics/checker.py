"""Whether a source entails each of some sentences, by a model for natural language inference.

Laban et al. (2022), "SummaC", try each source sentence alone. The model here reads the few that
best match, together: so a fused sentence can be supported, and the cost does not grow with the
source.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import NamedTuple

from sumlens.errors import InputError
from sumlens.execution import map_batches
from sumlens.metrics.matching.passages import Passages, Premise
from sumlens.metrics.matching.translation import source_languages, summary_languages
from sumlens.metrics.tuning import ADAPTER, Tuning, shipped
from sumlens.models.checkpoint import Checkpoint, resolve
from sumlens.models.device import Hardware, hardware_for
from sumlens.models.encoders.embedding import Embedder
from sumlens.options import Running
from sumlens.results.score import Span
from sumlens.text import tokenize

MULTILINGUAL_MODEL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
THRESHOLD = 0.7
"""A sentence with less support than this is unsupported.

Most sentences are faithful, so a threshold of 0.5 would let most of the others pass.
"""
_VERSION = 2
"""Raise it when a change here or in the choice of passages alters a score."""
_ANSWERS_VERSION = 1
"""Raise it when a model's answer to one pair of texts changes: cached ones are then left behind."""
_MULTILINGUAL = re.compile("xnli|xlm|multilingual|mdeberta", re.IGNORECASE)
_ENGLISH = re.compile("mnli|cross-encoder/nli|deberta-v3", re.IGNORECASE)
_COPIED = 1.0, False
"""The answer for a sentence of the source: entailed, and not cut."""
_UNTRUSTED = (
    "The model for texts that are not English did not agree with people's ratings of faithfulness "
    "in Spanish, the one language measured. Check its scores against labels of your own before "
    "you rank systems by them."
)
_CUT = "a sentence and its passages were longer than the model's input, so it read only a part"


@dataclass(frozen=True)
class Verdict:
    support: float
    """The probability that the source entails the sentence."""
    evidence: tuple[Span, ...]
    """The passages that it was judged on, in code points of the source, the best match first."""
    cut: bool = False
    """Whether the sentence and its passages were longer than the model's input."""
    translated: bool = False
    """Whether its summary is in another language than the source."""


class _Model(NamedTuple):
    checkpoint: Checkpoint
    entailment_label: int
    hardware: Hardware
    tuning: Tuning | None = None

    def __str__(self) -> str:
        adapter = f"+{self.tuning.name}" if self.tuning else ""
        return f"{self.checkpoint}{adapter},{self.hardware}"


class _Question(NamedTuple):
    model: _Model | None
    """None for a copy of a source's sentence, which is entailed."""
    premise: Premise
    sentence: str
    translated: bool


class Checker:
    """Building one loads no weights. `options.language` is the documents' language.

    `target` is the user's model. Without one, English goes to the model `for_english`, or else to
    our tuned one.
    """

    def __init__(
        self,
        target: str | None,
        options: Running,
        keys: Mapping[str, str],
        for_english: str | None = None,
    ) -> None:
        self._target, self._options, self._keys = target, options, keys
        english = options.language == "en"
        name = target or (for_english if english else MULTILINGUAL_MODEL)
        self._model = self._resolve(name) if name else self._resolve(shipped().model, shipped())
        self.signature = f"{self._model},v={_VERSION}"
        name = self._model.checkpoint.name
        self._only_english = bool(_ENGLISH.search(name)) and not _MULTILINGUAL.search(name)
        self.notes: list[str] = []
        if self._only_english and not english:
            self.notes.append(f"Some texts are not English, but {name} knows only English.")
        if name == MULTILINGUAL_MODEL:
            self.notes.append(_UNTRUSTED)

    def judge(
        self, sources: Sequence[str], claims: Sequence[Sequence[str]]
    ) -> list[list[Verdict | None]]:
        """For each summary, given as its source and its sentences: a verdict on each sentence.

        It is None where the sentence or the source has no words. A source that stands several
        times in a row, once for each of its summaries, is analysed once.
        """
        questions: list[list[_Question | None]] = []
        # Equal texts are split differently where one is a `Presplit`.
        runs = groupby(zip(sources, claims, strict=True), lambda pair: (pair[0], type(pair[0])))
        for (source, _), pairs in runs:
            questions += self._questions(source, [sentences for _, sentences in pairs])
        verdicts = self._answer([one for summary in questions for one in summary if one])
        return [[verdicts[one] if one else None for one in summary] for summary in questions]

    def caveat(self, verdicts: Iterable[Verdict | None]) -> str | None:
        """A clause on how one summary was judged, where the signature does not say it all."""
        given = [verdict for verdict in verdicts if verdict]
        clauses = []
        if any(verdict.translated for verdict in given):
            clauses.append(
                f"the text is not in its source's language, so {self._multilingual.checkpoint} "
                f"judged it, on passages that {self._embedder.checkpoint} found by meaning, which "
                "has not been shown to agree with people"
            )
        if any(verdict.cut for verdict in given):
            clauses.append(_CUT)
        return "; ".join(clauses) or None

    @cached_property
    def _multilingual(self) -> _Model:
        return self._resolve(MULTILINGUAL_MODEL) if self._only_english else self._model

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(MULTILINGUAL_ENCODER, self._options, self._keys)

    def _resolve(self, name: str, tuning: Tuning | None = None) -> _Model:
        checkpoint = resolve(name, tuning.revision if tuning else None)
        # Only the tuned model's agreement with people was measured in reduced precision.
        hardware = hardware_for(self._options, self._keys, may_reduce=bool(tuning))
        return _Model(checkpoint, _entailment_label(checkpoint), hardware, tuning)

    def _questions(
        self, source: str, summaries: list[Sequence[str]]
    ) -> Iterator[list[_Question | None]]:
        [language] = source_languages([source], self._options.language)
        passages = Passages(source, language)
        texts = [" ".join(sentences) for sentences in summaries]
        written_in = summary_languages(texts, [source] * len(texts), [language] * len(texts))
        # A document has its reference's language, so an "English" one may have a Chinese source.
        model = self._model if self._target or language == "en" else self._multilingual
        for sentences, summary_language in zip(summaries, written_in, strict=True):
            lengths = tokenize(sentences).lengths
            worded = [sentence for sentence, size in zip(sentences, lengths, strict=True) if size]
            if not (worded and passages.has_words):
                questions = []
            elif summary_language == language:
                questions = [_by_words(model, passages, sentence) for sentence in worded]
            else:
                questions = self._by_meaning(passages, worded)
            by_sentence = {question.sentence: question for question in questions}
            yield [by_sentence.get(sentence) for sentence in sentences]

    def _by_meaning(self, passages: Passages, sentences: list[str]) -> list[_Question]:
        premises = passages.nearest(sentences, self._embedder.embed)
        return [
            _Question(self._multilingual, premise, sentence, translated=True)
            for premise, sentence in zip(premises, sentences, strict=True)
        ]

    def _answer(self, questions: list[_Question]) -> dict[_Question, Verdict]:
        answers = {one: _COPIED for one in questions if one.model is None}
        for model in dict.fromkeys(one.model for one in questions if one.model):
            asked = [one for one in questions if one.model == model]
            entailed: list[tuple[float, bool]] = map_batches(
                partial(_entail, model),
                [(one.premise.text, one.sentence) for one in asked],
                key=f"support:{model},v={_ANSWERS_VERSION}",
                returns=tuple[float, bool],
                title="Support",
                options=self._options,
                batch_size=model.hardware.batch_size(64),
            )
            for one, (probability, cut) in zip(asked, entailed, strict=True):
                if model.tuning:
                    probability = model.tuning.calibrate(probability, one.premise)
                answers[one] = probability, cut
        return {
            one: Verdict(probability, one.premise.places, cut, one.translated)
            for one, (probability, cut) in answers.items()
        }


def _by_words(model: _Model, passages: Passages, sentence: str) -> _Question:
    if original := passages.original(sentence):
        return _Question(None, original, sentence, translated=False)
    premise = passages.premise(sentence, narrow=model.tuning is None)
    return _Question(model, premise, sentence, translated=False)


def _entailment_label(checkpoint: Checkpoint) -> int:
    labels = checkpoint.settings("config.json").get("id2label") or {}
    for number, label in labels.items():
        if len(labels) > 1 and str(label).lower().startswith(("entail", "support")):
            return int(number)
    raise InputError(
        f"{checkpoint.name} is no model for natural language inference: its config.json has no "
        f"label 'entailment'. Give one such as {shipped().model}."
    )


def _entail(model: _Model, pairs: list[tuple[str, str]]) -> list[tuple[float, bool]]:
    from sumlens.models.encoders.entailment import entail  # A cached run needs no torch.

    adapter = ADAPTER if model.tuning else None
    return entail(model.checkpoint, adapter, model.hardware, model.entailment_label, pairs)
