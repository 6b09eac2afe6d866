"""A Thinc model of a token encoder and a PyTorch network whose sizes come from the data."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d

from .int8 import Int8Shim
from .threads import torch_threads

Tok2Vec = Model[list[Doc], list[Floats2d]]
# The Docs, and named tuples of tensors that refer to their tokens, counted across the Docs.
Inputs = tuple[list[Doc], Iterator[Any]]


class NetworkShim(Int8Shim):
    """Builds its network late, and saves it as safetensors where Thinc would use a pickle."""

    def __init__(
        self, make_network: Callable[..., torch.nn.Module], learn_rate_scale: float, int8: bool
    ):
        super().__init__(None)
        self.make_network = make_network
        self.learn_rate_scale = learn_rate_scale
        self.int8 = int8

    @property
    def network(self) -> Any:
        if self._model is None:
            raise ValueError("The model has no weights. Call nlp.initialize() or load a pipeline.")
        return self._model

    def build(self, **sizes: Any) -> None:
        self.cfg = sizes
        self._model = self.make_network(**sizes).to(get_torch_default_device())

    def predict(self, inputs: ArgsKwargs) -> Any:
        # Small networks gain little from more threads, which would hold up the encoder's.
        with torch.inference_mode(), torch_threads(1):
            return (self.fastest() if self.int8 else self.network.eval())(*inputs.args)

    def finish_update(self, optimizer: Any) -> None:
        # New layers need a far higher rate than a pretrained encoder, and spaCy has only one.
        super().finish_update(partial(optimizer, lr_scale=self.learn_rate_scale))

    def to_bytes(self) -> bytes:
        state = safetensors.torch.save(self._model.state_dict()) if self.cfg else b""
        return srsly.msgpack_dumps({"sizes": self.cfg, "state": state})

    def from_bytes(self, data: bytes) -> Self:
        saved: Any = srsly.msgpack_loads(data)
        if saved["sizes"]:
            self.build(**saved["sizes"])
            self._model.load_state_dict(safetensors.torch.load(saved["state"]))
        return self


def wrap_network(
    name: str,
    tok2vec: Tok2Vec | None,
    make_network: Callable[..., torch.nn.Module],
    *,
    learn_rate_scale: float,
    int8: bool = False,
    attrs: dict[str, Any] | None = None,
) -> Model[Inputs, Any]:
    """The network is called with the vectors of all tokens and with the batches."""
    return Model(
        name,
        forward,
        layers=[tok2vec] if tok2vec else [],
        shims=[NetworkShim(make_network, learn_rate_scale, int8)],
        refs={"tok2vec": tok2vec},
        attrs=attrs or {},
    )


def initialize_network(model: Model, docs: list[Doc], **sizes: Any) -> None:
    inputs = 0
    if tok2vec := model.maybe_get_ref("tok2vec"):
        tok2vec.initialize(X=docs)
        inputs = tok2vec.predict(docs[:1])[0].shape[1]
    get_shim(model).build(inputs=inputs, **sizes)


def get_shim(model: Model) -> NetworkShim:
    (shim,) = model.shims
    assert isinstance(shim, NetworkShim)
    return shim


def forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[Any, Callable]:
    docs, batches = inputs
    shim = get_shim(model)
    device = next(shim.network.parameters()).device
    tok2vec = model.maybe_get_ref("tok2vec")
    by_doc, backprop_tok2vec = tok2vec(docs, is_train) if tok2vec else ([], None)
    filled = [array for array in by_doc if len(array)] or [model.ops.alloc2f(0, 0)]
    flat = filled[0] if len(filled) == 1 else model.ops.xp.concatenate(filled)
    vectors = xp2torch(flat, requires_grad=is_train, device=device)
    on_device = (batch._make(part.to(device) for part in batch) for batch in batches)
    output, backprop_network = shim(ArgsKwargs((vectors, on_device), {}), is_train)

    def backprop(d_output: Any) -> Any:
        gradients = {"grad_tensors": xp2torch(d_output, device=device)}
        d_inputs = backprop_network(ArgsKwargs((output,), gradients))
        if backprop_tok2vec is None:
            return []
        d_vectors = torch2xp(d_inputs.args[0])
        ends = model.ops.xp.cumsum(model.ops.asarray1i([len(doc) for doc in docs])).tolist()
        return backprop_tok2vec(model.ops.xp.split(d_vectors, ends[:-1]))

    return torch2xp(output), backprop


def backprop_nothing(model: Model, docs: list[Doc]) -> None:
    """Send zeros to the encoder for a batch with nothing to learn from.

    A shared transformer learns only when its last listener backpropagates. Without this, what the
    earlier listeners sent for the batch would be lost.
    """
    if any(len(doc) for doc in docs):
        vectors, backprop = model.get_ref("tok2vec").begin_update(docs)
        backprop([model.ops.xp.zeros_like(array) for array in vectors])
