"""Starting from the weights of earlier runs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language

from ..models.wrapper import NetworkShim


def configure_resume(path: Path | None) -> Callable[[Language], Language]:
    """An `after_init` callback that loads a pipeline which the same config has trained."""

    def resume(nlp: Language) -> Language:
        return nlp.from_disk(path, exclude=["config", "meta"]) if path else nlp

    return resume


def average(pipelines: list[Language]) -> Language:
    """The first pipeline, with the mean of all their PyTorch weights."""

    def parameters(nlp: Language) -> Iterator[torch.Tensor]:
        models = (pipe.model for _, pipe in nlp.pipeline if hasattr(pipe, "model"))
        shims = (shim for model in models for node in model.walk() for shim in node.shims)
        return (weights.data for shim in shims for weights in shim._model.parameters())

    for same in zip(*map(parameters, pipelines), strict=True):
        same[0].copy_(torch.stack(same).mean(0))
    return pipelines[0]


def configure_warm_start(source: str | None) -> Callable[[Language], Language]:
    """An `after_init` callback that starts our networks from those of the same name in `source`.

    The labels are the new corpus's. One that `source` also has keeps its weights.
    """

    def warm_start(nlp: Language) -> Language:
        if source:
            trained = spacy.load(source)
            names = [n for n, pipe in nlp.pipeline if find_shim(pipe) and trained.has_pipe(n)]
            if not names:
                raise ValueError(f"{source} has no component that this pipeline could start from.")
            for name in names:
                take_weights(nlp.get_pipe(name), trained.get_pipe(name))
        return nlp

    return warm_start


def find_shim(component: Any) -> NetworkShim | None:
    nodes = component.model.walk() if hasattr(getattr(component, "model", None), "walk") else []
    return next((s for node in nodes for s in node.shims if isinstance(s, NetworkShim)), None)


def take_weights(component: Any, trained: Any) -> None:
    shim, old = find_shim(component), find_shim(trained)
    assert shim and old
    if tfidf := trained.model.attrs.get("tfidf"):
        # The first layer's rows belong to these terms.
        component.model.attrs["tfidf"] = tfidf
        shim.build(**shim.cfg | {"terms": len(tfidf["terms"])})
    if hasattr(trained, "gazetteers"):
        component.gazetteers = trained.gazetteers
        shim.build(**shim.cfg | {"feature_sizes": old.cfg["feature_sizes"]})
    shim.forget_int8()
    known = old.network.state_dict()
    weights = shim.network.state_dict()
    outputs = [key for key in weights if key.startswith("output")][-2:]
    for key, weight in weights.items():
        if key in outputs and component.labels != trained.labels:
            copy_rows(weight, known[key], component.labels, trained.labels)
        elif key == "features.table.weight" and hasattr(component, "kinds"):
            # The rows of the kinds of candidate come first, and all others are the same.
            new, past = len(component.kinds), len(trained.kinds)
            copy_rows(weight[:new], known[key][:past], component.kinds, trained.kinds)
            weight[new:] = known[key][past:]
        elif key in known and weight.shape == known[key].shape:
            weight.copy_(known[key])
        else:
            raise ValueError(f"[{component.name}] The source's network has other sizes, at {key}.")


def copy_rows(weight: torch.Tensor, known: torch.Tensor, names: Any, known_names: Any) -> None:
    """Each name has the same number of rows."""
    groups = known.unflatten(0, (len(known_names), -1))
    for name, rows in zip(names, weight.unflatten(0, (len(names), -1)), strict=True):
        if name in known_names:
            rows.copy_(groups[known_names.index(name)])
