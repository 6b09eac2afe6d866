"""What a gold Doc's corpus annotates. Outside that, a missing label says nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from spacy.tokens import Doc

from .mentions import has_mentions
from .relations import has_relations

KEY = "bioie.scope"


@dataclass(frozen=True)
class Scope:
    """None stands for every label. `groups` gives the name under which a label is scored."""

    entities: Sequence[str] | None = None
    relations: Sequence[str] | None = None
    groups: Mapping[str, str] = field(default_factory=dict)

    def has_entity(self, label: str) -> bool:
        return self.entities is None or label in self.entities

    def has_relation(self, label: str) -> bool:
        return self.relations is None or self.group(label) in self.relations

    def group(self, label: str) -> str:
        return self.groups.get(label, label)


def set_scope(doc: Doc, scope: Scope) -> None:
    doc.user_data[KEY] = asdict(scope)


def get_scope(doc: Doc) -> Scope:
    """A Doc with no scope of its own covers every label of the layers that it has."""
    if KEY in doc.user_data:
        return Scope(**doc.user_data[KEY])
    return Scope(None if has_mentions(doc) else [], None if has_relations(doc) else [])
