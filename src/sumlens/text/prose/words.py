"""The lists of `words.toml`, and where their entries stand in tokenized text."""

import re
import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from sumlens._support.kernels import Bools, Floats, Hashes, Ints, kernel
from sumlens.text.hashing import SEED, mix
from sumlens.text.tokens import Tokens, sums, tokenize

_SLOTS = 1 << 14
_GOES_ON = 1 << 15
"""The bit of words that start a longer entry."""


@cache
def listed(name: str, language: str = "all") -> list[str]:
    entries = (_lists().get(section, {}).get(name, "") for section in {"all", language})
    return [entry.replace("_", " ") for entry in " ".join(entries).split()]


def any_of(name: str, language: str = "all") -> str:
    """A pattern that matches each entry of a list, and nothing where the language has none."""
    return f"(?:{'|'.join(map(re.escape, listed(name, language))) or '(?!)'})"


def is_listed(words: Hashes, language: str, *names: str) -> Bools:
    """For each word, whether it is an entry of one of these lists."""
    return _find(words, np.arange(len(words) + 1), 1, *_table(names, language)).astype(bool)


def opens_with(tokens: Tokens, name: str, within: int = 1) -> Bools:
    """For each line, whether an entry of the list starts `within` its first words."""
    found = _find(tokens.words, tokens.lines, within, *_table((name,), tokens.language.code))
    return sums(found, tokens.lines) > 0


def count_listed(tokens: Tokens, *names: str) -> dict[str, Floats]:
    """For each list, how many of its entries each line has."""
    table = _table(names, tokens.language.code)
    found = _find(tokens.words, tokens.lines, len(tokens.words), *table)
    return dict(zip(names, _count(found, tokens.lines, len(names)), strict=True))


def share_listed(tokens: Tokens, *names: str) -> dict[str, Floats]:
    """For each list, its share of each line's words. That of a short line is drawn towards 0."""
    lengths = np.diff(tokens.lines) + 5.0
    return {name: count / lengths for name, count in count_listed(tokens, *names).items()}


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def _table(names: tuple[str, ...], language: str) -> tuple[Hashes, Ints]:
    """A hash table from each entry to the lists that have it, a bit for each."""
    entries, lists = np.zeros(_SLOTS, np.uint64), np.zeros(_SLOTS, np.uint16)
    for bit, name in enumerate(names):
        phrases = tokenize(listed(name, language), language)
        _enter(phrases.words, phrases.starts, 1 << bit, entries, lists)
    return entries, lists


@kernel
def _enter(words: Hashes, starts: Ints, bit: int, entries: Hashes, lists: Ints) -> None:
    for entry in range(len(starts) - 1):
        phrase = SEED
        for at in range(starts[entry], starts[entry + 1]):
            phrase = mix(phrase, words[at])
            slot = np.int64(phrase % np.uint64(_SLOTS))
            while lists[slot] and entries[slot] != phrase:
                slot = (slot + 1) % _SLOTS
            entries[slot] = phrase
            lists[slot] |= _GOES_ON if at + 1 < starts[entry + 1] else bit


@kernel
def _find(words: Hashes, lines: Ints, reach: int, entries: Hashes, lists: Ints) -> Ints:
    """For each word within `reach` of its line's start, the lists whose entries start there."""
    found = np.zeros(len(words), np.uint16)
    for line in range(len(lines) - 1):
        end = np.uint64(lines[line + 1])
        for begin in range(np.uint64(lines[line]), min(end, np.uint64(lines[line] + reach))):
            phrase, at, bits = SEED, np.uint64(begin), _GOES_ON
            while bits >= _GOES_ON and at < end:
                phrase = mix(phrase, words[at])
                slot = phrase % np.uint64(_SLOTS)
                while (entries[slot] != phrase) & (lists[slot] != 0):
                    slot = (slot + np.uint64(1)) % np.uint64(_SLOTS)
                bits = lists[slot]
                found[begin] |= bits & (_GOES_ON - 1)
                at += np.uint64(1)
    return found


@kernel
def _count(found: Ints, lines: Ints, size: int) -> Floats:
    counts = np.zeros((size, len(lines) - 1))
    for line in range(len(lines) - 1):
        words = found[lines[line] : lines[line + 1]]
        for bit in range(size):
            total = 0
            for at in range(len(words)):
                total += (words[at] >> bit) & 1
            counts[bit, line] = total
    return counts
