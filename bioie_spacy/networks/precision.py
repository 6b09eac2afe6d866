"""The number format that training computes in."""

import torch


def training_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it, which is about three times as fast. Else float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=native)
