"""PubTator: `ID|t|title` and `ID|a|abstract`, then one tab-separated line per annotation."""

import re
from collections.abc import Iterable, Iterator

from .names import standard_ids, standard_label
from .record import Entity, InputError, Record, RecordRelation

PASSAGE = re.compile(r"([^|\t]+)\|([taTA])\|(.*)")
TITLE = re.compile(r"[\w.-]+\|[tT]\|")
Block = list[tuple[int, str]]


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """The numbered lines of each document. A title opens one, with or without a blank line."""
    block: Block = []
    for number, line in enumerate(lines, 1):
        passage = PASSAGE.match(line)
        if block and passage and (passage[2] in "tT" or block[0][1].split("|")[0] != passage[1]):
            yield block
            block = []
        if line.strip():
            block.append((number, line.rstrip("\r\n")))
    if block:
        yield block


def parse_block(block: Block, *, annotations: bool = True) -> Record:
    """Offsets count title, one space and abstract."""
    first = PASSAGE.match(block[0][1])
    if not first:
        raise InputError("expected a title line, ID|t|title")
    passages, entities, links = [], [], []
    for number, line in block:
        passage = PASSAGE.match(line)
        fields = line.split("\t")
        if (passage[1] if passage else fields[0]) != first[1]:
            raise InputError(f"line {number} doesn't start with the id of its document")
        if passage:
            passages.append(passage[3])
        elif len(fields) >= 5 and fields[1].isdigit() and fields[2].isdigit():
            entities.append(parse_mention(fields))
        elif len(fields) >= 4 and not fields[1].isdigit():
            links.append(fields[1:4])
        else:
            raise InputError(f"line {number} is no passage, mention or relation")
    relations = [concept_relation(entities, *link) for link in links]
    text = " ".join(passages if passages[-1] else passages[:-1])
    if not annotations:
        return Record(id=first[1], text=text)
    return Record(id=first[1], text=text, entities=entities, relations=relations)


def parse_mention(fields: list[str]) -> Entity:
    label = standard_label(fields[4])
    ids = None
    if len(fields) > 5 and fields[5].strip():
        # A bar joins the ids of a composite mention, but is also part of a variant's one id.
        separators = "," if "variant" in label.lower() or "mutation" in label.lower() else ",;|+"
        ids = standard_ids(re.split(f"[{separators}]", fields[5]), label)
    return Entity(start=int(fields[1]), end=int(fields[2]), label=label, text=fields[3], ids=ids)


def concept_relation(entities: list[Entity], label: str, head: str, tail: str) -> RecordRelation:
    def argument(written: str) -> tuple[str, list[int]]:
        found = [
            (concept, i)
            for i, entity in enumerate(entities)
            for concept in standard_ids([written], entity.label)
            if concept in (entity.ids or [])
        ]
        concept = found[0][0] if found else "".join(standard_ids([written], ""))
        return concept, [i for _, i in found]

    (head_id, heads), (tail_id, tails) = argument(head), argument(tail)
    return RecordRelation(
        label=label, head=heads, tail=tails, head_id=head_id, tail_id=tail_id, level="concept"
    )
