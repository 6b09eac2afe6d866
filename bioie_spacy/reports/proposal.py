"""A value that a pattern puts forward for a field."""

from dataclasses import dataclass

from .text import Place

FIELDS = (
    *("malignancy", "organ", "laterality", "histology", "size_mm", "grade", "gleason"),
    *("t", "n", "m", "nodes_positive", "nodes_examined"),
)
Value = str | int | float | None


@dataclass(frozen=True)
class Proposal:
    """The network reads the words around the first of `places`, with `kind` and `clues`."""

    field: str
    value: Value
    places: tuple[Place, ...]
    kind: str
    clues: tuple[object, ...] = ()
    rule: str | None = None  # How the value follows, if the report doesn't state it.
    name: str | None = None
    prefix: str | None = None
    anchored: bool = False  # The words name the field, as in "tumour size: 3 cm".

    @property
    def start(self) -> int:
        return self.places[0].start
