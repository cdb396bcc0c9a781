"""Which of a summary's numbers its source lacks."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache

from sumlens.metrics.matching.numerals import numerals, rejoined, scaled
from sumlens.results.score import Span

Readings = tuple[float, ...]
"""All that one numeral may mean."""
_HEDGE = re.compile(
    r"(?:\b(?:about|around|approximately|roughly|nearly|almost|over|under|than|some|least|estimated)"
    r" |~)[$£€]? ?$"
)
_ENDS_MARK = re.compile(r"[*_ ]*[.):、]")
_CITATION = re.compile(r"\[\d{1,2}\]")
_POWERS = range(-12, 13)
_WORDS_ELSEWHERE = {*range(25), *range(30, 101, 10), 1000}
"""What a language may well write as a word or in another way, such as a month or 8 p.m."""
# "1." or "1)" where a line or a clause opens, perhaps after Markdown's signs, and "(1)" anywhere.
_LIST_MARK = re.compile(
    r"(?:(?P<line>^|<n>|\\n)|[.!?:;]\s|[。：；]|(?=\())[ \t#*_>•(-]{0,12}"
    r"(?P<count>\d{1,2})[*_]{0,2} ?(?:[.)](?!\d)|[:、])",
    re.MULTILINE,
)


class Values:
    """The numbers that a source has, from its `Stretches`."""

    def __init__(self, stretches: Iterable[str], language: str) -> None:
        self._stretches, self._language = stretches, language

    @cached_property
    def _values(self) -> set[float]:
        return {value for stretch in self._stretches for value in _read(stretch, self._language)}

    def lacks(self, stretches: Iterable[tuple[int, str]], language: str) -> dict[Span, Readings]:
        """The numbers that it lacks, from where a summary's stretches begin and what they say."""
        return {
            (offset + begin, offset + end): readings
            for offset, stretch in stretches
            for (begin, end), readings in _claims(stretch, language)
            if self._values.isdisjoint(readings) and not self._may_have(readings, language)
        }

    def unexplained(
        self, summary: str, places: Iterable[Sequence[int]], numbers: Iterable[Readings]
    ) -> Iterator[Span]:
        """The places of those lacking numbers that the words around them do not excuse."""
        for (begin, end), readings in zip(places, numbers, strict=True):
            before = summary[max(0, begin - 24) : begin].lower()
            is_rounded = readings[0] >= 1e6 or _HEDGE.search(before)
            if is_rounded and any(map(self._rounds_to, readings)):
                continue
            if summary[begin:end] == "two" and before.endswith("the "):  # Those just named.
                continue
            if _CITATION.fullmatch(summary, max(0, begin - 1), end + 1):
                continue
            if _ENDS_MARK.match(summary, end) and begin in _list_marks(summary):
                continue
            yield begin, end

    def _rounds_to(self, number: float) -> bool:
        """Whether it has a value that is less than one last digit, and a tenth, away."""
        if not math.isfinite(number):
            return False
        last_digit = 10.0 ** int(Decimal(repr(number)).normalize().as_tuple().exponent)
        return any(abs(value - number) < min(last_digit, number / 10) for value in self._values)

    def _may_have(self, readings: Readings, language: str) -> bool:
        """Number words are read in English only, so elsewhere a part of the value may be unread."""
        if language == self._language == "en":
            return False
        if language != self._language:
            most = 24 if self._language == "en" else 1000
            if any(value in _WORDS_ELSEWHERE and value <= most for value in readings):
                return True
        # An unread "million" is 1,000-fold or more, but 250万 and "2,5 millions" differ by less.
        least = 1 if language != self._language and "en" not in (language, self._language) else 3
        scales = [10.0**power for power in _POWERS if abs(power) >= least]
        return any(scaled(value, scale) in self._values for value in readings for scale in scales)


@lru_cache(maxsize=50_000)
def _read(stretch: str, language: str) -> tuple[float, ...]:
    pieces = list(numerals(stretch, language))
    found = [*pieces, *rejoined(stretch, pieces, language)]
    return tuple(value for numeral in found for value in (*numeral.readings, numeral.bare))


@lru_cache(maxsize=10_000)
def _claims(stretch: str, language: str) -> list[tuple[Span, Readings]]:
    """Each numeral with all that it may mean: alone, and as a piece of a longer number."""
    pieces = list(numerals(stretch, language))
    readings = {piece.span[0]: piece.readings for piece in pieces}
    for whole in rejoined(stretch, pieces, language):
        for begin in filter(readings.__contains__, range(*whole.span)):
            readings[begin] += whole.readings
    return [
        (piece.span, readings[piece.span[0]])
        for piece in pieces
        # Digits after a letter, as in "CO2", are a part of that word.
        if piece.certain and not stretch[piece.span[0] - 1 : piece.span[0]].isalpha()
    ]


@lru_cache(maxsize=1)
def _list_marks(text: str) -> set[int]:
    """Where the numbers of a list's items begin. They count up from 1."""
    marks = list(_LIST_MARK.finditer(text))
    counts = {int(mark["count"]) for mark in marks}
    found, reached = set(), 0
    for mark in marks:
        count = int(mark["count"])
        # Inside a line, a 1 with no 2 is more likely a score or a sum.
        is_lone = mark["line"] is None and 2 not in counts
        if 1 <= count <= reached + 1 and not is_lone:
            found.add(mark.start("count"))
            reached = max(reached, count)
    return found
