"""BERT's layers for inference in int8, on windows that are laid end to end without padding."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn

from .int8 import BalancedInt8Linear, GeluInt8Linear, Int8Linear, to_int8
from .shapes import round_up

SAMPLE_PIECES = 64


def is_bert(network: Any) -> bool:
    """Whether a model of transformers has the layers that `PackedBert` stands in for."""
    config = network.config
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and not config.is_decoder
    )


def sample_inputs(network: Any) -> dict[nn.Module, Tensor]:
    """What each linear layer is given for pieces from all over the vocabulary."""
    samples: dict[nn.Module, Tensor] = {}
    with ExitStack() as hooks:
        for layer in network.encoder.layer:
            for linear in (layer.attention.self.query, layer.intermediate.dense):
                hooks.enter_context(
                    linear.register_forward_pre_hook(
                        lambda m, given: samples.update({m: given[0][0]})
                    )
                )
        ids = torch.linspace(0, network.config.vocab_size - 1, SAMPLE_PIECES).long()[None]
        network.eval()(input_ids=ids, attention_mask=torch.ones_like(ids))
    return samples


class PackedLayer(nn.Module):
    def __init__(self, layer: Any, samples: dict[nn.Module, Tensor], *, heads: int) -> None:
        super().__init__()
        self.heads = heads
        own, widen = layer.attention.self, layer.intermediate.dense
        scale = (own.query.out_features // heads) ** -0.5
        self.inputs = BalancedInt8Linear(
            torch.cat([own.query.weight * scale, own.key.weight, own.value.weight]),
            torch.cat([own.query.bias * scale, own.key.bias, own.value.bias]),
            samples[own.query],
        )
        self.attended = Int8Linear.of(layer.attention.output.dense)
        self.widen = BalancedInt8Linear(widen.weight, widen.bias, samples[widen])
        self.narrow = GeluInt8Linear.of(layer.output.dense)
        self.first_norm, self.last_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        """(N, D) to (N, D). `lengths` are those of the windows, and add up to N."""
        query, key, value = (
            self.inputs(states).unflatten(1, (3, self.heads, -1)).permute(1, 2, 0, 3)
        )
        mixed = torch.empty_like(states)
        output = mixed.unflatten(1, (self.heads, -1)).transpose(0, 1)
        by_window = query.split(lengths, 1), key.mT.split(lengths, 2), value.split(lengths, 1)
        for queries, keys, values, out in zip(*by_window, output.split(lengths, 1), strict=True):
            weights = torch.bmm(queries, keys)
            out.copy_(torch.bmm(torch.softmax(weights, -1, out=weights), values))
        states = self.first_norm(self.attended(mixed).add_(states))
        return self.last_norm(self.narrow(self.widen(states)).add_(states))


class PackedBert(nn.Module):
    """A window's states are the same, to the bit, whichever windows stand beside it."""

    @torch.no_grad()
    def __init__(self, network: Any) -> None:
        super().__init__()
        heads, samples = network.config.num_attention_heads, sample_inputs(network)
        self.embeddings = to_int8(network.embeddings)
        self.layers = nn.ModuleList(
            PackedLayer(one, samples, heads=heads) for one in network.encoder.layer
        )

    @torch.inference_mode()
    def forward(self, windows: Sequence[Tensor]) -> Sequence[Tensor]:
        """The ids (L,) of each window give its states (L, D)."""
        lengths = [len(window) for window in windows]
        states = torch.cat([self.embeddings(input_ids=window[None])[0] for window in windows])
        spare = round_up(len(states), 16) - len(states)
        states = nn.functional.pad(states, (0, 0, 0, spare))
        for layer in self.layers:
            states = layer(states, [*lengths, spare])
        return states.split([*lengths, spare])[:-1]
