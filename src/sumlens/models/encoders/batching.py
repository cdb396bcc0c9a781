"""How every encoder runs: in batches in which a text's result does not hang on its neighbours.

Padding to the longest text of a batch costs time and changes the rounding. Here a text is padded to
a length that follows from its own, and shares a batch only with texts that come to the same length.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from sumlens.models.workers import share_out

Encoded = Mapping[str, Sequence[Sequence[int]]]
"""A tokenizer's output, without padding."""
_TOKENS_ON_CPU, _TOKENS_ON_GPU = 512, 32768
_STEP_ON_CPU, _STEP_ON_GPU = 4, 32
"""Lengths are rounded up to this. A processor pays for each token, and a GPU for each batch."""
_BLIND_TO_PADDING = frozenset(
    {"albert", "bart", "bert", "camembert", "deberta", "deberta-v2", "distilbert", "electra"}
    | {"modernbert", "mpnet", "roberta", "xlm-roberta"}
)
"""Others, such as ConvBERT, may mix padding into a text despite the mask, so they get none."""


@dataclass(frozen=True)
class Batching:
    forward: Callable[..., Tensor]
    """From the tokenizer's columns and an `attention_mask`, a row for each text."""
    config: Any
    """The model's, from transformers."""
    cap: int
    """The most tokens that the model reads."""
    device: str

    def run(self, encoded: Encoded) -> list[Tensor]:
        """Each text's row, in main memory. On a processor, each core takes its own batches."""
        lengths = [self._padded_length(len(ids)) for ids in encoded["input_ids"]]

        def run_batch(rows: list[int]) -> Tensor:
            chosen = {name: [column[row] for row in rows] for name, column in encoded.items()}
            return self.forward(**self.padded(chosen, lengths[rows[0]])).cpu()

        on_cpu = self.device == "cpu"
        batches = list(_batches(lengths, _TOKENS_ON_CPU if on_cpu else _TOKENS_ON_GPU))
        threads = torch.get_num_threads()
        workers = max(1, min(threads, len(batches))) if on_cpu else 1
        return share_out(run_batch, batches, self.device, workers, threads // workers)

    def padded(self, encoded: Encoded, length: int) -> dict[str, Tensor]:
        """The model's inputs for these texts as one batch."""
        columns = {**encoded, "attention_mask": [[1] * len(ids) for ids in encoded["input_ids"]]}
        inputs = {}
        for name, column in columns.items():
            filler = (self.config.pad_token_id or 0) if name == "input_ids" else 0
            rows = [[*row, *[filler] * (length - len(row))] for row in column]
            inputs[name] = torch.tensor(rows, device=self.device)
        return inputs

    def _padded_length(self, length: int) -> int:
        if self.config.model_type not in _BLIND_TO_PADDING:
            return length
        step = _STEP_ON_CPU if self.device == "cpu" else _STEP_ON_GPU
        return max(length, min(self.cap, length + -length % step))


def _batches(lengths: list[int], tokens: int) -> Iterator[list[int]]:
    """Rows of one length, the longest first."""
    by_length = defaultdict(list)
    for row, length in enumerate(lengths):
        by_length[length].append(row)
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, tokens // max(1, length))
        yield from (rows[at : at + size] for at in range(0, len(rows), size))
