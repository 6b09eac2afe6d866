"""A model for spacy-transformers' `transformer` component.

It differs from the stock `TransformerModel` in that windows are counted in word pieces, so none is
dropped; each piece is encoded once; a Doc's vectors don't depend on the other Docs in its batch;
and training uses bfloat16 on a CPU too.
"""

import copy
import random
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words
from spacy_transformers.data_classes import FullTransformerBatch, TransformerData, WordpieceBatch
from spacy_transformers.layers import TransformerModel, split_trf_batch, trfs2arrays
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.span_getters import get_doc_spans
from spacy_transformers.util import batch_by_length
from thinc.api import Model, chain, reduce_mean, torch2xp, xp2torch
from torch import Tensor
from transformers.initialization import no_init_weights
from transformers.utils.generic import ModelOutput

from ..annotations.genre import get_genre
from ..annotations.mentions import get_mentions
from ..networks.bert import PackedBert, is_bert
from ..networks.precision import training_precision
from .int8 import Int8Shim
from .pieces import Pieces, split_into_pieces
from .threads import limit_worker_threads
from .wrapper import Tok2Vec


class CompactShim(Int8Shim, HFShim):
    """Saves the weights as float16 where that loses nothing: after `round_to_half`."""

    def derive(self, network: Any) -> Any:
        return PackedBert(network) if is_bert(network) else super().derive(network)

    def from_bytes(self, data: bytes) -> Any:
        with no_init_weights():
            return super().from_bytes(data)

    def round_to_half(self) -> None:
        self.forget_int8()
        self._model.half().float()

    def to_bytes(self) -> bytes:
        weights = [] if self._model is None else list(self._model.parameters())
        if not weights or not all(torch.equal(w, w.half().float()) for w in weights):
            return super().to_bytes()
        half = copy.copy(self)
        half._model = copy.deepcopy(self._model).half()
        return HFShim.to_bytes(half)


@dataclass
class EncodedDocs(FullTransformerBatch):
    """A batch in which each Doc is one row of its own length: its windows, joined."""

    def unsplit_by_doc(self, arrays: list[list[Any]]) -> FullTransformerBatch:
        """`arrays` holds the gradients of the Docs that have tokens."""
        gradients = EncodedDocs.empty(0)
        gradients.model_output = ModelOutput(by_doc=[array[0] for array, *_ in arrays])
        return gradients


@dataclass
class Settings:
    window: int
    batch_pieces: int
    mask_rate: float
    mention_mask_rate: float
    train_embeddings: bool
    context_free: list[str]
    int8: bool


def build_encoder(
    name: str,
    window: int = 384,
    batch_pieces: int = 1024,
    mask_rate: float = 0.0,
    mention_mask_rate: float = 0.0,
    train_embeddings: bool = False,
    context_free: list[str] = [],  # noqa: B006
    int8: bool = True,
    transformer_config: dict[str, Any] = {},  # noqa: B006
) -> Model:
    """
    name: a model on the Hugging Face hub or in a folder.
    window: the most word pieces that are encoded together.
    batch_pieces: the most word pieces, with padding, in one call of the transformer.
    mask_rate: the share of pieces that is hidden in training, as a regulariser.
    mention_mask_rate: the share of a Doc's names that is hidden in training wherever they stand,
        so that relations are learned from the words around them.
    context_free: the genres whose Docs get each piece's embedding, and skip the encoder's layers.
    int8: whether inference on an x86 CPU runs the linear layers in 8-bit integers.
    """
    model = TransformerModel(name, get_doc_spans, {}, dict(transformer_config))
    shims: list[Any] = model.layers[0].shims
    shims[0] = CompactShim(shims[0]._hfmodel, grad_scaler_config={})
    settings = Settings(
        window, batch_pieces, mask_rate, mention_mask_rate, train_embeddings, context_free, int8
    )
    model.attrs["start"] = partial(start, settings=settings)
    model._func = lambda model, docs, is_train: start(model, docs, settings, is_train)()
    return model


def build_embedded_encoder(encoder: Model) -> Tok2Vec:
    """Token vectors from an encoder that belongs to one component alone."""
    return chain(encoder, split_trf_batch(), trfs2arrays(reduce_mean(), 1.0))


