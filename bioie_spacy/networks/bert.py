"""BERT's layers for inference in int8, on windows that are laid end to end without padding."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .int8 import GeluInt8Linear, Int8Linear, to_int8, weight_limit
from .shapes import round_up


def is_bert(network: Any) -> bool:
    """Whether a model of transformers has the layers that `PackedBert` stands in for."""
    config = network.config
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and not config.is_decoder
    )


class PackedLayer(nn.Module):
    def __init__(self, layer: Any, *, heads: int) -> None:
        super().__init__()
        self.heads = heads
        own = layer.attention.self
        scale = (own.query.out_features // heads) ** -0.5
        self.inputs = Int8Linear(
            torch.cat([own.query.weight * scale, own.key.weight, own.value.weight]).detach(),
            torch.cat([own.query.bias * scale, own.key.bias, own.value.bias]),
            weight_limit(),
        )
        self.attended = to_int8(layer.attention.output)
        self.widen = to_int8(layer.intermediate.dense)
        narrow = layer.output.dense
        self.narrow = GeluInt8Linear(narrow.weight.detach(), narrow.bias, weight_limit())
        self.norm = layer.output.LayerNorm

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        """(N, D) to (N, D). Rows past the last window attend to nothing."""
        parts = self.inputs(states).unflatten(1, (3, self.heads, -1)).permute(1, 2, 0, 3)
        mixed = torch.zeros_like(states)
        by_head = mixed.unflatten(1, (self.heads, -1)).transpose(0, 1)
        start = 0
        for length in lengths:
            query, key, value = parts.narrow(2, start, length)
            weights = torch.bmm(query, key.mT)
            torch.softmax(weights, -1, out=weights)
            by_head.narrow(1, start, length).copy_(torch.bmm(weights, value))
            start += length
        states = self.attended.LayerNorm(self.attended.dense(mixed).add_(states))
        return self.norm(self.narrow(self.widen(states)).add_(states))


class PackedBert(nn.Module):
    """A window's states are the same, to the bit, whichever windows stand beside it."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        heads = network.config.num_attention_heads
        self.embeddings = to_int8(network.embeddings)
        self.layers = nn.ModuleList(PackedLayer(one, heads=heads) for one in network.encoder.layer)

    def forward(self, windows: Sequence[Tensor]) -> Sequence[Tensor]:
        """The ids (L,) of each window give its states (L, D)."""
        lengths = [len(window) for window in windows]
        states = torch.cat([self.embeddings(input_ids=window[None])[0] for window in windows])
        states = nn.functional.pad(states, (0, 0, 0, round_up(len(states), 16) - len(states)))
        for layer in self.layers:
            states = layer(states, lengths)
        return states[: sum(lengths)].split(lengths)
