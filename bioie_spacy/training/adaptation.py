"""Adapting a general WordPiece encoder to a domain: its vocabulary, then its weights.

New words start at the mean of their pieces (Sachidananda et al. 2021), and masked-word
prediction goes on over the domain's text (Gururangan et al. 2020).
"""

import random
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup

from ..networks.precision import training_precision


def adapt_vocabulary(tokenizer: Any, encoder: Any, texts: list[str], *, size: int) -> Any:
    """A tokenizer with the `size` commonest split words in place of pieces that never occur."""
    backend = tokenizer.backend_tokenizer
    words = Counter(
        word
        for text in texts
        for word, _ in backend.pre_tokenizer.pre_tokenize_str(
            backend.normalizer.normalize_str(text)
        )
    )
    pieces = {word: [piece.id for piece in backend.model.tokenize(word)] for word in words}
    split = [word for word, _ in words.most_common() if len(pieces[word]) > 1 and word.isalpha()]
    used = {piece for ids in pieces.values() for piece in ids}
    vocabulary = tokenizer.get_vocab()
    # The highest ids are the rarest words of general text. Short pieces stay, to spell with.
    spare = sorted(
        (word for word, i in vocabulary.items() if i not in used and word.isalpha() and word[4:]),
        key=vocabulary.get,
        reverse=True,
    )
    table = encoder.get_input_embeddings().weight.data
    for new, old in zip(split[:size], spare, strict=False):
        parts = table[pieces[new]]
        vocabulary[new] = vocabulary.pop(old)
        table[vocabulary[new]] = (
            nn.functional.normalize(parts.mean(0), dim=0) * parts.norm(dim=1).mean()
        )
    return type(tokenizer)(vocab=vocabulary, do_lower_case=tokenizer.do_lower_case)


def batches(tokenizer: Any, texts: list[str], window: int, size: int) -> list[torch.Tensor]:
    """Padded batches of `size` windows of like length, in random order."""
    windows = [
        torch.tensor([tokenizer.cls_token_id, *part, tokenizer.sep_token_id])
        for ids in tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        for part in numpy.array_split(ids, -(-len(ids) // (window - 2)))
    ]
    random.shuffle(windows)
    windows.sort(key=len)
    padded = [
        pad_sequence(windows[i : i + size], batch_first=True) for i in range(0, len(windows), size)
    ]
    random.shuffle(padded)
    return [nn.functional.pad(batch, (0, -batch.shape[1] % 8)) for batch in padded]


def train_masked_words(
    tokenizer: Any,
    encoder: Any,
    texts: list[str],
    *,
    learn_rate: float = 3e-4,
    mask_rate: float = 0.2,
    window: int = 384,
    batch_size: int = 8,
) -> Iterator[tuple[int, int, float]]:
    """One pass over `texts`. Yields the step, the number of steps and the loss."""
    data = batches(tokenizer, texts, window, batch_size)
    counts = torch.cat([batch.flatten() for batch in data]).bincount(minlength=len(tokenizer))
    # Only pieces that occur are predicted, which halves the cost of the output layer.
    known = (counts >= 5).nonzero().flatten()
    column = torch.full_like(counts, -1).index_put((known,), torch.arange(len(known)))
    column[tokenizer.all_special_ids] = -1
    table = encoder.get_input_embeddings().weight
    width = table.shape[1]
    head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.LayerNorm(width)).to(table.device)
    bias = nn.Parameter((counts[known] / counts.sum()).log().to(table.device))
    groups = [{"params": encoder.parameters()}, {"params": [*head.parameters(), bias], "lr": 2e-3}]
    optimizer = torch.optim.AdamW(groups, lr=learn_rate, betas=(0.9, 0.98), fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(data) // 12, len(data))
    encoder.eval()  # One pass can't overfit, and dropout is slow on a CPU.
    for step, ids in enumerate(data, 1):
        chosen = (torch.rand(ids.shape) < mask_rate) & (column[ids] >= 0)
        hidden = chosen & (torch.rand(ids.shape) < 0.9)
        inputs = ids.masked_fill(hidden, tokenizer.mask_token_id).to(table.device)
        with training_precision(table.device):
            states = encoder(inputs, attention_mask=(ids != 0).to(table.device)).last_hidden_state
            logits = head(states[chosen]) @ table[known].T
        loss = nn.functional.cross_entropy(logits + bias, column[ids[chosen]].to(table.device))
        loss.backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        yield step, len(data), loss.item()
