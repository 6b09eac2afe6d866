"""Going on from the weights of an earlier run."""

from collections.abc import Callable
from pathlib import Path

from spacy.language import Language


def configure_resume(path: Path | None) -> Callable[[Language], Language]:
    """An `after_init` callback that loads a pipeline which the same config has trained."""

    def resume(nlp: Language) -> Language:
        return nlp.from_disk(path, exclude=["config", "meta"]) if path else nlp

    return resume
