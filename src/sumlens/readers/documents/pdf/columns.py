"""A page's lines in reading order, whatever order they were drawn in."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from sumlens.readers.documents.pdf.lines import Line
from sumlens.readers.documents.structure import table_row

_NARROWEST_COLUMN = 9
_CELL_GAP = 2
"""Both in font sizes."""
_LEADER = re.compile(r"(?<![. ])(?: ?\.){5,}+ *(\w+)$")


def in_reading_order(page: list[Line]) -> Iterator[Line]:
    """Text that is rotated against the rest, such as a stamp in the margin, comes last."""
    directions = Counter(map(unicodedata.bidirectional, "".join(line.text for line in page)))
    leftwards = directions["R"] + directions["AL"] > directions["L"]
    for turns, _ in Counter(line.turns for line in page).most_common():
        yield from _ordered([line for line in page if line.turns == turns], leftwards)


def rows(lines: list[Line]) -> list[list[Line]]:
    """The lines that stand level with each other, from the top down."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if found and line.baseline - found[-1][0].baseline < 0.5 * line.size:
            found[-1].append(line)
        else:
            found.append([line])
    return found


def _ordered(lines: list[Line], leftwards: bool) -> Iterator[Line]:
    """Column by column, between the rows that reach across the columns."""
    gutter = _gutter(lines)
    if gutter is None:
        yield from (_joined(row, leftwards) for row in rows(lines))
        return
    for is_wide, group in groupby(rows(lines), lambda row: _crosses(row, gutter)):
        band = [line for row in group for line in row]
        if not is_wide:
            left = [line for line in band if line.left + line.right < 2 * gutter]
            right = [line for line in band if line.left + line.right >= 2 * gutter]
            for column in (right, left) if leftwards else (left, right):
                yield from _ordered(column, leftwards)
        elif len(band) < len(lines):  # Wide rows may have columns of their own.
            yield from _ordered(band, leftwards)
        else:
            yield from (_joined(row, leftwards) for row in rows(band))


def _crosses(row: list[Line], gutter: float) -> bool:
    """A formula may stick out of its column a little."""
    return any(line.left + line.size < gutter < line.right - line.size for line in row)


def _gutter(lines: list[Line]) -> float | None:
    """The place that parts the most pairs of long lines which stand side by side."""
    long = [line for line in lines if line.width > _NARROWEST_COLUMN * line.size]
    gaps = [
        (min(upper.right, lower.right), max(upper.left, lower.left))
        for upper, lower in pairwise(sorted(long, key=lambda line: line.baseline))
        if lower.baseline - upper.baseline < upper.size
        and (upper.right < lower.left or lower.right < upper.left)
    ]
    if len(gaps) < 2:
        return None
    starts, ends = sorted(start for start, _ in gaps), sorted(end for _, end in gaps)
    return max(ends, key=lambda end: bisect_right(starts, end) - bisect_right(ends, end - 1e-3))


def _joined(row: list[Line], leftwards: bool) -> Line:
    """One line, which is a table's row if it has several wide gaps, or a gap or dots before a
    number, as in a table of contents."""
    row = sorted(row, key=lambda line: line.left, reverse=leftwards)
    usual = max(row, key=lambda line: line.width)
    cells = [[row[0].text]]
    for before, line in pairwise(row):
        if max(line.left - before.right, before.left - line.right) > _CELL_GAP * usual.size:
            cells.append([])
        cells[-1].append(line.text)
    texts = [line.text for line in row]
    if len(cells) > 2 or (len(cells) == 2 and texts[-1].isdigit()):
        texts = table_row(cells)
    elif leader := _LEADER.search(" ".join(texts)):
        texts = table_row([[leader.string[: leader.start()]], [leader[1]]])
    return usual._replace(
        text=" ".join(texts),
        left=min(line.left for line in row),
        right=max(line.right for line in row),
    )
