"""The vocabulary file: JSON Lines, one concept a line."""

from collections.abc import Iterable
from pathlib import Path

import smart_open
from pydantic import BaseModel, Field, ValidationError


class Concept(BaseModel):
    id: str | None  # None keeps its names from being linked to anything that they resemble.
    label: str = Field(min_length=1)
    names: list[str] = []  # The preferred name first.
    usage: dict[str, int] = {}  # How often annotated text calls the concept by each name.
    broader: list[str] = []  # The ids of its parents in a hierarchy.


def read_vocabulary(path: Path | str) -> list[Concept]:
    concepts = []
    with smart_open.open(Path(path), encoding="utf-8-sig") as stream:
        for number, line in enumerate(stream, 1):
            try:
                concepts += [Concept.model_validate_json(line)] if line.strip() else []
            except ValidationError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    return concepts


def read_names(path: Path) -> dict[str, list[str]]:
    """The names of a vocabulary's concepts, by label."""
    names: dict[str, list[str]] = {}
    for concept in read_vocabulary(path):
        names.setdefault(concept.label, []).extend(concept.names)
    return names


def write_vocabulary(concepts: Iterable[Concept], path: Path) -> None:
    lines = (f"{concept.model_dump_json(exclude_defaults=True)}\n" for concept in concepts)
    path.write_text("".join(lines), "utf-8")
