"""Records from marked-up text: "[aspirin|CHEMICAL|id] caused [pain|DISEASE]"."""

import re

from bioie_spacy.formats.record import Entity, Record, RecordRelation


def record(markup, *relations, id="1"):
    """Each relation is (label, head, tail) with the entities' numbers, and maybe a dict of more."""
    text, entities = "", []
    for i, part in enumerate(re.split(r"\[(.*?)\]", markup)):
        if i % 2:
            part, label, *ids = part.split("|")
            end = len(text) + len(part)
            entities.append(Entity(start=len(text), end=end, label=label, ids=ids or None))
        text += part

    def relation(label, head, tail, more=None):
        head_id, tail_id = ((entities[i].ids or [None])[0] for i in (head, tail))
        ends = {"head": [head], "tail": [tail], "head_id": head_id, "tail_id": tail_id}
        return RecordRelation(label=label, **ends, **more or {})

    return Record(id=id, text=text, entities=entities, relations=[relation(*r) for r in relations])


CONCEPT = {"level": "concept"}
UNDIRECTED = {"directed": False}
