"""Texts as arrays of word hashes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sumlens._support.kernels import Bools, Hashes, Ints, kernel
from sumlens.text import languages
from sumlens.text.characters import BREAK, CLASSES, DIGIT, LOWER, MARK, SOLO, SPACE, encode
from sumlens.text.hashing import SEED, distinct, hash_words, mix
from sumlens.text.languages import Language

_NEWLINE = ord("\n")
# The scanner is an automaton. By a character's class and the state (between words, in a word, after
# a character that is a word by itself), a step gives the next state, and whether a word opens.
_WORD, _SOLO, _OPENS = 1, 2, 4
_STEPS = np.zeros((SOLO + 1, 4), np.uint8)
_STEPS[LOWER : DIGIT + 1, :3] = _IN_WORD = _WORD | _OPENS, _WORD, _WORD | _OPENS
_STEPS[MARK, :3] = 0, _WORD, _SOLO
_STEPS[SOLO] = _SOLO | _OPENS
_SPACED_STEPS = np.zeros_like(_STEPS)
_SPACED_STEPS[:, :3] = _IN_WORD
_SPACED_STEPS[[SPACE, BREAK]] = 0


class Texts(NamedTuple):
    """Consecutive texts of a `Tokens`, as kernels take them."""

    hashes: Hashes
    starts: Ints
    lines: Ints
    first_line: Ints


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words of many texts, end to end."""

    language: Language
    codes: Ints
    offsets: Ints
    """Where each text starts in `codes`, and where the last one ends."""
    words: Hashes
    begins: Ints
    """Where each word begins in `codes`."""
    ends: Ints
    lines: Ints
    """Where each line starts in `words`, and where the last one ends."""
    first_line: Ints
    """Where each text starts in `lines`. An empty text has no line."""

    def __len__(self) -> int:
        return len(self.first_line) - 1

    def texts(self, begin: int = 0, end: int | None = None, *, stem: bool = False) -> Texts:
        span = slice(begin, None if end is None else end + 1)
        hashes = self.stems if stem else self.words
        return Texts(hashes, self.starts[span], self.lines, self.first_line[span])

    @cached_property
    def starts(self) -> Ints:
        """Where each text starts in `words`, and where the last one ends."""
        return self.lines[self.first_line]

    @cached_property
    def lengths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def stems(self) -> Hashes:
        kinds, sample = self._distinct
        return self.language.stem(self.codes, self.begins[sample], self.ends[sample]).take(kinds)

    @cached_property
    def stop(self) -> Bools:
        kinds, sample = self._distinct
        return np.isin(self.words[sample], _stop_hashes(self.language)).take(kinds)

    @cached_property
    def _distinct(self) -> tuple[Ints, Ints]:
        """Which distinct word each word is, and one position of each distinct word."""
        return distinct(self.words)


def tokenize(texts: Sequence[str], language: str = "en") -> Tokens:
    """Standard words: runs of letters, marks and digits, normalized and case-folded.

    In a script without spaces, each character with its marks is a word.
    """
    normalize = languages.language(language).normalize
    # A text that normalizes to nothing keeps its line, so that lines stay sentences.
    return scan([text and (normalize(text) or " ") for text in texts], language)


def sums(values: NDArray[Any], starts: Ints) -> NDArray[Any]:
    """The sum of each run of values, such as a line's words or a text's lines."""
    totals = np.add.reduceat(np.append(values, False), starts)[:-1]
    return np.where(np.diff(starts) > 0, totals, 0)


def has_words(text: str) -> bool:
    return text[:1].isalnum() or any(map(str.isalnum, text))


def scan(texts: Sequence[str], language: str = "en", *, whitespace: bool = False) -> Tokens:
    """The words of the texts as they stand; with `whitespace`, all that lies between spaces."""
    codes, starts = encode(texts)
    steps = _SPACED_STEPS if whitespace else _STEPS
    return Tokens(
        languages.language(language), codes, starts, *_scan(codes, starts, CLASSES, steps)
    )


@cache
def _stop_hashes(language: Language) -> Hashes:
    return hash_words([language.normalize(word) for word in language.stop])


@kernel
def _scan(
    codes: Ints, starts: Ints, classes: Ints, steps: Ints
) -> tuple[Hashes, Ints, Ints, Ints, Ints]:
    # Room for the worst case: pages that are never written cost nothing.
    room = len(codes) + len(starts)
    words, lines = np.empty(room, np.uint64), np.empty(room, np.int64)
    begins, ends = np.empty(room, np.int64), np.empty(room, np.int64)
    first_line = np.zeros_like(starts)
    lines[0] = line = 0
    count, state = np.uint64(0), SEED
    for text in range(len(starts) - 1):
        inside = np.uint8(0)
        # No branch depends on where a word ends, which a processor cannot guess. An unsigned
        # index spares the check for a negative one.
        for at in range(np.uint64(starts[text]), np.uint64(starts[text + 1])):
            code = codes[at]
            step = steps[classes[code], inside]
            inside, opens = step & np.uint8(3), step >> np.uint8(2)
            begins[count] = at
            count += np.uint64(opens)
            state = mix(SEED if opens else state, np.uint64(code))
            slot = count - np.uint64(inside > 0)  # Between words: the next, unused one.
            words[slot], ends[slot] = state, at + 1
            if code == _NEWLINE:
                line += 1
                lines[line] = count
        if starts[text] < starts[text + 1]:
            line += 1
            lines[line] = count
        first_line[text + 1] = line
    return words[:count], begins[:count], ends[:count], lines[: line + 1], first_line
