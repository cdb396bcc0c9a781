"""The results on parts of the data: by the values of a column, or by the sources' length."""

from collections import defaultdict
from typing import Any

import numpy as np

from sumlens._support.kernels import Ints
from sumlens.corpus import Corpus
from sumlens.errors import InputError, unknown
from sumlens.execution.blocks import map_blocks
from sumlens.options import as_list
from sumlens.pipeline.significance import (
    Tested,
    differences_together,
    members,
    sample,
    test_systems,
)
from sumlens.readers.tables.table import tidy
from sumlens.results import REFERENCE, Slice
from sumlens.results.run import Run
from sumlens.stats import Design, against_rest
from sumlens.text import scan

MOST_SLICES = 100
LENGTH, _BLANK, _REST = "length", "(none)", "the rest"
_MOST_NUMBERS = 20
"""A column of more distinct numbers than this is cut into thirds."""
_Place = tuple[str, str]
"""A column, and one of its values."""


def split(corpus: Corpus, name: str) -> dict[str, list[int]]:
    """Each slice's rows. A cell that is a list, as of tags, puts its document in several."""
    cells = corpus.shared_column(name)
    if cells is None and name == LENGTH and (sources := corpus.sources):
        words = map_blocks(lambda rows: scan(sources[rows]).lengths, [sources], "Lengths")
        return _thirds(np.concatenate(list(words)).tolist(), " words")
    if cells is None and corpus.output_columns(name):
        raise InputError(
            f"--by {name}: that column differs between the systems of one document, so its slices "
            "would not hold the same documents for all. Slice by a column of the documents."
        )
    if cells is None:
        raise unknown(
            "column for --by", name, [*corpus.fields, *([LENGTH] if corpus.sources else [])]
        )
    if field := next((field for cell in cells if isinstance(cell, dict) for field in cell), None):
        raise InputError(
            f"--by {name}: its cells are mappings. Name a field, as in {name}.{field}."
        )
    values = [cell for cell in cells if cell is not None]
    if all(type(value) in (int, float) for value in values) and len(set(values)) > _MOST_NUMBERS:
        return _thirds(cells, "")
    slices: dict[str, list[int]] = defaultdict(list)
    order = {}
    for row, cell in enumerate(cells):
        for title, value in {_title(value): value for value in as_list(cell) or [None]}.items():
            slices[title].append(row)
            order[title] = title == _BLANK, value if isinstance(value, int | float) else 0, title
    if len(slices) > MOST_SLICES:
        raise InputError(
            f"--by {name} gives {len(slices):,} slices, over the limit of {MOST_SLICES}. Add a "
            "column with fewer values."
        )
    return {title: slices[title] for title in sorted(slices, key=order.__getitem__)}


def test_slices(run: Run, sources: Ints) -> dict[str, dict[str, Slice]]:
    columns = {name: split(run.corpus, name) for name in as_list(run.options.by)}
    rows = {(name, value): held for name, parts in columns.items() for value, held in parts.items()}
    levels, pairs = {}, {}
    for place, held in rows.items():
        design = Design(sources[held], run.options.seed)
        levels[place], pairs[place] = test_systems(run.take(held), design)
    tests = differences_together(pairs)
    contrasts = differences_together(_against_rest(run, rows, sources)) if rows else {}
    groups: dict[str, dict[str, Slice]] = defaultdict(dict)
    for place, held in rows.items():
        groups[place[0]][place[1]] = Slice(len(held), levels[place], tests[place], contrasts[place])
    return dict(groups)


def _against_rest(
    run: Run, slices: dict[_Place, list[int]], sources: Ints
) -> dict[_Place, list[Tested]]:
    design, every = Design(sources, run.options.seed), np.arange(len(run.corpus))
    parts = {
        place: np.isin(every, rows) for place, rows in slices.items() if len(rows) < len(every)
    }
    found: dict[_Place, list[Tested]] = {place: [] for place in slices}
    for name, key in run.keys.items():
        if key.shown and key.judges:
            systems = {
                label: held for label, held in members(run, name).items() if label != REFERENCE
            }
            tested = against_rest(sample(run, name, systems.values()), parts.values(), design)
            for place, gaps in zip(parts, tested, strict=True):
                found[place].append(Tested(name, [(label, _REST) for label in systems], gaps))
    return found


def _thirds(cells: list[Any], unit: str) -> dict[str, list[int]]:
    """Equal values stay together, so there may be fewer than three."""
    values = np.array(cells, float)
    known = ~np.isnan(values)
    edges = np.quantile(values[known], [1 / 3, 2 / 3], method="inverted_cdf")
    thirds = np.searchsorted(edges, values)
    slices = {}
    for third in np.unique(thirds[known]):
        rows = np.flatnonzero(known & (thirds == third))
        ends = dict.fromkeys(f"{end:.12g}" for end in (values[rows].min(), values[rows].max()))
        slices[" to ".join(ends) + unit] = rows.tolist()
    return slices if known.all() else slices | {_BLANK: np.flatnonzero(~known).tolist()}


def _title(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return _BLANK if value is None else tidy(str(value)) or _BLANK
