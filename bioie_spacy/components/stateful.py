"""Bases for components that save tables: graphs, lexicons, lists of names."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from thinc.api import Optimizer

FORMAT_VERSION = 1


def pack(tables: dict[str, Any]) -> bytes:
    return zlib.compress(srsly.msgpack_dumps({"version": FORMAT_VERSION, **tables}))


def unpack(data: bytes) -> dict[str, Any]:
    tables: Any = srsly.msgpack_loads(zlib.decompress(data))
    if (version := tables.pop("version")) != FORMAT_VERSION:
        raise ValueError(
            f"The component was saved in format {version}, and this release reads format "
            f"{FORMAT_VERSION}. Upgrade en_bioie."
        )
    return tables


class Tables:
    """Saves what a subclass gives as plain values and arrays."""

    def get_tables(self) -> dict[str, Any]:
        raise NotImplementedError

    def set_tables(self, tables: dict[str, Any]) -> None:
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return pack(self.get_tables())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.set_tables(unpack(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "tables").write_bytes(pack(self.get_tables()))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.set_tables(unpack((Path(path) / "tables").read_bytes()))
        return self


class StatefulPipe(Tables, TrainablePipe):
    """A trainable component with tables beside its model."""

    def learn(self, examples: list[Example]) -> float:
        """Backpropagate a batch, and return its mean loss."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + self.learn(examples)
        if sgd:
            self.finish_update(sgd)
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return pack({"pipe": TrainablePipe.to_bytes(self, exclude=exclude), **self.get_tables()})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        tables = unpack(data)
        self.set_tables(tables)
        return TrainablePipe.from_bytes(self, tables["pipe"], exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Tables.to_disk(self, path)
        TrainablePipe.to_disk(self, Path(path), exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        Tables.from_disk(self, path)
        return TrainablePipe.from_disk(self, Path(path), exclude=exclude)
