"""BioIE's ablation: the relation network without each of its parts."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..training.report import Outcomes
from .runs import percent, predict, table, train

MODEL = "components.bioie_relation.model"
WORD_VECTORS = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    **{"width": 96, "depth": 1, "embed_size": 10000, "window_size": 1, "maxout_pieces": 2},
    **{"subword_features": True, "pretrained_vectors": False},
}
VARIANTS: dict[str, dict[str, Any]] = {
    "The whole model": {},
    "Without the transformer": {
        "nlp.pipeline": ["bioie_sentences", "parser", "bioie_relation"],
        f"{MODEL}.tok2vec": WORD_VECTORS,
        # With no pretrained weights to protect, all layers get the rate of the new ones.
        f"{MODEL}.learn_rate_scale": 1.0,
        "training.optimizer.learn_rate.initial_rate": 0.0015,
    },
    "Without positions": {f"{MODEL}.positions": False},
    "Without attention": {f"{MODEL}.attention_heads": 0},
    "With one attention head": {f"{MODEL}.attention_heads": 1},
    "Without the GCN": {f"{MODEL}.gcn_depth": 0},
    "Without the corpus graphs": {f"{MODEL}.graphs": ["dependency"]},
}


def ablate(
    config: Path, gold: Sequence[Doc], dev: Sequence[Doc], steps: int, settings: dict[str, Any]
) -> Iterator[str]:
    def row(name: str, overrides: dict[str, Any]) -> list[str]:
        outcomes = Outcomes.of_relations(
            predict(train(config, gold, steps, settings | overrides), dev)
        )
        return [
            name,
            percent(outcomes.precision),
            percent(outcomes.recall),
            percent(*outcomes.f1()),
        ]

    return table(["", "P", "R", "F1 (95%)"], (row(*variant) for variant in VARIANTS.items()))
