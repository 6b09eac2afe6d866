"""The trained pipeline. `spacy.load("en_bioie")` calls `load`."""

import gc
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path


def load(**overrides: Any) -> Language:
    # Loading makes a million objects and no garbage, so looking for it would only cost time.
    collects = gc.isenabled()
    gc.disable()
    try:
        return load_model_from_path(Path(__file__).parent, **overrides)
    finally:
        if not gc.get_freeze_count():
            gc.freeze()  # With the next line, this makes them all old without a look at them.
            gc.unfreeze()
        if collects:
            gc.enable()
