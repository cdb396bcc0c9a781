"""The keys and values of a batch of documents, and attention over them.

transformers keeps a document's keys and values once a beam, and reorders them all at each step.
Here a document has one set of slots, its beams are the queries, and a mask gives each beam its own
past. A step takes the same number of operators, however many documents there are.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sumlens._support.kernels import Bools, Ints
from sumlens.models.generation.attend import BLOCK, attend

_GROWTH = 64
"""The slots that are added where beams share less of their past than was expected."""
_ALIGNMENT = 16
"""A GPU's attention copies a mask whose rows are not a multiple of this long."""


class Shape(NamedTuple):
    layers: int
    heads: int
    """Of keys and values."""
    size: int
    group: int = 1
    """The heads of queries that share one of keys and values."""


class _Seen(NamedTuple):
    """Which slots the queries of a step attend to."""

    lengths: Ints
    """For each document, where its last such slot ends."""
    mask: Tensor
    """Added to the scores: (documents, heads or 1, queries or 1, slots)."""


class Memory:
    def __init__(
        self,
        shape: Shape,
        like: Tensor,
        beams: int,
        sources: list[int],
        prompts: list[int],
        slots: int,
    ) -> None:
        """For documents with so many tokens in `sources` and in `prompts`, and with a past of
        about so many `slots` at the end."""
        self.shape, self.beams, self.device = shape, beams, like.device
        self.compiled = is_compiled(shape, like)
        # The compiled attention never reads an unwritten slot. torch's multiplies it by 0.
        new = like.new_empty if self.compiled else like.new_zeros
        slots = _aligned(slots)
        self.source, self.past = (
            new(shape.layers, 2, len(sources), shape.heads, count, shape.size)
            for count in (_aligned(max(sources)), slots)
        )
        self.source_lengths = np.array(sources)
        self.positions = np.array(prompts) - 1
        """Of each document's newest token."""
        self._places = np.tile(np.arange(slots), (len(prompts), 1))
        """The position of the token in each slot."""
        self._visible = np.repeat(self._places[:, None] <= self.positions[:, None, None], beams, 1)
        """By document, beam and slot."""

    def keep(self, going: list[bool]) -> list[int]:
        """Move the last documents into the places of those that ended, and give the new order."""
        count = sum(going)
        freed = [at for at in range(count) if not going[at]]
        moved = [at for at in range(count, len(going)) if going[at]]
        order = np.arange(count)
        order[freed] = moved
        if moved:
            self.source[:, :, freed] = self.source[:, :, moved]
            self.past[:, :, freed] = self.past[:, :, moved]
        self.source_lengths, self.positions = self.source_lengths[order], self.positions[order]
        self._places, self._visible = self._places[order], self._visible[order]
        return list(order.tolist())

    def branch(self, parents: list[list[int]], bias: Tensor | None = None) -> None:
        """Begin a step, in which each beam continues its parent by one token.

        `bias` is added to the scores of the past: (heads, positions).
        """
        documents = np.arange(len(parents))[:, None]
        self._visible = self._visible[documents, parents]
        while (~self._visible.any(1)).sum(1).min() < self.beams:
            self._grow()
        # Beams share most of their past. Taking the slots of abandoned ones keeps the rest dense.
        free = np.argsort(self._visible.any(1), axis=1, kind="stable")[:, : self.beams]
        self.positions = self.positions + 1
        self._visible[documents, np.arange(self.beams), free] = True
        self._places[documents, free] = self.positions[:, None]
        self._newest = [torch.tensor(index, device=self.device) for index in (documents, free)]
        self._bias = bias
        self._seen_past: dict[int | None, _Seen] = {}
        self._seen_source: _Seen | None = None

    def attend_to_source(self, layer: int, queries: Tensor, scale: float) -> Tensor:
        if self._seen_source is None:
            slots = np.arange(self.source.shape[-2])
            self._seen_source = self._seen(slots < self.source_lengths[:, None, None])
        return self._attend(queries, self.source[layer], self._seen_source, scale)

    def attend_to_past(
        self,
        layer: int,
        queries: Tensor,
        keys: Tensor,
        values: Tensor,
        scale: float,
        window: int | None = None,
    ) -> Tensor:
        """Remember each beam's new key and value, and attend to its last `window` tokens."""
        documents, slots = self._newest
        shape = *slots.shape, self.shape.heads, self.shape.size
        self.past[layer, 0][documents, :, slots] = keys.reshape(shape)
        self.past[layer, 1][documents, :, slots] = values.reshape(shape)
        if window not in self._seen_past:
            visible = self._visible
            if window:
                visible = visible & (self.positions[:, None] - self._places < window)[:, None]
            self._seen_past[window] = self._seen(visible.repeat(self.shape.group, 1), self._bias)
        return self._attend(queries, self.past[layer], self._seen_past[window], scale)

    def _seen(self, visible: Bools, bias: Tensor | None = None) -> _Seen:
        lengths = visible.shape[2] - np.flip(visible.any(1), 1).argmax(1)
        slots = _aligned(lengths.max())
        hidden = torch.tensor(~visible[:, None, :, :slots], device=self.device)
        if bias is None:
            added = self.past.new_zeros(())
        else:
            places = np.minimum(self._places[:, :slots], self.positions[:, None])
            added = bias[:, torch.tensor(places, device=self.device)].transpose(0, 1)[:, :, None]
        return _Seen(lengths, torch.where(hidden, -torch.inf, added).contiguous())

    def _attend(self, queries: Tensor, pairs: Tensor, seen: _Seen, scale: float) -> Tensor:
        """From a row of queries for each beam, to a row of mixed values."""
        count, (_, heads, size, group) = len(seen.lengths), self.shape
        queries = queries.reshape(count, self.beams, heads, group, size).transpose(1, 2)
        queries = queries.flatten(2, 3)
        if self.compiled:
            arrays = queries.contiguous().numpy(), pairs.numpy(), seen.mask.numpy()
            mixed = torch.from_numpy(attend(*arrays, seen.lengths, scale))
        else:
            keys, values = pairs[:, :count, :, : seen.mask.shape[-1]]
            mixed = functional.scaled_dot_product_attention(
                queries, keys, values, seen.mask, scale=scale
            )
        mixed = torch.unflatten(mixed, 2, (self.beams, group)).transpose(1, 2)
        return mixed.reshape(count * self.beams, 1, -1)

    def _grow(self) -> None:
        self.past = functional.pad(self.past[:, :, : len(self.positions)], (0, 0, 0, _GROWTH))
        self._places = np.pad(self._places, [(0, 0), (0, _GROWTH)])
        self._visible = np.pad(self._visible, [(0, 0), (0, 0), (0, _GROWTH)])


def is_compiled(shape: Shape, like: Tensor) -> bool:
    """That attention takes each document alone, so its neighbours cannot change its rounding."""
    return like.is_cpu and like.dtype == torch.float32 and shape.size % BLOCK == 0


def _aligned(slots: int) -> int:
    return int(slots + -slots % _ALIGNMENT)
