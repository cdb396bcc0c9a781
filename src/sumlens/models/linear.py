"""Linear layers for inference that are fast, and on x86 give a row the same bits in any batch."""

from functools import cache

import torch
from torch import Tensor, nn

from sumlens._support.terminal import warn
from sumlens.models.checkpoint import first_line
from sumlens.models.device import Hardware
from sumlens.models.workers import fitting


class Linear(nn.Module):
    """Stands in for an `nn.Linear`, multiplying in `dtype`. What goes in keeps its type."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype, device: str = "cpu") -> None:
        super().__init__()
        self.dtype, self.out_features = dtype, layer.out_features
        self.packed = device == "cpu" and can_pack(dtype)
        matrix = layer.weight.detach().to(dtype).to(device)
        self.matrix = _lay_out(matrix) if self.packed else matrix
        self.bias = None if layer.bias is None else layer.bias.detach().to(device, dtype, copy=True)
        self.weight = torch.empty(0, dtype=layer.weight.dtype)  # Models ask it which type to pass.

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.to(self.dtype)
        if not self.packed:
            result = nn.functional.linear(rows, self.matrix, self.bias)
        elif rows.numel() == rows.shape[-1]:
            # A single row would take another kernel, which sums in another order.
            result = product(torch.stack([rows, rows]), self.matrix, self.bias)[0]
        else:
            result = product(rows, self.matrix, self.bias)
        return result.to(inputs.dtype)


def pack(model: nn.Module, hardware: Hardware) -> None:
    """Replace the linear layers of a model that is not to be trained, and move it to its device.

    The matrices are converted first, so the device never holds them in another precision.
    """
    with fitting(hardware.device):
        _replace(model, getattr(torch, hardware.precision), hardware.device)
        model.to(hardware.device)


def _replace(model: nn.Module, dtype: torch.dtype, device: str) -> None:
    for name, child in model.named_children():
        if type(child) is nn.Linear:
            setattr(model, name, Linear(child, dtype, device))
        elif not isinstance(child, nn.MultiheadAttention):  # That one reads its layers' weights.
            _replace(child, dtype, device)


def product(rows: Tensor, matrix: Tensor, bias: Tensor | None = None) -> Tensor:
    """rows @ matrix.T + bias, by oneDNN."""
    result: Tensor = torch.ops.mkldnn._linear_pointwise.default(rows, matrix, bias, "none", [], "")
    return result


def _lay_out(matrix: Tensor) -> Tensor:
    """With weights in its own layout, oneDNN is up to twice as fast as torch's default, MKL."""
    laid_out: Tensor = torch.ops.mkldnn._reorder_linear_weight(matrix, 64)
    return laid_out


def can_pack(dtype: torch.dtype) -> bool:
    on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return on_x86 and bool(torch.backends.mkldnn.is_available()) and _operators_work(dtype)


@cache
def _operators_work(dtype: torch.dtype) -> bool:
    """They are private, so any release of torch may change them."""
    matrix = (torch.arange(48).view(6, 8) % 5).to(dtype)
    rows, bias = matrix[:3], matrix[0, :6]
    try:
        if dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
            return False
        if torch.equal(product(rows, _lay_out(matrix), bias), rows @ matrix.T + bias):
            return True
        reason = "a product is wrong"
    except (AttributeError, RuntimeError, TypeError) as error:
        reason = first_line(error)
    warn(
        f"The fast matrix products do not fit torch {torch.__version__} ({reason}), so torch's "
        "ordinary ones take over, which are slower."
    )
    return False
