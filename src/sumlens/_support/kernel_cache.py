"""Compiled kernels on disk, in Numba's own folders and files.

Numba's `cache=True` fails where no folder is writable, the disk is full or a file is damaged.
Here each of those only means compiling again.
"""

import hashlib
import inspect
import os
import pickle
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, config, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys

from sumlens.version import __version__

on_first_miss: list[Callable[[], None]] = []
"""Each is called once, when the next kernel has to be compiled."""


class KernelCache(caching.NullCache):
    """Reads from the first folder that has the kernel, and writes to the first that takes it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only the runtime. Numba's own cache imports the whole compiler here.
        rtsys.initialize(context)
        key = signature, context.codegen().magic_tuple()
        for folder, index, stamp in self._places():
            with suppress(Exception):  # Missing or damaged: a bad pickle can raise anything.
                if _is_private(folder):
                    checksum, code = index.load(key)
                    if checksum == _checksum(stamp, key, code):
                        return CompileResult._rebuild(context, *pickle.loads(code))
        _announce()
        while on_first_miss:
            on_first_miss.pop()()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        key = signature, compiled.codegen.magic_tuple()
        code = serialize.dumps(compiled._reduce())
        for folder, index, stamp in self._places():
            with suppress(OSError):
                folder.mkdir(0o755, parents=True, exist_ok=True)
                if _is_private(folder):
                    index.save(key, (_checksum(stamp, key, code), code))
                    return

    def _places(self) -> Iterator[tuple[Path, Any, object]]:
        """NUMBA_CACHE_DIR if it is set, `__pycache__`, and the user's cache folder."""
        kinds: list[Any] = [caching.InTreeCacheLocator, caching.UserWideCacheLocator]
        if config.CACHE_DIR:  # type: ignore[attr-defined]
            kinds.insert(0, caching.UserProvidedCacheLocator)
        source = inspect.getfile(self.function)
        name = f"{Path(source).stem}.{self.function.__name__}.{sys.implementation.cache_tag}"
        for kind in kinds:
            locator = kind(self.function, source)
            folder = Path(locator.get_cache_path())
            with suppress(OSError):  # Imported from an archive, the source is not a file.
                stamp = __version__, locator.get_source_stamp()
                yield folder, _Index(folder, name, stamp), stamp  # type: ignore[no-untyped-call]


class _Index(caching.IndexDataCacheFile):
    def _load_index(self) -> Any:
        try:
            return super()._load_index()  # type: ignore[no-untyped-call]
        except Exception:  # A damaged index counts as empty, so the next save replaces it.
            return {}


def _checksum(stamp: object, key: object, code: bytes) -> bytes:
    """Tells damaged code, and the wrong code, which an index names after a race or a full disk."""
    return hashlib.sha256(repr((stamp, key)).encode() + code).digest()


def _is_private(folder: Path) -> bool:
    """Loading a kernel runs it, so it must not come from where anyone could have put it."""
    if sys.platform == "win32":
        return True
    status = folder.stat()
    trusted = os.geteuid(), 0, Path(__file__).stat().st_uid
    return status.st_uid in trusted and not status.st_mode & stat.S_IWOTH


@cache
def _announce() -> None:
    if sys.stderr and sys.stderr.isatty():
        print("Compiling for this machine...", file=sys.stderr)
