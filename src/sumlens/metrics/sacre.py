"""BLEU (Papineni et al. 2002) and chrF (Popović 2015) against the references, by sacrebleu.

The corpus score is the package's, from the pooled counts of its `corpus_score`. It has no public
call that gives those counts for each summary, so they come as they do to its own significance test.
For chrF, where it is slowest, the same counts come from our own n-grams.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, ClassVar

import numpy as np

from sumlens._support.kernels import Floats
from sumlens._support.spec import Parsers, flag, one_of
from sumlens.corpus import Corpus
from sumlens.execution.blocks import map_blocks
from sumlens.metrics.base import Metric, Scores, Setup
from sumlens.metrics.block import Block
from sumlens.metrics.matching.ngrams import Pairs
from sumlens.results import SHARE, Key
from sumlens.text import Texts
from sumlens.text.hashing import hash_spans

_TOKENIZERS = {"zh": "zh", **dict.fromkeys(["ja", "th", "lo", "km", "my"], "char")}
"""For the scripts without spaces. The package's own for Japanese needs MeCab."""


def _key(name: str, title: str, counts: int) -> dict[str, Key]:
    columns = tuple(f"{name}_count{at}" for at in range(counts))
    meaning = f"{title} is sacrebleu's corpus score."
    return {name: Key(title, "quality", 1, 100, 2, bounds=SHARE, counts=columns, meaning=meaning)}


def _scorer(name: str, **settings: Any) -> Any:
    from sacrebleu import metrics  # Only when asked for: every run imports this file.

    return getattr(metrics, name)(**settings)


def _pool(scorer: Any, totals: tuple[Floats, ...]) -> Floats:
    rows = np.stack(totals, axis=-1)
    flat = np.nan_to_num(rows.reshape(-1, len(totals)), copy=False)
    scores = [scorer._compute_score_from_stats(counts.tolist()).score / 100 for counts in flat]
    return np.minimum(scores, 1).reshape(rows.shape[:-1])  # Its rounding can pass 100.


def _characters(texts: Sequence[str]) -> Texts:
    """Each character that is no space, as a word."""
    joined = ["".join(text.split()) for text in texts]
    codes = np.frombuffer("".join(joined).encode("utf-32-le", "surrogatepass"), np.uint32)
    places, starts = np.arange(len(codes) + 1), np.cumsum([0, *map(len, joined)])
    hashes = hash_spans(codes, places[:-1], places[1:])
    return Texts(hashes, starts, starts, np.arange(len(starts)))


class _Sacre(Metric):
    needs = "reference"
    settings: ClassVar[Parsers] = {"written": flag}
    costly = True
    scorer: Any
    for_one: Any
    """Scores one summary from its counts."""

    def prepare(self, corpus: Corpus) -> None:
        fewest, most = corpus.reference_counts
        self.scorer.num_refs = most if fewest == most else -1
        self.package_signature = str(self.scorer.get_signature())
        [key] = self.keys.values()
        self.notes = [f"sacrebleu's signature for {key.title}: {self.package_signature}"]

    @property
    def signature(self) -> str:
        written = ",written" if self.setup.settings.get("written") else ""
        return self.package_signature.replace("|", ",") + written

    def score(self, block: Block) -> Scores:
        summaries, references = block.plain(self.setup.settings.get("written", False))
        width = block.shape[1]

        def work(rows: slice) -> Floats:
            return self._count(summaries[rows.start * width : rows.stop * width], references[rows])

        [(name, key)] = self.keys.items()
        texts = [summaries[at::width] for at in range(width)] + [[*map("".join, references)]]
        found = np.concatenate(list(map_blocks(work, texts, key.title)))
        counts = tuple(found.T.reshape(-1, *block.shape))
        return {name: _pool(self.for_one, counts), **dict(zip(key.counts, counts, strict=True))}

    def _count(self, summaries: list[str], references: list[tuple[str, ...]]) -> Floats:
        """A row of the package's counts for each summary."""
        width, found = len(summaries) // len(references), []
        for row, texts in enumerate(references):
            [known] = self.scorer._cache_references([[text] for text in texts])
            for summary in summaries[row * width : (row + 1) * width]:
                segment = self.scorer._preprocess_segment(summary)
                found.append(self.scorer._compute_segment_statistics(segment, known))
        return np.array(found, float)


class Chrf(_Sacre):
    keys = _key("chrf", "chrF", 18)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.scorer = self.for_one = _scorer("CHRF")

    @staticmethod
    def pool(*totals: Floats) -> Floats:
        return _pool(_scorer("CHRF"), totals)

    def _count(self, summaries: list[str], references: list[tuple[str, ...]]) -> Floats:
        first = np.cumsum([0, *map(len, references)])
        pairs = Pairs(_characters([*chain(*references)]), first, _characters(summaries))
        columns = []
        for shared in map(pairs.shared, range(1, self.scorer.char_order + 1)):
            total = np.where(shared.target_total, shared.total, 0)
            columns += [total, shared.target_total, shared.clipped]
        by_document = np.split(np.stack(columns, axis=-1), first[1:-1])
        best = [
            max(rows, key=self.scorer._compute_f_score) if len(rows) > 1 else rows[0]
            for by_reference in by_document
            for rows in by_reference.transpose(1, 0, 2).tolist()
        ]
        return np.array(best, float)


class SacreBleu(_Sacre):
    keys = _key("sacrebleu", "BLEU", 10)
    settings = {**_Sacre.settings, "tokenize": one_of("13a", "intl", "char", "zh", "none")}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        usual = _TOKENIZERS.get(setup.options.language, "13a")
        self.for_one = _scorer("BLEU", effective_order=True)
        self.scorer = _scorer("BLEU", tokenize=setup.settings.get("tokenize", usual))

    @staticmethod
    def pool(*totals: Floats) -> Floats:
        return _pool(_scorer("BLEU"), totals)
