"""Linear layers in 8-bit integers on a CPU, through PyTorch's oneDNN kernels.

Each token has a scale of its own, so no result depends on the other rows of a batch.
"""

import copy
import platform
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

ZERO = 128
# A kernel is compiled for each number of rows, so that number is rounded up.
ROW_STEP = 16
# Narrower layers, such as a classifier, cost little and stay in float32.
NARROWEST = 64


def is_supported() -> bool:
    return torch.backends.mkldnn.is_available() and platform.machine().lower() in (
        "x86_64",
        "amd64",
    )


def quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Rows (N, D) give bytes (N rounded up, D) and scales (N, 1)."""
    scales = (
        torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-8)
        / 127
    )
    stored = rows.new_empty((len(rows) - len(rows) % -ROW_STEP, rows.shape[1]), dtype=torch.uint8)
    # The cast truncates, so a half is added to round.
    stored[: len(rows)] = (rows * scales.reciprocal()).add_(ZERO + 0.5).to(torch.int32)
    return stored, scales


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None, limit: int) -> None:
        super().__init__()
        self.scales = weight.abs().amax(1).clamp(min=1e-8) / limit
        whole = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.offsets = torch.zeros(len(weight)) if bias is None else bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        stored, scales = quantise(inputs.flatten(end_dim=-2))
        sums = torch.ops.onednn.qlinear_pointwise(
            stored,
            1.0,
            ZERO,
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


@cache
def weight_limit() -> int:
    """A kernel without VNNI sums two products in 16 bits, which full-range weights overflow."""
    ones = torch.ones(NARROWEST, NARROWEST)
    return 127 if torch.allclose(Int8Linear(ones, None, 127)(ones), ones @ ones) else 63


def to_int8(module: nn.Module) -> Any:
    """A copy for inference with its linear layers replaced. It shares all other weights."""
    if type(module) is nn.Linear and module.out_features >= NARROWEST:
        return Int8Linear(module.weight.detach(), module.bias, weight_limit())
    twin = copy.copy(module)
    twin._modules = {
        name: None if child is None else to_int8(child) for name, child in module._modules.items()
    }
    return twin.eval()
