"""Attention of a few queries over many keys on a CPU, compiled with Numba.

torch's kernel is made for many queries, and takes about twice as long for a beam's worth.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numpy.typing import NDArray

from sumlens._support.kernels import Ints, kernel

BLOCK = 64
"""Common head sizes are a multiple of this. As a constant, it lets the loops be unrolled."""
_AHEAD = 64 * BLOCK
_F = np.float32
Array = NDArray[np.float32]
_intrinsic: Callable[[Any], Callable[..., None]] = numba.extending.intrinsic


def _kernel[K: Callable[..., Any]](function: K) -> K:
    # Sums may be reordered for vector units. The order depends on one document's sizes alone.
    return kernel(function, fastmath={"reassoc", "contract", "nsz", "nnan"})


@_kernel
def attend(queries: Array, pairs: Array, mask: Array, lengths: Ints, scale: float) -> Array:
    """softmax(scale * queries @ keys + mask) @ values, over each document's first keys.

    `queries` is (documents, heads, rows, size), `pairs` is (2, documents or more, heads, slots,
    size), and `mask` is (documents, heads or 1, rows or 1, slots).
    """
    documents, heads, rows, _ = queries.shape
    mixed = np.zeros(queries.shape, _F)
    for document in range(documents):
        length = lengths[document]
        weights = np.zeros((rows, length + 3), _F)
        for head in range(heads):
            keys, values = pairs[0, document, head, :length], pairs[1, document, head, :length]
            _score(queries[document, head] * _F(scale), keys, weights)
            for row in range(rows):
                added = mask[document, head % mask.shape[1], row % mask.shape[2]]
                for slot in range(length):
                    weights[row, slot] += added[slot]
                _softmax(weights[row, :length])
            _mix(weights, values, mixed[document, head])
    return mixed


@_kernel
def _score(queries: Array, keys: Array, weights: Array) -> None:
    blocks = keys.shape[1] // BLOCK
    queries, keys = queries.reshape(-1, BLOCK), keys.reshape(-1, BLOCK)
    for slot in range(len(keys) // blocks):
        weights[:, slot] = 0
        for block in range(blocks):
            key = slot * blocks + block
            _prefetch(keys, key)
            for row in range(len(weights)):
                query, total = row * blocks + block, _F(0)
                for at in range(BLOCK):
                    total += queries[query, at] * keys[key, at]
                weights[row, slot] += total


@_kernel
def _softmax(row: Array) -> None:
    top, total = row[0], _F(0)
    for at in range(len(row)):
        top = row[at] if row[at] > top else top
    for at in range(len(row)):
        row[at] = _exp(row[at] - top)
        total += row[at]
    for at in range(len(row)):
        row[at] /= total


@_kernel
def _exp(x: np.float32) -> np.float32:
    """e^x for x <= 0, as 2^n e^r with a series for e^r. The C library's is not vectorized."""
    twos = max(x, _F(-60)) * _F(1 / np.log(2))
    n = np.rint(twos)
    r = (twos - n) * _F(np.log(2))
    series = _F(1)
    for term in range(7, 0, -1):
        series = _F(1) + series * r * _F(1 / term)
    power = np.int32((np.int32(n) + 127) << 23).view(np.float32)
    return series * power if x > -60 else _F(0)


@_kernel
def _mix(weights: Array, values: Array, mixed: Array) -> None:
    """Four slots at a time. Past the last slot, the weights are 0."""
    last, blocks = len(values) - 1, values.shape[1] // BLOCK
    values, mixed = values.reshape(-1, BLOCK), mixed.reshape(-1, BLOCK)
    for slot in range(0, last + 1, 4):
        for block in range(blocks):
            a, b = slot * blocks + block, min(slot + 1, last) * blocks + block
            c, d = min(slot + 2, last) * blocks + block, min(slot + 3, last) * blocks + block
            for ahead in (a, b, c, d):
                _prefetch(values, ahead)
            for row in range(len(weights)):
                p, q = weights[row, slot], weights[row, slot + 1]
                r, s = weights[row, slot + 2], weights[row, slot + 3]
                sums = mixed[row * blocks + block]
                for at in range(BLOCK):
                    sums[at] += (
                        p * values[a, at]
                        + q * values[b, at]
                        + r * values[c, at]
                        + s * values[d, at]
                    )


@_intrinsic
def _prefetch(typing: Any, rows: Any, slot: Any) -> Any:
    """Start loading the row that is read a little after `slot`. Past the end, this does nothing."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(rows)(context, builder, arguments[0]).data
        row = builder.gep(data, [builder.mul(arguments[1], arguments[1].type(BLOCK))])
        number, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        for line in range(_AHEAD, _AHEAD + BLOCK, 16):
            address = builder.bitcast(builder.gep(row, [number(line)]), pointer)
            # For reading, into the second-level cache, as data.
            builder.call(prefetch, [address, number(0), number(2), number(1)])

    return numba.void(rows, slot), emit
