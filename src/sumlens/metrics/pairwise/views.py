"""The scores between summaries as tables, findings and charts, for any format to draw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from sumlens._support.kernels import Floats
from sumlens._support.wording import listed
from sumlens.metrics.pairwise.absext import TITLE
from sumlens.metrics.presets import preset
from sumlens.results import ALPHA, REFERENCE, Results, phrases
from sumlens.results.phrases import Finding
from sumlens.results.results import NearerShare
from sumlens.results.tables import (
    BLANK,
    THREE_DIGITS,
    TWO_DIGITS,
    Cell,
    Figure,
    ReportTable,
    bracketed_cell,
    mean_cell,
    spread_cell,
)

if TYPE_CHECKING:
    from sumlens.results.run import Run

TOPIC = "overlap"


class Dot(NamedTuple):
    label: str
    role: Literal["system", "copying", "human"]
    cell: Cell


class ShareChart(NamedTuple):
    """Shares with their intervals, about one half."""

    title: str
    caption: str
    axis: str
    choices: dict[str, list[Dot]]


class DensityChart(NamedTuple):
    """For each row, the density of its shares beside that of others."""

    title: str
    caption: str
    axis: str
    choices: dict[str, dict[str, tuple[Floats, Floats | None]]]


def tables(results: Results, order: list[str], spreads: bool) -> Iterator[ReportTable]:
    yield _overlaps(results, order, spreads)
    every = results.absext + results.absext_controls
    for anchor in dict.fromkeys(row.extractive for row in every):
        yield _absext(results, order, [row for row in every if row.extractive == anchor])


def findings(results: Results) -> Iterator[Finding]:
    rows = [
        (row, phrases.percent(row.score))
        for row in sorted(results.absext + results.absext_controls, key=lambda row: row.score or 0)
        if row.distance == "euclidean" and row.score is not None
    ]
    sentences: list[str] = []
    every = results.absext + results.absext_controls
    for anchor in dict.fromkeys(row.extractive for row in every if row.role == "system"):
        against = [(row, text) for row, text in rows if row.extractive == anchor]
        scores = {row.system: text for row, text in against if row.role == "system"}
        if not scores:
            continue
        if sentences:
            each = phrases.each(list(scores), scores, most=3)
            sentences.append(f"Against {phrases.name(anchor)} instead, it is {each}.")
        else:
            sentences.append(
                f"The share of summaries nearer to {phrases.name(anchor)} than to the reference "
                f"({TITLE}) is {phrases.each(list(scores), scores)}."
            )
        controls = [
            f"{phrases.name(row.system)}, which only copies, scores {text}"
            for row, text in against
            if row.role == "copying"
        ]
        controls += [f"a second reference scores {t}" for row, t in against if row.role == "human"]
        if controls:
            sentences.append(f"For scale, {listed(controls)}.")
    if sentences:
        yield Finding.of("Nearer to an extract or to the reference?", sentences)


def density_chart(run: Run) -> DensityChart:
    def overlap(name: str, other: str) -> Floats | None:
        return run.pairs.get((name, other), {}).get("overlap")

    others = list(dict.fromkeys(row.against for row in run.results.pairwise_overlap))
    choices = {
        other: {
            name: (shares, overlap(name, REFERENCE) if other != REFERENCE else None)
            for name in run.origins
            if (shares := overlap(name, other)) is not None
        }
        for other in others
        if other != REFERENCE or len(others) == 1
    }
    caption = "Over documents: the share of a row's distinct words that the other summary holds."
    return DensityChart("Density of overlap with other summaries", caption, "Overlap", choices)


def share_chart(results: Results) -> ShareChart:
    choices = defaultdict(list)
    for row in results.absext + results.absext_controls:
        if row.score is not None:
            dot = Dot(_label(results, row), row.role, _cells([row])[0])
            choices[f"{row.extractive}, {row.distance}"].append(dot)
    caption = (
        "Right of the line, most summaries are nearer to the extractive one than to the "
        "reference. Diamonds are controls: grey only copies, orange is a second reference."
    )
    return ShareChart(f"{TITLE} beside its controls", caption, TITLE, choices)


def _overlaps(results: Results, order: list[str], spreads: bool) -> ReportTable:
    found = {(row.system, row.against): row for row in results.pairwise_overlap}
    rows: dict[str, list[Cell]] = {label: [] for label in [*order, *(a for a, _ in found)]}
    header = []
    for other in sorted(dict.fromkeys(b for _, b in found), key=REFERENCE.__eq__):
        header += [other, f"SD, {other}"] if spreads else [other]
        for label, cells in rows.items():
            cell = mean_cell(THREE_DIGITS, found.get((label, other)), label, "overlap", other)
            cells += [cell, spread_cell(THREE_DIGITS, cell)] if spreads else [cell]
    caption = ["The share of a row's distinct words that the column's summary holds."]
    if spreads:
        caption.append("SD: standard deviation.")
    return ReportTable("Overlap with other summaries", header, rows, caption, topic=TOPIC)


def _absext(results: Results, order: list[str], against: list[NearerShare]) -> ReportTable:
    anchor, found = against[0].extractive, defaultdict(list)
    for row in sorted(against, key=lambda row: row.distance != "euclidean"):
        found[_label(results, row)].append(row)
    rows = {label: [BLANK] * 4 for label in order}
    rows |= {label: _cells(distances) for label, distances in found.items()}
    controls = [label for label in found if found[label][0].role != "system"]
    caption = [
        f"The share of summaries nearer to {anchor} than to the reference.",
        "Margin: how much nearer, in Euclidean (E) or cosine (C) distance.",
    ]
    if results.documents > 1:
        test = "z-test" if preset(results.preset).z_test else "exact binomial test"
        caption.append(f"In brackets, the 95% interval. *\xa0Significantly off 0.5 ({test}).")
    if controls:
        caption.append(f"Controls: {listed(controls)}.")
    if tied := sum(row.ties for row in against if row.distance == "euclidean"):
        caption.append(f"Ties go to the reference; there were {tied:,}.")
    header = ["Euclidean", "Cosine", "Margin (E)", "Margin (C)"]
    title = f"{TITLE} against {anchor}"
    return ReportTable(title, header, rows, caption, apart=frozenset(controls), topic=TOPIC)


def _label(results: Results, row: NearerShare) -> str:
    """A system of the run that serves as a control gets a row apart."""
    is_system = row.system in results.about
    return f"{row.system} (copies)" if row.role == "copying" and is_system else row.system


def _cells(distances: Sequence[NearerShare]) -> list[Cell]:
    """The score by each distance, then the margin by each."""
    scores, margins = [], []
    for row in distances:
        system, name, anchor = row.system, f"absext_{row.distance}", row.extractive
        figure = Figure(system, name, anchor, row.score, row.low, row.high, None, row.n)
        scores.append(bracketed_cell(figure, "*" if row.p is not None and row.p < ALPHA else ""))
        key = TWO_DIGITS if row.distance == "euclidean" else THREE_DIGITS
        margins.append(mean_cell(key, row.margin, system, f"{name}_margin", anchor))
    return scores + margins
