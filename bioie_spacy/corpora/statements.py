"""Short texts made from templates, which teach negation and the difference of treating and causing.

In CDR every abstract has a relation, and one with a single pair nearly always relates it. A model
that saw only those would take "X did not cause Y" for a relation.

A template has choices, `(this|that|)`, and slots: `{C1}` for a chemical, `{D1}` for a disease and
`{G1}` for a gene. Its relations are written `C1 INDUCES D1`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

from ..formats.record import Entity, Record, RecordRelation
from .files import rows
from .literature import INDUCES

SLOT_LABELS = {"C": "CHEMICAL", "D": "DISEASE", "G": "GENE"}
KNOWN_PAIR_RATE = 0.5


@dataclass
class Template:
    text: str
    relations: list[list[str]]


def read_templates(path: Path) -> list[Template]:
    return [
        Template(text, [relation.split() for relation in relations.split(";") if relation])
        for text, relations in islice(rows(path.parent, path.name), 1, None)
    ]


class Fillers:
    """The mentions of annotated abstracts, to put into slots."""

    def __init__(self, records: Iterable[Record], random: Random) -> None:
        self.random = random
        self.by_label: dict[str, list[Entity]] = defaultdict(list)
        self.related: list[tuple[Entity, Entity]] = []
        for record in records:
            entities = [
                entity.model_copy(update={"text": record.text[entity.start : entity.end]})
                for entity in record.entities or []
            ]
            for relation in record.relations:
                ends = [[entities[i] for i in side] for side in (relation.head, relation.tail)]
                # The longest mention is the least likely to be an abbreviation or an adjective.
                head, tail = (max(side, key=lambda e: e.end - e.start) for side in ends)
                if max(head.end - head.start, tail.end - tail.start) <= 40:
                    self.by_label[head.label].append(head)
                    self.by_label[tail.label].append(tail)
                    self.related += [(head, tail)] if relation.label == INDUCES else []

    def draw(self, slots: set[str]) -> dict[str, Entity]:
        """A different concept for each slot.

        C1 and D1 are often a pair that is related elsewhere, whatever the template says of them,
        so that the text wins over what is known.
        """
        while True:
            drawn = {s: self.random.choice(self.by_label[SLOT_LABELS[s[0]]]) for s in sorted(slots)}
            if {"C1", "D1"} <= slots and self.random.random() < KNOWN_PAIR_RATE:
                drawn["C1"], drawn["D1"] = self.random.choice(self.related)
            if len({str(entity.ids or entity.text) for entity in drawn.values()}) == len(slots):
                return drawn


def add_statement(record: Record, template: Template, fillers: Fillers) -> None:
    random = fillers.random
    text = re.sub(r"\(([^()]*)\)", lambda match: random.choice(match[1].split("|")), template.text)
    parts = re.split(r"\{(\w+)\}", text)
    drawn = fillers.draw(set(parts[1::2]))
    record.entities = entities = record.entities or []
    record.text += " " if record.text else ""
    index = {}
    for i, part in enumerate(parts):
        if i % 2:
            name, start = drawn[part].text or "", len(record.text)
            if name.islower() and re.search(r"(^|\. )$", record.text):
                name = name.capitalize()
            index[part] = len(entities)
            place = {"start": start, "end": start + len(name), "text": name}
            entities.append(drawn[part].model_copy(update=place))
            part = name
        record.text += part
    for head, label, tail in template.relations:
        head_id, tail_id = (next(iter(drawn[slot].ids or []), None) for slot in (head, tail))
        relation = RecordRelation(
            label=label,
            head=[index[head]],
            tail=[index[tail]],
            head_id=head_id,
            tail_id=tail_id,
            level="concept" if label == INDUCES else "mention",
        )
        record.relations.append(relation)


def make_statements(
    templates: list[Template], annotated: Iterable[Record], count: int
) -> Iterator[Record]:
    """`count` texts of one to three statements each."""
    random = Random(0)
    fillers = Fillers(annotated, random)
    for number in range(count):
        record = Record(id=f"statement-{number}", text="")
        for template in random.choices(templates, k=random.choice([1, 1, 1, 1, 2, 3])):
            add_statement(record, template, fillers)
        yield record
