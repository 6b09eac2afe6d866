"""Linear layers in 8-bit integers on a CPU, through PyTorch's oneDNN kernels.

Each token has a scale of its own, so no result depends on the other rows of a batch.
"""

import copy
import platform
from functools import cache
from typing import Any, Self

import torch
from torch import Tensor, nn

from .shapes import round_up

# From here on float32 holds only whole numbers, and the last byte of its bits is the number's.
WHOLE = 2.0**23
# A layer with fewer weights is as fast in float32.
FEWEST_WEIGHTS = 100_000


def is_supported() -> bool:
    return torch.backends.mkldnn.is_available() and platform.machine().lower() in (
        "x86_64",
        "amd64",
    )


class Int8Linear(nn.Module):
    zero = 128  # The byte that stands for an input of 0.

    def __init__(self, weight: Tensor, bias: Tensor | None, limit: int) -> None:
        super().__init__()
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / limit
        whole = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.offsets = torch.zeros(len(weight)) if bias is None else bias.detach()
        self.rounding = torch.full(weight.shape[1:], WHOLE + self.zero)

    @classmethod
    def of(cls, linear: nn.Linear) -> Self:
        return cls(linear.weight.detach(), linear.bias, weight_limit())

    def quantise(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Rows (N, D) give floats that end in their bytes (N, D), and scales (N, 1)."""
        peaks = torch.maximum(rows.amax(1, keepdim=True), rows.amin(1, keepdim=True).neg_())
        scales = peaks.clamp_(min=1e-8).div_(127)
        return torch.addcmul(self.rounding, rows, scales.reciprocal()), scales

    def forward(self, inputs: Tensor) -> Tensor:
        whole, scales = self.quantise(inputs.flatten(end_dim=-2))
        stored = whole.new_empty((round_up(len(whole), 16), whole.shape[1]), dtype=torch.uint8)
        stored[: len(whole)] = whole.view(torch.int32)
        sums = torch.ops.onednn.qlinear_pointwise(
            stored,
            1.0,
            self.zero,
            self.packed,
            self.scales,
            self.zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )[: len(scales)]
        return torch.addcmul(self.offsets, sums, scales, out=sums).unflatten(0, inputs.shape[:-1])


class BalancedInt8Linear(Int8Linear):
    """For inputs with a few large channels, whose range the weights take over (Xiao et al. 2023).

    `sample` (N, D) shows each channel's centre and spread. Other inputs only round less finely.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        centre = sample.mean(0)
        spread = (sample - centre).abs().amax(0).clamp(min=1e-3)
        gain = (weight.abs().amax(0).clamp(min=1e-3) / spread).sqrt()
        super().__init__(weight / gain, bias + weight @ centre, weight_limit())
        self.gain, self.shift = gain, -centre * gain

    def quantise(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        return super().quantise(torch.addcmul(self.shift, rows, self.gain))


class GeluInt8Linear(Int8Linear):
    """A GELU, then a linear layer. It overwrites its input.

    A GELU is never below -0.17, so nearly all bytes can stand for positive values.
    """

    zero = 16

    def quantise(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        peaks = torch.ops.aten.gelu_(rows).amax(1, keepdim=True)
        scales = peaks.div_(255 - self.zero).clamp_(min=0.17 / self.zero)
        return torch.addcmul(self.rounding, rows, scales.reciprocal(), out=rows), scales


@cache
def weight_limit() -> int:
    """A kernel without VNNI sums two products in 16 bits, which full-range weights overflow."""
    ones = torch.ones(64, 64)
    return 127 if torch.allclose(Int8Linear(ones, None, 127)(ones), ones @ ones) else 63


def to_int8(module: nn.Module) -> Any:
    """A copy for inference with its large linear layers replaced. It shares all other weights."""
    if type(module) is nn.Linear and module.weight.numel() >= FEWEST_WEIGHTS:
        return Int8Linear.of(module)
    twin = copy.copy(module)
    twin._modules = {
        name: None if child is None else to_int8(child) for name, child in module._modules.items()
    }
    return twin.eval()
