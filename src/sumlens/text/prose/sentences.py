"""Sentences told from headings, formulas and rows of figures by their form, in any language."""

import re
from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from sumlens._support.kernels import Bools, Floats, Ints, kernel
from sumlens.text.characters import CLASSES, DIGIT, UPPER
from sumlens.text.layout import AFTER_STOP, QUESTION_MARKS, is_ended
from sumlens.text.prose.words import is_listed, listed, opens_with, share_listed
from sumlens.text.tokens import Tokens, sums

_EQUALS, _BAR, _BACKSLASH, _SPACE = map(ord, "=|\\ ")
_ROUND, _SQUARE, _ANGLE, _SLASH, _LOW_LINE, _AT = map(ord, "([</_@")
_OPENING_QUOTES = (*"\"'`“„«‘「",)
_LETTERS = re.compile(r"[^\W\d_]+")
_FEWEST_IN_A_STATEMENT = 5
_LEAST_SHARE = 1 / 3


class Counts(NamedTuple):
    """For each sentence."""

    words: Floats
    """Those that are neither a number nor a lone letter."""
    symbols: Floats
    """Its numbers, lone letters and mathematical signs, weighted by how rare each is in prose."""
    clutter: Floats
    """Its brackets, and the signs of citations, addresses, code and notation."""


def count_words(tokens: Tokens) -> Counts:
    return Counts(*_count(tokens.codes, tokens.begins, tokens.ends, tokens.lines, CLASSES))


def is_question(sentence: str) -> bool:
    return sentence.rstrip(AFTER_STOP).endswith(QUESTION_MARKS)


def is_quotation(sentence: str) -> bool:
    return sentence.startswith(_OPENING_QUOTES)


def has_lone_bracket(sentence: str) -> bool:
    return ("(" in sentence) != (")" in sentence) or ("[" in sentence) != ("]" in sentence)


def starts_lower(sentence: str) -> bool:
    """But not as "iPhone" does."""
    return sentence[:2].islower() and sentence[0].isalpha()


def written_prose(
    sentences: Sequence[Sequence[str]], tokens: Tokens, counts: Counts, has_lines: Sequence[bool]
) -> Bools:
    """For each sentence, whether it is prose.

    `has_lines` says in which documents a line break may have cut off something that is no sentence.
    """
    lengths, sizes, words = np.diff(tokens.lines), np.diff(tokens.first_line), counts.words

    def total(values: Floats | Bools) -> Floats:
        """For each sentence, the sum over its document."""
        return np.repeat(sums(values, tokens.first_line), sizes)

    readable = (lengths > 1) & (counts.symbols <= words) & ~opens_with(tokens, "boilerplate")
    readable &= share_listed(tokens, "notices")["notices"] == 0
    readable[_lists_of_names(sentences, tokens)] = False

    # A line break ends a heading, and a displayed formula leaves half a sentence on either side.
    lined = np.repeat(np.array(has_lines, bool), sizes)
    texts = list(chain.from_iterable(compress(sentences, has_lines)))
    ended, lower = ~lined, np.zeros_like(lined)
    ended[lined], lower[lined] = list(map(is_ended, texts)), list(map(starts_lower, texts))
    lower[_named_in_lower_case(np.flatnonzero(lower & readable), readable & ended, tokens)] = False
    cased = 2 * total(lower & readable) < total(readable)
    whole = readable & ended & ~(cased & lower)

    # Notes, lists and chat do without full stops.
    statements = whole | (readable & (words >= _FEWEST_IN_A_STATEMENT))
    has_stops = total(words * whole) > _LEAST_SHARE * total(words * statements)
    return np.where(has_stops, whole, np.where(total(statements) > 1, statements, readable))


def _named_in_lower_case(lines: Ints, ended: Bools, tokens: Tokens) -> Ints:
    """Those of the lines that start with a name: "grep is a tool", or a text's first sentence."""
    first = tokens.lines[lines]
    defines = is_listed(tokens.words[first + 1], tokens.language.code, "defining")
    sentences = np.append(np.flatnonzero(ended), -1)
    opens = np.isin(lines, sentences[np.searchsorted(sentences[:-1], tokens.first_line)])
    is_name = ~tokens.stop[first] & (tokens.ends[first] - tokens.begins[first] > 2)
    return lines[(defines | opens) & is_name]


def _lists_of_names(sentences: Sequence[Sequence[str]], tokens: Tokens) -> list[int]:
    """Such as "Ann Lee, Head of News." and "Corollary 1.": their only small words link names."""
    links = is_listed(tokens.words, tokens.language.code, "links")
    lines = np.flatnonzero(sums(tokens.stop & ~links, tokens.lines) == 0).tolist()
    texts = list(chain.from_iterable(sentences))
    return [line for line in lines if _is_title(texts[line])]


def _is_title(sentence: str) -> bool:
    """Each word starts with a capital, and all its letters have case, but not all are capitals."""
    for word in _LETTERS.finditer(sentence):
        if not (word[0][0].isupper() or word[0] in listed("links")):
            return False
    letters = list(filter(str.isalpha, sentence))
    return not sentence.isupper() and all(one.islower() or one.isupper() for one in letters)


@kernel
def _count(
    codes: Ints, begins: Ints, ends: Ints, lines: Ints, classes: Ints
) -> tuple[Floats, Floats, Floats]:
    counts = np.zeros((3, len(lines) - 1))
    words, symbols, clutter = counts[0], counts[1], counts[2]
    for line in range(len(words)):
        first, end = lines[line], lines[line + 1]
        if first == end:
            continue
        digits = numbers = letters = operators = signs = greek = 0
        # Without branches, which a processor could not guess.
        for at in range(np.uint64(first), np.uint64(end)):
            begin = np.uint64(begins[at])
            kind = classes[codes[begin]]
            digits += kind == DIGIT
            letters += (kind <= UPPER) & (ends[at] - begins[at] == 1)
            # The parts of "3,500.25" are one number.
            numbers += (kind == DIGIT) & ((at == first) | (codes[begins[at] - 1] == _SPACE))
        text = codes[begins[first] : ends[end - 1]]
        for place in range(len(text)):
            code = text[place]
            is_mathematical = (code >= 0x2190) & (code < 0x2300) & (code != 0x2212)  # But a minus.
            operators += (code == _EQUALS) | (code == _BAR) | (code == _BACKSLASH) | is_mathematical
            signs += (code == _ROUND) | (code == _ANGLE) | (code == _LOW_LINE)
            signs += 3 * (code == _SQUARE)
            greek += (code >= 0x391) & (code <= 0x3C9)
            signs += 4 * ((code == _AT) | ((code == _SLASH) & (text[place - 1] == _SLASH)))
        is_notation = 10 * greek < len(text)  # And not a Greek sentence.
        clutter[line] = signs + 3 * greek * is_notation
        words[line] = end - first - digits - letters
        symbols[line] = numbers + letters / 2 + 3 * operators
    return words, symbols, clutter
