"""The gate that lets a component pass over the Docs of another genre."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from spacy.tokens import Doc
from spacy.util import minibatch

from ..annotations.genre import get_genre


class Gated:
    """A mixin, to stand before a spaCy component's class. With no `genre`, all Docs are its own."""

    genre: str | None = None
    # A component that gains nothing from a batch hands on each Doc at once.
    one_by_one = False

    def only_for(self, genre: str | None) -> Self:
        self.genre = genre
        return self

    def is_own(self, doc: Doc) -> bool:
        return self.genre in (None, get_genre(doc))

    def __call__(self, doc: Doc) -> Doc:
        parent: Any = super()
        return parent.__call__(doc) if self.is_own(doc) else doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(stream, 1 if self.one_by_one else batch_size):
            self.annotate([doc for doc in batch if self.is_own(doc)], batch_size)
            yield from batch

    def annotate(self, docs: list[Doc], batch_size: int) -> None:
        parent: Any = super()
        list(parent.pipe(docs, batch_size=batch_size))
