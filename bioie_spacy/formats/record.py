"""The record: one document with its annotations, as `bioie extract` reads and writes it."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class InputError(ValueError):
    """Input that can't be read. The message gives the place and the cause, never the text."""


class Entity(BaseModel):
    """A mention. `ids` is None until someone has tried to link it."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_min_length=0)

    start: int
    end: int
    label: str = Field(min_length=1)
    text: str | None = None
    ids: list[str] | None = None
    score: float = 1.0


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


class Record(BaseModel):
    """`entities` is None where the input says nothing of mentions."""

    # Any limit on strings makes pydantic refuse half a surrogate pair, which can't be written out.
    model_config = ConfigDict(str_min_length=0)

    id: str | int
    text: str
    genre: str | None = None
    entities: list[Entity] | None = None
    relations: list[RecordRelation] = []
    cats: dict[str, float] = {}
    findings: dict[str, Any] = {}
    flags: list[str] = []

    @model_validator(mode="after")
    def check_offsets(self) -> Self:
        entities = self.entities or []
        for entity in entities:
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
