"""The relation network of BioIE (Wu et al. 2021): positions, BiLSTM, attention and GCN."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import BiLSTM, FeatureEmbedding, Gelu, SelfAttention, TensorGCN, max_pool, select_words


class PairBatch(NamedTuple):
    """B candidates, each with a window of up to L words and up to M pairs of mentions."""

    order: Tensor  # (B,) each candidate's place in the output
    rows: Tensor  # (B, L) each word's row among the vectors, or -1 for padding
    positions: Tensor  # (B, L, features) where each word stands to the two arguments
    edges: Tensor  # (graphs, B, L, L)
    features: Tensor  # (B, features) of the candidate as a whole
    mentions: Tensor  # (B, M, 4) first and last word of the head and of the tail, or -1
    gaps: Tensor  # (B, M, features) how the two mentions stand to each other


class RelationNetwork(nn.Module):
    """Scores each pair of mentions of a candidate, in the light of the candidate's window."""

    def __init__(
        self,
        *,
        inputs: int,
        labels: int,
        position_sizes: Sequence[int],
        feature_sizes: Sequence[int],
        gap_sizes: Sequence[int],
        width: int,
        positions: bool,
        bilstm: bool,
        attention_heads: int,
        graphs: int,
        gcn_depth: int,
        gcn_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Sequential(nn.Linear(inputs, width), nn.LayerNorm(width), self.dropout)
        self.positions = FeatureEmbedding(position_sizes, width) if positions else None
        self.bilstm = BiLSTM(width) if bilstm else None
        self.attention = SelfAttention(width, heads=attention_heads) if attention_heads else None
        self.gcn = None
        joined = width
        if graphs and gcn_depth:
            self.gcn = TensorGCN(width, width=gcn_width, graphs=graphs, depth=gcn_depth)
            joined += graphs * gcn_width
        hidden = 2 * width
        self.window = nn.Sequential(nn.LayerNorm(joined), self.dropout, nn.Linear(joined, hidden))
        self.features = FeatureEmbedding(feature_sizes, hidden)
        self.gaps = FeatureEmbedding(gap_sizes, hidden)
        self.norm = nn.LayerNorm(joined)
        self.arguments = nn.Sequential(self.dropout, nn.Linear(3 * joined, hidden))
        classifier = nn.Linear(hidden, labels)
        nn.init.constant_(classifier.bias, -3.5)  # Most candidates have no relation.
        self.output = nn.Sequential(Gelu(), self.dropout, classifier)

    def forward(self, vectors: Tensor, batches: Iterable[PairBatch]) -> Tensor:
        """Vectors (tokens, inputs) give logits (candidates, M, labels), -inf for padding."""
        projected = self.project(vectors)
        scored = [(batch.order, self.score(projected, batch)) for batch in batches]
        most = max(logits.shape[1] for _, logits in scored)
        padded = [
            nn.functional.pad(logits, (0, 0, 0, most - logits.shape[1]), value=-torch.inf)
            for _, logits in scored
        ]
        return torch.cat(padded)[torch.cat([order for order, _ in scored]).argsort()]

    def score(self, projected: Tensor, batch: PairBatch) -> Tensor:
        mask = batch.rows >= 0
        words = nn.functional.embedding(batch.rows.clamp(min=0), projected)
        if self.positions:
            words = words + self.positions(batch.positions)
        if self.bilstm:
            # States lie within ±1 and would be drowned by the normalised words around them.
            words = words + 3 * self.bilstm(words, mask)
        branches = [words + self.attention(words, mask) if self.attention else words]
        if self.gcn:
            branches.append(self.gcn(words, batch.edges))
        words = torch.cat(branches, dim=-1)
        window = self.window(max_pool(words, mask)) + self.features(batch.features)
        ends = select_words(words, batch.mentions.clamp(min=0).flatten(1))
        head, tail = self.norm(ends.unflatten(1, (-1, 2, 2)).sum(3)).unbind(2)
        arguments = self.arguments(torch.cat([head, tail, head * tail], dim=-1))
        logits = self.output(window[:, None] + arguments + self.gaps(batch.gaps))
        return logits.masked_fill(batch.mentions[..., :1] < 0, -torch.inf)

    def states(self, vectors: Tensor) -> Tensor:
        """The BiLSTM's states for one sentence with no arguments marked: (L, inputs) to (L, D)."""
        words = self.project(vectors)[None]
        if self.bilstm:
            words = self.bilstm(words, torch.ones_like(words[..., 0], dtype=torch.bool))
        return words[0]
