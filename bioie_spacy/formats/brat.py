"""brat's standoff format: a text file, and a file of annotations beside it."""

import re

from .names import standard_ids, standard_label
from .record import Entity, InputError, Record, RecordRelation
from .source import logger

MENTION = re.compile(r"(T\S*)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
RELATION = re.compile(r"R\S*\t(\S+) \S+:(\S+) \S+:(\S+)\s*")
REFERENCE = re.compile(r"N\S*\t\S+ (\S+) (\S+)(?:\t.*)?")


def parse_document(record_id: str, text: str, lines: list[str]) -> Record:
    entities: dict[str, Entity] = {}
    for mention in filter(None, map(MENTION.fullmatch, lines)):
        parts = sorted((int(a), int(b)) for a, b in re.findall(r"(\d+) (\d+)", mention[3]))
        if " ".join(text[a:b] for a, b in parts).split() != mention[4].split():
            raise InputError(f"{mention[1]} differs from the text at its offsets")
        entities[mention[1]] = Entity(
            start=parts[0][0],
            end=parts[-1][1],
            label=standard_label(mention[2]),
            text=text[parts[0][0] : parts[-1][1]],
            parts=parts if len(parts) > 1 else [],
        )
    index = {name: i for i, name in enumerate(entities)}
    relations, unread = [], 0
    for number, line in enumerate(lines, 1):
        if (match := REFERENCE.fullmatch(line)) and match[1] in entities:
            entity = entities[match[1]]
            entity.ids = [*(entity.ids or []), *standard_ids([match[2]], entity.label)]
        elif (match := RELATION.fullmatch(line)) and {match[2], match[3]} <= index.keys():
            relations.append(
                RecordRelation(label=match[1], head=[index[match[2]]], tail=[index[match[3]]])
            )
        elif line.startswith(tuple("EAM*#")) or (match and re.search(r"[: ]E\d", line)):
            unread += not line.startswith("#")
        elif line.strip() and not MENTION.fullmatch(line):
            raise InputError(f"line {number} of the .ann file is malformed, or names no mention")
    if unread:
        logger.warning(
            "id %s: %d events, attributes or equivalences were left out", record_id, unread
        )
    return Record(id=record_id, text=text, entities=list(entities.values()), relations=relations)
