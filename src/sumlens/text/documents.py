"""A batch of sources, analysed once for every summarizer and metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from sumlens._support.kernels import Bools
from sumlens.text.dialogue import label_of
from sumlens.text.prose import speech
from sumlens.text.prose.paragraphs import main_text
from sumlens.text.prose.sentences import Counts, count_words, written_prose
from sumlens.text.splitting import Presplit, Units, lines_of, split, spoken
from sumlens.text.terms import Terms, count_terms
from sumlens.text.tokens import Tokens, sums, tokenize


@dataclass(frozen=True, eq=False)
class Documents:
    sources: Sequence[str]
    language: str = "en"
    references: Sequence[tuple[str, ...]] | None = None
    fields: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """By name, each document's query, metadata and whatever else was asked for."""

    def __len__(self) -> int:
        return len(self.sources)

    @cached_property
    def turns(self) -> list[Units]:
        """The units of each dialogue, each after the "Name: " that it lacks; none for the rest."""
        return [spoken(source, self.language) for source in self.sources]

    @cached_property
    def lined(self) -> list[str]:
        """Each source with one sentence a line."""
        return split(self.sources, self.language, self.turns)

    @cached_property
    def sentences(self) -> list[list[str]]:
        """Each source's sentences as a summary quotes them: from a dialogue, with the speaker."""
        return [
            [who + unit for who, unit in turns] or lines_of(lined)
            for turns, lined in zip(self.turns, self.lined, strict=True)
        ]

    @cached_property
    def tokens(self) -> Tokens:
        """The words of the sources, a line a sentence."""
        return tokenize(self.lined, self.language)

    @property
    def main(self) -> Self:
        """These documents without headings, tables, captions, reference lists and the like."""
        return self._shortened or self

    @cached_property
    def is_dialogue(self) -> Bools:
        return np.array(list(map(bool, self.turns)), bool)

    @cached_property
    def is_spoken(self) -> Bools:
        """For each sentence, whether it is of a dialogue."""
        return np.repeat(self.is_dialogue, np.diff(self.tokens.first_line))

    @cached_property
    def counts(self) -> Counts:
        return count_words(self.tokens)

    @cached_property
    def is_prose(self) -> Bools:
        """For each sentence, whether a summary may quote it. Where none is prose, all count."""
        tokens = self.tokens
        has_lines = [
            "\n" in source and not (turns or isinstance(source, Presplit))
            for source, turns in zip(self.sources, self.turns, strict=True)
        ]
        prose = written_prose(self.sentences, tokens, self.counts, has_lines)
        if self.is_spoken.any():
            substance = sums(~self._empty_words, tokens.lines)
            prose = np.where(self.is_spoken, substance >= speech.FEWEST_WORDS, prose)
        has_none: Bools = sums(prose, tokens.first_line) == 0
        return prose | np.repeat(has_none, np.diff(tokens.first_line))

    @cached_property
    def terms(self) -> Terms:
        """Those of the prose."""
        ignored = self._empty_words | np.repeat(~self.is_prose, np.diff(self.tokens.lines))
        return count_terms(self.tokens, ignored)

    @cached_property
    def _shortened(self) -> Self | None:
        """None where nothing is cut, so that the analysis of the whole is shared."""
        sources = list(map(main_text, self.sources))
        return None if sources == list(self.sources) else replace(self, sources=sources)

    @cached_property
    def _labels(self) -> list[str]:
        """The "Name: " with which each spoken sentence starts in `lined`, if any."""
        return ["" if who else label_of(unit) for turns in self.turns for who, unit in turns]

    @cached_property
    def _empty_words(self) -> Bools:
        """Stop words, and a dialogue's labels and filler."""
        if not self._labels:
            return self.tokens.stop
        return self.tokens.stop | speech.empty_words(self.tokens, self.is_spoken, self._labels)
