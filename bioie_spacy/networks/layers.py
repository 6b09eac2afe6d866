"""Small layers that the networks are wired from. B is the batch, L the words, D the width."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from .shapes import round_up


class FeatureEmbedding(nn.Module):
    """The sum of one embedding for each categorical feature: (..., features) to (..., D)."""

    offsets: Tensor

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(sum(sizes), width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.5 / len(sizes) ** 0.5)
        self.register_buffer("offsets", torch.tensor([0, *accumulate(sizes)][:-1]), False)

    def forward(self, features: Tensor) -> Tensor:
        rows = (features + self.offsets).flatten(end_dim=-2)
        return self.table(rows).unflatten(0, features.shape[:-1])


class Gelu(nn.Module):
    """`nn.GELU` would compile and keep a CPU kernel for every new shape."""

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs * torch.special.ndtr(inputs)


class BiLSTM(nn.Module):
    """(B, L, D) to (B, L, D). Padding never reaches a word's state.

    Packed sequences would do the same, but PyTorch has no fast CPU kernel for them.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, width // 2)
        self.backwards = nn.LSTM(width, width - width // 2)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        count, size = mask.shape
        rows = torch.arange(round_up(count, 1, per_doubling=4), device=mask.device) % count
        steps = torch.arange(round_up(size, 8), device=mask.device)[:, None] % size
        mirror = (mask.sum(1)[rows] - 1 - steps) % size
        flat = words.flatten(0, 1)
        forwards = self.forwards(nn.functional.embedding(rows * size + steps, flat))[0]
        backwards = self.backwards(nn.functional.embedding(rows * size + mirror, flat))[0]
        places = mirror[:size, :count].T * len(rows) + rows[:count, None]
        backwards = nn.functional.embedding(places, backwards.flatten(0, 1))
        return torch.cat([forwards[:size, :count].transpose(0, 1), backwards], dim=-1)


class SelfAttention(nn.Module):
    """Multi-head self-attention: (B, L, D) to (B, L, D)."""

    def __init__(self, width: int, *, heads: int) -> None:
        super().__init__()
        if width % heads:
            raise ValueError(f"The width, {width}, must be a multiple of the {heads} heads.")
        self.heads = heads
        self.inputs = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        parts = self.inputs(words).unflatten(-1, (3, self.heads, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        return self.output(mixed.transpose(1, 2).flatten(2))


class TensorGCN(nn.Module):
    """Graph convolution over G graphs of the same words (Liu et al. 2020).

    Each layer propagates within each graph, then between a word's copies in the graphs.
    Words (B, L, D) and degree-normalised edges (G, B, L, L) give (B, L, G * width).
    """

    def __init__(self, inputs: int, *, width: int, graphs: int, depth: int) -> None:
        super().__init__()
        self.copies = nn.Linear(inputs, graphs * width)
        self.within = nn.Parameter(torch.randn(depth, graphs, width, width) / width**0.5)
        between = torch.randn(depth, graphs, width, width) / width**0.5
        self.between = nn.Parameter(between) if graphs > 1 else None

    def forward(self, words: Tensor, edges: Tensor) -> Tensor:
        graphs, *shape = edges.shape[:3]
        states = self.copies(words).view(-1, graphs, self.within.shape[-1]).transpose(0, 1)
        for layer, within in enumerate(self.within):
            messages = edges @ (states @ within).unflatten(1, shape)
            states = states + messages.flatten(1, 2).relu()
            if self.between is not None:
                others = (states.sum(0) - states) / (graphs - 1)
                states = states + (others @ self.between[layer]).relu()
        return states.transpose(0, 1).flatten(1).unflatten(0, shape)


def select_words(words: Tensor, places: Tensor) -> Tensor:
    """Words (B, L, D) at places (B, N) give (B, N, D)."""
    rows = places + words.shape[1] * torch.arange(len(words), device=words.device)[:, None]
    return nn.functional.embedding(rows, words.flatten(0, 1))


def max_pool(words: Tensor, mask: Tensor) -> Tensor:
    """(B, L, D) to (B, D)."""
    words = words + torch.where(mask, 0.0, -torch.inf)[..., None]
    # `amax` is far the faster forwards, and `max` backwards.
    return words.max(1).values if words.requires_grad else words.amax(1)
