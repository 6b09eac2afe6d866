"""What decides a run's results, in a form that can be sent to a worker."""

import gc
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import distributions, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..formats.record import Failure, InputError, Record

Batch = list[Record | Failure]
BATCH_RECORDS = 32
BATCH_CHARACTERS = 200_000


def is_installed(model: str) -> bool:
    """Whether `spacy.load` takes the name for a package's, and not a folder's."""
    return model.isidentifier() and any(distributions(name=model))


@dataclass(frozen=True)
class Settings:
    model: str = "en_bioie"
    keep_entities: bool = False
    genre: str | None = None
    threshold: float | None = None
    vocabulary: Path | None = None
    no_text: bool = False
    gpu_id: int = -1

    def fingerprint(self) -> str:
        """Of the model's files, the library's version and the settings."""
        digest = hashlib.sha256(
            repr([version("en_bioie"), asdict(self) | {"model": "", "gpu_id": 0}]).encode()
        )
        spec = find_spec(self.model) if is_installed(self.model) else None
        folder = Path(spec.origin).parent if spec and spec.origin else Path(self.model)
        if not folder.is_dir():
            raise InputError(f"--model: there is no pipeline {self.model}")
        files = [f for f in sorted(folder.rglob("*")) if f.is_file() and f.suffix != ".pyc"]
        for file in filter(None, [*files, self.vocabulary]):
            with file.open("rb") as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()


class Extractor:
    """A loaded pipeline, which turns a batch of records into a batch of results."""

    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        import spacy  # A process that only hands out work never needs these.
        import torch

        self.settings = settings
        if threads:
            torch.set_num_threads(threads)
        try:
            if settings.gpu_id >= 0:
                spacy.require_gpu(settings.gpu_id)
        except ValueError as error:
            raise InputError(f"--gpu-id: {error}. It needs pip install 'en_bioie[gpu]'.") from None
        try:
            self.nlp = spacy.load(settings.model)
        except OSError as error:
            raise InputError(f"--model: {error}") from None
        gc.freeze()  # The pipeline lasts as long as the process.
        if settings.threshold is not None:
            self.component("bioie_relation").threshold = settings.threshold
        if settings.vocabulary:
            linker = self.component("bioie_linker")
            try:
                linker.add_vocabulary(settings.vocabulary)
            except ValueError as error:
                raise InputError(f"--vocabulary: {error}") from None
        if not {"bioie_findings", "bioie_textcat", "textcat"} & set(
            self.nlp.pipe_factories.values()
        ):
            self.component("bioie_relation")

    def component(self, factory: str) -> Any:
        for name, made_by in self.nlp.pipe_factories.items():
            if made_by == factory:
                return self.nlp.get_pipe(name)
        raise InputError(f"--model: the pipeline has no {factory} component")

    def __call__(self, batch: Batch) -> Batch:
        from .extraction import extract

        settings = self.settings
        if settings.genre:
            genre = {"genre": settings.genre}
            batch = [
                item.model_copy(update=genre) if isinstance(item, Record) else item
                for item in batch
            ]
        results = extract(self.nlp, batch, keep_entities=settings.keep_entities)
        return [
            r.without_text() if settings.no_text and isinstance(r, Record) else r for r in results
        ]


def in_batches(items: Iterable[Record | Failure], size: int = BATCH_RECORDS) -> Iterator[Batch]:
    """Long documents make short batches, so that memory doesn't depend on their length."""
    batch: Batch = []
    characters = 0
    for item in items:
        batch.append(item)
        characters += len(item.text) if isinstance(item, Record) else 0
        if len(batch) == size or characters * BATCH_RECORDS >= BATCH_CHARACTERS * size:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
