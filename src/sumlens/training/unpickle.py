"""Reads a torch pickle without running it.

Each name that the file may use maps to an inert stand-in of ours, so none is ever imported.
torch's own `weights_only` reader cannot do this: it refuses the old format's module records.
"""

import pickle
import tarfile
import warnings
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO

import torch

from sumlens.errors import InputError
from sumlens.models.checkpoint import first_line


class Inert(dict[Any, Any]):
    """Stands for any allowed object or function: it keeps the attributes, as items."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        if isinstance(state, dict):
            self.update(state)

    def __call__(self, *arguments: object) -> Inert:
        return Inert()


_TRANSFORMERS = ("pytorch_transformers", "transformers")
_INERT_MODULES = {
    *(f"{package}.{kind}_{model}" for package in _TRANSFORMERS
      for kind in ("modeling", "configuration") for model in ("bert", "roberta")),
    *(f"torch.nn.modules.{kind}" for kind in
      ("activation", "container", "dropout", "linear", "normalization", "sparse")),
    "transformers.activations",
    "torch.optim.adam",
}  # fmt: skip
_INERT = {
    "argparse.Namespace",
    "models.optimizers.Optimizer",
    "model.MatchSum",
    "apex.normalization.fused_layer_norm.FusedLayerNorm",
    "collections.defaultdict",
    "torch.Size",
    "torch.device",
    "torch._C._nn.gelu",
    "torch.nn.functional.gelu",
    "torch.nn.backends.thnn._get_thnn_function_backend",
    *(f"{module}.{name}" for module in ("builtins", "__builtin__") for name in ("dict", "set")),
}


def _allowed(module: str, name: str) -> Any:
    """A new object each time, as a pickle can set the attributes of whatever it is handed."""
    path = f"{module}.{name}"
    if path in _INERT or module in _INERT_MODULES:
        return type("Inert", (Inert,), {"__hash__": object.__hash__})
    if path == "collections.OrderedDict":
        return OrderedDict
    if path == "torch._utils._rebuild_tensor_v2":
        return lambda storage, offset, size, stride, *_: torch._utils._rebuild_tensor(
            storage, offset, size, stride
        )
    if path in ("torch._utils._rebuild_parameter", "torch._utils._rebuild_parameter_with_state"):
        return lambda tensor, *_: tensor
    raise InputError(
        f"it names {path!r}, which the authors' checkpoints do not. Nothing in it was run."
    )


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _allowed(module, name)

    def load(self) -> Any:
        if restore := getattr(self, "persistent_load", None):
            self.persistent_load = partial(_without_source, restore)  # type: ignore[method-assign]
        return super().load()


def _without_source(restore: Callable[[Any], Any], saved: Any) -> Any:
    """A module's record holds its source code, over which torch can write a patch file."""
    return saved[1] if saved[0] == "module" else restore(saved)


def _load(file: BinaryIO, **options: Any) -> Any:
    return _Unpickler(file, **options).load()


def read_pickle(path: Path) -> Any:
    """What `torch.save` wrote, with tensors on the CPU and every other object an `Inert`."""
    reader = SimpleNamespace(__name__=__name__, Unpickler=_Unpickler, load=_load)
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            _refuse_programs(file)
            return torch.load(file, "cpu", reader, weights_only=False)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"Refused {path}: {error}") from error
    except Exception as error:  # A damaged pickle can raise anything.
        raise InputError(f"{path} is not a torch checkpoint: {first_line(error)}.") from error


def _refuse_programs(file: BinaryIO) -> None:
    """torch hands two kinds of archive to other readers than the one that it is given."""
    zipped = torch.serialization._is_zipfile(file)
    script = zipped and "constants.pkl" in torch._C.PyTorchFileReader(file).get_all_records()
    file.seek(0)
    if script or tarfile.is_tarfile(file):
        raise InputError("it is a tar or TorchScript archive. Give the checkpoint file itself.")
    file.seek(0)
