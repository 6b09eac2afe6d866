"""The report classifier of Allada et al. (2021): a BiLSTM over word vectors, beside TF-IDF."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import BiLSTM, max_pool


class ReportBatch(NamedTuple):
    """B reports, cut into C chunks of up to L words, with T terms among them."""

    rows: Tensor  # (C, L) each word's row among the vectors, or -1 for padding
    owners: Tensor  # (C,) each chunk's report
    terms: Tensor  # (T,)
    weights: Tensor  # (T,) their TF-IDF
    offsets: Tensor  # (B,) each report's first term


class ClassifierNetwork(nn.Module):
    """`inputs = 0` switches the BiLSTM off, and `terms = 0` the TF-IDF branch."""

    def __init__(
        self, *, inputs: int, terms: int, labels: int, width: int, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.width = width
        self.dropout = nn.Dropout(dropout)
        self.project = (
            nn.Sequential(nn.Linear(inputs, width), nn.LayerNorm(width)) if inputs else None
        )
        self.bilstm = BiLSTM(width) if inputs else None
        # A dense layer, for sparse input.
        self.terms = nn.EmbeddingBag(terms, width, mode="sum") if terms else None
        if self.terms:
            nn.init.normal_(self.terms.weight, std=0.02)
            self.bias = nn.Parameter(torch.full((width,), 0.2))
        joined = width * (bool(inputs) + bool(terms))
        self.output = nn.Sequential(
            nn.Linear(joined, hidden), nn.ReLU(), self.dropout, nn.Linear(hidden, labels)
        )

    def forward(self, vectors: Tensor, batches: Iterable[ReportBatch]) -> Tensor:
        """Vectors (tokens, inputs) give logits (reports, labels)."""
        return torch.cat([self.output(self.read(vectors, batch)) for batch in batches])

    def read(self, vectors: Tensor, batch: ReportBatch) -> Tensor:
        branches = []
        if self.project and self.bilstm:
            pooled = vectors.new_zeros(len(batch.offsets), self.width)
            if len(batch.rows):
                mask = batch.rows >= 0
                words = nn.functional.embedding(batch.rows.clamp(min=0), self.project(vectors))
                chunks = max_pool(self.bilstm(self.dropout(words), mask), mask)
                pooled = pooled.scatter_reduce(
                    0, batch.owners[:, None].expand_as(chunks), chunks, "amax"
                )
            branches.append(pooled)
        if self.terms:
            summed = self.terms(batch.terms, batch.offsets, self.dropout(batch.weights))
            branches.append((summed + self.bias).relu())
        return torch.cat(branches, dim=1)