def start(
    model: TransformerModel,
    docs: list[Doc],
    settings: Settings,
    is_train: bool = False,
    run: Callable = map,
) -> Callable[[], tuple[FullTransformerBatch, Callable]]:
    """The first half of the forward pass, which gives the second. `run` may work in between."""
    limit_worker_threads()
    network = model.transformer
    if network.training != is_train:
        network.train(is_train)
    network.get_input_embeddings().requires_grad_(settings.train_embeddings)
    # The fused kernel is the faster one, except backwards on a CPU.
    attention = "eager" if is_train and network.device.type == "cpu" else "sdpa"
    if network.config._attn_implementation != attention:
        network.set_attn_implementation(attention)
    pieces = [split_into_pieces(model.tokenizer, doc, settings.window) for doc in docs if len(doc)]
    if is_train and settings.mention_mask_rate:
        for doc, one in zip(filter(len, docs), pieces, strict=True):
            one.hide(draw_names(doc, settings.mention_mask_rate), model.tokenizer.mask_token_id)
    precision = training_precision(network.device) if is_train else nullcontext()
    with torch.set_grad_enabled(is_train), precision:
        free = [get_genre(doc) in settings.context_free for doc in docs if len(doc)]
        rest = [one for one, is_free in zip(pieces, free, strict=True) if not is_free]
        encoded = encode(model, rest, settings, is_train, run)
        embedded = iter([embed(model, one) for one in compress(pieces, free)])
    return lambda: finish(docs, pieces, [next(embedded if one else encoded) for one in free])


def finish(
    docs: list[Doc], pieces: list[Pieces], states: list[Tensor]
) -> tuple[FullTransformerBatch, Callable]:
    def backprop(gradients: FullTransformerBatch) -> list[Doc]:
        pairs = zip(states, gradients.model_output["by_doc"], strict=True)
        if learning := [(s, xp2torch(d, device=s.device)) for s, d in pairs if s.requires_grad]:
            torch.autograd.backward([s for s, _ in learning], [d for _, d in learning])
        return docs

    data = map(doc_data, pieces, states)
    output = EncodedDocs.empty(0)
    output.cached_doc_data = [next(data) if len(doc) else TransformerData.empty() for doc in docs]
    return output, backprop


def draw_names(doc: Doc, rate: float) -> list[int]:
    """The tokens of all the mentions of some of the Doc's names."""
    mentions = get_mentions(doc)
    drawn = {name: random.random() < rate for name in sorted({m.text.lower() for m in mentions})}
    return [t.i for m in mentions if drawn[m.text.lower()] for t in m if not t.is_space]


def embed(model: TransformerModel, pieces: Pieces) -> Tensor:
    ids = torch.as_tensor(numpy.concatenate(pieces.windows), device=model.transformer.device)
    return model.transformer.get_input_embeddings()(ids)


def encode(
    model: TransformerModel, docs: list[Pieces], settings: Settings, is_train: bool, run: Callable
) -> Iterator[Tensor]:
    """For each Doc, the states of its joined windows: (pieces, width)."""
    if not docs:
        return iter([])
    by_doc = [[torch.tensor(window) for window in doc.windows] for doc in docs]
    windows = [window for own in by_doc for window in own]
    shim: Any = model.layers[0].shims[0]
    network = shim.fastest() if settings.int8 and not is_train else model.transformer
    if isinstance(network, PackedBert):
        # A window over the budget would come out of turn. Another thread takes more at a time,
        # since it waits for Python's lock at each operation.
        budget = max(settings.batch_pieces, settings.window) * (1 if run is map else 2)
        encoded = run(network, minibatch_by_words(windows, budget, tolerance=0.0))
    else:
        # Padding changes the rounding, so only in training do Docs share a batch.
        groups = [windows] if is_train else by_doc
        encoded = [encode_padded(model, network, group, settings, is_train) for group in groups]
    states = (window for group in encoded for window in group)
    return (torch.cat(list(islice(states, len(own)))) for own in by_doc)


def encode_padded(
    model: TransformerModel, network: Any, windows: list[Tensor], settings: Settings, is_train: bool
) -> list[Tensor]:
    """The states of each window, from batches of like length."""
    device = model.transformer.device
    states = {}
    for batch in batch_by_length(windows, settings.batch_pieces):
        lengths = torch.tensor([len(windows[i]) for i in batch])
        # Few distinct shapes let the bfloat16 kernels be reused.
        size = int(lengths.max() + (-lengths.max() % 8 if is_train else 0))
        mask = torch.arange(size) < lengths[:, None]
        ids = torch.full(mask.shape, model.tokenizer.pad_token_id)
        ids[mask] = torch.cat([windows[i] for i in batch])
        if is_train and settings.mask_rate:
            ids[mask & (torch.rand(mask.shape) < settings.mask_rate)] = (
                model.tokenizer.mask_token_id
            )
        output = network(input_ids=ids.to(device), attention_mask=mask.to(device))
        for i, row in zip(batch, output.last_hidden_state.float(), strict=True):
            states[i] = row[: len(windows[i])]
    return [states[i] for i in range(len(windows))]


def doc_data(pieces: Pieces, states: Tensor) -> TransformerData:
    wordpieces: Any = WordpieceBatch.zeros([len(states)])
    wordpieces.input_ids = numpy.concatenate(pieces.windows)[None]
    output = ModelOutput(last_hidden_state=torch2xp(states[None]))
    return TransformerData(wordpieces, output, pieces.align)
