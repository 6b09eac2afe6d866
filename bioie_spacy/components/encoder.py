"""The `bioie_encoder` component."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy_transformers.pipeline_component import Transformer

from ..lookahead import ahead
from ..models.threads import Background, limit_worker_threads, torch_threads

# A batch is encoded in so many parts, and so many are under way at a time.
PARTS = 8


class Encoder(Transformer):
    """The `transformer` component, which encodes the next Docs while later components work."""

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        limit_worker_threads()
        start = self.model.attrs.get("start")
        if start is None or torch.get_num_threads() == 1:
            yield from super().pipe(stream, batch_size=batch_size)
            return
        with closing(Background()) as background:
            parts = minibatch(stream, -(-batch_size // PARTS))
            started = ((docs, start(self.model, docs, run=background.map)) for docs in parts)
            for docs, finish in ahead(started, PARTS):
                with torch_threads(1):
                    self.set_annotations(docs, finish()[0])
                yield from docs
