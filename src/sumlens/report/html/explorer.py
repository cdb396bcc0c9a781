"""The explorer's data: the selected documents, with all that is marked in their summaries."""

import base64
import gzip
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import msgspec
import numpy as np

from sumlens._support.kernels import Floats, Ints
from sumlens.metrics.block import Block, interleave
from sumlens.metrics.marks import LEGEND, Marks, copying_marks, flags
from sumlens.report.html.selection import select
from sumlens.report.ranking import Ranking
from sumlens.results import REFERENCE
from sumlens.results.run import Run
from sumlens.text import Documents
from sumlens.text.body import find_body

SHORTEST_RUN = 4
"""Shorter runs recur by chance, so their place in the source says little."""
_TENTHS = 10


class Shown(NamedTuple):
    """A document with one sentence a line, and an entry for each of its summaries."""

    source: str
    words: int
    summaries: list[str]
    marks: list[Marks]
    depths: list[Ints]


class Explorer:
    legend = LEGEND

    def __init__(self, run: Run, ranking: Ranking) -> None:
        systems = run.systems | {REFERENCE: [REFERENCE]}
        self.names = [name for label in ranking.with_reference for name in systems[label]]
        self.keys = run.results.keys
        self.selection = select(run, ranking)
        self.run = run.take(self.selection.rows.tolist())
        self.sourced = any(self.run.corpus.sources or ())
        told = (scores for by_key in self.run.evidence.values() for scores in by_key.values())
        self.flagged = any(flags(score.marks) for scores in told for score in scores)

    @cached_property
    def shown(self) -> list[Shown]:
        found: dict[int, Shown] = {}
        for language, rows in self.run.corpus.by_language().items() if self.run.corpus else ():
            found.update(zip(rows, self._analyse(self.run.take(rows), language), strict=True))
        return [found[row] for row in sorted(found)]

    def _analyse(self, run: Run, language: str) -> Iterator[Shown]:
        width, bodies = len(self.names), interleave(run.bodies[name] for name in self.names)
        documents = Documents(run.corpus.sources or [""] * len(run.corpus), language)
        block = Block(documents, self.names, bodies, bodies=bodies)
        marks, depths = zip(*copying_marks(block), strict=True)
        for row, (source, words) in enumerate(
            zip(documents.lined, documents.tokens.lengths, strict=True)
        ):
            held = slice(row * width, (row + 1) * width)
            yield Shown(source, words, block.lined_summaries[held], [*marks[held]], [*depths[held]])

    def positions(self) -> dict[str, Floats]:
        """For each label that copies at all: the share of its copying in each tenth of a source."""
        labels = list(map(self.run.corpus.system_of, self.names))
        runs: dict[str, list[tuple[int, int, int]]] = {label: [] for label in labels}
        for document in compress(self.shown, np.isin(self.selection.rows, self.selection.random)):
            for label, marks, depths in zip(labels, document.marks, document.depths, strict=True):
                runs[label] += [
                    (depth, length, document.words)
                    for depth, (length, *_) in zip(depths.tolist(), marks.links, strict=True)
                    if length >= SHORTEST_RUN
                ]
        return {label: _by_tenth(*np.transpose(found)) for label, found in runs.items() if found}

    def packed(self) -> str:
        """As base 64 of compressed JSON: a third of the size, and no user's text can end it."""
        corpus = self.run.corpus
        summaries = [list(self._summaries(at)) for at in range(len(self.names))]
        data = {
            "labels": self.names,
            "keys": list(self.keys.values()),
            "documents": [
                {
                    "id": corpus.ids[row],
                    "source": document.source,
                    "query": corpus.queries[row] if corpus.queries else None,
                    "further": corpus.references[row][1:] if corpus.references else [],
                    "summaries": [column[row] for column in summaries],
                }
                for row, document in enumerate(self.shown)
            ],
        }
        return base64.b64encode(gzip.compress(msgspec.json.encode(data), 4, mtime=0)).decode()

    def _summaries(self, at: int) -> Iterator[dict[str, Any]]:
        run, name, keys = self.run, self.names[at], self.keys
        absent = np.full(len(run.corpus), np.nan)
        # Two digits more than are shown, so that a difference of two rounds as the exact one does.
        rounded = [
            (run.scores[name].get(label, absent) * key.scale).round(key.digits + 2)
            for label, key in keys.items()
        ]
        rows = zip(self.shown, np.transpose(rounded).tolist(), run.written(name), strict=True)
        for row, (document, scores, written) in enumerate(rows):
            text, marks, remarks = document.summaries[at], document.marks[at], []
            for label, told in run.evidence.get(name, {}).items():
                marks.flag(text, told[row].marks)
                failure = told[row].failure and f"Failed: {told[row].failure}."
                if remark := " ".join(filter(None, [failure, told[row].explanation])):
                    remarks.append((keys[label].title, remark))
            summary = {"text": text, "scores": scores, "remarks": remarks, **vars(marks)}
            if name in run.details:
                detail = run.details[name][row]
                summary |= {"read": detail.read, "capped": detail.capped}
            if written != run.bodies[name][row] and (asides := find_body(written).asides):
                summary |= {
                    "written": written,
                    "asides": asides,
                    "refusal": run.refusals[name][row],
                }
            yield summary


def _by_tenth(depths: Ints, lengths: Ints, source_lengths: Ints) -> Floats:
    """The share of the words of these copied runs that comes from each tenth of a source."""
    edges = np.linspace(0, source_lengths, _TENTHS + 1)
    before_edge = (edges - depths).clip(0, lengths).sum(axis=1)
    shares: Floats = np.diff(before_edge) / lengths.sum()
    return shares
