"""Some documents with every system's summaries, analysed once for all metrics."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from sumlens._support.kernels import Bools, Ints
from sumlens.errors import InputError
from sumlens.metrics.matching.ngrams import Pairs
from sumlens.metrics.presets import ASCII, STANDARD, Tokenizer
from sumlens.text import Documents, Texts, Tokens, split_summaries, unmark
from sumlens.text.body import Body
from sumlens.text.body import bodies as find_bodies

MAX_WORDS = 50_000
"""The longest summary or reference: aligning two takes time and memory by their product."""


class Block:
    def __init__(
        self,
        documents: Documents,
        labels: Sequence[str],
        written: list[str],
        split: bool = True,
        bodies: list[str] | None = None,
        output_fields: Mapping[str, Mapping[str, Sequence[Any]]] | None = None,
    ) -> None:
        """`written` holds the first document's summaries, one for each label, then the second's.

        `output_fields` are the columns that have a value for each summary: by name, then label.
        """
        self.documents, self.labels, self.written, self.split = documents, labels, written, split
        self.output_fields = output_fields or {}
        self.shape = len(written) // len(labels), len(labels)
        self.baselines: list[str | None] = []
        """For a metric that is `against_baseline`: the body that each summary stands against."""
        references = [text for texts in documents.references or () for text in texts]
        self._as_written = written + references
        self._given_bodies = bodies or []
        self._tokens: dict[Tokenizer, Tokens] = {}
        self._against_source: dict[tuple[Tokenizer, bool], Pairs] = {}

    @cached_property
    def summaries(self) -> list[str]:
        """What each summary says within what was written: this is what is scored."""
        return self._texts[: len(self.written)]

    @property
    def refusals(self) -> list[int]:
        """The places of the summaries that declined the task, where the bodies were not given."""
        found = self._found_bodies.items()
        return [at for at, body in found if at < len(self.written) and body.refusal]

    @cached_property
    def _found_bodies(self) -> dict[int, Body]:
        first = len(self._given_bodies)
        return {first + at: body for at, body in find_bodies(self._as_written[first:]).items()}

    @cached_property
    def _texts(self) -> list[str]:
        """The bodies of the summaries, then those of the references."""
        texts = self._given_bodies + self._as_written[len(self._given_bodies) :]
        for at, body in self._found_bodies.items():
            if at < len(self.written) or body.text:  # A reference is never left empty.
                texts[at] = body.text
        return texts

    def field(self, name: str) -> list[Any]:
        """For each summary, its own value of one of `Metric.fields`, or else its document's."""
        shared = self.documents.fields.get(name) or [None] * self.shape[0]
        held = self.output_fields.get(name, {})
        return interleave(held.get(label, shared) for label in self.labels)

    def plain(self, as_written: bool = False) -> tuple[list[str], list[tuple[str, ...]]]:
        """The summaries, and each document's references, with single spaces for all layout."""
        texts = self._as_written
        if not as_written:
            texts = [" ".join(unmark(text).split()) for text in self._texts]
        bounds = pairwise(self._first_references + len(self.written))
        return texts[: len(self.written)], [tuple(texts[begin:end]) for begin, end in bounds]

    @cached_property
    def _first_references(self) -> Ints:
        return np.array([*accumulate(map(len, self.documents.references or ()), initial=0)])

    @cached_property
    def _lined(self) -> list[str]:
        return split_summaries(self._texts, self.documents.language) if self.split else self._texts

    @cached_property
    def lined_summaries(self) -> list[str]:
        """The summaries with one sentence a line, whatever ROUGE was told."""
        if self.split:
            return self._lined[: len(self.written)]
        return split_summaries(self.summaries, self.documents.language)

    @property
    def by_sentence(self) -> Block:
        """This block, with tokens whose lines are sentences whatever ROUGE was told."""
        return self if self.split else self._split_anyway

    @cached_property
    def _split_anyway(self) -> Block:
        return Block(self.documents, self.labels, self.written, bodies=self.summaries)

    def tokens(self, tokenizer: Tokenizer = STANDARD) -> Tokens:
        """The words of the summaries, followed by those of the references."""
        if tokenizer not in self._tokens:
            if tokenizer.takes == "sentences":
                texts = self._lined
            else:
                texts = self._texts if tokenizer.takes == "body" else self._as_written
            tokens = tokenizer.tokenize(texts, self.documents.language)
            if len(tokens.words) > MAX_WORDS and tokens.lengths.max() > MAX_WORDS:
                raise InputError(
                    f"The summary or reference {texts[tokens.lengths.argmax()][:30]!r}... has over "
                    f"{MAX_WORDS:,} words, the limit. Is it a source in the wrong place?"
                )
            self._tokens[tokenizer] = tokens
        return self._tokens[tokenizer]

    @cached_property
    def lengths(self) -> Ints:
        """The standard words of each summary, documents by systems."""
        return self.tokens().lengths[: len(self.written)].reshape(self.shape)

    def count_words(self) -> Ints:
        """The `lengths`, without tokenizing what need not be."""
        if STANDARD in self._tokens:
            return self.lengths
        counts, due = np.zeros(len(self.written), int), list(range(len(self.written)))
        if ASCII in self._tokens:  # In plain ASCII, its words are the standard ones.
            counts[:] = self._tokens[ASCII].lengths[: len(counts)]
            due = [
                at
                for at, (text, body) in enumerate(zip(self.written, self.summaries, strict=True))
                if not (text.isascii() and text == unmark(body))
            ]
        texts = [self.summaries[at] for at in due]
        counts[due] = STANDARD.tokenize(texts, self.documents.language).lengths
        return counts.reshape(self.shape)

    @cached_property
    def comparable(self) -> Bools:
        """Where both summary and source have words: elsewhere copying is undefined."""
        return (self.lengths > 0) & (self.documents.tokens.lengths[:, None] > 0)

    def against(self, texts: Texts, tokenizer: Tokenizer = STANDARD, stem: bool = False) -> Pairs:
        """Every summary beside its document's one text in `texts`."""
        summaries = self.tokens(tokenizer).texts(0, len(self.written), stem=stem)
        return Pairs(texts, np.arange(self.shape[0] + 1), summaries)

    def against_source(self, tokenizer: Tokenizer = STANDARD, stem: bool = False) -> Pairs:
        if (tokenizer, stem) not in self._against_source:
            documents = self.documents
            sources = (
                documents.tokens
                if tokenizer is STANDARD
                else tokenizer.tokenize(documents.sources, documents.language)
            )
            pairs = self.against(sources.texts(stem=stem), tokenizer, stem)
            self._against_source[tokenizer, stem] = pairs
        return self._against_source[tokenizer, stem]

    def against_references(self, tokenizer: Tokenizer, stem: bool) -> Pairs:
        tokens, count = self.tokens(tokenizer), len(self.written)
        references, summaries = tokens.texts(count, stem=stem), tokens.texts(0, count, stem=stem)
        return Pairs(references, self._first_references, summaries)


def interleave[T](columns: Iterable[Sequence[T]]) -> list[T]:
    """From a column for each system to the order of a block: document by document."""
    return list(chain.from_iterable(zip(*columns, strict=True)))
