"""Relations: `doc._.relations`.

They are kept in `doc.user_data` as plain values, because Spans there would break `DocBin` and
`n_process`, and by character offsets, which outlast retokenisation.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, cast

from spacy.tokens import Doc, Span

KEY = "bioie.relations"
Level = Literal["mention", "concept"]


@dataclass(frozen=True)
class Relation:
    """A labelled pair of two mentions, or of two concepts with all their mentions."""

    label: str
    head_mentions: tuple[Span, ...]
    tail_mentions: tuple[Span, ...]
    head_id: str | None = None
    tail_id: str | None = None
    score: float = 1.0
    evidence: tuple[Span, ...] = ()
    level: Level = "mention"
    directed: bool = True

    @property
    def head(self) -> Span:
        """The head's mention that best supports the relation."""
        return self.head_mentions[0]

    @property
    def tail(self) -> Span:
        """The tail's mention that best supports the relation."""
        return self.tail_mentions[0]


SPAN_FIELDS = ("head_mentions", "tail_mentions", "evidence")


def has_relations(doc: Doc) -> bool:
    """Whether the Doc is annotated for relations, which differs from having any."""
    return KEY in doc.user_data


def set_relations(doc: Doc, relations: Iterable[Relation]) -> None:
    def stored(relation: Relation) -> dict[str, Any]:
        return vars(relation) | {
            name: [[s.start_char, s.end_char, s.label_, s.kb_id_] for s in getattr(relation, name)]
            for name in SPAN_FIELDS
        }

    doc.user_data[KEY] = [stored(relation) for relation in relations]


def get_relations(doc: Doc) -> list[Relation]:
    def spans(places: Iterable[tuple[int, int, str, str]]) -> tuple[Span, ...]:
        return tuple(cast(Span, doc.char_span(*place, alignment_mode="expand")) for place in places)

    return [
        Relation(**{**stored, **{name: spans(stored[name]) for name in SPAN_FIELDS}})
        for stored in doc.user_data.get(KEY, [])
    ]
