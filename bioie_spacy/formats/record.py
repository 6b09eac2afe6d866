"""The record: one document with its annotations, as `bioie extract` reads and writes it."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

PUBLICATION_KEYS = ("year", "publication_types", "species", "version")


class InputError(ValueError):
    """Input that can't be read. The message gives the place and the cause, never the text."""


@dataclass(frozen=True)
class Failure:
    """A record or a file that gave no result. It never quotes the text."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


def optional(default: Any) -> Any:
    """A field that is written only where it has a value."""
    return Field(default, exclude_if=lambda value: not value)


class Entity(BaseModel):
    """A mention. `ids` is None until someone has tried to link it.

    A discontinuous mention runs from the start of its first part to the end of its last.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True, str_min_length=0)

    start: int
    end: int
    label: str = Field(min_length=1)
    text: str | None = None
    ids: list[str] | None = None
    score: float = 1.0
    parts: list[tuple[int, int]] = optional([])


class RecordRelation(BaseModel):
    """A relation whose `head` and `tail` index the record's entities."""

    label: str
    head: list[int]
    tail: list[int]
    head_id: str | None = None
    tail_id: str | None = None
    score: float = 1.0
    evidence: list[tuple[int, int]] = []
    level: Literal["mention", "concept"] = "mention"
    directed: bool = True


class RecordFinding(BaseModel):
    value: str | int | float | None
    basis: Literal["stated", "inferred"] = "stated"
    score: float = 1.0
    evidence: list[tuple[int, int]] = []
    name: str | None = optional(None)
    prefix: str | None = optional(None)
    rule: str | None = optional(None)
    alternatives: list["RecordFinding"] = optional([])


class Section(BaseModel):
    start: int
    end: int
    name: str


class Record(BaseModel):
    """`entities` is None where the input says nothing of mentions.

    `meta` holds the input's other columns. A `deleted` record withdraws the earlier ones of its id.
    """

    # Any limit on strings makes pydantic refuse half a surrogate pair, which can't be written out.
    model_config = ConfigDict(str_min_length=0)

    id: str | int
    text: str
    genre: str | None = None
    entities: list[Entity] | None = None
    relations: list[RecordRelation] = []
    cats: dict[str, float] = {}
    findings: dict[str, RecordFinding] = {}
    flags: list[str] = []
    sections: list[Section] = optional([])
    meta: dict[str, Any] = optional({})
    model: str | None = optional(None)
    deleted: bool = optional(False)
    text_removed: bool = optional(False)

    @model_validator(mode="after")
    def check_offsets(self) -> Self:
        entities = self.entities or []
        for entity in [] if self.text_removed else entities:
            place = f"the entity at {entity.start}-{entity.end}"
            if not 0 <= entity.start < entity.end <= len(self.text):
                raise ValueError(f"{place} is empty or outside the {len(self.text)} characters")
            found = self.text[entity.start : entity.end]
            if found.isspace():
                raise ValueError(f"{place} is only white space")
            if entity.text is not None and entity.text.split() != found.split():
                raise ValueError(f"{place} differs from the text there (offsets count characters)")
        for relation in self.relations:
            if not all(0 <= i < len(entities) for i in relation.head + relation.tail):
                raise ValueError("a relation refers to an entity that the record lacks")
        return self

    def quote(self, places: list[tuple[int, int]]) -> str:
        """The words at these places, on one line."""
        return " … ".join(filter(None, (" ".join(self.text[a:b].split()) for a, b in places)))

    def without_text(self) -> Self:
        """Offsets and codes stay. Carried columns go, as any of them may hold a patient's text."""
        return self.model_copy(
            update={
                "text": "",
                "text_removed": True,
                "entities": self.entities
                and [e.model_copy(update={"text": None}) for e in self.entities],
                "sections": [],
                "meta": {key: self.meta[key] for key in PUBLICATION_KEYS if key in self.meta},
            }
        )


def join_sections(parts: list[tuple[str, str]], gap: str) -> tuple[str, list[Section]]:
    """The text of the named parts that aren't empty, and where each stands in it."""
    kept = [(name, text) for name, text in parts if text]
    sections, start = [], 0
    for name, text in kept:
        sections.append(Section(start=start, end=start + len(text), name=name))
        start += len(text) + len(gap)
    return gap.join(text for _, text in kept), sections
