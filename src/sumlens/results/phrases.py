"""The parts of a finding's sentences."""

from itertools import groupby
from typing import NamedTuple

from sumlens._support.printable import one_line
from sumlens._support.wording import listed
from sumlens.results.estimates import Difference, Estimate
from sumlens.results.key import Key

MOST_NAMED = 12
"""A sentence lists this many systems; of more, it gives the two ends."""
_EDGE = "\0"


class Finding(NamedTuple):
    question: str
    pieces: list[str]
    """The answer: our words and a `name` in turn, as labels such as lead read as words."""

    @classmethod
    def of(cls, question: str, sentences: list[str]) -> Finding:
        return cls(question, " ".join(sentences).split(_EDGE))


def name(label: str) -> str:
    """A user's label, set apart from our own words."""
    return _EDGE + one_line(label) + _EDGE


def names(labels: list[str], last: str = " and ") -> str:
    return listed(map(name, labels), 3 if len(labels) > MOST_NAMED else None, last)


def are(labels: list[str]) -> str:
    return f"{names(labels)} {'is' if len(labels) == 1 else 'are'}"


def plain(sentence: str) -> str:
    """For a format that does not set names apart."""
    return sentence.replace(_EDGE, "")


def each(labels: list[str], texts: dict[str, str], most: int = MOST_NAMED) -> str:
    """The value of each label, in order; neighbours of one value are named together."""
    if len(labels) > most:
        first, last = labels[0], labels[-1]
        return f"between {texts[first]} ({name(first)}) and {texts[last]} ({name(last)})"
    groups = [f"{text} for {names(list(same))}" for text, same in groupby(labels, texts.get)]
    return "; ".join(groups) if len(groups) > 2 else listed(groups)


def percent(share: float) -> str:
    """With a decimal where it would round to all or nothing."""
    return f"{share:.1%}" if 0 < share < 0.005 or 0.995 <= share < 1 else f"{share:.0%}"


def interval(key: Key, value: Estimate | Difference) -> str:
    if value.low is None:
        return "no interval"
    return f"95% interval {key.format(value.low)} to {key.format(value.high)}".replace("-", "−")


def p_value(test: Difference) -> str:
    p = test.p_adjusted or 0
    return "p\xa0<\xa00.001" if p < 0.001 else f"p\xa0=\xa0{p:.3f}"
