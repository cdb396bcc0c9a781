"""Labels that fit a chart: short enough, and clear of each other."""

from bisect import bisect
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

LINE = 0.05
"""The height of a label, where the points span 1 in both directions."""
_GAP, _WIDTH, _CLUSTER = 0.06, 0.28, 0.05


class Place(NamedTuple):
    x: float
    y: float
    side: int
    """1 where the label runs to the right of `x`, and -1 where to the left."""


def shorten(labels: Sequence[str]) -> list[str]:
    """Long labels lose their middle, but never so much that two look alike."""

    def cut(label: str, half: int) -> str:
        if cell_len(label) <= 2 * half + 1:
            return label
        head, tail = (chop_cells(text, half)[0] for text in (label, label[::-1]))
        return f"{head}…{tail[::-1]}"

    tries = ([cut(label, half) for label in labels] for half in count(10))
    return next(short for short in tries if len(set(short)) == len(set(labels)))


def place_labels(points: Sequence[tuple[float, float]]) -> list[Place]:
    """The nearest height at which each label covers no point and no other label."""
    taken = [(x, x, y, LINE * 0.7) for x, y in points]
    places: dict[int, Place] = {}
    for at in sorted(range(len(points)), key=lambda at: -points[at][1]):
        x, y = points[at]
        side = -1 if x > 1 - _WIDTH else 1
        start = side * (
            max(side * other for other, _ in points if abs(other - x) < _CLUSTER) + _GAP
        )
        left, right = sorted([start, start + side * _WIDTH])
        near = sorted((level, room) for a, b, level, room in taken if a < right and left < b)
        levels = (y + sign * step * LINE / 4 for step in count() for sign in (-1, 1))
        level = next(free for free in levels if _is_clear(free, near))
        taken.append((left, right, level, LINE))
        places[at] = Place(start, level, side)
    return [places[at] for at in range(len(points))]


def _is_clear(level: float, taken: list[tuple[float, float]]) -> bool:
    """`taken` holds rising heights, each with the room that it needs."""
    first, last = bisect(taken, (level - 2 * LINE,)), bisect(taken, (level + 2 * LINE,))
    return all(abs(level - other) >= room for other, room in taken[first:last])
