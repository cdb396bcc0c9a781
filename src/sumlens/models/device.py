"""Which device a model runs on, and in which precision."""

import platform
import sys
import warnings
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from shutil import which
from typing import NamedTuple

from sumlens._support.spec import Parsers, one_of
from sumlens._support.terminal import warn
from sumlens.errors import InputError
from sumlens.execution import map_batches
from sumlens.models.checkpoint import first_line
from sumlens.options import Running

HARDWARE_KEYS: Parsers = {"device": str, "precision": one_of("float32", "bfloat16")}


class Hardware(NamedTuple):
    device: str
    precision: str = "float32"

    def __str__(self) -> str:
        reduced = "" if self.precision == "float32" else f",precision={self.precision}"
        return f"device={self.device}{reduced}"

    def batch_size(self, on_cpu: int) -> int:
        """How many texts to hand a model between two writes to the cache."""
        return on_cpu if self.device == "cpu" else 16 * on_cpu


def hardware_for(options: Running, keys: Mapping[str, str], may_reduce: bool = False) -> Hardware:
    """As a spec's keys say. With `may_reduce`, the default is bfloat16 where that is faster."""
    device = _device_for(options, keys.get("device"))
    reduce = may_reduce and device == "cpu" and options.scheduler is None and _has_bfloat16()
    return Hardware(device, keys.get("precision", "bfloat16" if reduce else "float32"))


def _device_for(options: Running, device: str | None) -> str:
    """The device that a run's models use: chosen here, or by a worker if there is a cluster."""
    if options.scheduler is None:
        return choose(device)
    chosen: list[str] = map_batches(
        _choose_each, [device or ""], key=None, returns=str, title="", options=options, batch_size=1
    )
    return chosen[0]


def _choose_each(devices: list[str]) -> list[str]:
    return [choose(device or None) for device in devices]


@cache
def choose(device: str | None = None) -> str:
    """`device` if torch can use it here; without one, a GPU where there is such a one."""
    if device == "cpu" or (device is None and not _may_have_gpu()):
        return "cpu"
    import torch

    found = torch.accelerator.current_accelerator(check_available=True)
    if device is None:
        if found and (fault := _fault_of(found.type)):
            warn(f"{fault}, so the models run on the processor.")
            return "cpu"
        return found.type if found else "cpu"
    if not found:
        raise InputError(
            f"There is no device {device!r} that torch {torch.__version__} can use here: write "
            "device=cpu, or install a build of torch that fits your GPU and its driver."
        )
    kind, _, number = device.partition(":")
    if kind != found.type or number not in ["", *map(str, range(torch.accelerator.device_count()))]:
        raise InputError(f"There is no device {device!r} here: use cpu or {found.type}.")
    if fault := _fault_of(device):
        raise InputError(f"{fault}: write device=cpu, or install a build of torch that fits it.")
    return device


def _fault_of(device: str) -> str | None:
    """torch also lists a GPU that it has no code for. That shows only when it is used."""
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(2, 2, device=device)
            (ones @ ones).cpu()
    except RuntimeError as error:
        return f"torch {torch.__version__} cannot use the device {device} ({first_line(error)})"
    return None


def _has_bfloat16() -> bool:
    from llvmlite.binding import get_host_cpu_features

    return platform.machine() in ("x86_64", "AMD64") and get_host_cpu_features()["avx512bf16"]


def _may_have_gpu() -> bool:
    """Importing torch takes seconds, which a cached run on a machine without a GPU is spared."""
    if sys.platform == "linux":
        nodes = ["/dev/nvidiactl", "/dev/kfd", "/dev/dxg"]
        return any(Path(node).exists() for node in nodes) or bool(which("nvidia-smi"))
    return sys.platform != "darwin" or platform.machine() == "arm64"
