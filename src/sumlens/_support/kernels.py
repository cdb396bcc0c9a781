"""The decorator of our compiled loops, and the array types that they take."""

import gc
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import cached_property
from typing import Any, cast

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numpy.typing import NDArray

from sumlens._support.forking import hold_while_forking
from sumlens._support.kernel_cache import KernelCache

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Hashes = NDArray[np.uint64]
Ints = NDArray[np.integer[Any]]

hold_while_forking(global_compiler_lock.acquire, global_compiler_lock.release)


def kernel[F: Callable[..., Any]](function: F, fastmath: Collection[str] = ()) -> F:
    """Compile on first use and keep the result on disk. Kernels release the GIL.

    Only a kernel's own file is checked for changes: after editing one that kernels of other
    files call, delete the `__pycache__` folders.
    """
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    options = {"nopython": True, "nogil": True, "error_model": "numpy", "fastmath": set(fastmath)}
    compiled: Any = _Kernel(function, targetoptions=options | {"no_cfunc_wrapper": True})
    compiled._cache = KernelCache(function)
    return cast(F, compiled)


class _Kernel(CPUDispatcher):
    """What `numba.njit` makes, but quicker to compile: the first run after an install waits."""

    @cached_property
    def _callee(self) -> Any:
        """The same function without the code that converts Python's objects."""
        options = self.targetoptions | {"no_cpython_wrapper": True}
        return _Callee(self.py_func, targetoptions=options)

    @property
    def _numba_type_(self) -> Any:
        """What another kernel that names this one calls."""
        return self._callee._numba_type_

    def compile(self, signature: Any) -> Any:
        """The garbage collector would take a twelfth of the time, so it waits."""
        with global_compiler_lock, ExitStack() as afterwards:
            if gc.isenabled():
                gc.disable()
                afterwards.callback(gc.enable)
            return super().compile(signature)


class _Callee(CPUDispatcher):
    """Compiled once for each type of argument, where Numba would for each constant too."""

    def get_call_template(self, types: Any, keywords: Any) -> Any:
        return super().get_call_template(tuple(map(numba.types.unliteral, types)), keywords)
