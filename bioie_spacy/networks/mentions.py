"""The mention tagger's network."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import FeatureEmbedding, Gelu

OUTSIDE, BEGIN, INSIDE, LAST, UNIT = range(5)
TAGS = 5
BLOCK = 4096  # Words at a time, to bound the memory that a long text takes.


class WordBatch(NamedTuple):
    rows: Tensor  # (L,) each word's row among the vectors
    features: Tensor  # (L, features)


class MentionNetwork(nn.Module):
    """Gives each word a BILUO tag for each label, so mentions of different labels can nest."""

    def __init__(
        self,
        *,
        inputs: int,
        labels: int,
        feature_sizes: Sequence[int],
        width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, width)
        self.features = FeatureEmbedding(feature_sizes, width)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(depth))
        self.gelu = Gelu()
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, labels * TAGS)
        self.output.bias.data[OUTSIDE::TAGS] = 4.0

    def forward(self, vectors: Tensor, batches: Iterable[WordBatch]) -> Tensor:
        """Vectors (tokens, inputs) give logits (words of all batches, labels, TAGS)."""
        projected = self.project(vectors)
        words = torch.cat([projected[b.rows] + self.features(b.features) for b in batches])
        for layer in self.layers:
            # A convolution of width 3. Conv1d would compile a CPU kernel for every new length.
            padded = nn.functional.pad(self.dropout(words), (0, 0, 1, 1))
            blocks = zip(*(padded[i:][: len(words)].split(BLOCK) for i in range(3)), strict=True)
            words = words + torch.cat([self.gelu(layer(torch.cat(b, dim=1))) for b in blocks])
        return self.output(words).unflatten(-1, (-1, TAGS))
