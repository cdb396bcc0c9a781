"""Run a model's batches on threads, and halve a batch that runs out of memory.

Threads that each take their own texts waste less than threads that share each operator.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from sumlens.errors import SumlensError
from sumlens.execution.threads import as_finished

_OUT_OF_MEMORY = ("out of memory", "Invalid buffer size", "DefaultCPUAllocator", "ALLOC_FAILED")
"""Only CUDA's allocator has a class of error. Apple's, the CPU's and cuBLAS raise RuntimeError."""
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
"""Not cuDNN's, which plans anew for each shape: ours change from batch to batch."""


class DoesNotFitError(SumlensError):
    pass


def share_out[R](
    work: Callable[[list[int]], Iterable[R]],
    batches: Sequence[list[int]],
    device: str,
    workers: int,
    threads: int,
) -> list[R]:
    """A result for each of the rows 0, 1, 2 and so on, which the batches divide among them.

    Each of the `workers` lets torch use `threads`, and takes no gradients.
    """
    results: dict[int, R] = {}

    @torch.inference_mode()
    def run(rows: list[int]) -> None:
        torch.get_num_threads()  # A new thread's first call would undo the next line.
        torch.set_num_threads(threads)
        try:
            with fitting(device):
                results.update(zip(rows, work(rows), strict=True))
            return
        except DoesNotFitError:
            if len(rows) == 1:
                raise
        # Outside the handler, whose traceback holds the failed batch's memory.
        run(rows[: len(rows) // 2])
        run(rows[len(rows) // 2 :])

    before = torch.get_num_threads()
    try:
        with sdpa_kernel(_ATTENTION) if device.startswith("cuda") else nullcontext():
            list(as_finished(run, batches, workers))
    finally:
        torch.set_num_threads(before)
    return [results[row] for row in range(len(results))]


@contextmanager
def fitting(device: str) -> Iterator[None]:
    """Turn any device's error for a lack of memory into ours."""
    try:
        yield
    except RuntimeError as error:
        said = any(words in str(error) for words in _OUT_OF_MEMORY)
        if not (said or isinstance(error, torch.OutOfMemoryError)):
            raise
        raise DoesNotFitError(
            f"The model does not fit in the memory of {device}: it needs less with "
            "precision=bfloat16 than with float32. Or take a smaller model, or another device."
        ) from error
