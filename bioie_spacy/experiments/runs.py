"""Training runs on Docs in memory, and tables of their results."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from ..training.reader import with_gold_mentions


def train(
    config: Path, docs: Sequence[Doc], steps: int, overrides: dict[str, Any] | None = None
) -> Language:
    """What `spacy train` does. No checkpoint is chosen, so the run needs no dev set."""
    with tempfile.TemporaryDirectory() as folder:
        paths = {f"paths.{name}": str(Path(folder, f"{name}.spacy")) for name in ("train", "dev")}
        for path, part in zip(paths.values(), (docs, docs[:2]), strict=True):
            DocBin(store_user_data=True, docs=part).to_disk(path)
        schedule = {
            "training.max_steps": steps,
            "training.eval_frequency": steps,
            "training.optimizer.learn_rate.warmup_steps": max(steps // 10, 1),
        }
        nlp = init_nlp(load_config(config, paths | schedule | (overrides or {})))
        return loop.train(nlp, stdout=io.StringIO())[0]


def predict(nlp: Language, gold: Sequence[Doc]) -> list[tuple[Doc, Doc]]:
    """Each prediction with its gold Doc."""
    own = DocBin(store_user_data=True, docs=gold).get_docs(nlp.vocab)
    return list(zip(nlp.pipe(map(with_gold_mentions, own)), gold, strict=True))


def save_embeddings(encoder: str, folder: Path) -> str:
    """A pipeline of one `transformer` that gives reports the encoder's word embeddings."""
    nlp = spacy.blank("en")
    model = {"@architectures": "bioie.Encoder.v1", "name": encoder, "context_free": ["pathology"]}
    nlp.add_pipe("transformer", config={"model": model})
    nlp.initialize()
    nlp.to_disk(folder)
    return str(folder)


def percent(value: float, *interval: float) -> str:
    bounds = "–".join(f"{100 * bound:.1f}" for bound in interval)
    return f"{100 * value:.1f}" + (f" ({bounds})" if interval else "")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield f"| {' | '.join(header)} |"
    yield "|---" * len(header) + "|"
    for row in rows:
        yield f"| {' | '.join(map(str, row))} |"
    yield ""


def publish(lines: Iterable[str], path: Path) -> None:
    """Print each line as it comes, and write them all."""
    kept = []
    for line in lines:
        print(line, flush=True)
        kept.append(line)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(kept), "utf-8")
